//! The general route to a law: guess from a table, try the induction, and repair the guess where that refutes it.

use grundy_automata::Numeration;
use grundy_core::{Budget, Error, Int, Result, StepBudget, StopReason, until_decided};
use grundy_kernel::{Body, Failure, Fault, Formula, Induction, Law, Proved, Subject};
use grundy_rules::Rules;
use grundy_solve::Exact;

use crate::conjecture::{conjecture, obeys_the_rules};
use crate::deepening::Deepening;
use crate::guess::{self, Guess};
use crate::table::{Table, side_for, small_side};
use crate::{Conjecture, Effort, TableFacts, propose, text_of};

/// A guess becomes a conjecture only when the table is this many times as large as the one that it came from, and as
/// long as any size that the rules mention.
const HEADROOM: usize = 4;

/// A conjecture has been checked on at least this many positions of the game itself.
const MIN_CHECKED_CASES: u64 = 256;

/// How much one round of a [`Learner`] takes on.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// A table of one field has 2 to the power of this many cells.
    pub table_bits: u32,
    /// How many times a guess may be repaired.
    pub repairs: usize,
    /// How many true values are worked out from a guess's first error on.
    pub window: usize,
    /// Whether formulas in several fields are fitted.
    pub fits_formulas: bool,
    /// Whether the last table is carried on by the rules' own recurrence.
    pub deepens: bool,
}

/// The guesses at the law of one subject, and the positions that have refuted them.
pub struct Learner {
    rules: Rules,
    subject: Subject,
    numerations: Vec<Numeration>,
    induction: Option<Induction>,
    /// Why there can be no induction.
    obstacle: Option<Error>,
    fault: Option<Fault>,
    /// The table of each subject of the induction, this one's first.
    tables: Vec<(Subject, Table)>,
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

impl Learner {
    /// A learner that has done nothing yet.
    pub fn new(rules: &Rules, subject: &Subject) -> Learner {
        let (induction, obstacle, fault, tables, dismissed, failures, standing, undecided, formulas, far_tests) =
            Default::default();
        let (subject, numerations, deepening) = (subject.clone(), guess::numerations(rules), Deepening::NotBegun);
        Learner {
            rules: rules.clone(),
            subject,
            numerations,
            induction,
            obstacle,
            fault,
            tables,
            dismissed,
            failures,
            standing,
            undecided,
            formulas,
            far_tests,
            deepening,
        }
    }

    /// What its laws speak of.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// One round, which gives the laws that were proved together, if any were. `hints` are formulas worth trying.
    pub fn guess(
        &mut self,
        exact: &mut Exact,
        hints: &[Formula],
        scale: Scale,
        steps: StepBudget<'_>,
    ) -> Result<Option<Vec<Proved>>> {
        self.prepare_induction(steps)?;
        if scale.deepens
            && let Some(proved) = self.prove_from_deep_table(steps)?
        {
            return Ok(Some(proved));
        }
        let family = self.induction.as_ref().map_or_else(|| vec![self.subject.clone()], |it| it.family().to_vec());
        family.iter().try_for_each(|subject| self.grow_table(exact, subject, scale, steps))?;
        let tables = family.iter().map(|subject| Some((subject, self.table_of(subject)?)));
        let Some(tables) = tables.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut guesses = Vec::from_iter(guess::periods(&tables));
        let mut proved = self.try_to_prove(&guesses, steps)?;
        if proved.is_none() {
            let tables: Vec<_> = family.iter().filter_map(|subject| Some((subject, self.table_of(subject)?))).collect();
            let mut automata =
                steps.survive(guess::automata(&tables, &self.numerations, steps.budget))?.unwrap_or_default();
            if let ([(_, table)], true) = (&tables[..], self.induction.is_some()) {
                automata.extend(self.formula_guesses(table, hints, scale, steps)?);
            }
            proved = self.try_to_prove(&automata, steps)?;
            guesses.extend(automata);
        }
        if proved.is_none() {
            proved = self.repair(scale, steps)?;
        }
        guesses
            .retain(|guess| !self.is_refuted(&guess[0], steps.budget) && !matches!(guess[0].body(), Body::Formula(_)));
        let since = |guess: &Guess| self.standing.iter().find(|old| old.0 == *guess).map_or(self.side(), |old| old.1);
        self.standing = guesses.iter().map(|guess| (guess.clone(), since(guess))).collect();
        if proved.is_none() {
            self.test_far_out(steps.budget)?;
        }
        Ok(proved)
    }

