//! The input as terms that read it, and the output as a stream of words.

use grundy_core::Result;
use grundy_rules::Statement;
use grundy_rules::format::{self, Content, Item, Size};
use grundy_rules::ir::{ArithOp, Expr, Node};

use super::{Frame, Lowering, coerced, ty_of};
use crate::model::{Cases, Global, Stage, Vars};
use crate::simplify::simplified;
use crate::term::{Op, Term, Ty};

/// A word that is one of a list is taken to be no longer.
const LONGEST_WORD: u32 = 1000;

/// How many letters an item chooses among, as far as it says.
pub(super) fn alphabet(item: &Item) -> usize {
    match &item.content {
        Content::Letters(Expr { node: Node::Const(letters), .. }) => letters.as_text().map_or(0, <[char]>::len),
        Content::Record(columns) => columns.iter().map(alphabet).max().unwrap_or(0),
        _ => 0,
    }
}

fn words(vars: &mut Vars, value: Term) -> Term {
    match value.ty.clone() {
        Ty::Bool => value.choose(Term::text("true"), Term::text("false")).yielded(),
        Ty::Letter => coerced(vars, value, &Ty::text()).yielded(),
        Ty::List(item) if *item != Ty::Letter => vars.for_each("", value, words),
        Ty::Tuple(members) => vars.with_named("", value, |vars, tuple| {
            Term::each((0..members.len()).map(|index| words(vars, tuple.clone().at(Term::int(index)))))
        }),
        _ => value.yielded(),
    }
}

impl<'p> Lowering<'p> {
    /// Makes the first globals, and gives the cases and their totals.
    pub(super) fn input(&mut self) -> Result<(Cases, Vec<(Term, Term)>)> {
        let format = &self.problem.format;
        for (index, name) in format.names.iter().enumerate() {
            let read = Some(if index < format.shared_names() { Stage::Shared } else { Stage::Case });
            self.globals.push(Global { name: name.name.clone(), value: Term::filler(&ty_of(name.ty)), read });
        }
        let frame = &mut Frame::new(&format.slots, (0..format.names.len()).map(|index| self.input_name(index)));
        for item in format.items() {
            self.globals[item.slot].value = self.item(item, &item.sizes, ty_of(item.ty), frame)?;
        }
        let cases = match &format.cases {
            format::Cases::One => Cases::One,
            format::Cases::Counted(least, most) => Cases::Counted(self.read(Op::ReadNumber, [least, most], frame)?),
            format::Cases::UntilEnd => Cases::Until(None),
            format::Cases::Until(last) => Cases::Until(Some(self.plain(last, frame)?)),
        };
        let total = |(each, most): &'p (Expr, Expr)| Ok((self.plain(each, frame)?, self.plain(most, frame)?));
        Ok((cases, format.totals.iter().map(total).collect::<Result<_>>()?))
    }

    fn input_name(&self, index: usize) -> Term {
        Term::new(Op::Global(index), [], ty_of(self.problem.format.names[index].ty))
    }

    /// What reads the input is never simplified as a whole, since its order matters.
    fn plain(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        let term = self.whole(expr, frame)?;
        Ok(simplified(&mut self.vars, term))
    }

    fn read(&mut self, op: Op, [least, most]: [&'p Expr; 2], frame: &mut Frame<'_>) -> Result<Term> {
        let ty = if op == Op::ReadWord { Ty::text() } else { Ty::Int };
        Ok(Term::new(op, [self.plain(least, frame)?, self.plain(most, frame)?], ty))
    }

    fn item(&mut self, item: &'p Item, sizes: &'p [Size], ty: Ty, frame: &mut Frame<'_>) -> Result<Term> {
        let word = |least: u32, most: u32| Term::new(Op::ReadWord, [Term::int(least), Term::int(most)], Ty::text());
        Ok(match (&item.content, sizes) {
            (Content::Letters(_), []) => word(1, 1),
            (Content::Letters(_), [Size::Between(least, most)]) => self.read(Op::ReadWord, [least, most], frame)?,
            (Content::Letters(_), [Size::Exact(length)]) => self.read(Op::ReadWord, [length, length], frame)?,
            (Content::Numbers(least, most), []) => self.read(Op::ReadNumber, [least, most], frame)?,
            (Content::Among(_), []) if ty == Ty::text() => word(1, LONGEST_WORD),
            (Content::Among(list), []) => {
                let numbers = self.plain(list, frame)?;
                let numbers = self.vars.for_each("", numbers, |_, number| number.yielded());
                Term::new(Op::ReadNumber, [ArithOp::Min, ArithOp::Max].map(|op| numbers.clone().combined(op)), ty)
            }
            (Content::Record(columns), []) => {
                let mut reads = Vec::new();
                for column in columns {
                    let value = self.item(column, &column.sizes, ty_of(column.ty), frame)?;
                    let (var, named) = self.vars.add(frame.name(column.slot), value.ty.clone());
                    frame.set(column.slot, named);
                    reads.push((var, value));
                }
                let row = Term::new(Op::Items, Vec::from_iter(reads.iter().map(|(var, _)| self.vars.term(*var))), ty);
                reads.into_iter().rev().fold(row, |row, (var, value)| value.named(var, row))
            }
            (_, [size, inner @ ..]) => {
                let each = self.item(item, inner, ty.item(), frame)?.yielded();
                let list = |vars: &mut Vars, count: Term| {
                    vars.for_each("", Term::int(0).up_to(count), |_, _| each).collected(ty.item())
                };
                match size {
                    Size::Exact(count) => {
                        let count = self.plain(count, frame)?;
                        list(&mut self.vars, count)
                    }
                    Size::Between(least, most) => {
                        let count = self.read(Op::ReadNumber, [least, most], frame)?;
                        self.vars.with_named("length", count, list)
                    }
                }
            }
        })
    }

    pub(super) fn output(&mut self, statement: &'p Statement, case: &Term) -> Result<Term> {
        let free = statement.reads.iter().map(|name| name.map_or_else(|| case.clone(), |index| self.input_name(index)));
        let frame = &mut Frame::new(&statement.question.slots, free);
        let (clauses, line) = match &statement.question.expr.node {
            Node::Collect(inner) => (&inner.clauses[..], &inner.item),
            _ => (&[][..], &statement.question.expr),
        };
        self.clauses(clauses, frame, &mut |this, frame| {
            let mut steps = Vec::new();
            for item in line.children() {
                let value = this.term(item, frame)?;
                steps.push(words(&mut this.vars, value));
            }
            Ok(Term::each(steps.into_iter().chain([Term::new(Op::EndLine, [], Ty::Stream)])))
        })
    }
}
