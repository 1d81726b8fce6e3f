//! Output that is held back until the input has proved sound.

use std::io::{ErrorKind, Write};

use grundy_core::{Error, Result};

/// Lines that are sent only when they are flushed.
pub struct Writer<'a> {
    output: &'a mut dyn Write,
    text: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// A writer that holds nothing yet.
    pub fn new(output: &'a mut dyn Write) -> Writer<'a> {
        Writer { output, text: Vec::new() }
    }

    /// Writes a number on a line of its own.
    #[inline]
    pub fn number(&mut self, number: u64) {
        if number < 10 {
            self.text.extend_from_slice(&[b'0' + number as u8, b'\n']);
        } else {
            self.line(itoa::Buffer::new().format(number));
        }
    }

    /// Writes a line.
    pub fn line(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
        self.text.push(b'\n');
    }

    /// Writes lines that have their own line breaks.
    pub fn text(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    /// Sends what has been written. A reader that has gone away, as `head` does, is no fault.
    pub fn flush(&mut self) -> Result<()> {
        let result = self.output.write_all(&self.text).and_then(|()| self.output.flush());
        self.text.clear();
        match result {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::input(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }
}
