//! Molang text to tokens.

/// Longer ones first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 28] = [
    "??", "&&", "||", "==", "!=", "<=", ">=", "->", "+", "-", "*", "/", "%", "^", "!", "<", ">",
    "=", "?", ":", ";", ",", "(", ")", "{", "}", "[", "]",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// With its dots, in the case that it was typed in.
    Word(&'a str),
    /// Without its quotes.
    Text(&'a str),
    Symbol(&'static str),
    /// Something that starts no token.
    Stray,
    End,
}

/// The token at the front of `text`, which starts with no space, and its length in bytes.
pub(super) fn next(text: &str) -> (Token<'_>, usize) {
    let Some(first) = text.chars().next() else { return (Token::End, 0) };
    let run = |from: usize, test: fn(char) -> bool| {
        text[from..].find(|c| !test(c)).map_or(text.len(), |length| from + length)
    };
    if first.is_ascii_digit() || first == '.' {
        let mut end = run(0, |c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            end = run(text.len() - digits.len(), |c| c.is_ascii_digit());
        }
        let number = text[..end].parse().ok().filter(|number: &f64| number.is_finite());
        let suffix = usize::from(text[end..].starts_with(['f', 'F']));
        (number.map_or(Token::Stray, Token::Number), end + suffix)
    } else if first.is_alphabetic() || first == '_' {
        let end = run(0, |c| c.is_alphanumeric() || c == '_' || c == '.');
        (Token::Word(&text[..end]), end)
    } else if let Some((inside, _)) = text.strip_prefix('\'').and_then(|t| t.split_once('\'')) {
        (Token::Text(inside), inside.len() + 2)
    } else {
        let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
        symbol.map_or((Token::Stray, first.len_utf8()), |s| (Token::Symbol(s), s.len()))
    }
}

/// A name in lower case, with `q.`, `v.`, `t.` and `c.` spelled out.
pub(super) fn full_name(word: &str) -> String {
    let word = word.to_lowercase();
    match word.split_once('.') {
        Some(("q", rest)) => format!("query.{rest}"),
        Some(("v", rest)) => format!("variable.{rest}"),
        Some(("t", rest)) => format!("temp.{rest}"),
        Some(("c", rest)) => format!("context.{rest}"),
        _ => word,
    }
}

/// The tokens of `text` without spaces, so that each spelling of a query gives one name.
pub(super) fn canonical(mut text: &str) -> String {
    let mut name = String::new();
    loop {
        text = text.trim_start();
        let (token, length) = next(text);
        match token {
            Token::End => return name,
            Token::Word(word) => name += &full_name(word),
            _ => name += &text[..length],
        }
        text = &text[length..];
    }
}
