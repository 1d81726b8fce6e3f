//! Counting the children of a vertex by their heights.

/// A vertex's place in [`Fans`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fan(u32);

impl Fan {
    /// The fan of no children.
    pub(super) const EMPTY: Fan = Fan(0);
}

/// For each vertex, its children other than the tallest, of which some are marked.
///
/// A fan is the number of children, the depth of a trie, and then that complete binary trie in heap order, which counts
/// the marked children by height. A trie is no larger than four times its tallest child's longest path. Those paths do
/// not overlap, so all the fans together take linear space.
#[derive(Clone, Debug)]
pub(super) struct Fans {
    cells: Vec<u32>,
}

const CHILDREN: usize = 0;
const DEPTH: usize = 1;
/// The trie's node k, counted from 1, is this many cells past cell k.
const TRIE: usize = 1;

impl Fans {
    pub(super) fn new() -> Fans {
        Fans { cells: vec![0; 3] }
    }

    /// Adds a fan of unmarked children, none higher than `tallest`.
    pub(super) fn add(&mut self, children: u32, tallest: u32) -> Fan {
        if children == 0 {
            return Fan::EMPTY;
        }
        let (start, depth) = (self.cells.len(), u32::BITS - tallest.leading_zeros());
        self.cells.extend([children, depth]);
        self.cells.resize(start + TRIE + (2 << depth), 0);
        Fan(u32::try_from(start).expect("a tree has far fewer than 2^32 vertices"))
    }

    /// How many children a fan has.
    #[inline]
    pub(super) fn children(&self, fan: Fan) -> u32 {
        self.cells[fan.0 as usize + CHILDREN]
    }

    /// Marks a child of the given height, or takes its mark away.
    #[inline]
    pub(super) fn set_mark(&mut self, fan: Fan, height: u32, is_marked: bool) {
        if fan == Fan::EMPTY {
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
