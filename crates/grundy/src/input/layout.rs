//! What stands above and beside the numbers in a file: a caption, column titles, a contest's count, an index column.

use grundy_core::{Cell, Result, Rows, Separators, Span};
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
        let (mut ahead, mut first, mut titled) = (rows.clone(), None, None);
        for _ in 0..MOST_HEADING_LINES {
            let Some(line) = ahead.next_line()? else { break };
            if !is_heading(&ahead)? {
                break;
            }
            let mut below = ahead.clone();
            below.set_separators(separators_of(line));
            let cells = cells_of(&mut below)?;
            let wanted = match named_columns(&cells, expected.names) {
                // Words with spaces between them may be a caption that happens to hold a name.
                Some(wanted) if wanted.len() < cells.len() && separators_of(line) == Separators::Any => {
                    has_two_lines(&below)?.then_some(wanted)
                }
                wanted => wanted.or_else(|| columns_beside_index(&cells, expected)),
            };
            first.get_or_insert((line, cells.len(), ahead.clone()));
            titled = wanted.map(|wanted| (Columns { width: cells.len(), wanted }, below)).or(titled);
        }
        let width = match (titled, first) {
            (Some((columns, below)), _) if !columns.wanted.iter().copied().eq(0..columns.width) => {
                *rows = below;
                return Ok(Layout { count: None, columns: Some(columns) });
            }
            (Some((columns, below)), _) => {
                *rows = below;
                rows.set_separators(Separators::Any);
                columns.width
            }
            // With no titles below it, a line such as `k * heap(3)` is a position.
            (None, Some((line, width, below))) if !line.contains(['(', '[']) => {
                refuse_unknown_titles(line, width, &below, expected)?;
                *rows = below;
                width
            }
            (None, _) => return Layout::untitled(rows, expected),
        };
        if expected.is_any_length && expected.header != Some(Header::Absent) {
            refuse_index_column(rows, Some(width))?;
        }
        Ok(Layout::default())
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
                refuse_possible_count(rows, 0, "pass --header if it is a count, or --no-header if it is not")?;
                refuse_index_column(rows, None)?;
            }
            _ => {}
        }
        Ok(Layout::default())
    }
}

fn is_heading(line: &Rows<'_>) -> Result<bool> {
    let Some(first) = line.clone().next_filled_cell()? else { return Ok(false) };
    if first.text.starts_with(char::is_alphabetic) || first.text.starts_with('_') {
        // `heap(3)` and `nothing` are positions.
        return Ok(!first.text.contains('(') && first.text != "nothing");
    }
    starts_data_frame(line)
}

/// A data frame leaves the title of its index empty, and numbers the columns that have no names.
pub(super) fn starts_data_frame(line: &Rows<'_>) -> Result<bool> {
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
    let fits = others == expected.names.len();
    let is_clear = match expected.is_any_length {
        true => others == 1 || has_numbered_titles(titles),
        false => fits && (others == 1 || has_numbered_titles(titles) || expected.header == Some(Header::Present)),
    };
    is_clear.then(|| (1..titles.len()).collect())
}

/// `--header` skips a line of words, unless they head several columns of which any could be the one that is meant.
fn refuse_unknown_titles(line: &str, width: usize, below: &Rows<'_>, expected: Expected<'_>) -> Result<()> {
    let mut next = below.clone();
    next.next_line()?;
    let is_unclear = expected.is_any_length && width > 1 && cells_of(&mut next)?.len() == width;
    if expected.header == Some(Header::Present) && !is_unclear {
        return Ok(());
    }
    let titles = match expected.names {
        [] => String::new(),
        [name] => format!("title the column `{name}`, "),
        names => format!("title the columns `{}`, ", names.join(",")),
    };
    let (message, remedy) = match (is_unclear, expected.header) {
        (true, _) => ("it is not clear which of these columns holds the position", "or keep only that column"),
        (_, Some(_)) => ("this line is not numbers", "pass --header to skip the line, or start a caption with `#`"),
        (_, None) => ("this line is not numbers", "or start a caption with `#`"),
    };
    let hint = format!("{titles}{remedy}");
    Err(below.source().error(below.source().span_of(line), message).hint(hint.trim_start_matches("or ")))
}

/// The number that is alone on what is left of the line.
fn lone_number(line: &mut Rows<'_>) -> Result<Option<usize>> {
    let number = line.next_filled_cell()?.and_then(|cell| cell.text.parse().ok());
    Ok(if line.next_filled_cell()?.is_none() { number } else { None })
}

/// Refuses a number n above one line of n items, as contests write them. `before` numbers precede it on its line; with
/// none, `1` above one item is a column of two.
pub(super) fn refuse_possible_count(rows: &Rows<'_>, before: usize, hint: &str) -> Result<()> {
    let mut ahead = rows.clone();
    let Some(first) = ahead.next_line()? else { return Ok(()) };
    (0..before).try_for_each(|_| ahead.next_filled_cell().map(drop))?;
    let Some(count) = lone_number(&mut ahead)?.filter(|&count| count > 0 && count + before >= 2) else { return Ok(()) };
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
pub(super) fn refuse_index_column(rows: &Rows<'_>, titles: Option<usize>) -> Result<()> {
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
    Err(error.hint("remove an index, or pass --no-header if it is none"))
}
