//! Whether the states fit a table that plain loops can fill, and how.
//!
//! Such a table also has cells that play never reaches. So it is planned only where linear arithmetic proves that moves
//! stay within its region, that they lead to earlier cells, and that no rule can fail in any cell.

mod linear;
mod lines;
mod long_rule;
mod region;
mod symbols;
mod unroll;
mod walk;
mod windows;

use grundy_core::Int;
use grundy_rules::ir::ArithOp;
use long_rule::LongRule;
use region::FieldRange;
pub use region::survey;

use crate::model::{Model, Scale};
use crate::simplify::simplified;
use crate::term::{Op, Term, Var};

/// A shorter loop is quicker than a window.
const SHORTEST_WINDOW: i128 = 300;

pub struct Table {
    /// One for each field, the outermost first.
    pub loops: Vec<Loop>,
    /// How many cells it has.
    pub size: Term,
    /// The cell of the fields.
    pub index: Term,
    /// For each of the model's lines, the test of the case under which it is used, and how many cells it then has.
    pub used_where: Vec<Term>,
    pub line_sizes: Vec<Term>,
    /// For each of its windows, how far the index moves in one step along the line.
    pub strides: Vec<Term>,
}

pub struct Loop {
    pub field: usize,
    pub is_ascending: bool,
    /// Its least and greatest numbers, and those just above and below.
    pub ends: [Term; 4],
}

impl Table {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let ends = self.loops.iter().flat_map(|own| &own.ends);
        ends.chain([&self.size, &self.index]).chain(&self.used_where).chain(&self.line_sizes).chain(&self.strides)
    }
}

impl Model {
    /// Makes each look-up one in the table.
    pub fn lay_out(&mut self, ranges: Vec<FieldRange>) -> Table {
        let mut found = Shortcuts { order: &ranges, guards: Vec::new(), used_where: Vec::new(), steps: Vec::new() };
        if matches!(self.scale, Scale::Outcomes | Scale::Scores) && !self.counts_moves() {
            self.moves = found.within(self.moves.clone(), self);
        }
        let Shortcuts { used_where, steps, .. } = found;
        let (mut size, mut index, mut loops) = (Term::int(1), Term::int(0), Vec::new());
        for FieldRange { field, is_ascending, low, high, least, most, may_be_empty } in ranges {
            // A few idle cells are better than an offset in every index.
            let is_near_zero = least.as_int().is_some_and(|least| (Int::ZERO..=Int::from(2)).contains(least));
            let least = if is_near_zero { Term::int(0) } else { self.kept("least", field, least) };
            let count = most.minus(least.clone()).plus(Term::int(1));
            let count =
                self.kept("count", field, if may_be_empty { count.arith(ArithOp::Max, Term::int(0)) } else { count });
            size = size.arith(ArithOp::Mul, count.clone());
            index = index.arith(ArithOp::Mul, count).plus(self.vars.term(self.fields[field])).minus(least);
            let ends = [low.clone(), high.clone(), high.plus(Term::int(1)), low.minus(Term::int(1))];
            loops.push(Loop { field, is_ascending, ends: ends.map(|end| simplified(&mut self.vars, end)) });
        }
        let mut simple = |term: Term| simplified(&mut self.vars, term);
        let line_sizes =
            used_where.iter().map(|test| simple(test.clone().choose(size.clone(), Term::int(0)))).collect();
        let (size, index, used_where) = (simple(size), simple(index), used_where.into_iter().map(simple).collect());
        let fields = self.fields.clone();
        let at = |step: Vec<Int>| index_at(&fields, &index, step.into_iter().map(Term::int));
        let strides =
            steps.into_iter().map(|step| simplified(&mut self.vars, at(step).minus(at(vec![Int::ZERO; fields.len()]))));
        let strides = strides.collect();
        self.change_terms(|_, term| stored(term, &fields, &index));
        self.simplify(false);
        Table { loops, size, index, used_where, line_sizes, strides }
    }

    /// A number of the case that every index needs.
    fn kept(&mut self, what: &str, field: usize, value: Term) -> Term {
        let value = simplified(&mut self.vars, value);
        if value.is_cheap() {
            value
        } else {
            self.add_global(&format!("{} {what}", self.vars.name(self.fields[field])), value)
        }
    }
}

/// The lines and windows that the rules have been given.
struct Shortcuts<'r> {
    order: &'r [FieldRange],
    /// The tests around the rule at hand.
    guards: Vec<Term>,
    used_where: Vec<Term>,
    steps: Vec<Vec<Int>>,
}

impl Shortcuts<'_> {
    fn within(&mut self, mut stream: Term, model: &mut Model) -> Term {
        if stream.op == Op::Each {
            return Term::each(stream.args.into_iter().map(|rule| self.within(rule, model)));
        }
        if let Some((test, inner)) = stream.as_guarded() {
            self.guards.push(test.clone());
            stream.args[1] = self.within(inner.clone(), model);
            self.guards.pop();
            return stream;
        }
        let Some(rule) = LongRule::of(&stream) else { return stream };
        if let Some(line) = model.add_line(&rule, &self.guards) {
            let of_case = self.guards.iter().take_while(|it| it.reads_only(&[]) && it.args.iter().all(Term::is_cheap));
            self.used_where.push(of_case.cloned().fold(Term::truth(true), Term::and));
            return line;
        }
        let is_long = stream.args[0].range.get().high >= SHORTEST_WINDOW;
        let Some((window, step)) = is_long.then(|| model.add_window(&rule, self.order)).flatten() else {
            return stream;
        };
        self.steps.push(step);
        window
    }
}

fn index_at(fields: &[Var], index: &Term, values: impl IntoIterator<Item = Term>) -> Term {
    index.clone().substituted(&Vec::from_iter(fields.iter().copied().zip(values)))
}

/// Until here, lines and windows are read by fields, as the table is.
fn stored(mut term: Term, fields: &[Var], index: &Term) -> Term {
    term.args = std::mem::take(&mut term.args).into_iter().map(|arg| stored(arg, fields, index)).collect();
    if matches!(term.op, Op::Lookup | Op::Stored(_) | Op::BestOf(_)) {
        let at = index_at(fields, index, term.args.drain(..fields.len()));
        term.args.insert(0, at);
        term.op = if term.op == Op::Lookup { Op::Stored(None) } else { term.op };
    }
    term
}
