//! What the generator of tests is told about a problem's game.

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Observer, Result, Status};
use grundy_generate::{Branch, Change, Referee, Ruling};
use grundy_kernel::{About, Body, Formula, Law, Term};
use grundy_rules::ir::Measure;
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Partizan, Position, Setting, State, Value};
use grundy_values::CanonicalForm;
use rustc_hash::FxHashMap;

use super::Problem;
use super::answers::Answers;
use crate::Game;
use crate::evidence::Evidence;
use crate::solver::Solver;

/// Only a case with no more numbers than this has its branches looked up. A longer one takes most of them anyway.
const MOST_CLASSIFIED: usize = 64;

/// In a longer sum, moves are sought in this many parts at a time.
const FEW_PARTS: usize = 12;

/// How many changes of each sort are offered.
const FEW_CHANGES: usize = 6;

/// Values from this one on count as one class.
const LARGE_VALUE: u64 = 64;

/// A budget for answering cases, whose own progress would hide that of the tests.
pub(super) fn without_progress(budget: &Budget) -> Budget {
    struct OnlyNotes(Budget);

    impl Observer for OnlyNotes {
        fn note(&self, note: &str) {
            self.0.note(|| note.to_owned());
        }
    }

    // Counting the cores reads several files, which is too slow to do for each case.
    budget.clone().with_threads(budget.threads()).with_observer(Arc::new(OnlyNotes(budget.clone())))
}

pub(super) struct ByTheRules<'p> {
    problem: &'p Problem,
    answers: Answers<'p>,
    /// The weakest status that an answer may have.
    accepts: Status,
    checks_promises: bool,
    /// The game of the latest params that it has had to look into.
    last: Option<(Vec<Value>, Setting, Game)>,
    /// What the conjectured answers rest on.
    pub conjectures: Evidence,
}

impl<'p> ByTheRules<'p> {
    pub fn new(problem: &'p Problem, accepts: Status, checks_promises: bool) -> ByTheRules<'p> {
        let (answers, conjectures) = (Answers::new(problem), Evidence::default());
        ByTheRules { problem, answers, accepts, checks_promises, last: None, conjectures }
    }

    fn setting(&mut self, case: &[Value], budget: &Budget) -> Result<(&Setting, &Game)> {
        let Problem { game, stated, .. } = self.problem;
        let params = stated.format.names.iter().zip(case).filter(|(name, _)| name.param.is_some());
        let params = Vec::from_iter(params.map(|(_, value)| value.clone()));
        let last = match self.last.take().filter(|last| last.0 == params) {
            Some(last) => last,
            None => {
                let setting = stated.setting(case, budget)?;
                let game = if setting.rules.is(&game.rules) { game.clone() } else { Game::of(setting.rules.clone()) };
                (params, setting, game)
            }
        };
        let (_, setting, game) = self.last.insert(last);
        Ok((setting, game))
    }

    /// Whether every `require` is sure to hold.
    fn keeps_promises(&mut self, case: &[Value], budget: &Budget) -> Result<bool> {
        let (setting, game) = self.setting(case, budget)?;
        game.with_solver(budget, |solver| {
            let mut interpreter = Interpreter::new(&setting.rules, budget);
            for promise in &setting.promises {
                if interpreter.answer_for(&promise.question, &promise.arguments(case, 1), solver)? != Value::Bool(true)
                {
                    return Ok(false);
                }
            }
            Ok(solver.evidence.status().is_certain())
        })
    }

    fn branches(&mut self, case: &[Value], evidence: &Evidence, budget: &Budget) -> Result<Vec<Branch>> {
        if evidence.laws().next().is_none() || case.iter().flat_map(Value::numbers).nth(MOST_CLASSIFIED).is_some() {
            return Ok(Vec::new());
        }
        let (setting, mut all) = (self.setting(case, budget)?.0, Vec::new());
        for (part, _) in
            first_position(setting, case, budget).iter().flat_map(|it| it.terms.iter().take(MOST_CLASSIFIED))
        {
            let mut laws = evidence.laws().map(|stored| stored.law());
            if let Some((law, fields)) = laws.find(|law| law.subject().kinds() == [part.kind]).zip(part.ints()) {
                all.extend(classes(law, &fields, budget)?);
            }
        }
        Ok(all)
    }
}

impl Referee for ByTheRules<'_> {
    fn rule(&mut self, case: &[Value], number: usize, budget: &Budget) -> Result<Option<Ruling>> {
        if self.checks_promises && !self.keeps_promises(case, budget)? {
            return Ok(None);
        }
        let (output, evidence) = self.answers.of_case(case, number, budget)?;
        let status = evidence.status();
        if status > self.accepts && !status.is_certain() {
            return Err(Error::out_of_reach("the answer rests on a law that is not proved"));
        }
        let branches = self.branches(case, &evidence, budget).unwrap_or_default();
        if !status.is_certain() {
            self.conjectures.merge(evidence);
        }
        Ok(Some(Ruling { output, status, branches }))
    }

    fn losing_changes(&mut self, case: &[Value], budget: &Budget) -> Result<Vec<Change>> {
        let convention = self.problem.game.rules.convention();
        // After a move of one of two sides, it is the other who is lost.
        if convention.has_players || convention.is_scoring {
            return Ok(Vec::new());
        }
        let (setting, game) = self.setting(case, budget)?;
        let Some(position) = first_position(setting, case, budget).map(Position::normalised) else {
            return Ok(Vec::new());
        };
        game.with_solver(budget, |solver| match solver.rules.impartial() {
            Some(impartial) if position.terms.len() > FEW_PARTS => solver.changes_in_a_sum(impartial, &position),
            _ => solver.winning_changes(&position),
        })
    }
}

