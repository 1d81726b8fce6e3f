//! Drawing a case afresh.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::format::{Content, Item, Shape, Size};

use super::form::{Domain, Form};
use super::{Draft, HEAVIEST};
use crate::interval::{Interval, saturated};
use crate::layout::{columns, content_exprs, is_graph, is_spanning};
use crate::patterns::{Graph, Pattern, Sequence};

/// Where sizes and lone numbers lie within the scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    /// Anywhere.
    Any,
    /// Mostly near the top.
    Large,
    /// At the top, and a random list has both ends of its range.
    Top,
    /// Sizes at the top, and other numbers at the bottom.
    LeastValues,
}

/// How to draw a case.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub fill: Fill,
    /// The pattern of each name, of which a lone number makes no use.
    pub patterns: Vec<Pattern>,
}

/// The patterns that suit an item, the commoner ones repeated.
pub(crate) fn patterns_of(item: &Item) -> Vec<Pattern> {
    let sequences = match item.content {
        _ if item.sizes.is_empty() => &[Sequence::Random],
        Content::Letters(_) => Sequence::OF_WORDS,
        _ => Sequence::OF_NUMBERS,
    };
    let sequences = sequences.iter().copied().map(Pattern::Sequence);
    let others = if item.shapes.contains(&Shape::Tree) { &[] } else { Graph::OTHERS };
    let graphs = Graph::TREES.iter().chain(others).copied().map(Pattern::Graph);
    match is_graph(item) {
        true => graphs.collect(),
        false if looks_like_edges(item) => graphs.chain(sequences.step_by(4)).collect(),
        false => sequences.collect(),
    }
}

/// Whether its rows start with two numbers that an earlier name bounds.
fn looks_like_edges(item: &Item) -> bool {
    let is_vertex = |it: &Item| matches!(&it.content, Content::Numbers(_, most) if most.as_int().is_none());
    match (&item.sizes[..], columns(item)) {
        (_, [first, second, ..]) => [first, second].iter().all(|it| it.sizes.is_empty() && is_vertex(it)),
        ([_, Size::Exact(width)], _) => is_vertex(item) && matches!(width.as_int().map(saturated), Some(2 | 3)),
        _ => false,
    }
}

