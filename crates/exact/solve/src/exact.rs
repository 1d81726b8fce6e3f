//! The choice between a table and a search.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Result, StopReason};
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Position, RuleMove, Rules};
use grundy_tables::{Advice, MovesTo, TableView, Tables};

use crate::dense::Dense;
use crate::key::Key;
use crate::misere::Misere;
use crate::moves::{KeyMoves, present, to_position};
use crate::search::Search;

/// The steps that a search gets where a table would not fit and the rules look dense. Only a guard that cuts play
/// short can make it succeed, and then it does so early.
const LAST_RESORT_STEPS: u64 = 200_000_000;

/// Runs of equal values are looked for only below a heap with more bits than this.
const FEWEST_RUN_BITS: usize = 16;

/// A table that takes this many times its forecast, and this many steps more, has to take turns with a search.
const OVERRUN: u64 = 8;
const LEEWAY: u64 = 2_000_000;

/// Works out values and outcomes in full. What it has found is kept across calls, stops and errors.
pub struct Exact {
    rules: Rules,
    /// A search that leaves dense lines of positions to the tables.
    search: Search<Dense>,
    misere: Misere,
    moves: KeyMoves,
}

impl Exact {
    /// A solver that knows nothing yet. It costs next to nothing.
    pub fn new(rules: &Rules) -> Exact {
        let (search, moves) = (Search::new(rules, Dense::new(rules)), KeyMoves::new(rules));
        Exact { rules: rules.clone(), search, misere: Misere::default(), moves }
    }

    /// Frees all that has been worked out.
    pub fn forget(&mut self) {
        *self = Exact::new(&self.rules);
    }

    /// The value of an existing part, if it is already worked out.
    pub fn known(&self, part: &Part) -> Option<u64> {
        let dense = self.search.shortcut();
        dense.tables.known(part).or_else(|| self.search.known(part)).or_else(|| dense.outside.known(part))
    }

    /// About how many steps the value of a part takes, where a table suits it; `u64::MAX` if the table would not fit.
    pub fn cost(&self, part: &Part, budget: &Budget) -> Option<u64> {
        self.search.shortcut().advice(part).map(|advice| steps_if_it_fits(&advice, budget))
    }

    /// About how many steps [`Exact::table`] takes; `u64::MAX` if the table would not fit.
    pub fn table_cost(&self, kind: KindId, max: &[u64], budget: &Budget) -> Option<u64> {
        self.tables().advise_box(kind, max).map(|advice| steps_if_it_fits(&advice, budget))
    }

    /// The value of an existing part, if that needs neither a table nor a search.
    pub fn quick_value(&mut self, part: &Part, budget: &Budget) -> Result<Option<u64>> {
        match self.known(part) {
            None if part.numbers().any(|size| size.bit_len() > FEWEST_RUN_BITS) => {
                self.search.shortcut_mut().tables.by_runs(part, budget)
            }
            known => Ok(known),
        }
    }

    /// The value of an existing part under normal play.
    pub fn value(&mut self, part: &Part, budget: &Budget) -> Result<u64> {
        if let Some(value) = self.quick_value(part, budget)? {
            return Ok(value);
        }
        if let Some(advice) = self.search.shortcut().advice(part)
            && let Some(value) = self.by_table(part, advice.steps, budget)?
        {
            return Ok(value);
        }
        budget.note(|| format!("plan: memoised search from a part of kind `{}`", self.rules.kinds()[part.kind].name));
        self.search.value(part, budget)
    }

    /// The value of a part that a table suits, unless the table meets a fault.
    ///
    /// A table also holds parts that play from this one never reaches, and play from those may be long or endless.
    fn by_table(&mut self, part: &Part, forecast: u64, budget: &Budget) -> Result<Option<u64>> {
        let mut steps = forecast.saturating_mul(OVERRUN).saturating_add(LEEWAY);
        loop {
            let dense = self.search.shortcut_mut();
            let stop = match dense.tabulate(part, &budget.attempt().with_steps(steps)) {
                Err(stop @ Error::Stopped(_)) => stop,
                decided => return decided,
            };
            let is_too_large = stop.stop_reason() == Some(StopReason::Memory);
            if !is_too_large && (stop.stop_reason() != Some(StopReason::Steps) || budget.check().is_err()) {
                return Err(stop);
            }
            let turn = if is_too_large { LAST_RESORT_STEPS } else { steps / OVERRUN };
            match dense.outside.value(part, &budget.attempt().with_steps(turn)) {
                Err(Error::Stopped(_)) if is_too_large => return budget.check().and(Err(stop)),
                Err(Error::Stopped(_)) => steps = steps.saturating_mul(4),
                decided => return decided.map(Some),
            }
        }
    }

    /// Whether the player about to move wins a sum of existing parts, under the rules' own convention.
    pub fn wins(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let mut total = 0;
        // Under misère play too, the search for values comes first, since it finds any loop.
        for (part, copies) in position.present() {
            total ^= self.value(part, budget)? * u64::from(copies.bit(0));
        }
        if self.rules.is_misere() { self.misere.wins(&mut self.moves, position, budget) } else { Ok(total != 0) }
    }

