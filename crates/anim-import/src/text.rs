//! Text in other tools' files, which may be in a code page that nothing in the file names.

use std::borrow::Cow;
use std::fmt::Write;

use anim_core::source::SourceRig;

use crate::listing::quoted;

/// Reads UTF-8, or UTF-16 with a byte order mark. Any other byte is spelt as in a URL, so that
/// names which differ in the file still differ.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed || encoding != encoding_rs::UTF_8 {
        return text;
    }
    let (mut text, mut follows_escape) = (String::new(), false);
    for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        // In Shift-JIS and GBK these can be the second byte of a character.
        let is_second = follows_escape && chunk.valid().starts_with(['{', '|', '}']);
        let (second, valid) = chunk.valid().split_at(is_second.into());
        escape(&mut text, second.as_bytes());
        text += valid;
        escape(&mut text, chunk.invalid());
        follows_escape = true;
    }
    text.into()
}

fn escape(text: &mut String, bytes: &[u8]) {
    for byte in bytes {
        let _ = write!(text, "%{byte:02X}");
    }
}

/// The warning about those of the names that [`decode`] had to spell out.
pub(crate) fn warning<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let is_escaped =
        |name: &&str| percent_encoding::percent_decode_str(name).decode_utf8().is_err();
    let names: Vec<&str> = names.filter(is_escaped).collect();
    (!names.is_empty()).then(|| {
        format!(
            "these names are not UTF-8, so their bytes are spelt out; save the file as UTF-8, or \
             rename them in its settings: {}",
            quoted(&names)
        )
    })
}

/// Adds that warning for the rig's joints, morph targets and clips.
pub(crate) fn warn_of_names(mut rig: SourceRig) -> SourceRig {
    let joints = rig.skeleton.joints().iter().map(|joint| &*joint.name);
    let morphs = rig.skeleton.morphs().iter().map(|morph| &*morph.name);
    let warning = warning(joints.chain(morphs).chain(rig.clips.iter().map(|clip| &*clip.name)));
    rig.warnings.extend(warning);
    rig
}
