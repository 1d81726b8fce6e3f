//! What a quotient needs to know of a game.

/// A game on heaps 0, 1, 2, ..., in which a move replaces one heap by some smaller ones.
pub trait Heaps {
    /// Visits the heaps that each move from `heap` leaves, and says how many moves there were.
    fn options(&self, heap: usize, visit: &mut dyn FnMut(&[u32])) -> usize;

    /// About how many moves a heap has, and no fewer, so that they can be paid for before they are visited.
    fn most_options(&self, heap: usize) -> u64;
}

/// The options of each heap, written out.
impl Heaps for Vec<Vec<Vec<u32>>> {
    fn options(&self, heap: usize, visit: &mut dyn FnMut(&[u32])) -> usize {
        self[heap].iter().for_each(|left| visit(left));
        self[heap].len()
    }

    fn most_options(&self, heap: usize) -> u64 {
        self[heap].len() as u64
    }
}
