//! Canonical forms of positions, and the moves that they show to win.

use std::collections::BTreeSet;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result, Status};
use grundy_generalise::{FormFamily, FormLaw};
use grundy_rules::{Interpreter, Part, Partizan, Ply, Position, State};
use grundy_values::{CanonicalForm, Form, Sum};

use super::{Solver, keeping_back};
use crate::goal::Goal;
use crate::legal_move::LegalMove;
use crate::policy;
use crate::store::PartizanValues;

/// A position as the sum of its parts' values, so that a move is judged without going through the other parts.
pub(crate) struct ValuedPosition(Partizan, Sum);

impl Solver<'_> {
    fn settle_forms(&mut self, partizan: Partizan, positions: &[Position]) -> Result<()> {
        let Some(missing) = self.missing_forms(partizan, positions)? else { return Ok(()) };
        self.settle(Goal::Forms(partizan, missing, self.limits.accepts)).map(drop)
    }

    /// The parts that had no value, unless known laws give them all one.
    fn missing_forms(&mut self, partizan: Partizan, positions: &[Position]) -> Result<Option<Arc<[Part]>>> {
        let (sureness, values) = (self.sureness(), self.store.partizan(partizan));
        let missing = values.missing(positions, sureness);
        let is_read = missing.is_empty() || values.read_by_laws(&missing, sureness, &self.budget)?.is_none();
        Ok((!is_read).then_some(missing))
    }

    /// The weakest forms that can be used without a try at surer ones.
    fn sureness(&self) -> Status {
        let is_conjectured = self.limits.is_beside_a_conjecture || self.evidence.status() == Status::Conjectured;
        self.limits.accepts.min(if is_conjectured { Status::Conjectured } else { Status::Proved })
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

    /// Seeks a law of each kind's forms, and gives all that are known. It leaves time for other laws.
    pub fn seek_form_laws(&mut self) -> Vec<Arc<FormLaw>> {
        let Some(partizan) = self.rules.convention().partizan() else { return Vec::new() };
        let budget = &keeping_back(&self.budget_for_laws, 0.5).with_steps(policy::LAW_FUEL / 4);
        let values = self.store.partizan(partizan);
        for kind in 0..self.rules.kinds().len() {
            let families = FormFamily::around(self.rules, kind, &[]);
            let has_one = |values: &PartizanValues| values.laws().any(|law| law.kind() == kind && law.is_whole());
            while !has_one(values) && matches!(values.seek_law(&families, false, budget), Ok(Some(_))) {}
        }
        values.laws().filter(|law| law.is_whole()).cloned().collect()
    }

    /// Up to `limit` winning moves among those that take round amounts, for parts with too many moves to try.
    pub fn round_winning_moves(
        &mut self,
        valued: &ValuedPosition,
        state: &State,
        limit: usize,
        found: &mut Vec<LegalMove>,
    ) -> Result<()> {
        for (term, (part, _)) in state.position.terms.iter().enumerate() {
            let sizes = || part.numbers().flat_map(|size| [size.clone(), size / 2]);
            let powers = (0..sizes().map(|size| size.bit_len()).max().unwrap_or(0)).map(|bits| Int::ONE << bits);
            let near = BTreeSet::from_iter(sizes().chain(powers).flat_map(|it| [&it - 1, &it + 1, it]));
            Interpreter::new(self.rules, &self.budget).plies_among(
                part,
                state.mover,
                &Vec::from_iter(near),
                |ply| {
                    if found.len() < limit && self.wins_by_forms(valued, state, term, &ply)? {
                        found.push(LegalMove::new(self.rules, (term, part), ply, &[]));
                    }
                    Ok(found.len() == limit)
                },
            )?;
        }
        Ok(())
    }

    /// `None` unless the value of every part is known.
    pub fn valued(&mut self, position: &Position) -> Result<Option<ValuedPosition>> {
        let Some(partizan) = self.rules.convention().partizan() else { return Ok(None) };
        let (sureness, values) = (self.sureness(), self.store.partizan(partizan));
        if !position.present().all(|(part, _)| values.has(part, sureness)) {
            return Ok(None);
        }
        let terms = values.terms(position, &mut self.evidence);
        Ok(Some(ValuedPosition(partizan, values.extended(Sum::default(), &terms, &mut self.budget.meter())?)))
    }

    /// The winner by known laws, if the answer already rests on a conjectured form, so that exact work would add nothing.
    pub fn wins_beside_a_conjecture(&mut self, state: &State) -> Result<Option<bool>> {
        let partizan = self.rules.convention().partizan().filter(|_| self.evidence.status() == Status::Conjectured);
        let Some(partizan) = partizan.filter(|&it| self.store.partizan(it).has_used_a_conjecture) else {
            return Ok(None);
        };
        self.missing_forms(partizan, std::slice::from_ref(&state.position))?;
        let Some(ValuedPosition(_, sum)) = self.valued(&state.position)? else { return Ok(None) };
        self.store.partizan(partizan).mover_wins(&sum, state.mover, &mut self.budget.meter()).map(Some)
    }

    /// Whether a move is best judged by values. After a move in a lone part, a search for the winner is mostly far quicker
    /// than one for the value.
    pub fn suits_forms(&mut self, valued: &ValuedPosition, state: &State, ply: &Ply) -> Result<bool> {
        let is_alone = state.position.is_one_part();
        Ok(!is_alone || self.missing_forms(valued.0, std::slice::from_ref(&ply.result))?.is_none())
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
