//! Second thoughts on the order of a position's options.
//!
//! An option's own options, and what the table knows of them, foretell its cost better than its effort does. To look
//! that far costs a node for each option, so it is done only once a pass has spent many times as much.

use std::hash::Hash;

use super::{Child, Halt, Part, Pass, Prover, SHARED_DEPTH, Shared, sort_by_effort};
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
        let (first_child, target, started) = (frame.first_child, frame.target, frame.pass.started);
        let is_searching = !frame.goal.is_met(frame.facts) && frame.ceiling != Some(target);
        if !is_searching {
            return Ok(());
        }
        self.unwind_to(depth + 1, shared);
        for index in first_child..self.children.len() {
            let facts = self.children[index].refresh(&self.parts, shared.table);
            let Child { nimber, start, end, .. } = self.children[index];
            if end == start + 1 && !facts.rules_out(target ^ nimber) {
                self.children[index].effort = self.forecast(&self.parts[start].clone(), target ^ nimber, shared)?;
            }
        }
        sort_by_effort(&mut self.children[first_child..]);
        let allowed = 4 * (self.nodes - started);
        self.frames[depth].pass = Pass { cursor: first_child, started, allowed, ..Pass::default() };
        Ok(())
    }

    /// How dear it should be to learn whether `part` has `value`. The weights were fitted to node counts of Cram.
    fn forecast(&mut self, part: &Part<P>, value: u32, shared: &Shared<P>) -> Result<u32, Halt> {
        let facts = self.expand(part, Goal::Is(value), shared)?;
        shared.table.learn(&part.position, part.code, facts).ok_or(Halt::Full)?;
        if Goal::Is(value).is_met(facts) {
            return Ok(0);
        }
        let (first_child, first_part) = (self.children.len(), self.parts.len());
        self.stack_options();
        let mut efforts: Vec<_> = (self.children.drain(first_child..))
            .filter_map(|mut child| {
                let facts = child.refresh(&self.parts, shared.table);
                (child.start < child.end && (child.end > child.start + 1 || !facts.rules_out(value ^ child.nimber)))
                    .then_some(child.effort)
            })
            .collect();
        self.parts.truncate(first_part);
        efforts.sort_unstable();
        let easiest = &efforts[..efforts.len().div_ceil(3)];
        let typical = easiest.iter().map(|&effort| f64::from(effort)).sum::<f64>() / easiest.len().max(1) as f64;
        let smaller_values = (facts.floor()..value).take(16).filter(|&smaller| !facts.rules_out(smaller)).count();
        // Square roots are exact on every processor, so node counts are too.
        let breadth = (efforts.len() as f64).sqrt().sqrt();
        Ok(((typical + 16.0) * breadth * (1.0 + 0.04 * smaller_values as f64)) as u32)
    }
}
