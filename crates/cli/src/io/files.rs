//! Opening inputs, and writing outputs whole or not at all. The path `-` is a standard stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

#[cfg(unix)]
use crate::io::descriptors;
use crate::io::{drafts, interrupt, terminal};

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub(crate) fn input_name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", path.display());
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Box::new(file))
}

/// Makes sure, before any work, that every output can be written and replaces no input or other output.
pub(crate) fn check(inputs: &[&Path], outputs: &[Option<&Path>]) -> Result<()> {
    let piped = inputs.iter().filter(|path| is_standard_stream(path));
    ensure!(
        piped.count() <= 1,
        "only one input can come from standard input"
    );
    let mut taken = Vec::new();
    for &output in outputs.iter().flatten() {
        let target = writable(output, inputs).with_context(|| cannot_write(output))?;
        ensure!(
            !taken.contains(&target),
            "two outputs would go to {}",
            output.display()
        );
        taken.push(target);
    }
    Ok(())
}

fn writable(output: &Path, inputs: &[&Path]) -> Result<PathBuf> {
    #[cfg(unix)]
    if let Some(number) = descriptors::number(output) {
        ensure!(
            descriptors::is_inherited(number),
            "it is not open for writing"
        );
        return Ok(descriptors::duplicate(number).map(|_| output.to_owned())?);
    }
    if is_standard_stream(output) || is_stream(output) {
        return Ok(output.to_owned());
    }
    if output.is_dir() || output.as_os_str().as_encoded_bytes().ends_with(b"/") {
        bail!("it is a folder");
    }
    if let Ok(existing) = Handle::from_path(output) {
        let is_same = |input: &&Path| {
            let input = if is_standard_stream(input) {
                Some(Handle::stdin())
            } else {
                input.is_file().then(|| Handle::from_path(input))
            };
            input.is_some_and(|input| input.is_ok_and(|input| input == existing))
        };
        ensure!(
            !inputs.iter().any(is_same),
            "it is an input, and would be overwritten"
        );
    }
    let target = resolved(output)?;
    interrupt::listen();
    draft(&target)?;
    Ok(target)
}

/// Writes the file at `path`, which appears only once it is complete.
pub(crate) fn write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = if is_standard_stream(path) {
        stream(io::stdout().lock(), buffered(content))
    } else {
        save(path, content)
    };
    written.with_context(|| cannot_write(path))
}

/// Writes into a pipe or a device, or else replaces a file whole and keeps its mode.
pub fn save(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(number) = descriptors::number(path) {
        return stream(descriptors::duplicate(number)?, buffered(content));
    }
    if is_stream(path) {
        return stream(File::options().write(true).open(path)?, buffered(content));
    }
    replace(path, buffered(content))
}

fn buffered(
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> impl FnOnce(&mut dyn Write) -> io::Result<()> {
    |out| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        content(&mut out)?;
        out.flush()
    }
}

fn stream(
    mut out: impl Write + IsTerminal,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !out.is_terminal() {
        return terminal::unless_closed(fill(&mut out));
    }
    let mut content = Vec::new();
    fill(&mut content)?;
    String::from_utf8_lossy(&content)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", planted_report::wording::printable(line)))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = resolved(path)?;
    let mut draft = draft(&target)?;
    if let Ok(existing) = target.metadata() {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill(draft.as_file_mut())?;
    draft.persist(target)?;
    Ok(())
}

/// Whether `path` is a pipe or a device, which can be written to but not replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The absolute path with its links followed, so that a link's target is replaced and not the link.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return fs::canonicalize(path);
    }
    let path = std::path::absolute(path)?;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
        _ => Err(io::ErrorKind::InvalidFilename.into()),
    }
}

/// An empty file beside `target`, which no way of ending the run leaves behind.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    if target
        .metadata()
        .is_ok_and(|found| found.permissions().readonly())
    {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    drafts::create(target.parent().unwrap_or(target))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
