//! From the bytes of a file to its content: gzip and byte-order marks.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::limits::{GZIP_FREE_BYTES, GZIP_RATIO};

/// The content of a file: unpacked if it is gzip, and as UTF-8 if it has a byte-order mark.
///
/// A gzip file that unpacks past the [`limits`](crate::limits) is an error of the kind
/// [`io::ErrorKind::FileTooLarge`].
pub fn content<'a>(mut file: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let magic = first(&mut file, 2)?;
    let packed = magic.get_ref() == &[0x1f, 0x8b];
    let file = magic.chain(file);
    let bytes: Box<dyn Read> = if packed {
        let mut unpacked = Unpacked {
            decoder: MultiGzDecoder::new(file.take(u64::MAX)),
            produced: 0,
        };
        // Unpacking is faster than parsing, so a bomb is found sooner by unpacking ahead.
        Box::new(first(&mut unpacked, GZIP_FREE_BYTES * 3 / 2)?.chain(unpacked))
    } else {
        Box::new(file)
    };
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes))
}

fn first(reader: &mut impl Read, count: usize) -> io::Result<Cursor<Vec<u8>>> {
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
