//! Paths such as `/dev/stdout` and `/dev/fd/3`, which name a descriptor that the caller opened.
//!
//! On Linux, opening such a path opens the file behind it anew, at its start, and so would
//! overwrite a log that the shell opened to append. The descriptor itself must be written to.

use std::fs::{self, File};
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::path::Path;

/// The descriptor that `path` names, if it names one.
pub(crate) fn number(path: &Path) -> Option<RawFd> {
    const MOST_LINKS: usize = 40;
    let tables = ["/dev/fd", "/proc/self/fd"].map(|table| fs::canonicalize(table).ok());
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..MOST_LINKS {
        let folder = fs::canonicalize(path.parent()?).ok()?;
        if tables.iter().flatten().any(|table| *table == folder) {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

/// One that closes on exec was not inherited: the command opened it for its own use.
pub(crate) fn is_inherited(number: RawFd) -> bool {
    flags(number, libc::F_GETFD).is_some_and(|flags| flags & libc::FD_CLOEXEC == 0)
}

/// The descriptor as a file to write to.
pub(crate) fn duplicate(number: RawFd) -> io::Result<File> {
    if flags(number, libc::F_GETFL).is_none_or(|flags| flags & libc::O_ACCMODE == libc::O_RDONLY) {
        return Err(io::Error::other("it is not open for writing"));
    }
    // SAFETY: the descriptor is open, and whoever named it keeps it so.
    let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
    descriptor.try_clone_to_owned().map(File::from)
}

fn flags(number: RawFd, request: i32) -> Option<i32> {
    // SAFETY: these requests only read flags, and give −1 for a descriptor that is not open.
    Some(unsafe { libc::fcntl(number, request) }).filter(|&flags| flags >= 0)
}
