//! The general route to a law: guess from a table, try the induction, and mend the guess where that refutes it.

use grundy_automata::Numeration;
use grundy_core::{Budget, Error, Int, Result, in_parallel};
use grundy_formulas::{Effort, Formula, Subject, conjecture, obeys_the_rules, propose};
use grundy_rules::Rules;
use grundy_solve::Exact;

use super::Round;
use super::deepening::Deepening;
use super::workshop::Workshop;
use crate::allowance::{Allowance, explanation, wants_steps};
use crate::guess::{self, Guess};
use crate::prove::{Failure, Ground};
use crate::table::{Table, samples_of, work_out_box};
use crate::{Body, Conjecture, Law, Proved};

/// A guess becomes a conjecture only when the table is this many times as large as the one that it came from, and as
/// long as any size that the rules mention.
const HEADROOM: usize = 4;

/// A conjecture has been checked on at least this many positions of the game itself.
const MIN_CHECKED_CASES: u64 = 256;

pub(super) struct Learning {
    subject: Subject,
    numerations: Vec<Numeration>,
    mentioned: Int,
    ground: Option<Ground>,
    /// Why there is no ground for an induction.
    obstacle: Option<Error>,
    /// The guesses that no proof should be tried for again.
    dismissed: Vec<Guess>,
    failures: Vec<Failure>,
    /// The guesses that are neither proved nor refuted, each with the side of the table that first gave it.
    standing: Vec<(Guess, usize)>,
    /// Why the last standing guess is undecided.
    undecided: Option<Error>,
    /// The formulas that were conjectured, once they have been looked for.
    formulas: Option<Vec<Conjecture>>,
    /// The guesses that were tested far beyond the table, and whether they passed.
    far_tests: Vec<(Law, bool)>,
    deepening: Deepening,
}

impl Learning {
    pub fn new(rules: &Rules, subject: &Subject) -> Learning {
        let (numerations, mentioned) = (guess::numerations(rules), rules.mentions().largest.clone());
        let (ground, obstacle, dismissed, failures, standing, undecided, formulas) = Default::default();
        Learning {
            subject: subject.clone(),
            numerations,
            mentioned,
            ground,
            obstacle,
            dismissed,
            failures,
            standing,
            undecided,
            formulas,
            far_tests: Vec::new(),
            deepening: Deepening::NotBegun,
        }
    }

    /// One round. `hints` are formulas that claims have stated.
    pub fn advance(
        &mut self,
        shop: &mut Workshop,
        hints: &[Formula],
        round: Round,
        allowance: Allowance<'_>,
    ) -> Result<()> {
        self.lay_ground(shop, allowance)?;
        if let Some(proved) = self.prove_from_deep_table(shop, round, allowance)? {
            shop.accept(proved);
            return Ok(());
        }
        let family = self.ground.as_ref().map_or_else(|| vec![self.subject.clone()], |ground| ground.family().to_vec());
        family.iter().try_for_each(|subject| shop.grow_table(subject, round, allowance))?;
        let tables = family.iter().map(|subject| Some((subject, shop.table(subject)?)));
        let Some(tables) = tables.collect::<Option<Vec<_>>>() else { return Ok(()) };

        let (side, mut guesses) = (tables[0].1.side(), Vec::from_iter(guess::periods(&tables)));
        let mut proved = self.try_to_prove(&guesses, allowance)?;
        if proved.is_none() {
            let mut automata =
                allowance.survive(guess::automata(&tables, &self.numerations, allowance.budget))?.unwrap_or_default();
            if let ([(_, table)], true) = (&tables[..], self.ground.is_some()) {
                automata.extend(self.formula_guesses(table, hints, round, allowance)?);
            }
            proved = self.try_to_prove(&automata, allowance)?;
            guesses.extend(automata);
        }
        if proved.is_none() {
            proved = self.mend(&shop.rules, side, round, allowance)?;
        }
        guesses.retain(|guess| {
            !self.is_refuted(&guess[0], allowance.budget) && !matches!(guess[0].body(), Body::Formula(_))
        });
        let since = |guess: &Guess| self.standing.iter().find(|old| old.0 == *guess).map_or(side, |old| old.1);
        self.standing = guesses.iter().map(|guess| (guess.clone(), since(guess))).collect();
        if proved.is_none() {
            self.test_far_out(&shop.rules, side, allowance.budget)?;
        }
        self.publish(shop, side, allowance.budget);
        shop.accept(proved.into_iter().flatten());
        Ok(())
    }

