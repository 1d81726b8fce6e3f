//! The expressions and loops of a program, before they are written in any language.
//!
//! A *stream* is a term that yields items in turn: the moves of a position, the items of a fold or the words of the
//! output. `Let` and `If` serve both values and streams.

use std::cell::Cell;
use std::rc::Rc;

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, CompareOp, KindId, Measure};

use crate::interval::Interval;

/// The index of a variable. No two that are in scope together share one.
pub type Var = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ty {
    Int,
    Bool,
    Letter,
    /// A text is a list of letters.
    List(Rc<Ty>),
    Tuple(Vec<Ty>),
    /// A list of items for each key.
    Groups(Rc<Ty>, Rc<Ty>),
    Stream,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub op: Op,
    pub args: Vec<Term>,
    pub ty: Ty,
    /// What the last analysis found for its value, or for its length if it is a list.
    pub range: Cell<Interval>,
    /// Whether that analysis showed that this very operation cannot fail.
    pub is_total: Cell<bool>,
}

/// Each comment names the arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Int(Int),
    Bool(bool),
    Letter(char),
    Text(String),
    Var(Var),
    Global(usize),
    Call(usize),
    /// The value, and what may use it.
    Let(Var),
    If,
    Arith(ArithOp),
    /// Two values of any one type.
    Compare(CompareOp),
    Not,
    And,
    Or,
    /// The items of a list or a tuple.
    Items,
    Member(usize),
    /// The first number, and the one after the last.
    Range,
    Apply(Builtin),
    /// A stream.
    Fold(Fold),
    /// The least and the greatest that the next number of the input may be. They are not evaluated.
    ReadNumber,
    /// The same for the length of the next word.
    ReadWord,

    /// A list, and the stream for each item.
    For(Var),
    /// Streams, one after another.
    Each,
    Yield,
    EndLine,

    /// In the stream that a position is: the number of copies, then the fields.
    Part(KindId),
    /// The result of a move that ends the game, for its maker.
    Ending(i8),
    /// A position and its mover.
    Ask(Measure),
    /// A position.
    AskValue,

    /// The value or the result of the state that has these fields.
    Lookup,
    /// The list of the values or results of its moves.
    MoveResults,
    /// A gain, whether the mover stays, and the next state's result: what the move is worth to its maker.
    Worth,
    /// The item at an index of the table, or of the line with this number.
    Stored(Option<usize>),
    /// An index and a count: the best of that many cells in a row, in the window with this number.
    BestOf(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// `Add`, `BitXor`, `Gcd`, `Min` or `Max`.
    Numbers(ArithOp),
    Any,
    All,
    List,
    /// Each item is a key and a value.
    Groups,
}

/// A function that the language or the program's runtime has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Abs,
    Isqrt,
    Popcount,
    BitLength,
    Lowbit,
    TrailingZeros,
    IsPrime,
    Divisors,
    PrimeFactors,
    Primes,
    PowerMod,
    Len,
    Index,
    /// A list, the first index and the one after the last. It keeps within the list, and so never fails.
    Slice,
    Join,
    Sorted,
    Reversed,
    Put,
    Drop,
    Distinct,
    Contains,
    ContainsSorted,
    Mex,
    Runs,
    Cancelled,
    CancelledWords,
    Follow,
    /// It ends the program: the law does not cover the input.
    Uncovered,
    PrefixSums,
    PrefixXors,
    Subsets,
    SubsetsOfSize,
    Choices,
    Occurs,
    Split,
    Ord,
    Text,
    Number,
    Digits,
    FromDigits,
    Cell,
    /// The letter in a cell, or one that equals no other where the grid has no such cell.
    LetterAt,
    Transposed,
    Rewrites,
    Regions,
    Group,
    SortedGroups,
    Rooted,
    /// Grundy values, how many to choose, whether to count wins, and a modulus or 0.
    CountTuples,
    CountBags,
}

