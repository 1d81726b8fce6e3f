//! Induction over the positions that a general law covers.
//!
//! **Theorem.** Let these hold of every position that exists and meets the law's guard, for each player to move.
//!
//! 1. The law's formula does not fail, and a value is not negative.
//! 2. No rule fails, and every move leaves only parts that meet the guard: at most one, unless the law is of values.
//! 3. No move keeps the value that the law gives, or does better than the result.
//! 4. Every move lowers a measure, which is a tuple of natural numbers, in dictionary order.
//! 5. Each lower value is that of some move. The result is that of some move or, with no move, that of the end of play.
//!
//! Then play ends and the law is right at all such positions.
//!
//! *Proof.* By 2 and 4, induction on the measure applies, so the law is right after every move. By 3 and 5 it is then the
//! least value that no move has, or the best result of any move.
//!
//! Each of the five is shown by refuting its denial. For 3 there is one more rule. A loop has finitely many rounds, so if
//! some move breaks the law, one does so in the last round of the rule's first loop in which any does; and one in the
//! first such round. So the denial may add that the same move in the next round, or the one before, keeps to the law.

use grundy_arithmetic::Term;
use grundy_core::{Budget, Error, Result};
use grundy_rules::{Part, Rule, Type};

use super::transducers::{Transducers, is_an_automaton};
use super::{Argument, Doubt, GeneralLaw, Gives, PlannedMove};
use crate::Proved;
use crate::symbolic::{Choosing, Move, Symbol, Symbolic, frame};

/// A proof in three steps, each of which may be tried again with another hint.
pub struct Prover<'l> {
    law: &'l GeneralLaw,
    symbolic: Symbolic<'l>,
    fields: Vec<Symbol>,
    /// It holds of every position that the law covers.
    assumed: Term,
    budget: Budget,
    is_safe: bool,
    measure: Option<Vec<String>>,
    moves: Option<Vec<PlannedMove>>,
}

/// How a step has ended.
enum Failure {
    Doubt(Doubt),
    Stop(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Stop(error)
    }
}

type Step<T = ()> = std::result::Result<T, Failure>;

