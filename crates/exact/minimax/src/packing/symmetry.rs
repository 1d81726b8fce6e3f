//! Reflections and rotations that the rules are shown to respect.
//!
//! A candidate permutes the fields. It is kept only if renaming the fields in the program gives the very same moves,
//! so that a state and its image have the same result.

use grundy_core::{Meter, Result};
use grundy_rules::{Grid, Symmetry};
use rustc_hash::FxHashSet;

use super::layout::Layout;
use crate::nest::{Effect, Move, Nest, Program};
use crate::shape::{Domain, Shape};
use crate::terms::{Id, Substitution, Terms};

/// For each field of the image, the field of the state that it takes.
pub type Permutation = Vec<usize>;

/// The most words of a key for which images are worth their time.
const MOST_WORDS: usize = 4;

/// Maps keys to the least of their images.
#[derive(Default)]
pub struct Images {
    /// For each symmetry, each byte of a key and each value of that byte, the words that it gives the image.
    tables: Vec<Vec<i64>>,
    /// The bytes of a key, up to the last that is in use.
    bytes: usize,
}

/// The symmetries of a game that has a single shape.
pub fn symmetries(shape: &Shape, program: &Program, meter: &mut Meter) -> Result<Vec<Permutation>> {
    let (mut found, mut terms, mut first) = (Vec::new(), program.terms.clone(), 0);
    if program.stuck.is_none() || program.all_nests().any(Nest::has_loop) {
        return Ok(found);
    }
    let identity = Vec::from_iter(0..terms.fields.len());
    let own = renamed(program, &identity, &mut terms);
    for domain in shape.domains() {
        let mut ranges = Vec::new();
        domain.ranges(&mut ranges);
        let height = match domain {
            Domain::List(rows) if ranges.len().is_multiple_of(rows.len().max(1)) => rows.len(),
            Domain::Text(_) => 1,
            _ => 0,
        };
        let grid = Grid {
            height,
            width: ranges.len().checked_div(height).unwrap_or(0),
            cells: identity[first..][..ranges.len()].to_vec(),
        };
        for image in Symmetry::all().filter(|_| height > 0).map(|symmetry| grid.image(symmetry)) {
            let candidate = [&identity[..first], &image.cells, &identity[first + ranges.len()..]].concat();
            let fits = image.height == height
                && candidate.iter().zip(&terms.fields).all(|(&from, own)| terms.fields[from] == *own);
            if fits && candidate != identity && !found.contains(&candidate) {
                meter.add(20 * (program.terms.count() + program.all_nests().count() * identity.len()) as u64)?;
                if renamed(program, &candidate, &mut terms) == own && !terms.is_spoilt {
                    found.push(candidate);
                }
            }
        }
        first += ranges.len();
    }
    Ok(found)
}

/// All that the program says of the image of a state, with each next state taken back from its image.
fn renamed(program: &Program, permutation: &[usize], terms: &mut Terms) -> (Vec<Id>, Vec<FxHashSet<(Id, Effect)>>) {
    let pairs = permutation.iter().enumerate().map(|(field, &from)| (terms.field(field), terms.field(from)));
    let substitution = &mut Substitution::from_iter(pairs);
    let others = program.stuck.iter().flatten().chain([&program.exists]);
    let others = others.map(|&id| terms.substituted(id, substitution)).collect();
    let mut of_nest = |nest: &Nest| {
        let conditions = Vec::from_iter(nest.steps.iter().map(|step| step.condition(terms)));
        let condition = terms.all(conditions);
        let effect = nest.as_move().map(|made| {
            let made = made.substituted(terms, substitution);
            let mut fields = made.fields.clone();
            permutation.iter().zip(&made.fields).for_each(|(&from, &value)| fields[from] = value);
            Effect::Go(Move { fields, ..made })
        });
        (terms.substituted(condition, substitution), effect.unwrap_or_else(|| nest.effect.clone()))
    };
    (others, program.nests.iter().map(|nests| nests.iter().map(&mut of_nest).collect()).collect())
}

impl Images {
    pub fn new(layout: &Layout, symmetries: &[Permutation]) -> Images {
        let (places, words) = (&layout.places[0], layout.words);
        let bytes = places
            .iter()
            .map(|place| 8 * place.word + (place.shift + place.bits).div_ceil(8) as usize)
            .fold(1, usize::max);
        let table = |permutation: &Permutation| {
            // The header stays where it is.
            let mut destinations = Vec::from_iter(0..8 * bytes);
            for (to, &from) in places.iter().zip(permutation) {
                let [to, from] = [*to, places[from]]
                    .map(|place| 64 * place.word + place.shift as usize..)
                    .map(|bits| bits.take(to.bits as usize));
                from.zip(to).for_each(|(from, to)| destinations[from] = to);
            }
            let mut table = vec![0; bytes * 256 * words];
            for (entry, image) in table.chunks_mut(words).enumerate() {
                let bits = (0..8).filter(|bit| entry >> bit & 1 == 1).map(|bit| destinations[entry / 256 * 8 + bit]);
                bits.for_each(|bit| image[bit / 64] |= 1 << (bit % 64));
            }
            table
        };
        Images { tables: symmetries.iter().filter(|_| words <= MOST_WORDS).map(table).collect(), bytes }
    }

    pub fn count(&self) -> usize {
        self.tables.len()
    }

    #[inline]
    pub fn make_least(&self, key: &mut [i64]) {
        if let [only] = key {
            let bytes = &only.to_le_bytes()[..self.bytes];
            let image = |table: &Vec<i64>| {
                table.chunks_exact(256).zip(bytes).fold(0, |image, (part, &byte)| image | part[usize::from(byte)])
            };
            *only = self.tables.iter().map(image).fold(*only, i64::min);
            return;
        }
        let (words, mut own) = (key.len(), [0; MOST_WORDS]);
        own.iter_mut().zip(&*key).for_each(|(own, word)| *own = *word);
        for table in &self.tables {
            let mut image = [0; MOST_WORDS];
            for at in 0..self.bytes {
                let entry = at * 256 + usize::from((own[at / 8] >> (at % 8 * 8)) as u8);
                image.iter_mut().zip(&table[entry * words..][..words]).for_each(|(word, more)| *word |= more);
            }
            if image[..words] < *key {
                key.copy_from_slice(&image[..words]);
            }
        }
    }
}
