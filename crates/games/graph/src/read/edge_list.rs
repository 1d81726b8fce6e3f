//! Edge lists: one edge or lone vertex a line, perhaps with weights, titles or a contest's header.

use grundy_core::{Budget, Cell, Error, Result, Rows, Separators, Source};

use super::builder::{Edges, Vertices};
use super::heading::{self, Header};
use super::line::{Line, all_names, error_at, gap, is_comment, is_number, spaced_cell};
use super::punctuation::{self, JoinedNames};
use super::size::{self, Size};
use super::titles::{self, Columns, Titles};
use super::{adjacency_list, matrix};
use crate::Graph;

const ADJACENCY_HINT: &str = "pass --graph-format adjacency if a line lists a vertex and its neighbours";

pub(super) fn read(source: &Source, header: Header, budget: &Budget) -> Result<Graph> {
    let mut rows = Rows::new(source, budget).with_comments(is_comment);
    punctuation::check_first_name(&rows)?;
    if let Some(graph) = matrix::read(&rows)? {
        return Ok(graph);
    }
    let graph = match titles::read(&mut rows, header)? {
        Some(Titles::Table(columns)) => read_table(rows, &columns)?,
        Some(Titles::Pair { text, is_reversed }) => read_lines(rows, None, Some(text), is_reversed)?,
        None => {
            let size = read_header(&mut rows, header)?;
            read_lines(rows, size, None, false)?
        }
    };
    // KONECT states the kind of graph in its first comment.
    let first_line = source.text().lines().next().unwrap_or_default();
    match first_line.split_ascii_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["%", "sym"] => Ok(graph.undirected()),
        ["%", "bip"] => {
            Err(error_at(source, first_line, "the two columns of a bipartite file number different vertices")
                .hint("give the vertices of one column other names, and remove this line"))
        }
        _ => Ok(graph),
    }
}

/// Reads past a size, a caption or unknown titles, if `header` says that there is one.
fn read_header(rows: &mut Rows<'_>, header: Header) -> Result<Option<Size>> {
    if header == Header::Absent {
        return Ok(None);
    }
    let (source, mut below) = (rows.source(), rows.clone());
    let size = Size::read(&mut below)?;
    let heading = if size.is_some() { 0 } else { heading::length(rows, 2)? };
    if header == Header::Unstated {
        size::refuse_contest_input(rows)?;
        return match size {
            Some(size) if size.fits_edges(&below)? => {
                Err(size.ambiguity(source, if size.edges.is_some() { "an edge" } else { "a lone vertex" }))
            }
            Some(Size { vertices: 1, edges: None, span })
                if next_size(&below)?.is_some_and(|size| size.vertices > 2) =>
            {
                Err(source
                    .error(span, "the first line could be a contest's number of graphs, or a lone vertex")
                    .hint("remove it and pass --header, or pass --no-header if it is a vertex"))
            }
            _ if heading > 0 => Err(heading::ambiguity(rows, "part of the graph")),
            _ => Ok(None),
        };
    }
    if size.is_some() {
        *rows = below;
        return Ok(size);
    }
    let first = Line::read(&mut below)?.ok_or_else(|| source.error(Default::default(), "there is no header line"))?;
    let is_title = |name: &str| first.filled().take(2).any(|title| title == name);
    let are_titles = first.text.contains(char::is_alphabetic) && Line::peek(&below)?.is_some();
    if heading == 0 && !(are_titles && all_names(&below, 2, |name| !is_title(name))?) {
        let message = "a header is the number of vertices and perhaps of edges, a caption, or column titles";
        return Err(error_at(source, first.text, message).hint("leave out --header if this line is an edge"));
    }
    heading::skip(rows, heading.max(1))?;
    match next_size(rows)? {
        Some(size) => {
            let error = source.error(size.span, "this line could be the graph's size, or part of the graph");
            Err(error.hint("start the lines above it with `#`, and then choose with --header or --no-header"))
        }
        _ => Ok(None),
    }
}

/// The next line, if it fits those after it as their size.
fn next_size(rows: &Rows<'_>) -> Result<Option<Size>> {
    let mut below = rows.clone();
    let Some(size) = Size::read(&mut below)? else { return Ok(None) };
    Ok(size.fits_edges(&below)?.then_some(size))
}

