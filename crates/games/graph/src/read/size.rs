//! A contest's header: the line `n` or `n m`.

use grundy_core::{Error, Result, Rows, Source, Span};

use super::line::{error_at, is_number};
use crate::Graph;

/// A declared number of vertices, and perhaps of edges.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) vertices: u64,
    pub(super) edges: Option<u64>,
    pub(super) span: Span,
}

impl Size {
    /// Reads the next line if it is one number or two.
    pub(super) fn read(rows: &mut Rows<'_>) -> Result<Option<Size>> {
        let mut ahead = rows.clone();
        let Some(line) = ahead.next_line()? else { return Ok(None) };
        let mut number = || Ok::<_, Error>(ahead.next_filled_cell()?.map(|cell| cell.text.parse::<u64>().ok()));
        let (Some(Some(vertices)), edges @ (None | Some(Some(_))), None) = (number()?, number()?, number()?) else {
            return Ok(None);
        };
        *rows = ahead;
        Ok(Some(Size { vertices, edges: edges.flatten(), span: rows.source().span_of(line) }))
    }

    /// How many of the lines that are left have several names, and how many there are in all, if their names fit this
    /// size: they are 1 to n, or 0 to n - 1, or no numbers at all. The first `columns` cells of a line are names.
    pub(super) fn count_lines(&self, rows: &Rows<'_>, columns: usize) -> Result<Option<(u64, u64)>> {
        let (mut rows, mut long_lines, mut lines) = (rows.clone(), 0, 0);
        let (mut has_zero, mut has_last, mut has_numbers, mut has_words) = (false, false, false, false);
        while rows.next_line()?.is_some() {
            lines += 1;
            for column in 0..columns {
                let Some(cell) = rows.next_filled_cell()? else { break };
                long_lines += u64::from(column == 1);
                match cell.text.trim_end_matches(':').parse::<u64>() {
                    Ok(number) if number <= self.vertices => {
                        has_numbers = true;
                        has_zero |= number == 0;
                        has_last |= number == self.vertices;
                    }
                    Err(_) if !is_number(&cell.text) && self.vertices > 1 => has_words = true,
                    _ => return Ok(None),
                }
                if has_zero && has_last || has_numbers && has_words {
                    return Ok(None);
                }
            }
        }
        Ok(Some((long_lines, lines)))
    }

    /// Whether the edge list that is left fits this size.
    pub(super) fn fits_edges(&self, rows: &Rows<'_>) -> Result<bool> {
        let Some((edges, _)) = self.count_lines(rows, 2)? else { return Ok(false) };
        // A lone `1` may be a vertex or a size: the graph is the same.
        Ok(self.edges.map_or(self.vertices != 1, |declared| declared == edges))
    }

    /// The error for a line that fits as a size, and could also be `data`, such as `an edge`.
    pub(super) fn ambiguity(&self, source: &Source, data: &str) -> Error {
        source
            .error(self.span, format!("the first line could be a header with the graph's size, or {data}"))
            .hint(format!("pass --header if it gives the size, or --no-header if it is {data}"))
    }

    pub(super) fn vertex_count(&self, source: &Source) -> Result<u32> {
        u32::try_from(self.vertices).ok().filter(|&count| count <= Graph::MAX_VERTICES).ok_or_else(|| {
            source.error(self.span, format!("a graph may have at most {} vertices", Graph::MAX_VERTICES))
        })
    }

    /// Refuses a file whose edges, however they are counted, are not as many as it declares.
    pub(super) fn check_edges(&self, source: &Source, counts: &[usize]) -> Result<()> {
        match self.edges {
            Some(declared) if !counts.iter().any(|&count| count as u64 == declared) => {
                let message = format!("the header declares {declared} edges, but the file has {}", counts[0]);
                Err(source.error(self.span, message))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses `n m` above m edges where the file holds more than the graph: a third number beside them, as in `n m s`, or
/// after the edges a `0 0` or a lone number with more below it.
pub(super) fn refuse_contest_input(rows: &Rows<'_>) -> Result<()> {
    let numbers = |rows: &mut Rows<'_>| -> Result<[Option<u64>; 3]> {
        let mut next = || Ok::<_, Error>(rows.next_filled_cell()?.and_then(|cell| cell.text.parse().ok()));
        Ok([next()?, next()?, next()?])
    };
    let mut ahead = rows.clone();
    let Some(first) = ahead.next_line()? else { return Ok(()) };
    let [Some(vertices), Some(edges @ 2..), third] = numbers(&mut ahead)? else { return Ok(()) };
    for _ in 0..edges {
        ahead.next_line()?;
        if !numbers(&mut ahead)?[..2].iter().all(|end| end.is_some_and(|end| end <= vertices)) {
            return Ok(());
        }
    }
    let holds_more = match (ahead.next_line()?, numbers(&mut ahead)?) {
        (None, _) => third.is_some(),
        (_, [Some(_), None, None]) => ahead.next_line()?.is_some() && numbers(&mut ahead)?[1].is_some(),
        (_, after) => after[..2] == [Some(0); 2] && ahead.next_line()?.is_none(),
    };
    let message = "the first line could be the header of a contest's input that holds more than the graph, or an edge";
    let hint = "keep only `n m` and the edges and pass --header, or pass --no-header if it is an edge";
    if holds_more { Err(error_at(rows.source(), first, message).hint(hint)) } else { Ok(()) }
}
