//! Marking the values of splits one by one, for narrow vectors.

use grundy_lanes::Lanes;

use super::page::{PAGE_BYTES, Page};
use super::planes::{Blocks, PIECE};

/// How many pieces are worked out before any is marked.
const BUFFERED: usize = 8;

/// A byte for each rest and slot. Those of real values are 0 between uses.
pub(super) struct Tally(Box<[[u8; 256]; 256]>);

impl Default for Tally {
    fn default() -> Tally {
        Tally(vec![[0; 256]; 256].try_into().expect("the length is right"))
    }
}

impl Tally {
    /// Adds the values of a sample of `count` pieces. The pages must cover every value.
    #[inline(always)]
    pub fn sample<L: Lanes>(&mut self, blocks: Blocks<'_>, count: usize, pages: &mut [Page]) {
        let (mut sample, mut buffer) = (blocks.sample(count), [[0u16; PIECE]; BUFFERED]);
        for first in (0..count).step_by(BUFFERED) {
            let buffer = &mut buffer[..BUFFERED.min(count - first)];
            for (places, (block, piece)) in buffer.iter_mut().zip(&mut sample) {
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(places);
                for lane in (0..PIECE / L::WIDTH).map(|vector| vector * L::WIDTH) {
                    let [slots, rests] = blocks.load::<L>(block, piece, lane);
                    let [low, high] = slots.zip(rests);
                    low.store(&mut bytes[2 * lane..]);
                    high.store(&mut bytes[2 * lane + L::WIDTH..]);
                }
            }
            self.mark(buffer.as_flattened());
        }
        for (page, rows) in pages.iter_mut().zip(self.0.as_chunks_mut::<8>().0) {
            for lane in (0..PAGE_BYTES / L::WIDTH).map(|vector| vector * L::WIDTH) {
                let mut seen = L::load(&page.bytes()[lane..]);
                for (bit, row) in rows.iter_mut().enumerate() {
                    seen = seen.or(L::load(&row[lane..]).and(L::splat(1 << bit)));
                    L::splat(0).store(&mut row[lane..]);
                }
                seen.store(&mut page.bytes_mut()[lane..]);
            }
        }
    }

    /// Some processors hold loads back until the addresses of all earlier stores are known, so loads come in groups.
    #[inline(always)]
    fn mark(&mut self, places: &[u16]) {
        for group in places.as_chunks::<8>().0 {
            let places: [usize; 8] = std::array::from_fn(|at| u16::from_le(group[at]).into());
            places.into_iter().for_each(|place| self.0.as_flattened_mut()[place] = u8::MAX);
        }
    }
}
