//! Looking at the lines of a file before reading it.

use grundy_core::{Cell, Error, Result, Rows, Separators, Source, Span};

/// How many lines at the top of a file are searched for captions, titles and the signs of a format.
pub(super) const FIRST_LINES: usize = 6;
/// How many cells of a line are looked at.
const MOST_CELLS: usize = 1000;
/// A line of more bytes than this is no caption and holds no titles.
const LONGEST_HEADING: usize = 100_000;

/// The start of a line.
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The first cells, empty ones included.
    pub(super) cells: Vec<Cell<'a>>,
    pub(super) separators: Separators,
}

impl<'a> Line<'a> {
    /// Reads a line. If it has a comma, semicolon or tab between words, its cells may hold spaces.
    pub(super) fn read(rows: &mut Rows<'a>) -> Result<Option<Line<'a>>> {
        let Some(text) = rows.next_line()? else { return Ok(None) };
        let before_attributes = text.split_once('{').map_or(text, |(before, _)| before);
        let is_table = before_attributes.trim_matches([',', ';', '\t', ' ', '"']).contains([',', ';', '\t', '，']);
        let separators = if is_table { Separators::NotSpaces } else { Separators::Any };
        let mut ahead = rows.clone();
        ahead.set_separators(separators);
        let mut cells: Vec<Cell<'a>> = Vec::new();
        // NetworkX's attributes are quoted in Python's way.
        while cells.len() < MOST_CELLS && !cells.last().is_some_and(|cell| cell.text.starts_with('{')) {
            let Some(cell) = ahead.next_cell()? else { break };
            cells.push(cell);
        }
        Ok(Some(Line { text, cells, separators }))
    }

    /// Reads a line, and gives it if it is short enough to be a caption or to hold titles.
    pub(super) fn read_short(rows: &mut Rows<'a>) -> Result<Option<Line<'a>>> {
        if rows.clone().next_line()?.is_some_and(|text| text.len() > LONGEST_HEADING) {
            return Ok(None);
        }
        Line::read(rows)
    }

    /// The next line, which stays unread.
    pub(super) fn peek(rows: &Rows<'a>) -> Result<Option<Line<'a>>> {
        Line::read(&mut rows.clone())
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &*cell.text).filter(|text| !text.is_empty())
    }

    /// Whether this is the head of a data frame over `next`: its first column, the index, has no title.
    pub(super) fn has_index_column(&self, next: &Line<'_>) -> bool {
        self.cells[0].text.is_empty() && !next.cells[0].text.is_empty() && next.cells.len() == self.cells.len()
    }
}

/// Bad input at a piece of the source's text.
#[cold]
pub(super) fn error_at(source: &Source, piece: &str, message: impl Into<String>) -> Error {
    source.error(source.span_of(piece), message)
}

/// Whether a line is a comment in the style of KONECT or of C. `%1` and `//server` are names.
pub(super) fn is_comment(line: &str) -> bool {
    line.strip_prefix('%').or(line.strip_prefix("//")).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Whether the text is an integer or a decimal fraction.
pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && text.ends_with(|last: char| last.is_ascii_digit())
}

/// Whether `holds` is true of the first `columns` names of every line that is left.
pub(super) fn all_names(rows: &Rows<'_>, columns: usize, mut holds: impl FnMut(&str) -> bool) -> Result<bool> {
    let mut rows = rows.clone();
    while rows.next_line()?.is_some() {
        for _ in 0..columns {
            match rows.next_filled_cell()? {
                Some(cell) if !holds(&cell.text) => return Ok(false),
                Some(_) => {}
                None => break,
            }
        }
    }
    Ok(true)
}

/// The text between two cells of a line.
pub(super) fn gap(source: &Source, before: Span, after: Span) -> &str {
    source.slice(Span { start: before.end, end: after.start })
}

/// If the lines that are left read as a table whose cells hold unquoted spaces, as a spreadsheet saves
/// `New York,Boston`, the first such cell. In a table, every line of several words has one of `separators` between two.
pub(super) fn spaced_cell(rows: &Rows<'_>, separators: &[char]) -> Result<Option<Span>> {
    let (source, mut rows, mut found) = (rows.source(), rows.clone(), None);
    while let Some(line) = rows.next_line()? {
        if !line.bytes().any(|byte| byte <= b' ') {
            continue;
        }
        let (mut previous, mut spaced, mut is_split) = (None, None, false);
        // NetworkX's attributes have commas and spaces of their own.
        while let Some(cell) = rows.next_filled_cell()?.filter(|cell| !cell.text.starts_with('{')) {
            match previous.replace(cell.span) {
                Some(before) if gap(source, before, cell.span).contains(separators) => is_split = true,
                Some(before) => _ = spaced.get_or_insert(before.to(cell.span)),
                None => {}
            }
        }
        if spaced.is_some() && !is_split {
            return Ok(None);
        }
        found = found.or(spaced);
    }
    Ok(found)
}
