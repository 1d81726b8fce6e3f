//! The one reader of delimited text: lines of cells, as people type them and as spreadsheets save them.

use std::borrow::Cow;

use csv_core::ReadFieldResult;

use crate::{Budget, Meter, Result, Source, Span};

/// What ends a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Separators {
    /// Spaces, tabs, commas and semicolons, the Chinese and Japanese ones included.
    Any,
    /// All of those but spaces, as in `New York,Boston`.
    NotSpaces,
    /// One ASCII character, as the `;` of `Rome;Pisa;0,5`.
    Only(u8),
}

impl Separators {
    /// The length of the separator that starts `text`, or 0. Spaces do not count, as a run of them makes no empty cell.
    #[inline]
    fn length(self, text: &[u8]) -> usize {
        match (self, text) {
            (Separators::Only(only), _) => usize::from(only.is_ascii() && text.first() == Some(&only)),
            (_, [b',' | b';' | b'\t', ..]) => 1,
            // `，`, `；` and `、`
            (_, [0xEF, 0xBC, 0x8C | 0x9B, ..] | [0xE3, 0x80, 0x81, ..]) => 3,
            _ => 0,
        }
    }

    #[inline]
    fn skip_spaces(self, text: &str) -> &str {
        let spaces = text.bytes().take_while(|&byte| byte <= b' ' && self.length(&[byte]) == 0).count();
        &text[spaces..]
    }

    /// The unquoted cell that starts `text`.
    #[inline]
    fn bare_cell(self, text: &str) -> &str {
        let (bytes, spaces_end_it) = (text.as_bytes(), self == Separators::Any);
        let end = (0..bytes.len()).find(|&at| spaces_end_it && bytes[at] <= b' ' || self.length(&bytes[at..]) > 0);
        text[..end.unwrap_or(text.len())].trim_ascii_end()
    }
}

/// One item of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell<'a> {
    /// The text, without its quotes or the spaces around it. It may be empty.
    pub text: Cow<'a, str>,
    /// Where it stands, quotes included.
    pub span: Span,
    /// Whether it was in double quotes.
    pub is_quoted: bool,
}

impl Cell<'_> {
    /// Whether this is what a spreadsheet leaves in a broken cell, such as `#N/A` or `#DIV/0!`.
    pub fn is_spreadsheet_error(&self) -> bool {
        is_spreadsheet_error(&self.text)
    }
}

/// Reads a text line by line, and each line cell by cell, in linear time. It stores no line, however long.
///
/// - Cells are quoted as in CSV, and end on their line.
/// - `#` starts a comment, unless it is quoted, inside a word (`C#1`), or starts a spreadsheet's error (`#N/A`).
/// - Lines without a filled cell, Markdown code fences and Excel's `sep=` line are skipped.
/// - Bytes that could not be decoded are an error anywhere but in a comment.
///
/// A clone reads on from the same place, which is the way to look ahead.
///
/// ```
/// use grundy_core::{Budget, Rows, Source};
///
/// let source = Source::new("notes.csv", "# pitch\n,C#1 \"a, b\"  # two notes\n");
/// let mut rows = Rows::new(&source, &Budget::unlimited());
/// assert_eq!(rows.next_line()?, Some(",C#1 \"a, b\""));
/// let cells = rows.cells().map(|cell| Ok(cell?.text)).collect::<grundy_core::Result<Vec<_>>>()?;
/// assert_eq!(cells, ["", "C#1", "a, b"]);
/// assert_eq!(rows.next_line()?, None);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Rows<'a> {
    source: &'a Source,
    separators: Separators,
    is_comment: fn(&str) -> bool,
    unread_lines: &'a str,
    /// `None` once the line's last cell is read.
    unread_cells: Option<&'a str>,
    /// Built for the first quote, as most files have none.
    csv: Option<Box<csv_core::Reader>>,
    meter: Meter,
}

/// How a quoted cell ends.
enum Closing {
    Proper,
    TextFollows,
    Missing,
}

