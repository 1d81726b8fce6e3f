//! A file of numbers as a series of records: its lines, or its innermost brackets.

use std::borrow::Cow;

use grundy_core::{Budget, Cell, Int, Meter, Result, Rows, Source, Span, arithmetic_steps};

use super::layout::{Columns, Expected, Layout};
use super::numbers::{
    is_separator, number, refuse_decimal_comma, refuse_spaced_thousands, refuse_split_thousands, refuse_thousands,
};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

const MIXED_BRACKETS: &str = "some numbers here are in brackets of their own, and some are not";

/// What gives one part or row, or for parts with one field, any number of them.
pub(super) enum Record<'a> {
    Numbers(Vec<Int>),
    /// Text in the rules language.
    Expression(Cow<'a, str>),
}

/// Which lines are left to the parser of the rules language.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expressions {
    None,
    /// Those that have brackets around more than numbers.
    InBrackets,
    All,
}

/// Takes a record and its line.
type Visit<'v, 'a> = &'v mut dyn FnMut(Record<'a>, Span) -> Result<()>;

struct Reader<'v, 'a> {
    rows: Rows<'a>,
    expected: Expected<'v>,
    expressions: Expressions,
    visit: Visit<'v, 'a>,
    meter: Meter,
    /// The numbers of the record in progress.
    numbers: Vec<Int>,
    /// How many brackets are open, and the line of the outermost.
    depth: usize,
    opened_at: Span,
    /// Whether the last bracket was an opening one, so that the next closing one ends a record.
    is_innermost: bool,
}

/// Visits each record, and gives the count that the header declares, with its place.
pub(super) fn read<'v, 'a>(
    source: &'a Source,
    expected: Expected<'v>,
    expressions: Expressions,
    budget: &Budget,
    visit: Visit<'v, 'a>,
) -> Result<Option<(usize, Span)>> {
    let mut rows = Rows::new(source, budget);
    let layout = Layout::read(&mut rows, expected)?;
    let (meter, numbers, opened_at) = (budget.meter(), Vec::new(), Span::default());
    let mut reader =
        Reader { rows, expected, expressions, visit, meter, numbers, depth: 0, opened_at, is_innermost: false };
    let mut reported = 0;
    while let Some(line) = reader.rows.next_line()? {
        match &layout.columns {
            Some(columns) => reader.read_columns(line, columns)?,
            None => reader.read_line(line)?,
        }
        let done = source.span_of(line).end;
        if done - reported > 1 << 20 {
            budget.progress("bytes read", done.into(), Some(source.text().len() as u64));
            reported = done;
        }
    }
    if reader.depth > 0 {
        return Err(source.error(reader.opened_at, "a bracket on this line is never closed"));
    }
    Ok(layout.count)
}

/// Whether a text holds nothing but numbers, brackets and what separates them. `(3 +4)`, `(3 -4)` and `[5, 3][0]`
/// are expressions.
pub(super) fn is_plain(text: &str) -> bool {
    let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit()) && number(word).is_ok();
    // A minus can only be a sign where an item starts.
    let items = text.split(['[', '(', ',']).map(|item| item.trim_start().strip_prefix('-').unwrap_or(item));
    let mut words = items.flat_map(|item| item.split(|mark| is_mark(mark) || mark == '"'));
    !text.contains("][") && words.all(|word| word.bytes().all(|byte| byte.is_ascii_digit()) || is_number(word))
}

fn is_mark(character: char) -> bool {
    is_separator(character) || OPENING.contains(&character) || CLOSING.contains(&character)
}

