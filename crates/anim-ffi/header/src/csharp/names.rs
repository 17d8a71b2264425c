//! C names as C# spells them.

/// `max_tilt` or `MAX_TILT` as `MaxTilt`.
pub fn pascal(name: &str) -> String {
    let word = |word: &str| {
        let (first, rest) = word.split_at(word.len().min(1));
        first.to_uppercase() + &rest.to_lowercase()
    };
    name.split('_').map(word).collect()
}

/// `max_tilt` as `maxTilt`.
pub fn camel(name: &str) -> String {
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    first.to_owned() + &pascal(rest)
}

/// The constants of one type without the words that they all start with.
pub fn enum_members(constants: &[&str]) -> Vec<String> {
    let words: Vec<Vec<_>> = constants.iter().map(|name| name.split('_').collect()).collect();
    let can_drop = |&at: &usize| {
        let starts_a_name = |word: &&str| word.starts_with(char::is_alphabetic);
        !words.is_empty()
            && words
                .iter()
                .all(|w| w[at] == words[0][at] && w.get(at + 1).is_some_and(starts_a_name))
    };
    let shared = (0..).take_while(can_drop).count();
    words.iter().map(|words| pascal(&words[shared..].join("_"))).collect()
}
