//! What stands above and beside the numbers in a file: a caption, column titles, a contest's count, an index column.

use grundy_core::{Cell, Error, Result, Rows, Separators, Span};
use grundy_graph::Header;

/// The most lines above the numbers, and the most cells in one of them.
const MOST_HEADING_LINES: usize = 10;
const MOST_TITLES: usize = 1000;

/// What a reader expects on each line.
#[derive(Clone, Copy)]
pub(super) struct Expected<'a> {
    /// The names of the columns, if they have any.
    pub names: &'a [&'a str],
    /// Whether a line holds any number of numbers, as opposed to one for each name.
    pub is_any_length: bool,
    /// What the user has said of the first line; `None` where there is no option for saying so.
    pub header: Option<Header>,
}

/// How the lines below the heading are to be read.
#[derive(Default)]
pub(super) struct Layout {
    /// A contest's count, and where it stands.
    pub count: Option<(usize, Span)>,
    /// `None` if every filled cell is a number, in the order of the names.
    pub columns: Option<Columns>,
}

/// The columns of a table that hold the numbers.
pub(super) struct Columns {
    /// How many columns have a title.
    pub width: usize,
    /// The place of each wanted column, in the order of the names.
    pub wanted: Vec<usize>,
}

impl Layout {
    /// Reads the heading, and leaves `rows` before the first line of numbers.
    pub fn read(rows: &mut Rows<'_>, expected: Expected<'_>) -> Result<Layout> {
        let Some((line, mut titles)) = last_heading_line(rows)? else { return Layout::untitled(rows, expected) };
        let separators = separators_of(line);
        titles.set_separators(separators);
        let cells = cells_of(&mut titles)?;
        let span = rows.source().span_of(line);
        let columns = match named_columns(&cells, expected.names) {
            // Words with spaces between them may be a caption that happens to hold a name.
            Some(wanted) if wanted.len() == cells.len() || separators != Separators::Any || has_two_lines(&titles)? => {
                Some(wanted)
            }
            _ => columns_beside_index(&cells, expected),
        };
        if columns.is_none() && expected.header != Some(Header::Present) {
            return Err(unknown_titles(rows.source().error(span, "this line is not numbers"), expected));
        }
        *rows = titles;
        let width = cells.len();
        let columns = columns.filter(|wanted| !wanted.iter().copied().eq(0..width));
        if columns.is_none() {
            rows.set_separators(Separators::Any);
            if expected.is_any_length && expected.header != Some(Header::Absent) {
                refuse_index_column(rows, Some(width))?;
            }
        }
        Ok(Layout { count: None, columns: columns.map(|wanted| Columns { width, wanted }) })
    }

    fn untitled(rows: &mut Rows<'_>, expected: Expected<'_>) -> Result<Layout> {
        match expected.header {
            Some(Header::Present) => {
                let Some(line) = rows.next_line()? else { return Ok(Layout::default()) };
                let span = rows.source().span_of(line);
                let count = lone_number(rows)?.ok_or_else(|| {
                    let error =
                        rows.source().error(span, "a header is one number that counts the parts, or column titles");
                    error.hint("leave out --header if this line holds parts")
                })?;
                return Ok(Layout { count: Some((count, span)), columns: None });
            }
            Some(Header::Unstated) if expected.is_any_length => {
                refuse_possible_count(rows, "pass --header if it is a count, or --no-header if it is not")?;
                refuse_index_column(rows, None)?;
            }
            _ => {}
        }
        Ok(Layout::default())
    }
}

/// The last of the lines above the numbers, and a reader that stands at its start.
fn last_heading_line<'a>(rows: &Rows<'a>) -> Result<Option<(&'a str, Rows<'a>)>> {
    let (mut ahead, mut last) = (rows.clone(), None);
    for _ in 0..MOST_HEADING_LINES {
        let Some(line) = ahead.next_line()? else { break };
        if !is_heading(&ahead)? {
            break;
        }
        last = Some((line, ahead.clone()));
    }
    Ok(last)
}

fn is_heading(line: &Rows<'_>) -> Result<bool> {
    let Some(first) = line.clone().next_filled_cell()? else { return Ok(false) };
    if first.text.starts_with(char::is_alphabetic) || first.text.starts_with('_') {
        // `heap(3)` and `nothing` are positions.
        return Ok(!first.text.contains('(') && first.text != "nothing");
    }
    // A data frame leaves the title of its index empty, and numbers the columns that have no names.
    let (mut next, cells) = (line.clone(), cells_of(&mut line.clone())?);
    let has_index_below = next.next_line()?.is_some() && next.next_cell()?.is_some_and(|cell| !cell.text.is_empty());
    Ok(has_index_below && has_numbered_titles(&cells))
}

