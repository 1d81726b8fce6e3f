//! Second thoughts on the order of a position's options.
//!
//! An option's own options, and what the table knows of them, foretell its cost better than its effort does. To look
//! that far costs a node for each option, so it is done only once a pass has spent many times as much.

use std::hash::Hash;

use super::children::{PLAIN_WEIGHT, weight};
use super::{Halt, Part, Pass, Prover, SHARED_DEPTH, Shared};
use crate::facts::Goal;

impl<P: Clone + Eq + Hash> Prover<'_, P> {
    /// Returns to the first position on the line whose pass is due for review, and sorts its children afresh.
    /// The facts about the line must be in the table, so that no work is lost.
    pub(super) fn review_if_due(&mut self, shared: &Shared<P>) -> Result<(), Halt> {
        // A long line would be dear to find again.
        if self.frames.len() > SHARED_DEPTH {
            return Ok(());
        }
        let is_due = |pass: Pass| self.nodes - pass.started > pass.allowed;
        let Some(depth) = self.frames.iter().position(|frame| is_due(frame.pass)) else { return Ok(()) };
        let frame = &self.frames[depth];
        let (mark, target, Pass { started, allowed, .. }) = (frame.mark, frame.target, frame.pass);
        let is_searching = !frame.goal.is_met(frame.facts) && frame.ceiling != Some(target);
        if !is_searching {
            return Ok(());
        }
        self.unwind_to(depth + 1, shared);
        self.children.line_up(mark, target);
        // The pass starts again even if a full table cuts the review short.
        self.frames[depth].pass = Pass { started, allowed, ..Pass::default() };
        for place in 0.. {
            let Some(child) = self.children.queued(mark, place) else { break };
            if self.children.refresh(mark, child, shared.table).is_none()
                && let Some((part, Goal::Is(value))) = self.children.question(mark, child, target)
            {
                let cost = self.forecast(&part.clone(), value, shared)?;
                self.children.set_cost(mark, place, cost);
            }
        }
        self.children.sort(mark);
        self.frames[depth].pass.allowed = 4 * (self.nodes - started);
        Ok(())
    }

    /// How dear it should be to learn whether `part` has `value`. The weights were fitted to node counts of Cram.
    fn forecast(&mut self, part: &Part<P>, value: u32, shared: &Shared<P>) -> Result<u32, Halt> {
        let facts = self.expand(part, Goal::Is(value), shared)?;
        shared.table.learn(&part.position, part.code, facts).ok_or(Halt::Full)?;
        if Goal::Is(value).is_met(facts) {
            return Ok(0);
        }
        let mark = self.children.mark();
        self.children.extend(&mut self.options, self.game, shared.table)?;
        self.children.line_up(mark, value);
        let count = self.children.costs(mark).len() as f64;
        let typical = self.children.costs(mark).map(f64::from).sum::<f64>() / count.max(1.0);
        self.children.truncate(mark);
        let (own, plain) = (f64::from(weight(facts, value, self.children.rare)), f64::from(PLAIN_WEIGHT));
        // Square roots are exact on every processor, so node counts are too.
        let breadth = (count + 2.0).sqrt().sqrt();
        Ok(((typical + plain) * breadth * (own / plain).sqrt()) as u32)
    }
}