impl<'a> Reader<'_, 'a> {
    fn is_expression(&self, text: &str) -> bool {
        match self.expressions {
            Expressions::InBrackets => text.contains(['(', '[']) && !is_plain(text),
            choice => choice == Expressions::All,
        }
    }

    fn read_line(&mut self, line: &'a str) -> Result<()> {
        let (source, span) = (self.rows.source(), self.rows.source().span_of(line));
        if self.is_expression(line) {
            // A spreadsheet quotes each cell that has a comma in it.
            let text = if line.contains('"') { self.joined_cells()?.into() } else { line.trim_end_matches(',').into() };
            return (self.visit)(Record::Expression(text), span);
        }
        if line.contains(',') {
            refuse_decimal_comma(source, line)?;
            if self.expected.is_any_length && self.depth == 0 && !line.starts_with(OPENING) {
                refuse_thousands(source, line)?;
            }
        }
        let mut previous = None;
        while let Some(cell) = self.rows.next_filled_cell()? {
            self.read_cell(&cell, span, &mut previous)?;
        }
        // As in R's `[1] 3 5 6`.
        if self.depth == 0 && !self.numbers.is_empty() && line.contains(CLOSING) {
            return Err(source.error(span, MIXED_BRACKETS));
        }
        self.end_line(span)
    }

    fn joined_cells(&mut self) -> Result<String> {
        let filled = self.rows.cells().filter(|cell| !cell.as_ref().is_ok_and(|cell| cell.text.is_empty()));
        Ok(filled.map(|cell| Ok(cell?.text)).collect::<Result<Vec<_>>>()?.join(", "))
    }

    fn read_columns(&mut self, line: &'a str, columns: &Columns) -> Result<()> {
        let (source, span) = (self.rows.source(), self.rows.source().span_of(line));
        let cells: Vec<Cell<'a>> = self.rows.cells().collect::<Result<_>>()?;
        if let Some(extra) = cells.iter().skip(columns.width).find(|cell| !cell.text.is_empty()) {
            refuse_thousands(source, line)?;
            let message = format!("the table has {} columns, and this cell is beyond them", columns.width);
            return Err(source.error(extra.span, message).hint("give every column a title, an index too"));
        }
        if let Some(label) =
            cells.iter().find(|cell| ["total", "sum"].iter().any(|it| cell.text.eq_ignore_ascii_case(it)))
        {
            return Err(source.error(label.span, "this line looks like a total of the others").hint("remove it"));
        }
        let wanted = columns.wanted.iter().map(|&place| {
            let missing = || source.error(span, format!("this line has nothing in column {}", place + 1));
            cells.get(place).filter(|cell| !cell.text.is_empty()).ok_or_else(missing)
        });
        let wanted: Vec<&Cell<'a>> = wanted.collect::<Result<_>>()?;
        if wanted.iter().any(|cell| self.is_expression(&cell.text)) {
            let text = wanted.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join(", ");
            return (self.visit)(Record::Expression(text.into()), span);
        }
        wanted.into_iter().try_for_each(|cell| self.read_cell(cell, span, &mut None))?;
        self.end_line(span)
    }

    /// `previous` is the number before on the line, as it is written.
    fn read_cell(&mut self, cell: &Cell<'a>, line: Span, previous: &mut Option<&'a str>) -> Result<()> {
        let source = self.rows.source();
        let written = source.slice(cell.span);
        if written.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.read_number(written, previous);
        }
        let mut rest = written.trim_matches('"');
        if rest.contains(',') && !rest.starts_with(OPENING) {
            refuse_thousands(source, rest)?;
            if self.expected.is_any_length {
                refuse_decimal_comma(source, written)?;
            }
        }
        refuse_spaced_thousands(source, written)?;
        while let Some(first) = rest.chars().next() {
            let length = if is_mark(first) { first.len_utf8() } else { rest.find(is_mark).unwrap_or(rest.len()) };
            let (token, after) = rest.split_at(length);
            rest = after;
            if OPENING.contains(&first) || CLOSING.contains(&first) {
                *previous = None;
                self.read_bracket(token, line)?;
            } else if !is_separator(first) {
                self.read_number(token, previous)?;
            }
        }
        Ok(())
    }

    fn read_number(&mut self, text: &'a str, previous: &mut Option<&'a str>) -> Result<()> {
        let source = self.rows.source();
        previous.replace(text).map_or(Ok(()), |before| refuse_split_thousands(source, before, text))?;
        let value = number(text).map_err(|error| error.at(source.place(source.span_of(text))))?;
        self.meter.add(4 + arithmetic_steps(&value))?;
        self.numbers.push(value);
        Ok(())
    }

    fn read_bracket(&mut self, bracket: &str, line: Span) -> Result<()> {
        let (source, is_opening) = (self.rows.source(), bracket.starts_with(OPENING));
        let fault = |message| Err(source.error(source.span_of(bracket), message));
        self.meter.tick()?;
        if !is_opening && self.depth == 0 {
            return fault("this closes no bracket");
        }
        if !is_opening && self.is_innermost {
            self.end_record(line)?;
        } else if !self.numbers.is_empty() {
            return fault(MIXED_BRACKETS);
        }
        self.opened_at = if self.depth == 0 { line } else { self.opened_at };
        (self.depth, self.is_innermost) = (if is_opening { self.depth + 1 } else { self.depth - 1 }, is_opening);
        Ok(())
    }

    fn end_line(&mut self, line: Span) -> Result<()> {
        if self.depth > 0 || self.numbers.is_empty() { Ok(()) } else { self.end_record(line) }
    }

    fn end_record(&mut self, line: Span) -> Result<()> {
        if !self.expected.is_any_length && self.numbers.len() != self.expected.names.len() {
            refuse_thousands(self.rows.source(), self.rows.source().slice(line))?;
        }
        let numbers = std::mem::replace(&mut self.numbers, Vec::with_capacity(self.expected.names.len()));
        (self.visit)(Record::Numbers(numbers), line)
    }
}
