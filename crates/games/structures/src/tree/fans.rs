//! Counting the children of a vertex by their heights.

use grundy_core::zeroed_on_huge_pages;
use prefetch_index::prefetch_index;

/// A vertex's place in [`Fans`], which is below 2^31.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fan(pub(super) u32);

impl Fan {
    /// Stands for the fan of a vertex that needs none.
    pub(super) const EMPTY: Fan = Fan(0);
}

/// For some vertices, their children other than the tallest, of which some are marked.
///
/// A fan is the position of the tallest child, the number of the others, the depth of a trie, and then that complete
/// binary trie in heap order, which counts the marked children by height. A fan has at most four cells for each vertex
/// on the longest path down from its second tallest child. Those paths do not overlap, so all fans take linear space.
#[derive(Clone, Debug)]
pub(super) struct Fans {
    cells: Vec<u32>,
}

const TALLEST: usize = 0;
const CHILDREN: usize = 1;
const DEPTH: usize = 2;
/// The trie's node k, counted from 1, is this many cells past cell k.
const TRIE: usize = 2;

impl Fans {
    pub(super) fn new(vertex_count: usize) -> Fans {
        let mut cells = zeroed_on_huge_pages(4 * (vertex_count + 1));
        cells.truncate(TRIE + 2);
        Fans { cells }
    }

    /// Adds the fan of a tallest child and some unmarked others, none of which is higher than `height`.
    #[inline]
    pub(super) fn add(&mut self, tallest: u32, others: u32, height: u32) -> Fan {
        let (start, depth) = (self.cells.len(), u32::BITS - height.leading_zeros());
        self.cells.extend([tallest, others, depth, 0]);
        self.cells.resize(start + TRIE + (2 << depth), 0);
        Fan(i32::try_from(start).expect("a tree has at most 2^29 vertices") as u32)
    }

    /// The position of the tallest child, or 0 for [`Fan::EMPTY`].
    #[inline]
    pub(super) fn tallest(&self, fan: Fan) -> u32 {
        self.cells[fan.0 as usize + TALLEST]
    }

    /// Starts to load a small fan, or the top of a large one.
    #[inline]
    pub(super) fn prefetch(&self, fan: Fan) {
        prefetch_index(&self.cells, fan.0 as usize);
        prefetch_index(&self.cells, fan.0 as usize + TRIE + 7);
    }

    /// Marks the child of the given position and height, or takes its mark away. The tallest has no mark.
    #[inline]
    pub(super) fn set_mark(&mut self, fan: Fan, position: u32, height: u32, is_marked: bool) {
        if (fan == Fan::EMPTY) | (position == self.tallest(fan)) {
            return;
        }
        let cells = &mut self.cells[fan.0 as usize..];
        let mut node = (1 << cells[DEPTH]) + height as usize;
        while node > 0 {
            cells[TRIE + node] = cells[TRIE + node].wrapping_add_signed(if is_marked { 1 } else { -1 });
            node /= 2;
        }
    }

    /// How many children have a number above `bound`, where an unmarked child's number is `value` and a marked child's
    /// is `value ^ bound ^ height`.
    #[inline]
    pub(super) fn count_above(&self, fan: Fan, value: u32, bound: u32) -> u32 {
        let cells = &self.cells[fan.0 as usize..];
        let (depth, marked, mask) = (cells[DEPTH], cells[TRIE + 1], value ^ bound);
        let mut count = u32::from(value > bound) * (cells[CHILDREN] - marked);
        if value >> depth != 0 {
            // The number and the bound differ in a bit that no height has.
            return count + u32::from(mask > bound) * marked;
        }
        // Follow the height that would tie with the bound, and add the siblings that pass it.
        let mut node = 1;
        for bit in (0..depth).rev() {
            node = 2 * node + (value >> bit & 1) as usize;
            count += (!bound >> bit & 1) * cells[TRIE + (node ^ 1)];
        }
        count
    }
}