fn read_lines(mut rows: Rows<'_>, size: Option<Size>, titles: Option<&str>, is_reversed: bool) -> Result<Graph> {
    let (source, start) = (rows.source(), rows.clone());
    // Numbers with a space between them are an edge, whatever follows.
    let spaced = spaced_cell(&rows, &[',', ';', '\t', '，', '；'])?;
    if spaced.is_some_and(|cell| source.slice(cell).contains(char::is_alphabetic)) {
        rows.set_separators(Separators::NotSpaces);
    }
    let (mut vertices, mut edges) = (Vertices::below(size, &rows)?, Edges::new(source, rows.budget()));
    let (mut joined, mut first_edge, mut lines) = (JoinedNames::default(), None, 0);
    // In a table, `San Marino` on a line of its own is more likely a vertex than an edge.
    let is_separator = |character| matches!(character, ',' | ';' | '\t');
    let (has_table_titles, mut has_table_line, mut two_words) =
        (titles.is_some_and(|it| it.contains(is_separator)), false, None);
    while let Some(line) = rows.next_line()? {
        let Some(from) = rows.next_filled_cell()? else { continue };
        if titles.is_some_and(|titles| titles::is_repeat(line, titles)) {
            continue;
        }
        titles.map_or(Ok(()), |_| punctuation::check_total(source, &from))?;
        lines += 1;
        let one = vertices.read(&from)?;
        let Some(to) = rows.next_filled_cell()? else {
            punctuation::check_lone_name(source, &from)?;
            joined.note(&from);
            continue;
        };
        let other = vertices.read(&to)?;
        let weights = count_weights(&mut rows, line, &from, &to)?;
        punctuation::check_edge(source, &from, &to, weights > 0)?;
        if gap(source, from.span, to.span).contains(is_separator) {
            has_table_line = true;
        } else if (has_table_titles || line.ends_with(is_separator)) && !from.is_quoted && !is_number(&from.text) {
            two_words.get_or_insert(line);
        }
        let (_, expected) = *first_edge.get_or_insert((line, weights));
        if weights > 0 && titles.is_some() {
            return Err(too_many_columns(source, line));
        }
        if weights != expected {
            let message = format!("this line has {} columns, and the first edge has {}", weights + 2, expected + 2);
            let hint = format!(
                "give every edge a weight or none; pass --header if the first line is the graph's size; \
                 {ADJACENCY_HINT}"
            );
            return Err(error_at(source, line, message).hint(hint));
        }
        let (one, other) = if is_reversed { (other, one) } else { (one, other) };
        edges.push(one, other, from.span.start)?;
    }
    if let Some(line) = two_words.filter(|_| has_table_line) {
        let error = error_at(source, line, "this could be one name or two, as the other lines have another separator");
        return Err(error.hint("put a name that holds a space in double quotes, or use one separator throughout"));
    }
    if let Some(size) = size {
        size.check_edges(source, &[edges.len()])?;
    }
    let graph = vertices.into_graph(edges)?;
    joined.check(source, &graph, rows.budget())?;
    match first_edge {
        Some((line, 2..)) if lines == 1 && !line.ends_with('}') => {
            let error = error_at(source, line, "this could be several edges, or one with weights");
            Err(error.hint(format!("write one edge a line, or {ADJACENCY_HINT}")))
        }
        Some((line, 1..)) if size.is_none() && adjacency_list::is_complete(&start, lines, graph.vertex_count())? => {
            let error = error_at(source, line, "this could be an edge with a weight, or a vertex with its neighbours");
            Err(error.hint(format!("{ADJACENCY_HINT}, or add a line of titles such as `source target weight`")))
        }
        _ => Ok(graph),
    }
}

/// Reads the columns after an edge's two names, which must be numbers or NetworkX's `{...}`.
#[inline]
fn count_weights(rows: &mut Rows<'_>, line: &str, from: &Cell<'_>, to: &Cell<'_>) -> Result<usize> {
    let (source, mut previous, mut count) = (rows.source(), to.span, 0);
    let separator = |gap: &str| gap.chars().find(|character| !character.is_whitespace());
    while let Some(cell) = rows.next_filled_cell()? {
        if cell.text.starts_with('{') && line.trim_end_matches([',', ';', '"']).ends_with('}') {
            return Ok(count + 1);
        }
        let before = gap(source, previous, cell.span);
        // With another separator, as in `1,2 2,3`, the line holds several edges.
        let is_column = separator(before) == separator(gap(source, from.span, to.span));
        let is_fraction = !is_column && count > 0 && before == ",";
        if !(is_weight(&cell.text) && (is_column || is_fraction)) {
            punctuation::check_name(source, &cell)?;
            return Err(too_many_names(source, line, to));
        }
        (previous, count) = (cell.span, count + usize::from(is_column));
    }
    Ok(count)
}

