//! Unknown numbers and lists, with the linear facts that are known of them.

use super::linear::{Atom, Fact, LARGEST, Linear};
use crate::interval::Interval;
use crate::term::{Term, Ty};

#[derive(Clone, Debug)]
pub enum Symbol {
    Number(Linear),
    /// Within a list: any number that is at least all of these and at most all of those.
    Between(Vec<Linear>, Vec<Linear>),
    /// The length, and any item.
    List(Box<Symbol>, Box<Symbol>),
    Row(Vec<Symbol>),
    Unknown,
}

#[derive(Clone)]
pub struct AtomInfo {
    pub range: Interval,
    lows: Vec<Linear>,
    highs: Vec<Linear>,
    /// Its term, if it is known once a case has been read.
    pub name: Option<Term>,
}

#[derive(Default)]
pub struct Knowledge {
    pub atoms: Vec<AtomInfo>,
    /// Those that hold at the place in hand.
    pub facts: Vec<Fact>,
}

impl Knowledge {
    pub fn range_of(&self, number: &Linear) -> Interval {
        let scaled = |(atom, factor): &(Atom, i128)| self.atoms[*atom].range.times(Interval::point(*factor));
        number.terms.iter().map(scaled).fold(Interval::point(number.constant), Interval::plus)
    }

    pub(super) fn atom(&mut self, range: Interval, mut lows: Vec<Linear>, mut highs: Vec<Linear>) -> Linear {
        let range = if range.is_empty() { Interval::ANY } else { range };
        lows.extend((range.low.abs() <= LARGEST).then(|| Linear::constant(range.low)));
        highs.extend((range.high.abs() <= LARGEST).then(|| Linear::constant(range.high)));
        let low = lows.iter().map(|low| self.range_of(low).low).fold(range.low, i128::max);
        let high = highs.iter().map(|high| self.range_of(high).high).fold(range.high, i128::min);
        let own = Linear::atom(self.atoms.len());
        self.facts.extend(lows.iter().map(|low| low.at_most(&own)).chain(highs.iter().map(|high| own.at_most(high))));
        self.atoms.push(AtomInfo { range: Interval::new(low, high), lows, highs, name: None });
        own
    }

    /// Bounds on a number by the atoms before `since` alone.
    fn bounds(&self, number: &Linear, since: Atom, is_upper: bool) -> Vec<Linear> {
        let (mut pending, mut found) = (vec![number.clone()], Vec::new());
        for _ in 0..20 {
            let Some(number) = pending.pop() else { break };
            let Some(&(atom, factor)) = number.terms.last().filter(|(atom, _)| *atom >= since) else {
                found.push(number);
                continue;
            };
            let own = if is_upper == (factor > 0) { &self.atoms[atom].highs } else { &self.atoms[atom].lows };
            let rest = number.plus_times(&Linear::atom(atom), -factor);
            pending.extend(own.iter().rev().map(|bound| rest.plus_times(bound, factor)).filter(Linear::is_small));
        }
        found
    }

    /// What is known of a value once the atoms from `since` on are out of scope.
    pub(super) fn generalised(&self, symbol: &Symbol, since: Atom) -> Symbol {
        let all =
            |numbers: &[Linear], is_upper| numbers.iter().flat_map(|it| self.bounds(it, since, is_upper)).collect();
        match symbol {
            Symbol::Number(number) if number.terms.iter().all(|(atom, _)| *atom < since) => symbol.clone(),
            Symbol::Number(number) => {
                Symbol::Between(self.bounds(number, since, false), self.bounds(number, since, true))
            }
            Symbol::Between(lows, highs) => Symbol::Between(all(lows, false), all(highs, true)),
            Symbol::List(length, item) => {
                Symbol::List(self.generalised(length, since).into(), self.generalised(item, since).into())
            }
            Symbol::Row(items) => Symbol::Row(items.iter().map(|item| self.generalised(item, since)).collect()),
            Symbol::Unknown => Symbol::Unknown,
        }
    }

    pub(super) fn instance(&mut self, symbol: &Symbol) -> Symbol {
        match symbol {
            Symbol::Between(lows, highs) => Symbol::Number(self.atom(Interval::ANY, lows.clone(), highs.clone())),
            Symbol::List(length, item) => Symbol::List(self.instance(length).into(), item.clone()),
            Symbol::Row(items) => Symbol::Row(items.iter().map(|item| self.instance(item)).collect()),
            _ => symbol.clone(),
        }
    }

