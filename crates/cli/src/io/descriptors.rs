//! Paths such as `/dev/stdout` and `/dev/fd/3`, which name a descriptor that the caller opened.
//!
//! On Linux, opening such a path opens the file behind it anew, at its start, and so would
//! overwrite a log that the shell opened to append. The descriptor itself must be written to.

use std::fs::{self, File};
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::path::Path;

/// The descriptor that `path` names, as a file to write to, or `None` if it names none.
pub(crate) fn open(path: &Path) -> Option<io::Result<File>> {
    number(path).map(duplicate)
}

fn number(path: &Path) -> Option<RawFd> {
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

fn duplicate(number: RawFd) -> io::Result<File> {
    // SAFETY: these requests only read flags, and give −1 for a descriptor that is not open.
    let [own_flags, access] =
        [libc::F_GETFD, libc::F_GETFL].map(|request| unsafe { libc::fcntl(number, request) });
    // One that closes on exec was not inherited: this program opened it for its own use.
    let inherited = own_flags >= 0 && own_flags & libc::FD_CLOEXEC == 0;
    if !inherited || access & libc::O_ACCMODE == libc::O_RDONLY {
        return Err(io::Error::other("it is not open for writing"));
    }
    // SAFETY: the descriptor is open, and this program closes none that it inherited.
    let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
    descriptor.try_clone_to_owned().map(File::from)
}
