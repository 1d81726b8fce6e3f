//! The misère quotients of a kind: the search adds heaps and watches for a period, and the kernel checks the result.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result, StopReason};
use grundy_kernel::{HeapOptions, HeapQuotient, Proved};
use grundy_rules::ir::KindId;
use grundy_rules::{HeapGame, Rules};
use grundy_values::misere::{Quotient, QuotientSearch};

/// The work on the quotient of one kind, which is kept across stops.
pub struct Quotients {
    rules: Rules,
    kind: KindId,
    options: HeapOptions,
    search: QuotientSearch,
    /// With this many heaps it next looks for a period.
    next_look: usize,
    /// The proved quotient that covers the most heaps.
    best: Option<Arc<Proved<HeapQuotient>>>,
    /// Why no more heaps can be added.
    obstacle: Option<Error>,
    /// The steps of the kernel's last check.
    checking_steps: u64,
}

impl Quotients {
    /// `None` unless the play is misère and nothing more, and the kind is one number.
    pub fn new(rules: &Rules, kind: KindId, budget: &Budget) -> Result<Option<Quotients>> {
        let (search, next_look, best, obstacle, checking_steps) = Default::default();
        let with = |options| Quotients {
            rules: rules.clone(),
            kind,
            options,
            search,
            next_look,
            best,
            obstacle,
            checking_steps,
        };
        Ok(HeapOptions::new(rules, kind, budget)?.map(with))
    }

    /// The proved quotient that covers the most heaps.
    pub fn best(&self) -> Option<&Arc<Proved<HeapQuotient>>> {
        self.best.as_ref()
    }

    /// Whether that covers all the heaps below a size.
    pub fn covers(&self, heaps: usize) -> bool {
        self.best().is_some_and(|best| best.quotient.period().is_some() || best.quotient.heaps().len() >= heaps)
    }

    /// Whether a theorem could prove a period within so many heaps.
    pub fn may_have_a_period(&self, heaps: usize) -> bool {
        self.options.heaps_for_period(1, 1).is_some_and(|least| least <= heaps)
    }

    /// How many heaps the search has added, counting heap 0.
    pub fn heaps(&self) -> usize {
        self.search.heaps()
    }

    /// The take-and-break game that the rules amount to, if there is one.
    pub fn code(&self) -> Option<&HeapGame> {
        self.options.code()
    }

    /// Frees the search, and keeps what is proved.
    pub fn forget(&mut self) {
        (self.search, self.next_look) = Default::default();
    }

    /// Why the search can add no more heaps, if it cannot.
    pub fn obstacle(&self) -> Option<&Error> {
        self.obstacle.as_ref()
    }

    /// Adds heaps until there are so many, or a period is proved.
    ///
    /// It only ever stops, since a fault in the rules at some heap says nothing of a question about others.
    pub fn extend(&mut self, heaps: usize, budget: &Budget) -> Result<()> {
        while !self.covers(usize::MAX) {
            let reached = self.heaps();
            if reached >= self.next_look.min(heaps) {
                if let Some((preperiod, length)) = self.period(budget)? {
                    self.best = Some(self.proved(self.search.quotient(budget)?.repeating(preperiod, length), budget)?);
                    break;
                }
                self.next_look = reached + 1 + reached / 32;
            }
            if reached >= heaps {
                break;
            }
            self.obstacle.clone().map_or(Ok(()), Err)?;
            budget.progress("heaps of the quotient", reached as u64, None);
            let added = self.options.list_below(reached + 1, budget);
            match added.and_then(|()| self.search.add_heap(&self.options, budget)) {
                Err(fault @ Error::Input(_)) => self.obstacle = Some(Error::out_of_reach(fault.message())),
                Err(stop) if stop.stop_reason() == Some(StopReason::OutOfReach) => self.obstacle = Some(stop),
                added => added?,
            }
        }
        Ok(())
    }

    /// Proves a quotient that covers the heaps below a size.
    ///
    /// It goes on for about as long as the last check took, so that rising sizes do not each need a check.
    pub fn cover(&mut self, heaps: usize, budget: &Budget) -> Result<()> {
        if !self.covers(heaps) {
            self.extend(heaps, budget)?;
            _ = self.extend(2 * heaps, &budget.attempt().with_steps(2 * self.checking_steps));
            self.prove_so_far(budget)?;
        }
        Ok(())
    }