/// Whether the text is a number, however a spreadsheet has dressed it.
fn is_weight(text: &str) -> bool {
    let is_dressing = |character| matches!(character, '.' | ',' | '\'' | ' ' | '%' | '$' | '€' | '£' | '-' | '−' | '+');
    let inner = text.trim_matches(is_dressing);
    let is_grouped = |character: char| character.is_ascii_digit() || matches!(character, '.' | ',' | '\'' | ' ');
    !inner.is_empty() && inner.chars().all(is_grouped) || text.parse::<f64>().is_ok()
}

fn too_many_names(source: &Source, line: &str, second: &Cell<'_>) -> Error {
    let hint = match second.text.contains(char::is_alphanumeric) {
        false => "leave out the mark between the two names".to_owned(),
        true => format!(
            "write one edge a line, put a name that holds a space or a comma in double quotes, and start a caption \
             with `#`; other columns need titles, as in `source,target,label`; {ADJACENCY_HINT}"
        ),
    };
    error_at(source, line, "an edge has two vertex names and perhaps a weight, and this line has more").hint(hint)
}

fn too_many_columns(source: &Source, line: &str) -> Error {
    error_at(source, line, "this line has more columns than there are titles")
        .hint("give every column a title, row numbers too, and put a name that holds a separator in double quotes")
}

/// Reads the lines below three or more titles.
fn read_table(mut rows: Rows<'_>, columns: &Columns<'_>) -> Result<Graph> {
    let source = rows.source();
    let (mut vertices, mut edges) = (Vertices::named(source, None, rows.budget()), Edges::new(source, rows.budget()));
    let mut is_undirected = None;
    rows.set_separators(columns.separators);
    while let Some(line) = rows.next_line()? {
        if titles::is_repeat(line, columns.text) {
            continue;
        }
        let (mut from, mut to, mut says_undirected, mut count) = (None, None, false, 0);
        while let Some(cell) = rows.next_cell()? {
            if count == 0 {
                punctuation::check_total(source, &cell)?;
            }
            match count {
                _ if cell.text.is_empty() => {}
                column if column == columns.from => from = Some(cell),
                column if column == columns.to => to = Some(cell),
                column if column >= columns.count => return Err(too_many_columns(source, line)),
                column if Some(column) == columns.direction => {
                    says_undirected = cell.text.eq_ignore_ascii_case("undirected")
                }
                _ => {}
            }
            count += 1;
        }
        // A short line may have another separator, or lack any of its cells.
        let is_short = count < columns.count && (columns.separators == Separators::Any && count > 1 || to.is_none());
        match (from, to) {
            (Some(from), Some(to)) if !is_short || columns.to.max(columns.from) == 1 => {
                if *is_undirected.get_or_insert(says_undirected) != says_undirected {
                    let error = error_at(source, line, "the table mixes directed and undirected edges");
                    return Err(
                        error.hint("write an undirected edge as two directed ones, or remove the `Type` column")
                    );
                }
                punctuation::check_edge(source, &from, &to, false)?;
                edges.push(vertices.read(&from)?, vertices.read(&to)?, source.span_of(line).start)?;
            }
            (Some(lone), None) | (None, Some(lone)) if count > 1 && !is_short || is_one_word(&lone, line) => {
                punctuation::check_lone_name(source, &lone)?;
                vertices.read(&lone)?;
            }
            _ => {
                let error = error_at(source, line, "this line does not fill the columns that the titles name");
                return Err(error.hint("use the separator of the titles, and start a note with `#`"));
            }
        }
    }
    if is_undirected == Some(true) {
        edges.set_undirected();
    }
    vertices.into_graph(edges)
}

fn is_one_word(cell: &Cell<'_>, line: &str) -> bool {
    (cell.is_quoted || !cell.text.contains([' ', ',', ';', '\t']))
        && (cell.span.end - cell.span.start) as usize == line.len()
}
