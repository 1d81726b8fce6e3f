//! Adjacency matrices, which would pass for edges with weights.

use grundy_core::{Cell, Result, Rows, Separators};

use super::builder::Edges;
use super::line::{error_at, is_number};
use super::name_reader::NameReader;
use crate::{Graph, Names};

/// A way to read the lines that are left as a square of numbers.
struct Layout<'a> {
    body: Rows<'a>,
    side: usize,
    /// Stands before the first title of a column.
    titles: Option<Rows<'a>>,
    /// Whether each row starts with the title of its column.
    has_row_titles: bool,
}

/// The graph, if the lines that are left are a matrix: a square of zeros and ones, or one with a diagonal of zeros.
pub(super) fn read(rows: &Rows<'_>) -> Result<Option<Graph>> {
    let (source, mut first) = (rows.source(), rows.clone());
    let Some(line) = first.next_line()? else { return Ok(None) };
    for layout in layouts(rows, first, line)? {
        let Some(is_binary) = layout.classify()? else { continue };
        if is_binary || layout.has_row_titles {
            return layout.graph().map(Some);
        }
        if layout.titles.is_none() {
            return Err(error_at(source, line, "this could be a matrix of weights, or edges with weights")
                .hint("write a matrix in zeros and ones, or add a line of titles such as `source target weight`"));
        }
    }
    Ok(None)
}

fn layouts<'a>(rows: &Rows<'a>, mut first: Rows<'a>, line: &str) -> Result<Vec<Layout<'a>>> {
    // Titles may hold spaces.
    let is_table = line.contains([',', ';', '\t']) && line.contains(char::is_alphabetic);
    first.set_separators(if is_table { Separators::NotSpaces } else { Separators::Any });
    let (mut ahead, mut width) = (first.clone(), 1);
    let Some(corner) = ahead.next_filled_cell()? else { return Ok(Vec::new()) };
    let after_corner = ahead.clone();
    // A square this wide would not fit in the file.
    let widest = rows.source().text().len().isqrt() + 1;
    while width <= widest && !ahead.next_filled_cell()?.is_none_or(|cell| cell.text.starts_with('{')) {
        width += 1;
    }
    let layout = |body: &Rows<'a>, side, titles: Option<&Rows<'a>>, has_row_titles| Layout {
        body: body.clone(),
        side,
        titles: titles.cloned(),
        has_row_titles,
    };
    let mut layouts = vec![layout(&first, width, Some(&first), true), layout(rows, width, None, false)];
    match corner.text.parse() {
        Ok(side) if width == 1 => layouts.push(layout(&first, side, None, false)),
        _ if !is_number(&corner.text) => layouts
            .extend([layout(&first, width - 1, Some(&after_corner), true), layout(&first, width, Some(&first), false)]),
        _ => {}
    }
    // Two columns are an edge list, and so are `0 1 1` and `1 0 1` below two titles.
    layouts
        .retain(|layout| layout.side > 2 || layout.side == 2 && layout.has_row_titles && line.starts_with([',', ';']));
    Ok(layouts)
}

impl<'a> Layout<'a> {
    /// Shows `visit` each row, column, value and cell, and tells whether all of them fit the layout and suit `visit`.
    fn walk(&self, mut visit: impl FnMut(usize, usize, f64, &Cell<'a>) -> Result<bool>) -> Result<bool> {
        let (mut rows, mut titles) = (self.body.clone(), self.titles.clone().filter(|_| self.has_row_titles));
        for row in 0..self.side {
            if rows.next_line()?.is_none() {
                return Ok(false);
            }
            if let Some(titles) = &mut titles
                && rows.next_filled_cell()?.map(|cell| cell.text) != titles.next_filled_cell()?.map(|cell| cell.text)
            {
                return Ok(false);
            }
            for column in 0..self.side {
                let Some(cell) = rows.next_filled_cell()? else { return Ok(false) };
                match cell.text.parse() {
                    Ok(value) if visit(row, column, value, &cell)? => {}
                    _ => return Ok(false),
                }
            }
            if rows.next_filled_cell()?.is_some() {
                return Ok(false);
            }
        }
        Ok(rows.next_line()?.is_none())
    }

    /// If this is a matrix, whether it holds only zeros and ones.
    fn classify(&self) -> Result<Option<bool>> {
        let (mut is_binary, mut has_zero_diagonal) = (true, true);
        let fits = self.walk(|row, column, value, _| {
            is_binary &= value == 0.0 || value == 1.0;
            has_zero_diagonal &= row != column || value == 0.0;
            // Below titles alone, only the diagonal tells a matrix from `source,target,weight`.
            Ok(has_zero_diagonal || is_binary && (self.has_row_titles || self.titles.is_none()))
        })?;
        Ok(fits.then_some(is_binary))
    }

    fn graph(&self) -> Result<Graph> {
        let (source, budget) = (self.body.source(), self.body.budget());
        let mut edges = Edges::new(source, budget);
        self.walk(|row, column, value, cell| {
            if !(value >= 0.0 && value.is_finite()) {
                let error = source.error(cell.span, "this entry of the matrix could mean an edge, or none");
                return Err(error.hint("write 0 where there is no edge, and a positive number where there is one"));
            }
            if value > 0.0 {
                edges.push(row as u32, column as u32, cell.span.start)?;
            }
            Ok(true)
        })?;
        edges.merge_reverses()?;
        let Some(mut titles) = self.titles.clone() else {
            return Ok(edges.into_graph(Names::numbered(self.side as u32)));
        };
        let mut names = NameReader::new(source, budget);
        for column in 0..self.side {
            if let Some(title) = titles.next_filled_cell()?
                && names.read(&title)? as usize != column
            {
                return Err(source.error(title.span, "two columns of this matrix have the same name"));
            }
        }
        Ok(edges.into_graph(names.finish()?))
    }
}
