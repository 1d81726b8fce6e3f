//! The column titles of an edge list, and what they say about its columns.

use grundy_core::{Result, Rows, Separators};

use super::heading::{self, Header};
use super::line::{FIRST_LINES, Line, all_names, error_at, gap, is_number};

/// The titles of the columns where edges start and end. They may stand in any order.
const DIRECTED: [[&str; 2]; 12] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["u", "v"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dest"],
    ["src", "tgt"],
    ["origin", "destination"],
    ["von", "nach"],
    ["quelle", "ziel"],
    ["起点", "终点"],
];
/// This many of [`DIRECTED`] are titles even under `--no-header`, as `Graph::parse` promises.
const ALWAYS_TITLES: usize = 4;
/// Words that titles add to those, as in `FromNodeId`, or number, as in `node1`.
const NOUNS: [&str; 7] = ["node", "vertex", "id", "name", "label", "endpoint", "column"];
const WEIGHTS: [&str; 11] =
    ["w", "weight", "cost", "length", "distance", "dist", "capacity", "value", "score", "count", "time"];
const ROW_NUMBERS: [&str; 7] = ["id", "index", "edge", "edgeid", "no", "row", "unnamed0"];

/// A line of titles.
pub(super) enum Titles<'a> {
    /// Two titles. Lines hold one name or two, and empty cells mean nothing.
    Pair { text: &'a str, is_reversed: bool },
    /// More. A cell is known by its position.
    Table(Columns<'a>),
}

pub(super) struct Columns<'a> {
    pub(super) text: &'a str,
    pub(super) separators: Separators,
    pub(super) count: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    /// Gephi's `Type`, which is `Directed` or `Undirected`.
    pub(super) direction: Option<usize>,
}

/// How sure it is that a line holds titles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    Doubtful,
    Likely,
    Certain,
}

/// Reads past the titles and any caption above them. Without titles, it reads nothing.
pub(super) fn read<'a>(rows: &mut Rows<'a>, header: Header) -> Result<Option<Titles<'a>>> {
    let (mut below, mut are_captions) = (rows.clone(), true);
    for above in 0..if header == Header::Absent { 1 } else { FIRST_LINES } {
        let Some(line) = Line::read_short(&mut below)? else { break };
        let found = recognise(&line, &below, header)?;
        // Below the first line, only titles that no vertices would be named after count.
        let found = found.filter(|found| above == 0 || found.1 > Certainty::Doubtful && line.text.len() > 3);
        let Some((titles, certainty)) = found else {
            if line.filled().count() > 1 && line.filled().take(2).all(is_number) {
                break;
            }
            are_captions &= is_caption(&line);
            continue;
        };
        match header {
            Header::Absent if certainty < Certainty::Certain => break,
            Header::Unstated if certainty == Certainty::Doubtful || !are_captions => {
                return Err(heading::ambiguity(rows, "part of the graph"));
            }
            _ => {}
        }
        *rows = below;
        return Ok(Some(titles));
    }
    Ok(None)
}

/// Whether a line above titles can only be a caption: it is too long for an edge, or is one cell of several words.
fn is_caption(line: &Line<'_>) -> bool {
    let words = line.filled().filter(|word| !is_number(word)).count();
    line.separators == Separators::Any && (words > 2 || line.text.contains(' ') && line.text.ends_with([',', ';']))
}

fn recognise<'a>(line: &Line<'a>, below: &Rows<'a>, header: Header) -> Result<Option<(Titles<'a>, Certainty)>> {
    let next = Line::peek(below)?;
    let has_index = next.as_ref().is_some_and(|next| line.has_index_column(next));
    match line.filled().collect::<Vec<_>>()[..] {
        [_] => Ok(None),
        [first, second] if !has_index => {
            let certainty = pair_certainty(line, [first, second], below, header)?;
            let (first, second) = (normal(first), normal(second));
            let is_reversed = directed_rank(&second, &first).is_some() || shared_stem(&second, &first).is_some();
            Ok(certainty.map(|certainty| (Titles::Pair { text: line.text, is_reversed }, certainty)))
        }
        _ => table(line, next.as_ref(), has_index, below),
    }
}

