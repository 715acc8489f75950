//! From the bytes of a file to its content: gzip and encodings.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::limits::{GZIP_FREE_BYTES, GZIP_RATIO};
use crate::read::prelude::*;

/// The content of a file: unpacked if it is gzip, and as UTF-8 if it has a byte-order mark.
///
/// A gzip file that unpacks past the [`limits`](crate::limits) is an error of the kind
/// [`io::ErrorKind::FileTooLarge`].
pub fn content<'a>(file: impl Read + 'a) -> io::Result<impl Read + 'a> {
    Ok(Source::new(file)?.transcoded(None))
}

/// A file's bytes, unpacked, with the first few open to inspection.
pub(crate) struct Source<'a> {
    start: Cursor<Vec<u8>>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(mut file: impl Read + 'a) -> io::Result<Self> {
        let magic = first(&mut file, 2)?;
        let packed = magic.get_ref() == &[0x1f, 0x8b];
        let file = magic.chain(file);
        let mut rest: Box<dyn Read> = if packed {
            let mut unpacked = Unpacked {
                decoder: MultiGzDecoder::new(file.take(u64::MAX)),
                produced: 0,
            };
            // Unpacking is faster than parsing, so a bomb is found sooner by unpacking ahead.
            Box::new(first(&mut unpacked, GZIP_FREE_BYTES * 3 / 2)?.chain(unpacked))
        } else {
            Box::new(file)
        };
        let start = first(&mut rest, 512)?;
        Ok(Self { start, rest })
    }

    pub(crate) fn start(&self) -> &[u8] {
        self.start.get_ref()
    }

    pub(crate) fn into_bytes(self) -> impl Read + 'a {
        self.start.chain(self.rest)
    }

    pub(crate) fn into_vec(self, limit: usize) -> Result<Vec<u8>> {
        read_whole(self.into_bytes(), limit)
    }

    /// The text as UTF-8, and the check that it must pass. A byte-order mark overrules the `label`.
    pub(crate) fn decoded(self, label: Option<&str>) -> Result<(impl Read + use<'a>, Check)> {
        let named = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                malformed!(
                    "no encoding is called {}; some are windows-1252, latin2, macintosh, shift_jis and utf-16le",
                    shown(label)
                )
            })
        };
        let marked = Encoding::for_bom(self.start()).map(|(encoding, _)| encoding);
        let encoding = marked.or(label.map(named).transpose()?).unwrap_or(UTF_8);
        let foreign = Some(encoding).filter(|&encoding| encoding != UTF_8);
        Ok((self.transcoded(foreign), Check(encoding)))
    }

    fn transcoded(self, encoding: Option<&'static Encoding>) -> impl Read + 'a {
        DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.into_bytes())
    }
}

/// Finds the bytes that were not valid in the file's encoding.
#[derive(Clone, Copy)]
pub(crate) struct Check(&'static Encoding);

impl Check {
    /// UTF-8 comes through as it was. The decoder of any other encoding leaves U+FFFD at a fault.
    pub(crate) fn passes(self, text: &[u8]) -> bool {
        text.is_ascii()
            || str::from_utf8(text)
                .is_ok_and(|text| self.0 == UTF_8 || !text.contains(char::REPLACEMENT_CHARACTER))
    }

    pub(crate) fn refusal(self) -> ReadError {
        let why = "to name the file's encoding, such as windows-1252";
        malformed!("the text is not valid {}", self.0.name()).or(Choice::Encoding, why)
    }
}

/// All of a file whose format cannot be read piece by piece.
pub(crate) fn read_whole(mut reader: impl Read, limit: usize) -> Result<Vec<u8>> {
    let bytes = first(&mut reader, limit + 1)?.into_inner();
    if bytes.len() > limit {
        let limit = limit >> 20;
        return Err(too_large!(
            "the file is past its format's limit of {limit} MiB"
        ));
    }
    Ok(bytes)
}

pub(crate) fn first(reader: &mut impl Read, count: usize) -> io::Result<Cursor<Vec<u8>>> {
    let mut bytes = Vec::new();
    reader.take(count as u64).read_to_end(&mut bytes)?;
    Ok(Cursor::new(bytes))
}

struct Unpacked<R> {
    /// The `Take` only counts the packed bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    produced: u64,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged =
            |error| io::Error::other(format!("the gzip data cannot be unpacked: {error}"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.produced += count as u64;
        let consumed = u64::MAX - self.decoder.get_ref().limit();
        if self.produced > GZIP_FREE_BYTES as u64 + GZIP_RATIO as u64 * consumed {
            let message = format!(
                "the gzip data unpacks to over {GZIP_RATIO} times its size, which is the limit; \
                 if the file is sound, unpack it first"
            );
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(count)
    }
}
