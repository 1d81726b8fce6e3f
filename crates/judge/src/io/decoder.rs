//! Turning a stream, however it was saved, into clean UTF-8 as it arrives.

use std::io::{ErrorKind, Read};

use grundy_core::{Error, Result, Source};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Undecided,
    Utf8,
    Utf16 { big_endian: bool },
}

/// Cleans a stream as [`Source`] cleans a file. It reads only when asked for more, so it suits a dialogue.
pub(super) struct Decoder<'a> {
    input: &'a mut dyn Read,
    encoding: Encoding,
    /// The start of a character whose end has not arrived.
    pending: Vec<u8>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(input: &'a mut dyn Read) -> Decoder<'a> {
        Decoder { input, encoding: Encoding::Undecided, pending: Vec::new() }
    }

    /// Puts the next text at the start of `buffer` and returns its length, which is 0 only at the end of the stream.
    pub(super) fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        // A stray byte decodes to three.
        let room = buffer.len() / 4;
        loop {
            let length = match self.input.read(&mut buffer[..room]) {
                Ok(length) => length,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::input(format!("cannot read the input: {error}"))),
            };
            if self.encoding == Encoding::Utf8 && self.pending.is_empty() && buffer[..length].is_ascii() {
                return Ok(length);
            }
            self.pending.extend_from_slice(&buffer[..length]);
            // A carriage return would count as a line of its own if its line feed were still to come.
            let text = Source::new("", self.decode_pending(length == 0).replace('\r', " "));
            if length == 0 || !text.text().is_empty() {
                buffer[..text.text().len()].copy_from_slice(text.text().as_bytes());
                return Ok(text.text().len());
            }
        }
    }

    fn decode_pending(&mut self, is_last: bool) -> String {
        if self.encoding == Encoding::Undecided {
            self.encoding = match self.pending[..] {
                [_] if !is_last => return String::new(),
                [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Encoding::Utf16 { big_endian: false },
                [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Encoding::Utf16 { big_endian: true },
                _ => Encoding::Utf8,
            };
        }
        let (mut text, unfinished) = match self.encoding {
            Encoding::Utf16 { big_endian } => {
                let (pairs, odd_byte) = self.pending.as_chunks();
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                (String::from_utf16_lossy(&pairs.iter().copied().map(unit).collect::<Vec<_>>()), odd_byte.len())
            }
            _ => {
                let unfinished = self.pending.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
                (String::from_utf8_lossy(&self.pending[..self.pending.len() - unfinished]).into_owned(), unfinished)
            }
        };
        self.pending.drain(..self.pending.len() - unfinished);
        if is_last && !std::mem::take(&mut self.pending).is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        text
    }
}
