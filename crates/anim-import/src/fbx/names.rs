//! The names of elements, where ufbx would make the same of different ones.

use std::borrow::Cow;

use ufbx::{DomValueType, Element};

/// Whether ufbx has replaced bytes of its name that are not UTF-8.
pub(super) fn is_damaged(element: &Element) -> bool {
    element.name.contains(char::REPLACEMENT_CHARACTER)
}

/// Its name, from the file's own bytes if that is damaged and the scene has kept them.
pub(super) fn of(element: &Element) -> Cow<'_, str> {
    let node = element.dom_node.as_deref().filter(|_| is_damaged(element));
    let mut values = node.into_iter().flat_map(|node| node.values.iter());
    match values.find(|value| value.type_ == DomValueType::String) {
        // A binary file has the name, a zero, a one and the class.
        Some(value) => {
            crate::text::decode(value.value_blob.split(|&byte| byte == 0).next().unwrap_or(&[]))
        }
        None => Cow::Borrowed(&element.name),
    }
}
