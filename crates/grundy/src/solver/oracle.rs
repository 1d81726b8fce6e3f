//! Values and outcomes of parts and sums.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result};
use grundy_count::UNKNOWN;
use grundy_kernel::{Law, Need};
use grundy_minimax::Aim;
use grundy_rules::ir::{KindId, Measure};
use grundy_rules::{Impartial, Oracle, Part, Partizan, Position, State};
use grundy_values::CanonicalForm;

use super::Solver;
use super::byte_steps::ByteSteps;
use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::policy;

impl Solver<'_> {
    /// The law that meets a need, among those that the answer already rests on.
    pub fn adopted_law(&self, need: &Need) -> Option<&Law> {
        self.evidence.laws().map(|stored| stored.law()).find(|law| law.subject().meets(need))
    }

    /// The value of a part, if that takes no work.
    pub fn value_at_hand(&self, impartial: Impartial, part: &Part) -> Result<Option<Int>> {
        if let Some(value) = self.store.exact.values(impartial).known(part) {
            return Ok(Some(value.into()));
        }
        let law = self.adopted_law(&Need::Value(part.kind));
        law.map(|law| law.value(&Vec::from_iter(part.numbers().cloned()), &self.budget)).transpose()
    }

    /// The value of a sum, if that of each part is at hand.
    pub fn total_at_hand(&self, impartial: Impartial, position: &Position) -> Result<Option<Int>> {
        let mut is_whole = true;
        let total = impartial.total(position, |part| {
            let value = if is_whole { self.value_at_hand(impartial, part)? } else { None };
            is_whole = value.is_some();
            Ok(value.unwrap_or_default())
        })?;
        Ok(is_whole.then_some(total))
    }

    pub fn part_value(&mut self, impartial: Impartial, part: &Part) -> Result<Int> {
        self.value_at_hand(impartial, part)?.map_or_else(|| self.settle(Goal::Value(impartial, part.clone())), Ok)
    }

    /// The value of a sum of existing parts that have one field. The table or law of the largest serves the rest.
    pub fn total_of_heaps(&mut self, impartial: Impartial, kind: KindId, heaps: &[u64]) -> Result<Int> {
        if let Some(&largest) = heaps.iter().max() {
            self.part_value(impartial, &Part::of_ints(kind, [largest]))?;
        }
        let (law, mut total) = (self.adopted_law(&Need::Value(kind)).cloned(), Int::ZERO);
        let (by_bytes, mut in_words) = (law.as_ref().and_then(|law| ByteSteps::new(law.body(), heaps.len())), 0);
        let steps = if law.is_some() && by_bytes.is_none() { policy::STEPS_BY_LAW } else { 1 };
        for heaps in heaps.chunks(256) {
            self.budget.spend(heaps.len() as u64 * steps)?;
            let (mut sizes, mut values) = ([UNKNOWN; 256], [UNKNOWN; 256]);
            sizes.iter_mut().zip(heaps).for_each(|(size, &heap)| *size = heap.try_into().unwrap_or(UNKNOWN));
            let tables = self.store.exact.values(impartial).tables();
            tables.read(kind, &[&sizes[..heaps.len()]], &mut values[..heaps.len()], UNKNOWN);
            for (&heap, value) in heaps.iter().zip(values) {
                match (value, &by_bytes, &law) {
                    (UNKNOWN, Some(steps), _) => in_words ^= i64::from(steps.value(heap)),
                    (UNKNOWN, _, Some(law)) => total ^= law.value(&[heap.into()], &self.budget)?,
                    (UNKNOWN, ..) => total ^= self.part_value(impartial, &Part::of_ints(kind, [heap]))?,
                    _ => in_words ^= value,
                }
            }
        }
        Ok(total ^ Int::from(in_words))
    }

    /// Whether the value of a part is not zero.
    fn part_wins(&mut self, impartial: Impartial, part: &Part) -> Result<bool> {
        match self.store.exact.values(impartial).known(part) {
            Some(value) => Ok(value != 0),
            None => self.outcome(part.clone().into()),
        }
    }

    fn outcome(&mut self, position: Position) -> Result<bool> {
        let state = State { position, mover: 0 };
        if let Some(wins) = self.store.whole.minimax.known(&Aim::Reaches(Int::ONE), &state) {
            self.evidence.merge(Evidence::of_first_winning_move());
            return Ok(wins.is_one());
        }
        let goal = Goal::Outcome(state.position);
        match goal.need().and_then(|(need, fields)| Some((self.adopted_law(&need)?, fields))) {
            Some((law, fields)) => law.wins(&fields, &self.budget),
            None => Ok(!self.settle(goal)?.is_zero()),
        }
    }

    /// Outcomes alone decide a sum in which at most one part is won by its mover, since the others are worth zero.
    fn wins_by_values(&mut self, impartial: Impartial, position: &Position) -> Result<bool> {
        let mut live = Vec::new();
        for (part, copies) in largest_first(position) {
            // Lists and texts have no law of winners, so among many that need values it saves nothing to ask for those.
            let needs_value = live.len() >= policy::MANY_PARTS && !self.rules.kinds()[part.kind].is_numeric();
            if needs_value && copies.bit(0) || self.copies_win(impartial, part, copies)? {
                live.push(part);
            }
        }
        if live.len() <= 1 {
            return Ok(live.len() == 1);
        }
        let mut values = live.into_iter().map(|part| self.part_value(impartial, part));
        Ok(!values.try_fold(Int::ZERO, |total, value| value.map(|value| total ^ value))?.is_zero())
    }

    /// Whether some copies of a part are won by their mover. Those that cancel are lost, once play is known to end.
    fn copies_win(&mut self, impartial: Impartial, part: &Part, copies: &Int) -> Result<bool> {
        let wins = self.part_wins(impartial, part)?;
        if wins && !copies.bit(0) && self.evidence.has_skipped_moves() {
            self.part_value(impartial, part)?;
        }
        Ok(wins && copies.bit(0))
    }
}

/// The table or law that serves the largest part serves the rest for free.
fn largest_first(position: &Position) -> Vec<&(Part, Int)> {
    let mut terms: Vec<_> = position.present().collect();
    terms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    terms
}

impl Oracle for Solver<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        let mut total = Int::ZERO;
        for (part, copies) in largest_first(position) {
            if copies.bit(0) {
                total ^= self.part_value(impartial, part)?;
            } else {
                self.copies_win(impartial, part, copies)?;
            }
        }
        Ok(total)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        match (self.rules.impartial(), &position.terms[..]) {
            (Some(impartial), [_]) => self.wins_by_values(impartial, position),
            (Some(impartial), _) => self.wins_by_values(impartial, &position.clone().normalised()),
            (None, _) if !self.rules.convention().is_plain() => self.reaches(&self.rules.start_at(position), Int::ONE),
            (None, _) => self.outcome(position.clone().normalised()),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        match self.rules.convention().is_plain() {
            true => Ok(self.count_winning(&position.clone().normalised(), 0)?.0),
            false => self.measure_of(Measure::WinningMoves, &self.rules.start_at(position)),
        }
    }

    fn canonical_form(&mut self, partizan: Partizan, position: &Position) -> Result<CanonicalForm> {
        Ok(self.forms_of(partizan, std::slice::from_ref(position))?.remove(0))
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.genus_of(position)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        self.measure_of(measure, state)
    }
}