fn change(from: &Part, to: &Position) -> Change {
    Change { from: from.clone(), to: to.present().map(|(part, _)| part.clone()).collect() }
}

impl Solver<'_> {
    fn winning_changes(&mut self, position: &Position) -> Result<Vec<Change>> {
        let part = |term: usize| &position.terms[term].0;
        if !self.rules.convention().is_plain() {
            let (_, moves) = self.moves_reaching(&self.rules.start_at(position), &Int::ONE, FEW_CHANGES)?;
            return Ok(moves.iter().map(|(term, ply)| change(part(*term), &ply.result)).collect());
        }
        let (_, moves) = self.count_winning(position, FEW_CHANGES)?;
        Ok(moves.iter().map(|found| change(part(found.term), &found.made.result)).collect())
    }

    /// Changes that bring the xor to zero: one part becomes a copy of another, or else makes a move.
    fn changes_in_a_sum(&mut self, impartial: Impartial, position: &Position) -> Result<Vec<Change>> {
        let (total, mut values) = (self.value(impartial, position)?, Vec::new());
        for (part, _) in position.terms.iter().step_by(position.terms.len().div_ceil(4096)) {
            values.push((self.part_value(impartial, part)?, part));
        }
        let by_value = FxHashMap::from_iter(values.iter().cloned());
        let copy = |(value, from): &(Int, &Part)| {
            Some(change(from, &Position::from((*by_value.get(&(value ^ &total))?).clone())))
        };
        let copies = Vec::from_iter(values.iter().filter_map(copy).take(FEW_CHANGES));
        if !copies.is_empty() {
            return Ok(copies);
        }
        let movers = values.iter().filter(|(value, _)| (value ^ &total) < *value).take(FEW_CHANGES);
        let (parts, budget) = (Position::from_iter(movers.map(|it| it.1.clone())), self.budget.clone());
        let found = grundy_count::changing_moves((self.rules, impartial), &parts, &total, FEW_CHANGES, self, &budget)?;
        Ok(found.moves.iter().map(|(from, made)| change(from, &made.result)).collect())
    }
}

/// Where a part falls in a law: by its value, and by its class of the period or its case of the formula.
fn classes(law: &Law, fields: &[Int], budget: &Budget) -> Result<Vec<Branch>> {
    let (mut all, is_of_values) = (Vec::new(), law.subject().about() == About::Value);
    if is_of_values {
        let class = u64::try_from(law.value(fields, budget)?).map_or(LARGE_VALUE, |value| value.min(LARGE_VALUE));
        all.push(Branch { group: "Grundy values", class, among: None });
    }
    if let Some(repeat) = law.periodicity().filter(|it| fields[0] >= it.preperiod.into() && it.period > 1) {
        let class = u64::try_from(&fields[0] % Int::from(repeat.period)).unwrap_or_default();
        all.push(Branch { group: "classes of the period", class, among: Some(repeat.period) });
    } else if let Body::Formula(formula) = law.body() {
        let (mut term, mut class) = (formula.term(), 1u64);
        let at = |term: &Term| {
            let as_value = match (term.is_condition(), is_of_values) {
                (true, true) => term.clone().choose(Term::int(1), Term::int(0)),
                _ => term.clone(),
            };
            Formula::new(law.subject(), as_value).map_or(Ok(None), |it| it.term_at(fields, &mut budget.meter()))
        };
        while let Term::If(test, ..) | Term::And(test, _) | Term::Or(test, _) = term {
            let holds = at(test)?.is_some_and(|truth| !truth.is_zero());
            class = class.wrapping_mul(2) + u64::from(holds);
            term = match (term, holds) {
                (Term::If(_, next, _) | Term::And(_, next), true)
                | (Term::If(_, _, next) | Term::Or(_, next), false) => next,
                _ => break,
            };
        }
        all.extend((class > 1).then_some(Branch { group: "cases of the formula", class, among: None }));
    }
    Ok(all)
}

/// The first position that the outputs of a case ask about.
fn first_position(setting: &Setting, case: &[Value], budget: &Budget) -> Option<Position> {
    let (mut interpreter, mut asked) = (Interpreter::new(&setting.rules, budget), Listener(None));
    for output in &setting.outputs {
        if interpreter.answer_for(&output.question, &output.arguments(case, 1), &mut asked).is_err() {
            break;
        }
    }
    asked.0
}

/// Keeps the position of a query, and ends the evaluation there.
struct Listener(Option<Position>);

impl Listener {
    fn hear<T>(&mut self, position: &Position) -> Result<T> {
        self.0 = Some(position.clone());
        Err(Error::out_of_reach("only the position is wanted"))
    }
}

impl Oracle for Listener {
    fn value(&mut self, _: Impartial, position: &Position) -> Result<Int> {
        self.hear(position)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        self.hear(position)
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        self.hear(position)
    }

    fn canonical_form(&mut self, _: Partizan, position: &Position) -> Result<CanonicalForm> {
        self.hear(position)
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.hear(position)
    }

    fn measure(&mut self, _: Measure, state: &State) -> Result<Int> {
        self.hear(&state.position)
    }
}