impl<'l> Prover<'l> {
    /// It is out of reach if the fields or the guard have no terms.
    pub fn new(law: &'l GeneralLaw, budget: &Budget) -> Result<Prover<'l>> {
        let family = law.family();
        let mut symbolic = Symbolic::new(family.rules(), budget.meter());
        let fields = family.fields().map(|(_, field)| symbolic.any(field)).collect::<Result<Vec<_>>>()?;
        let (holds, fails) = symbolic.with_faults(|this| {
            let exists = this.meets_condition(family.kind_id(), &fields)?;
            let is_covered = this.only_if(exists, |this| this.formula(law.guard(), &fields)?.condition())?;
            Ok(this.terms.and(exists, is_covered))
        })?;
        let (assumed, budget) = (symbolic.terms.any([holds, fails]), budget.clone());
        Ok(Prover { law, symbolic, fields, assumed, budget, is_safe: false, measure: None, moves: None })
    }

    /// The whole proof. That of a law that calls `follow` is by [`Transducers`], and needs no hints.
    pub fn prove(law: &GeneralLaw, argument: &Argument, budget: &Budget) -> Result<Result<Proved<GeneralLaw>, Doubt>> {
        if is_an_automaton(law) {
            return Transducers::prove_afresh(law, budget);
        }
        let mut prover = Prover::new(law, budget)?;
        let mut doubt = prover.show_safety()?;
        doubt = doubt.map_or_else(|| prover.show_an_end(&argument.measure), |it| Ok(Some(it)))?;
        doubt = doubt.map_or_else(|| prover.show_moves(&argument.moves), |it| Ok(Some(it)))?;
        Ok(doubt.map_or_else(|| Ok(prover.finish().expect("all three steps have passed").0), Err))
    }

    /// Points 1 to 3.
    pub fn show_safety(&mut self) -> Result<Option<Doubt>> {
        let doubt = self.for_each_mover(Self::is_defined_and_kept)?;
        self.is_safe = doubt.is_none();
        Ok(doubt)
    }

    /// Point 4.
    pub fn show_an_end(&mut self, measure: &[String]) -> Result<Option<Doubt>> {
        let doubt = self.for_each_mover(|this, mover| this.is_lowered(measure, mover))?;
        self.measure = doubt.is_none().then(|| measure.to_vec());
        Ok(doubt)
    }

    /// Point 5.
    pub fn show_moves(&mut self, moves: &[PlannedMove]) -> Result<Option<Doubt>> {
        let doubt = self.for_each_mover(|this, mover| this.is_reached(moves, mover))?;
        self.moves = doubt.is_none().then(|| moves.to_vec());
        Ok(doubt)
    }

    /// The proved law and the hints that served, if the last try at each step has passed.
    pub fn finish(self) -> Option<(Proved<GeneralLaw>, Argument)> {
        let (measure, moves) = self.measure.zip(self.moves).filter(|_| self.is_safe)?;
        let method = format!("induction on {}", measure.join(", then "));
        Some((Proved::new(self.law.family().own(), self.law.clone(), method, Vec::new()), Argument { measure, moves }))
    }

    fn for_each_mover(&mut self, step: impl Fn(&mut Self, usize) -> Step) -> Result<Option<Doubt>> {
        match (0..self.law.family().movers()).try_for_each(|mover| step(self, mover)) {
            Ok(()) => Ok(None),
            Err(Failure::Doubt(doubt)) => Ok(Some(doubt)),
            Err(Failure::Stop(error)) => {
                self.budget.check().map(|()| Some(Doubt { reason: error.message(), suspect: None }))
            }
        }
    }

    /// Shows that no covered position meets all of `denial`.
    fn refute(&mut self, denial: &[Term], mover: usize, claim: impl FnOnce() -> String) -> Step {
        let (tests, family) = ([denial, &[self.assumed]].concat(), self.law.family());
        let fields = match self.symbolic.terms.refute(&tests, &self.budget) {
            Ok(None) => return Ok(()),
            Ok(Some(model)) => self.symbolic.values_like(&model, &self.fields, family.fields().map(|it| it.1)),
            Err(stop) if stop.wants_steps() => self.budget.check().map(|()| None)?,
            Err(stop) => return Err(stop.into()),
        };
        let suspect = fields.map(|fields| (Part { kind: family.kind_id(), fields }, mover));
        Err(Failure::Doubt(Doubt { reason: format!("it is not shown that {}", claim()), suspect }))
    }

    fn rules(&self) -> impl Iterator<Item = &'l Rule> + use<'l> {
        self.law.family().rules().rules_of(self.law.family().kind_id())
    }

    /// Any move by a rule, unless the mover does not have it, and where the rule fails.
    fn any_move(&mut self, rule: &Rule, mover: usize, indices: &mut Vec<Term>) -> Step<Option<(Move, Term)>> {
        let slots = frame(&self.fields, 0);
        let (mut moves, fails) =
            self.symbolic.with_faults(|it| it.moves(rule, slots, mover, Choosing::Any(indices)))?;
        Ok(moves.pop().map(|made| (made, fails)))
    }

    /// The value that the law gives what a move leaves, or the move's result for its maker.
    fn worth(&mut self, made: &Move, mover: usize) -> Result<Term> {
        let (this, law) = (&mut self.symbolic, self.law);
        let next = this.rules.convention().next_mover(mover, false);
        let passed = this.of_sum(law, &made.result, next)?;
        if law.gives() == Gives::Value {
            return Ok(passed);
        }
        let mut result = this.terms.scaled(-1, passed);
        if this.terms.as_truth(made.again) != Some(false) {
            let kept = this.of_sum(law, &made.result, mover)?;
            result = this.terms.choose(made.again, kept, result);
        }
        let result = this.terms.add(made.gain, result);
        Ok(this.terms.choose(made.result.ends, made.result.ending, result))
    }

    /// What the law gives the position, and where it fails.
    fn stated(&mut self, mover: usize) -> Result<(Term, Term)> {
        self.symbolic.with_faults(|this| this.by_law(self.law, &self.fields, mover))
    }

    /// Where a move is legal, and keeps the value or does better than the result.
    fn breaks_the_law(&mut self, made: &Move, mover: usize) -> Result<Term> {
        let ((stated, _), worth) = (self.stated(mover)?, self.worth(made, mover)?);
        let terms = &mut self.symbolic.terms;
        let breaks =
            if self.law.gives() == Gives::Value { terms.equal(stated, worth) } else { terms.less(stated, worth) };
        Ok(terms.and(made.is_legal, breaks))
    }

    fn is_defined_and_kept(&mut self, mover: usize) -> Step {
        let (stated, fails) = self.stated(mover)?;
        self.refute(&[fails], mover, || "the formula never fails".to_owned())?;
        if self.law.gives() == Gives::Value {
            let is_natural = self.symbolic.terms.reaches(stated, 0);
            let is_negative = self.symbolic.terms.not(is_natural);
            self.refute(&[is_negative], mover, || "no value is negative".to_owned())?;
        }
        for rule in self.rules() {
            let (label, mut indices) = (&rule.label, Vec::new());
            let Some((made, fails)) = self.any_move(rule, mover, &mut indices)? else { continue };
            self.refute(&[fails], mover, || format!("`{label}` never fails"))?;
            let stays = self.symbolic.are_covered(self.law, &made.result)?;
            let leaves = self.symbolic.terms.not(stays);
            self.refute(&[made.is_legal, leaves], mover, || format!("the law covers all that `{label}` leaves"))?;
            let (breaks, claim) =
                (self.breaks_the_law(&made, mover)?, || format!("no move by `{label}` breaks the law"));
            let mut verdict = self.refute(&[breaks], mover, claim);
            for step in [1, -1].into_iter().filter(|_| !indices.is_empty()) {
                let mut others = indices.clone();
                others[0] = self.symbolic.terms.shifted(indices[0], step);
                if matches!(verdict, Err(Failure::Doubt(_)))
                    && let Some((other, _)) = self.any_move(rule, mover, &mut others)?
                {
                    let also_breaks = self.breaks_the_law(&other, mover)?;
                    let is_last = self.symbolic.terms.not(also_breaks);
                    verdict = self.refute(&[breaks, is_last], mover, claim).or(verdict);
                }
            }
            verdict?;
        }
        Ok(())
    }

    fn is_lowered(&mut self, measure: &[String], mover: usize) -> Step {
        let checked = measure.iter().map(|text| self.law.family().formula(text, Type::INT, &self.budget));
        let checked = checked.collect::<Result<Vec<_>>>()?;
        let read = |this: &mut Symbolic<'_>, fields: &[Symbol]| {
            this.with_faults(|this| {
                checked.iter().map(|it| this.formula(it, fields)?.number()).collect::<Result<Vec<_>>>()
            })
        };
        let (before, fails) = read(&mut self.symbolic, &self.fields)?;
        let terms = &mut self.symbolic.terms;
        let are_natural = Vec::from_iter(before.iter().map(|&number| terms.reaches(number, 0)));
        let are_natural = terms.all(are_natural);
        let is_unfit = terms.implies(are_natural, fails);
        self.refute(&[is_unfit], mover, || "the measure of play is never negative".to_owned())?;
        for rule in self.rules() {
            let Some((made, _)) = self.any_move(rule, mover, &mut Vec::new())? else { continue };
            for part in &made.result.parts {
                let ((after, _), terms) = (read(&mut self.symbolic, &part.fields)?, &mut self.symbolic.terms);
                let is_lower = before.iter().zip(after).rev().fold(terms.truth(false), |later, (&old, new)| {
                    let (falls, stays) = (terms.less(new, old), terms.at_most(new, old));
                    let falls_later = terms.and(stays, later);
                    terms.any([falls, falls_later])
                });
                let denial = [made.is_legal, part.is_present, terms.not(is_lower)];
                self.refute(&denial, mover, || format!("play by `{}` ends", rule.label))?;
            }
        }
        Ok(())
    }