    /// The values of all parts of a kind with field `i` in `0..=max[i]`, under normal play.
    pub fn table(&mut self, kind: KindId, max: &[u64], budget: &Budget) -> Result<TableView<'_>> {
        let Dense { tables, outside, .. } = self.search.shortcut_mut();
        tables.fill(kind, max, &mut |part| outside.value(part, budget), budget)
    }

    /// The tables filled so far.
    pub fn tables(&self) -> &Tables {
        &self.search.shortcut().tables
    }

    /// How many moves of an existing part leave the value `target`, and the first `limit` of them.
    pub fn moves_to(&mut self, part: &Part, target: u64, limit: usize, budget: &Budget) -> Result<MovesTo> {
        let Dense { tables, outside, .. } = self.search.shortcut_mut();
        if tables.known(part).is_some() {
            return tables.moves_to(part, target, limit, &mut |part| outside.value(part, budget), budget);
        }
        let mut found = MovesTo::default();
        self.moves.of(&Key::of(part), budget, |rule, terms| {
            let mut value = 0;
            for (key, _) in present(terms).filter(|(_, copies)| copies.bit(0)) {
                value ^= self.search.value_of(key, budget)?;
            }
            if value == target {
                found.count += 1;
                let made = || RuleMove { rule, result: to_position(terms, &self.rules) };
                found.first.extend((found.first.len() < limit).then(made));
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// How many positions have been searched, apart from tables.
    pub fn nodes(&self) -> u64 {
        self.search.nodes() + self.search.shortcut().outside.nodes() + self.misere.nodes()
    }
}

fn steps_if_it_fits(advice: &Advice, budget: &Budget) -> u64 {
    budget.reserve(usize::try_from(advice.bytes).unwrap_or(usize::MAX)).map_or(u64::MAX, |()| advice.steps)
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Oracle, Reference};

    use super::*;

    /// Rules over an integer kind and a bag kind that mix dense and sparse moves, and now and then a fault.
    fn random_rules(random: &mut fastrand::Rng, misere: bool) -> Rules {
        const RULES: [&str; 11] = [
            "h(n) -> h(n - #)",
            "h(n) -> h(n / (# + 1)) if n > 0",
            "h(n) -> h(n - t) for t in 1..#",
            "h(n) -> # * h(n - 2 - #) if n % 3 == 1",
            "h(n) -> h(a) + h(n - # - a) for a in 0..n / 2",
            "h(n) -> b([n - #, n / 3]) if n > 2",
            "h(n) -> h(n) if n == 2 * #",
            "h(n) -> h(n / (n - # - 3) - n) if n > 3",
            "b(xs) -> b(put(xs, i, xs[i] - #)) for i in 0..<len(xs)",
            "b(xs) -> h(max(xs)) if len(xs) == 2",
            "b(xs) -> b(drop(xs, 0)) if len(xs) > 0",
        ];
        let mut text = format!("position h(n); position b(xs: bag); {}", if misere { "misere" } else { "" });
        for _ in 0..random.usize(1..5) {
            text += "\n";
            text.extend(
                RULES[random.usize(..RULES.len())].chars().map(|c| if c == '#' { random.char('1'..='4') } else { c }),
            );
        }
        Rules::from_text(&text).unwrap()
    }

    #[test]
    fn values_moves_and_faults_agree_with_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let rules = random_rules(random, false);
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            for _ in 0..6 {
                let part = Part::of_ints(0, [random.u64(..30)]);
                let context = format!("{} in {}", rules.show(&part), rules.source().text());
                let expected = reference.part_value(&part).ok();
                assert_eq!(exact.value(&part, &budget).ok(), expected, "{context}");
                if expected.is_some() {
                    let count = exact.moves_to(&part, 0, 3, &budget).unwrap().count;
                    assert_eq!(reference.winning_moves(&part.into()), Ok(count.into()), "{context}");
                }
            }
        }
    }

    #[test]
    fn sparse_rules_are_searched_and_their_dense_bottom_is_tabulated() {
        let budget = Budget::unlimited().with_steps(400_000_000);
        for (text, size, value) in [
            ("h(n) -> h(n / d) for d in 2..6 if n > 0", 10u64.pow(18), 3),
            ("h(x) -> h(y) for y in isqrt(isqrt(x))..isqrt(x) if y < x <= y ** 4", 2_562_991_876, 2),
            ("h(x) -> h(y) for y in isqrt(isqrt(x))..isqrt(x) if y < x <= y ** 4", 10u64.pow(12), 2),
        ] {
            assert_eq!(
                Exact::new(&Rules::from_text(text).unwrap()).value(&Part::of_ints(0, [size]), &budget),
                Ok(value)
            );
        }
    }

    #[test]
    fn endless_play_from_the_rest_of_a_table_does_not_hold_up_a_part() {
        let rules = "p(a, b) -> p(a + 1, b) if (a + 1) ** b < 1000; p(a, b) -> p(a, b + 1) if a ** (b + 1) < 1000";
        let (rules, budget) = (Rules::from_text(rules).unwrap(), Budget::unlimited().with_steps(100_000_000));
        let part = Part::of_ints(0, [2, 2]);
        assert_eq!(
            Exact::new(&rules).value(&part, &budget),
            Ok(Reference::new(&rules, &budget).part_value(&part).unwrap())
        );
    }

    #[test]
    fn misere_outcomes_agree_with_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let rules = random_rules(random, true);
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            for _ in 0..8 {
                let position: Position = (0..random.usize(..4)).map(|_| Part::of_ints(0, [random.u64(..7)])).collect();
                let context = format!("{} in {}", rules.show(&position), rules.source().text());
                assert_eq!(exact.wins(&position, &budget).ok(), reference.wins(&position).ok(), "{context}");
            }
        }
    }
}