impl<'a> Rows<'a> {
    /// Stands before the first line, with [`Separators::Any`].
    pub fn new(source: &'a Source, budget: &Budget) -> Rows<'a> {
        let text = source.text();
        let announcements = ["sep=,\n", "sep=;\n", "sep=\t\n", "\"sep=,\"\n", "\"sep=;\"\n"];
        Rows {
            source,
            separators: Separators::Any,
            is_comment: |_| false,
            unread_lines: announcements.into_iter().find_map(|line| text.strip_prefix(line)).unwrap_or(text),
            unread_cells: None,
            csv: None,
            meter: budget.meter(),
        }
    }

    /// Also skips the lines for which `is_comment` holds. It sees them without their indentation.
    #[must_use]
    pub fn with_comments(mut self, is_comment: fn(&str) -> bool) -> Rows<'a> {
        self.is_comment = is_comment;
        self
    }

    /// Changes what ends a cell, from the next cell on.
    pub fn set_separators(&mut self, separators: Separators) {
        self.separators = separators;
    }

    /// The text that is being read.
    pub fn source(&self) -> &'a Source {
        self.source
    }

    /// The budget that reading is charged to.
    pub fn budget(&self) -> &Budget {
        self.meter.budget()
    }

    /// Moves to the next line that has a filled cell, and gives its text, trimmed and without its comment.
    /// [`Source::span_of`] gives its place.
    pub fn next_line(&mut self) -> Result<Option<&'a str>> {
        while !self.unread_lines.is_empty() {
            let (line, is_plain) = first_line(self.unread_lines);
            self.unread_lines = self.unread_lines.get(line.len() + 1..).unwrap_or("");
            self.meter.add(1 + line.len() as u64 / 16)?;
            let unindented = line.trim_ascii_start();
            if unindented.starts_with("```") || (self.is_comment)(unindented) {
                continue;
            }
            let line = if is_plain { line } else { self.without_comment(line)? }.trim_ascii_end();
            if !is_plain {
                self.source.check_decoded(line)?;
            }
            if self.has_filled_cell(line)? {
                self.unread_cells = Some(line);
                return Ok(Some(line.trim_ascii_start()));
            }
        }
        self.unread_cells = None;
        Ok(None)
    }

    /// The next cell of the line. There is an empty one wherever a comma, semicolon or tab has nothing before it, and
    /// after a last comma or semicolon.
    #[inline]
    pub fn next_cell(&mut self) -> Result<Option<Cell<'a>>> {
        let Some(unread) = self.unread_cells else { return Ok(None) };
        self.meter.add(2)?;
        let unread = self.separators.skip_spaces(unread);
        let is_quoted = unread.starts_with('"');
        let (written, text) = if is_quoted {
            self.unquote(unread)?
        } else {
            let bare = self.separators.bare_cell(unread);
            (bare, Cow::Borrowed(bare))
        };
        let after = self.separators.skip_spaces(&unread[written.len()..]);
        self.unread_cells = (!after.is_empty()).then(|| &after[self.separators.length(after.as_bytes())..]);
        Ok(Some(Cell { text, span: self.source.span_of(written), is_quoted }))
    }

    /// The next cell of the line that is not empty.
    #[inline]
    pub fn next_filled_cell(&mut self) -> Result<Option<Cell<'a>>> {
        loop {
            match self.next_cell()? {
                Some(cell) if cell.text.is_empty() => {}
                cell => return Ok(cell),
            }
        }
    }

    /// The cells that are left on the line, empty ones included. Stop at the first error.
    pub fn cells(&mut self) -> impl Iterator<Item = Result<Cell<'a>>> {
        std::iter::from_fn(|| self.next_cell().transpose())
    }

    fn has_filled_cell(&mut self, line: &'a str) -> Result<bool> {
        if line.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
            return Ok(true);
        }
        let mut has_any = false;
        self.scan(line, |cell| {
            has_any = !matches!(cell, "" | "\"\"");
            has_any
        })?;
        Ok(has_any)
    }

    fn without_comment(&mut self, line: &'a str) -> Result<&'a str> {
        let mut end = line.len();
        if line.contains('#') {
            self.scan(line, |cell| {
                let offset = cell.as_ptr().addr() - line.as_ptr().addr();
                comment_in(cell, &line[offset..]).inspect(|at| end = offset + at).is_some()
            })?;
        }
        Ok(&line[..end])
    }

    /// Shows `is_last` each cell as it is written. Faulty quotes pass, to be reported if the cell is read.
    fn scan(&mut self, mut text: &'a str, mut is_last: impl FnMut(&'a str) -> bool) -> Result<()> {
        let any = Separators::Any;
        while !text.is_empty() {
            self.meter.tick()?;
            text = any.skip_spaces(text);
            let cell = if text.starts_with('"') { self.quoted_cell(text, any)?.0 } else { any.bare_cell(text) };
            if is_last(cell) {
                break;
            }
            text = &text[cell.len()..];
            text = &text[any.length(text.as_bytes())..];
        }
        Ok(())
    }

    /// The quoted cell that starts `text`, as it is written and as it is meant.
    fn unquote(&mut self, text: &'a str) -> Result<(&'a str, Cow<'a, str>)> {
        let (written, closing) = self.quoted_cell(text, self.separators)?;
        let (message, hint) = match closing {
            Closing::Proper => {
                let inner = &written[1..written.len() - 1];
                if !inner.contains('"') {
                    return Ok((written, inner.into()));
                }
                self.budget().reserve(inner.len())?;
                return Ok((written, inner.replace("\"\"", "\"").into()));
            }
            Closing::TextFollows => {
                ("text follows this quoted cell with no separator", "write a quote inside quotes as `\"\"`")
            }
            Closing::Missing => ("this quote is never closed", "close it with `\"` on the same line"),
        };
        Err(self.source.error(self.source.span_of(written), message).hint(hint))
    }

    /// Has the CSV parser find the end of the quoted cell that starts `text`.
    fn quoted_cell(&mut self, text: &'a str, separators: Separators) -> Result<(&'a str, Closing)> {
        let csv = self.csv.get_or_insert_with(|| Box::new(csv_core::Reader::new()));
        csv.reset();
        // The parser forgives text after the closing quote. Quoting its output again then gives another length.
        let mut length_if_proper = 2;
        for at in 0..=text.len() {
            self.meter.tick()?;
            // The parser knows one separator, so it is shown a comma for each of ours, and for the end of the line.
            let shown = match text.as_bytes()[at..] {
                ref rest if separators.length(rest) > 0 => b',',
                [] | [..=b' ' | b'#', ..] => b',',
                [b'"', ..] => b'"',
                _ => b'x',
            };
            let (result, _, copied) = csv.read_field(&[shown], &mut [0; 2]);
            if let ReadFieldResult::Field { .. } = result {
                let is_proper = at == length_if_proper && text[..at].ends_with('"');
                return Ok((&text[..at], if is_proper { Closing::Proper } else { Closing::TextFollows }));
            }
            length_if_proper += copied * if shown == b'"' { 2 } else { 1 };
        }
        Ok((text, Closing::Missing))
    }
}

