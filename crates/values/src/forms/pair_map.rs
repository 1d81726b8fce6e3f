//! A hash table of words, where a look-up mostly reads one line of memory.

use grundy_core::{Meter, Result, on_huge_pages};

/// Key, then value. No key is all zeros.
type Slot = [u32; 3];

/// Maps pairs other than `[0, 0]` to numbers.
#[derive(Default)]
pub(super) struct PairMap {
    slots: Vec<Slot>,
    count: usize,
}

impl PairMap {
    /// The slot that has a key, or the empty one where it belongs. There must be slots.
    #[inline(always)]
    fn place(&self, key: [u32; 2]) -> usize {
        let mixed = (u64::from(key[0]) << 32 | u64::from(key[1])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0x2545_f491_4f6c_dd1d);
        // The top bits keep the order of the keys when the table grows.
        let mut at = ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize;
        loop {
            let [first, second, _] = self.slots[at];
            if [first, second] == key || first | second == 0 {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: [u32; 2]) -> Option<u32> {
        let [first, second, value] = if self.slots.is_empty() { [0; 3] } else { self.slots[self.place(key)] };
        (first | second != 0).then_some(value)
    }

    /// The value of a key, which is 0 if the key is new.
    #[inline]
    pub fn entry(&mut self, key: [u32; 2], meter: &Meter) -> Result<&mut u32> {
        if 2 * self.count >= self.slots.len() {
            self.grow(meter)?;
        }
        let at = self.place(key);
        let [first, second, value] = &mut self.slots[at];
        self.count += usize::from(*first | *second == 0);
        [*first, *second] = key;
        Ok(value)
    }

    #[cold]
    fn grow(&mut self, meter: &Meter) -> Result<()> {
        let length = (self.slots.len() * if self.slots.len() < 1 << 15 { 4 } else { 2 }).max(64);
        meter.budget().reserve(length * size_of::<Slot>())?;
        for slot in std::mem::replace(&mut self.slots, on_huge_pages(length, Slot::default)) {
            if slot[0] | slot[1] != 0 {
                let at = self.place([slot[0], slot[1]]);
                self.slots[at] = slot;
            }
        }
        Ok(())
    }

    /// Forgets everything if it holds more than a share of the memory that the work may use.
    #[inline]
    pub fn trim(&mut self, meter: &Meter) {
        const SMALL: usize = 1 << 20;
        let is_about_to_grow = self.slots.len() > SMALL && 16 * self.count > 7 * self.slots.len();
        if is_about_to_grow && 8 * size_of_val(&self.slots[..]) > meter.budget().memory_allowed() {
            self.slots.fill([0; 3]);
            self.count = 0;
        }
    }
}
