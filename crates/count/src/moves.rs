//! Counting and listing winning moves.
//!
//! Under normal play a move wins when it changes its part's value by the value of the whole position.

use grundy_core::{Budget, Int, Result};
use grundy_rules::ir::Clause;
use grundy_rules::{Impartial, Oracle, Part, Position, RuleMove, Value};
use smallvec::SmallVec;

use crate::WinningMoves;
use crate::automata::{Found, Measure, Request, Winning};
use crate::effort::Effort;
use crate::loops::{Loop, Runner, Scope, Site};
use crate::periodic::{Skipping, Use};
use crate::plan::Plan;
use crate::planner::Planner;
use crate::ring::reduce;
use crate::sums::{Family, Sum, parts_in_slots};
use crate::walk::{Walk, into_position};

/// The most parts of a misère sum for which a law is sought.
const MAX_MISERE_PARTS: usize = 8;

/// The most moves that are listed, whatever the limit: some gigabytes of them.
const MAX_LISTED: usize = 10_000_000;

/// A count in progress.
struct Tally<'t> {
    found: WinningMoves,
    limit: usize,
    modulus: Option<&'t Int>,
}

impl<'t> Tally<'t> {
    fn new(limit: usize, modulus: Option<&'t Int>) -> Tally<'t> {
        Tally { found: WinningMoves::default(), limit: limit.min(MAX_LISTED), modulus }
    }

    fn room(&self) -> usize {
        self.limit - self.found.moves.len()
    }

    /// An empty tally for the room that is left.
    fn branch(&self) -> Tally<'t> {
        Tally::new(self.room(), self.modulus)
    }

    fn add(&mut self, more: WinningMoves, copies: &Int) {
        self.found.count += more.count * copies;
        if more.moves.is_empty() {
            return;
        }
        let repeats = usize::try_from(copies).unwrap_or(usize::MAX).saturating_mul(more.moves.len());
        self.found.moves.extend(more.moves.iter().cycle().take(repeats.min(self.room())).cloned());
    }

    fn hit(&mut self, part: &Part, played: RuleMove, weight: &Int) {
        self.found.count += weight;
        if self.room() > 0 {
            self.found.moves.push((part.clone(), played));
        }
    }
}

