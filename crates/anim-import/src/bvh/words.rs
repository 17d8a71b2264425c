//! BVH text as words, each with its line.

use anim_core::limits::MAX_MAGNITUDE;
use anim_core::{Error, Result, error};

/// A reader that stands at the start of the next word.
pub(super) struct Words<'a> {
    rest: &'a str,
    line: usize,
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn is_line_end(c: char) -> bool {
    c == '\n' || c == '\r'
}

fn is_sign(c: char) -> bool {
    matches!(c, '{' | '}' | ':')
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = Self { rest: text, line: 1 };
        words.advance(0);
        words
    }

    /// The line of the next word.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Passes the next word if it is `keyword`, in any case.
    pub fn take_if(&mut self, keyword: &str) -> bool {
        let is_there = self.peek().eq_ignore_ascii_case(keyword);
        if is_there {
            self.advance(keyword.len());
        }
        is_there
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.take_if(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    /// The rest of the line, up to any brace. Names may hold spaces and colons.
    pub fn name(&mut self) -> &'a str {
        let end = self.rest.find(|c| c == '{' || is_line_end(c)).unwrap_or(self.rest.len());
        let name = self.rest[..end].trim_end_matches(is_blank);
        self.advance(end);
        name
    }

    pub fn count(&mut self) -> Result<usize> {
        self.parse("a count", |word| word.parse().ok())
    }

    pub fn number(&mut self) -> Result<f64> {
        // Exporters that follow the system's language write decimal commas.
        let number = |word: &str| word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
        self.parse("a number", |word| {
            number(word).filter(|n: &f64| n.abs() <= MAX_MAGNITUDE.into())
        })
    }

    /// Passes the next word if `read` makes sense of it.
    pub fn parse<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> Result<T> {
        let word = self.peek();
        let value = read(word).ok_or_else(|| self.unexpected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.peek() {
            "" => "the end of the file".to_owned(),
            word => format!("{:?}", word.chars().take(40).collect::<String>()),
        };
        error!(BadData, "line {}: expected {wanted}, found {found}", self.line)
    }

    fn peek(&self) -> &'a str {
        match self.rest.find(|c| is_blank(c) || is_sign(c)) {
            Some(0) => &self.rest[..1],
            Some(end) => &self.rest[..end],
            None => self.rest,
        }
    }

    /// Passes `bytes`, then blanks and lines that are comments.
    fn advance(&mut self, bytes: usize) {
        let mut starts_line = bytes == 0;
        self.rest = &self.rest[bytes..];
        loop {
            let word = self.rest.trim_start_matches(is_blank);
            let gap = &self.rest.as_bytes()[..self.rest.len() - word.len()];
            let ends_line = |&at: &usize| {
                gap[at] == b'\n' || (gap[at] == b'\r' && gap.get(at + 1) != Some(&b'\n'))
            };
            let lines = (0..gap.len()).filter(ends_line).count();
            self.line += lines;
            starts_line |= lines > 0;
            self.rest = word;
            if !(starts_line && (word.starts_with('#') || word.starts_with("//"))) {
                return;
            }
            self.rest = word.trim_start_matches(|c| !is_line_end(c));
        }
    }
}
