//! The words and marks of DOT.

use std::borrow::Cow;

use grundy_core::{Budget, Error, Meter, Result, Source, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(Cow<'a, str>),
    /// In lower case, however it is written.
    Keyword(&'static str),
    Mark(&'static str),
    End,
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 10] = ["--", "->", "{", "}", "[", "]", ";", ",", ":", "="];

/// A text, one token at a time.
pub(super) struct Tokens<'a> {
    source: &'a Source,
    unread: &'a str,
    meter: Meter,
    pub(super) current: Token<'a>,
    pub(super) span: Span,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source, budget: &Budget) -> Result<Tokens<'a>> {
        let (unread, meter) = (source.text(), budget.meter());
        let mut tokens = Tokens { source, unread, meter, current: Token::End, span: Span::default() };
        tokens.advance()?;
        Ok(tokens)
    }

    /// Moves on, and gives the token that was current.
    pub(super) fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_comments()?;
        let start = self.unread;
        let next = self.read()?;
        let written = start[..start.len() - self.unread.len()].trim_ascii_end();
        self.meter.add(4 + written.len() as u64 / 8)?;
        // The end of the file is shown at the last token.
        if next != Token::End {
            self.span = self.source.span_of(written);
        }
        Ok(std::mem::replace(&mut self.current, next))
    }

    /// Moves on if `token` is current.
    pub(super) fn accept(&mut self, token: Token<'_>) -> Result<bool> {
        let is_current = self.current == token;
        if is_current {
            self.advance()?;
        }
        Ok(is_current)
    }

    /// Moves on if a name is current, and gives it.
    pub(super) fn accept_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        if matches!(self.current, Token::Name(_))
            && let Token::Name(name) = self.advance()?
        {
            return Ok(Some(name));
        }
        Ok(None)
    }

    pub(super) fn name(&mut self) -> Result<Cow<'a, str>> {
        self.accept_name()?.ok_or_else(|| self.expected("a name"))
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        match self.current {
            Token::End => self.error(format!("the file ends where DOT expects {what}")),
            Token::Keyword(_) => self.error(format!("DOT expects {what} here")).hint("quote a name that is a keyword"),
            _ => self.error(format!("DOT expects {what} here")),
        }
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.source.error(self.span, message)
    }

    fn take(&mut self, length: usize) -> Result<&'a str> {
        let (taken, rest) = self.unread.split_at(length);
        self.unread = rest;
        self.source.check_decoded(taken).map(|()| taken)
    }

    fn error_ahead(&self, message: &str) -> Error {
        let start = self.source.span_of(self.unread).start;
        self.source.error(Span { start, end: start }, message)
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.meter.tick()?;
            self.unread = self.unread.trim_ascii_start();
            self.unread = match self.unread.as_bytes() {
                [b'/', b'*', ..] => match self.unread[2..].split_once("*/") {
                    Some((_, rest)) => rest,
                    None => return Err(self.error_ahead("this comment is never closed")),
                },
                [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                    self.unread.trim_start_matches(|character| character != '\n')
                }
                _ => return Ok(()),
            };
        }
    }

    fn read(&mut self) -> Result<Token<'a>> {
        match self.unread.as_bytes() {
            [] => Ok(Token::End),
            [b'"', ..] => self.read_strings().map(Token::Name),
            [b'<', ..] => self.read_html().map(|name| Token::Name(name.into())),
            _ => match MARKS.into_iter().find(|mark| self.unread.starts_with(mark)) {
                Some(mark) => self.take(mark.len()).map(|_| Token::Mark(mark)),
                None => self.read_word(),
            },
        }
    }

    fn read_word(&mut self) -> Result<Token<'a>> {
        let bytes = self.unread.as_bytes();
        let sign = usize::from(matches!(bytes, [b'-', b'0'..=b'9' | b'.', ..]));
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
        let length = sign + bytes[sign..].iter().take_while(is_letter).count();
        let word = self.take(length)?;
        // Graphviz would make two vertices of `1-2`, and of `C#1` a vertex and a comment.
        if word.is_empty() || matches!(bytes[length..], [b'-', b'0'..=b'9' | b'.', ..] | [b'#', b'0'..=b'z', ..]) {
            let error = self.error_ahead("DOT does not allow this character outside quotes");
            return Err(error.hint("write an edge with `--` or `->`, and put any other name in double quotes"));
        }
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        Ok(keyword.map_or(Token::Name(word.into()), Token::Keyword))
    }

    /// Reads `"a"`, or `"a" + "b"`.
    fn read_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut name = self.read_string()?;
        loop {
            self.skip_comments()?;
            let Some(rest) = self.unread.strip_prefix('+') else { return Ok(name) };
            self.unread = rest;
            self.skip_comments()?;
            if !self.unread.starts_with('"') {
                return Err(self.error_ahead("DOT expects a quoted name after `+`"));
            }
            name.to_mut().push_str(&self.read_string()?);
        }
    }

    fn read_string(&mut self) -> Result<Cow<'a, str>> {
        let mut is_escaped = false;
        let closing = self.unread[1..].bytes().position(|byte| {
            let is_closing = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_closing
        });
        let length = closing.ok_or_else(|| self.error_ahead("this quote is never closed"))?;
        let inner = &self.take(length + 2)?[1..=length];
        self.meter.budget().reserve(2 * inner.len())?;
        Ok(if inner.contains('\\') { inner.replace("\\\"", "\"").replace("\\\n", "").into() } else { inner.into() })
    }

    fn read_html(&mut self) -> Result<&'a str> {
        let mut depth = 0;
        let closing = self.unread.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = closing.ok_or_else(|| self.error_ahead("this `<` is never closed"))?;
        Ok(&self.take(end + 1)?[1..end])
    }
}
