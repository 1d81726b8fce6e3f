//! Decides claims: by automata where the laws that they need are proved, and otherwise case by case.

use grundy_core::{Budget, Error, Int, Result, Source, Status};
use grundy_formulas::{Effort, Formula, Subject, Term};
use grundy_logic::Need;
use grundy_rules::ir::Node;
use grundy_rules::{Claim, Interpreter, Rules};

use super::oracle::Certain;
use super::workshop::Workshop;
use super::{Advance, Goal, Hunt, Round};
use crate::allowance::{Allowance, wants_steps};
use crate::prove::{self, Decision, Failure};
use crate::{Body, Law, Proved, table};

/// Where a claim stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClaimReport {
    /// The claim.
    pub text: String,
    /// `Proved`, `Refuted`, `Conjectured` if it was only checked to some size, or `Unknown` if not even that.
    pub status: Status,
    /// For a refuted claim, the values of its free names whose largest is least, with ties broken by the names in order.
    pub counterexample: Option<Vec<(String, Int)>>,
    /// For a conjectured claim, it holds wherever no free name is above this.
    pub checked_to: Option<u64>,
    /// Why a claim that is neither proved nor refuted could not be decided.
    pub obstacle: Option<String>,
}

/// The work on one claim.
pub(super) struct Trial {
    claim: Claim,
    round: Round,
    verdict: Option<Verdict>,
    /// The claim holds wherever every free name is below this.
    checked_below: usize,
    /// Whether some checked case was excused neither by the guard nor by a missing part.
    has_evidence: bool,
    /// The laws that automata need to decide it, as far as is known.
    needs: Vec<Goal>,
    /// Why automata will not decide it.
    obstacle: Option<String>,
    /// Past this size its guard excuses every case.
    guarded_size: Option<Int>,
    has_ended: bool,
}

enum Verdict {
    Holds,
    FailsAt(Vec<Int>),
}

impl Trial {
    pub fn new(claim: Claim) -> Trial {
        let (verdict, checked_below, has_evidence, needs, obstacle, guarded_size, has_ended) = Default::default();
        Trial {
            claim,
            round: Round::FIRST,
            verdict,
            checked_below,
            has_evidence,
            needs,
            obstacle,
            guarded_size,
            has_ended,
        }
    }

    pub fn text(&self) -> &str {
        &self.claim.text
    }

    pub fn report(&self) -> ClaimReport {
        let checked_to = (self.verdict.is_none() && self.has_evidence && self.checked_below > 0)
            .then(|| self.checked_below as u64 - 1);
        let names = self.claim.question.free_names().iter().cloned();
        let (status, counterexample) = match &self.verdict {
            Some(Verdict::Holds) => (Status::Proved, None),
            Some(Verdict::FailsAt(values)) => (Status::Refuted, Some(names.zip(values.iter().cloned()).collect())),
            None => (if checked_to.is_some() { Status::Conjectured } else { Status::Unknown }, None),
        };
        let obstacle = self.obstacle.clone().filter(|_| self.verdict.is_none());
        ClaimReport { text: self.claim.text.clone(), status, counterexample, checked_to, obstacle }
    }

    fn is_open(&self) -> bool {
        self.verdict.is_none() && !self.has_ended
    }

    /// Checks further sizes in the order of counterexamples, until the budget ends or the round's table would.
    fn check_cases(&mut self, shop: &mut Workshop, budget: &Budget) -> Result<()> {
        let (rules, count) = (shop.rules.clone(), self.claim.question.free);
        let mut interpreter = Interpreter::new(&rules, budget);
        let asks = self.claim.question.expr.walk().any(|expr| matches!(expr.node, Node::Query(..) | Node::Choices(..)));
        while self.checked_below < 2 * self.round.side(count) {
            for values in with_largest(self.checked_below, count) {
                budget.spend(30)?;
                let mut oracle = Certain::new(shop, budget);
                match interpreter.claim_holds(&self.claim, &values, &mut oracle)? {
                    Some(false) => {
                        self.verdict = Some(Verdict::FailsAt(values));
                        return Ok(());
                    }
                    holds => self.has_evidence |= holds.is_some() && (oracle.was_asked || !asks),
                }
            }
            if self.guarded_size.as_ref().is_some_and(|size| *size <= self.checked_below.into()) {
                self.verdict = Some(Verdict::Holds);
                return Ok(());
            }
            self.checked_below += 1;
        }
        Ok(())
    }