fn pair_certainty(line: &Line<'_>, pair: [&str; 2], below: &Rows<'_>, header: Header) -> Result<Option<Certainty>> {
    let [first, second] = pair.map(normal);
    let is_plain = pair.iter().all(|title| title.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let shared = shared_stem(&first, &second).or(shared_stem(&second, &first));
    let certainty = match (directed_rank(&first, &second), &*first, &*second) {
        (Some(rank), ..) if rank < ALWAYS_TITLES && is_plain && first == DIRECTED[rank][0] => Certainty::Certain,
        (Some(_), ..) | (_, "parent", "child") | (_, "child", "parent") => Certainty::Likely,
        _ if first.len() > 1 && directed_rank(&second, &first).is_some() => Certainty::Likely,
        _ if shared.is_some_and(|stem| NOUNS.contains(&stem)) => Certainty::Likely,
        _ if shared.is_some() || are_ends(&first, &second) || are_column_names(pair) => Certainty::Doubtful,
        _ => return Ok(None),
    };
    if header == Header::Present {
        return Ok(Some(certainty));
    }
    if certainty < Certainty::Certain && Line::peek(below)?.is_none() {
        return Ok(None);
    }
    if certainty == Certainty::Doubtful && all_names(below, 2, is_number)? {
        return Ok(Some(Certainty::Likely));
    }
    // `node1 node2` is an edge if there is a `node3`, and `a1 a2` is one if there is a `b1`.
    let is_namesake = |name: &str| match shared {
        Some(stem) if stem.len() < 3 && heading::stem(name) != name && !is_number(name) => true,
        Some(stem) => name.get(..1) == pair[0].get(..1) && normal(name).starts_with(stem),
        None => false,
    };
    let mut rows = below.clone();
    if pair.iter().any(|title| title.contains(' ')) {
        rows.set_separators(line.separators);
    }
    while let Some(text) = rows.next_line()? {
        if shared.is_none() && !pair.iter().any(|title| text.contains(title)) || is_repeat(text, line.text) {
            continue;
        }
        while let Some(cell) = rows.next_filled_cell()?.filter(|cell| !cell.text.starts_with('{')) {
            if pair.contains(&&*cell.text) || is_namesake(&cell.text) {
                return Ok(None);
            }
        }
    }
    Ok(Some(certainty))
}

/// Whether a line repeats the titles, as in tables that were joined end to end. A second `u v` is an edge.
pub(super) fn is_repeat(line: &str, titles: &str) -> bool {
    titles.len() > "u v".len() && line == titles
}

fn table<'a>(
    line: &Line<'a>,
    next: Option<&Line<'a>>,
    has_index: bool,
    below: &Rows<'a>,
) -> Result<Option<(Titles<'a>, Certainty)>> {
    /// The ends of an edge are sought among this many columns.
    const MOST_COLUMNS: usize = 64;
    if !has_index && line.filled().any(|title| is_number(title) || title.starts_with('{')) {
        return Ok(None);
    }
    let titles: Vec<_> = line.cells.iter().take(MOST_COLUMNS).map(|cell| normal(&cell.text)).collect();
    let cores: Vec<_> = titles.iter().map(|title| without_nouns(title)).collect();
    let column = |title: &str| cores.iter().position(|core| *core == title);
    let directed = DIRECTED.iter().find_map(|[from, to]| Some((column(from)?, column(to)?)));
    // `Roads from Rome to Pisa` is a sentence.
    let directed = directed.filter(|(from, to)| line.separators != Separators::Any || from.abs_diff(*to) == 1);
    let is_pair = |pair: &[String]| {
        shared_stem(&pair[0], &pair[1]).is_some_and(|stem| stem.len() > 2) || are_ends(&pair[0], &pair[1])
    };
    let first = titles.iter().take_while(|title| title.is_empty() || ROW_NUMBERS.contains(&title.as_str())).count();
    let first = if first + 2 <= titles.len() { first } else { usize::from(has_index) };
    let is_swapped = |pair: &[String]| shared_stem(&pair[1], &pair[0]).is_some_and(|stem| NOUNS.contains(&stem));
    let named = directed
        .or_else(|| titles.windows(2).position(is_pair).map(|from| (from, from + 1)))
        .or_else(|| titles.windows(2).position(is_swapped).map(|to| (to + 1, to)));
    let (from, to) = named.unwrap_or((first, first + 1));
    let is_known = named.is_some() || titles.get(first + 2).is_none_or(|title| WEIGHTS.contains(&title.as_str()));
    let has_weights = next.is_some_and(|next| next.filled().count() > 2 && next.filled().skip(2).all(is_number));
    if has_index && next.is_some_and(|next| next.cells[0].text == line.cells[1].text && !is_number(&titles[1])) {
        let error = error_at(below.source(), line.text, "this looks like an adjacency matrix, but not a full one");
        return Err(error.hint("give each vertex a row and a column, in one order, and write 0 or 1 in every cell"));
    }
    if !(has_index || has_weights || named.is_some()) {
        return Ok(None);
    }
    // Neither `u v w` nor `node1 node2 node3` above lines of such names holds titles.
    if !(has_index || has_weights) && (directed.is_none() || titles[from].len() == 1) {
        let stems = [from, to].map(|column| heading::stem(&line.cells[column].text));
        if next.is_none() || !all_names(below, 2, |name| !stems.contains(&heading::stem(name)))? {
            return Ok(None);
        }
    }
    let between = gap(below.source(), line.cells[from.min(to)].span, line.cells[from.min(to) + 1].span);
    let separators = match between.trim_matches(' ').as_bytes() {
        &[only] => Separators::Only(only),
        _ => line.separators,
    };
    let direction = titles.iter().position(|title| title == "type");
    let columns = Columns { text: line.text, separators, count: line.cells.len(), from, to, direction };
    Ok(Some((Titles::Table(columns), if is_known { Certainty::Certain } else { Certainty::Doubtful })))
}

