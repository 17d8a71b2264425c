//! A journal in a snapshot, and under another graph. It keeps names, and not ids, so a span can
//! still be ended when its event, its node or its clip is gone.

use std::sync::Arc;

use anim_core::{Result, ensure, error};
use bytemuck::Pod;

use super::spans::OpenSpan;
use super::{Journal, OpenShot, Reading, Request, Taken};
use crate::graph::Names;
use crate::names::NameTable;

type Table = fn(&Names) -> &NameTable;

/// Plain numbers, of which the first are 32-bit ids.
trait Entry: Pod {
    /// Where each of those ids is looked up.
    const TABLES: &[Table];

    fn is_sound(&self) -> bool {
        true
    }

    fn ids(&self) -> &[u32] {
        &bytemuck::cast_slice(std::slice::from_ref(self))[..Self::TABLES.len()]
    }

    fn ids_mut(&mut self) -> &mut [u32] {
        &mut bytemuck::cast_slice_mut(std::slice::from_mut(self))[..Self::TABLES.len()]
    }
}

impl Entry for OpenSpan {
    const TABLES: &[Table] = &[|it| &it.events, |it| &it.payloads, |it| &it.nodes, |it| &it.clips];
}

impl Entry for OpenShot {
    const TABLES: &[Table] = &[|it| &it.slots, |it| &it.clips];

    fn is_sound(&self) -> bool {
        self.repeat.iter().chain(&self.jump).all(|seconds| seconds.abs() <= 1e7)
    }
}

impl Entry for Request {
    const TABLES: &[Table] = &[|it| &it.nodes, |it| &it.states];

    fn is_sound(&self) -> bool {
        (0.0..=1e6).contains(&self.duration)
    }
}

impl Entry for Taken {
    const TABLES: &[Table] = &[|it| &it.nodes, |it| &it.states, |it| &it.states];
}

impl Entry for Reading {
    const TABLES: &[Table] = &[|it| &it.readings];
}

/// Calls a generic function on each list of a journal.
macro_rules! each_list {
    ($journal:expr, |$list:ident| $body:expr) => {{
        let Journal { spans, shots, requests, taken, readings, .. } = $journal;
        each_list!(@ $list, $body, spans, shots, requests, taken, readings);
    }};
    (@ $list:ident, $body:expr, $($each:ident),*) => {$({
        let $list = $each;
        $body;
    })*};
}

impl Journal {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.is_recording.into());
        each_list!(self, |list| write(list, &self.names, bytes));
    }

    /// Fills an empty journal from the front of `bytes`.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<()> {
        let names = Arc::clone(&self.names);
        self.is_recording = take(bytes, 1)? != [0];
        each_list!(&mut *self, |list| read(list, &names, bytes)?);
        let counted: u64 = self.taken.iter().map(|taken| u64::from(taken.reading_count)).sum();
        ensure!(counted == self.readings.len() as u64, BadData, "a stored record is broken");
        Ok(())
    }

    /// Makes its ids those of the graph that has these names.
    pub fn rename(&mut self, names: &Arc<Names>) {
        let old = std::mem::replace(&mut self.names, Arc::clone(names));
        if !Arc::ptr_eq(&old, names) {
            each_list!(self, |list| list.iter_mut().for_each(|entry| rename(entry, &old, names)));
        }
    }
}

fn write<T: Entry>(list: &[T], names: &Names, bytes: &mut Vec<u8>) {
    bytes.extend((list.len() as u32).to_le_bytes());
    for entry in list {
        for (&id, table) in entry.ids().iter().zip(T::TABLES) {
            let name = table(names).get(id).unwrap_or_default();
            bytes.extend((name.len() as u32).to_le_bytes());
            bytes.extend(name.as_bytes());
        }
        bytes.extend(&bytemuck::bytes_of(entry)[size_of_val(entry.ids())..]);
    }
}

fn read<T: Entry>(list: &mut Vec<T>, names: &Names, bytes: &mut &[u8]) -> Result<()> {
    let count = |bytes: &mut &[u8]| take(bytes, 4).map(bytemuck::pod_read_unaligned::<u32>);
    for _ in 0..count(bytes)? {
        let mut entry = T::zeroed();
        for (id, table) in entry.ids_mut().iter_mut().zip(T::TABLES) {
            let length = count(bytes)? as usize;
            let name = str::from_utf8(take(bytes, length)?);
            *id = table(names).intern(name.map_err(|_| error!(BadData, "a name is not UTF-8"))?);
        }
        let numbers = &mut bytemuck::bytes_of_mut(&mut entry)[4 * T::TABLES.len()..];
        numbers.copy_from_slice(take(bytes, numbers.len())?);
        ensure!(entry.is_sound(), BadData, "a stored time is out of range");
        list.push(entry);
    }
    Ok(())
}

fn rename<T: Entry>(entry: &mut T, old: &Names, new: &Names) {
    for (id, table) in entry.ids_mut().iter_mut().zip(T::TABLES) {
        *id = table(new).intern(table(old).get(*id).unwrap_or_default());
    }
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    bytes.split_off(..count).ok_or_else(|| error!(BadData, "a character's state is cut short"))
}
