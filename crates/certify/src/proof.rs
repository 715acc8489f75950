//! A sequence of steps of any length. Short ones stay in memory, and long ones go to a temporary file.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use planted_check::{Rejection, Step, format};
use tempfile::SpooledTempFile;

/// A block is closed when its steps have about this many bytes.
const BLOCK_BYTES: usize = 48 << 10;
/// One writer's blocks move from memory to a file past this many bytes.
const BYTES_IN_MEMORY: usize = 1 << 20;

/// The steps of a proof tree, in preorder. Copies share them.
#[derive(Clone, Debug, Default)]
pub struct Proof(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Listed(Arc<[Step]>),
    /// Blocks as in a certificate, and the number of their steps.
    Written(Arc<Mutex<SpooledTempFile>>, u64),
}

impl From<Vec<Step>> for Proof {
    fn from(steps: Vec<Step>) -> Self {
        Self(vec![Piece::Listed(steps.into())])
    }
}

impl Proof {
    /// Keeps the steps of a file, if they can all be decoded.
    pub(crate) fn read(steps: format::Steps<impl BufRead>) -> Result<Self, Rejection> {
        let (count, (listed, mut blocks)) = (steps.left(), steps.into_parts());
        let mut file = SpooledTempFile::new(BYTES_IN_MEMORY);
        io::copy(&mut blocks, &mut file).map_err(Rejection::unreadable)?;
        let written = Piece::Written(Arc::new(Mutex::new(file)), count - listed.len() as u64);
        let proof = Self(vec![written]).then(listed);
        proof.steps().try_for_each(|step| step.map(drop))?;
        Ok(proof)
    }

    /// These steps, and then those of `rest`.
    #[must_use]
    pub fn then(mut self, rest: impl Into<Self>) -> Self {
        self.0.extend(rest.into().0);
        self
    }

    /// The number of steps.
    pub fn step_count(&self) -> u64 {
        let count = |piece: &Piece| match piece {
            Piece::Listed(steps) => steps.len() as u64,
            Piece::Written(_, count) => *count,
        };
        self.0.iter().map(count).sum()
    }

    /// The steps. One is an error only if the temporary file cannot be read.
    pub fn steps(&self) -> impl Iterator<Item = Result<Cow<'_, Step>, Rejection>> {
        self.0
            .iter()
            .flat_map(|piece| -> Box<dyn Iterator<Item = _>> {
                match piece {
                    Piece::Listed(steps) => Box::new(steps.iter().map(Cow::Borrowed).map(Ok)),
                    Piece::Written(file, count) => {
                        let steps =
                            format::Steps::new(BufReader::new(SharedReader(file, 0)), *count);
                        Box::new(steps.map(|step| step.map(Cow::Owned)))
                    }
                }
            })
    }

    pub(crate) fn write_blocks(&self, mut out: impl Write) -> io::Result<()> {
        let mut block = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Listed(steps) => {
                    for step in steps.iter() {
                        format::encode(step, &mut block);
                        if block.len() >= BLOCK_BYTES {
                            close_block(&mut block, &mut out)?;
                        }
                    }
                }
                Piece::Written(file, _) => {
                    close_block(&mut block, &mut out)?;
                    io::copy(&mut SharedReader(file, 0), &mut out)?;
                }
            }
        }
        close_block(&mut block, out)
    }
}

impl PartialEq for Proof {
    fn eq(&self, other: &Self) -> bool {
        self.steps()
            .map(Result::ok)
            .eq(other.steps().map(Result::ok))
    }
}

fn close_block(block: &mut Vec<u8>, out: impl Write) -> io::Result<()> {
    if !block.is_empty() {
        format::write_block(block, out)?;
        block.clear();
    }
    Ok(())
}

/// Reads a file from a position of its own, since others may be reading too.
struct SharedReader<'a>(&'a Mutex<SpooledTempFile>, u64);

impl Read for SharedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.1))?;
        let count = file.read(buffer)?;
        self.1 += count as u64;
        Ok(count)
    }
}

/// Gathers a proof step by step, in a bounded amount of memory.
#[derive(Debug)]
pub struct ProofWriter {
    /// In the system's temporary folder, where it has no name and so is never left behind.
    file: SpooledTempFile,
    written: u64,
    /// The steps since the last block, as they are and encoded. A short proof is never compressed.
    last: Vec<Step>,
    block: Vec<u8>,
}

impl Default for ProofWriter {
    fn default() -> Self {
        Self {
            file: SpooledTempFile::new(BYTES_IN_MEMORY),
            written: 0,
            last: Vec::new(),
            block: Vec::new(),
        }
    }
}

impl ProofWriter {
    /// Adds a step. After an error the proof is lost.
    pub fn push(&mut self, step: Step) -> io::Result<()> {
        format::encode(&step, &mut self.block);
        self.last.push(step);
        if self.block.len() >= BLOCK_BYTES {
            close_block(&mut self.block, &mut self.file)?;
            self.written += self.last.drain(..).len() as u64;
        }
        Ok(())
    }

    /// The steps that were added.
    pub fn finish(self) -> Proof {
        let written = Piece::Written(Arc::new(Mutex::new(self.file)), self.written);
        Proof(vec![written]).then(self.last)
    }
}
