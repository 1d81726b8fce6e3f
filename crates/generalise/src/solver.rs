//! Exact answers at many small positions, by a search that shares its work and stops at a winning move.

use grundy_core::{Budget, Error, Int, Result, mex};
use grundy_rules::ir::{Expr, FoldOp, Measure, Node};
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Ply, Position, Reference, Rules, State, Value};
use rustc_hash::FxHashMap;

/// A search takes so many times as long as the interpreter counts for it.
const SLOWNESS: u64 = 2;

/// Runs a search for at most `steps`, and gives its result with what it took.
pub(crate) fn searching<T>(
    steps: u64,
    budget: &Budget,
    search: impl FnOnce(&Budget) -> Result<T>,
) -> Result<(Option<T>, u64)> {
    let attempt = &budget.attempt().with_steps(steps / SLOWNESS + 1);
    let found = search(attempt);
    budget.spend((SLOWNESS - 1) * attempt.steps_spent())?;
    match found {
        Err(Error::Stopped(_)) => budget.check().map(|()| (None, SLOWNESS * attempt.steps_spent())),
        found => Ok((Some(found?), SLOWNESS * attempt.steps_spent())),
    }
}

/// Whether the form of some rule lets it leave several parts.
pub fn may_split(rules: &Rules) -> bool {
    let splits = |expr: &Expr| matches!(expr.node, Node::Plus(..) | Node::Copies(..) | Node::Fold(FoldOp::Gather, _));
    crate::hints::expressions(rules).into_iter().any(splits)
}

/// What it cannot do, and whatever meets a loop or a large number, is left to the definition.
pub(crate) struct Solver<'r> {
    pub rules: &'r Rules,
    interpreter: Interpreter<'r>,
    reference: Reference<'r>,
    /// Whether a move may leave several parts, whose values are then sooner found than their winner.
    may_split: bool,
    /// The results of states, and then the values of parts.
    known: [FxHashMap<Box<[u8]>, i64>; 2],
}

/// A state whose moves are being tried.
struct Visit {
    key: Box<[u8]>,
    /// Each move that is still open, with the states whose answers make up its worth.
    moves: Vec<(Ply, Vec<State>)>,
    worths: Vec<i64>,
}

fn push_number(key: &mut Vec<u8>, number: i64) {
    match u8::try_from(number) {
        Ok(small) if small < u8::MAX => key.push(small),
        _ => key.extend([u8::MAX].into_iter().chain(number.to_le_bytes())),
    }
}

/// Bytes that tell states apart, since the kinds fix the types. They are far quicker to hash than a state.
fn key_of(state: &State) -> Option<Box<[u8]>> {
    let (mut key, mut pending) = (vec![state.mover as u8], Vec::new());
    for (part, copies) in &state.position.terms {
        push_number(&mut key, part.kind as i64);
        push_number(&mut key, copies.try_into().ok()?);
        pending.extend(&part.fields);
        while let Some(value) = pending.pop() {
            push_number(
                &mut key,
                value.length().map_or_else(
                    || value.as_int().map_or(Some((*value == Value::Bool(true)).into()), |it| it.try_into().ok()),
                    |it| Some(it as i64),
                )?,
            );
            value
                .as_text()
                .unwrap_or_default()
                .iter()
                .for_each(|&letter| push_number(&mut key, u32::from(letter).into()));
            pending.extend(value.as_list().unwrap_or_default());
        }
    }
    Some(key.into())
}

