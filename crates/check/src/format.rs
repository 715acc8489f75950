//! The certificate file, which `docs/certificates.md` specifies.
//!
//! Versions 2 and 3 are a line of JSON and then blocks of steps, each compressed on its own.
//! Version 1 is one JSON object that lists its steps.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use planted_model::Groups;
use serde::{Deserialize, Serialize};

use crate::claim::{Claim, Statement};
use crate::rejection::Rejection;
use crate::steps::Step;

/// The version that this release writes.
pub const VERSION: u64 = 3;
/// The most bytes of a header, of a block, or of a whole file of version 1.
const MAX_BYTES: u64 = 2 << 30;
/// A block unpacks to at most this many bytes more than it has, so a small file stays small.
const MAX_GROWTH: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header<'a, Steps> {
    version: u64,
    statement: Cow<'a, Statement>,
    groups: Cow<'a, Groups>,
    bound: f64,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    answers: Cow<'a, [Groups]>,
    /// Their number, or in version 1 their list.
    steps: Steps,
}

/// Reads a certificate's claim, and returns its steps to be read one by one.
pub fn open<R: BufRead>(mut file: R) -> Result<(Claim, Steps<R>), Rejection> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let version = |text: &[u8]| serde_json::from_slice(text).map(|Versioned { version }| version);
    let start = file.fill_buf().map_err(Rejection::unreadable)?;
    if !matches!(start.trim_ascii_start(), [] | [b'{', ..]) {
        return Err(Rejection::unreadable(
            "it does not begin with a JSON object",
        ));
    }
    let (mut text, mut head) = (Vec::new(), file.by_ref().take(MAX_BYTES));
    head.read_until(b'\n', &mut text)
        .map_err(Rejection::unreadable)?;
    let version = match version(&text) {
        Ok(version @ 2..) => version,
        _ => {
            head.read_to_end(&mut text).map_err(Rejection::unreadable)?;
            version(&text).map_err(Rejection::unreadable)?
        }
    };
    match version {
        1 => {
            let (claim, listed): (_, Vec<Step>) = parse_header(&text)?;
            let mut steps = Steps::new(file, listed.len() as u64);
            steps.listed = listed.into_iter();
            Ok((claim, steps))
        }
        2..=VERSION => parse_header(&text).map(|(claim, count)| (claim, Steps::new(file, count))),
        other => Err(Rejection::Version(other)),
    }
}

fn parse_header<'a, S: Deserialize<'a>>(text: &'a [u8]) -> Result<(Claim, S), Rejection> {
    let header: Header<S> = serde_json::from_slice(text).map_err(Rejection::unreadable)?;
    let claim = Claim {
        statement: header.statement.into_owned(),
        groups: header.groups.into_owned(),
        bound: header.bound,
        answers: header.answers.into_owned(),
    };
    Ok((claim, header.steps))
}

/// The steps of a file, of which one block at a time is in memory.
pub struct Steps<R> {
    blocks: R,
    left: u64,
    listed: std::vec::IntoIter<Step>,
    block: Vec<u8>,
    position: usize,
}

impl<R: BufRead> Steps<R> {
    /// The `count` steps that are all that `blocks` hold.
    pub fn new(blocks: R, count: u64) -> Self {
        Self {
            blocks,
            left: count,
            listed: Vec::new().into_iter(),
            block: Vec::new(),
            position: 0,
        }
    }

    /// How many steps are still to come.
    pub fn left(&self) -> u64 {
        self.left
    }

    /// What is not yet read: the steps that a file of version 1 lists, and the blocks of any other.
    /// Call it before the first step is taken.
    pub fn into_parts(self) -> (Vec<Step>, R) {
        (self.listed.collect(), self.blocks)
    }

    fn read_step(&mut self) -> io::Result<Option<Step>> {
        if self.left == 0 {
            let ended = self.position == self.block.len() && self.blocks.fill_buf()?.is_empty();
            let excess = || io::Error::other("it goes on after its last step");
            return ended.then_some(None).ok_or_else(excess);
        }
        self.left -= 1;
        if let Some(step) = self.listed.next() {
            return Ok(Some(step));
        }
        if self.position == self.block.len() {
            self.read_block()?;
        }
        let (step, rest) =
            postcard::take_from_bytes(&self.block[self.position..]).map_err(io::Error::other)?;
        self.position = self.block.len() - rest.len();
        Ok(Some(step))
    }

    fn read_block(&mut self) -> io::Result<()> {
        let cut_short = || io::Error::other("it is cut short");
        let mut length = [0; 4];
        self.blocks
            .read_exact(&mut length)
            .map_err(|_| cut_short())?;
        let length = u64::from(u32::from_le_bytes(length));
        if length > MAX_BYTES {
            return Err(io::Error::other("a block is too long"));
        }
        let mut packed = Vec::new();
        if self.blocks.by_ref().take(length).read_to_end(&mut packed)? as u64 != length {
            return Err(cut_short());
        }
        let (most, mut decoder) = (length + MAX_GROWTH as u64, ZlibDecoder::new(&packed[..]));
        (self.block, self.position) = (Vec::with_capacity(packed.len()), 0);
        let unpacked = decoder
            .by_ref()
            .take(most + 1)
            .read_to_end(&mut self.block)?;
        if unpacked as u64 > most || decoder.total_in() != length {
            return Err(io::Error::other(
                "a block unpacks to too much, or has spare bytes",
            ));
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Steps<R> {
    type Item = Result<Step, Rejection>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_step().map_err(Rejection::unreadable).transpose()
    }
}

/// Writes the first line of a certificate whose proof has this many steps.
pub fn write_header(claim: &Claim, steps: u64, mut out: impl Write) -> io::Result<()> {
    let header = Header {
        version: VERSION,
        statement: Cow::Borrowed(&claim.statement),
        groups: Cow::Borrowed(&claim.groups),
        bound: claim.bound,
        answers: Cow::Borrowed(&claim.answers),
        steps,
    };
    serde_json::to_writer(&mut out, &header)?;
    out.write_all(b"\n")
}

/// Appends the bytes of `step` to a block.
pub fn encode(step: &Step, block: &mut Vec<u8>) {
    postcard::to_io(step, block).expect("every step can be written to memory");
}

/// Writes one or more encoded steps as a block.
pub fn write_block(block: &[u8], mut out: impl Write) -> io::Result<()> {
    // A long block is one step of multipliers, which would hardly shrink.
    let level = match block.len() <= MAX_GROWTH / 8 {
        true => Compression::fast(),
        false => Compression::none(),
    };
    let mut encoder = ZlibEncoder::new(Vec::new(), level);
    encoder.write_all(block)?;
    let packed = encoder.finish()?;
    if packed.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("a step is too long for the format"));
    }
    out.write_all(&(packed.len() as u32).to_le_bytes())?;
    out.write_all(&packed)
}