    /// Looks for formulas to conjecture, once, and tries to prove them.
    pub fn conjecture(&mut self, shop: &mut Workshop, allowance: Allowance<'_>) -> Result<()> {
        if self.formulas.is_some() {
            return Ok(());
        }
        let exact = std::sync::Mutex::new(&mut shop.exact);
        let tabulate = |rules: &Rules, subject: &Subject, sides: &[usize], budget: &Budget| {
            let entries = match exact.lock() {
                Ok(mut own) if std::ptr::eq(rules, &shop.rules) => {
                    work_out_box(rules, &mut own, subject, sides, budget)
                }
                _ => work_out_box(rules, &mut Exact::new(rules), subject, sides, budget),
            };
            Ok(samples_of(sides, entries?))
        };
        let found =
            allowance.survive(conjecture(&shop.rules, &self.subject, &tabulate, allowance.budget))?.unwrap_or_default();
        let law = |formula: &Formula| Law::of(&self.subject, Body::Formula(formula.clone()));
        let found: Vec<_> = found
            .iter()
            .map(|it| Conjecture::new(law(it.formula()), it.checked_to(), it.evidence().to_owned()))
            .collect();
        let guesses: Vec<Guess> = found.iter().map(|found| vec![found.law().clone()]).collect();
        let proved = self.try_to_prove(&guesses, allowance)?;
        self.formulas = Some(found);
        self.publish(shop, shop.table(&self.subject).map_or(0, Table::side), allowance.budget);
        shop.accept(proved.into_iter().flatten());
        Ok(())
    }

    /// Whether an induction is possible at all, as far as is known.
    pub fn can_prove(&self) -> bool {
        self.obstacle.as_ref().is_none_or(wants_steps)
    }

    /// Whether there is a sign that more effort would give a proof: a guess that only lacks steps, or a size in the
    /// rules that the table is not yet far past, but could be.
    pub fn is_promising(&self, side: usize, longest_side: usize) -> bool {
        let has_guess = !self.standing.is_empty() || self.deepening.has_guess(&self.dismissed);
        let lacks_steps = has_guess && self.undecided.as_ref().is_some_and(wants_steps);
        let is_too_short =
            self.mentioned > Int::from((side / 256).max(64)) && self.mentioned < Int::from(longest_side / 8);
        self.can_prove() && (lacks_steps || is_too_short)
    }

    /// The failure of the guess that was right the longest, if it is known where that guess first goes wrong.
    pub fn furthest_failure(&self) -> Option<&Failure> {
        self.failures.iter().filter(|failure| failure.truth.is_some()).max_by_key(|failure| &failure.fields)
    }

    /// Why there is no proof.
    pub fn obstacle(&self, rules: &Rules) -> String {
        let last_failure = self.furthest_failure().or(self.failures.last());
        match (&self.obstacle, self.undecided.as_ref().filter(|_| !self.standing.is_empty()), last_failure) {
            (Some(obstacle), ..) => format!("no proof is in reach: {}", explanation(obstacle)),
            (None, Some(stop), _) => format!("a law fits the table, but its proof stopped: {}", explanation(stop)),
            (None, None, Some(failure)) => {
                format!("a law that fitted the table fails at {}", rules.show(&failure.position(rules)))
            }
            (None, None, None) => "no period or automaton fits the table".to_owned(),
        }
    }

    /// What was tried on a table of this side.
    pub fn tried(&self, side: usize) -> String {
        let numerations: Vec<String> = self.numerations.iter().map(Numeration::to_string).collect();
        let periods = if self.subject.names().len() == 1 { "periods, " } else { "" };
        let formulas = if self.formulas.is_some() { "formulas, " } else { "" };
        format!("{periods}{formulas}automata in {}, on a table up to {}", numerations.join(" and "), side - 1)
    }