    /// Looks for formulas to conjecture, which can take seconds, and tries to prove them.
    pub fn fit_formulas(&mut self, exact: &mut Exact, steps: StepBudget<'_>) -> Result<Option<Vec<Proved>>> {
        self.prepare_induction(steps)?;
        let exact = std::sync::Mutex::new(exact);
        let tabulate = |rules: &Rules, subject: &Subject, side: usize, budget: &Budget| {
            let table = match exact.lock() {
                Ok(mut own) if rules.is(&self.rules) => Table::work_out(rules, &mut own, subject, side, budget),
                _ => Table::work_out(rules, &mut Exact::new(rules), subject, side, budget),
            };
            Ok(table?.samples(side))
        };
        let found = steps.survive(conjecture(&self.rules, &self.subject, &tabulate, steps.budget))?.unwrap_or_default();
        let guesses: Vec<Guess> = found.iter().map(|found| vec![found.law.clone()]).collect();
        self.formulas = Some(found);
        self.try_to_prove(&guesses, steps)
    }

    /// If a conjectured recurrence suggests a base that has not been tried, turns to that base alone, and says so.
    pub fn follow_suggested_base(&mut self) -> bool {
        let suggested = |it: &Conjecture| {
            if let Body::Formula(formula) = it.law.body() { guess::suggested_base(formula) } else { None }
        };
        let base = self.formulas.iter().flatten().find_map(suggested);
        let base = base.filter(|base| !self.numerations.contains(base) && self.can_prove());
        base.inspect(|&base| (self.numerations, self.deepening) = (vec![base], Deepening::NotBegun)).is_some()
    }

    /// Whether an induction is possible at all, as far as is known.
    pub fn can_prove(&self) -> bool {
        self.obstacle.as_ref().is_none_or(Error::wants_steps)
    }

    /// Whether the values stay small, as those of an automaton with outputs do.
    pub fn has_small_values(&self) -> bool {
        self.table_of(&self.subject).is_some_and(|table| !table.is_growing())
    }

    /// Whether there is a sign that more effort would give a proof: a guess that only lacks steps, or a size in the
    /// rules that the table is not yet far past, but would be at the `last` scale.
    pub fn is_promising(&self, last: Scale) -> bool {
        let has_guess = !self.standing.is_empty() || self.deepening.has_guess(&self.dismissed);
        let lacks_steps = has_guess && self.undecided.as_ref().is_some_and(Error::wants_steps);
        let (mentioned, longest) =
            (&self.rules.mentions().largest, side_for(last.table_bits, self.subject.names().len()));
        let is_too_short = *mentioned > Int::from((self.side() / 256).max(64)) && *mentioned < Int::from(longest / 8);
        self.can_prove() && (lacks_steps || is_too_short)
    }

    /// The failure of the guess that was right the longest, if it is known where that guess first goes wrong.
    pub fn furthest_failure(&self) -> Option<&Failure> {
        self.failures.iter().filter(|failure| failure.truth.is_some()).max_by_key(|failure| &failure.fields)
    }

    /// Why there is no proof.
    pub fn obstacle(&self) -> String {
        let last_failure = self.furthest_failure().or(self.failures.last());
        match (&self.obstacle, self.undecided.as_ref().filter(|_| !self.standing.is_empty()), last_failure) {
            (Some(obstacle), ..) => format!("no proof is in reach: {}", explanation(obstacle)),
            (None, Some(stop), _) => format!("a law fits the table, but its proof stopped: {}", explanation(stop)),
            (None, None, Some(failure)) => {
                let position = failure.law.subject().position(failure.fields.iter().cloned());
                format!("a law that fitted the table fails at {}", self.rules.show(&position))
            }
            (None, None, None) => "no period or automaton fits the table".to_owned(),
        }
    }

    /// A loop or a run-time error that the kernel has found in the rules.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    /// What was tried, if there was a table to try it on.
    pub fn tried(&self) -> Option<String> {
        let numerations: Vec<String> = self.numerations.iter().map(Numeration::to_string).collect();
        let periods = if self.subject.names().len() == 1 { "periods, " } else { "" };
        let formulas = if self.formulas.is_some() { "formulas, " } else { "" };
        let last = self.side().checked_sub(1)?;
        Some(format!("{periods}{formulas}automata in {}, on a table up to {last}", numerations.join(" and ")))
    }

