//! The images that a source file holds or names.

use anim_core::Image;

use crate::File;
use crate::budget::Budget;

/// An image that lies in the source file. It stays empty if the file cannot back its size.
pub(crate) fn embedded(name: &str, path: &str, bytes: &[u8], budget: &mut Budget) -> Image {
    let mut image = Image::default();
    (image.name, image.path) = (name.to_owned(), path.to_owned());
    if budget.spend(bytes.len() / size_of::<f32>()).is_ok() {
        image.bytes = bytes.into();
    }
    image
}

/// The image at the first of these paths that has one, relative to the source file. A model can
/// name any file, so one that is no image is not taken in.
pub(crate) fn beside(file: &File, name: &str, paths: &[&str], budget: &mut Budget) -> Image {
    let mut found = paths.iter().filter_map(|path| {
        let bytes = file.neighbour(path).ok()?;
        budget.back(bytes.len()).ok()?;
        Some(embedded(name, path, &bytes, budget)).filter(|image| image.media_type().is_some())
    });
    let found = found.next();
    found.unwrap_or_else(|| embedded(name, paths.first().unwrap_or(&""), &[], budget))
}
