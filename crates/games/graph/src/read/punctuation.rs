//! Refusing the punctuation of another notation, which would pass for part of a name.

use grundy_core::{Budget, Cell, Result, Rows, Separators, Source, Span};

use super::line::{error_at, is_number};
use crate::Graph;

const QUOTE_IT: &str = "put the name in double quotes if it is meant so";

/// Refuses an unquoted name such as `(1`, `1->2` or `1:`.
pub(super) fn check_name(source: &Source, cell: &Cell<'_>) -> Result<()> {
    let name = &*cell.text;
    if cell.is_quoted || name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(());
    }
    let (message, remedy) = if cell.is_spreadsheet_error() {
        ("this cell holds a spreadsheet's error, not a name", "fix the cell")
    } else if has_unmatched_bracket(name) || name == "{}" {
        ("this bracket would become part of a name", "write one edge or set a line, without brackets")
    } else if name.matches('“').count() != name.matches('”').count() || is_open_quote(source, cell) {
        ("these quotes would become part of the names", "use straight double quotes")
    } else if ["->", "<-", "=>", "→", "←", "↔", "⟶"].iter().any(|arrow| name.contains(arrow)) || name == "--" {
        ("this arrow would become part of a name", "leave out the mark between the two names of an edge")
    } else if name.ends_with([':', '：']) {
        (
            "this colon would become part of a name",
            "remove labels, pass --graph-format adjacency for lists of neighbours",
        )
    } else if name == "|" || name.len() > 2 && name.bytes().all(|byte| b"-=_*|.".contains(&byte)) {
        ("this looks like a rule or a border, not a name", "remove it")
    } else {
        return Ok(());
    };
    Err(source.error(cell.span, message).hint(format!("{remedy}, or {QUOTE_IT}")))
}

/// Checks the first name of a file before anything trips over the quotes of `["a", "b"]`.
pub(super) fn check_first_name(rows: &Rows<'_>) -> Result<()> {
    let mut rows = rows.clone();
    let Some(line) = rows.next_line()?.filter(|line| line.starts_with(['(', '[', '{'])) else { return Ok(()) };
    rows.set_separators(if line.contains('"') { Separators::Any } else { Separators::NotSpaces });
    rows.next_filled_cell()?.map_or(Ok(()), |cell| check_name(rows.source(), &cell))
}

/// Refuses a line's only name if it is wrapped, as `[1]` is, or if a `#` has cut off what looks like more names.
pub(super) fn check_lone_name(source: &Source, cell: &Cell<'_>) -> Result<()> {
    if !cell.is_quoted && cell.text.starts_with(['(', '[', '{']) && cell.text.ends_with([')', ']', '}']) {
        let error = source.error(cell.span, "these brackets would become part of a name");
        return Err(error.hint(format!("leave out the brackets, or {QUOTE_IT}")));
    }
    match source.text().as_bytes()[cell.span.end as usize..] {
        [b' ' | b'\t', b'#', b'0'..=b'9', ..] | [b',' | b';', b'#', b'0'..=b'z', ..] => {
            let mark = Span { start: cell.span.end + 1, end: cell.span.end + 2 };
            let error = source.error(mark, "this `#` could start a comment, or belong to a name");
            Err(error.hint("put a space after the `#` of a comment, or put the name in double quotes"))
        }
        _ => Ok(()),
    }
}

/// Refuses `1:2,3` and `1 - 2`, which would pass for an edge at `1:2` and for one to `-` with a weight.
pub(super) fn check_edge(source: &Source, from: &Cell<'_>, to: &Cell<'_>, has_weight: bool) -> Result<()> {
    if [from, to].iter().all(|cell| cell.text == "-" && !cell.is_quoted) {
        let error = source.error(from.span.to(to.span), "these dashes could be a name, or stand for empty cells");
        return Err(error.hint(format!("remove the line, or {QUOTE_IT}")));
    }
    let is_mark = || !to.text.contains(char::is_alphanumeric) || to.text == "to" && is_number(&from.text);
    if has_weight && !to.is_quoted && is_mark() {
        let error = source.error(to.span, "this could be a name, or a mark between the two names of an edge");
        return Err(error.hint(format!("leave out the mark between the two names, or {QUOTE_IT}")));
    }
    let is_bullet = has_weight && matches!(&*from.text, "-" | "*" | "•");
    let is_angled = from.text.starts_with('<') && !from.text.ends_with('>') && to.text.ends_with('>');
    if !from.is_quoted && (is_bullet || is_angled) {
        let error = source.error(from.span, "this could be a name, or hold a bullet or a bracket");
        return Err(error.hint(format!("write only the two names of an edge, or {QUOTE_IT}")));
    }
    let is_label = |text: &str| text.len() == 1 || is_number(text);
    let has_colon = |cell: &Cell<'_>| cell.text.bytes().any(|byte| byte == b':');
    if has_colon(from) && !from.is_quoted && from.text.split(':').chain([&*to.text]).all(is_label) {
        let error = source.error(from.span, "this looks like a vertex with a list of its neighbours");
        return Err(error.hint(format!("pass --graph-format adjacency, or {QUOTE_IT}")));
    }
    Ok(())
}