impl<'r> Solver<'r> {
    pub fn new(rules: &'r Rules, budget: &Budget) -> Solver<'r> {
        Solver {
            rules,
            may_split: may_split(rules),
            interpreter: Interpreter::new(rules, budget),
            reference: Reference::new(rules, budget),
            known: Default::default(),
        }
    }

    pub fn spend_from(&mut self, budget: &Budget) {
        self.interpreter = Interpreter::new(self.rules, budget);
        self.reference.spend_from(budget);
    }

    pub fn part_value(&mut self, part: &Part) -> Result<Int> {
        let found = self.search(State { position: part.clone().into(), mover: 0 }, true)?;
        found.map_or_else(|| self.reference.part_value(part).map(Int::from), |value| Ok(value.into()))
    }

    /// The mover's score, or else 1, 0 or -1.
    pub fn result(&mut self, state: &State) -> Result<Int> {
        let found = if self.rules.convention().is_loopy { None } else { self.search(state.clone(), false)? };
        found.map_or_else(|| self.reference.measure(Measure::Result, state), |result| Ok(result.into()))
    }

    fn visit(&mut self, state: &State, key: Box<[u8]>, is_of_values: bool) -> Result<Option<Visit>> {
        let (mut moves, convention) = (Vec::new(), self.rules.convention());
        for (term, (part, _)) in state.position.terms.iter().enumerate() {
            self.interpreter.plies(part, state.mover, true, |mut ply| {
                let next = match is_of_values {
                    _ if ply.ending.is_some() => Vec::new(),
                    true => {
                        let odd = ply.result.terms.drain(..).filter(|(_, copies)| copies % 2 == 1);
                        odd.map(|(part, _)| State { position: part.into(), mover: 0 }).collect()
                    }
                    false => vec![state.after(term, &ply, convention)],
                };
                moves.push((ply, next));
                Ok(false)
            })?;
        }
        let stuck =
            (moves.is_empty() && !is_of_values).then(|| self.interpreter.result_when_stuck(state)).transpose()?;
        let worths = stuck.into_iter().map(|result| result.try_into().ok()).collect::<Option<_>>();
        Ok(worths.map(|worths| Visit { key, moves, worths }))
    }

    fn search(&mut self, start: State, is_of_values: bool) -> Result<Option<i64>> {
        /// A longer line of play is likely to be a loop.
        const DEEPEST: usize = 5000;
        let (table, can_stop) = (usize::from(is_of_values), !is_of_values && !self.rules.convention().is_scoring);
        let Some(first) = key_of(&start) else { return Ok(None) };
        let (mut stack, mut wanted) =
            (Vec::<Visit>::new(), Some((start, first.clone())).filter(|it| !self.known[table].contains_key(&it.1)));
        loop {
            if let Some((state, key)) = wanted.take() {
                let Some(visit) = self.visit(&state, key, is_of_values)?.filter(|_| stack.len() < DEEPEST) else {
                    return Ok(None);
                };
                stack.push(visit);
            }
            let Some(visit) = stack.last_mut() else { return Ok(Some(self.known[table][&first])) };
            let Some((ply, next)) = visit.moves.last().filter(|_| !(can_stop && visit.worths.last() == Some(&1)))
            else {
                let worths = visit.worths.iter().copied();
                let answer =
                    if is_of_values { mex(worths.map(|it| it as u64)) as i64 } else { worths.max().unwrap_or(0) };
                self.known[table].extend(stack.pop().map(|visit| (visit.key, answer)));
                continue;
            };
            let mut total = 0;
            for state in next {
                let Some(key) = key_of(state) else { return Ok(None) };
                match self.known[table].get(&key) {
                    Some(answer) => total ^= answer,
                    None => wanted = Some((state.clone(), key)),
                }
            }
            if wanted.is_none() {
                let worth = ply.ending.map_or_else(
                    || if is_of_values { Ok(total) } else { ply.result_from(total.into()).try_into() },
                    |it| Ok(it as i64),
                );
                let Ok(worth) = worth else { return Ok(None) };
                visit.worths.push(worth);
                visit.moves.pop();
            }
        }
    }
}

impl Oracle for Solver<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        impartial.total(position, |part| self.part_value(part))
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        let is_one_part = matches!(&position.terms[..], [(_, copies)] if copies.is_one());
        match self.rules.impartial().filter(|_| !is_one_part || self.may_split) {
            Some(impartial) => Ok(!self.value(impartial, position)?.is_zero()),
            None => Ok(self.result(&self.rules.start_at(position))? > Int::ZERO),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        self.reference.winning_moves(position)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        Ok(match measure {
            Measure::Wins => (self.result(state)? > Int::ZERO).into(),
            Measure::Loses => (self.result(state)? < Int::ZERO).into(),
            Measure::Draws => self.result(state)?.is_zero().into(),
            Measure::Result => self.result(state)?,
            _ => self.reference.measure(measure, state)?,
        })
    }
}
