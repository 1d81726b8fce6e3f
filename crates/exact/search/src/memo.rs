//! Numbers for positions of any type.

use std::hash::{BuildHasher, Hash};

use grundy_core::{Error, Meter, Result};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Gives each distinct position the next number, and holds it once.
pub(crate) struct Memo<P> {
    positions: Vec<P>,
    numbers: HashTable<u32>,
}

impl<P: Eq + Hash> Memo<P> {
    const LIMIT: usize = 1 << 31;

    pub fn new() -> Memo<P> {
        Memo { positions: Vec::new(), numbers: HashTable::new() }
    }

    pub fn position(&self, number: u32) -> &P {
        &self.positions[number as usize]
    }

    pub fn find(&self, position: &P) -> Option<u32> {
        self.numbers.find(hash(position), |&number| self.position(number) == position).copied()
    }

    /// The number of `position`, which is added if it is new.
    pub fn number(&mut self, position: P, meter: &mut Meter) -> Result<u32> {
        let code = hash(&position);
        if let Some(&number) = self.numbers.find(code, |&number| *self.position(number) == position) {
            return Ok(number);
        }
        if self.numbers.len() == self.numbers.capacity() {
            self.grow(meter)?;
        }
        let number = self.positions.len() as u32;
        self.positions.push(position);
        self.numbers.insert_unique(code, number, |&number| hash(&self.positions[number as usize]));
        Ok(number)
    }

    /// Doubles the index. Unlike the table's own growth, this asks the budget first and can be interrupted.
    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<()> {
        let capacity = (2 * self.positions.len()).max(14);
        if capacity > Self::LIMIT {
            return Err(Error::out_of_reach(format!("the search has met {} positions", self.positions.len())));
        }
        // A slot takes five bytes, and an eighth of the slots stay empty.
        meter.budget().reserve(capacity.saturating_mul(6))?;
        let mut numbers = HashTable::with_capacity(capacity);
        for (number, position) in (0..).zip(&self.positions) {
            meter.tick()?;
            numbers.insert_unique(hash(position), number, |&number| hash(self.position(number)));
        }
        self.numbers = numbers;
        Ok(())
    }
}

fn hash<P: Hash>(position: &P) -> u64 {
    FxBuildHasher.hash_one(position)
}
