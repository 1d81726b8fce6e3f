//! Collecting the vertices and edges that a reader finds, within a budget.

use std::sync::Arc;

use grundy_core::{Budget, Cell, Error, Meter, Result, Rows, Source};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::name_reader::NameReader;
use super::size::Size;
use crate::graph::{Directions, Origin};
use crate::{Graph, Names};

/// The edges of a file, and where each is written.
pub(super) struct Edges<'a> {
    source: &'a Source,
    ends: Vec<(u32, u32)>,
    starts: Vec<u32>,
    directions: Directions,
    meter: Meter,
}

impl<'a> Edges<'a> {
    pub(super) fn new(source: &'a Source, budget: &Budget) -> Edges<'a> {
        Edges { source, ends: Vec::new(), starts: Vec::new(), directions: Directions::Forward, meter: budget.meter() }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds an edge that is written at the byte `start`.
    #[inline]
    pub(super) fn push(&mut self, from: u32, to: u32, start: u32) -> Result<()> {
        const BATCH: usize = 1 << 17;
        self.meter.add(4)?;
        if self.len().is_multiple_of(BATCH) && self.len() > 0 {
            // Adjacency lists count their arcs, two for an edge, in 32 bits.
            if self.len() + BATCH >= 1 << 31 {
                return Err(Error::out_of_reach("the graph has more than two billion edges"));
            }
            self.meter.budget().reserve(12 * BATCH)?;
            self.meter.budget().progress("bytes read", start.into(), Some(self.source.text().len() as u64));
        }
        self.ends.push((from, to));
        self.starts.push(start);
        Ok(())
    }

    pub(super) fn set_undirected(&mut self) {
        self.directions = Directions::Both;
    }

    /// Makes one edge that leads both ways of each edge that is listed from both of its ends.
    pub(super) fn merge_reverses(&mut self) -> Result<()> {
        const NONE: u32 = u32::MAX;
        let count = self.len();
        self.meter.budget().reserve(32 * count)?;
        // For each pair of ends, a stack of the edges that still wait for their reverse, linked through `below`.
        let mut waiting = FxHashMap::with_capacity_and_hasher(count / 2, FxBuildHasher);
        let (mut below, mut both_ways, mut one_way) = (Vec::new(), Vec::new(), 0);
        for edge in 0..count {
            self.meter.add(8)?;
            let ((from, to), kept) = (self.ends[edge], both_ways.len());
            if let Some(top) = waiting.get_mut(&(to, from)).filter(|top| from != to && **top != NONE) {
                both_ways[*top as usize] = true;
                *top = below[*top as usize];
                one_way -= 1;
                continue;
            }
            below.push(waiting.insert((from, to), kept as u32).unwrap_or(NONE));
            both_ways.push(false);
            one_way += usize::from(from != to);
            (self.ends[kept], self.starts[kept]) = ((from, to), self.starts[edge]);
        }
        self.ends.truncate(both_ways.len());
        self.starts.truncate(both_ways.len());
        if self.len() < count {
            self.directions = if one_way == 0 { Directions::Both } else { Directions::Mixed(Arc::new(both_ways)) };
        }
        Ok(())
    }

    pub(super) fn into_graph(self, names: Names) -> Graph {
        Graph::new(names, self.ends, self.directions, Some(Origin { source: self.source.clone(), starts: self.starts }))
    }
}

/// The vertices of a file of cells.
pub(super) enum Vertices<'a> {
    /// Any names, and perhaps a header that says how many.
    Named(Box<NameReader<'a>>, Option<Size>),
    /// 1 to n, or 0 to n - 1 if a 0 occurs. Where neither 0 nor n occurs, only the name of one lone vertex differs.
    Numbered { source: &'a Source, count: u32, has_zero: bool, has_last: bool },
}

impl<'a> Vertices<'a> {
    pub(super) fn named(source: &'a Source, size: Option<Size>, budget: &Budget) -> Vertices<'a> {
        Vertices::Named(Box::new(NameReader::new(source, budget)), size)
    }

    pub(super) fn numbered(source: &'a Source, size: &Size) -> Result<Vertices<'a>> {
        Ok(Vertices::Numbered { source, count: size.vertex_count(source)?, has_zero: false, has_last: false })
    }

    /// The vertices of the lines that are left, below a header if there is one.
    pub(super) fn below(size: Option<Size>, rows: &Rows<'a>) -> Result<Vertices<'a>> {
        let has_words =
            rows.clone().next_line()?.is_some_and(|line| line.trim_matches('"').starts_with(char::is_alphabetic));
        match size {
            Some(size) if !has_words => Vertices::numbered(rows.source(), &size),
            _ => Ok(Vertices::named(rows.source(), size, rows.budget())),
        }
    }

    /// The vertex in a cell, to be given to [`Edges::push`].
    #[inline]
    pub(super) fn read(&mut self, cell: &Cell<'_>) -> Result<u32> {
        let (source, count, has_zero, has_last) = match self {
            Vertices::Named(names, _) => return names.read(cell),
            Vertices::Numbered { source, count, has_zero, has_last } => (source, *count, has_zero, has_last),
        };
        if let Some(number) = cell.text.parse::<u32>().ok().filter(|&number| number <= count) {
            *has_zero |= number == 0;
            *has_last |= number == count;
            if !(*has_zero && *has_last) {
                return Ok(number);
            }
        }
        let error =
            source.error(cell.span, format!("this is not one of the {count} vertices that the header declares"));
        Err(match count {
            0 => error,
            _ => error.hint(format!("the names are 1 to {count}, or else 0 to {}", count - 1)),
        })
    }

    pub(super) fn into_graph(self, mut edges: Edges<'_>) -> Result<Graph> {
        let names = match self {
            Vertices::Named(names, Some(size)) if size.vertices != names.len() as u64 => {
                let message =
                    format!("the header declares {} vertices, but the file names {}", size.vertices, names.len());
                return Err(edges.source.error(size.span, message));
            }
            Vertices::Named(names, _) => names.finish()?,
            Vertices::Numbered { count, has_zero: true, .. } => Names::numbered_from(0, count),
            Vertices::Numbered { count, .. } => {
                edges.ends.iter_mut().for_each(|edge| *edge = (edge.0 - 1, edge.1 - 1));
                Names::numbered(count)
            }
        };
        Ok(edges.into_graph(names))
    }
}
