//! Rules that loop over a long range, and lead to cells that lie on a line.

use grundy_core::Int;

use crate::affine::Affine;
use crate::term::{Op, Term, Ty, Var};

/// A shorter loop is as quick as any other way.
const SHORTEST: i128 = 32;

/// `for var in first..<end`, with one move for each round and no test.
pub struct LongRule {
    pub var: Var,
    pub first: Term,
    pub end: Term,
    pub gain: Term,
    pub keeps_turn: bool,
    /// The fields of the state that it leads to, and what each gains as `var` gains 1.
    pub target: Vec<Term>,
    pub slopes: Vec<Int>,
}

impl LongRule {
    /// The ranges have to be fresh.
    pub fn of(rule: &Term) -> Option<LongRule> {
        let (Op::For(var), [range, body]) = (&rule.op, &rule.args[..]) else { return None };
        let mut body = Some(body.clone()).filter(|_| range.op == Op::Range && range.range.get().high >= SHORTEST)?;
        while let Op::Let(own) = body.op {
            body = body.args.remove(1).substituted(&[(own, body.args.remove(0))]);
        }
        let worth = body.args.first().filter(|worth| body.op == Op::Yield && worth.op == Op::Worth)?;
        let (Op::Bool(keeps_turn), Op::Lookup) = (&worth.args[1].op, &worth.args[2].op) else { return None };
        let ([first, end], gain, target) =
            ([0, 1].map(|it| range.args[it].clone()), worth.args[0].clone(), worth.args[2].args.clone());
        let slopes = target.iter().map(|field| Some(Affine::of(field).split(*var)?.0)).collect::<Option<_>>()?;
        Some(LongRule { var: *var, first, end, gain, keeps_turn: *keeps_turn, target, slopes })
    }

    pub fn count(&self) -> Term {
        self.end.clone().minus(self.first.clone())
    }

    /// A term of the move that is some steps from the first, or with the sign -1 from the last.
    pub fn at(&self, term: &Term, sign: i8, steps: Term) -> Term {
        let own =
            if sign > 0 { self.first.clone().plus(steps) } else { self.end.clone().minus(Term::int(1)).minus(steps) };
        term.clone().substituted(&[(self.var, own)])
    }

    /// What a move with this gain to the state with these fields is worth.
    pub fn worth(&self, gain: Term, fields: Vec<Term>) -> Term {
        Term::worth(gain, self.keeps_turn, Term::new(Op::Lookup, fields, Ty::Int))
    }
}
