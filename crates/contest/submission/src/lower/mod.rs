//! Checked expressions as terms.

mod functions;
mod game;
mod input;
mod library;
mod parts;
mod questions;
mod rules;
mod scalars;
mod states;

pub use game::{Asked, Reading, Theorem, model};
use grundy_core::{Error, Int, Result};
use grundy_rules::ir::{
    ArithOp, Choice, Clause, CompareOp, Comprehension, Expr, FoldOp, FunctionId, LibraryOp, Measure, Node, Query,
};
use grundy_rules::{Problem, Rules, Type, Value};

use crate::model::{Function, Global, Vars, unsupported};
use crate::term::{Builtin, Fold, Op, Term, Ty};

/// More terms than this do not fit in a submission. It also bounds the depth of every pass.
const MOST_TERMS: usize = 12_000;

struct Lowering<'p> {
    problem: &'p Problem,
    /// Those whose kinds are meant. The functions are always the problem's own.
    rules: &'p Rules,
    vars: Vars,
    globals: Vec<Global>,
    functions: Vec<Function>,
    /// The functions of the rules, with the types of their arguments, and what each has become.
    known: Vec<(FunctionId, Vec<Ty>, Term)>,
    size: usize,
}

/// What each slot of a rule, a function or a question stands for.
#[derive(Clone)]
struct Frame<'n> {
    names: &'n [String],
    values: Vec<Option<Term>>,
}

impl<'n> Frame<'n> {
    fn new(names: &'n [String], first: impl IntoIterator<Item = Term>) -> Frame<'n> {
        Frame { names, values: first.into_iter().map(Some).collect() }
    }

    fn name(&self, slot: usize) -> &'n str {
        self.names.get(slot).filter(|name| *name != "_").map_or("", String::as_str)
    }

    fn set(&mut self, slot: usize, value: Term) {
        self.values.resize(self.values.len().max(slot + 1), None);
        self.values[slot] = Some(value);
    }
}

type Rest<'a, 'p, 'n> = &'a mut dyn FnMut(&mut Lowering<'p>, &mut Frame<'n>) -> Result<Term>;

/// What never has a value counts as a number.
fn ty_of(ty: Type) -> Ty {
    match ty {
        Type::INT | Type::NEVER => Ty::Int,
        Type::BOOL => Ty::Bool,
        Type::TEXT => Ty::text(),
        Type::POSITION | Type::RESULT => Ty::Stream,
        _ => ty.members().map_or_else(
            || ty.item().map_or(Ty::Int, ty_of).list(),
            |members| Ty::Tuple(members.into_iter().map(ty_of).collect()),
        ),
    }
}

const PARTIZAN_VALUES: &str = "canonical forms are calculated with";

fn constant(value: &Value, ty: &Ty) -> Term {
    match value {
        Value::Int(number) => Term::int(number.clone()),
        Value::Bool(truth) => Term::truth(*truth),
        Value::Text(letters) => Term::text(&String::from_iter(letters.iter())),
        Value::List(items) => {
            let own = |index: usize| if let Ty::Tuple(members) = ty { members[index].clone() } else { ty.item() };
            let items = Vec::from_iter(items.iter().enumerate().map(|(index, item)| constant(item, &own(index))));
            Term::new(Op::Items, items, ty.clone())
        }
        Value::Range(ends) => Term::int(ends.0.clone()).up_to(Term::int(&ends.1 + Int::ONE)),
        Value::Ending(ending) => Term::new(Op::Ending(*ending as i8), [], Ty::Stream),
        Value::Position(_) | Value::Form(_) => unreachable!("no constant is a position, and forms are refused"),
    }
}

/// The term as one of a type. They differ where a letter stands for a text, or a list is sure to be empty.
fn coerced(vars: &mut Vars, term: Term, ty: &Ty) -> Term {
    match (&term.ty, ty, &term.op) {
        (own, ..) if own == ty => term,
        (Ty::Letter, Ty::List(_), Op::Letter(letter)) => Term::text(&letter.to_string()),
        (.., Op::If) => {
            let [test, then, otherwise] = [0, 1, 2].map(|index| term.args[index].clone());
            test.choose(coerced(vars, then, ty), coerced(vars, otherwise, ty))
        }
        (Ty::Letter, Ty::List(_), _) => Term::new(Op::Items, [term], Ty::text()),
        (Ty::List(_), Ty::List(item), _) => {
            vars.for_each("", term, |vars, own| coerced(vars, own, item).yielded()).collected(ty.item())
        }
        (Ty::List(_) | Ty::Tuple(_), Ty::Tuple(members), _) => vars.with_named("", term, |vars, whole| {
            let member = |(index, ty): (usize, &Ty)| coerced(vars, whole.clone().at(Term::int(index)), ty);
            Term::tuple(members.iter().enumerate().map(member).collect())
        }),
        _ => Term::filler(ty),
    }
}