/// What an operation needs of its arguments, lest it fail.
pub enum Need<'t> {
    AtLeast(&'t Term, i128),
    /// A list and an index.
    Inside(&'t Term, &'t Term),
    Unknown,
}

impl Ty {
    pub fn text() -> Ty {
        Ty::Letter.list()
    }

    pub fn list(self) -> Ty {
        Ty::List(Rc::new(self))
    }

    /// The type of the items. What is no list can stand for one only in code that never runs, and is its own item.
    pub fn item(&self) -> Ty {
        if let Ty::List(item) = self { (**item).clone() } else { self.clone() }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Ty::Int | Ty::Bool | Ty::Letter)
    }

    pub fn holds(&self, wanted: &Ty) -> bool {
        match self {
            Ty::List(item) => item.holds(wanted),
            Ty::Tuple(members) => members.iter().any(|member| member.holds(wanted)),
            own => own == wanted,
        }
    }
}

pub fn negation(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    [Ne, Eq, Ge, Gt, Le, Lt][op as usize]
}

/// The comparison that says the same with its sides swapped.
pub fn mirror(op: CompareOp) -> CompareOp {
    use CompareOp::*;
    [Eq, Ne, Gt, Ge, Lt, Le][op as usize]
}

impl Term {
    pub fn new(op: Op, args: impl Into<Vec<Term>>, ty: Ty) -> Term {
        let range = if let Op::Int(value) = &op { Interval::of(value) } else { Interval::ANY };
        Term { op, args: args.into(), ty, range: range.into(), is_total: false.into() }
    }

    pub fn int(value: impl Into<Int>) -> Term {
        Term::new(Op::Int(value.into()), [], Ty::Int)
    }

    pub fn truth(truth: bool) -> Term {
        Term::new(Op::Bool(truth), [], Ty::Bool)
    }

    pub fn text(text: &str) -> Term {
        Term::new(Op::Text(text.to_owned()), [], Ty::text())
    }

    pub fn tuple(members: Vec<Term>) -> Term {
        let ty = Ty::Tuple(members.iter().map(|member| member.ty.clone()).collect());
        Term::new(Op::Items, members, ty)
    }

    /// Some value of a type, for where none will be read.
    pub fn filler(ty: &Ty) -> Term {
        match ty {
            Ty::Int => Term::int(0),
            Ty::Bool => Term::truth(false),
            Ty::Letter => Term::new(Op::Letter('.'), [], Ty::Letter),
            Ty::Tuple(members) => Term::tuple(members.iter().map(Term::filler).collect()),
            Ty::Stream => Term::each([]),
            _ => Term::new(Op::Items, [], ty.clone()),
        }
    }

    pub fn each(streams: impl IntoIterator<Item = Term>) -> Term {
        Term::new(Op::Each, Vec::from_iter(streams), Ty::Stream)
    }

    pub fn arith(self, op: ArithOp, other: Term) -> Term {
        Term::new(Op::Arith(op), [self, other], Ty::Int)
    }

    pub fn plus(self, other: Term) -> Term {
        self.arith(ArithOp::Add, other)
    }

    pub fn minus(self, other: Term) -> Term {
        self.arith(ArithOp::Sub, other)
    }

    pub fn compare(self, op: CompareOp, other: Term) -> Term {
        Term::new(Op::Compare(op), [self, other], Ty::Bool)
    }

    pub fn and(self, other: Term) -> Term {
        Term::new(Op::And, [self, other], Ty::Bool)
    }

    pub fn or(self, other: Term) -> Term {
        Term::new(Op::Or, [self, other], Ty::Bool)
    }

