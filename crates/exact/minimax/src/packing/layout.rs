//! Where the fields of a state lie in the words of its key.

use grundy_rules::ir::ArithOp;

use crate::terms::{Id, Term, Terms};

/// Sums of fields then never overflow.
const BITS_PER_WORD: u32 = 62;

/// The bits that hold a field less its least value.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub low: i64,
}

/// The first word starts with the mover, if there are players, and then the index of the shape.
pub struct Layout {
    pub words: usize,
    mover_bits: u32,
    shape_bits: u32,
    /// Of each field of each shape.
    pub places: Vec<Vec<Place>>,
}

fn bits_for(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

impl Place {
    pub fn mask(self) -> i64 {
        ((1 << self.bits) - 1) << self.shift
    }

    pub fn read(self, key: &[i64]) -> i64 {
        ((key[self.word] & self.mask()) >> self.shift) + self.low
    }
}

impl Layout {
    /// For shapes whose fields have these ranges. The field `last` comes after all others.
    pub fn new(ranges: &[Vec<(i64, i64)>], has_players: bool, last: Option<usize>) -> Option<Layout> {
        let (mover_bits, shape_bits) = (has_players.into(), bits_for(ranges.len() as u64 - 1));
        let place_all = |ranges: &Vec<(i64, i64)>| {
            let mut places = vec![Place { word: 0, shift: 0, bits: 0, low: 0 }; ranges.len()];
            let (mut word, mut shift) = (0, mover_bits + shape_bits);
            for field in (0..ranges.len()).filter(|&field| Some(field) != last).chain(last) {
                let (low, high) = ranges[field];
                let bits = Some(bits_for(high.abs_diff(low))).filter(|&bits| bits <= BITS_PER_WORD)?;
                if shift + bits > BITS_PER_WORD {
                    (word, shift) = (word + 1, 0);
                }
                (places[field], shift) = (Place { word, shift, bits, low }, shift + bits);
            }
            Some(places)
        };
        let places: Vec<Vec<Place>> = ranges.iter().map(place_all).collect::<Option<_>>()?;
        let words = 1 + places.iter().flatten().map(|place| place.word).max().unwrap_or(0);
        Some(Layout { words, mover_bits, shape_bits, places })
    }

    /// How many bits of the first word are in use.
    pub fn bits(&self) -> u32 {
        self.places
            .iter()
            .flatten()
            .map(|place| place.shift + place.bits)
            .fold(self.mover_bits + self.shape_bits, u32::max)
    }

    pub fn header(&self, shape: usize, mover: usize) -> i64 {
        (shape << self.mover_bits | mover) as i64
    }

    pub fn header_of(&self, key: &[i64]) -> usize {
        key[0] as usize & ((1 << (self.mover_bits + self.shape_bits)) - 1)
    }

    pub fn shape_and_mover(&self, key: &[i64]) -> (usize, usize) {
        (self.header_of(key) >> self.mover_bits, self.header_of(key) & self.mover_bits as usize)
    }

    pub fn key(&self, shape: usize, mover: usize, fields: &[i64]) -> Vec<i64> {
        let mut key = vec![0; self.words];
        key[0] = self.header(shape, mover);
        self.places[shape]
            .iter()
            .zip(fields)
            .for_each(|(place, field)| key[place.word] |= (field - place.low) << place.shift);
        key
    }

    /// A field, or a test of fields, in terms of the words of a key. The test takes one mask for each word.
    pub fn unpacked(&self, shape: usize, term: &Term, words: &[Id], terms: &mut Terms) -> Id {
        let with = |op, word: Id, number: i64, terms: &mut Terms| {
            let number = terms.int(number);
            terms.binary(op, word, number)
        };
        match term {
            &Term::Field(field) => {
                let Place { word, shift, bits, low } = self.places[shape][field];
                let shifted = with(ArithOp::Shr, words[word], shift.into(), terms);
                let own = with(ArithOp::BitAnd, shifted, (1 << bits) - 1, terms);
                terms.offset(own, low)
            }
            Term::Has(tests) => {
                let mut masks = vec![(0, 0); self.words];
                for &(field, value) in tests {
                    let place = self.places[shape][field];
                    masks[place.word].0 |= place.mask();
                    masks[place.word].1 |= (value - place.low) << place.shift;
                }
                let tests = Vec::from_iter(masks.into_iter().zip(words).map(|((mask, wanted), &word)| {
                    let own = with(ArithOp::BitAnd, word, mask, terms);
                    let difference = terms.offset(own, -wanted);
                    terms.is_zero(difference)
                }));
                terms.all(tests)
            }
            _ => unreachable!("only fields are packed"),
        }
    }
}