impl<'p> Lowering<'p> {
    fn grow(&mut self, terms: usize) -> Result<()> {
        self.size += terms;
        if self.size > MOST_TERMS { Err(unsupported("the rules are too long for 64 KB of code")) } else { Ok(()) }
    }

    /// The expression as a term of its own type, or as a letter where it is a text that is sure to be one.
    fn term(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        self.grow(1)?;
        let term = self.node(expr, frame)?;
        let is_letter = expr.ty == Type::TEXT && term.ty == Ty::Letter;
        Ok(if is_letter { term } else { coerced(&mut self.vars, term, &ty_of(expr.ty)) })
    }

    fn typed(&mut self, expr: &'p Expr, ty: &Ty, frame: &mut Frame<'_>) -> Result<Term> {
        let term = self.term(expr, frame)?;
        Ok(coerced(&mut self.vars, term, ty))
    }

    /// The expression as a term of exactly its own type.
    fn whole(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        self.typed(expr, &ty_of(expr.ty), frame)
    }

    /// Both as terms of one type.
    fn pair(&mut self, one: Term, other: Term) -> (Term, Term) {
        let ty = if one.ty == Ty::Letter { other.ty.clone() } else { one.ty.clone() };
        (coerced(&mut self.vars, one, &ty), coerced(&mut self.vars, other, &ty))
    }

