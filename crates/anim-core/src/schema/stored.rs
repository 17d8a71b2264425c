//! A schema as bytes, which a saved game holds beside its state.

use std::sync::Arc;

use super::{Banks, Field, Group, Record, Schema, Size, Type};
use crate::baked::{Reader, Writer, model};
use crate::{Result, Skeleton, ensure, error};

/// Groups inside one another.
const MAX_DEPTH: usize = 256;

impl Schema {
    /// Appends the schema.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        framed(bytes, |out| {
            [self.tag as u32, (self.tag >> 32) as u32]
                .into_iter()
                .for_each(|half| out.bits(half, 32));
            out.list(&self.choices, |out, names| out.list(names, |out, name| out.text(name)));
            out.list(&self.groups, |out, group| {
                write_size(out, group.size);
                out.list(&group.records, write_record);
            });
        });
    }

    /// Takes what [`Schema::write`] gave off the front of `bytes`. It is checked, so that a
    /// transfer from it stays within state of its [`Schema::size`].
    pub fn read(bytes: &mut &[u8]) -> Result<Self> {
        let read = |input: &mut Reader<'_>| {
            let tag = u64::from(input.bits(32)?) | u64::from(input.bits(32)?) << 32;
            let choices = input.list(|input| input.list(Reader::text))?;
            let groups = input.list(|input| {
                Ok(Group { size: read_size(input)?, records: input.list(read_record)? })
            })?;
            let schema = Self { groups, choices, tag };
            schema.check().map(|()| schema)
        };
        unframed(bytes, read).map_err(|e| e.at("its schema"))
    }

    /// Tells apart schemas whose states cannot be copied as they are.
    pub fn fingerprint(&self) -> u64 {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.groups.is_empty(), BadData, "it is empty");
        let mut depths = vec![0; self.groups.len()];
        for (index, Group { size, records }) in self.groups.iter().enumerate() {
            // Fields may not cover their group more than once, which bounds the work of a transfer.
            let (mut bytes, mut buffers) = (0, 0);
            for Record { path, fields, banks, .. } in records {
                ensure!(!fields.is_empty(), BadData, "{path:?} has no fields");
                for field in fields {
                    let name = &field.name;
                    ensure!(
                        self.is_sound(field, *size),
                        BadData,
                        "{path:?}: {name:?} is misplaced"
                    );
                    bytes += u64::from(field.kind.size()) * u64::from(field.count);
                    buffers += u64::from(field.kind == Type::Buffer);
                }
                let Some(banks) = banks else { continue };
                let room = self.room(banks, *size);
                let room =
                    room.ok_or_else(|| error!(BadData, "{path:?}: its banks are misplaced"))?;
                (bytes, buffers) =
                    (bytes + u64::from(room.bytes), buffers + u64::from(room.buffers));
                for case in banks.cases.iter().map(|&case| case as usize) {
                    let fits = self.groups.get(case).is_some_and(|group| group.size.fits(room));
                    ensure!(
                        fits && case > index && depths[case] == 0 && depths[index] < MAX_DEPTH,
                        BadData,
                        "{path:?}: one of its states is misplaced"
                    );
                    depths[case] = depths[index] + 1;
                }
            }
            let fits = bytes <= size.bytes.into() && buffers <= size.buffers.into();
            ensure!(fits, BadData, "its fields overlap");
        }
        Ok(())
    }

    fn is_sound(&self, field: &Field, size: Size) -> bool {
        let end = u64::from(field.offset) + u64::from(field.kind.size()) * u64::from(field.count);
        match field.kind {
            Type::Buffer => field.count == 1 && field.offset < size.buffers,
            Type::Choice(list) | Type::Index(list) if list as usize >= self.choices.len() => false,
            _ => field.count > 0 && end <= size.bytes.into(),
        }
    }

    /// The room between the ends of the banks, if they are sound.
    fn room(&self, banks: &Banks, size: Size) -> Option<Size> {
        let Banks { start, end, selectors, current, fade, .. } = *banks;
        let ends = [(selectors, 16), (current, 8), (fade, 8)];
        let is_sound = ends.iter().all(|&(at, bytes)| u64::from(at) + bytes <= size.bytes.into())
            && self.choices.get(banks.names as usize)?.len() == banks.cases.len()
            && (banks.initial as usize) < banks.cases.len()
            && start.fits(end)
            && end.fits(size);
        is_sound
            .then(|| Size { bytes: end.bytes - start.bytes, buffers: end.buffers - start.buffers })
    }
}