    /// Records what automata found. The interpreter has the last word where the claim cannot be evaluated.
    fn record(&mut self, decision: Decision, shop: &mut Workshop, budget: &Budget) -> Result<()> {
        match decision {
            Decision::Holds => self.verdict = Some(Verdict::Holds),
            Decision::FailsAt(values) => self.verdict = Some(Verdict::FailsAt(values)),
            Decision::Undefined(values) => {
                Interpreter::new(&shop.rules.clone(), budget).claim_holds(
                    &self.claim,
                    &values,
                    &mut Certain::new(shop, budget),
                )?;
                return Err(Error::out_of_reach("it may fail at run time"));
            }
            Decision::Needs(Need::Value(kind)) => self.needs.push(Goal::Values(kind)),
            Decision::Needs(Need::Outcome(kinds)) => self.needs.push(Goal::Outcomes(kinds)),
        }
        Ok(())
    }
}

/// Whether a claim is just a law's formula of values, which settles it even where no automaton can follow that.
fn restates(rules: &Rules, claim: &Claim, law: &Law, budget: &Budget) -> bool {
    let (Body::Formula(formula), Some((left, right))) = (law.body(), claim.text.split_once("==")) else { return false };
    // The top of the term binds more tightly than `==`, so the claim as a whole is that comparison.
    matches!(formula.term(), Term::Arith(..))
        && left.trim() == format!("value({})", law.subject())
        && Formula::parse(rules, law.subject(), Source::new("claim", right), budget).is_ok_and(|own| own == *formula)
}

/// The tuples of `count` natural numbers whose largest is `largest`, ascending.
fn with_largest(largest: usize, count: usize) -> impl Iterator<Item = Vec<Int>> {
    let sides = vec![largest + 1; count];
    let complete = move |mut point: Vec<usize>| {
        if let Some((last, _)) = point.split_last_mut().filter(|(_, others)| !others.contains(&largest)) {
            *last = largest;
        }
        point
    };
    let next = move |point: &Vec<usize>| {
        let mut point = point.clone();
        table::advance(&mut point, &sides).then(|| complete(point))
    };
    std::iter::successors(Some(complete(vec![0; count])), next).map(|point| point.into_iter().map(Int::from).collect())
}

impl Hunt {
    pub(super) fn try_claims(&mut self, budget: &Budget) -> Result<Advance> {
        self.prepare_trials(budget)?;
        let mut sought: Vec<(Goal, Advance)> = Vec::new();
        for index in 0..self.trials.len() {
            if self.trials[index].is_open() {
                self.try_claim(index, &mut sought, budget)?;
            }
        }
        if self.trials.iter().any(Trial::is_open) {
            return Ok(Advance::Open);
        }
        self.polish(Effort::Quick, budget)?;
        Ok(if self.trials.iter().all(|trial| trial.verdict.is_some()) { Advance::Reached } else { Advance::Exhausted })
    }

    /// Takes hints and bounds from the new claims, and gives every kind a first round, in which faults show.
    fn prepare_trials(&mut self, budget: &Budget) -> Result<()> {
        let (rules, allowance) = (self.shop.rules.clone(), Allowance { steps: Round::SECOND.steps(), budget });
        let subjects: Vec<Vec<Subject>> =
            (0..rules.kinds().len()).map(|kind| self.subjects(&Goal::Outcomes(vec![kind]))).collect();
        for trial in self.trials.iter_mut().filter(|trial| trial.round == Round::FIRST) {
            trial.guarded_size =
                allowance.survive(prove::guarded_size(&rules, &trial.claim, allowance))?.ok().flatten();
            let Some((left, right)) = trial.claim.text.split_once("==") else { continue };
            let states = |subject: &&Subject| left.trim().ends_with(&format!("({subject})"));
            let hints = subjects
                .iter()
                .flatten()
                .filter(states)
                .filter_map(|subject| Formula::parse(&rules, subject, Source::new("claim", right), budget).ok());
            self.hints.extend(hints);
        }
        for subject in subjects.iter().filter_map(|subjects| subjects.first()) {
            if self.quests.iter().all(|quest| quest.subject != *subject) {
                self.seek(std::slice::from_ref(subject), budget)?;
            }
        }
        self.shop.error.clone().map_or(Ok(()), Err)
    }

