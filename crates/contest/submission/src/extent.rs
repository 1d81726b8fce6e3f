//! Sets of values, told by the ranges of their numbers and lengths.

use crate::interval::Interval;
use crate::term::Ty;

/// No list in memory is longer.
pub const LONGEST: i128 = 1 << 32;

/// A letter is its code, and a truth is 0 or 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Extent {
    #[default]
    Empty,
    Number(Interval),
    /// Its length and its items. Groups are a list of lists.
    List(Interval, Box<Extent>),
    /// A tuple, or a short list whose places differ.
    Row(Vec<Extent>),
}

impl Extent {
    pub fn any(ty: &Ty) -> Extent {
        match ty {
            Ty::Int | Ty::Stream => Extent::Number(Interval::ANY),
            Ty::Bool => Extent::Number(Interval::BOOL),
            Ty::Letter => Extent::Number(Interval::new(0, char::MAX as i128)),
            Ty::List(item) => Extent::list(Interval::NATURAL, Extent::any(item)),
            Ty::Groups(_, item) => Extent::any(&(**item).clone().list().list()),
            Ty::Tuple(members) => Extent::Row(members.iter().map(Extent::any).collect()),
        }
    }

    pub fn list(length: Interval, item: Extent) -> Extent {
        let length = Interval::new(length.low.clamp(0, LONGEST), length.high.clamp(0, LONGEST));
        if length.is_empty() { Extent::Empty } else { Extent::List(length, item.into()) }
    }

    /// Its numbers, or else its length.
    pub fn range(&self) -> Interval {
        match self {
            Extent::Empty => Interval::EMPTY,
            Extent::Number(range) | Extent::List(range, _) => *range,
            Extent::Row(items) => Interval::point(items.len() as i128),
        }
    }

    pub fn item(&self) -> Extent {
        match self {
            Extent::List(_, item) => (**item).clone(),
            Extent::Row(items) => items.iter().fold(Extent::Empty, |all, item| all.hull(item)),
            Extent::Empty | Extent::Number(_) => self.clone(),
        }
    }

    pub fn at(&self, index: Option<usize>) -> Extent {
        match (self, index) {
            (Extent::Row(items), Some(index)) => items.get(index).cloned().unwrap_or_default(),
            _ => self.item(),
        }
    }

    pub fn hull(&self, other: &Extent) -> Extent {
        self.joined(other, Interval::hull)
    }

    pub fn joined(&self, other: &Extent, join: fn(Interval, Interval) -> Interval) -> Extent {
        match (self, other) {
            (Extent::Empty, only) | (only, Extent::Empty) => only.clone(),
            (Extent::Number(a), Extent::Number(b)) => Extent::Number(join(*a, *b)),
            (Extent::Row(a), Extent::Row(b)) if a.len() == b.len() => {
                Extent::Row(a.iter().zip(b).map(|(a, b)| a.joined(b, join)).collect())
            }
            _ => Extent::list(join(self.range(), other.range()), self.item().joined(&other.item(), join)),
        }
    }

    /// Those of its values that have no negative number.
    pub fn natural(&self) -> Extent {
        match self {
            Extent::Empty => Extent::Empty,
            Extent::Number(range) => Extent::Number(range.meet(Interval::NATURAL)),
            Extent::List(length, item) => Extent::List(*length, item.natural().into()),
            Extent::Row(items) => Extent::Row(items.iter().map(Extent::natural).collect()),
        }
    }
}
