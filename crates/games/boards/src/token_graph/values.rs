//! The generalised Grundy values of a directed graph that may have cycles.
//!
//! Round k gives the value k to a vertex that has no move to a k, once each of its moves to a vertex without a value can
//! be answered by a move to a k. A vertex that ends the round with neither the value nor a move to it never gets one.

use grundy_core::{Budget, Meter, MexSet, Result};
use grundy_graph::{Adjacency, Graph};

/// In place of a value, while the vertex may still get one.
const OPEN: u32 = u32::MAX;
/// In place of a value, for good.
const INFINITE: u32 = u32::MAX - 1;

/// The value of every vertex.
#[derive(Debug)]
pub(super) struct Values {
    pub successors: Adjacency,
    values: Vec<u32>,
    /// How many vertices got their value before this one.
    order: Vec<u32>,
}

impl Values {
    pub fn new(graph: &Graph, budget: &Budget) -> Result<Values> {
        let count = graph.vertex_count();
        budget.reserve(40 * count + 8 * graph.edges().len())?;
        let (successors, predecessors) = (graph.successors(budget)?, graph.predecessors(budget)?);
        let mut rounds = Rounds {
            unvalued_moves: (0..count as u32).map(|vertex| successors.of(vertex).len() as u32).collect(),
            result: Values { successors, values: vec![OPEN; count], order: vec![0; count] },
            predecessors: &predecessors,
            open: (0..count as u32).collect(),
            unanswered: vec![0; count],
            reaches: vec![OPEN; count],
            early: Vec::new(),
            valued: 0,
            meter: budget.meter(),
        };
        let mut value = 0;
        while !rounds.open.is_empty() {
            let played = rounds.play(value);
            played.map_err(|stop| stop.reached(|| format!("{} of {count} vertices have a value", rounds.valued)))?;
            value += 1;
        }
        Ok(rounds.result)
    }

    /// `None` if the value is infinite.
    pub fn of(&self, vertex: u32) -> Option<u32> {
        Some(self.values[vertex as usize]).filter(|&value| value < INFINITE)
    }

    /// Fraenkel's counter. From a lost position, the winner can answer any move so that the tokens' counters add up to
    /// less than before: a move that raises a value is undone by one to an earlier vertex of the old value, and a move
    /// that lowers a value is answered by lowering another.
    pub fn counter(&self, vertex: u32) -> i64 {
        self.of(vertex).map_or(0, |value| i64::from(value) << 32 | i64::from(self.order[vertex as usize]))
    }
}

struct Rounds<'a> {
    result: Values,
    predecessors: &'a Adjacency,
    /// The vertices that may still get a value.
    open: Vec<u32>,
    /// For each vertex, its moves to vertices without a value.
    unvalued_moves: Vec<u32>,
    /// Those among them that have no answer yet in this round.
    unanswered: Vec<u32>,
    /// The last round whose value the vertex has a move to.
    reaches: Vec<u32>,
    /// By value, the vertices that got it before its round.
    early: Vec<Vec<u32>>,
    valued: u32,
    meter: Meter,
}

impl Rounds<'_> {
    fn play(&mut self, value: u32) -> Result<()> {
        self.meter.add(self.open.len() as u64)?;
        self.meter.budget().progress("vertices", self.valued.into(), Some(self.reaches.len() as u64));
        self.spread(value)?;
        for &vertex in &self.open {
            let slot = &mut self.result.values[vertex as usize];
            if *slot == OPEN && self.reaches[vertex as usize] != value {
                *slot = INFINITE;
            }
        }
        self.settle()?;
        self.open.retain(|&vertex| self.result.values[vertex as usize] == OPEN);
        Ok(())
    }

    /// Gives `value` to every open vertex that is due it, working back from those that have it.
    fn spread(&mut self, value: u32) -> Result<()> {
        let mut seeds = self.early.get_mut(value as usize).map(std::mem::take).unwrap_or_default();
        for &vertex in &self.open {
            self.unanswered[vertex as usize] = self.unvalued_moves[vertex as usize];
        }
        // After the first round, `settle` leaves no open vertex without unvalued moves.
        if value == 0 {
            seeds.extend(self.open.iter().filter(|&&vertex| self.unanswered[vertex as usize] == 0));
            seeds.iter().try_for_each(|&vertex| self.assign(vertex, 0))?;
        }
        let mut answered = Vec::new();
        seeds.iter().try_for_each(|&vertex| self.mark_predecessors(vertex, value, &mut answered))?;
        let (predecessors, mut next) = (self.predecessors, 0);
        while let Some(&target) = answered.get(next) {
            next += 1;
            self.meter.add(predecessors.of(target).len() as u64 + 1)?;
            for &vertex in predecessors.of(target) {
                if self.result.values[vertex as usize] != OPEN || self.reaches[vertex as usize] == value {
                    continue;
                }
                self.unanswered[vertex as usize] -= 1;
                if self.unanswered[vertex as usize] == 0 {
                    self.assign(vertex, value)?;
                    self.mark_predecessors(vertex, value, &mut answered)?;
                }
            }
        }
        Ok(())
    }

    /// Notes that the predecessors of `target` have a move to `value`, and lists those without a value that had none.
    fn mark_predecessors(&mut self, target: u32, value: u32, answered: &mut Vec<u32>) -> Result<()> {
        for &vertex in self.predecessors.of(target) {
            if self.result.of(vertex).is_none() && std::mem::replace(&mut self.reaches[vertex as usize], value) != value
            {
                answered.push(vertex);
            }
        }
        self.meter.add(self.predecessors.of(target).len() as u64 + 1)
    }

    /// Gives the plain mex to each open vertex whose moves all lead to values. This finishes an acyclic graph.
    fn settle(&mut self) -> Result<()> {
        let is_ready = |rounds: &Self, vertex: u32| {
            rounds.unvalued_moves[vertex as usize] == 0 && rounds.result.values[vertex as usize] == OPEN
        };
        let mut ready: Vec<_> = self.open.iter().copied().filter(|&vertex| is_ready(self, vertex)).collect();
        let mut seen = MexSet::default();
        while let Some(vertex) = ready.pop() {
            // A repeated edge may list a vertex twice.
            if self.result.values[vertex as usize] != OPEN {
                continue;
            }
            for &next in self.result.successors.of(vertex) {
                seen.insert(self.result.values[next as usize].into());
            }
            let value = seen.take_mex() as usize;
            self.assign(vertex, value as u32)?;
            self.early.resize(self.early.len().max(value + 1), Vec::new());
            self.early[value].push(vertex);
            ready.extend(self.predecessors.of(vertex).iter().filter(|&&before| is_ready(self, before)));
        }
        Ok(())
    }

    fn assign(&mut self, vertex: u32, value: u32) -> Result<()> {
        (self.result.values[vertex as usize], self.result.order[vertex as usize]) = (value, self.valued);
        self.valued += 1;
        self.predecessors.of(vertex).iter().for_each(|&before| self.unvalued_moves[before as usize] -= 1);
        self.meter.add(self.predecessors.of(vertex).len() as u64 + 1)
    }
}
