//! The one place where bytes become text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

/// A stream of UTF-8 or UTF-16, decoded as it arrives. A byte that is neither becomes U+FFFD.
///
/// It reads only when it is asked for more, so it suits a dialogue.
///
/// ```
/// let mut stream = grundy_core::TextStream::new(&b"\xFF\xFE7\0\n\0"[..]);
/// assert_eq!(stream.next_piece()?, Some("7\n"));
/// assert_eq!(stream.next_piece()?, None);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct TextStream<R> {
    bytes: BufReader<R>,
    /// Made once the first two bytes have come.
    decoder: Option<Decoder>,
    has_ended: bool,
    piece: String,
}

impl<R> TextStream<R> {
    /// The most bytes in a piece.
    pub const LONGEST_PIECE: usize = 1 << 16;
}

impl<R: Read> TextStream<R> {
    /// Reads nothing yet.
    pub fn new(bytes: R) -> TextStream<R> {
        // A stray byte decodes to three, and the decoder may hold back a few from before.
        let bytes = BufReader::with_capacity(Self::LONGEST_PIECE / 4, bytes);
        TextStream { bytes, decoder: None, has_ended: false, piece: String::with_capacity(Self::LONGEST_PIECE) }
    }

    /// The text that comes next, which is never empty, or `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<&str>> {
        self.piece.clear();
        while self.piece.is_empty() && !self.has_ended {
            let mut start = Vec::new();
            let bytes = match self.decoder {
                None => self.bytes.by_ref().take(2).read_to_end(&mut start).map(|_| &start[..]),
                Some(_) => self.bytes.fill_buf(),
            };
            let bytes = match bytes {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            self.has_ended = bytes.is_empty();
            let decoder = self.decoder.get_or_insert_with(|| decoder_for(bytes));
            let (_, used, _) = decoder.decode_to_string(bytes, &mut self.piece, self.has_ended);
            self.bytes.consume(used - start.len());
        }
        Ok(Some(self.piece.as_str()).filter(|piece| !piece.is_empty()))
    }
}

/// The decoder follows a byte order mark by itself. UTF-16 without one shows in a zero beside the first character.
fn decoder_for(first_two: &[u8]) -> Decoder {
    match first_two {
        [1..=0x7F, 0] => UTF_16LE.new_decoder(),
        [0, 1..=0x7F] => UTF_16BE.new_decoder(),
        _ => UTF_8.new_decoder(),
    }
}