    /// One round for one claim. `sought` holds the goals that have had their round already.
    fn try_claim(&mut self, index: usize, sought: &mut Vec<(Goal, Advance)>, budget: &Budget) -> Result<()> {
        let allowance = Allowance { steps: self.trials[index].round.steps(), budget };
        let is_hopeful = self.trials[index].obstacle.is_none() && self.decide_by_laws(index, sought, allowance)?;
        let trial = &mut self.trials[index];
        if trial.verdict.is_none() {
            let _ = allowance.survive(trial.check_cases(&mut self.shop, &allowance.attempt()))?;
        }
        let is_in_sight =
            trial.guarded_size.as_ref().is_some_and(|size| *size < Int::from(trial.checked_below.max(1) * 64));
        trial.has_ended = !is_hopeful && trial.round >= if is_in_sight { Round::FINAL } else { Round::FOURTH };
        trial.round = trial.round.next();
        Ok(())
    }

    /// Seeks the laws that a claim needs and decides it with them. Says whether another round may do so.
    fn decide_by_laws(
        &mut self,
        index: usize,
        sought: &mut Vec<(Goal, Advance)>,
        allowance: Allowance<'_>,
    ) -> Result<bool> {
        while self.trials[index].verdict.is_none() {
            let mut known: Vec<Proved> = Vec::new();
            for goal in self.trials[index].needs.clone() {
                let advance = match sought.iter().find(|(own, _)| *own == goal) {
                    Some(&(_, advance)) => advance,
                    None => self.seek(&self.subjects(&goal), allowance.budget)?,
                };
                self.shop.error.clone().map_or(Ok(()), Err)?;
                sought.push((goal.clone(), advance));
                match self.proved(&goal) {
                    Some(proved) if known.iter().all(|other| other.subject() != proved.subject()) => known.push(proved),
                    Some(_) => return self.give_up(index, "it needs a law that is not sought".to_owned()),
                    None => return self.do_without(index, &goal, advance, allowance),
                }
            }
            let trial = &mut self.trials[index];
            if known.iter().any(|law| restates(&self.shop.rules, &trial.claim, law, allowance.budget)) {
                trial.verdict = Some(Verdict::Holds);
                break;
            }
            let decision = prove::decide(&self.shop.rules, &trial.claim, &known.iter().collect::<Vec<_>>(), allowance);
            match allowance
                .survive(decision.and_then(|decision| trial.record(decision, &mut self.shop, &allowance.attempt())))?
            {
                Ok(()) => {}
                Err(stop) if wants_steps(&stop) && trial.round < Round::FINAL => return Ok(true),
                Err(stop) => return self.give_up(index, crate::allowance::explanation(&stop)),
            }
        }
        Ok(false)
    }

    /// A goal has no law yet, but a refuted guess is still right up to its first error, which may refute the claim.
    fn do_without(&mut self, index: usize, goal: &Goal, advance: Advance, allowance: Allowance<'_>) -> Result<bool> {
        let subjects = self.subjects(goal);
        let quests = self.quests.iter().filter(|quest| subjects.contains(&quest.subject));
        let failures: Vec<&Failure> = quests.filter_map(|quest| quest.furthest_failure()).collect();
        for failure in failures {
            let found = prove::counterexample_up_to(&self.shop.rules, &self.trials[index].claim, failure, allowance);
            if let Ok(Some(values)) = allowance.survive(found)? {
                self.trials[index].verdict = Some(Verdict::FailsAt(values));
                return Ok(false);
            }
        }
        if advance == Advance::Open {
            return Ok(true);
        }
        self.give_up(index, self.obstacle(goal).unwrap_or_else(|| "no law is sought for such positions".to_owned()))
    }

    fn give_up(&mut self, index: usize, obstacle: String) -> Result<bool> {
        self.trials[index].obstacle = Some(obstacle);
        Ok(false)
    }
}
