//! Users' text, decoded the same way for every reader.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::{Budget, Error, Place, Result, TextStream};

/// A stretch of a [`Source`], in bytes of its decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The bytes `start..end`.
    pub fn new(start: usize, end: usize) -> Span {
        let clamp = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Span { start: clamp(start), end: clamp(end) }
    }

    /// The least span that covers both.
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A named text, cleaned of what editors add. Cloning is cheap.
///
/// Byte order marks and zero-width characters are dropped, every line ends in `\n`, and no-break and other wide spaces
/// become plain ones.
///
/// ```
/// use grundy_core::{Source, Span};
///
/// let source = Source::decode("heaps.txt", b"\xEF\xBB\xBF3\r\nfour\r\n".to_vec())?;
/// assert_eq!(source.text(), "3\nfour\n");
/// let error = source.error(Span::new(2, 6), "`four` is not a number");
/// assert_eq!(error.place().map(|place| place.line), Some(2));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<String>,
}

impl Source {
    /// The most bytes that a file may hold.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Text that is already decoded. Errors call it `name`.
    pub fn new(name: &str, text: impl Into<String>) -> Source {
        let mut text = text.into();
        if !is_clean(&text) {
            push_cleaned(&std::mem::take(&mut text), &mut text);
        }
        Source::of_cleaned(name, text)
    }

    fn of_cleaned(name: &str, mut text: String) -> Source {
        // Old Windows tools end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\x1A').len());
        Source { name: name.into(), text: Arc::new(text) }
    }

