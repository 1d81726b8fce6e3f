//! The range of every number and length in a program, for all inputs within the problem's limits.
//!
//! This is abstract interpretation with intervals. The fields, and the arguments and results of functions, grow until
//! nothing changes; a bound that keeps moving is given up.

mod functions;

use grundy_core::{Budget, Result};
use grundy_rules::ir::{ArithOp, CompareOp};

use crate::affine::Affine;
use crate::extent::{Extent, LONGEST};
use crate::interval::{INFINITY, Interval};
use crate::model::{Cases, FAR, Model, Scale};
use crate::term::{Builtin, Need, Op, Term, Ty, Var, mirror, negation};

/// No loop that ends in useful time has more rounds.
const MOST_ROUNDS: i128 = 1 << 40;

/// No play that is held in memory has more moves.
pub const LONGEST_PLAY: i128 = 1 << 31;

const ROUNDS_BEFORE_WIDENING: usize = 3;

/// What is known beforehand of the states that play reaches.
#[derive(Clone, Default)]
pub struct Bounds {
    /// For each field that is a number.
    pub fields: Vec<Option<Interval>>,
    pub longest_play: Option<i128>,
    /// For some fields that are lists, how long they get. It is a guess, and serves only to estimate the cost.
    pub lengths: Vec<Option<i128>>,
}

/// What the analysis found, besides what it has noted on each term.
#[derive(Clone, Default, PartialEq)]
pub struct Ranges {
    pub fields: Vec<Extent>,
    /// The values or results of states.
    pub results: Extent,
    most_moves: i128,
    /// The greatest finite bound on a number that is worked out.
    pub widest: i128,
    /// The arguments and the result of each function.
    functions: Vec<(Vec<Extent>, Extent)>,
}

struct Analysis<'m> {
    model: &'m Model,
    last: &'m Ranges,
    next: Ranges,
    globals: Vec<Extent>,
    vars: Vec<Extent>,
    gains: Interval,
}

/// Notes the range of each term on it, and on `more`, which may use the fields.
pub fn analyse(model: &Model, bounds: &Bounds, more: &[&Term], budget: &Budget) -> Result<Ranges> {
    let functions = model.functions.iter().map(|it| (vec![Extent::Empty; it.arguments.len()], Extent::Empty)).collect();
    let mut last = Ranges { fields: vec![Extent::Empty; model.fields.len()], functions, ..Ranges::default() };
    // Nothing is known of a function until the round after its first call, so a chain of them takes as many rounds.
    let patience = ROUNDS_BEFORE_WIDENING + 2 * model.functions.len();
    for round in 0.. {
        budget.spend(10 * model.vars.0.len() as u64)?;
        let (globals, vars) = (vec![Extent::Empty; model.globals.len()], vec![Extent::Empty; model.vars.0.len()]);
        let next = Ranges { widest: 0, ..last.clone() };
        let mut next =
            Analysis { model, last: &last, next, globals, vars, gains: Interval::point(0) }.round(bounds, more);
        let join = if round < patience { Interval::hull } else { Interval::widened };
        let grow = |new: &mut Extent, old: &Extent| *new = old.joined(new, join);
        for (index, (new, old)) in next.fields.iter_mut().zip(&last.fields).enumerate() {
            grow(new, old);
            *new = bounds.fields.get(index).copied().flatten().map_or(new.clone(), Extent::Number);
            *new = bounds
                .lengths
                .get(index)
                .copied()
                .flatten()
                .map_or(new.clone(), |most| Extent::list(up_to(most), new.item()));
        }
        for ((arguments, result), old) in next.functions.iter_mut().zip(&last.functions) {
            arguments.iter_mut().zip(&old.0).for_each(|(new, old)| grow(new, old));
            grow(result, &old.1);
        }
        if next == last {
            break;
        }
        last = next;
    }
    Ok(last)
}

fn up_to(most: i128) -> Interval {
    Interval::new(0, most)
}