    /// What its table shows.
    pub fn facts(&self) -> Option<TableFacts> {
        let table = self.table_of(&self.subject)?;
        Some(TableFacts::of(&self.rules, &self.subject, table.side, table.values.iter().copied()))
    }

    /// The guesses that have passed every test so far.
    pub fn conjectures(&self, budget: &Budget) -> Vec<Conjecture> {
        let side = self.side();
        let is_tested = |standing: &&(Guess, usize)| {
            self.has_predicted(standing) && self.far_tests.contains(&(standing.0[0].clone(), true))
        };
        let conjecture = |(guess, since): &(Guess, usize)| {
            let evidence = format!("fitted up to {} and checked up to {}", since - 1, side - 1);
            Conjecture { law: guess[0].clone(), checked_to: side as u64 - 1, evidence }
        };
        let table = self.table_of(&self.subject);
        let fits = |formula: &&Conjecture| table.is_none_or(|table| table.bears_out(formula, budget));
        let formulas = self.formulas.iter().flatten().filter(fits).cloned();
        let mut standing: Vec<Conjecture> =
            formulas.chain(self.standing.iter().filter(is_tested).map(conjecture)).collect();
        let cases = |it: &Conjecture| (it.checked_to + 1).saturating_pow(self.subject.names().len() as u32);
        standing.retain(|it| cases(it) >= MIN_CHECKED_CASES && !self.is_suspect(&it.law, budget));
        standing
    }

    fn table_of(&self, subject: &Subject) -> Option<&Table> {
        self.tables.iter().find(|(own, _)| own == subject).map(|(_, table)| table)
    }

    fn side(&self) -> usize {
        self.table_of(&self.subject).map_or(0, |table| table.side)
    }

    /// Doubles the side of a subject's table as often as the round allows.
    fn grow_table(&mut self, exact: &mut Exact, subject: &Subject, scale: Scale, steps: StepBudget<'_>) -> Result<()> {
        let (wanted, budget) = (side_for(scale.table_bits, subject.names().len()), steps.attempt());
        loop {
            let side = self.table_of(subject).map_or(wanted.min(4), |table| 2 * table.side);
            if side > wanted {
                return Ok(());
            }
            let Ok(table) = steps.survive(Table::work_out(&self.rules, exact, subject, side, &budget))? else {
                return Ok(());
            };
            self.tables.retain(|(own, _)| own != subject);
            self.tables.push((subject.clone(), table));
        }
    }

    fn prepare_induction(&mut self, steps: StepBudget<'_>) -> Result<()> {
        if self.induction.is_none() && self.can_prove() {
            match steps.survive(Induction::prepare(&self.rules, &self.subject, steps))? {
                Ok(Ok(induction)) => (self.induction, self.obstacle) = (Some(induction), None),
                Ok(Err(fault)) => return Err(self.fault.insert(fault).error.clone()),
                Err(stop) => self.obstacle = Some(stop),
            }
        }
        Ok(())
    }

    /// Once short tables have shown no law, carries the last of them on by the rules' own recurrence.
    fn prove_from_deep_table(&mut self, steps: StepBudget<'_>) -> Result<Option<Vec<Proved>>> {
        let is_lone_size =
            self.subject.names().len() == 1 && self.induction.as_ref().is_some_and(|it| it.family().len() == 1);
        let Some((_, table)) = self.tables.first().filter(|_| is_lone_size) else { return Ok(None) };
        self.deepening.begin(&self.rules, &self.subject, table, &self.numerations, steps)?;
        let guesses = Vec::from_iter(self.deepening.guess(&self.dismissed, steps)?);
        self.try_to_prove(&guesses, steps)
    }

    /// Formulas need a far smaller table than automata do, which matters once there are several fields.
    fn formula_guesses(
        &self,
        table: &Table,
        hints: &[Formula],
        scale: Scale,
        steps: StepBudget<'_>,
    ) -> Result<Vec<Guess>> {
        let mut formulas: Vec<Formula> = hints.iter().filter(|hint| *hint.subject() == self.subject).cloned().collect();
        if self.subject.names().len() > 1 && scale.fits_formulas {
            let samples = table.samples(small_side(self.subject.names().len()));
            let proposed = propose(&self.subject, &samples, Effort::Quick, steps.budget);
            formulas.extend(steps.survive(proposed)?.unwrap_or_default());
        }
        formulas.retain(|formula| !formula.is_recurrence());
        Ok(formulas.into_iter().map(|formula| vec![formula.into()]).collect())
    }