    fn node(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        let ty = ty_of(expr.ty);
        Ok(match &expr.node {
            _ if expr.ty.holds_forms() => return Err(unsupported(PARTIZAN_VALUES)),
            Node::Class(..) => return Err(unsupported("a genus is asked for")),
            Node::Library(LibraryOp::OfForms(_), _) => return Err(unsupported(PARTIZAN_VALUES)),
            Node::Const(Value::Text(text)) if text.len() == 1 && (' '..='~').contains(&text[0]) => {
                Term::new(Op::Letter(text[0]), [], Ty::Letter)
            }
            Node::Const(value) => self.counted(constant(value, &ty))?,
            Node::Local(slot) => {
                self.counted(frame.values[*slot].clone().expect("a name has its value before its use"))?
            }
            Node::Let { slot, value, body } => {
                let value = self.term(value, frame)?;
                self.bind(*slot, value, frame, &mut |this, frame| this.term(body, frame))?
            }
            Node::AsInt(test) => self.term(test, frame)?.choose(Term::int(1), Term::int(0)),
            Node::Unary(op, operand) => scalars::unary(*op, self.term(operand, frame)?, ty),
            Node::Arith(ArithOp::Mod, whole, modulus) => {
                let (whole, modulus) = (self.term(whole, frame)?, self.term(modulus, frame)?);
                scalars::remainder(whole, &modulus)
            }
            Node::Arith(op, a, b) => self.term(a, frame)?.arith(*op, self.term(b, frame)?),
            Node::Compare(op, order, _) if let Node::Library(LibraryOp::Order, sides) = &order.node => {
                let (a, b) = (self.term(&sides[0], frame)?, self.term(&sides[1], frame)?);
                let (a, b) = self.pair(a, b);
                a.compare(*op, b)
            }
            Node::Compare(op, a, b) => self.term(a, frame)?.compare(*op, self.term(b, frame)?),
            Node::Same(a, b) => self.same([a, b], frame)?,
            Node::In(item, list) => {
                let list = self.whole(list, frame)?;
                let item = self.typed(item, &list.ty.item(), frame)?;
                Term::apply(Builtin::Contains, [list, item], ty)
            }
            Node::Not(test) => self.term(test, frame)?.negated(),
            Node::And(a, b) => self.term(a, frame)?.and(self.term(b, frame)?),
            Node::Or(a, b) => self.term(a, frame)?.or(self.term(b, frame)?),
            Node::If(test, then, otherwise) => {
                let (then, otherwise) = (self.term(then, frame)?, self.term(otherwise, frame)?);
                let (then, otherwise) = self.pair(then, otherwise);
                self.term(test, frame)?.choose(then, otherwise)
            }
            Node::Range(first, last) => self.term(first, frame)?.up_to(self.term(last, frame)?.plus(Term::int(1))),
            Node::List(items) => {
                let own = |index: usize| if let Ty::Tuple(members) = &ty { members[index].clone() } else { ty.item() };
                let items = items.iter().enumerate().map(|(index, item)| self.typed(item, &own(index), frame));
                Term::new(Op::Items, items.collect::<Result<Vec<_>>>()?, ty.clone())
            }
            Node::Collect(inner) => self.items(inner, &ty.item(), frame)?.collected(ty.item()),
            Node::ListOp(op, operands) => self.list_op(*op, operands, ty, frame)?,
            Node::Library(op, operands) => self.library(*op, operands, ty, frame)?,
            Node::Fold(op, inner) => self.fold(*op, inner, frame)?,
            Node::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.term(argument, frame)).collect::<Result<_>>()?;
                self.call(*function, arguments)?
            }
            Node::Nothing => Term::each([]),
            Node::Part(kind, fields) => {
                let declared = &self.rules.kinds()[*kind].fields;
                let fields =
                    fields.iter().zip(declared).map(|(field, (_, own))| self.typed(field, &ty_of(own.ty()), frame));
                let args = [Ok(Term::int(1))].into_iter().chain(fields).collect::<Result<Vec<_>>>()?;
                Term::new(Op::Part(*kind), args, Ty::Stream)
            }
            Node::Plus(a, b) => Term::each([self.term(a, frame)?, self.term(b, frame)?]),
            Node::Copies(count, position) => {
                let (count, position) = (self.term(count, frame)?, self.term(position, frame)?);
                self.grow(count.walk().count() * position.leaves().len())?;
                position.with_leaves(&mut |mut part| {
                    part.args[0] = count.clone().arith(ArithOp::Mul, part.args[0].clone());
                    part
                })
            }
            Node::Query(query, position) => {
                let op = match query {
                    Query::Value(_) => Op::AskValue,
                    Query::Wins => Op::Ask(Measure::Wins),
                    Query::WinningMoves => Op::Ask(Measure::WinningMoves),
                };
                Term::new(op, [self.term(position, frame)?, Term::int(0)], ty)
            }
            Node::Measure(measure, position, mover) => {
                Term::new(Op::Ask(*measure), [self.term(position, frame)?, self.term(mover, frame)?], ty)
            }
            Node::Choices(choice, size, inner) => self.choices(*choice, size, inner, frame)?,
        })
    }

    fn counted(&mut self, term: Term) -> Result<Term> {
        self.grow(term.walk().count() - 1).map(|()| term)
    }

    /// A cell is compared as a letter, so that no text is made for it.
    fn same(&mut self, sides: [&'p Expr; 2], frame: &mut Frame<'_>) -> Result<Term> {
        let (a, b) = (self.term(sides[0], frame)?, self.term(sides[1], frame)?);
        let (a, b) = match (scalars::letter_of(&a), scalars::letter_of(&b)) {
            (Some(a), Some(b)) => (a, b),
            _ => self.pair(a, b),
        };
        Ok(a.compare(CompareOp::Eq, b))
    }

    fn fold(&mut self, op: FoldOp, inner: &'p Comprehension, frame: &mut Frame<'_>) -> Result<Term> {
        Ok(match op {
            FoldOp::Gather => self.clauses(&inner.clauses, frame, &mut |this, frame| this.term(&inner.item, frame))?,
            FoldOp::Any => self.items(inner, &Ty::Bool, frame)?.any(),
            FoldOp::All => self.items(inner, &Ty::Bool, frame)?.all(),
            FoldOp::Mex => Term::apply(Builtin::Mex, [self.items(inner, &Ty::Int, frame)?.collected(Ty::Int)], Ty::Int),
            FoldOp::Count | FoldOp::Sum => self.items(inner, &Ty::Int, frame)?.combined(ArithOp::Add),
            FoldOp::Xor => self.items(inner, &Ty::Int, frame)?.combined(ArithOp::BitXor),
            FoldOp::Min => self.items(inner, &Ty::Int, frame)?.combined(ArithOp::Min),
            FoldOp::Max => self.items(inner, &Ty::Int, frame)?.combined(ArithOp::Max),
        })
    }

    fn choices(
        &mut self,
        choice: Choice,
        size: &'p Expr,
        inner: &'p Comprehension,
        frame: &mut Frame<'_>,
    ) -> Result<Term> {
        if self.rules.impartial().is_none() {
            return Err(unsupported("tuples or bags are counted in a game that has no Grundy values"));
        }
        let values = self.clauses(&inner.clauses, frame, &mut |this, frame| {
            Ok(Term::new(Op::AskValue, [this.term(&inner.item, frame)?, Term::int(0)], Ty::Int).yielded())
        })?;
        let args = [values.collected(Ty::Int), self.term(size, frame)?, Term::truth(choice.winning), Term::int(0)];
        Ok(Term::apply(if choice.ordered { Builtin::CountTuples } else { Builtin::CountBags }, args, Ty::Int))
    }

    fn items(&mut self, inner: &'p Comprehension, ty: &Ty, frame: &mut Frame<'_>) -> Result<Term> {
        self.clauses(&inner.clauses, frame, &mut |this, frame| Ok(this.typed(&inner.item, ty, frame)?.yielded()))
    }

    fn clauses<'n>(&mut self, clauses: &'p [Clause], frame: &mut Frame<'n>, last: Rest<'_, 'p, 'n>) -> Result<Term> {
        let Some((clause, later)) = clauses.split_first() else { return last(self, frame) };
        self.clause(clause, frame, &mut |this, frame| this.clauses(later, frame, last))
    }

    fn clause<'n>(&mut self, clause: &'p Clause, frame: &mut Frame<'n>, rest: Rest<'_, 'p, 'n>) -> Result<Term> {
        match clause {
            Clause::If(test) => Ok(self.term(test, frame)?.guarding(rest(self, frame)?)),
            Clause::Let(slot, value) => {
                let value = self.term(value, frame)?;
                self.bind(*slot, value, frame, rest)
            }
            Clause::For(slot, list) => {
                let list = self.looped(list, frame)?;
                self.for_each(*slot, list, frame, rest)
            }
        }
    }

    /// A list to loop over. The letters of a text stay letters.
    fn looped(&mut self, list: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        match &list.node {
            Node::Library(LibraryOp::Letters, text) => self.whole(&text[0], frame),
            _ => self.whole(list, frame),
        }
    }

    /// No variable holds a position: it is written out wherever it is used.
    fn bind<'n>(&mut self, slot: usize, value: Term, frame: &mut Frame<'n>, rest: Rest<'_, 'p, 'n>) -> Result<Term> {
        if value.ty.holds(&Ty::Stream) {
            frame.set(slot, value);
            return rest(self, frame);
        }
        let (var, named) = self.vars.add(frame.name(slot), value.ty.clone());
        frame.set(slot, named);
        Ok(value.named(var, rest(self, frame)?))
    }

    fn for_each<'n>(&mut self, slot: usize, list: Term, frame: &mut Frame<'n>, rest: Rest<'_, 'p, 'n>) -> Result<Term> {
        let written_out = match list.op {
            Op::Items if list.args.is_empty() => return Ok(Term::each([])),
            _ if !list.ty.holds(&Ty::Stream) => {
                let (var, item) = self.vars.add(frame.name(slot), list.ty.item());
                frame.set(slot, item);
                return Ok(list.for_each(var, rest(self, frame)?));
            }
            _ => stream_of(list)?,
        };
        let mut rounds = Vec::new();
        for leaf in written_out.leaves() {
            rounds.push(self.bind(slot, leaf.args[0].clone(), frame, rest)?);
        }
        let mut rounds = rounds.into_iter();
        Ok(written_out.with_leaves(&mut |_| rounds.next().expect("there is one for each leaf")))
    }
}

fn position_as_value() -> Error {
    unsupported("positions are compared, or taken from a list by anything but a loop")
}

/// The stream of the items of a list of positions.
fn stream_of(list: Term) -> Result<Term> {
    let mut args = list.args.into_iter();
    let mut next = || args.next().expect("each operation has its arguments");
    Ok(match list.op {
        Op::Items => Term::each(args.map(Term::yielded)),
        Op::Fold(Fold::List) => next(),
        Op::Apply(Builtin::Join) => Term::each([stream_of(next())?, stream_of(next())?]),
        Op::If => next().choose(stream_of(next())?, stream_of(next())?),
        Op::Let(var) => next().named(var, stream_of(next())?),
        _ => return Err(position_as_value()),
    })
}
