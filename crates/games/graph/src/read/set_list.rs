//! Files of sets: one set a line.

use grundy_core::{Budget, Result, Rows, Separators, Source};

use super::heading::{self, Header};
use super::line::{Line, all_names, error_at, is_comment, is_number, spaced_cell};
use super::name_reader::NameReader;
use super::punctuation;
use super::size::Size;
use crate::SetSystem;

/// Titles of a first column that names the sets.
const LABELS: [&str; 7] = ["id", "index", "name", "label", "set", "line", "unnamed: 0"];

pub(super) fn read(source: &Source, header: Header, budget: &Budget) -> Result<SetSystem> {
    let mut rows = Rows::new(source, budget).with_comments(is_comment);
    punctuation::check_first_name(&rows)?;
    let has_labels = read_header(&mut rows, header)?;
    if header != Header::Absent {
        refuse_other_notation(&rows)?;
    }
    if let Some(span) = spaced_cell(&rows, &[',', ';'])? {
        return Err(source
            .error(span, "this could be one cell or two, as commas or semicolons separate the others")
            .hint("put a name that holds a space in double quotes, or use one separator throughout"));
    }
    let (mut names, mut sets) = (NameReader::new(source, budget), Vec::new());
    // For each cell, how many sets there were when it was last seen. Repeats never pile up, however long the line.
    let mut last_seen = Vec::new();
    while rows.next_line()?.is_some() {
        if has_labels {
            rows.next_filled_cell()?;
        }
        let (mut set, mut last) = (Vec::new(), None);
        while let Some(cell) = rows.next_filled_cell()? {
            let number = names.read(&cell)?;
            last_seen.resize(names.len(), usize::MAX);
            if std::mem::replace(&mut last_seen[number as usize], sets.len()) != sets.len() {
                set.push(number);
            }
            last = Some(cell);
        }
        match last {
            Some(lone) if set.len() == 1 => punctuation::check_lone_name(source, &lone)?,
            Some(_) => {}
            None => continue,
        }
        set.sort_unstable();
        sets.push(set);
    }
    Ok(SetSystem::new(names.finish()?, sets))
}

/// Reads past the header, and tells whether the first column names the sets.
fn read_header(rows: &mut Rows<'_>, header: Header) -> Result<bool> {
    let (source, mut below) = (rows.source(), rows.clone());
    let Some(first) = Line::read(&mut below)?.filter(|_| header != Header::Absent) else { return Ok(false) };
    let has_index = Line::peek(&below)?.is_some_and(|next| first.has_index_column(&next));
    let lines = heading::length(rows, usize::MAX)?;
    if header == Header::Present {
        heading::skip(rows, lines.max(1) - 1)?;
        let titles = Line::read(rows)?.unwrap_or(first);
        let has_index = Line::peek(rows)?.is_some_and(|next| titles.has_index_column(&next));
        let is_label = |title: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(title));
        let is_table = titles.separators != Separators::Any;
        return Ok(has_index || is_table && is_label(&titles.cells[0].text));
    }
    // A data frame numbers its rows from 0. Otherwise the first set may just lack its first cell.
    if lines > 0 || has_index && below.clone().next_line()?.is_some_and(|line| line.starts_with('0')) {
        return Err(heading::ambiguity(rows, "a set"));
    }
    let is_bit = |name: &str| matches!(name, "0" | "1");
    if first.filled().count() > 2 && all_names(rows, usize::MAX, is_bit)? {
        return Err(error_at(source, first.text, "this looks like a matrix of zeros and ones")
            .hint("write the names of a set's cells on its line"));
    }
    if is_count(rows)? {
        return Err(error_at(source, first.text, "the first line could be a header that counts the sets, or a set")
            .hint("pass --header to skip it, or --no-header if it is a set"));
    }
    Ok(false)
}

/// Whether the next line is the number of sets, perhaps after that of cells.
fn is_count(rows: &Rows<'_>) -> Result<bool> {
    let mut below = rows.clone();
    let Some(size) = Size::read(&mut below)? else { return Ok(false) };
    if size.edges.is_some() {
        return Ok(size.count_lines(&below, usize::MAX)?.is_some_and(|(_, lines)| Some(lines) == size.edges));
    }
    let mut lines = 0;
    while below.next_line()?.is_some() {
        lines += 1;
    }
    Ok(lines > 1 && lines == size.vertices)
}

/// Refuses what would pass for cells: the marks of a list, sets written as one word, and captions between the sets.
fn refuse_other_notation(rows: &Rows<'_>) -> Result<()> {
    let (mut rows, mut caption, mut word) = (rows.clone(), None, None);
    let (mut lines, mut long_words, mut has_sets, mut has_long_names) = (0, 0, false, false);
    while rows.next_line()?.is_some() {
        let (Some(first), second) = (rows.next_filled_cell()?, rows.next_filled_cell()?) else { continue };
        let is_bullet = matches!(&*first.text, "-" | "*" | "•") || first.text.strip_suffix('.').is_some_and(is_number);
        lines += 1;
        match second {
            Some(_) if lines == 1 && is_bullet && !first.is_quoted => {
                let error = rows.source().error(first.span, "this could be the mark of a list, or a cell");
                return Err(error.hint("remove the marks, or pass --no-header if it is a cell"));
            }
            Some(second) => {
                has_sets = true;
                has_long_names = has_long_names || [first, second].iter().any(|cell| heading::is_long_word(&cell.text));
            }
            None if first.is_quoted || first.text.len() < 3 => {}
            None => {
                long_words += 1;
                word.get_or_insert((first.span, first.text.contains(['-', '|', '+', '/'])));
                if first.text.starts_with(char::is_uppercase) && heading::is_long_word(&first.text) {
                    caption.get_or_insert(first.span);
                }
            }
        }
    }
    let (span, meaning, remedy) = match (word, caption) {
        (Some((span, has_marks)), _) if long_words == lines && (has_marks || lines > 1) => {
            (span, "several cells", "put spaces between cells")
        }
        (_, Some(span)) if has_sets && !has_long_names => (span, "a caption", "start a caption with `#`"),
        _ => return Ok(()),
    };
    let error = rows.source().error(span, format!("this could be {meaning}, or a set of one cell"));
    Err(error.hint(format!("{remedy}, or pass --no-header if it is one cell")))
}
