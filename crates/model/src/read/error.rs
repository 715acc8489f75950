//! Why a file could not be read.

use std::io;

/// A refused file: which, where and why.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    /// The name of the file.
    pub file: String,
    /// The line at fault, from 1, where there is one.
    pub line: Option<usize>,
    /// The class of fault.
    pub kind: ReadErrorKind,
    /// The cause and, where there is one, the option that settles it.
    pub message: String,
}

/// The classes of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadErrorKind {
    /// The bytes could not be read or unpacked.
    Io,
    /// The file breaks the rules of its format.
    Malformed,
    /// The file has several readings, and a field of [`Reading`](crate::Reading) must pick one.
    Ambiguous,
    /// The file is past one of the [`limits`](crate::limits).
    TooLarge,
}

pub(super) type Result<T> = std::result::Result<T, ReadError>;

impl ReadError {
    fn new(kind: ReadErrorKind, message: String) -> Self {
        Self {
            file: String::new(),
            line: None,
            kind,
            message,
        }
    }

    pub(super) fn at(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self {
            file: file.to_owned(),
            ..self
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::FileTooLarge => ReadErrorKind::TooLarge,
            _ => ReadErrorKind::Io,
        };
        Self::new(kind, error.to_string())
    }
}

pub(super) fn malformed(message: impl Into<String>) -> ReadError {
    ReadError::new(ReadErrorKind::Malformed, message.into())
}

pub(super) fn ambiguous(message: impl Into<String>) -> ReadError {
    ReadError::new(ReadErrorKind::Ambiguous, message.into())
}

pub(super) fn too_large(message: impl Into<String>) -> ReadError {
    ReadError::new(ReadErrorKind::TooLarge, message.into())
}

/// Passes `count` on unless it is above `limit`.
#[inline]
pub(super) fn within(count: usize, limit: usize, what: &str) -> Result<usize> {
    if count > limit {
        return Err(too_large(format!(
            "too many {what}: {count}, where the limit is {limit}"
        )));
    }
    Ok(count)
}

/// A piece of the file as a message shows it: quoted, short and free of control characters.
pub(super) fn shown(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let printable = text.chars().map(|c| {
        if c.is_control() {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    });
    let start: String = printable.take(40).collect();
    let cut = if text.chars().nth(40).is_some() {
        "…"
    } else {
        ""
    };
    format!("`{start}{cut}`")
}

/// The first few of `items`, and a count of the others.
pub(super) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 10;
    let others = items.len().saturating_sub(SHOWN);
    let list = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    if others == 0 {
        list
    } else {
        format!("{list} and {others} more")
    }
}
