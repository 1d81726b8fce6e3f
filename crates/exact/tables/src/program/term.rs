//! Rules as programs over machine integers.
//!
//! A boolean is 0 or 1. Whatever runs a program *gives up* on an overflow and on anything that the language calls an
//! error, and the interpreter then redoes the part. So no message is produced here, and no number ever wraps.
//!
//! A variable that names a list holds a *handle*: the place where the evaluator has stashed the items.

use std::sync::Arc;

use grundy_rules::ir::{ArithOp, CompareOp, Expr, FoldOp, FunctionId, KindId, ListOp, Slot, UnaryOp};
use grundy_rules::{Type, Value};

use super::Constants;

/// A variable. The fields of the part that moves come first.
pub type Var = usize;

/// An integer expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Const(i64),
    Var(Var),
    /// A function whose result is not a list.
    Unary(UnaryOp, Box<Term>),
    Arith(ArithOp, Box<Term>, Box<Term>),
    Compare(CompareOp, Box<Term>, Box<Term>),
    If(Box<Term>, Box<Term>, Box<Term>),
    Let(Var, Box<Term>, Box<Term>),
    /// `Sum`, `Xor`, `Min`, `Max`, `Any` or `All`.
    Fold(FoldOp, Vec<Step>, Box<Term>),
    /// The first value of a variable, from the first term to the second, that passes the third: a total test that holds
    /// from some point on. If none does, it is past the range.
    Threshold(Var, Box<[Term; 3]>),
    Len(Box<List>),
    Item(Box<List>, Box<Term>),
    /// A handle to the items, which lasts for the current item of the nearest loop.
    Stash(Box<List>),
    /// A call of a recursive function. It takes and gives lists by their handles.
    Call(FunctionId, Vec<Term>),
    Foreign(Foreign),
}

/// A list of integers.
#[derive(Clone, Debug, PartialEq)]
pub enum List {
    Const(Constants),
    Items(Vec<Term>),
    /// A range, both ends included. Only a short one is ever written out.
    Range(Term, Term),
    /// The list that a handle stands for.
    Stashed(Term),
    /// A function of a list and further arguments. `Join` takes a handle, and `Select` the two ends of a range.
    Changed(ListOp, Box<List>, Vec<Term>),
    Collect(Vec<Step>, Term),
    /// The first occurrence of each item.
    Distinct(Box<List>),
    /// The divisors of a positive number, ascending if `sorted`.
    Divisors {
        of: Term,
        sorted: bool,
    },
    PrimeFactors(Term),
    Primes(Term),
    /// The numbers up to the term that pass a filter, ascending.
    Filtered(Arc<Filter>, Term),
    /// The numbers up to `last` for which `number` meets a congruence, ascending.
    Congruent {
        congruence: Arc<Congruence>,
        number: Term,
        last: Term,
    },
    Foreign(Foreign),
}

/// For each value of `var` from `first` on, a class of numbers. Both terms read only `var`, and are total.
#[derive(Debug, PartialEq)]
pub struct Congruence {
    pub var: Var,
    pub first: i64,
    pub residue: Term,
    /// It is positive, and rises with every step of `var`.
    pub modulus: Term,
}

/// A test of one number that reads nothing else, so that its results can be kept.
#[derive(Debug, PartialEq)]
pub struct Filter {
    pub var: Var,
    pub first: i64,
    pub test: Term,
}

/// An expression that is left to the interpreter, with a term for each name that it reads.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub expr: Arc<ForeignExpr>,
    pub inputs: Vec<Term>,
}

#[derive(Debug)]
pub struct ForeignExpr {
    pub body: Expr,
    pub frame_size: usize,
    /// The slot of each input, and whether it holds a boolean.
    pub slots: Vec<(Slot, bool)>,
}

/// One clause. The steps that follow it run inside it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Let(Var, Term),
    If(Term),
    /// Ends the nearest loop once the condition fails.
    While(Term),
    /// A loop over a range, both ends included.
    For(Var, Term, Term),
    Each(Var, List),
}

/// What a move leaves.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Part(KindId, Vec<Term>),
    Sum(Vec<Target>),
    If(Term, Box<Target>, Box<Target>),
    Copies(Term, Box<Target>),
    Gather(Vec<Step>, Box<Target>),
}

