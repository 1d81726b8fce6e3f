//! Values and outcomes of parts and sums.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result};
use grundy_laws::{About, Goal, Law};
use grundy_rules::ir::KindId;
use grundy_rules::{Oracle, Part, Position};

use super::{Inquiry, Settled};

/// The most parts of a misère sum for which a law is sought.
const MAX_MISERE_PARTS: usize = 8;

impl Inquiry<'_> {
    /// The adopted law about this sum of kinds that says at least what `about` asks.
    pub fn adopted_law(&self, kinds: &[KindId], about: About) -> Option<&Law> {
        let mut laws = self.adopted.iter().map(|finding| finding.law());
        laws.find(|law| law.subject().kinds() == kinds && law.subject().about() <= about)
    }

    /// The value of a part, if that takes no table, search or hunt.
    pub fn value_at_hand(&self, part: &Part) -> Result<Option<Int>> {
        if let Some(value) = self.knowledge.exact.known(part) {
            return Ok(Some(value.into()));
        }
        let law = self.adopted_law(&[part.kind], About::Value);
        law.map(|law| law.value(&numbers([part]), &self.budget)).transpose()
    }

    /// The value of a sum, if that of each part is at hand.
    pub fn total_at_hand(&self, position: &Position) -> Result<Option<Int>> {
        let mut total = Int::ZERO;
        for (part, copies) in position.present() {
            let Some(value) = self.value_at_hand(part)? else { return Ok(None) };
            if copies.bit(0) {
                total ^= value;
            }
        }
        Ok(Some(total))
    }

    pub fn part_value(&mut self, part: &Part) -> Result<Int> {
        if let Some(value) = self.value_at_hand(part)? {
            return Ok(value);
        }
        if let Some(value) = self.by_fixed_fields(part, About::Value)? {
            return Ok(value);
        }
        match self.race_for(part, &Goal::Values(part.kind))? {
            Settled::Exactly(value) => Ok(value.into()),
            Settled::ByLaw(finding) => finding.law().value(&numbers([part]), &self.budget),
        }
    }

    /// Whether the value of a part is not zero.
    fn part_wins(&mut self, part: &Part) -> Result<bool> {
        if let Some(value) = self.knowledge.exact.known(part) {
            return Ok(value != 0);
        }
        if let Some(law) = self.adopted_law(&[part.kind], About::Outcome) {
            return law.wins(&numbers([part]), &self.budget);
        }
        if let Some(value) = self.by_fixed_fields(part, About::Outcome)? {
            return Ok(!value.is_zero());
        }
        match self.race_for(part, &Goal::Outcomes(vec![part.kind]))? {
            Settled::Exactly(value) => Ok(value != 0),
            Settled::ByLaw(finding) => finding.law().wins(&numbers([part]), &self.budget),
        }
    }

    fn race_for(&mut self, part: &Part, goal: &Goal) -> Result<Settled<u64>> {
        if !self.rules.kinds()[part.kind].is_numeric() {
            return self.knowledge.exact.value(part, &self.budget).map(Settled::Exactly);
        }
        if let Some(value) = self.knowledge.exact.quick_value(part, &self.budget)? {
            return Ok(Settled::Exactly(value));
        }
        let cost = self.knowledge.exact.cost(part, &self.budget);
        if cost == Some(u64::MAX)
            && let Some(settled) = self.race_with_fixed_fields(part, goal)?
        {
            return Ok(settled);
        }
        let settled = self.race(goal, &[part], cost, |exact, budget| exact.value(part, budget))?;
        if let (Settled::Exactly(_), Some(steps)) = (&settled, cost) {
            self.knowledge.lookahead.follow(part, steps, &mut self.knowledge.exact, &self.budget);
        }
        Ok(settled)
    }

    /// Outcomes alone decide a sum in which at most one part is won by its mover, since the others are worth zero.
    fn wins_normal(&mut self, position: &Position) -> Result<bool> {
        let mut live = Vec::new();
        for (part, copies) in largest_first(position) {
            if self.part_wins(part)? && copies.bit(0) {
                live.push(part);
            }
        }
        if live.len() <= 1 {
            return Ok(live.len() == 1);
        }
        let total =
            live.into_iter().try_fold(Int::ZERO, |total, part| self.part_value(part).map(|value| total ^ value));
        Ok(!total?.is_zero())
    }

    fn wins_misere(&mut self, position: &Position) -> Result<bool> {
        let position = position.clone().normalised();
        if let Some(wins) = self.as_nim_heaps(&position)? {
            return Ok(wins);
        }
        let each_copy = position
            .terms
            .iter()
            .flat_map(|term| std::iter::repeat_n(&term.0, usize::try_from(&term.1).unwrap_or(usize::MAX)));
        let parts: Vec<&Part> = each_copy.take(MAX_MISERE_PARTS + 1).collect();
        let kinds: Vec<KindId> = parts.iter().map(|part| part.kind).collect();
        if !(1..=MAX_MISERE_PARTS).contains(&parts.len())
            || !kinds.iter().all(|&kind| self.rules.kinds()[kind].is_numeric())
        {
            return self.knowledge.exact.wins(&position, &self.budget);
        }
        if let Some(law) = self.adopted_law(&kinds, About::Outcome) {
            return law.wins(&numbers(parts), &self.budget);
        }
        match self.race(&Goal::Outcomes(kinds), &parts, None, |exact, budget| exact.wins(&position, budget))? {
            Settled::Exactly(wins) => Ok(wins),
            Settled::ByLaw(finding) => finding.law().wins(&numbers(parts), &self.budget),
        }
    }
}

/// The table or law that serves the largest part serves the rest for free.
fn largest_first(position: &Position) -> Vec<&(Part, Int)> {
    let mut terms: Vec<_> = position.present().collect();
    terms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
    terms
}

fn numbers<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Vec<Int> {
    parts.into_iter().flat_map(Part::numbers).cloned().collect()
}

impl Oracle for Inquiry<'_> {
    fn value(&mut self, position: &Position) -> Result<Int> {
        let mut total = Int::ZERO;
        for (part, copies) in largest_first(position) {
            if copies.bit(0) {
                total ^= self.part_value(part)?;
            } else {
                // Copies that cancel are worth zero, once it is known that play from them ends.
                self.part_wins(part)?;
            }
        }
        Ok(total)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        match &position.terms[..] {
            _ if self.rules.is_misere() => self.wins_misere(position),
            [_] => self.wins_normal(position),
            _ => self.wins_normal(&position.clone().normalised()),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        Ok(self.count_winning(&position.clone().normalised(), 0)?.0)
    }
}