impl Analysis<'_> {
    fn round(mut self, bounds: &Bounds, more: &[&Term]) -> Ranges {
        let model = self.model;
        for index in model.globals_in_order() {
            self.globals[index] = self.value(&model.globals[index].value);
        }
        self.vars[model.case] = Extent::Number(Interval::new(1, LONGEST));
        // The line that ends the cases need not keep to the ranges, so nothing is noted on its test.
        if let Cases::Counted(count) = &model.cases {
            self.value(count);
        }
        model.totals.iter().flat_map(|(each, most)| [each, most]).for_each(|term| drop(self.value(term)));
        self.stream(&model.output);
        for (index, function) in model.functions.iter().enumerate() {
            self.set_all(&function.arguments, &self.last.functions[index].0);
            self.next.functions[index].1 = self.value(&function.body);
        }
        self.set_all(&model.fields, &self.last.fields);
        more.iter().for_each(|term| drop(self.value(term)));
        self.value(&model.exists);
        self.assume(&model.exists, true);
        let (moves, _) = self.stream(&model.moves);
        model.lines.iter().chain(&model.windows).for_each(|line| drop(self.stream(line)));
        let stuck = self.value(&model.stuck).range();
        let results = match model.scale {
            Scale::Values if model.law.is_some() => up_to(i64::MAX.into()),
            Scale::Values => up_to(moves.high.clamp(0, i32::MAX.into())),
            Scale::Outcomes => Interval::new(-1, 1),
            Scale::Remoteness => Interval::new((-FAR).into(), FAR.into()),
            Scale::Scores => {
                let count =
                    |field: &Extent| if let Extent::Number(range) = field { range.size() } else { f64::INFINITY };
                let states = self.last.fields.iter().map(count).map(|count| count.max(1.0)).product::<f64>();
                let moves = (states as i128).min(bounds.longest_play.unwrap_or(LONGEST_PLAY));
                // A window splits a gain in two.
                let gain = up_to(self.gains.magnitude()).times(up_to(if model.windows.is_empty() { 1 } else { 2 }));
                let most = up_to(moves).times(gain).plus(up_to(stuck.magnitude()));
                most.hull(most.negated())
            }
        };
        self.note_width(results.times(Interval::point(if model.scale == Scale::Scores { 4 } else { 1 })));
        let most_moves = self.last.most_moves.max(moves.high);
        Ranges { results: self.last.results.hull(&Extent::Number(results)), most_moves, ..self.next }
    }

    fn set_all(&mut self, vars: &[Var], values: &[Extent]) {
        vars.iter().zip(values).for_each(|(&var, value)| self.vars[var] = value.clone());
    }

    fn note_width(&mut self, range: Interval) {
        let ends = [range.low, range.high].into_iter().map(i128::abs).filter(|&end| end != INFINITY);
        self.next.widest = ends.fold(self.next.widest, i128::max);
    }

    /// Narrows the variables to where a test, which has just been analysed, has this outcome.
    fn assume(&mut self, test: &Term, truth: bool) {
        match (&test.op, &test.args[..]) {
            (Op::Not, [inner]) => self.assume(inner, !truth),
            (Op::And | Op::Or, both) if truth == (test.op == Op::And) => {
                both.iter().for_each(|it| self.assume(it, truth))
            }
            (Op::Compare(op), [a, b]) if a.ty == Ty::Int => {
                let op = if truth { *op } else { negation(*op) };
                for (own, op, other) in [(a, op, b), (b, mirror(op), a)] {
                    let narrowed = |known: &Extent| known.range().where_it_is(op, other.range.get());
                    match (&own.op, own.args.first().map(|list| &list.op)) {
                        (Op::Var(var), _) => self.vars[*var] = Extent::Number(narrowed(&self.vars[*var])),
                        (Op::Apply(Builtin::Len), Some(&Op::Var(var)))
                            if matches!(self.vars[var], Extent::List(..)) =>
                        {
                            self.vars[var] = Extent::list(narrowed(&self.vars[var]), self.vars[var].item());
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// What `inner` finds where a test has this outcome. Code that never runs is analysed too, to keep its notes fresh.
    fn under<T>(&mut self, test: &Term, truth: bool, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let read = test.walk().filter_map(|term| if let Op::Var(var) = term.op { Some(var) } else { None });
        let saved = Vec::from_iter(read.map(|var| (var, self.vars[var].clone())));
        self.assume(test, truth);
        let found = inner(self);
        saved.into_iter().for_each(|(var, extent)| self.vars[var] = extent);
        Some(found).filter(|_| !test.range.get().meet(Interval::point(truth.into())).is_empty())
    }

    fn with_var<T>(&mut self, var: Var, extent: Extent, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.vars[var], extent);
        let found = inner(self);
        self.vars[var] = outer;
        found
    }

    /// How many items it yields, and what they are.
    fn stream(&mut self, term: &Term) -> (Interval, Extent) {
        term.is_total.set(true);
        let (count, items) = match (&term.op, &term.args[..]) {
            (Op::Yield, [item]) => (Interval::point(1), self.value(item)),
            (Op::Let(var), [value, body]) => {
                let value = self.value(value);
                self.with_var(*var, value, |this| this.stream(body))
            }
            (Op::For(var), [list, body]) => {
                let list = self.value(list);
                let (count, items) = self.with_var(*var, list.item(), |this| this.stream(body));
                (
                    count.times(term.args[0].range.get()).hull(if count.is_empty() {
                        up_to(0)
                    } else {
                        Interval::EMPTY
                    }),
                    items,
                )
            }
            (Op::If, [test, then, otherwise]) => {
                self.value(test);
                let branches = [(true, then), (false, otherwise)]
                    .map(|(truth, it)| self.under(test, truth, |this| this.stream(it)));
                let branches = branches.into_iter().flatten();
                branches.fold((Interval::EMPTY, Extent::Empty), |all, own| (all.0.hull(own.0), all.1.hull(&own.1)))
            }
            (_, all) => all.iter().fold((up_to(0), Extent::Empty), |(count, items), stream| {
                let own = self.stream(stream);
                (count.plus(own.0), items.hull(&own.1))
            }),
        };
        let count = Interval::new(count.low.min(MOST_ROUNDS), count.high.min(MOST_ROUNDS));
        term.range.set(count);
        (count, items)
    }

    fn value(&mut self, term: &Term) -> Extent {
        let extent = self.operation(term);
        let range = if term.op == Op::Range { term.range.get() } else { extent.range() };
        term.range.set(range);
        let is_met = |need: Need<'_>| match need {
            Need::AtLeast(number, least) => number.range.get().low >= least,
            Need::Inside(list, index) => index.range.get().low >= 0 && index.range.get().high < list.range.get().low,
            Need::Unknown => matches!(term.op, Op::Fold(_)) && term.args[0].range.get().low >= 1,
        };
        term.is_total.set(term.needs().into_iter().all(is_met) && !range.is_empty());
        if term.ty == Ty::Int {
            self.note_width(range);
        }
        extent
    }

    fn operation(&mut self, term: &Term) -> Extent {
        let point = |value: i128| Extent::Number(Interval::point(value));
        match (&term.op, &term.args[..]) {
            (Op::Let(var), [value, body]) => {
                let value = self.value(value);
                return self.with_var(*var, value, |this| this.value(body));
            }
            (Op::If, [test, then, otherwise]) => {
                self.value(test);
                let [then, otherwise] = [(true, then), (false, otherwise)]
                    .map(|(truth, it)| self.under(test, truth, |this| this.value(it)));
                return then.unwrap_or_default().hull(&otherwise.unwrap_or_default());
            }
            (Op::And | Op::Or, [first, second]) => {
                let goes_on = term.op == Op::And;
                let stopped = Extent::Number(self.value(first).range().meet(Interval::point((!goes_on).into())));
                return stopped.hull(&self.under(first, goes_on, |this| this.value(second)).unwrap_or_default());
            }
            (Op::Fold(fold), [stream]) => return self.fold(*fold, stream),
            _ => {}
        }
        let args = Vec::from_iter(term.args.iter().map(|arg| self.value(arg)));
        let range = |index: usize| args[index].range();
        match &term.op {
            Op::Int(value) => Extent::Number(Interval::of(value)),
            Op::Bool(truth) => point((*truth).into()),
            Op::Letter(letter) => point(*letter as i128),
            Op::Text(text) => Extent::list(Interval::point(text.chars().count() as i128), Extent::any(&Ty::Letter)),
            Op::Var(var) => self.vars[*var].clone(),
            Op::Global(index) => self.globals[*index].clone(),
            Op::Call(index) => {
                self.next.functions[*index].0.iter_mut().zip(&args).for_each(|(all, own)| *all = all.hull(own));
                self.last.functions[*index].1.clone()
            }
            Op::Arith(op) => {
                // A product that is about to be reduced is likely to be large, so it gets the widest integers.
                let reduces_a_product = *op == ArithOp::Mod && term.args[0].op == Op::Arith(ArithOp::Mul);
                if reduces_a_product && range(0).magnitude() == INFINITY {
                    self.note_width(up_to(1 << 100));
                }
                Extent::Number(range(0).arith(*op, range(1)))
            }
            Op::Compare(op) if term.args[0].ty == Ty::Int => {
                let gap = range(0).arith(ArithOp::Sub, range(1));
                let may = |op: CompareOp| !gap.where_it_is(op, Interval::point(0)).is_empty();
                Extent::Number(Interval::new((!may(negation(*op))).into(), may(*op).into()).meet(Interval::BOOL))
            }
            Op::Not => Extent::Number(Interval::point(1).arith(ArithOp::Sub, range(0))),
            Op::Items if args.len() <= 8 || matches!(term.ty, Ty::Tuple(_)) => Extent::Row(args),
            Op::Items => Extent::list(Interval::point(args.len() as i128), Extent::Row(args).item()),
            Op::Member(index) => args[0].at(Some(*index)),
            Op::Range => {
                let count = length_between(&term.args[0], &term.args[1]);
                term.range.set(count);
                let last = range(1).plus(Interval::point(-1));
                Extent::list(count, Extent::Number(Interval::new(range(0).low, last.high).meet(Interval::ANY)))
            }
            Op::Apply(builtin) => self.builtin(*builtin, term, &args),
            Op::ReadNumber => Extent::Number(Interval::new(range(0).low, range(1).high)),
            Op::ReadWord => Extent::list(Interval::new(range(0).low, range(1).high), Extent::any(&Ty::Letter)),
            Op::Lookup | Op::MoveResults => {
                for ((all, own), traits) in self.next.fields.iter_mut().zip(&args).zip(&self.model.traits) {
                    *all = all.hull(&if traits.is_natural { own.natural() } else { own.clone() });
                }
                let results = self.last.results.clone();
                if term.op == Op::Lookup { results } else { Extent::list(up_to(self.last.most_moves), results) }
            }
            Op::Worth => {
                self.gains = self.gains.hull(range(0));
                self.last.results.clone()
            }
            Op::Stored(None) => self.last.results.clone(),
            _ => Extent::any(&term.ty),
        }
    }
}

/// How many numbers lie from one term up to another. Both have been analysed.
fn length_between(first: &Term, end: &Term) -> Interval {
    let plain = end.range.get().arith(ArithOp::Sub, first.range.get());
    Affine::difference(end, first).range().meet(plain).arith(ArithOp::Max, Interval::point(0))
}

impl Model {
    /// Whether the last analysis showed that a term has a value, and one of a bounded size.
    pub fn is_total(&self, term: &Term) -> bool {
        let functions = self
            .needed_by([term])
            .into_iter()
            .filter_map(|op| if let Op::Call(id) = op { Some(&self.functions[id]) } else { None });
        let bodies = functions.map(|function| (!function.is_recursive).then_some(&function.body));
        let is_safe = |term: &Term| {
            let is_question = matches!(term.op, Op::Lookup | Op::MoveResults);
            term.is_total.get() && term.range.get().magnitude() < INFINITY && !is_question
        };
        bodies.chain([Some(term)]).all(|body| body.is_some_and(|body| body.walk().all(is_safe)))
    }
}
