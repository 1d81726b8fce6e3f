//! Telling a caption or column titles from the names below them.

use grundy_core::{Error, Result, Rows, Separators};

use super::line::{FIRST_LINES, Line, all_names, error_at, is_number};

/// Words that are likelier to head a file than to name something in it.
const TITLE_WORDS: &str = "adjacency adjacent case cell cells child city col column edge edges element elements \
    employee example family first follower friend from graph hyperedge id item items line lines list manager member \
    members name neighbor neighbors neighbour neighbours node nodes of parent person second set sets square squares \
    table test third title to tree user vertex vertices winning";

/// Whether a file starts with a header: a contest's `n` or `n m`, a caption, or column titles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// Nobody has said. A first line that fits the rest as a header is refused as ambiguous.
    #[default]
    Unstated,
    /// It does.
    Present,
    /// It does not.
    Absent,
}

/// How many of the next lines read like a heading over the others. The first `columns` cells of a line are names.
pub(super) fn length(rows: &Rows<'_>, columns: usize) -> Result<usize> {
    // Words above numbers, and long words above short labels such as `a` or `v12`.
    let lines = lines_above(rows, columns, |name| name.contains(char::is_alphabetic), is_number)?;
    if lines > 0 {
        return Ok(lines);
    }
    let mut below = rows.clone();
    let (Some(first), Some(_)) = (Line::read_short(&mut below)?, Line::peek(&below)?) else { return Ok(0) };
    let is_lone_name = first.filled().count() == 1 && !first.text.starts_with(char::is_uppercase);
    let lines = if is_lone_name { 0 } else { lines_above(rows, columns, is_long_word, |name| !is_long_word(name))? };
    Ok(if lines > 0 { lines } else { usize::from(stands_apart(&first, &below, columns)?) })
}

/// The error for a next line that could be a heading, or else `data`, such as `an edge`.
pub(super) fn ambiguity(rows: &Rows<'_>, data: &str) -> Error {
    let line = match rows.clone().next_line() {
        Ok(line) => line.unwrap_or_default(),
        Err(error) => return error,
    };
    error_at(rows.source(), line, format!("this line could be a caption or column titles, or {data}"))
        .hint(format!("pass --header to skip it, or --no-header if it is {data}"))
}

pub(super) fn skip(rows: &mut Rows<'_>, lines: usize) -> Result<()> {
    (0..lines).try_for_each(|_| rows.next_line().map(drop))
}

/// A name without its number: `node` for `node_1`.
pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, ' ' | '_' | '-' | '.' | '#' | ':'))
}

/// How many lines that are mostly words stand above lines that are all names.
fn lines_above(rows: &Rows<'_>, columns: usize, is_word: fn(&str) -> bool, is_name: fn(&str) -> bool) -> Result<usize> {
    let mut rows = rows.clone();
    for lines in 0..=FIRST_LINES {
        let before = rows.clone();
        let Some(line) = Line::read_short(&mut rows)? else { break };
        let cells = line.filled().take(columns);
        // `Graph 1` is a caption, and `ground 1` is an edge.
        let starts_as_caption = line.text.starts_with(char::is_uppercase) && cells.clone().take(1).all(is_title_word);
        if !starts_as_caption && 2 * cells.clone().filter(|cell| is_word(cell)).count() <= cells.count() {
            return Ok(if lines > 0 && all_names(&before, columns, is_name)? { lines } else { 0 });
        }
    }
    Ok(0)
}

/// Whether a line shares no name with those below, and has a heading's words or a letter case of its own.
fn stands_apart(line: &Line<'_>, below: &Rows<'_>, columns: usize) -> Result<bool> {
    /// A longer line is no heading, and would make the search for its names slow.
    const MOST_WORDS: usize = 32;
    let cells = line.filled().take(columns);
    let words: Vec<_> = cells.clone().flat_map(str::split_whitespace).map(stem).take(MOST_WORDS + 1).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    if words.is_empty() || words.len() > MOST_WORDS {
        return Ok(false);
    }
    let is_new = |name: &str| !words.contains(&stem(name));
    let is_numbered = |word: &&str| *word == words[0] && is_long_word(word);
    let cells = cells.count();
    let are_numbered = (2..=words.len()).contains(&cells) && words.iter().all(is_numbered) && line.text.contains('2');
    if 2 * words.iter().filter(|word| is_title_word(word)).count() > words.len().max(cells) || are_numbered {
        return all_names(below, columns, is_new);
    }
    let is_sentence = line.separators == Separators::Any
        && words[0].starts_with(char::is_uppercase)
        && words[1..].iter().any(|word| is_long_word(word) && word.starts_with(char::is_lowercase));
    if !is_sentence {
        return Ok(false);
    }
    let all_start_with = |case: fn(char) -> bool| all_names(below, columns, |n| is_new(n) && n.starts_with(case));
    Ok(all_start_with(char::is_lowercase)? || all_start_with(char::is_uppercase)?)
}

fn is_title_word(word: &str) -> bool {
    TITLE_WORDS.split(' ').any(|title| title.eq_ignore_ascii_case(stem(word)))
}

/// Whether the text has three letters, or two Chinese characters.
pub(super) fn is_long_word(text: &str) -> bool {
    let letters = text.chars().filter(|character| character.is_alphabetic()).take(3);
    letters.map(|letter| 1 + usize::from(letter.len_utf8() > 2)).sum::<usize>() >= 3
}