    /// Decodes UTF-8, or UTF-16 of either byte order with or without its mark.
    ///
    /// A byte of another encoding becomes U+FFFD, which every reader refuses outside a comment.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Source> {
        Source::from_reader(name, &bytes[..], bytes.len())
    }

    /// Reads and decodes a file of at most [`Source::MAX_BYTES`].
    pub fn read(path: &Path) -> Result<Source> {
        Source::read_at_most(path, Source::MAX_BYTES)
    }

    /// Reads and decodes a file of at most `limit` bytes.
    pub fn read_at_most(path: &Path, limit: usize) -> Result<Source> {
        Source::read_within(path, limit, &Budget::unlimited())
    }

    /// The same, within a budget.
    pub fn read_within(path: &Path, limit: usize, budget: &Budget) -> Result<Source> {
        let name = path.display().to_string();
        let file = std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
        if file.metadata().is_ok_and(|about| about.len() > limit as u64) {
            return Err(too_long(&name, limit));
        }
        Source::from_reader_within(&name, file, limit, budget)
    }

    /// Reads and decodes a stream of at most `limit` bytes.
    pub fn from_reader(name: &str, reader: impl Read, limit: usize) -> Result<Source> {
        Source::from_reader_within(name, reader, limit, &Budget::unlimited())
    }

    /// The same, within a budget.
    pub fn from_reader_within(name: &str, reader: impl Read, limit: usize, budget: &Budget) -> Result<Source> {
        let mut bytes = reader.take((limit as u64).saturating_add(1));
        let mut stream = TextStream::new(&mut bytes);
        let (mut text, mut follows_return) = (String::new(), false);
        while let Some(piece) = stream.next_piece().map_err(|error| unreadable(name, &error))? {
            budget.check().map_err(|stop| stop.reached(|| format!("{} bytes of {name} were read", text.len())))?;
            let start = text.len();
            push_cleaned(piece.strip_prefix('\n').filter(|_| follows_return).unwrap_or(piece), &mut text);
            follows_return = piece.ends_with('\r');
            if let Some(zero) = text[start..].find('\0') {
                text.truncate(start + zero);
                return Err(Source::of_cleaned(name, text).not_text(Span::new(start + zero, start + zero)));
            }
        }
        if bytes.limit() == 0 { Err(too_long(name, limit)) } else { Ok(Source::of_cleaned(name, text)) }
    }

    /// The name that errors show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cleaned text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span, or nothing if the span belongs to another source.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// The span of `piece`, which must be a slice of [`Source::text`].
    pub fn span_of(&self, piece: &str) -> Span {
        let start = piece.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        Span::new(start, start + piece.len())
    }

    /// The line and column of a span.
    pub fn place(&self, span: Span) -> Place {
        let start = self.text.floor_char_boundary(span.start as usize);
        let (before, after) = self.text.split_at(start);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line_end = start + after.find('\n').unwrap_or(after.len());
        let end = self.text.floor_char_boundary((span.end as usize).clamp(start, line_end));
        Place::in_line(
            &self.name,
            before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            &self.text[line_start..line_end],
            before[line_start..].chars().count() + 1,
            self.text[start..end].chars().count(),
        )
    }

    /// Bad input at a span.
    #[cold]
    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::input(message).at(self.place(span))
    }

    /// Refuses `piece`, a slice of [`Source::text`], if it holds bytes that could not be decoded. They all became
    /// U+FFFD, so two different names could pass for one.
    pub fn check_decoded(&self, piece: &str) -> Result<()> {
        piece.matches(char::REPLACEMENT_CHARACTER).next().map_or(Ok(()), |lost| Err(self.not_text(self.span_of(lost))))
    }

    #[cold]
    fn not_text(&self, span: Span) -> Error {
        self.error(span, format!("{} is not UTF-8 or UTF-16 text", self.name)).hint("save it as UTF-8")
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> Error {
    Error::input(format!("cannot read {name}: {error}"))
}

fn too_long(name: &str, limit: usize) -> Error {
    Error::input(format!("{name} is too large: the limit is {} MiB", limit >> 20))
}

fn is_clean(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

fn push_cleaned(text: &str, clean: &mut String) {
    if is_clean(text) {
        return clean.push_str(text);
    }
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => clean.push('\n'),
            '\u{FEFF}' | '\u{200B}' | '\u{2060}' | '\u{200E}' | '\u{200F}' => {}
            _ if !character.is_ascii() && character.is_whitespace() => clean.push(' '),
            _ => clean.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same() {
        let saved = "a\u{A0}石\r\nb\r";
        let marked = format!("\u{FEFF}{saved}");
        for text in [saved, &marked] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), little, big] {
                assert_eq!(Source::decode("f", bytes).unwrap().text(), "a 石\nb\n");
            }
        }
    }

    #[test]
    fn binary_data_is_refused_at_its_line() {
        assert_eq!(Source::decode("f", b"ok\nok\n\0".to_vec()).unwrap_err().place().unwrap().line, 3);
    }

    #[test]
    fn a_stray_byte_swallows_no_line_break() {
        let source = Source::decode("f", b"# r\xE8gle\xE8\n# \xCA\xAF\xD7\xD3\n5".to_vec()).unwrap();
        assert!(source.text().starts_with("# r\u{FFFD}gle\u{FFFD}\n# ") && source.text().ends_with("\n5"));
    }

    #[test]
    fn a_line_break_that_arrives_in_two_pieces_is_one() {
        let source = Source::from_reader("f", b"a\r".chain(&b"\n\nb\r"[..]).chain(&b"\r"[..]), 100).unwrap();
        assert_eq!(source.text(), "a\n\nb\n\n");
    }

    #[test]
    fn reading_keeps_to_its_budget() {
        let budget = Budget::unlimited().with_time_limit(std::time::Duration::ZERO);
        let stop = Source::from_reader_within("f", std::io::repeat(b'1'), Source::MAX_BYTES, &budget).unwrap_err();
        assert_eq!(stop.stop_reason(), Some(crate::StopReason::Time));
    }

    #[test]
    fn the_caret_sits_under_wide_characters() {
        let source = Source::new("f", "one\n石 x y\n");
        let error = source.error(source.span_of(&source.text()[8..9]), "bad").hint("fix it");
        assert_eq!(error.to_string(), "bad\n --> f, line 2, column 3\n2 | 石 x y\n  |    ^\nhint: fix it");
    }

    #[test]
    fn a_long_line_is_cut_around_the_fault() {
        let source = Source::new("f", "x".repeat(10_000));
        let shown = source.error(Span::new(5000, 5001), "bad").to_string();
        assert!(shown.contains("column 5001") && shown.len() < 300, "{shown}");
    }

    #[test]
    fn an_endless_stream_is_refused() {
        let error = Source::from_reader("f", std::io::repeat(b'1'), 1 << 20).unwrap_err();
        assert!(error.message().contains("1 MiB"));
    }
}
