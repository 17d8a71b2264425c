//! The one error type of every `anim` crate.

use std::fmt;

/// What went wrong, for a program to act on. The message says where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value is out of range, not finite, or belongs to another rig.
    InvalidArgument,
    /// No joint, clip, parameter or the like has that name or index.
    NotFound,
    /// Several things share that name.
    Ambiguous,
    /// A file could not be read or written.
    Io,
    /// A file's or a buffer's content is broken, or of a kind that is not supported.
    BadData,
    /// A graph breaks a rule of its format.
    BadGraph,
    /// The input is larger or deeper than a stated limit.
    LimitExceeded,
    /// The character was despawned, or never spawned in this crowd.
    StaleId,
    /// A buffer is too short for the result.
    BufferTooSmall,
    /// The call is not allowed at this point, such as a spawn in the middle of an update.
    WrongState,
    /// The call needs more memory than there is.
    OutOfMemory,
}

/// A failure, with a message that names the cause and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of a call that can fail. A failed call changes nothing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the given kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Puts a place (a file, a clip, a JSON path) in front of the message.
    #[must_use]
    #[cold]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause and its place, for a person.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from an [`ErrorKind`] variant and a format string.
#[doc(hidden)]
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds. A comparison with NaN does not hold.
#[doc(hidden)]
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($kind, $($message)+));
        }
    }};
}