/// A rule, or some of its moves: one for each way through the steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Nest {
    pub rule: usize,
    pub steps: Vec<Step>,
    pub target: Target,
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Foreign) -> bool {
        Arc::ptr_eq(&self.expr, &other.expr) && self.inputs == other.inputs
    }
}

impl Step {
    /// The variable that it gives a value.
    pub fn binds(&self) -> Option<Var> {
        match self {
            Step::Let(var, _) | Step::For(var, ..) | Step::Each(var, _) => Some(*var),
            Step::If(_) | Step::While(_) => None,
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self, Step::For(..) | Step::Each(..))
    }

    /// Whether a `While` may end the loop that these steps are the body of.
    pub fn may_end_loop(body: &[Step]) -> bool {
        body.iter().take_while(|step| !step.is_loop()).any(|step| matches!(step, Step::While(_)))
    }

    /// An `If` for each conjunct of a condition.
    pub fn guards(condition: Term) -> Vec<Step> {
        match condition {
            Term::If(left, right, otherwise) if *otherwise == Term::Const(0) => {
                [Step::guards(*left), Step::guards(*right)].concat()
            }
            Term::Const(1) => Vec::new(),
            _ => vec![Step::If(condition)],
        }
    }
}

impl List {
    pub fn is_ascending(&self) -> bool {
        match self {
            List::Const(items) => items.is_sorted(),
            List::Distinct(inner) => inner.is_ascending(),
            List::Divisors { sorted, .. } => *sorted,
            List::Changed(op, ..) => *op == ListOp::Sorted,
            List::Range(..) | List::PrimeFactors(_) | List::Primes(_) | List::Filtered(..) | List::Congruent { .. } => {
                true
            }
            List::Items(_) | List::Stashed(_) | List::Collect(..) | List::Foreign(_) => false,
        }
    }
}

impl Target {
    /// The parts that it always has, whatever its conditions and loops do.
    pub fn certain_parts(&self) -> Vec<(KindId, &[Term])> {
        match self {
            Target::Part(kind, fields) => vec![(*kind, fields)],
            Target::Sum(all) => all.iter().flat_map(Target::certain_parts).collect(),
            Target::Copies(_, inner) => inner.certain_parts(),
            Target::If(..) | Target::Gather(..) => Vec::new(),
        }
    }

    /// All the parts that it may have.
    pub fn parts(&self) -> Vec<(KindId, &[Term])> {
        match self {
            Target::Part(kind, fields) => vec![(*kind, fields)],
            Target::Sum(all) => all.iter().flat_map(Target::parts).collect(),
            Target::If(_, then, otherwise) => [then.parts(), otherwise.parts()].concat(),
            Target::Copies(_, inner) | Target::Gather(_, inner) => inner.parts(),
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.parts().into_iter().map(|(kind, _)| kind)
    }
}

/// How a fold combines its items, and its value when there are none. `None` for `Any` and `All`, which stop early.
pub fn accumulator(op: FoldOp) -> Option<(ArithOp, Option<i64>)> {
    match op {
        FoldOp::Sum => Some((ArithOp::Add, Some(0))),
        FoldOp::Xor => Some((ArithOp::BitXor, Some(0))),
        FoldOp::Min => Some((ArithOp::Min, None)),
        FoldOp::Max => Some((ArithOp::Max, None)),
        FoldOp::Any | FoldOp::All => None,
        FoldOp::Count | FoldOp::Gather | FoldOp::Mex => unreachable!("lowering leaves no such fold"),
    }
}

pub(super) fn is_number(ty: Type) -> bool {
    ty == Type::INT || ty == Type::BOOL
}

/// A number or boolean as a machine word.
pub fn word(value: &Value) -> Option<i64> {
    match value {
        Value::Bool(truth) => Some((*truth).into()),
        _ => i64::try_from(value.as_int()?).ok(),
    }
}

/// Which parts of a kind exist.
#[derive(Debug)]
pub struct Condition {
    pub term: Term,
    /// How many variables it needs.
    pub vars: usize,
    /// Whether it is never an error.
    pub is_total: bool,
}

/// A function's body: a number, or the handle of a list. The arguments are its first variables.
#[derive(Debug)]
pub struct Routine {
    pub term: Term,
    pub vars: usize,
}
