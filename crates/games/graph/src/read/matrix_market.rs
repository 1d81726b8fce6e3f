//! Matrix Market files: a banner, a line `rows columns entries`, and then one entry a line.

use grundy_core::{Budget, Result, Rows, Source};

use super::builder::{Edges, Vertices};
use super::line::{Line, error_at};
use super::size::Size;
use crate::Graph;

pub(super) fn has_banner(source: &Source) -> bool {
    let start = source.text().trim_ascii_start().trim_start_matches('%');
    start.get(.."MatrixMarket ".len()).is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket "))
}

pub(super) fn read(source: &Source, budget: &Budget) -> Result<Graph> {
    let banner = source.text().trim_ascii_start().lines().next().unwrap_or_default();
    let says = |word: &str| banner.split_ascii_whitespace().take(5).any(|said| said.eq_ignore_ascii_case(word));
    if !says("coordinate") {
        let error = error_at(source, banner, "only the coordinate form of Matrix Market is read");
        return Err(error.hint("save the matrix as a sparse one"));
    }
    let mut rows = Rows::new(source, budget).with_comments(|line| line.starts_with('%'));
    let size = read_size(&mut rows, banner)?;
    let (mut vertices, mut edges) = (Vertices::numbered(source, &size)?, Edges::new(source, budget));
    while let Some(line) = rows.next_line()? {
        let (Some(row), Some(column)) = (rows.next_filled_cell()?, rows.next_filled_cell()?) else {
            return Err(error_at(source, line, "an entry starts with its row and its column"));
        };
        edges.push(vertices.read(&row)?, vertices.read(&column)?, row.span.start)?;
    }
    size.check_edges(source, &[edges.len()])?;
    edges.merge_reverses()?;
    if !says("general") {
        edges.set_undirected();
    }
    vertices.into_graph(edges)
}

fn read_size(rows: &mut Rows<'_>, banner: &str) -> Result<Size> {
    let (source, line) = (rows.source(), Line::read(rows)?);
    let text = line.as_ref().map_or(banner, |line| line.text);
    let numbers: Vec<_> = line.iter().flat_map(Line::filled).map(|number| number.parse::<u64>().ok()).collect();
    match numbers[..] {
        [Some(vertices), Some(columns), edges @ Some(_)] if vertices == columns => {
            Ok(Size { vertices, edges, span: source.span_of(text) })
        }
        _ => Err(error_at(source, text, "expected the size of a square matrix, as `rows columns entries`")),
    }
}