/// The letters and digits of a title, in lower case.
fn normal(title: &str) -> String {
    const LONGEST: usize = 64;
    title.chars().take(LONGEST).filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_nouns(mut title: &str) -> &str {
    while let Some(rest) = NOUNS.iter().find_map(|noun| title.strip_prefix(noun).or(title.strip_suffix(noun))) {
        title = rest;
    }
    title
}

fn directed_rank(from: &str, to: &str) -> Option<usize> {
    DIRECTED.iter().position(|pair| *pair == [without_nouns(from), without_nouns(to)])
}

/// Whether the titles name the two ends of an edge, which then leads from the first column to the second.
fn are_ends(first: &str, second: &str) -> bool {
    let pairs = [["start", "end"], ["parent", "child"], ["child", "parent"], ["tail", "head"], ["head", "tail"]];
    pairs.contains(&[without_nouns(first), without_nouns(second)])
}

/// Whether two words pair up as a database names its columns: `user_id,friend_id`, `City A,City B` or
/// `state,next_state`.
fn are_column_names(pair: [&str; 2]) -> bool {
    let lower = pair.map(str::to_lowercase);
    let [first, second] = lower.each_ref().map(|title| title.rsplit_once([' ', '_']).unwrap_or(("", title)));
    let are_lettered = !first.0.is_empty() && first.0 == second.0 && (first.1, second.1) == ("a", "b");
    are_lettered || first.1 == second.1 && first.0 != second.0 && (first.1 == "id" || first.0.is_empty())
}

/// The `node` of `node1` and `node2`, or of `nodea` and `nodeb`.
fn shared_stem<'t>(first: &'t str, second: &str) -> Option<&'t str> {
    [['1', '2'], ['a', 'b']].into_iter().find_map(|[one, other]| {
        let stem = first.strip_suffix(one).filter(|stem| second.strip_suffix(other) == Some(stem))?;
        let is_word = !stem.is_empty() && stem.chars().all(char::is_alphabetic);
        (is_word && (one == '1' || NOUNS.contains(&stem))).then_some(stem)
    })
}