impl Draft<'_> {
    /// Draws every name that is not fixed. A promise is repaired as soon as its names are there, so that one about
    /// sizes is met before anything of those sizes is made.
    pub fn draw(&mut self, recipe: &Recipe) -> Result<()> {
        for name in self.free_names() {
            self.redraw(name, recipe.patterns[name], recipe.fill)?;
            self.repair(name..name + 1)?;
        }
        Ok(())
    }

    pub(super) fn redraw(&mut self, name: usize, pattern: Pattern, fill: Fill) -> Result<()> {
        let item = self.layout.items[name];
        let value = self.drawn(item, pattern, fill)?;
        self.frame[name] = self.fitted(item, value)?;
        Ok(())
    }

    /// A value that may yet lack the item's shapes.
    fn drawn(&mut self, item: &Item, pattern: Pattern, fill: Fill) -> Result<Value> {
        let form = self.form(item)?;
        if item.sizes.is_empty() {
            let window = self.window(item, &form.domain, 1)?;
            return Ok(form.domain.at(self.lone_number(item.slot, &window, fill)));
        }
        let count = form.lists.first().map(|&lengths| self.length(lengths, fill, HEAVIEST));
        self.pay(count.unwrap_or(0))?;
        match (pattern, count) {
            (_, Some(0)) => Ok(Value::list([])),
            (Pattern::Graph(graph), Some(count)) => self.graph(item, &form, graph, count),
            (Pattern::Graph(_), None) => self.lines(item, &form, Sequence::Random, None, fill),
            (Pattern::Sequence(sequence), _) => match form.domain {
                Domain::Rows(columns) => self.rows(columns, vec![Vec::new(); count.unwrap_or(0)], sequence),
                _ => self.lines(item, &form, sequence, count, fill),
            },
        }
    }

    fn lone_number(&mut self, slot: usize, window: &Interval, fill: Fill) -> Int {
        let (is_size, rng) = (self.layout.is_size.get(slot) == Some(&true), &mut self.rng);
        let earlier = self.frame[..slot].get(rng.usize(..slot.max(1))).and_then(Value::as_int);
        match (fill, earlier) {
            (Fill::LeastValues, _) if !is_size => window.least.clone(),
            (Fill::Top | Fill::LeastValues, _) => window.most.clone(),
            (Fill::Large, _) if is_size && rng.u8(..5) > 0 => window.nearest(&window.most - rng.u8(..3) / 2),
            (Fill::Large, _) if rng.u8(..4) == 0 => window.near_the_top(rng),
            (_, Some(earlier)) if rng.u8(..5) == 0 => window.akin_to(earlier, rng),
            _ => window.varied(rng),
        }
    }

    /// A length within the scale, and if possible no greater than `room`.
    fn length(&mut self, (least, most): (usize, usize), fill: Fill, room: usize) -> usize {
        let top = most.min(least.saturating_add(self.room.scale.sizes as usize)).min(room).max(least);
        match fill {
            _ if top == least => top,
            Fill::Top | Fill::LeastValues => top,
            Fill::Large if self.rng.u8(..5) > 0 => top - self.rng.usize(..3) / 2,
            _ => self.rng.usize(least..=top),
        }
    }

    /// A list or a word, or `count` of either.
    fn lines(
        &mut self,
        item: &Item,
        form: &Form<'_>,
        sequence: Sequence,
        count: Option<usize>,
        fill: Fill,
    ) -> Result<Value> {
        let inner =
            if let Domain::Words(_, lengths) = form.domain { Some(lengths) } else { form.lists.get(1).copied() };
        let (rows, fill_of_rows) =
            (count.unwrap_or(1), if count.is_some() && fill == Fill::Large { Fill::Any } else { fill });
        let lengths = match inner {
            Some(lengths) => Vec::from_iter((0..rows).map(|_| self.length(lengths, fill_of_rows, HEAVIEST / 2 / rows))),
            None => vec![rows],
        };
        let total = lengths.iter().fold(0, |total: usize, length| total.saturating_add(*length));
        self.pay(total)?;
        let mut points = match total {
            0 => Vec::new(),
            _ => {
                let window =
                    self.window(item, &form.domain, if inner.is_some() { rows.max(lengths[0]) } else { rows })?;
                let is_a_table = lengths.len() > 1 && (2..=4).contains(&lengths[0]) && total == rows * lengths[0];
                let width = if is_a_table && self.rng.bool() { lengths[0] } else { 1 };
                self.points(sequence, (total / width, width), &window, fill)
            }
        }
        .into_iter();
        let mut lines = lengths.iter().map(|&length| {
            let points = points.by_ref().take(length);
            match &form.domain {
                Domain::Words(letters, _) => Value::text(points.map(|point| letters[saturated(&point)])),
                domain => Value::list(points.map(|point| domain.at(point))),
            }
        });
        Ok(if count.is_some() && inner.is_some() { Value::list(lines) } else { lines.next().expect("there is one") })
    }

    /// The cells of a table by rows, each column of which has the pattern on its own.
    fn points(
        &mut self,
        sequence: Sequence,
        (height, width): (usize, usize),
        window: &Interval,
        fill: Fill,
    ) -> Vec<Int> {
        let mut columns = Vec::from_iter((0..width).map(|_| sequence.numbers(height, window, &mut self.rng)));
        if fill == Fill::Top && sequence == Sequence::Random {
            columns[0][self.rng.usize(..height)] = window.least.clone();
            columns[0][self.rng.usize(..height)] = window.most.clone();
        }
        if width == 1 {
            return columns.swap_remove(0);
        }
        (0..height * width).map(|cell| std::mem::take(&mut columns[cell % width][cell / width])).collect()
    }

    fn graph(&mut self, item: &Item, form: &Form<'_>, graph: Graph, count: usize) -> Result<Value> {
        let vertices = self.vertices(item)?;
        Draft::allows_edges(item, vertices.count(), count)?;
        let order = if is_spanning(item) { vertices.count() } else { vertices.count().min(2 * count) };
        self.pay(count.saturating_mul(form.lists.get(1).map_or(2, |lengths| lengths.0)))?;
        let mut edges = graph.edges(order, count, &mut self.rng);
        let mut labels = Vec::from_iter((0..order).map(|vertex| vertex * (vertices.count() / order)));
        match self.rng.u8(..4) {
            0 => labels.reverse(),
            // Edges that have to ascend would lose the pattern.
            1 | 2 if !item.shapes.contains(&Shape::Acyclic) => self.rng.shuffle(&mut labels),
            _ => {}
        }
        if self.rng.bool() {
            self.rng.shuffle(&mut edges);
        }
        let (are_mixed, mut rows) = (is_graph(item) && self.rng.bool(), Vec::with_capacity(count));
        for (a, b) in edges {
            let (a, b) = if are_mixed && self.rng.bool() { (b, a) } else { (a, b) };
            rows.push(self.oriented(item, (labels[a], labels[b]), &vertices)?.to_vec());
        }
        if let Domain::Rows(columns) = form.domain {
            let sequence = Sequence::OF_NUMBERS[self.rng.usize(..Sequence::OF_NUMBERS.len())];
            return self.rows(columns, rows, sequence);
        }
        for row in &mut rows {
            row.resize_with(form.lists[1].0, || Value::Int(vertices.uniform(&mut self.rng)));
        }
        Ok(Value::list(rows.into_iter().map(Value::list)))
    }

    /// Completes rows of a record, which are equally long so far.
    fn rows(&mut self, columns: &[Item], mut rows: Vec<Vec<Value>>, sequence: Sequence) -> Result<Value> {
        for column in columns.iter().skip(rows[0].len()) {
            let reads_its_row = |slot| slot >= self.layout.items.len();
            if !column.sizes.is_empty()
                || content_exprs(column).iter().flat_map(|it| it.free_slots()).any(reads_its_row)
            {
                // Fitting the row draws what is missing.
                rows.iter_mut().for_each(|row| row.push(Value::Bool(false)));
                continue;
            }
            let domain = self.form(column)?.domain;
            let points = sequence.numbers(rows.len(), &self.window(column, &domain, 1)?, &mut self.rng);
            rows.iter_mut().zip(points).for_each(|(row, point)| row.push(domain.at(point)));
        }
        Ok(Value::list(rows.into_iter().map(Value::list)))
    }

    /// A random value for some levels of lists. A row is left to be drawn as it is fitted.
    pub(super) fn random(&mut self, item: &Item, lists: &[(usize, usize)], domain: &Domain<'_>) -> Result<Value> {
        if let [lengths, inner @ ..] = lists {
            let length = self.length(*lengths, Fill::Any, HEAVIEST);
            self.pay(length)?;
            return Ok(Value::list((0..length).map(|_| self.random(item, inner, domain)).collect::<Result<Vec<_>>>()?));
        }
        self.meter.add(20)?;
        Ok(match domain {
            Domain::Rows(_) => Value::list([]),
            Domain::Words(_, (_, 0)) => Value::text([]),
            Domain::Words(letters, lengths) => {
                let (length, window) = (self.length(*lengths, Fill::Any, HEAVIEST), self.window(item, domain, 26)?);
                self.pay(length)?;
                Value::text((0..length).map(|_| letters[saturated(&window.uniform(&mut self.rng))]))
            }
            _ => domain.at(self.window(item, domain, 26)?.uniform(&mut self.rng)),
        })
    }
}