    /// The mover's result if there is no move.
    fn when_stuck(&mut self, mover: usize) -> Step<Term> {
        let (kind, convention) = (self.law.family().kind(), self.symbolic.rules.convention());
        let Some(payoff) = &kind.payoff else {
            let result = if convention.is_scoring {
                0
            } else if convention.stuck_mover_wins() {
                1
            } else {
                -1
            };
            return Ok(self.symbolic.terms.int(result));
        };
        let slots = &mut frame(&self.fields, kind.condition_slots);
        let (paid, fails) = self.symbolic.with_faults(|this| this.number(payoff, slots))?;
        self.refute(&[fails], mover, || "the payoff never fails".to_owned())?;
        Ok(self.symbolic.terms.scaled(if mover == 0 { 1 } else { -1 }, paid))
    }

    fn is_reached(&mut self, planned: &[PlannedMove], mover: usize) -> Step {
        let ((stated, _), family, is_of_values) =
            (self.stated(mover)?, self.law.family(), self.law.gives() == Gives::Value);
        let (target, mut misses) = (if is_of_values { self.symbolic.terms.natural() } else { stated }, Vec::new());
        for PlannedMove { rule, picks, .. } in planned.iter().filter(|it| it.mover == mover) {
            let rule = family.rules().rules().get(*rule).filter(|rule| rule.kind == family.kind_id());
            let rule = rule.ok_or_else(|| Error::input("a move names no rule of the law's kind"))?;
            let (picks, length) = family.checked_picks(rule, picks, &self.budget)?;
            let mut slots = frame(&self.fields, length);
            slots[rule.slots.len()] = Some(Symbol::Number(target));
            // By point 2 the rule does not fail, whatever its loops take.
            for made in self.symbolic.with_faults(|this| this.moves(rule, slots, mover, Choosing::By(&picks)))?.0 {
                let (worth, terms) = (self.worth(&made, mover)?, &mut self.symbolic.terms);
                let serves = if is_of_values { terms.equal(worth, target) } else { terms.at_most(target, worth) };
                let serves = terms.and(made.is_legal, serves);
                misses.push(terms.not(serves));
            }
        }
        let (misses, claim) = (self.symbolic.terms.all(misses), || "the move that the law promises exists".to_owned());
        if is_of_values {
            let is_lower = self.symbolic.terms.less(target, stated);
            return self.refute(&[misses, is_lower], mover, claim);
        }
        let (stuck, terms) = (self.when_stuck(mover)?, &mut self.symbolic.terms);
        let is_as_if_stuck = terms.equal(stated, stuck);
        let needs_a_move = terms.not(is_as_if_stuck);
        self.refute(&[misses, needs_a_move], mover, claim)?;
        // Under normal play no move does worse than having none.
        let convention = self.symbolic.rules.convention();
        for rule in self.rules().filter(|_| convention.is_scoring || convention.is_misere) {
            let Some((made, _)) = self.any_move(rule, mover, &mut Vec::new())? else { continue };
            let (worth, terms) = (self.worth(&made, mover)?, &mut self.symbolic.terms);
            let does_worse = terms.less(worth, stated);
            self.refute(&[misses, is_as_if_stuck, made.is_legal, does_worse], mover, claim)?;
        }
        Ok(())
    }
}
