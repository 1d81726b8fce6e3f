//! What an induction stands on: the subjects that play reaches, and that play among them never fails and always ends.

use grundy_automata::{Numeration, Order};
use grundy_core::{Budget, Error, Int, Result, StepBudget};
use grundy_logic::{Decider, Formula, KindMoves, Laws, Linear, Translator, Var};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Part, Rules};

use super::termination::{self, Fault, Step};
use crate::any_position::{constant, fresh};
use crate::orders::algebra;
use crate::{About, Subject};

/// The most fields that a sum of parts may have in all.
pub const MAX_SUM_FIELDS: usize = 8;

/// Rules that are known to have no loop and no run-time error among the kinds that one kind reaches.
#[derive(Clone, Debug)]
pub struct Induction {
    pub(super) rules: Rules,
    family: Vec<Subject>,
}

impl Induction {
    /// Proves that play from `subject` never fails and always ends, or finds a part at which that is not so.
    pub fn prepare(rules: &Rules, subject: &Subject, limit: StepBudget<'_>) -> Result<Result<Induction, Fault>> {
        subject.belongs_to(rules)?;
        let budget = &limit.attempt();
        let mut translator = Translator::new(rules, Numeration::Base(2), &Laws::default(), budget);
        let mut decider = Decider::new(algebra(Numeration::Base(2), Order::Msd, budget));
        let kinds = reached_kinds(rules, &mut translator, subject.kinds())?;
        let mut steps = Vec::new();
        for (kind, moves) in &kinds {
            if let Some(fields) = decider.witness(&moves.error, &moves.fields)? {
                return run_time_fault(rules, Part::of_ints(*kind, fields), budget).map(Err);
            }
            steps.extend(steps_of(&mut translator, *kind, moves)?);
        }
        if let Some(fault) = termination::find_loop(rules, &mut translator, &mut decider, steps, budget)? {
            return Ok(Err(fault));
        }
        Ok(Ok(Induction { rules: rules.clone(), family: family(rules, subject, &kinds)? }))
    }

    /// The subjects whose laws have to be proved together, the one asked about first.
    pub fn family(&self) -> &[Subject] {
        &self.family
    }
}

impl Fault {
    /// Whether play provably leads from `start` to this fault, because every larger part can move towards it.
    pub fn is_reached_from(&self, rules: &Rules, start: &Part, budget: &Budget) -> Result<bool> {
        let (Some(goal), Some(from)) = (self.part.ints(), start.ints()) else { return Ok(false) };
        if start.kind != self.part.kind || goal.iter().zip(&from).any(|(goal, from)| goal > from) {
            return Ok(false);
        }
        let mut translator = Translator::new(rules, Numeration::Base(2), &Laws::default(), budget);
        let moves = translator.moves(start.kind)?;
        let is_between = |translator: &mut Translator<'_>, fields: &[Var]| {
            let within = |((&field, goal), from): ((&Var, &Int), &Int)| {
                translator.between(&goal.into(), &Linear::var(field), &from.into())
            };
            fields.iter().zip(&goal).zip(&from).map(within).collect::<Result<Vec<_>>>().map(Formula::all)
        };
        let is_away = translator.less(&constant(goal.iter().sum::<Int>()), &termination::total(&moves.fields))?;
        let mut is_stuck = Formula::all([moves.exists.clone(), is_between(&mut translator, &moves.fields)?, is_away]);
        for step in steps_of(&mut translator, start.kind, &moves)?.iter().filter(|step| step.to == start.kind) {
            let closer = translator.less(&termination::total(&step.target), &termination::total(&step.source))?;
            let approaches = Formula::all([step.holds.clone(), is_between(&mut translator, &step.target)?, closer]);
            is_stuck = is_stuck.and(!Formula::exists(&step.target, approaches));
        }
        Ok(!Decider::new(algebra(Numeration::Base(2), Order::Msd, budget)).is_satisfiable(&is_stuck)?)
    }
}

/// The moves of each kind that play from `start` may reach.
fn reached_kinds(rules: &Rules, translator: &mut Translator<'_>, start: &[KindId]) -> Result<Vec<(KindId, KindMoves)>> {
    let (mut pending, mut reached) = (start.to_vec(), Vec::<(KindId, KindMoves)>::new());
    while let Some(kind) = pending.pop() {
        if !rules.kinds()[kind].is_numeric() {
            return Err(Error::out_of_reach(format!("`{}` has a field that is a list", rules.kinds()[kind].name)));
        }
        if reached.iter().all(|known| known.0 != kind) {
            let moves = translator.moves(kind)?;
            let cases = moves.rules.iter().flat_map(|rule| &rule.result.cases);
            pending.extend(cases.flat_map(|case| &case.parts).map(|part| part.kind));
            reached.push((kind, moves));
        }
    }
    Ok(reached)
}