/// Appends a skeleton, so that poses which are saved with it can be given to another.
pub fn write_skeleton(skeleton: &Arc<Skeleton>, bytes: &mut Vec<u8>) {
    framed(bytes, |out| model::write_skeleton(out, skeleton));
}

/// Takes what [`write_skeleton`] gave off the front of `bytes`.
pub fn read_skeleton(bytes: &mut &[u8]) -> Result<Arc<Skeleton>> {
    unframed(bytes, model::read_skeleton).map_err(|e| error!(BadData, "its skeleton: {e}"))
}

fn framed(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Writer)) {
    let mut out = Writer::default();
    write(&mut out);
    let content = out.finish();
    bytes.extend((content.len() as u32).to_le_bytes());
    bytes.extend(content);
}

fn unframed<'a, T>(
    bytes: &mut &'a [u8],
    read: impl FnOnce(&mut Reader<'a>) -> Result<T>,
) -> Result<T> {
    let mut split = || {
        let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
        bytes.split_off(..length as usize)
    };
    let mut input = Reader::new(split().ok_or_else(|| error!(BadData, "it is cut short"))?);
    read(&mut input).and_then(|value| input.finish().map(|()| value))
}

fn write_size(out: &mut Writer, size: Size) {
    out.index(size.bytes as usize);
    out.index(size.buffers as usize);
}

fn read_size(input: &mut Reader<'_>) -> Result<Size> {
    Ok(Size { bytes: input.index()?, buffers: input.index()? })
}

fn write_record(out: &mut Writer, record: &Record) {
    out.text(&record.kind);
    out.text(&record.path);
    out.list(&record.fields, |out, field| {
        let [kind, list] = match field.kind {
            Type::F64 => [0, 0],
            Type::F32 => [1, 0],
            Type::U64 => [2, 0],
            Type::U32 => [3, 0],
            Type::U8 => [4, 0],
            Type::Choice(list) => [5, list],
            Type::Index(list) => [6, list],
            Type::Buffer => [7, 0],
        };
        out.text(&field.name);
        [kind, list, field.count, field.offset]
            .into_iter()
            .for_each(|number| out.index(number as usize));
    });
    out.option(record.banks.as_ref(), |out, banks| {
        let Banks { names, initial, selectors, current, fade, start, end, .. } = *banks;
        [names, initial, selectors, current, fade]
            .into_iter()
            .for_each(|number| out.index(number as usize));
        [start, end].into_iter().for_each(|size| write_size(out, size));
        out.list(&banks.cases, |out, &case| out.index(case as usize));
    });
}

fn read_record(input: &mut Reader<'_>) -> Result<Record> {
    let (kind, path) = (input.text()?, input.text()?);
    let fields = input.list(|input| {
        let name = input.text()?;
        let kind = match [input.index()?, input.index()?] {
            [0, _] => Type::F64,
            [1, _] => Type::F32,
            [2, _] => Type::U64,
            [3, _] => Type::U32,
            [4, _] => Type::U8,
            [5, list] => Type::Choice(list),
            [6, list] => Type::Index(list),
            [7, _] => Type::Buffer,
            [kind, _] => return Err(error!(BadData, "field {name:?} has the unknown type {kind}")),
        };
        Ok(Field { name, kind, count: input.index()?, offset: input.index()? })
    })?;
    let banks = input.option(|input| {
        Ok(Banks {
            names: input.index()?,
            initial: input.index()?,
            selectors: input.index()?,
            current: input.index()?,
            fade: input.index()?,
            start: read_size(input)?,
            end: read_size(input)?,
            cases: input.list(Reader::index)?,
        })
    })?;
    Ok(Record { kind, path, fields, banks })
}