impl Clone for Rows<'_> {
    fn clone(&self) -> Self {
        Rows { csv: None, meter: self.budget().meter(), ..*self }
    }
}

/// The first line of `text`, and whether it is ASCII without a `#`.
#[inline]
fn first_line(text: &str) -> (&str, bool) {
    match text.bytes().position(|byte| matches!(byte, b'\n' | b'#' | 0x80..)) {
        None => (text, true),
        Some(end) if text.as_bytes()[end] == b'\n' => (&text[..end], true),
        Some(_) => (text.split_once('\n').map_or(text, |(line, _)| line), false),
    }
}

/// Where a comment starts in `cell`, which starts `rest`. A number is no word, so `12#note` has one.
fn comment_in(cell: &str, rest: &str) -> Option<usize> {
    let digits = cell.bytes().take_while(u8::is_ascii_digit).count();
    let after = rest[digits..].strip_prefix('#')?;
    let is_comment = match digits {
        0 => !is_spreadsheet_error(cell),
        _ => after.bytes().next().is_none_or(|byte| byte.is_ascii_alphabetic() || matches!(byte, b' ' | b'#')),
    };
    is_comment.then_some(digits)
}

/// Spreadsheets translate their errors, so most are known by their shape.
fn is_spreadsheet_error(text: &str) -> bool {
    let Some(word) = text.strip_prefix('#') else { return false };
    matches!(word, "N/A" | "N/D" | "NV")
        || word.ends_with(['!', '?']) && (3..20).contains(&word.len()) && !word.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::StopReason;

    /// The lines joined by ` / `, and their cells by `|`.
    fn read(text: &str, separators: Separators) -> Result<String> {
        let source = Source::new("f", text);
        let (mut rows, mut lines) = (Rows::new(&source, &Budget::unlimited()), Vec::new());
        rows.set_separators(separators);
        while rows.next_line()?.is_some() {
            lines.push(rows.cells().map(|cell| Ok(cell?.text)).collect::<Result<Vec<_>>>()?.join("|"));
        }
        Ok(lines.join(" / "))
    }

    #[test]
    fn lines_split_into_cells() {
        for (text, cells) in [
            (" 1  2\t3 , 4;5，6、7 \n\n8", "1|2|3|4|5|6|7 / 8"),
            (",n\n\tn\n1,,2,\n;;\n\"\",\"\"\n", "|n / |n / 1||2|"),
            ("sep=;\n```csv\n1;2\n```\n", "1|2"),
            ("\"a, b\" \"6\"\" pipe\";\"#\"，\"\"\"\" 6\"", "a, b|6\" pipe|#|\"|6\""),
            ("# \"open\nC#1 F# # note\n\"a\"#note\n1#note\n2# note\n1#2", "C#1|F# / a / 1 / 2 / 1#2"),
            ("#N/A,1\n2,#DIV/0!\n#Wow!", "#N/A|1 / 2|#DIV/0!"),
            ("1 # caf\u{FFFD}", "1"),
        ] {
            assert_eq!(read(text, Separators::Any).unwrap(), cells, "{text:?}");
        }
        assert_eq!(read("New York , Boston\tx y # z", Separators::NotSpaces).unwrap(), "New York|Boston|x y");
        assert_eq!(read("a b;\"c\";0,5", Separators::Only(b';')).unwrap(), "a b|c|0,5");
    }

    #[test]
    fn a_cell_knows_its_place_and_its_quotes() {
        let source = Source::new("f", "\n a,\"b\" # c");
        let mut rows = Rows::new(&source, &Budget::unlimited());
        assert_eq!(rows.next_line().unwrap(), Some("a,\"b\""));
        let cells: Vec<_> = rows.cells().flatten().map(|cell| (source.slice(cell.span), cell.is_quoted)).collect();
        assert_eq!(cells, [("a", false), ("\"b\"", true)]);
    }

    #[test]
    fn faults_have_a_place() {
        for (text, column, cause) in [
            ("x \"a\nb\"", 3, "never closed"),
            ("\"a\"\"", 1, "never closed"),
            ("\"a\"b", 1, "no separator"),
            ("\"a\"b\"", 1, "no separator"),
            ("caf\u{FFFD} # note", 4, "not UTF-8 or UTF-16"),
            ("\"#\u{FFFD}\"", 3, "save it as UTF-8"),
        ] {
            let error = read(text, Separators::Any).unwrap_err();
            assert!(error.message().contains(cause) && error.place().unwrap().column == column, "{error}");
        }
    }

    #[test]
    fn one_long_line_keeps_to_the_budget() {
        for piece in ["1 ", ",", "\"\"", "\n", "C#1 "] {
            let source = Source::new("f", piece.repeat(100_000));
            let mut rows = Rows::new(&source, &Budget::unlimited().with_steps(50_000));
            let outcome = rows.next_line().and_then(|_| rows.cells().try_for_each(|cell| cell.map(drop)));
            assert_eq!(outcome.unwrap_err().stop_reason(), Some(StopReason::Steps), "{piece:?}");
        }
    }
}
