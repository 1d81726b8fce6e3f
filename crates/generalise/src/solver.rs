//! Exact answers at many small positions, by searches that share their work.

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Observer, Result, mex};
use grundy_minimax::{Aim, Minimax};
use grundy_rules::ir::{Expr, FoldOp, Measure, Node};
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Partizan, Position, Reference, Rules, State, Value};
use grundy_values::CanonicalForm;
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
    budget: Budget,
    reference: Reference<'r>,
    minimax: Minimax,
    /// Whether a move may leave several parts, whose values are then sooner found than their winner.
    may_split: bool,
    values: FxHashMap<Box<[u8]>, u64>,
}

/// A budget with one thread, which takes the same steps on every run, and with no notes on each of the many searches.
fn for_a_search(budget: &Budget) -> Budget {
    struct Silent;
    impl Observer for Silent {}
    budget.clone().with_threads(1).with_observer(Arc::new(Silent))
}

/// A part whose moves are being tried.
struct Visit {
    key: Box<[u8]>,
    /// Each move that is still open, as the parts of which it leaves an odd number.
    moves: Vec<Vec<Part>>,
    values: Vec<u64>,
}

fn push_number(key: &mut Vec<u8>, number: i64) {
    match u8::try_from(number) {
        Ok(small) if small < u8::MAX => key.push(small),
        _ => key.extend([u8::MAX].into_iter().chain(number.to_le_bytes())),
    }
}

/// Bytes that tell parts apart, since the kinds fix the types. They are far quicker to hash than a part.
fn key_of(part: &Part) -> Option<Box<[u8]>> {
    let (mut key, mut pending) = (Vec::new(), Vec::from_iter(&part.fields));
    push_number(&mut key, part.kind as i64);
    while let Some(value) = pending.pop() {
        let head = match (value.length(), value.as_int()) {
            (Some(length), _) => length as i64,
            (_, Some(number)) => number.try_into().ok()?,
            _ => (*value == Value::Bool(true)).into(),
        };
        push_number(&mut key, head);
        value.as_text().unwrap_or_default().iter().for_each(|&letter| push_number(&mut key, u32::from(letter).into()));
        pending.extend(value.as_list().unwrap_or_default());
    }
    Some(key.into())
}

impl<'r> Solver<'r> {
    pub fn new(rules: &'r Rules, budget: &Budget) -> Solver<'r> {
        Solver {
            rules,
            may_split: may_split(rules),
            reference: Reference::new(rules, budget),
            minimax: Minimax::new(rules),
            budget: for_a_search(budget),
            values: Default::default(),
        }
    }

    pub fn spend_from(&mut self, budget: &Budget) {
        self.reference.spend_from(budget);
        self.budget = for_a_search(budget);
    }

    pub fn part_value(&mut self, part: &Part) -> Result<Int> {
        let found = self.search(part)?;
        found.map_or_else(|| self.reference.part_value(part).map(Int::from), |value| Ok(value.into()))
    }

    /// The mover's score, or else 1, 0 or -1.
    pub fn result(&mut self, state: &State) -> Result<Int> {
        self.answer(&Aim::Result, state)
    }

    fn answer(&mut self, aim: &Aim, state: &State) -> Result<Int> {
        if let Some(found) = self.by_minimax(aim, state)? {
            return Ok(found);
        }
        let result = self.reference.measure(Measure::Result, state)?;
        Ok(if let Aim::Reaches(least) = aim { (result >= *least).into() } else { result })
    }

    /// The rules are compiled only for a state that the interpreter does not soon solve.
    fn by_minimax(&mut self, aim: &Aim, state: &State) -> Result<Option<Int>> {
        const GLANCE: u64 = 250_000;
        let (minimax, budget) = (&mut self.minimax, &self.budget);
        if let Some(known) = minimax.known(aim, state) {
            return Ok(Some(known));
        }
        if !minimax.is_packed(state) && minimax.may_pack(state) {
            match minimax.by_interpreted_search(aim, state, true, &budget.attempt().with_steps(GLANCE)) {
                Err(stop) if stop.wants_steps() => budget.check()?,
                found => return found,
            }
        }
        if minimax.pack(state, budget)?
            && let Some(found) = minimax.by_compiled_search(aim, state, true, budget)?
        {
            return Ok(Some(found));
        }
        minimax.by_interpreted_search(aim, state, true, budget)
    }

    fn reaches(&mut self, least: i32, state: &State) -> Result<bool> {
        Ok(self.answer(&Aim::Reaches(least.into()), state)?.is_one())
    }

    fn search(&mut self, start: &Part) -> Result<Option<u64>> {
        /// A longer line of play is likely to be a loop.
        const DEEPEST: usize = 5000;
        let Some(first) = key_of(start) else { return Ok(None) };
        let (mut stack, mut interpreter) = (Vec::<Visit>::new(), Interpreter::new(self.rules, &self.budget));
        let mut wanted = Some((start.clone(), first.clone())).filter(|it| !self.values.contains_key(&it.1));
        while stack.len() < DEEPEST {
            if let Some((part, key)) = wanted.take() {
                let mut moves = Vec::new();
                interpreter.plies(&part, 0, true, |ply| {
                    moves.push(ply.result.terms.into_iter().filter(|it| &it.1 % 2 == 1).map(|it| it.0).collect());
                    Ok(false)
                })?;
                stack.push(Visit { key, moves, values: Vec::new() });
            }
            let Some(visit) = stack.last_mut() else { return Ok(Some(self.values[&first])) };
            let Some(parts) = visit.moves.last() else {
                self.values.extend(stack.pop().map(|visit| (visit.key, mex(visit.values))));
                continue;
            };
            let mut total = 0;
            for part in parts {
                let Some(key) = key_of(part) else { return Ok(None) };
                match self.values.get(&key) {
                    Some(value) => total ^= value,
                    None => wanted = Some((part.clone(), key)),
                }
            }
            if wanted.is_none() {
                visit.values.push(total);
                visit.moves.pop();
            }
        }
        Ok(None)
    }
}

impl Oracle for Solver<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        impartial.total(position, |part| self.part_value(part))
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        let is_one_part = position.is_one_part();
        match self.rules.impartial().filter(|_| !is_one_part || self.may_split) {
            Some(impartial) => Ok(!self.value(impartial, position)?.is_zero()),
            None => self.reaches(1, &self.rules.start_at(position)),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        self.reference.winning_moves(position)
    }

    fn canonical_form(&mut self, partizan: Partizan, position: &Position) -> Result<CanonicalForm> {
        self.reference.canonical_form(partizan, position)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        Ok(match measure {
            Measure::Wins => self.reaches(1, state)?.into(),
            Measure::Loses => (!self.reaches(0, state)?).into(),
            Measure::Draws => (!self.reaches(1, state)? && self.reaches(0, state)?).into(),
            Measure::Result => self.result(state)?,
            _ => self.reference.measure(measure, state)?,
        })
    }
}