/// What the result of a winning move has to be.
#[derive(Clone, Copy)]
enum Aim<'m> {
    /// A loss for the next player, taken alone.
    Loss,
    /// Of this value, which is not zero.
    Value(Impartial, &'m Int),
    /// A misère loss, in place of one copy of the term at this index.
    LossWithin(&'m Position, usize),
}

impl Planner<'_> {
    pub fn moves_of_sum(
        &mut self,
        sum: &Sum<'_>,
        frame: &[Value],
        limit: usize,
        modulus: Option<&Int>,
    ) -> Result<WinningMoves> {
        let mut tally = Tally::new(limit, modulus);
        let is_lone = sum.families.is_empty() && sum.parts.is_one_part();
        // A lone part needs only a law of outcomes, unless its values are known to be periodic.
        if let Some(impartial) = self.rules.impartial()
            && (!is_lone || self.has_classes(impartial, &sum.parts.terms[0].0, 0)?)
        {
            let total = self.value_of_sum(impartial, sum, frame)?;
            if !total.is_zero() {
                for family in &sum.families {
                    self.family_moves(impartial, family, frame, &total, &mut tally)?;
                }
                self.cancelling_moves(impartial, &sum.parts, &total, &mut tally)?;
            }
        } else if self.wins(&sum.parts)? && !self.moves_by_theorem(&sum.parts, &mut tally)? {
            for (index, (part, copies)) in sum.parts.terms.iter().enumerate().filter(|(_, term)| !term.1.is_zero()) {
                let aim = if is_lone { Aim::Loss } else { Aim::LossWithin(&sum.parts, index) };
                self.part_moves(part, copies, aim, &mut tally)?;
            }
        }
        Ok(WinningMoves { count: reduce(tally.found.count, modulus), ..tally.found })
    }

    /// Says whether the backend had the moves of a misère sum.
    fn moves_by_theorem(&mut self, position: &Position, tally: &mut Tally<'_>) -> Result<bool> {
        let parts: Int = position.terms.iter().map(|(_, copies)| copies).sum();
        if parts <= self.thresholds.few_misere_parts.into() {
            return Ok(false);
        }
        Ok(self.backend.misere_moves(position, tally.room())?.map(|found| tally.add(found, &Int::ONE)).is_some())
    }

    pub fn changing_moves(
        &mut self,
        impartial: Impartial,
        position: &Position,
        change: &Int,
        limit: usize,
    ) -> Result<WinningMoves> {
        let mut tally = Tally::new(limit, None);
        // No move keeps a value.
        if !change.is_zero() {
            self.cancelling_moves(impartial, position, change, &mut tally)?;
        }
        Ok(tally.found)
    }

    /// The moves that change the value of `position` by `total`.
    fn cancelling_moves(
        &mut self,
        impartial: Impartial,
        position: &Position,
        total: &Int,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        for (part, copies) in position.present() {
            let has_classes = self.has_classes(impartial, part, position.terms.len())?;
            match if has_classes { self.count_by_class(impartial, part, total)? } else { None } {
                Some(count) if count.is_zero() || tally.room() == 0 => tally.found.count += count * copies,
                _ => self.moves_of_part(impartial, (part, copies), total, tally)?,
            }
        }
        Ok(())
    }

    fn count_by_class(&mut self, impartial: Impartial, heap: &Part, change: &Int) -> Result<Option<Int>> {
        let Some(mut classes) = self.memory.classes.get_mut(&heap.kind).and_then(|it| it.1.take()) else {
            return Ok(None);
        };
        let count = classes.count(heap, change, |small| {
            let mut own = Tally::new(0, None);
            self.moves_of_part(impartial, (small, &Int::ONE), change, &mut own).map(|()| own.found.count)
        });
        classes.laws.iter().filter(|_| matches!(count, Ok(Some(_)))).for_each(|law| self.rely_on(law));
        self.memory.classes.insert(heap.kind, (0, Some(classes)));
        count
    }

    fn moves_of_part(
        &mut self,
        impartial: Impartial,
        (part, copies): (&Part, &Int),
        change: &Int,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let target = change ^ self.value_of_part(impartial, part)?;
        self.part_moves(part, copies, if target.is_zero() { Aim::Loss } else { Aim::Value(impartial, &target) }, tally)
    }

    fn family_moves(
        &mut self,
        impartial: Impartial,
        family: &Family<'_>,
        frame: &[Value],
        total: &Int,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let (site, inner, budget) = (Site::FamilyMoves(family.span), family.inner, self.budget);
        let walk = |this: &mut Self, skipping: Option<Skipping<'_>>| {
            let mut all = tally.branch();
            this.walk_question(&inner.clauses, frame, skipping, &mut |this, frame, weight| {
                let (member, mut own) = (this.existing(&inner.item, frame)?, all.branch());
                this.cancelling_moves(impartial, &member, total, &mut own)?;
                all.found.count += &own.found.count * weight;
                all.found.moves.extend(own.found.moves);
                Ok(!own.found.count.is_zero())
            })?;
            Ok(all.found)
        };
        let plans = [Plan::Period, Plan::Automaton];
        let planned = self.by_plans(Loop::in_question(site, inner, frame), &plans, |this, plan, effort| {
            if plan == Plan::Period {
                return walk(
                    this,
                    Some(
                        Skipping::new(&inner.item, Use::Moves(impartial), effort, this.thresholds)
                            .repeating(tally.room()),
                    ),
                )
                .map(Some);
            }
            let measure = Measure::Moves {
                rule: None,
                bystanders: Vec::new(),
                winning: Winning::Cancels(impartial),
                listed: tally.room() > 0,
            };
            let request = Request { site, measure, frame, target: Some(total), effort };
            this.by_automaton(request, || inner.clone(), |found| read_moves(found, tally, budget)).map(Some)
        })?;
        let found = planned.map_or_else(|| walk(self, None), Ok)?;
        tally.add(found, &family.copies);
        Ok(())
    }

    fn part_moves(&mut self, part: &Part, copies: &Int, aim: Aim<'_>, tally: &mut Tally<'_>) -> Result<()> {
        let (rules, mut own) = (&self.rules.kinds()[part.kind].rules, tally.branch());
        // Along a period the parts are many and small, and a table is quicker than any plan.
        let is_small = || part.numbers().all(|number| *number <= self.thresholds.most_tabulated.into());
        let is_quick = !self.periods.is_empty() && is_small() || self.backend.has_moves_at_hand(part);
        if is_quick && self.moves_by_table(part, copies, aim, tally)? {
            return Ok(());
        }
        let planned = rules
            .iter()
            .map(|&rule| self.planned_rule_moves(rule, part, aim, &own))
            .collect::<Result<SmallVec<[_; 2]>>>()?;
        if planned.iter().all(Option::is_none) && self.moves_by_table(part, copies, aim, tally)? {
            return Ok(());
        }
        for (&rule, planned) in rules.iter().zip(planned) {
            match planned {
                Some(found) => own.add(found, &Int::ONE),
                None => self.walk_rule(rule, part, aim, &mut own)?,
            }
        }
        tally.add(own.found, copies);
        Ok(())
    }

    /// Says whether the backend had the moves.
    fn moves_by_table(&mut self, part: &Part, copies: &Int, aim: Aim<'_>, tally: &mut Tally<'_>) -> Result<bool> {
        let value = match aim {
            Aim::Loss if self.rules.impartial().is_some() => &Int::ZERO,
            Aim::Value(_, value) => value,
            _ => return Ok(false),
        };
        let Some((count, listed)) = self.backend.moves_to(part, value, tally.room())? else { return Ok(false) };
        let moves = listed.into_iter().map(|played| (part.clone(), played)).collect();
        tally.add(WinningMoves { count, moves }, copies);
        Ok(true)
    }

    fn walk_rule(&mut self, rule: usize, part: &Part, aim: Aim<'_>, tally: &mut Tally<'_>) -> Result<()> {
        self.with_interpreter(|interpreter, this| {
            interpreter.rule_moves(rule, part, |played| {
                if this.meets(aim, &played.result)? {
                    tally.hit(part, played, &Int::ONE);
                }
                Ok(())
            })
        })
    }

    /// The winning moves by one rule, unless it is best walked.
    fn planned_rule_moves(
        &mut self,
        index: usize,
        part: &Part,
        aim: Aim<'_>,
        tally: &Tally<'_>,
    ) -> Result<Option<WinningMoves>> {
        let rule = &self.rules.rules()[index];
        if !rule.clauses.iter().any(|clause| matches!(clause, Clause::For(..))) {
            return Ok(None);
        }
        let is_in_table = !matches!(aim, Aim::LossWithin(..)) && self.backend.is_in_table(part);
        let mut frame: SmallVec<[Value; 6]> = part.fields.iter().cloned().collect();
        frame.resize(rule.slots.len(), Value::Bool(false));
        let target = Loop {
            site: Site::Rule(index),
            scope: Scope::Rules,
            clauses: &rule.clauses,
            item: &rule.result,
            frame: &frame,
            may_end_early: false,
            runner: if is_in_table { Runner::Table } else { Runner::Interpreter },
        };
        self.by_plans(target, &[Plan::Period, Plan::Automaton, Plan::Pieces], |this, plan, effort| match plan {
            Plan::Automaton => this.rule_moves_by_automaton(index, part, aim, tally, effort),
            _ => this.rule_moves_by_skipping(index, (part, &frame), aim, tally.branch(), (plan, effort)),
        })
    }

    fn meets(&mut self, aim: Aim<'_>, result: &Position) -> Result<bool> {
        match aim {
            Aim::Loss => self.wins(result).map(|wins| !wins),
            Aim::Value(impartial, target) => self.value(impartial, result).map(|value| value == *target),
            Aim::LossWithin(position, index) => self.wins(&position.after_move(index, result)).map(|wins| !wins),
        }
    }

    fn rule_moves_by_skipping(
        &mut self,
        index: usize,
        (part, frame): (&Part, &[Value]),
        aim: Aim<'_>,
        mut tally: Tally<'_>,
        (plan, effort): (Plan, Effort),
    ) -> Result<Option<WinningMoves>> {
        let (usage, wanted) = match aim {
            Aim::Loss => (Use::Outcome, None),
            Aim::Value(impartial, value) => (Use::Value(impartial), Some(value)),
            Aim::LossWithin(..) => return Ok(None),
        };
        let rule = &self.rules.rules()[index];
        let skipping = Some(
            Skipping::new(&rule.result, usage, effort, self.thresholds)
                .following(plan)
                .wanting(wanted)
                .repeating(tally.room()),
        );
        let mut visit = |this: &mut Self, frame: &mut [Value], weight: &Int| {
            let result = into_position(this.evaluate_in(Scope::Rules, &rule.result, frame)?);
            let wins = this.first_missing(&result)?.is_none() && this.meets(aim, &result)?;
            if wins {
                tally.hit(part, RuleMove { rule: index, result }, weight);
            }
            Ok(wins)
        };
        self.run(
            Walk { scope: Scope::Rules, skipping, visit: &mut visit, meter: self.budget.meter() },
            &rule.clauses,
            frame,
        )?;
        Ok(Some(tally.found))
    }

    fn rule_moves_by_automaton(
        &mut self,
        rule: usize,
        part: &Part,
        aim: Aim<'_>,
        tally: &Tally<'_>,
        effort: Effort,
    ) -> Result<Option<WinningMoves>> {
        let mut parts = SmallVec::<[&Part; MAX_MISERE_PARTS]>::from_slice(&[part]);
        let (winning, target) = match aim {
            Aim::Loss => (Winning::LeavesLoss, None),
            Aim::Value(impartial, target) => (Winning::LeavesValue(impartial), Some(target)),
            Aim::LossWithin(position, index) => {
                for (own, (other, copies)) in position.terms.iter().enumerate() {
                    let copies = usize::try_from(copies).unwrap_or(usize::MAX) - usize::from(own == index);
                    parts.extend(std::iter::repeat_n(other, copies.min(MAX_MISERE_PARTS)));
                }
                (Winning::LeavesLoss, None)
            }
        };
        if parts.len() > MAX_MISERE_PARTS || parts.iter().any(|part| !self.rules.kinds()[part.kind].is_numeric()) {
            return Ok(None);
        }
        let bystanders = parts[1..].iter().map(|part| part.kind).collect();
        let measure = Measure::Moves { rule: Some(rule), bystanders, winning, listed: tally.room() > 0 };
        let frame: SmallVec<[Value; 6]> = parts.iter().flat_map(|part| part.fields.iter().cloned()).collect();
        let (request, budget) =
            (Request { site: Site::Rule(rule), measure, frame: &frame, target, effort }, self.budget);
        let position = || parts_in_slots(parts.iter().map(|part| (part.kind, part.fields.len())));
        self.by_automaton(request, position, |found| read_moves(found, tally, budget)).map(Some)
    }
}

fn read_moves(found: &mut Found<'_>, tally: &Tally<'_>, budget: &Budget) -> Result<WinningMoves> {
    Ok(WinningMoves { count: found.total(tally.modulus, budget)?, moves: found.first_moves(tally.room(), budget)? })
}
