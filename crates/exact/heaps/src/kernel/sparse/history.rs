//! The common heaps behind the next one, as bytes that vectors can read.

use grundy_core::{Budget, Result};
use grundy_lanes::{Lanes, MAX_WIDTH};

use crate::Values;
use crate::colouring::Colouring;

/// The indices that one look-up tells apart.
pub(super) const GROUP: usize = 16;

/// The groups that share a plane in a packed history.
pub(super) const PACKED_GROUPS: usize = 8;

/// The byte of a heap that is rare, not recorded, or in another group. A look-up gives no option for it.
const ABSENT: u8 = 128;

/// The planes grow by this much at a time, and keep up to this much that is out of reach.
const SLACK: usize = if cfg!(test) { 100 } else { 1 << 14 };

/// A window on the sequence that goes back as far as the longest move. Each `SHARED` groups of indices have a
/// plane with one byte a heap: its index within those groups.
pub(super) struct History<const SHARED: usize = 1> {
    colouring: Colouring,
    /// No recorded heap is beyond this many groups.
    groups: usize,
    planes: Vec<Vec<u8>>,
    /// The bytes of each plane. Those from `behind` on are absent.
    length: usize,
    /// The heap after the last recorded one.
    end: usize,
    /// How many bytes precede that of `end`. They may go back beyond heap 0.
    behind: usize,
    /// The longest distance that was asked for. The window never gets shorter.
    reach: usize,
}

impl<const SHARED: usize> History<SHARED> {
    pub fn new(colouring: Colouring) -> Self {
        History { colouring, groups: 0, planes: Vec::new(), length: 0, end: 0, behind: 0, reach: 0 }
    }

    /// Catches up with `values`, and makes the window cover the last `reach` heaps.
    pub fn follow(&mut self, values: Values<'_>, reach: usize, budget: &Budget) -> Result<()> {
        let reach = reach.max(self.reach).max(1);
        if self.end == 0 || self.behind + (values.len() - self.end) < reach {
            budget.reserve(reach.saturating_mul(self.planes.len().max(1)))?;
            let end = values.len().saturating_sub(reach).max(1);
            *self = History { end, behind: reach - (values.len() - end), ..History::new(self.colouring) };
        }
        self.reach = reach;
        self.make_room(values.len() - self.end);
        for heap in self.end..values.len() {
            let value = values.at(heap);
            if self.colouring.is_common(value, heap) {
                let (index, at) = (self.colouring.index(value) as usize, self.behind + (heap - self.end));
                self.cover(index / GROUP + 1, budget)?;
                self.planes[index / GROUP / SHARED][at] = (index % (GROUP * SHARED)) as u8;
            }
        }
        self.move_on(values.len() - self.end);
        if self.behind > 2 * reach + SLACK {
            let dropped = self.behind - reach;
            self.planes.iter_mut().for_each(|plane| drop(plane.drain(..dropped)));
            (self.behind, self.length) = (reach, self.length - dropped);
        }
        Ok(())
    }

    /// Makes sure that the first few groups have planes.
    #[inline]
    pub fn cover(&mut self, groups: usize, budget: &Budget) -> Result<()> {
        if groups > self.groups {
            let planes = groups.div_ceil(SHARED);
            budget.reserve((planes - self.planes.len()).saturating_mul(self.length))?;
            self.planes.resize(planes, vec![ABSENT; self.length]);
            self.groups = groups;
        }
        Ok(())
    }

    /// Records the next few heaps, which are all common. Those beyond the first `groups` groups must be taken back.
    #[inline(always)]
    pub fn push_common<L: Lanes>(&mut self, indices: &[u16; MAX_WIDTH], heaps: usize, groups: usize) {
        const { assert!(SHARED == 1) };
        self.make_room(heaps);
        let (mut within, mut own_groups) = ([0; MAX_WIDTH], [0; MAX_WIDTH]);
        for lane in 0..L::WIDTH {
            within[lane] = (indices[lane] as u8 % GROUP as u8) | if (lane as u8) < heaps as u8 { 0 } else { ABSENT };
            own_groups[lane] = (indices[lane] / GROUP as u16) as u8;
        }
        let (within, own_groups) = (L::load(&within), L::load(&own_groups));
        for (group, plane) in self.planes[..groups].iter_mut().enumerate() {
            let elsewhere = own_groups.xor(L::splat(group as u8)).saturating_add(L::splat(ABSENT - 1));
            within.or(elsewhere.and(L::splat(ABSENT))).store(&mut plane[self.behind..]);
        }
        self.move_on(heaps);
    }

    /// Forgets the last few heaps.
    pub fn take_back(&mut self, heaps: usize) {
        (self.end, self.behind) = (self.end - heaps, self.behind - heaps);
        self.planes.iter_mut().for_each(|plane| plane[self.behind..][..heaps].fill(ABSENT));
    }

    #[inline(always)]
    pub fn groups(&self) -> usize {
        self.groups
    }

    #[inline(always)]
    pub fn plane(&self, group: usize) -> &[u8] {
        &self.planes[group / SHARED]
    }

    /// Where in each plane the byte of a heap is, or will be.
    #[inline(always)]
    pub fn position(&self, heap: usize) -> usize {
        self.behind + heap - self.end
    }

    #[inline(always)]
    fn make_room(&mut self, heaps: usize) {
        if self.length < self.behind + heaps + MAX_WIDTH {
            self.lengthen(self.behind + heaps + MAX_WIDTH + SLACK);
        }
    }

    #[cold]
    fn lengthen(&mut self, length: usize) {
        self.length = length;
        self.planes.iter_mut().for_each(|plane| plane.resize(length, ABSENT));
    }

    #[inline(always)]
    fn move_on(&mut self, heaps: usize) {
        self.end += heaps;
        self.behind += heaps;
    }
}