    fn lay_ground(&mut self, shop: &mut Workshop, allowance: Allowance<'_>) -> Result<()> {
        if self.ground.is_some() || !self.can_prove() {
            return Ok(());
        }
        match allowance.survive(Ground::lay(&shop.rules, &self.subject, allowance))? {
            Ok(Ok(ground)) => (self.ground, self.obstacle) = (Some(ground), None),
            Ok(Err(fault)) => {
                shop.faults.push(fault.clone());
                return Err(fault.error);
            }
            Err(stop) => self.obstacle = Some(stop),
        }
        Ok(())
    }

    /// Once short tables have shown no law, carries the last of them on by the rules' own recurrence.
    fn prove_from_deep_table(
        &mut self,
        shop: &Workshop,
        round: Round,
        allowance: Allowance<'_>,
    ) -> Result<Option<Vec<Proved>>> {
        let is_lone_size =
            self.subject.names().len() == 1 && self.ground.as_ref().is_some_and(|ground| ground.family().len() == 1);
        let Some(table) = shop.table(&self.subject).filter(|_| is_lone_size && round >= Round::THIRD) else {
            return Ok(None);
        };
        self.deepening.begin(&shop.rules, &self.subject, table, &self.numerations, allowance)?;
        let guesses = Vec::from_iter(self.deepening.guess(&self.dismissed, allowance)?);
        self.try_to_prove(&guesses, allowance)
    }

    /// Formulas need a far smaller table than automata do, which matters once there are several fields.
    fn formula_guesses(
        &self,
        table: &Table,
        hints: &[Formula],
        round: Round,
        allowance: Allowance<'_>,
    ) -> Result<Vec<Guess>> {
        let mut formulas: Vec<Formula> = hints.iter().filter(|hint| *hint.subject() == self.subject).cloned().collect();
        if self.subject.names().len() > 1 && round == Round::SECOND {
            let proposed = propose(
                &self.subject,
                &table.samples(Round::FIRST.side(self.subject.names().len())),
                Effort::Quick,
                allowance.budget,
            );
            formulas.extend(allowance.survive(proposed)?.unwrap_or_default());
        }
        formulas.retain(|formula| !formula.is_recurrence());
        Ok(formulas.into_iter().map(|formula| vec![Law::of(&self.subject, Body::Formula(formula))]).collect())
    }

    /// Tries the guesses side by side, and gives the laws of the first that is proved.
    fn try_to_prove(&mut self, guesses: &[Guess], allowance: Allowance<'_>) -> Result<Option<Vec<Proved>>> {
        let Some(ground) = &self.ground else { return Ok(None) };
        let is_open = |guess: &&Guess| {
            guess.len() == ground.family().len()
                && !self.dismissed.contains(guess)
                && !self.is_refuted(&guess[0], allowance.budget)
        };
        let guesses: Vec<&Guess> = guesses.iter().filter(is_open).collect();
        let budgets: Vec<Budget> = guesses.iter().map(|_| allowance.budget.attempt()).collect();
        let results = in_parallel(allowance.budget, (0..guesses.len()).collect(), |index| {
            let result = ground.induct(guesses[index], Allowance { budget: &budgets[index], ..allowance });
            if matches!(result, Ok(Ok(_))) {
                budgets[index + 1..].iter().for_each(Budget::cancel);
            }
            result
        });
        for (guess, result) in guesses.into_iter().zip(results) {
            match allowance.survive(result)? {
                Ok(Ok(proved)) => return Ok(Some(proved)),
                Ok(Err(failure)) => {
                    allowance.budget.note(|| format!("refuted at {:?}: {}", failure.fields, failure.law.text()));
                    self.dismissed.push(guess.clone());
                    self.failures.push(failure);
                }
                Err(stop) => {
                    allowance.budget.note(|| format!("undecided: {}: {}", guess[0].text(), stop.message()));
                    self.dismissed.extend((!wants_steps(&stop)).then(|| guess.clone()));
                    self.undecided = Some(stop);
                }
            }
        }
        Ok(None)
    }

