//! Standard output, warnings and progress bars.

use std::fmt;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// Prints a line, like `println!`, but ends the program without a panic if the output is closed.
macro_rules! out {
    ($($text:tt)+) => { $crate::console::line(format_args!($($text)+)) };
}
pub(crate) use out;

pub fn line(text: fmt::Arguments) {
    match writeln!(io::stdout(), "{text}") {
        Ok(()) => {}
        // The reader has all that it wants, as `head` does. A file that was asked for is finished.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            if !crate::output::is_unfinished() {
                std::process::exit(0)
            }
        }
        Err(cause) => {
            complain("error", format_args!("standard output cannot be written: {cause}"));
            std::process::exit(1)
        }
    }
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) {
    out!("{}", serde_json::to_string(value).expect("the keys of every report are strings"));
}

/// Prints an `error` or a `warning` on standard error.
pub fn complain(level: &str, message: impl fmt::Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{level}: {}", lines.join("\n"));
}

/// For a command that prints times.
pub fn warn_if_unoptimised() {
    if cfg!(debug_assertions) {
        complain("warning", "this is a debug build; for true times, build with --release");
    }
}

/// A name from a user's file, with the characters that a terminal would obey spelt out.
pub fn printable(name: &str) -> String {
    let spell =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    name.chars().map(spell).collect()
}

/// A bar on standard error, shown only on a terminal and cleared when it is dropped.
pub fn progress(task: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:40}] {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    let bar = ProgressBar::new(steps as u64).with_style(style.progress_chars("=> "));
    bar.with_message(task).with_finish(ProgressFinish::AndClear)
}

/// Prints rows under a heading, each column as wide as its widest cell.
pub fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) {
    // One huge name must not pad every row.
    const WIDEST: usize = 60;
    let rows = rows.map(|row| row.map(|cell| printable(&cell)));
    let rows: Vec<[String; N]> = std::iter::once(heading.map(String::from)).chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST)
    });
    for row in rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}"));
        out!("{}", cells.collect::<String>().trim_end());
    }
}
