//! Lists of edges: their vertices, their shapes, and how to mend those.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::format::{Item, Shape};
use rustc_hash::FxHashSet;

use super::{Draft, impossible};
use crate::interval::{Interval, saturated};
use crate::layout::{columns, is_spanning};

/// The places of its ends among the vertices.
pub(super) type Edge = (usize, usize);

/// Which vertices are joined so far.
struct Components(Vec<usize>);

impl Components {
    fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// The components of a graph, and the indices of the edges that close a cycle.
    fn of(order: usize, edges: &[Edge]) -> (Components, Vec<usize>) {
        let mut all = Components((0..order).collect());
        let closes_a_cycle = |&index: &usize| {
            let (a, b) = (all.root(edges[index].0), all.root(edges[index].1));
            all.0[a.max(b)] = a.min(b);
            a == b
        };
        let spare = (0..edges.len()).filter(closes_a_cycle).collect();
        (all, spare)
    }
}

fn undirected((a, b): Edge) -> Edge {
    (a.min(b), a.max(b))
}

fn ends(row: &Value) -> (&Int, &Int) {
    let mut numbers = row.numbers();
    numbers.next().zip(numbers.next()).expect("the checker lets only rows of two numbers be edges")
}

fn edges(rows: &[Value], vertices: &Interval) -> Vec<Edge> {
    let place = |vertex: &Int| saturated(&(vertices.nearest(vertex.clone()) - &vertices.least));
    rows.iter().map(ends).map(|(a, b)| (place(a), place(b))).collect()
}

impl Draft<'_> {
    /// All that an end of an edge may be.
    pub(super) fn vertices(&mut self, item: &Item) -> Result<Interval> {
        let [first, second, ..] = columns(item) else { return Ok(self.form(item)?.domain.range()) };
        let own = self.form(first)?.domain.range();
        let mut all = own.clone();
        for end in [own.least, own.most] {
            self.frame[first.slot] = Value::Int(end);
            let other = self.form(second)?.domain.range();
            if !other.is_empty() {
                all = Interval::new(all.least.min(other.least), all.most.max(other.most));
            }
        }
        Ok(all)
    }

    pub(super) fn keeps_graph(&mut self, item: &Item, rows: &[Value]) -> Result<bool> {
        let vertices = self.vertices(item)?;
        let (order, mut seen) = (vertices.count(), FxHashSet::default());
        let is_connected = || {
            order <= rows.len() + 1 && rows.len() - Components::of(order, &edges(rows, &vertices)).1.len() + 1 >= order
        };
        Ok(item.shapes.iter().all(|shape| match shape {
            Shape::Acyclic => rows.iter().map(ends).all(|(a, b)| a < b),
            Shape::Simple => rows.iter().map(ends).all(|(a, b)| a != b && seen.insert((a.min(b), a.max(b)))),
            Shape::Connected => is_connected(),
            Shape::Tree => rows.len() + 1 == order && is_connected(),
            _ => true,
        }))
    }

    /// Refuses a number of edges that the shapes rule out.
    pub(super) fn allows_edges(item: &Item, order: usize, count: usize) -> Result<()> {
        let pairs = order.saturating_mul(order.saturating_sub(1)) / 2;
        let allows = |shape: &Shape| match shape {
            Shape::Tree => count + 1 == order,
            Shape::Connected => count + 1 >= order,
            Shape::Simple => count <= pairs,
            Shape::Acyclic => count == 0 || pairs > 0,
            _ => true,
        };
        match item.shapes.iter().all(allows) && (order > 0 || count == 0) {
            true => Ok(()),
            false => Err(impossible("no graph of that shape has so many edges and vertices")),
        }
    }

    /// Moves as few edges as it takes to give a graph its shapes.
    pub(super) fn mend_graph(&mut self, item: &Item, rows: &mut [Value]) -> Result<()> {
        let vertices = self.vertices(item)?;
        let (order, has) = (vertices.count(), |shape| item.shapes.contains(&shape));
        Draft::allows_edges(item, order, rows.len())?;
        let before = edges(rows, &vertices);
        let (mut edges, mut seen) = (before.clone(), FxHashSet::default());
        if has(Shape::Simple) || has(Shape::Acyclic) {
            for edge in &mut edges {
                while edge.0 == edge.1 || has(Shape::Simple) && !seen.insert(undirected(*edge)) {
                    self.meter.add(3)?;
                    *edge = (self.rng.usize(..order), self.rng.usize(..order));
                }
            }
        }
        if is_spanning(item) {
            let (mut components, mut spare) = Components::of(order, &edges);
            // A root is the least vertex of its component, so all before it are joined by the time that it is.
            for root in (1..order).filter(|&vertex| components.root(vertex) == vertex) {
                edges[spare.pop().expect("there are edges enough")] = (self.rng.usize(..root), root);
            }
        }
        for ((row, edge), before) in rows.iter_mut().zip(edges).zip(before) {
            let edge = if has(Shape::Acyclic) { undirected(edge) } else { edge };
            if edge != before {
                let mut items = row.as_list().unwrap_or_default().to_vec();
                items[..2].clone_from_slice(&self.oriented(item, edge, &vertices)?);
                *row = Value::list(items);
            }
        }
        Ok(())
    }

    /// The ends of an edge, swapped if the columns of a record want that.
    pub(super) fn oriented(&mut self, item: &Item, (a, b): Edge, vertices: &Interval) -> Result<[Value; 2]> {
        let mut ends = [a, b].map(|place| Value::Int(&vertices.least + place));
        if !self.keeps_row(columns(item), &ends)? {
            ends.reverse();
        }
        Ok(ends)
    }
}
