//! Lists of names in messages.

const MOST_NAMES: usize = 100;

/// As in `"a", "b" and 3 more`.
pub(crate) fn quoted(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> =
        names.iter().take(MOST_NAMES).map(|n| format!("{:?}", n.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
