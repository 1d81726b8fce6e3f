//! Canonical forms of positions, and the moves that they show to win.

use grundy_core::{Int, Result};
use grundy_rules::{Partizan, Ply, Position, State};
use grundy_values::{CanonicalForm, Form, Sum};

use super::Solver;
use crate::goal::Goal;

/// A position as the sum of its parts' values, so that a move is judged without going through the other parts.
pub(crate) struct ValuedPosition(Partizan, Sum);

impl Solver<'_> {
    fn settle_forms(&mut self, partizan: Partizan, positions: &[Position]) -> Result<()> {
        let missing = self.store.partizan(partizan).missing(positions, self.limits.accepts);
        if missing.is_empty() { Ok(()) } else { self.settle(Goal::Forms(partizan, missing)).map(drop) }
    }

    fn terms_of(&mut self, partizan: Partizan, position: &Position) -> Result<Vec<(Form, Int)>> {
        self.settle_forms(partizan, std::slice::from_ref(position))?;
        Ok(self.store.partizan(partizan).terms(position, &mut self.evidence))
    }

    pub fn forms_of(&mut self, partizan: Partizan, positions: &[Position]) -> Result<Vec<CanonicalForm>> {
        self.settle_forms(partizan, positions)?;
        let (values, meter) = (self.store.partizan(partizan), &mut self.budget.meter());
        let form = |position| {
            let terms = values.terms(position, &mut self.evidence);
            values.total(terms, meter).and_then(|total| values.forms.export(total, meter))
        };
        positions.iter().map(form).collect()
    }

    /// `None` unless the value of every part is known.
    pub fn valued(&mut self, position: &Position) -> Result<Option<ValuedPosition>> {
        let Some(partizan) = self.rules.convention().partizan() else { return Ok(None) };
        let (values, sureness) =
            (self.store.partizan(partizan), self.evidence.status().max(grundy_core::Status::Proved));
        if !position.present().all(|(part, _)| values.has(part, sureness)) {
            return Ok(None);
        }
        let terms = values.terms(position, &mut self.evidence);
        Ok(Some(ValuedPosition(partizan, values.extended(Sum::default(), &terms, &mut self.budget.meter())?)))
    }

    /// Whether a move of the part at index `term` wins.
    pub fn wins_by_forms(&mut self, valued: &ValuedPosition, state: &State, term: usize, ply: &Ply) -> Result<bool> {
        let ValuedPosition(partizan, sum) = valued;
        let moved = self.terms_of(*partizan, &state.position.terms[term].0.clone().into())?;
        let mut change = self.terms_of(*partizan, &ply.result)?;
        change.extend(moved.into_iter().map(|(form, copies)| (form, -copies)));
        let (values, meter) = (self.store.partizan(*partizan), &mut self.budget.meter());
        let after = values.extended(sum.clone(), &change, meter)?;
        values.mover_wins(&after, 1 - state.mover, meter).map(|wins| !wins)
    }
}