    /// What is true of each of two values, which are generalised.
    pub(super) fn either(one: &Symbol, other: &Symbol) -> Symbol {
        let sides = |symbol: &Symbol| match symbol {
            Symbol::Number(number) => Some([vec![number.clone()], vec![number.clone()]]),
            Symbol::Between(lows, highs) => Some([lows.clone(), highs.clone()]),
            _ => None,
        };
        match (one, other, sides(one).zip(sides(other))) {
            (.., Some((a, b))) => {
                let [lows, highs] =
                    [0, 1].map(|side| a[side].iter().filter(|it| b[side].contains(it)).cloned().collect());
                Symbol::Between(lows, highs)
            }
            (Symbol::Row(a), Symbol::Row(b), _) if a.len() == b.len() => {
                Symbol::Row(a.iter().zip(b).map(|(a, b)| Knowledge::either(a, b)).collect())
            }
            (Symbol::List(a, x), Symbol::List(b, y), _) => {
                Symbol::List(Knowledge::either(a, b).into(), Knowledge::either(x, y).into())
            }
            _ => Symbol::Unknown,
        }
    }

    /// A value that is one of several, each of which comes with its facts.
    pub(super) fn one_of(&mut self, ways: Vec<(Symbol, Fact)>, since: Atom) -> Symbol {
        fn equal(one: &Symbol, other: &Symbol) -> Fact {
            match (one, other) {
                (Symbol::Number(a), Symbol::Number(b)) => a.equals(b),
                (Symbol::List(a, _), Symbol::List(b, _)) => equal(a, b),
                (Symbol::Row(a), Symbol::Row(b)) => Fact::All(a.iter().zip(b).map(|(a, b)| equal(a, b)).collect()),
                _ => Fact::TRUE,
            }
        }
        let common =
            ways.iter().map(|(symbol, _)| self.generalised(symbol, since)).reduce(|a, b| Knowledge::either(&a, &b));
        let own = self.instance(&common.unwrap_or(Symbol::Unknown));
        if ways.len() <= 8 {
            self.facts.push(Fact::Any(
                ways.into_iter().map(|(it, facts)| Fact::All(vec![facts, equal(&own, &it)])).collect(),
            ));
        }
        own
    }

    pub(super) fn item_of(&mut self, list: &Symbol, index: Option<usize>) -> Symbol {
        match (list, index) {
            (Symbol::List(_, item), _) => self.instance(item),
            (Symbol::Row(items), Some(index)) if index < items.len() => items[index].clone(),
            (Symbol::Row(items), _) if !items.is_empty() => {
                self.one_of(items.iter().map(|it| (it.clone(), Fact::TRUE)).collect(), self.atoms.len())
            }
            _ => Symbol::Unknown,
        }
    }

    pub(super) fn items_of(list: &Symbol) -> Symbol {
        match list {
            Symbol::List(_, item) => (**item).clone(),
            Symbol::Row(items) => {
                items.iter().cloned().reduce(|a, b| Knowledge::either(&a, &b)).unwrap_or(Symbol::Unknown)
            }
            _ => Symbol::Unknown,
        }
    }

    pub(super) fn length(list: &Symbol) -> Option<Linear> {
        match list {
            Symbol::List(length, _) if let Symbol::Number(length) = &**length => Some(length.clone()),
            Symbol::Row(items) => Some(Linear::constant(items.len() as i128)),
            _ => None,
        }
    }

    /// Gives an atom to a number or a length that has none.
    pub(super) fn of_type(&mut self, symbol: Symbol, ty: &Ty, range: Interval) -> Symbol {
        match (symbol, ty) {
            (Symbol::Number(number), Ty::Int) if number.is_small() => Symbol::Number(number),
            (_, Ty::Int) => Symbol::Number(self.atom(range, Vec::new(), Vec::new())),
            (list, Ty::List(_)) if Knowledge::length(&list).is_none() => {
                let length = self.atom(range.meet(Interval::NATURAL), Vec::new(), Vec::new());
                Symbol::List(Symbol::Number(length).into(), Knowledge::items_of(&list).into())
            }
            (symbol, _) => symbol,
        }
    }
}
