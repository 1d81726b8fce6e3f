//! Whether the states fit a table that plain loops can fill, and how.
//!
//! Such a table also has cells that play never reaches. So it is planned only where linear arithmetic proves that moves
//! stay within its region, that they lead to earlier cells, and that no rule can fail in any cell.

mod linear;
mod lines;
mod region;
mod symbolic;
mod unroll;

use grundy_core::Int;
use grundy_rules::ir::ArithOp;
use region::FieldRange;
pub use region::survey;

use crate::model::Model;
use crate::simplify::simplified;
use crate::term::{Op, Term};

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
        ends.chain([&self.size, &self.index]).chain(&self.used_where).chain(&self.line_sizes)
    }
}

impl Model {
    /// Makes each look-up one in the table.
    pub fn lay_out(&mut self, ranges: Vec<FieldRange>) -> Table {
        let used_where = self.make_lines();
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
        self.change_terms(|_, term| stored(term, &fields, &index));
        self.simplify(false);
        Table { loops, size, index, used_where, line_sizes }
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

/// Until here, a line is read by fields, as the table is.
fn stored(mut term: Term, fields: &[usize], index: &Term) -> Term {
    term.args = std::mem::take(&mut term.args).into_iter().map(|arg| stored(arg, fields, index)).collect();
    let op = match term.op {
        Op::Lookup => Op::Stored(None),
        Op::Stored(line) => Op::Stored(line),
        _ => return term,
    };
    Term::new(op, [index.clone().substituted(&Vec::from_iter(fields.iter().copied().zip(term.args)))], term.ty)
}