/// For each kind that a move of this one can leave, the relation between the fields before and after.
fn steps_of(translator: &mut Translator<'_>, from: KindId, moves: &KindMoves) -> Result<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    for rule in &moves.rules {
        for (case, part) in rule.result.cases.iter().flat_map(|case| case.parts.iter().map(move |part| (case, part))) {
            let index = steps.iter().position(|step| step.to == part.kind).unwrap_or_else(|| {
                let (source, target) = (moves.fields.clone(), fresh(translator, part.fields.len()));
                steps.push(Step { from, to: part.kind, source, target, holds: Formula::truth(false) });
                steps.len() - 1
            });
            let step = &mut steps[index];
            let mut leaves = vec![moves.exists.clone(), rule.legal.clone(), case.when.clone()];
            leaves.push(translator.less(&constant(0), &part.copies)?);
            for (field, &target) in part.fields.iter().zip(&step.target) {
                leaves.push(translator.equal(field, &Linear::var(target))?);
            }
            step.holds = step.holds.clone().or(Formula::exists(&rule.choices, Formula::all(leaves)));
        }
    }
    Ok(steps)
}

/// Lets the interpreter say what goes wrong at a part.
fn run_time_fault(rules: &Rules, part: Part, budget: &Budget) -> Result<Fault> {
    let mut interpreter = Interpreter::new(rules, budget);
    let run = interpreter.exists(&part).and_then(|exists| Ok(exists && interpreter.moves_until(&part, |_| Ok(false))?));
    let obstacle = format!("a rule may fail at run time in the moves of {}", rules.show(&part));
    match run {
        Err(error @ Error::Input(_)) => Ok(Fault { part, error }),
        Err(stop) => Err(stop.reached(|| obstacle)),
        Ok(_) => Err(Error::out_of_reach(obstacle)),
    }
}

fn family(rules: &Rules, first: &Subject, kinds: &[(KindId, KindMoves)]) -> Result<Vec<Subject>> {
    let mut sums = vec![first.kinds().to_vec()];
    if first.about() == About::Value {
        sums.extend(kinds.iter().map(|(kind, _)| vec![*kind]).filter(|sum| sum != first.kinds()));
    } else {
        let mut index = 0;
        while let Some(sum) = sums.get(index) {
            for next in sums_after_a_move(rules, sum, kinds)? {
                if !next.is_empty() && !sums.contains(&next) {
                    sums.push(next);
                }
            }
            index += 1;
        }
    }
    Ok(sums.iter().map(|sum| Subject::sum(rules, sum, first.about()).expect("reached kinds are numeric")).collect())
}

/// The kinds, ascending, of each position that a move may lead to from a sum of these kinds.
fn sums_after_a_move(rules: &Rules, sum: &[KindId], kinds: &[(KindId, KindMoves)]) -> Result<Vec<Vec<KindId>>> {
    let too_many = || Error::out_of_reach("moves split parts, so outcomes depend on sums of ever more of them");
    let mut sums = Vec::new();
    for (index, moved) in sum.iter().enumerate() {
        let moves = kinds.iter().filter(|known| known.0 == *moved).flat_map(|known| &known.1.rules);
        for case in moves.flat_map(|rule| &rule.result.cases) {
            let mut next = [&sum[..index], &sum[index + 1..]].concat();
            for part in &case.parts {
                let copies = part.copies.as_constant().and_then(|copies| usize::try_from(copies).ok());
                let copies = copies.filter(|&copies| copies <= MAX_SUM_FIELDS).ok_or_else(too_many)?;
                next.extend(std::iter::repeat_n(part.kind, copies));
            }
            let fields: usize = next.iter().map(|&kind| rules.kinds()[kind].fields.len().max(1)).sum();
            if next.len() > sum.len() && (fields > MAX_SUM_FIELDS || rules.impartial().is_some()) {
                return Err(too_many());
            }
            next.sort_unstable();
            sums.push(next);
        }
    }
    Ok(sums)
}
