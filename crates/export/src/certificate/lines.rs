//! The lines and words of a certificate.

use std::iter::Peekable;
use std::str::{FromStr, Lines};

use grundy_core::{Error, Meter, Result, Source};

const HINT: &str = "write the certificate again with `grundy analyze GAME --certificate FILE`";

pub(super) struct Reader<'a> {
    pub source: &'a Source,
    pub lines: Peekable<Lines<'a>>,
    pub meter: Meter,
}

/// What is left of one line.
pub(super) struct Line<'a> {
    pub source: &'a Source,
    pub whole: &'a str,
    pub rest: &'a str,
}

impl<'a> Reader<'a> {
    /// The next line that is not blank, or else the end of the text.
    pub fn peek(&mut self) -> &'a str {
        while self.lines.next_if(|line| line.trim().is_empty()).is_some() {}
        let text = self.source.text().trim_end();
        self.lines.peek().map_or(&text[text.len()..], |line| line.trim())
    }

    pub fn next_word(&mut self) -> &'a str {
        let line = self.peek();
        line.split_whitespace().next().unwrap_or(line)
    }

    /// The rest of the next line, which must start with `keyword`.
    pub fn line(&mut self, keyword: &str) -> Result<Line<'a>> {
        let whole = self.peek();
        self.meter.add(1 + whole.len() as u64)?;
        if whole.is_empty() {
            return Err(fault(
                self.source,
                whole,
                format!("the certificate is cut short: `{keyword}` should come next"),
            ));
        }
        self.lines.next();
        let mut line = Line { source: self.source, whole, rest: whole };
        line.expect(keyword).map(|()| line)
    }
}

impl<'a> Line<'a> {
    pub fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        word
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word == keyword { Ok(()) } else { Err(fault(self.source, word, format!("expected `{keyword}`"))) }
    }

    pub fn number<N: FromStr>(&mut self) -> Result<N> {
        number(self.source, self.word())
    }

    pub fn after<N: FromStr>(&mut self, keyword: &str) -> Result<N> {
        self.expect(keyword).and_then(|()| self.number())
    }

    pub fn numbers<N: FromStr>(&self) -> Result<Vec<N>> {
        self.rest.split_whitespace().map(|word| number(self.source, word)).collect()
    }

    pub fn finish(&self) -> Result<()> {
        let rest = self.rest.trim();
        if rest.is_empty() { Ok(()) } else { Err(fault(self.source, rest, "expected the end of the line")) }
    }

    pub fn fault(&self, message: impl Into<String>) -> Error {
        fault(self.source, self.whole, message)
    }
}

pub(super) fn number<N: FromStr>(source: &Source, word: &str) -> Result<N> {
    word.parse().map_err(|_| fault(source, word, "expected a natural number of modest size"))
}

/// Bad input at `piece`, which is a slice of the source.
pub(super) fn fault(source: &Source, piece: &str, message: impl Into<String>) -> Error {
    source.error(source.span_of(piece), message).hint(HINT)
}
