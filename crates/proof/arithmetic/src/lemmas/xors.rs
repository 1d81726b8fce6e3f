//! Lemmas on xor.
//!
//! The xor of a xor with all its operands is zero, and so is that of several such lists together. Where the terms of
//! those are equal in pairs or are constants, but for two, those two are equal. Elimination finds such lists.

use rustc_hash::FxHashMap;

use super::Lemmas;
use crate::Term;
use crate::terms::Node;

/// A xor of classes of equal terms and of a constant, with the equations that went into it.
#[derive(Clone, Copy, Default)]
struct Row {
    classes: u128,
    constant: i128,
    equations: u128,
}

impl Row {
    fn with(self, other: Row) -> Row {
        let (classes, equations) = (self.classes ^ other.classes, self.equations ^ other.equations);
        Row { classes, constant: self.constant ^ other.constant, equations }
    }

    /// Each of `basis` is free of the lowest classes of those before it.
    fn reduced(self, basis: &[Row]) -> Row {
        basis
            .iter()
            .fold(self, |row, &it| if row.classes >> it.classes.trailing_zeros() & 1 == 1 { row.with(it) } else { row })
    }
}

/// Terms whose xor is zero, with their values.
type Equation = Vec<(Term, i128)>;

impl Lemmas<'_> {
    fn equations(&self) -> Vec<Equation> {
        let all = self.atoms(|node| if let Node::Xor(operands) = node { Some(operands.clone()) } else { None });
        let valued = |(atom, operands): (super::Atom, Vec<Term>)| {
            operands.into_iter().chain([atom.term]).map(|term| Some((term, self.value(term)?))).collect()
        };
        all.into_iter().filter_map(valued).take(u128::BITS as usize).collect()
    }

    pub(super) fn xors(&mut self) {
        let equations = self.equations();
        self.steps += 10 * (equations.len() * equations.len()) as u64;
        equations.iter().for_each(|equation| self.of_natural_numbers(equation));
        let written = equations.iter().flatten().filter_map(|it| self.terms.as_int(it.0));
        let constants = Vec::from_iter(written.chain([0, 1]));
        let mut classes =
            Vec::from_iter(equations.iter().flatten().map(|it| it.1).filter(|it| !constants.contains(it)));
        classes.sort_unstable();
        classes.dedup();
        if classes.len() > u128::BITS as usize {
            return;
        }
        let row_of = |value: i128| match classes.binary_search(&value) {
            Ok(class) => Row { classes: 1 << class, ..Row::default() },
            Err(_) => Row { constant: value, ..Row::default() },
        };
        let mut basis = Vec::new();
        for (index, equation) in equations.iter().enumerate() {
            let row =
                equation.iter().fold(Row { equations: 1 << index, ..Row::default() }, |all, it| all.with(row_of(it.1)));
            match row.reduced(&basis) {
                Row { classes: 0, constant: 0, .. } => {}
                row @ Row { classes: 0, .. } => self.cancel(&equations, row.equations, &constants),
                row => basis.push(row),
            }
        }
        let mut seen = FxHashMap::default();
        for row in classes.iter().map(|&value| row_of(value).reduced(&basis)) {
            let same = if row.classes == 0 { Some(0) } else { seen.insert((row.classes, row.constant), row.equations) };
            same.into_iter().for_each(|other| self.cancel(&equations, row.equations ^ other, &constants));
        }
    }

    /// The lemma for some equations together.
    fn cancel(&mut self, equations: &[Equation], chosen: u128, constants: &[i128]) {
        let chosen = equations.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
        let mut all = Vec::from_iter(chosen.flat_map(|it| it.1).map(|&(term, value)| (value, term)));
        all.sort_unstable();
        let odd = Vec::from_iter(all.chunk_by(PartialEq::eq).filter(|same| same.len() % 2 == 1).map(|same| same[0]));
        let (mut given, mut left, mut constant) = (Vec::new(), Vec::new(), 0);
        for pair in odd.chunk_by(|a, b| a.0 == b.0).flat_map(|class| class.chunks(2)) {
            match *pair {
                [(_, a), (_, b)] => given.push(self.terms.equal(a, b)),
                [(value, term)] if constants.contains(&value) => {
                    given.push(self.terms.is(term, value));
                    constant ^= value;
                }
                _ => left.push(pair[0].1),
            }
        }
        let follows = match left[..] {
            [] => self.terms.truth(constant == 0),
            [only] => self.terms.is(only, constant),
            [a, b] if constant == 0 => self.terms.equal(a, b),
            _ => return,
        };
        let given = self.terms.all(given);
        self.offer(0, [given], follows);
    }

    /// Where all terms of an equation but one are natural, so is that one.
    fn of_natural_numbers(&mut self, equation: &Equation) {
        if let [(only, _)] = Vec::from_iter(equation.iter().copied().filter(|it| it.1 < 0))[..] {
            let given = Vec::from_iter(equation.iter().filter(|it| it.0 != only).map(|it| self.terms.reaches(it.0, 0)));
            let (given, follows) = (self.terms.all(given), self.terms.reaches(only, 0));
            self.offer(0, [given], follows);
        }
    }

    /// The terms of an equation have an even sum, and where they are natural, none is above the sum of the others.
    pub(super) fn sizes_of_xors(&mut self) {
        for equation in self.equations() {
            let zero = self.terms.int(0);
            let sum = equation.iter().fold(zero, |all, it| self.terms.add(all, it.0));
            let parity = self.terms.modulo(sum, 2);
            let is_even = self.terms.is(parity, 0);
            self.offer(1, [], is_even);
            let given = Vec::from_iter(equation.iter().map(|it| self.terms.reaches(it.0, 0)));
            let given = self.terms.all(given);
            for (term, _) in equation {
                let twice = self.terms.scaled(2, term);
                let follows = self.terms.at_most(twice, sum);
                self.offer(1, [given], follows);
            }
        }
    }
}
