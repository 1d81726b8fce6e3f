//! Making terms and lists. Each constructor folds constants and picks one form among equals, and none drops an operand that
//! might fail.

use std::ops::{Add, Mul, Sub};

use grundy_rules::ir::{ArithOp, CompareOp, ListOp, UnaryOp};
use grundy_rules::words;

use super::{List, Step, Term, Var, Walk};

/// The most nodes in a term that is written out wherever its name is used.
const SIMPLE_SIZE: usize = 24;

impl List {
    pub fn changed(op: ListOp, list: List, arguments: Vec<Term>) -> List {
        match (op, &list, &arguments[..]) {
            (ListOp::Select, List::Const(items), &[Term::Const(first @ 0..), Term::Const(last @ 0..)])
                if let Some(chosen) = items.get(first as usize..=last as usize) =>
            {
                List::Const(chosen.iter().copied().collect())
            }
            _ => List::Changed(op, list.into(), arguments),
        }
    }

    /// A loop over it. A range is not written out.
    pub fn each(self, var: Var) -> Step {
        if let List::Range(low, high) = self { Step::For(var, low, high) } else { Step::Each(var, self) }
    }

    pub fn length(self) -> Term {
        match self {
            List::Range(low, high) => Term::arith(ArithOp::Max, high - low + Term::Const(1), Term::Const(0)),
            List::Const(items) => Term::Const(items.len() as i64),
            list => Term::Len(list.into()),
        }
    }

    /// A handle to it.
    pub fn stashed(self) -> Term {
        if let List::Stashed(handle) = self { handle } else { Term::Stash(self.into()) }
    }
}

impl Term {
    pub fn unary(op: UnaryOp, operand: Term) -> Term {
        let folded = operand.as_const().and_then(|x| words::unary(op, x));
        folded.map_or_else(|| Term::Unary(op, operand.into()), Term::Const)
    }

    pub fn arith(op: ArithOp, left: Term, right: Term) -> Term {
        use ArithOp::{Add, BitAnd, Div, Max, Min, Mod, Mul, Pow, Shl, Shr, Sub};
        match (op, left.as_const(), right.as_const()) {
            (_, Some(a), Some(b)) if let Some(folded) = words::arithmetic(op, a, b) => Term::Const(folded),
            (Add | Sub, _, Some(0)) | (Mul | Div | Pow, _, Some(1)) => left,
            (Add, Some(0), _) | (Mul, Some(1), _) => right,
            (Min | Max, ..) if left == right => left,
            (Sub, ..)
                if let (Term::Var(_), Term::Arith(Sub, whole, rest)) = (&left, &right)
                    && left == **whole =>
            {
                (**rest).clone()
            }
            (Pow, Some(2), _) => Term::arith(Shl, Term::Const(1), right),
            (Pow, _, Some(power @ 2..=4)) if left.is_simple() => {
                (1..power).fold(left.clone(), |all, _| all * left.clone())
            }
            (Shl, _, Some(shift @ 0..=62)) => left * Term::Const(1 << shift),
            (Shr, _, Some(shift @ 0..=62)) => left.floor_div(1 << shift),
            (BitAnd, _, Some(mask @ 1..)) if mask.checked_add(1).is_some_and(|next| mask & next == 0) => {
                Term::arith(Mod, left, Term::Const(mask + 1))
            }
            _ => Term::Arith(op, left.into(), right.into()),
        }
    }

    pub fn compare(op: CompareOp, left: Term, right: Term) -> Term {
        let is_parity = matches!(&left, Term::Arith(ArithOp::Mod, _, modulus) if **modulus == Term::Const(2));
        match (op, left.as_const(), right.as_const()) {
            (_, Some(a), Some(b)) => Term::Const(op.holds(&a, &b).into()),
            (CompareOp::Eq | CompareOp::Ne, Some(_), None) => Term::compare(op, right, left),
            (CompareOp::Ne, _, Some(bit @ 0..=1)) if is_parity => {
                Term::compare(CompareOp::Eq, left, Term::Const(1 - bit))
            }
            _ => Term::Compare(op, left.into(), right.into()),
        }
    }

    pub fn choose(condition: Term, then: Term, otherwise: Term) -> Term {
        match condition {
            Term::Const(0) => otherwise,
            Term::Const(_) => then,
            _ => Term::If(condition.into(), then.into(), otherwise.into()),
        }
    }

    pub fn item(list: List, index: Term) -> Term {
        match (&list, index.as_const().and_then(|index| usize::try_from(index).ok())) {
            (List::Const(items), Some(index)) if index < items.len() => Term::Const(items[index]),
            _ => Term::Item(list.into(), index.into()),
        }
    }

    pub fn and(self, right: Term) -> Term {
        Term::choose(self, right, Term::Const(0))
    }

    pub fn or(self, right: Term) -> Term {
        Term::choose(self, Term::Const(1), right)
    }

    /// The opposite of a boolean.
    pub fn negated(self) -> Term {
        use CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
        match self {
            Term::Compare(op, left, right) => {
                let opposites = [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt)];
                let (_, opposite) =
                    opposites.into_iter().find(|pair| pair.0 == op).expect("every comparison is listed");
                Term::compare(opposite, *left, *right)
            }
            Term::If(condition, then, otherwise) => match (*then, *otherwise) {
                (right, Term::Const(0)) => condition.negated().or(right.negated()),
                (Term::Const(1), right) => condition.negated().and(right.negated()),
                (then, otherwise) => Term::choose(*condition, then.negated(), otherwise.negated()),
            },
            _ => Term::compare(Eq, self, Term::Const(0)),
        }
    }

    pub fn at_most(self, right: Term) -> Term {
        Term::compare(CompareOp::Le, self, right)
    }

    pub fn floor_div(self, divisor: i64) -> Term {
        Term::arith(ArithOp::Div, self, Term::Const(divisor))
    }

    pub fn as_const(&self) -> Option<i64> {
        if let Term::Const(value) = self { Some(*value) } else { None }
    }

    /// Whether it is short, cheap and never an error, so that it may be evaluated any number of times, or not at all.
    pub fn is_simple(&self) -> bool {
        use ArithOp::{Add, Div, Max, Min, Mod, Mul, Sub};
        let is_costly = |term: &Term| match term {
            Term::Const(_) | Term::Var(_) | Term::Compare(..) | Term::Unary(UnaryOp::Neg, _) => false,
            Term::Arith(Add | Sub | Mul | Min | Max, ..) => false,
            Term::Arith(Div | Mod, _, divisor) => divisor.as_const().is_none_or(|divisor| divisor == 0),
            _ => true,
        };
        self.size() <= SIMPLE_SIZE && !self.has(is_costly)
    }

    /// The terms of which this is the least, for `Min`, or the greatest, for `Max`.
    pub fn extremes(&self, op: ArithOp) -> Vec<&Term> {
        match self {
            Term::Arith(own, left, right) if *own == op => [left.extremes(op), right.extremes(op)].concat(),
            _ => vec![self],
        }
    }
}

impl Add for Term {
    type Output = Term;

    fn add(self, right: Term) -> Term {
        Term::arith(ArithOp::Add, self, right)
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, right: Term) -> Term {
        Term::arith(ArithOp::Sub, self, right)
    }
}

impl Mul for Term {
    type Output = Term;

    fn mul(self, right: Term) -> Term {
        Term::arith(ArithOp::Mul, self, right)
    }
}
