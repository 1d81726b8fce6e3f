//! Making terms that are numbers.

use grundy_rules::ir::{ArithOp, UnaryOp};
use grundy_rules::words;

use super::{Id, Linear, ONE, Table, Term, Terms, ZERO};

/// The value of a [`Term::Binary`].
pub fn binary(op: ArithOp, a: i64, b: i64) -> i64 {
    match op {
        ArithOp::Add => a.wrapping_add(b),
        ArithOp::Sub => a.wrapping_sub(b),
        ArithOp::Mul => a.wrapping_mul(b),
        ArithOp::Shl => a << b.clamp(0, 63),
        ArithOp::Shr => a >> b.clamp(0, 63),
        ArithOp::Div | ArithOp::Mod if b == 0 => binary(op, a, 1),
        _ => words::arithmetic(op, a, b).unwrap_or(1),
    }
}

/// The value of a [`Term::Unary`].
pub fn unary(op: UnaryOp, a: i64) -> i64 {
    words::unary(op, a).unwrap_or(0)
}

impl Terms {
    pub fn linear(&self, id: Id) -> Linear {
        match self.term(id) {
            &Term::Const(constant) => Linear { constant, terms: Vec::new() },
            Term::Sum(sum) => sum.clone(),
            _ => Linear { constant: 0, terms: vec![(id, 1)] },
        }
    }

    pub fn sum(&mut self, sum: Linear) -> Id {
        match (sum.constant, &sum.terms[..]) {
            (constant, []) => self.int(constant),
            (0, &[(only, 1)]) => only,
            _ => self.intern(Term::Sum(sum)),
        }
    }

    /// `a + times * b`.
    pub fn add_times(&mut self, a: Id, times: i64, b: Id) -> Id {
        match (self.as_const(a), self.as_const(b)) {
            (_, Some(0)) => return a,
            (Some(a), Some(b)) if let Some(sum) = b.checked_mul(times).and_then(|more| a.checked_add(more)) => {
                return self.int(sum);
            }
            _ => {}
        }
        let (sum, has_wrapped) = self.linear(a).plus(times, &self.linear(b));
        self.is_spoilt |= has_wrapped;
        self.sum(sum)
    }

    pub fn add(&mut self, a: Id, b: Id) -> Id {
        self.add_times(a, 1, b)
    }

    pub fn sub(&mut self, a: Id, b: Id) -> Id {
        self.add_times(a, -1, b)
    }

    pub fn offset(&mut self, a: Id, by: i64) -> Id {
        self.add_times(a, by, ONE)
    }

    /// Any function that gives a number and needs no table of primes.
    pub fn unary(&mut self, op: UnaryOp, a: Id) -> Id {
        match (op, self.as_const(a)) {
            (UnaryOp::Neg, _) => self.sub(ZERO, a),
            (_, Some(a)) => self.int(unary(op, a)),
            (UnaryOp::Abs, _) if self.range(a).low >= 0 => a,
            _ => self.intern(Term::Unary(op, a)),
        }
    }

    pub fn binary(&mut self, op: ArithOp, a: Id, b: Id) -> Id {
        use ArithOp::*;
        let (left, right) = (self.range(a), self.range(b));
        match (op, self.as_const(a), self.as_const(b)) {
            (Add, ..) => self.add(a, b),
            (Sub, ..) => self.sub(a, b),
            (Mul, Some(factor), _) => self.add_times(ZERO, factor, b),
            (Mul, _, Some(factor)) => self.add_times(ZERO, factor, a),
            (Shl, _, Some(shift @ 0..62)) => self.add_times(ZERO, 1 << shift, a),
            (_, Some(a), Some(b)) => {
                self.is_spoilt |= matches!(op, Pow | Shl) && b >= 0 && words::arithmetic(op, a, b).is_none();
                self.int(binary(op, a, b))
            }
            (Div | Pow, _, Some(1)) | (Shr, _, Some(0)) => a,
            (Pow, _, Some(2)) => self.binary(Mul, a, a),
            (Mod, _, Some(modulus @ 1..)) if left.is_within(0, modulus - 1) => a,
            (Min | Max, ..) if left.high <= right.low || a == b => [b, a][usize::from(op == Min)],
            (Min | Max, ..) if right.high <= left.low => [a, b][usize::from(op == Min)],
            (Mul | Min | Max | BitAnd | BitOr | BitXor | Gcd, ..) => self.intern(Term::Binary(op, a.min(b), a.max(b))),
            _ => self.intern(Term::Binary(op, a, b)),
        }
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        match *self.term(condition) {
            _ if condition == ONE || then == otherwise => then,
            _ if condition == ZERO => otherwise,
            _ if self.is_boolean(then) && self.is_boolean(otherwise) => {
                let denial = self.not(condition);
                let branches = [self.all([condition, then]), self.all([denial, otherwise])];
                match [then, otherwise].iter().position(|&branch| branch == ONE) {
                    Some(0) => self.any([condition, otherwise]),
                    Some(_) => self.any([denial, then]),
                    None => self.any(branches),
                }
            }
            Term::Not(denied) => self.select(denied, otherwise, then),
            _ => self.intern(Term::Select(condition, then, otherwise)),
        }
    }

    pub fn item(&mut self, table: &Table, index: Id) -> Id {
        let is_identity = || table.is_short() && table.items.iter().copied().eq(0..table.items.len() as i64);
        match self.as_const(index) {
            Some(index) => self.int(table.at(index)),
            None if self.range(index).is_within(0, table.items.len() as i64 - 1) && is_identity() => index,
            None => self.intern(Term::Item(table.clone(), index)),
        }
    }

    /// Every value that a letter, or another choice among constants, can have. `None` for any other term.
    pub fn choices(&self, id: Id) -> Option<Vec<i64>> {
        let (mut pending, mut seen, mut all) = (vec![id], rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            match self.term(id) {
                _ if !seen.insert(id) => {}
                Term::Const(value) => all.push(*value),
                Term::Item(table, _) => all.extend(rustc_hash::FxHashSet::from_iter(table.items.iter().copied())),
                Term::Select(_, then, otherwise) => pending.extend([then, otherwise]),
                _ => return None,
            }
        }
        all.sort_unstable();
        all.dedup();
        Some(all)
    }

    /// A function of a term that has [`Terms::choices`].
    pub fn map_choices(&mut self, id: Id, map: &dyn Fn(i64) -> i64) -> Id {
        let mut done = rustc_hash::FxHashMap::default();
        self.map_shared(id, map, &mut done)
    }

    fn map_shared(&mut self, id: Id, map: &dyn Fn(i64) -> i64, done: &mut rustc_hash::FxHashMap<Id, Id>) -> Id {
        let mapped = match self.term(id).clone() {
            _ if done.contains_key(&id) => done[&id],
            Term::Const(value) => self.int(map(value)),
            Term::Item(table, index) => self.item(&Table::new(table.items.iter().map(|&item| map(item))), index),
            Term::Select(condition, then, otherwise) => {
                let (then, otherwise) = (self.map_shared(then, map, done), self.map_shared(otherwise, map, done));
                self.select(condition, then, otherwise)
            }
            other => unreachable!("{other:?} is no choice among constants"),
        };
        done.insert(id, mapped);
        mapped
    }
}
