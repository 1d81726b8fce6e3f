//! DIMACS: a line `p edge n m`, and then `e u v` for an edge or `a u v` for an arc.

use grundy_core::{Budget, Result, Rows, Source};

use super::builder::{Edges, Vertices};
use super::line::{error_at, is_number};
use super::size::Size;
use crate::Graph;

pub(super) fn is_comment(line: &str) -> bool {
    line.strip_prefix(['c', 'C']).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)) || line.starts_with('%')
}

pub(super) fn read(source: &Source, budget: &Budget) -> Result<Graph> {
    let mut rows = Rows::new(source, budget).with_comments(is_comment);
    let size = read_problem(&mut rows)?;
    let (mut vertices, mut edges) = (Vertices::numbered(source, &size)?, Edges::new(source, budget));
    let mut has_arcs = None;
    while let Some(line) = rows.next_line()? {
        let Some(first) = rows.next_filled_cell()? else { continue };
        let (is_arc, from) = match &*first.text {
            "e" | "E" => (false, rows.next_filled_cell()?),
            "a" | "A" => (true, rows.next_filled_cell()?),
            // Weights and coordinates of vertices, and the parameters of a generator.
            "n" | "N" | "v" | "V" | "d" | "D" | "x" | "X" => continue,
            // The PACE challenges leave out the `e`.
            text if is_number(text) => (false, Some(first)),
            "p" | "P" => return Err(error_at(source, line, "a second graph starts here").hint("keep one graph a file")),
            _ => return Err(error_at(source, line, "a line of a DIMACS graph starts with `e`, `a`, `n` or `c`")),
        };
        let (Some(from), Some(to)) = (from, rows.next_filled_cell()?) else {
            return Err(error_at(source, line, "an edge has two vertices"));
        };
        while let Some(weight) = rows.next_filled_cell()? {
            if !is_number(&weight.text) {
                return Err(source.error(weight.span, "only numbers may follow an edge").hint("write one edge a line"));
            }
        }
        if *has_arcs.get_or_insert(is_arc) != is_arc {
            return Err(error_at(source, line, "the file mixes edges and arcs").hint("use only `e` or only `a`"));
        }
        edges.push(vertices.read(&from)?, vertices.read(&to)?, source.span_of(line).start)?;
    }
    let listed = edges.len();
    if has_arcs != Some(true) {
        edges.merge_reverses()?;
        edges.set_undirected();
    }
    // Published benchmarks count an edge once or twice, whether they list it once or twice.
    let twice = if has_arcs == Some(true) { listed } else { 2 * listed };
    size.check_edges(source, &[listed, edges.len(), twice])?;
    vertices.into_graph(edges)
}

fn read_problem(rows: &mut Rows<'_>) -> Result<Size> {
    let source = rows.source();
    let line = rows.next_line()?.unwrap_or(source.text());
    let mut words = Vec::new();
    while let Some(cell) = rows.next_filled_cell()?.filter(|_| words.len() < 5) {
        words.push(cell.text);
    }
    if let [p, kind, vertices, edges] = &words[..]
        && p.eq_ignore_ascii_case("p")
        && !kind.ends_with("cnf")
        && let (Ok(vertices), Ok(edges)) = (vertices.parse(), edges.parse())
    {
        return Ok(Size { vertices, edges: Some(edges), span: source.span_of(line) });
    }
    Err(error_at(source, line, "a DIMACS graph starts with its numbers of vertices and edges, as in `p edge 5 4`")
        .hint("add that line, or name the file's format with --graph-format"))
}