    /// Tries the guesses side by side, and gives the laws of the first that is proved.
    fn try_to_prove(&mut self, guesses: &[Guess], steps: StepBudget<'_>) -> Result<Option<Vec<Proved>>> {
        let Some(induction) = &self.induction else { return Ok(None) };
        let is_open = |guess: &&Guess| {
            guess.len() == induction.family().len()
                && !self.dismissed.contains(guess)
                && !self.is_refuted(&guess[0], steps.budget)
        };
        let guesses: Vec<&Guess> = guesses.iter().filter(is_open).collect();
        let induct = |guess: &&Guess, budget: &Budget| induction.induct(guess, StepBudget { budget, ..steps });
        let results = until_decided(steps.budget, &guesses, induct, |result| matches!(result, Ok(Ok(_))))?;
        for (guess, result) in guesses.into_iter().zip(results) {
            match steps.survive(result)? {
                Ok(Ok(proved)) => return Ok(Some(proved)),
                Ok(Err(failure)) => {
                    steps.budget.note(|| format!("refuted at {:?}: {}", failure.fields, text_of(&failure.law)));
                    self.dismissed.push(guess.clone());
                    self.failures.push(failure);
                }
                Err(stop) => {
                    steps.budget.note(|| format!("undecided: {}: {}", text_of(&guess[0]), stop.message()));
                    self.dismissed.extend((!stop.wants_steps()).then(|| guess.clone()));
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
            None => {
                self.induction.as_ref().is_some_and(|induction| induction.family().len() == 1) && failure.law == *law
            }
        };
        self.failures.iter().any(refutes)
    }

    /// Repairs the guess that was right the longest, again and again while that takes it further past the table.
    fn repair(&mut self, scale: Scale, steps: StepBudget<'_>) -> Result<Option<Vec<Proved>>> {
        let mut reached = Int::from(self.side()) - 1;
        for _ in 0..scale.repairs {
            let Some(failure) = self.furthest_failure().filter(|failure| failure.fields[0] > reached) else { break };
            reached = failure.fields[0].clone();
            if self.rules.mentions().largest < Int::from(self.side() / HEADROOM) {
                // No exception lies out there: the table was just too short to show the pattern.
                break;
            }
            let repaired = guess::repair(&self.rules, failure, scale.window, steps);
            let guesses: Vec<Guess> =
                steps.survive(repaired)?.unwrap_or_default().into_iter().map(|law| vec![law]).collect();
            if let Some(proved) = self.try_to_prove(&guesses, steps)? {
                return Ok(Some(proved));
            }
        }
        Ok(None)
    }

    /// Whether a guess has predicted enough of the table to be a conjecture.
    fn has_predicted(&self, (guess, since): &(Guess, usize)) -> bool {
        let is_refuted = self.failures.iter().any(|failure| guess.contains(&failure.law));
        let growth = (self.side() / since).pow(self.subject.names().len() as u32);
        growth >= HEADROOM && self.rules.mentions().largest <= Int::from(self.side() / HEADROOM) && !is_refuted
    }

    /// Tests the guesses that are about to be conjectures at sizes far beyond the table. Values that grow as slowly as
    /// log log n look constant in any table.
    fn test_far_out(&mut self, budget: &Budget) -> Result<()> {
        for standing in &self.standing {
            let law = &standing.0[0];
            if self.has_predicted(standing) && self.far_tests.iter().all(|(tested, _)| tested != law) {
                self.far_tests.push((law.clone(), obeys_the_rules(&self.rules, law, budget)?));
            }
        }
        Ok(())
    }

    /// Whether a law may be to blame for a failure that lies beyond the table, and so beyond what it was checked on.
    fn is_suspect(&self, law: &Law, budget: &Budget) -> bool {
        let may_be_to_blame = |failure: &Failure| {
            failure.truth.is_none() && failure.fields.iter().any(|field| *field >= Int::from(self.side()))
        };
        self.is_refuted(law, budget) || self.failures.iter().any(may_be_to_blame)
    }
}

/// What stood in the way of a proof.
pub fn explanation(stop: &Error) -> String {
    match stop {
        Error::Stopped(stopped) if stopped.detail.is_none() && stop.stop_reason() == Some(StopReason::OutOfReach) => {
            "no automaton follows one of the operations".to_owned()
        }
        Error::Stopped(stopped) if !stop.wants_steps() => stopped.detail.clone().unwrap_or_else(|| stop.message()),
        _ => "its automata grow too large".to_owned(),
    }
}
