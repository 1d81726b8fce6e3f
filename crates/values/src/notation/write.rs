//! A value as text.

use std::fmt;

use grundy_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::limits::{MAX_NESTING, MAX_NOTATION_BYTES};
use crate::canonical::{CanonicalForm, Entry, sorted};
use crate::dyadic::Dyadic;
use crate::side::Side;

/// A piece of the text of one entry.
enum Piece {
    Text(String),
    Mark(&'static str),
    Entry(u32),
}

impl CanonicalForm {
    /// The usual notation, such as `{2|-1/2*}`. `None` if it would pass 4 MiB or 10,000 levels of brackets: the text
    /// repeats what the form shares, and so can be exponentially longer.
    pub fn notation(&self) -> Option<String> {
        if let Some(closed) = self.as_closed() {
            return Some(closed.to_string());
        }
        let negatives = self.negatives();
        let spellings = Vec::from_iter((0..self.size()).map(|place| self.spelling(place, &negatives)));
        let mut extents: Vec<(usize, usize)> = Vec::with_capacity(self.size());
        for pieces in &spellings {
            extents.push(pieces.iter().fold((0, 0), |(length, nesting), piece| {
                let (more, depth) = match piece {
                    Piece::Text(text) => (text.len(), usize::from(text.ends_with(')'))),
                    Piece::Mark(mark) => (mark.len(), 0),
                    Piece::Entry(place) => (extents[*place as usize].0, extents[*place as usize].1 + 1),
                };
                (more.saturating_add(length), depth.max(nesting))
            }));
        }
        let (length, _) = extents.pop().filter(|it| it.0 <= MAX_NOTATION_BYTES && it.1 <= MAX_NESTING)?;
        let (mut text, mut waiting) = (String::with_capacity(length), Vec::from_iter(spellings.last()?.iter().rev()));
        while let Some(piece) = waiting.pop() {
            match piece {
                Piece::Text(more) => text.push_str(more),
                Piece::Mark(mark) => text.push_str(mark),
                Piece::Entry(place) => waiting.extend(spellings[*place as usize].iter().rev()),
            }
        }
        Some(text)
    }

    /// The notation, or else a stop that says why there is none.
    #[doc(hidden)]
    pub fn written(&self) -> Result<String> {
        self.notation().ok_or_else(|| {
            Error::out_of_reach(format!("the value has {} different followers, and is too long to write", self.size()))
        })
    }

    /// The place of each entry's negative, if that is an entry too.
    fn negatives(&self) -> Vec<Option<u32>> {
        let places: FxHashMap<&Entry, u32> = self.entries.iter().zip(0..).collect();
        let mut negatives = Vec::with_capacity(self.size());
        for entry in self.entries.iter() {
            let negative = match entry {
                Entry::Closed(closed) => Some(Entry::Closed(-closed)),
                Entry::Options([left, right]) => {
                    negated(right, &negatives).zip(negated(left, &negatives)).map(|sides| Entry::Options(sides.into()))
                }
            };
            negatives.push(negative.and_then(|negative| places.get(&negative).copied()));
        }
        negatives
    }

    fn spelling(&self, place: usize, negatives: &[Option<u32>]) -> Vec<Piece> {
        let [left, right] = match &self.entries[place] {
            Entry::Closed(closed) => return vec![Piece::Text(closed.to_string())],
            Entry::Options(sides) => sides,
        };
        if let Some(name) = self.as_tiny(place as u32) {
            return vec![Piece::Text(name)];
        }
        let list = |places: &[u32]| {
            Vec::from_iter(places.iter().flat_map(|&place| [Piece::Mark(","), Piece::Entry(place)]).skip(1))
        };
        let (open, inside, close) = match left[..] {
            _ if negatives[place] != Some(place as u32) => {
                ("{", list(left).into_iter().chain([Piece::Mark("|")]).chain(list(right)).collect(), "}")
            }
            [only] => match &self.entries[only as usize] {
                Entry::Closed(closed) if closed.is_number() => ("+-", list(left), ""),
                Entry::Options(_) if self.as_tiny(only).is_none() => ("+-", list(left), ""),
                _ => ("+-(", list(left), ")"),
            },
            _ => ("+-{", list(left), "}"),
        };
        [Piece::Mark(open)].into_iter().chain(inside).chain([Piece::Mark(close)]).collect()
    }

    /// The name of `{x || x | y}` or `{y | x || x}` for numbers x and y.
    fn as_tiny(&self, place: u32) -> Option<String> {
        let only_options = |place: u32, side: Side| {
            let Entry::Options([left, right]) = &self.entries[place as usize] else { return None };
            let (&[left], &[right]) = (&left[..], &right[..]) else { return None };
            Some(side.ordered(left, right))
        };
        let number = |place: u32| match &self.entries[place as usize] {
            Entry::Closed(closed) if closed.is_number() => Some(&closed.number),
            _ => None,
        };
        [(Side::Left, "Tiny"), (Side::Right, "Miny")].into_iter().find_map(|(side, name)| {
            let [base, reply] = only_options(place, side)?;
            let [_, threat] = only_options(reply, side).filter(|options| options[0] == base)?;
            let [high, low] = side.ordered(number(base)?, number(threat)?);
            let base = number(base).filter(|base| base.sign().is_ne()).map(Dyadic::to_string).unwrap_or_default();
            Some(format!("{base}{name}({})", high - low))
        })
    }
}

fn negated(places: &[u32], negatives: &[Option<u32>]) -> Option<Vec<u32>> {
    places.iter().map(|&place| negatives[place as usize]).collect::<Option<_>>().map(sorted)
}

impl fmt::Display for CanonicalForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.notation() {
            Some(text) => f.pad(&text),
            None => write!(f, "(a value of {} forms that is too long to write)", self.size()),
        }
    }
}
