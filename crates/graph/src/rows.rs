//! Splitting lines into names.

use std::borrow::Cow;

use grundy_core::{Budget, Cell, Result, Separators, Source, Span};

/// Reads the names of each line, without the empty cells.
pub(crate) struct Rows<'a> {
    lines: grundy_core::Rows<'a>,
    row: Vec<Cell<'a>>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(source: &'a Source, separators: Separators) -> Rows<'a> {
        let mut lines = grundy_core::Rows::new(source, &Budget::unlimited());
        lines.set_separators(separators);
        Rows { lines, row: Vec::new() }
    }

    /// The names of the next line that has any.
    pub(crate) fn next(&mut self) -> Result<Option<&[Cell<'a>]>> {
        self.row.clear();
        self.lines.next_line()?;
        while let Some(cell) = self.lines.next_filled_cell()? {
            self.row.push(cell);
        }
        Ok((!self.row.is_empty()).then_some(&self.row))
    }
}

/// The span of a whole row, which is never empty.
pub(crate) fn span_of(row: &[Cell<'_>]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

/// If the text reads as a table whose cells hold unquoted spaces, as a spreadsheet saves `New York,Boston`, the first
/// such cell. In a table, every line of several words has one of `separators` between two of them.
pub(crate) fn spaced_cell(source: &Source, separators: &[char]) -> Result<Option<Span>> {
    let (mut rows, mut found) = (Rows::new(source, Separators::Any), None);
    while let Some(row) = rows.next()? {
        let is_split = |pair: &&[Cell<'_>]| {
            source.slice(Span { start: pair[0].span.end, end: pair[1].span.start }).contains(separators)
        };
        if let Some(pair) = row.windows(2).find(|pair| !is_split(pair)) {
            if !row.windows(2).any(|pair| is_split(&pair)) {
                return Ok(None);
            }
            found.get_or_insert(span_of(pair));
        }
    }
    Ok(found)
}

/// A name as it is written in a file or a typed move: in CSV quotes, if it needs them.
///
/// ```
/// assert_eq!(grundy_graph::quoted("Rome"), "Rome");
/// assert_eq!(grundy_graph::quoted("San Marino"), "\"San Marino\"");
/// ```
pub fn quoted(name: &str) -> Cow<'_, str> {
    let is_word = !name.is_empty() && name != "->" && !name.starts_with("```");
    let is_plain = is_word && !name.contains(|c| matches!(c, '\0'..=' ' | ',' | ';' | '#' | '"' | '，' | '；' | '、'));
    if is_plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")).into() }
}

/// The names in a typed move, split as in a file. An unquoted `->` between them is dropped.
///
/// ```
/// assert_eq!(grundy_graph::split_names("Rome -> \"San Marino\"")?, ["Rome", "San Marino"]);
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn split_names(typed: &str) -> Result<Vec<String>> {
    let source = Source::new("move", typed);
    let (mut rows, mut names) = (Rows::new(&source, Separators::Any), Vec::new());
    while let Some(row) = rows.next()? {
        names.extend(row.iter().filter(|field| source.slice(field.span) != "->").map(|field| field.text.to_string()));
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_quoting() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["a", " ", "\"", ",", ";", "#", "\t", "->", "```", "石"];
        for _ in 0..2000 {
            let mut name = || (0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
            let names = [name(), name()];
            assert_eq!(split_names(&format!("{} -> {}", quoted(&names[0]), quoted(&names[1]))).unwrap(), names);
        }
    }

    #[test]
    fn broken_quotes_are_refused() {
        assert!(split_names("\"a\nb\"").unwrap_err().message().contains("never closed"));
        assert!(split_names("\"a\"b").unwrap_err().message().contains("no separator"));
    }
}
