//! Splitting lines into names.

use std::borrow::Cow;

use grundy_core::{Result, Source, Span};

/// What a space between two unquoted words means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spaces {
    Separate,
    /// The file is a table, whose cells end at commas, semicolons and tabs only.
    JoinWords,
}

/// A name, and where it stands.
pub(crate) struct Field<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) span: Span,
}

/// Reads the lines of a text that hold names, skipping blank lines, comments and empty cells.
pub(crate) struct Rows<'a> {
    source: &'a Source,
    spaces: Spaces,
    at: usize,
    row: Vec<Field<'a>>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(source: &'a Source, spaces: Spaces) -> Rows<'a> {
        // A spreadsheet may name its separator on a line of its own.
        let announcement = ["sep=,\n", "sep=;\n", "sep=\t\n"].into_iter().find(|line| source.text().starts_with(line));
        Rows { source, spaces, at: announcement.map_or(0, str::len), row: Vec::new() }
    }

    /// The names of the next line that has any.
    pub(crate) fn next(&mut self) -> Result<Option<&[Field<'a>]>> {
        let text = self.source.text();
        self.row.clear();
        while let Some(&byte) = text.as_bytes().get(self.at) {
            match byte {
                b'\n' if !self.row.is_empty() => break,
                b'#' => self.skip_line(),
                // Text copied from Markdown comes with its code fences.
                b'`' if self.row.is_empty() && text[self.at..].starts_with("```") => self.skip_line(),
                b'"' => self.read_quoted()?,
                _ if ends_word(byte) => self.at += 1,
                _ => self.read_bare(),
            }
        }
        Ok((!self.row.is_empty()).then_some(&self.row))
    }

    fn skip_line(&mut self) {
        let rest = &self.source.text()[self.at..];
        self.at += rest.find('\n').unwrap_or(rest.len());
    }

    fn read_bare(&mut self) {
        let (start, rest) = (self.at, &self.source.text()[self.at..]);
        let joins = self.spaces == Spaces::JoinWords;
        let length = rest.bytes().position(|byte| ends_word(byte) && !(joins && byte == b' ')).unwrap_or(rest.len());
        let name = rest[..length].trim_ascii_end();
        self.row.push(Field { name: name.into(), span: Span::new(start, start + name.len()) });
        self.at += length;
    }

    fn read_quoted(&mut self) -> Result<()> {
        let (start, text) = (self.at, self.source.text());
        let mut end = start + 1;
        loop {
            match text.as_bytes()[end..] {
                [b'"', b'"', ..] => end += 2,
                [b'"', ..] => break,
                [] | [b'\n', ..] => {
                    let error = self.source.error(Span::new(start, end), "this quote is never closed");
                    return Err(error.hint("end the name with `\"` on the same line"));
                }
                _ => end += 1,
            }
        }
        self.at = end + 1;
        let span = Span::new(start, self.at);
        if text.as_bytes().get(self.at).is_some_and(|&byte| !ends_word(byte)) {
            let error = self.source.error(span, "text follows this quoted name with no separator");
            return Err(error.hint("write a quote inside a name as `\"\"`"));
        }
        let inner = &text[start + 1..end];
        let name = if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() };
        self.row.extend((!inner.is_empty()).then_some(Field { name, span }));
        Ok(())
    }
}

#[inline]
fn ends_word(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b',' | b';' | b'#')
}

/// The span of a whole row, which is never empty.
pub(crate) fn span_of(row: &[Field<'_>]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

/// If the text reads as a table whose cells hold unquoted spaces, as a spreadsheet saves `New York,Boston`, the first
/// such cell. In a table, every line of several words has one of `separators` between two of them.
pub(crate) fn spaced_cell(source: &Source, separators: &[char]) -> Result<Option<Span>> {
    let (mut rows, mut found) = (Rows::new(source, Spaces::Separate), None);
    while let Some(row) = rows.next()? {
        let is_split = |pair: &&[Field<'_>]| {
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
    let is_plain = is_word && !name.bytes().any(|byte| ends_word(byte) || byte == b'"');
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
    let (mut rows, mut names) = (Rows::new(&source, Spaces::Separate), Vec::new());
    while let Some(row) = rows.next()? {
        names.extend(row.iter().filter(|field| source.slice(field.span) != "->").map(|field| field.name.to_string()));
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