    /// Proves the quotient of all the heaps that the search has added.
    pub fn prove_so_far(&mut self, budget: &Budget) -> Result<()> {
        if self.heaps() > 0 && !self.covers(self.heaps()) {
            self.partial(self.heaps(), budget)?;
        }
        Ok(())
    }

    /// The proved quotient of just the heaps below a size, of which the search has added all and at least one.
    pub fn partial(&mut self, heaps: usize, budget: &Budget) -> Result<Arc<Proved<HeapQuotient>>> {
        let is_it =
            |it: &&Arc<Proved<HeapQuotient>>| it.quotient.period().is_none() && it.quotient.heaps().len() == heaps;
        if let Some(best) = self.best().filter(is_it) {
            return Ok(best.clone());
        }
        let proved = self.proved(self.search.quotient_below(heaps, budget)?, budget)?;
        if !self.covers(heaps) {
            self.best = Some(proved.clone());
        }
        Ok(proved)
    }

    fn proved(&mut self, quotient: Quotient, budget: &Budget) -> Result<Arc<Proved<HeapQuotient>>> {
        let budget = &budget.attempt().with_steps(u64::MAX);
        let verdict = Proved::quotient(&self.rules, HeapQuotient { kind: self.kind, quotient }, budget)?;
        self.checking_steps = budget.steps_spent();
        Ok(Arc::new(verdict.expect("the search is exact")))
    }

    /// The least period of the classes, with its least preperiod, for which there are as many heaps as the theorem needs.
    fn period(&self, budget: &Budget) -> Result<Option<(usize, usize)>> {
        let suffice =
            |preperiod, length| self.options.heaps_for_period(preperiod, length).is_some_and(|it| it <= self.heaps());
        let (labels, mut meter) = (self.search.labels(), budget.meter());
        for length in (1..).take_while(|&length| suffice(0, length)) {
            let preperiod = (0..labels.len() - length).rfind(|&n| labels[n] != labels[n + length]).map_or(0, |n| n + 1);
            meter.add(2 + (labels.len() - length - preperiod) as u64 / 8)?;
            if suffice(preperiod, length) {
                return Ok(Some((preperiod, length)));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quotients(rules: &str) -> Quotients {
        let rules = Rules::from_text(&format!("misere; {rules}")).unwrap();
        Quotients::new(&rules, 0, &Budget::unlimited()).unwrap().unwrap()
    }

    /// The figures are those of Plambeck and Siegel.
    #[test]
    fn solved_octal_games_have_their_published_quotients() {
        for (code, order, losing, period, preperiod) in [
            ("0.75", 8, 2, 2, 8),
            ("0.34", 12, 3, 8, 7),
            ("0.53", 16, 3, 9, 21),
            ("0.123", 20, 5, 5, 5),
            ("0.71", 36, 9, 6, 3),
            ("0.77", 40, 9, 12, 71),
            ("0.15", 42, 12, 10, 66),
        ] {
            let mut quotients = quotients(&HeapGame::rules_of_code(code).unwrap());
            let mut turns = (1..).map(|turn| Budget::unlimited().with_steps(turn * 20_000));
            while quotients.extend(1000, &turns.next().unwrap()).is_err() {}
            let found = &quotients.best().unwrap().quotient;
            let sizes = (found.monoid().order(), found.losing().count(), found.period());
            assert_eq!(sizes, (order, losing, Some((preperiod, period))), "{code}");
        }
    }

    #[test]
    fn the_quotient_ends_before_a_heap_that_fails_or_grows() {
        for (rules, cause) in
            [("h(n) -> h(n - 1 + 0 / (n - 5))", "zero"), ("h(n) -> h(if n == 5 then 7 else n - 1)", "h(7)")]
        {
            let (mut quotients, budget) = (quotients(rules), Budget::unlimited());
            let stop = quotients.extend(100, &budget).unwrap_err();
            assert!(stop.stop_reason().is_some() && stop.to_string().contains(cause), "{stop}");
            assert_eq!(quotients.partial(quotients.heaps(), &budget).unwrap().quotient.heaps(), [0, 1, 0, 1, 0]);
        }
    }
}