/// Refuses the line of totals at the foot of a table.
pub(super) fn check_total(source: &Source, first: &Cell<'_>) -> Result<()> {
    if first.is_quoted || !["Total", "TOTAL", "Totals", "Grand Total"].contains(&&*first.text) {
        return Ok(());
    }
    let error = source.error(first.span, "this could be a name, or start a line of totals");
    Err(error.hint(format!("remove the line, or {QUOTE_IT}")))
}

/// Refuses a file without names that starts like `#1,#2`.
pub(super) fn check_empty_file(source: &Source) -> Result<()> {
    let line = source.text().trim_ascii_start().lines().next().unwrap_or_default();
    if line.split('#').skip(1).filter(|name| name.starts_with(char::is_alphanumeric)).nth(1).is_none() {
        return Ok(());
    }
    let error = error_at(source, line, "every line is a comment, as it starts with `#`");
    Err(error.hint("put a name that starts with `#` in double quotes"))
}

/// Lone names such as `1-2`, which are edges unless the rest of the file shows them to be names.
#[derive(Default)]
pub(super) struct JoinedNames {
    first: Option<Span>,
    count: usize,
}

impl JoinedNames {
    pub(super) fn note(&mut self, lone: &Cell<'_>) {
        if !lone.is_quoted && halves(&lone.text).is_some() {
            self.first.get_or_insert(lone.span);
            self.count += 1;
        }
    }

    pub(super) fn check(&self, source: &Source, graph: &Graph, budget: &Budget) -> Result<()> {
        let Some((span, (one, other))) = self.first.and_then(|span| Some((span, halves(source.slice(span))?))) else {
            return Ok(());
        };
        let mut meter = budget.meter();
        for end in graph.edges().iter().flat_map(|&(from, to)| [from, to]) {
            let name = graph.name(end);
            meter.add(2 + name.len() as u64 / 8)?;
            if halves(&name).is_some() {
                return Ok(());
            }
        }
        let is_vertex = |half: &str| half.len() == 1 || is_number(half) || graph.names().find(half).is_some();
        if !(is_vertex(one) && is_vertex(other) || self.count > graph.edges().len().max(1)) {
            return Ok(());
        }
        let remedy = match source.slice(span).contains(':') {
            true => "pass --graph-format adjacency for lists of neighbours",
            false => "put a space or a comma between the two names of an edge",
        };
        Err(source
            .error(span, "this could be an edge, or the name of a lone vertex")
            .hint(format!("{remedy}, or {QUOTE_IT}")))
    }
}

/// The text on both sides of a mark that people join the ends of an edge with.
fn halves(name: &str) -> Option<(&str, &str)> {
    let is_mark = |mark| matches!(mark, '-' | '–' | '—' | '−' | '|' | ':' | '/' | '>' | '<' | '=' | '~');
    let (one, other) = name.trim_matches(is_mark).split_once(is_mark)?;
    Some((one.trim(), other.trim_start_matches(is_mark).trim()))
}

fn has_unmatched_bracket(name: &str) -> bool {
    let step = |depth: usize, character| match character {
        '(' | '[' | '{' | '（' => Some(depth + 1),
        ')' | ']' | '}' | '）' => depth.checked_sub(1),
        _ => Some(depth),
    };
    name.chars().try_fold(0, step) != Some(0)
}

/// Whether the cell is the `'New` of `'New York'`.
fn is_open_quote(source: &Source, cell: &Cell<'_>) -> bool {
    let [open, close] = [['\'', '‘'], ['\'', '’']];
    let next_word = || source.text()[cell.span.end as usize..].strip_prefix(' ')?.split([' ', ',', '\n', '\t']).next();
    cell.text.starts_with(open) && !cell.text.ends_with(close) && next_word().is_some_and(|word| word.ends_with(close))
}