    /// Whether a law is one that was refuted, or repeats the mistake of one.
    fn is_refuted(&self, law: &Law, budget: &Budget) -> bool {
        let refutes = |failure: &Failure| match &failure.truth {
            Some(truth) => law.value(&failure.fields, budget).is_ok_and(|value| value != *truth),
            None => self.ground.as_ref().is_some_and(|ground| ground.family().len() == 1) && failure.law == *law,
        };
        self.failures.iter().any(refutes)
    }

    /// Mends the guess that was right the longest, again and again while that takes it further past the table.
    fn mend(
        &mut self,
        rules: &Rules,
        side: usize,
        round: Round,
        allowance: Allowance<'_>,
    ) -> Result<Option<Vec<Proved>>> {
        let mut reached = Int::from(side) - 1;
        for _ in 0..round.mendings() {
            let Some(failure) = self.furthest_failure().filter(|failure| failure.fields[0] > reached) else { break };
            reached = failure.fields[0].clone();
            if self.mentioned < Int::from(side / HEADROOM) {
                // No exception lies out there: the table was just too short to show the pattern.
                break;
            }
            let mended = guess::mend(rules, failure, round.window(), allowance);
            let guesses: Vec<Guess> =
                allowance.survive(mended)?.unwrap_or_default().into_iter().map(|law| vec![law]).collect();
            if let Some(proved) = self.try_to_prove(&guesses, allowance)? {
                return Ok(Some(proved));
            }
        }
        Ok(None)
    }

    /// Whether a guess has predicted enough of a table of this side to be a conjecture.
    fn has_predicted(&self, (guess, since): &(Guess, usize), side: usize) -> bool {
        let is_refuted = self.failures.iter().any(|failure| guess.contains(&failure.law));
        let growth = (side / since).pow(self.subject.names().len() as u32);
        growth >= HEADROOM && self.mentioned <= Int::from(side / HEADROOM) && !is_refuted
    }

    /// Tests the guesses that are about to be conjectures at sizes far beyond the table. Values that grow as slowly as
    /// log log n look constant in any table.
    fn test_far_out(&mut self, rules: &Rules, side: usize, budget: &Budget) -> Result<()> {
        for standing in &self.standing {
            let law = &standing.0[0];
            if self.has_predicted(standing, side) && self.far_tests.iter().all(|(tested, _)| tested != law) {
                let obeys = obeys_the_rules(rules, &self.subject, |fields, budget| law.value(fields, budget), budget)?;
                self.far_tests.push((law.clone(), obeys));
            }
        }
        Ok(())
    }

    /// Replaces the subject's conjectures with those that stand now.
    fn publish(&self, shop: &mut Workshop, side: usize, budget: &Budget) {
        let is_tested = |standing: &&(Guess, usize)| {
            self.has_predicted(standing, side) && self.far_tests.contains(&(standing.0[0].clone(), true))
        };
        let conjecture = |(guess, since): &(Guess, usize)| {
            let evidence = format!("fitted up to {} and checked up to {}", since - 1, side - 1);
            Conjecture::new(guess[0].clone(), side as u64 - 1, evidence)
        };
        let table = shop.table(&self.subject);
        let fits = |formula: &&Conjecture| table.is_none_or(|table| table.bears_out(formula, budget));
        let formulas = self.formulas.iter().flatten().filter(fits).cloned();
        let mut standing: Vec<Conjecture> =
            formulas.chain(self.standing.iter().filter(is_tested).map(conjecture)).collect();
        let cases = |law: &Conjecture| (law.checked_to() + 1).saturating_pow(self.subject.names().len() as u32);
        standing.retain(|law| cases(law) >= MIN_CHECKED_CASES && !self.is_suspect(law, side, budget));
        shop.conjectures.retain(|conjecture| *conjecture.subject() != self.subject);
        shop.conjectures.extend(standing);
    }

    /// Whether a law may be to blame for a failure that lies beyond the table, and so beyond what it was checked on.
    fn is_suspect(&self, law: &Law, side: usize, budget: &Budget) -> bool {
        let may_be_to_blame =
            |failure: &Failure| failure.truth.is_none() && failure.fields.iter().any(|field| *field >= Int::from(side));
        self.is_refuted(law, budget) || self.failures.iter().any(may_be_to_blame)
    }
}
