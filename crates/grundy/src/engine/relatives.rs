//! Answers from the laws of related games, for positions that exact work does not soon settle.

use std::time::Instant;

use grundy_core::{Budget, Error, Int, Result, Status};
use grundy_count::{WinningMoves, changing_moves};
use grundy_laws::{About, FixedFields, Goal, Relatives, Ruling};
use grundy_rules::ir::KindId;
use grundy_rules::{Oracle, Part, Position};
use grundy_solve::Exact;

use super::race::{CHEAP, FIRST_TURN};
use super::{Inquiry, Knowledge, Settled, Trust};

/// A game in which the constant fields of one kind are params.
pub(crate) struct FixedGame {
    setting: (KindId, FixedFields),
    exact: Exact,
}

impl Inquiry<'_> {
    /// The value of a part, or for its outcome a number that is zero if it loses, with its constant fields as params.
    pub(super) fn by_fixed_fields(&mut self, part: &Part, about: About) -> Result<Option<Int>> {
        // A forecast can take a millisecond, and a large field tells what it would say.
        let is_large = || part.numbers().any(|field| *field > CHEAP.into());
        let is_worth_it = self.knowledge.relatives.has_constant_fields(part.kind)
            && self.knowledge.hunt.proved(&Goal::Values(part.kind)).is_none()
            && (is_large() || self.knowledge.exact.cost(part, &self.budget).is_none_or(|cost| cost > CHEAP));
        self.consult(is_worth_it, |relatives, budget| relatives.by_fixed_fields(part, about, budget))
    }

    /// For a part whose table does not fit: races the table that has no axes for its constant fields, if that one does.
    pub(super) fn race_with_fixed_fields(&mut self, part: &Part, goal: &Goal) -> Result<Option<Settled<u64>>> {
        let Some((fixed, free)) = self.knowledge.relatives.split_fields(part) else { return Ok(None) };
        let (setting, smaller) = ((part.kind, fixed), Part::of_ints(0, free));
        let mut game = match self.knowledge.fixed_game.take().filter(|game| game.setting == setting) {
            Some(game) => game,
            None => match self.rules.with_fixed_fields(part.kind, &setting.1) {
                Some(rules) => FixedGame { setting, exact: Exact::new(&rules) },
                None => return Ok(None),
            },
        };
        let cost = game.exact.cost(&smaller, &self.budget).filter(|&cost| cost < u64::MAX);
        let settled = cost.map(|_| self.race(goal, &[part], cost, |_, budget| game.exact.value(&smaller, budget)));
        self.knowledge.fixed_game = Some(game);
        settled.transpose()
    }

    /// Whether the mover wins a misère sum, if its parts are Nim heaps in disguise.
    pub(super) fn as_nim_heaps(&mut self, position: &Position) -> Result<Option<bool>> {
        let is_worth_it = match self.knowledge.relatives.are_nim_heaps(position) {
            Some(known) => known,
            None => {
                let first_turn = self.budget.attempt().with_steps(FIRST_TURN);
                matches!(self.knowledge.exact.wins(position, &first_turn), Err(Error::Stopped(_)))
            }
        };
        self.consult(is_worth_it, |relatives, budget| relatives.as_nim_heaps(position, budget))
    }

    /// The winning moves of a misère sum whose parts have been shown to be Nim heaps.
    ///
    /// By Bouton's theorem, a move that leaves some heap above 1 must leave the value 0, and any other the value 1.
    pub(super) fn moves_as_nim_heaps(&mut self, position: &Position, limit: usize) -> Result<Option<WinningMoves>> {
        if self.knowledge.relatives.are_nim_heaps(position) != Some(true) || self.as_nim_heaps(position)?.is_none() {
            return Ok(None);
        }
        let (rules, knowledge) = &mut **match &mut self.knowledge.under_normal_play {
            Some(known) => known,
            unknown => {
                let rules = self.rules.under_normal_play(&self.budget)?;
                unknown.insert(Box::new((rules.clone(), Knowledge::new(&rules))))
            }
        };
        let mut normal = Inquiry { trust: Trust::ProvedLaws, ..Inquiry::new(rules, knowledge, &self.budget) };
        let (total, mut large, mut small) = (normal.value(position)?, Position::default(), Position::default());
        for term in position.present() {
            if normal.part_value(&term.0)? > Int::ONE { &mut large } else { &mut small }.terms.push(term.clone());
        }
        let large_heaps: Int = large.terms.iter().map(|(_, copies)| copies).sum();
        let mut all = WinningMoves::default();
        for (parts, leaves_a_large_one) in [(large, large_heaps > Int::ONE), (small, !large_heaps.is_zero())] {
            let (change, room) = (&total ^ u8::from(!leaves_a_large_one), limit - all.moves.len());
            let found = changing_moves(rules, &parts, &change, room, &mut normal, &self.budget)?;
            all.count += found.count;
            all.moves.extend(found.moves);
        }
        Ok(Some(all))
    }

    fn consult<T>(
        &mut self,
        is_worth_it: bool,
        ask: impl FnOnce(&mut Relatives, &Budget) -> Result<Option<Ruling<T>>>,
    ) -> Result<Option<T>> {
        if !is_worth_it || self.trust == Trust::RulesOnly {
            return Ok(None);
        }
        let started = Instant::now();
        let ruling = ask(&mut self.knowledge.relatives, &self.budget.attempt().with_time_limit(self.hunt_time));
        self.hunt_time = self.hunt_time.saturating_sub(started.elapsed());
        let Some(Ruling { answer, reasons }) = ruling.or_else(|_| self.budget.check().map(|()| None))? else {
            return Ok(None);
        };
        reasons.into_iter().for_each(|reason| self.grounds.add(Status::Proved, reason));
        Ok(Some(answer))
    }
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Reference, Rules};

    use super::*;

    #[test]
    fn a_table_without_the_constant_fields_has_the_values_of_the_definition() {
        let (budget, rules) =
            (Budget::unlimited(), Rules::from_text("h(k, n) -> h(k, n - s) for s in [1, 2, k + 1]").unwrap());
        let (mut knowledge, mut reference) = (Knowledge::new(&rules), Reference::new(&rules, &budget));
        let mut inquiry = Inquiry::new(&rules, &mut knowledge, &budget);
        for part in (0..300).map(|step| Part::of_ints(0, [step / 7 % 9, step * 13 % 80])) {
            let Ok(Some(Settled::Exactly(value))) = inquiry.race_with_fixed_fields(&part, &Goal::Values(0)) else {
                panic!("no table gave {}", rules.show(&part));
            };
            assert_eq!(Ok(value), reference.part_value(&part));
        }
    }

    #[test]
    fn misere_nim_heaps_have_the_winning_moves_of_the_definition() {
        let budget = Budget::unlimited();
        for moves in ["for t in 1..n", "for t in [1, 3, 4]", "for t in [2, 5, 7]"] {
            let rules = Rules::from_text(&format!("misere; h(n) -> h(n - t) {moves}")).unwrap();
            let (mut knowledge, mut reference) = (Knowledge::new(&rules), Reference::new(&rules, &budget));
            let mut inquiry = Inquiry::new(&rules, &mut knowledge, &budget);
            inquiry.wins(&(0..9).map(|_| Part::of_ints(0, [10u64.pow(18)])).collect()).unwrap();
            for code in 0..9 * 9 * 3 {
                let heaps = [code % 9, code / 9 % 9, code / 81].map(|size| Part::of_ints(0, [size]));
                let position = Position::from_iter(heaps).normalised();
                let found = inquiry.moves_as_nim_heaps(&position, 2).unwrap().unwrap();
                assert_eq!(Ok(found.count), reference.winning_moves(&position), "{moves}: {}", rules.show(&position));
            }
        }
    }
}