    pub fn negated(self) -> Term {
        Term::new(Op::Not, [self], Ty::Bool)
    }

    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        let ty = then.ty.clone();
        Term::new(Op::If, [self, then, otherwise], ty)
    }

    /// The stream, where this holds.
    pub fn guarding(self, stream: Term) -> Term {
        self.choose(stream, Term::each([]))
    }

    pub fn up_to(self, end: Term) -> Term {
        Term::new(Op::Range, [self, end], Ty::Int.list())
    }

    pub fn apply(builtin: Builtin, args: impl Into<Vec<Term>>, ty: Ty) -> Term {
        Term::new(Op::Apply(builtin), args, ty)
    }

    /// A function that gives a value of this term's own type.
    pub fn changed(self, builtin: Builtin, rest: impl IntoIterator<Item = Term>) -> Term {
        let ty = self.ty.clone();
        Term::apply(builtin, Vec::from_iter([self].into_iter().chain(rest)), ty)
    }

    pub fn length(self) -> Term {
        Term::apply(Builtin::Len, [self], Ty::Int)
    }

    /// An item of a list, or a member of a tuple if the index is a constant.
    pub fn at(self, index: Term) -> Term {
        if let (Ty::Tuple(members), Some(index)) = (&self.ty, index.as_index()) {
            let ty = members[index].clone();
            return Term::new(Op::Member(index), [self], ty);
        }
        let ty = self.ty.item();
        Term::apply(Builtin::Index, [self, index], ty)
    }

    pub fn named(self, var: Var, body: Term) -> Term {
        let ty = body.ty.clone();
        Term::new(Op::Let(var), [self, body], ty)
    }

    pub fn for_each(self, var: Var, stream: Term) -> Term {
        Term::new(Op::For(var), [self, stream], Ty::Stream)
    }

    pub fn worth(gain: Term, keeps_turn: bool, result: Term) -> Term {
        Term::new(Op::Worth, [gain, Term::truth(keeps_turn), result], Ty::Int)
    }

    pub fn yielded(self) -> Term {
        Term::new(Op::Yield, [self], Ty::Stream)
    }

    pub fn combined(self, op: ArithOp) -> Term {
        Term::new(Op::Fold(Fold::Numbers(op)), [self], Ty::Int)
    }

    pub fn any(self) -> Term {
        Term::new(Op::Fold(Fold::Any), [self], Ty::Bool)
    }

    pub fn all(self) -> Term {
        Term::new(Op::Fold(Fold::All), [self], Ty::Bool)
    }

    pub fn collected(self, item: Ty) -> Term {
        Term::new(Op::Fold(Fold::List), [self], item.list())
    }

    pub fn as_int(&self) -> Option<&Int> {
        if let Op::Int(value) = &self.op { Some(value) } else { None }
    }

    pub fn as_index(&self) -> Option<usize> {
        self.as_int()?.try_into().ok()
    }

    pub fn is_empty_stream(&self) -> bool {
        self.op == Op::Each && self.args.is_empty()
    }

    /// The test and the stream, if it is a stream under a test.
    pub fn as_guarded(&self) -> Option<(&Term, &Term)> {
        (self.op == Op::If && self.args[2].is_empty_stream()).then(|| (&self.args[0], &self.args[1]))
    }

    pub fn is_atom(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Bool(_) | Op::Letter(_) | Op::Var(_) | Op::Global(_))
    }

    /// Whether it is as good as a name: short, quick, and sure not to fail.
    pub fn is_cheap(&self) -> bool {
        let is_quick = |term: &Term| {
            term.is_atom()
                || matches!(term.op, Op::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul) | Op::Apply(Builtin::Len))
        };
        self.walk().take(10).all(is_quick) && self.walk().nth(9).is_none()
    }

    pub fn is_read(&self) -> bool {
        matches!(self.op, Op::ReadNumber | Op::ReadWord)
    }

    /// This term and all within it, parents first.
    pub fn walk(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|term| pending.extend(term.args.iter().rev())))
    }

    pub fn has(&self, is_wanted: impl Fn(&Op) -> bool) -> bool {
        self.walk().any(|term| is_wanted(&term.op))
    }

    pub fn uses(&self, var: Var) -> bool {
        self.has(|op| *op == Op::Var(var))
    }

    /// Whether it reads no variable but these and its own.
    pub fn reads_only(&self, allowed: &[Var]) -> bool {
        let mut known = allowed.to_vec();
        self.walk().all(|term| match term.op {
            Op::Let(var) | Op::For(var) => {
                known.push(var);
                true
            }
            Op::Var(var) => known.contains(&var),
            _ => true,
        })
    }

    /// Whether the two differ only in the names of their own variables, and so have the same value.
    pub fn is_same(&self, other: &Term) -> bool {
        let mut renamed = Vec::new();
        self.walk().zip(other.walk()).all(|(one, other)| {
            let is_alike = match (&one.op, &other.op) {
                (Op::Let(a), Op::Let(b)) | (Op::For(a), Op::For(b)) => {
                    renamed.push((*a, *b));
                    true
                }
                (Op::Var(a), Op::Var(b)) => {
                    renamed.iter().rfind(|(own, its)| own == a || its == b).map_or(a == b, |&pair| pair == (*a, *b))
                }
                (a, b) => a == b && !one.is_read(),
            };
            is_alike && one.args.len() == other.args.len() && one.ty == other.ty
        })
    }

    /// Replaces each outermost term for which `replacement` gives one.
    pub fn replaced(mut self, replacement: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        replacement(&self).unwrap_or_else(|| {
            self.args = std::mem::take(&mut self.args).into_iter().map(|arg| arg.replaced(replacement)).collect();
            self
        })
    }

    pub fn substituted(self, values: &[(Var, Term)]) -> Term {
        self.replaced(&mut |term| {
            values.iter().find(|(var, _)| term.op == Op::Var(*var)).map(|(_, value)| value.clone())
        })
    }

    /// The stream in which each step that is no loop, test or name has become a stream of its own.
    pub fn with_leaves(mut self, leaf: &mut impl FnMut(Term) -> Term) -> Term {
        let first = match self.op {
            Op::Each => 0,
            Op::For(_) | Op::Let(_) | Op::If => 1,
            _ => return leaf(self),
        };
        let inner = Vec::from_iter(self.args.drain(first..).map(|stream| stream.with_leaves(leaf)));
        self.args.extend(inner);
        self
    }

    /// Those steps of a stream.
    pub fn leaves(&self) -> Vec<&Term> {
        match self.op {
            Op::Each => self.args.iter().flat_map(Term::leaves).collect(),
            Op::For(_) | Op::Let(_) | Op::If => self.args[1..].iter().flat_map(Term::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn needs(&self) -> Vec<Need<'_>> {
        use Builtin::*;
        let at_least = |index: usize, least: i128| Need::AtLeast(&self.args[index], least);
        match self.op {
            Op::Arith(ArithOp::Div | ArithOp::Mod) => vec![at_least(1, 1)],
            Op::Arith(ArithOp::Pow | ArithOp::Shl | ArithOp::Shr) | Op::Apply(PowerMod) => vec![at_least(1, 0)],
            Op::Apply(Isqrt) => vec![at_least(0, 0)],
            Op::Apply(TrailingZeros | Divisors | PrimeFactors) => vec![at_least(0, 1)],
            Op::Apply(Digits) => vec![at_least(0, 0), at_least(1, 2)],
            Op::Apply(Text) => vec![at_least(1, 2)],
            Op::Apply(Index | Put | Drop) => vec![Need::Inside(&self.args[0], &self.args[1])],
            Op::Apply(Number | Split | SubsetsOfSize | Rewrites | CountTuples | CountBags) => vec![Need::Unknown],
            Op::Apply(CancelledWords | Follow | Uncovered) => vec![Need::Unknown],
            Op::Fold(Fold::Numbers(ArithOp::Min | ArithOp::Max)) => vec![Need::Unknown],
            _ => Vec::new(),
        }
    }
}
