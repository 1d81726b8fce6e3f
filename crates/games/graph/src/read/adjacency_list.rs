//! Adjacency lists: a vertex and its neighbours a line, as `1: 2 3` or as NetworkX's `1 2 3`.

use grundy_core::{Budget, Cell, Error, Result, Rows, Separators, Source};
use rustc_hash::FxHashSet;

use super::builder::{Edges, Vertices};
use super::heading::{self, Header};
use super::line::{FIRST_LINES, Line, error_at, gap, is_comment, is_number};
use super::name_reader::NameReader;
use super::punctuation::{self, JoinedNames};
use super::size::Size;
use crate::Graph;

pub(super) fn read(source: &Source, header: Header, budget: &Budget) -> Result<Graph> {
    let mut rows = Rows::new(source, budget).with_comments(is_comment);
    punctuation::check_first_name(&rows)?;
    let has_colons = has_colons(&rows)?;
    let size = read_header(&mut rows, header, has_colons)?;
    read_lists(rows, size, has_colons)
}

/// Whether `lines` lines that read as weighted edges on `vertices` vertices also read as the lists of a whole graph:
/// every vertex has one, and some are empty or every edge is in two.
pub(super) fn is_complete(rows: &Rows<'_>, lines: usize, vertices: usize) -> Result<bool> {
    if lines != vertices {
        return Ok(false);
    }
    let (mut ahead, mut heads) = (rows.clone(), NameReader::new(rows.source(), rows.budget()));
    let mut has_empty_list = false;
    while ahead.next_line()?.is_some() {
        let Some(head) = ahead.next_filled_cell()? else { continue };
        heads.intern(&head.text)?;
        has_empty_list |= ahead.next_filled_cell()?.is_none();
    }
    if heads.len() != lines {
        return Ok(false);
    }
    match read_lists(rows.clone(), None, false) {
        Ok(graph) => Ok(graph.vertex_count() == lines && (has_empty_list || graph.is_undirected())),
        Err(Error::Input(_)) => Ok(false),
        Err(stop) => Err(stop),
    }
}

/// Whether a colon follows the vertex that starts a line. In `10:30 11:00` it is part of a name.
fn has_colons(rows: &Rows<'_>) -> Result<bool> {
    let (mut rows, mut all_have_one) = (rows.clone(), true);
    for index in 0..FIRST_LINES {
        let Some(line) = rows.next_line()? else { break };
        let unquoted = line.strip_prefix('"').map_or(line, |rest| rest.split_once('"').map_or("", |parts| parts.1));
        let unquoted = unquoted.split('"').next().unwrap_or_default();
        if unquoted.contains(": ") || unquoted.contains(":\t") || unquoted.ends_with(':') {
            return Ok(true);
        }
        // A header may come first.
        all_have_one &=
            unquoted.matches(':').count() == 1 || index == 0 && !line.contains(':') && Line::peek(&rows)?.is_some();
    }
    Ok(all_have_one)
}

fn read_header(rows: &mut Rows<'_>, header: Header, has_colons: bool) -> Result<Option<Size>> {
    if header == Header::Absent {
        return Ok(None);
    }
    let mut below = rows.clone();
    let size = Size::read(&mut below)?;
    let heading = if size.is_some() { 0 } else { heading::length(rows, usize::MAX)? };
    if header == Header::Present {
        heading::skip(rows, heading.max(1))?;
        return Ok(size);
    }
    match size {
        // A lone `1` above one line is a vertex as well as a size.
        Some(size) if has_colons || size.vertices > 1 && fits(&size, &below)? => {
            Err(size.ambiguity(rows.source(), "a vertex and its neighbours"))
        }
        _ if heading > 0 => Err(heading::ambiguity(rows, "a vertex and its neighbours")),
        _ => Ok(None),
    }
}

fn fits(size: &Size, rows: &Rows<'_>) -> Result<bool> {
    Ok(size.count_lines(rows, usize::MAX)?.is_some_and(|(_, lines)| lines == size.vertices))
}

fn read_lists(mut rows: Rows<'_>, size: Option<Size>, has_colons: bool) -> Result<Graph> {
    let source = rows.source();
    let (mut vertices, mut edges) = (Vertices::below(size, &rows)?, Edges::new(source, rows.budget()));
    let (mut joined, mut has_list) = (JoinedNames::default(), FxHashSet::default());
    while let Some(line) = rows.next_line()? {
        let Some(head) = read_head(&mut rows, has_colons)? else { continue };
        let from = vertices.read(&head)?;
        // METIS files have a header too, and leave out the vertex that a line is about.
        if size.is_some() && !has_list.insert(from) {
            let error = source.error(head.span, "this vertex has a list already");
            return Err(error.hint("start each line with the vertex whose neighbours it lists"));
        }
        let (mut previous, mut has_spaces, mut has_commas) = (None, false, false);
        while let Some(cell) = rows.next_filled_cell()? {
            if previous.is_none() && !cell.is_quoted && matches!(&*cell.text, "->" | "--" | "→") {
                continue;
            }
            if let Some(before) = previous.replace(cell.span).or((!has_colons).then_some(head.span)) {
                let is_spaces = gap(source, before, cell.span).bytes().all(|byte| byte == b' ');
                has_spaces |= is_spaces && !cell.is_quoted && !is_number(source.slice(before));
                has_commas |= !is_spaces;
            }
            edges.push(from, vertices.read(&cell)?, head.span.start)?;
        }
        if has_spaces && has_commas {
            return Err(error_at(source, line, "a space on this line could separate two names, or be part of one")
                .hint("put a name that holds a space in double quotes, or use one separator throughout"));
        }
        if previous.is_none() && !has_colons {
            punctuation::check_lone_name(source, &head)?;
            joined.note(&head);
        }
    }
    let listed = edges.len();
    edges.merge_reverses()?;
    if let Some(size) = size {
        size.check_edges(source, &[edges.len(), listed])?;
    }
    let graph = vertices.into_graph(edges)?;
    joined.check(source, &graph, rows.budget())?;
    Ok(graph)
}

/// Reads the vertex that a line is about, and its colon.
fn read_head<'a>(rows: &mut Rows<'a>, has_colons: bool) -> Result<Option<Cell<'a>>> {
    rows.set_separators(if has_colons { Separators::Only(b':') } else { Separators::Any });
    let head = rows.next_filled_cell()?;
    rows.set_separators(Separators::Any);
    match head {
        Some(head) if has_colons && !head.is_quoted && head.text.contains([' ', '\t', ',', ';']) => {
            let error = rows.source().error(head.span, "expected one name and then a colon, as on the other lines");
            Err(error.hint("put a name that holds a space in double quotes, and start a caption with `#`"))
        }
        head => Ok(head),
    }
}
