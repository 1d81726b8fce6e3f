//! Operations on one number or letter.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, UnaryOp};

use crate::term::{Builtin, Fold, Op, Term, Ty};

pub(super) fn unary(op: UnaryOp, operand: Term, ty: Ty) -> Term {
    let builtin = match op {
        UnaryOp::Neg => return Term::int(0).minus(operand),
        UnaryOp::Abs => Builtin::Abs,
        UnaryOp::Isqrt => Builtin::Isqrt,
        UnaryOp::Popcount => Builtin::Popcount,
        UnaryOp::BitLength => Builtin::BitLength,
        UnaryOp::Lowbit => Builtin::Lowbit,
        UnaryOp::TrailingZeros => Builtin::TrailingZeros,
        UnaryOp::IsPrime => Builtin::IsPrime,
        UnaryOp::Divisors => Builtin::Divisors,
        UnaryOp::PrimeFactors => Builtin::PrimeFactors,
        UnaryOp::Primes => Builtin::Primes,
    };
    Term::apply(builtin, [operand], ty)
}

/// `whole % modulus`, reduced on the way wherever a power or a count of choices would grow large.
pub(super) fn remainder(mut whole: Term, modulus: &Term) -> Term {
    let may_be_huge =
        |op: &Op| matches!(op, Op::Arith(ArithOp::Pow) | Op::Apply(Builtin::CountTuples | Builtin::CountBags));
    let is_usable = modulus.as_int().map_or(modulus.is_atom(), |modulus| *modulus > Int::ZERO);
    let reduced = |term: &mut Term| *term = remainder(term.clone(), modulus);
    match whole.op {
        _ if !is_usable || !whole.has(may_be_huge) => {}
        Op::Arith(ArithOp::Pow) => {
            reduced(&mut whole.args[0]);
            whole.args.push(modulus.clone());
            return Term::apply(Builtin::PowerMod, whole.args, Ty::Int);
        }
        Op::Apply(Builtin::CountTuples | Builtin::CountBags) if whole.args[3].as_index() == Some(0) => {
            whole.args[3] = modulus.clone();
        }
        Op::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul) => whole.args.iter_mut().for_each(reduced),
        Op::If | Op::Let(_) => whole.args[1..].iter_mut().for_each(reduced),
        Op::Fold(Fold::Numbers(ArithOp::Add)) => {
            let stream =
                whole.args.remove(0).with_leaves(&mut |mut leaf| remainder(leaf.args.remove(0), modulus).yielded());
            whole.args.push(stream);
        }
        _ => {}
    }
    whole.arith(ArithOp::Mod, modulus.clone())
}

/// A letter, or the cell of a grid as one.
pub(super) fn letter_of(term: &Term) -> Option<Term> {
    match (&term.op, &term.args[..]) {
        _ if term.ty == Ty::Letter => Some(term.clone()),
        (Op::Apply(Builtin::Cell), args) => Some(Term::apply(Builtin::LetterAt, args, Ty::Letter)),
        _ => None,
    }
}