fn has_numbered_titles(cells: &[Cell<'_>]) -> bool {
    let is_numbered = |titles: &[Cell<'_>]| titles.iter().zip(0..).all(|(it, place)| it.text.parse() == Ok(place));
    matches!(cells, [index, titles @ ..] if index.text.is_empty() && !titles.is_empty() && is_numbered(titles))
}

/// Titles may hold spaces, and cells below semicolons may hold decimal commas.
fn separators_of(titles: &str) -> Separators {
    match [b'\t', b';'].into_iter().find(|separator| titles.as_bytes().contains(separator)) {
        Some(separator) => Separators::Only(separator),
        None if titles.contains([',', '，', '；']) => Separators::NotSpaces,
        None => Separators::Any,
    }
}

/// The first cells of a line, without the empty ones at its end.
fn cells_of<'a>(line: &mut Rows<'a>) -> Result<Vec<Cell<'a>>> {
    let mut cells: Vec<Cell<'a>> = line.cells().take(MOST_TITLES).collect::<Result<_>>()?;
    cells.truncate(cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1));
    Ok(cells)
}

fn has_two_lines(rows: &Rows<'_>) -> Result<bool> {
    let mut ahead = rows.clone();
    Ok(ahead.next_line()?.is_some() && ahead.next_line()?.is_some())
}

/// The one column for each name. Letter case counts only where it tells two titles apart.
fn named_columns(titles: &[Cell<'_>], names: &[&str]) -> Option<Vec<usize>> {
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut places = (0..titles.len()).filter(|&place| is_it(&titles[place].text));
        places.next().filter(|_| places.next().is_none())
    };
    let column = |name: &&str| only(&|it| it == *name).or_else(|| only(&|it| it.to_lowercase() == name.to_lowercase()));
    let wanted: Vec<usize> = names.iter().map(column).collect::<Option<_>>()?;
    let is_assignment = titles.iter().any(|title| title.text.contains('=') || title.text.parse::<u64>().is_ok());
    let is_distinct = (1..wanted.len()).all(|index| !wanted[..index].contains(&wanted[index]));
    (!names.is_empty() && is_distinct && !is_assignment).then_some(wanted)
}

/// The columns of a data frame but its index, if their order cannot be mistaken.
fn columns_beside_index(titles: &[Cell<'_>], expected: Expected<'_>) -> Option<Vec<usize>> {
    let others = titles.split_first().filter(|(index, _)| index.text.is_empty())?.1.len();
    let is_clear = others == 1 || has_numbered_titles(titles) || expected.header == Some(Header::Present);
    (is_clear && (expected.is_any_length || others == expected.names.len())).then(|| (1..titles.len()).collect())
}

fn unknown_titles(error: Error, expected: Expected<'_>) -> Error {
    let titles = match expected.names {
        [] => String::new(),
        [name] => format!("title the column `{name}`, "),
        names => format!("title the columns `{}`, ", names.join(",")),
    };
    let option = if expected.header.is_some() { "pass --header to skip the line, " } else { "" };
    error.hint(format!("{titles}{option}or start a caption with `#`"))
}

/// The number that is alone on the line.
fn lone_number(line: &mut Rows<'_>) -> Result<Option<usize>> {
    let number = line.next_filled_cell()?.and_then(|cell| cell.text.parse().ok());
    Ok(if line.next_filled_cell()?.is_none() { number } else { None })
}

/// Refuses a number n of at least 2 above one line of n items, as contests write them.
pub(super) fn refuse_possible_count(rows: &Rows<'_>, hint: &str) -> Result<()> {
    let mut ahead = rows.clone();
    let Some(first) = ahead.next_line()? else { return Ok(()) };
    let Some(count) = lone_number(&mut ahead)?.filter(|&count| count >= 2) else { return Ok(()) };
    let mut items = 0;
    if ahead.next_line()?.is_some() {
        while ahead.next_filled_cell()?.is_some() {
            items += 1;
        }
    }
    if items != count || ahead.next_line()?.is_some() {
        return Ok(());
    }
    let message = format!("the first line could be a count of the {count} items below it, or an item itself");
    Err(rows.source().error(rows.source().span_of(first), message).hint(hint))
}

/// Refuses a table whose first column could be an index: it counts the lines, or it is the one column without a title.
fn refuse_index_column(rows: &Rows<'_>, titles: Option<usize>) -> Result<()> {
    let (mut ahead, mut first, mut lines, mut counts_up) = (rows.clone(), None, 0u64, true);
    while ahead.next_line()?.is_some() {
        let cells = cells_of(&mut ahead)?;
        let Some(index) = cells.first().and_then(|cell| cell.text.parse::<u64>().ok()) else { return Ok(()) };
        let (start, width, _) = *first.get_or_insert((index, cells.len(), cells[0].span));
        counts_up &= start <= 1 && index == start + lines;
        if cells.len() != width || width < 2 || !counts_up && titles != Some(width - 1) {
            return Ok(());
        }
        lines += 1;
    }
    // Counting from 1 is more often chance than counting from 0.
    let is_evidence = |&(start, width, _): &(u64, usize, Span)| match titles == Some(width - 1) {
        true => counts_up || lines >= 2,
        false => lines >= 2 + start,
    };
    let Some((_, _, span)) = first.filter(is_evidence) else { return Ok(()) };
    let error = rows.source().error(span, "the first column could be an index of the lines, or part of the position");
    Err(error.hint("remove an index, or give every column a title; pass --no-header if it is no index"))
}
