//! The sizes at which exact answers are affordable, found by trying.

use fastrand::Rng;

use crate::draw::Size;

/// Lists of small items can be longer than those of large ones, so each largest number has a length of its own.
const TOPS_OF_LISTS: [i64; 8] = [1, 2, 3, 5, 8, 13, 40, 500];
const TOPS_OF_NUMBERS: [i64; 8] = [6, 12, 20, 35, 60, 110, 300, 2000];

/// Longer samples say little more, and slow down the fit.
const LONGEST: usize = 18;

struct Rung {
    size: Size,
    spent: u64,
    /// How many cheap answers it has had since its length last changed. It falls where one costs too much.
    credit: i32,
}

pub(crate) struct Ladder {
    rungs: Vec<Rung>,
    has_lists: bool,
}

impl Ladder {
    pub fn new(has_lists: bool) -> Ladder {
        let tops = if has_lists { TOPS_OF_LISTS } else { TOPS_OF_NUMBERS };
        Ladder {
            rungs: tops.into_iter().map(|top| Rung { size: Size { length: 2, top }, spent: 0, credit: 0 }).collect(),
            has_lists,
        }
    }

    /// The rung that has had the least, and a size on it.
    pub fn next(&self, rng: &mut Rng) -> (usize, Size) {
        let rung = (0..self.rungs.len()).min_by_key(|&at| self.rungs[at].spent).expect("there are rungs");
        let Size { length, top } = self.rungs[rung].size;
        let length = match rng.u8(..4) {
            _ if !self.has_lists => top as usize,
            0 => length,
            1 => length.saturating_sub(1),
            _ => rng.usize(..=length),
        };
        (rung, Size { length, top })
    }

    /// Hears what an answer of some length took, of the `most` that it was allowed.
    pub fn hear(&mut self, rung: usize, length: usize, steps: u64, most: u64) {
        let rung = &mut self.rungs[rung];
        rung.spent += steps + 2000;
        if steps >= most {
            (rung.size.length, rung.credit) = (rung.size.length.min(length).saturating_sub(1).max(1), -20);
            // Fewer items do not help where there are none.
            rung.spent += if self.has_lists && length > 1 { 0 } else { 2 * most };
        } else if length == rung.size.length {
            rung.credit += if steps < most / 8 { 1 } else { -2 };
            if rung.credit > 3 {
                (rung.size.length, rung.credit) = (LONGEST.min(length + 1), 0);
            }
        }
    }
}
