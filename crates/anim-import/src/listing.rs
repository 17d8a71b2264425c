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

/// The warnings, or as many as anyone would read and then a count of the others.
pub(crate) fn first_of(mut warnings: Vec<String>) -> Vec<String> {
    warnings.dedup();
    let more = warnings.len().saturating_sub(MOST_NAMES);
    warnings.truncate(MOST_NAMES);
    warnings.extend((more > 0).then(|| format!("there are {more} more warnings of that kind")));
    warnings
}
