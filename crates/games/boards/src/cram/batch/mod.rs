//! What each of many moves leaves, found with one move in each lane of a vector.

use std::array::from_fn;

use grundy_core::Bits;
use grundy_lanes::Isa;
use grundy_lanes::words::{self, Kernel, MAX_LANES, Words};

use super::boards::Boards;
use super::moves::{Board, Moves};
use super::shapes::Shapes;

/// Lists that are reused from one position to the next. Each has an entry for each part, and all are equally long.
///
/// The first part of each move has the move's own index, and is empty if the move leaves nothing to search. The lanes
/// that overhang the last entry work on stale words, and nothing reads their results.
#[derive(Clone)]
pub(super) struct Batch<const N: usize, const STRIDE: u32> {
    /// All lists in turn.
    words: Vec<u64>,
    capacity: usize,
    moves: usize,
    parts: usize,
}

/// A view of a [`Batch`]. A board takes a list for each of its words.
struct Lists<'a, const N: usize> {
    nimbers: &'a mut [u64],
    /// The move that leaves the part.
    owners: &'a mut [u64],
    cells: [&'a mut [u64]; N],
    marked: [&'a mut [u64]; N],
    /// The part, and the cells of its move's later parts.
    rest: [&'a mut [u64]; N],
}

impl<const N: usize, const STRIDE: u32> Batch<N, STRIDE> {
    const LISTS: usize = 2 + 3 * N;

    pub fn new() -> Self {
        Batch { words: Vec::new(), capacity: 0, moves: 0, parts: 0 }
    }

    /// Makes the next `limit` of the `moves` from `board`.
    #[inline]
    pub fn play(&mut self, isa: Isa, board: Board<N>, moves: &mut Moves<N, STRIDE>, limit: usize) {
        self.reserve(limit);
        words::run(isa, Play { batch: self, board, moves: Some(moves), limit });
    }

    /// Reduces and splits `board` itself, as if by one move that covers nothing.
    pub fn pass(&mut self, isa: Isa, board: Board<N>) {
        self.reserve(1);
        self.words.fill(0);
        words::run(isa, Play { batch: self, board, moves: None, limit: 1 });
    }

    /// For each move, the xor of the values of the trivial parts that it leaves.
    #[inline]
    pub fn nimbers(&self) -> impl Iterator<Item = u32> {
        self.words[..self.moves].iter().map(|&nimber| nimber as u32)
    }

    /// The other parts in canonical form. Some that are worth 0 are empty.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Board<N>> {
        let (cells, marked): ([_; N], [_; N]) =
            (from_fn(|word| self.list(2 + word)), from_fn(|word| self.list(2 + N + word)));
        (0..self.parts).map(move |index| Board {
            cells: Bits(from_fn(|word| cells[word][index])),
            marked: Bits(from_fn(|word| marked[word][index])),
        })
    }

    /// For each part, the index of the move that leaves it.
    #[inline]
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        self.list(1).iter().map(|&owner| owner as usize)
    }

    #[inline(always)]
    fn list(&self, number: usize) -> &[u64] {
        &self.words[number * self.capacity..][..self.parts]
    }

    #[inline(always)]
    fn lists(&mut self) -> Lists<'_, N> {
        let (mut words, capacity) = (&mut self.words[..], self.capacity);
        let mut next = || words.split_off_mut(..capacity).expect("each list has its words");
        let (nimbers, owners) = (next(), next());
        let (cells, marked) = (from_fn(|_| next()), from_fn(|_| next()));
        Lists { nimbers, owners, cells, marked, rest: from_fn(|_| next()) }
    }

    /// Makes room for `parts`, and for the vector that overhangs them.
    #[inline(always)]
    fn reserve(&mut self, parts: usize) {
        if parts + MAX_LANES > self.capacity {
            self.grow((parts + MAX_LANES).next_multiple_of(MAX_LANES));
        }
    }

    #[cold]
    fn grow(&mut self, capacity: usize) {
        let mut words = vec![0; Self::LISTS * capacity];
        for (new, old) in words.chunks_mut(capacity).zip(self.words.chunks(self.capacity.max(1))) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.capacity) = (words, capacity);
    }

    /// Replaces the cells that each move covers by what it leaves.
    #[inline(always)]
    fn reduce<W: Words>(&mut self, Board { cells, marked }: Board<N>) {
        let (moves, mut lists) = (self.moves, self.lists());
        for at in (0..moves).step_by(W::LANES) {
            let covered = Boards::<W, N, STRIDE>::load(&lists.cells, at);
            let left = Shapes { cells: Boards::splat(cells) - covered, marked: Boards::splat(marked) - covered };
            let (nimbers, left) = left.reduced();
            nimbers.store(&mut lists.nimbers[at..]);
            W::load(&[0, 1, 2, 3, 4, 5, 6, 7]).add(W::splat(at as u64)).store(&mut lists.owners[at..]);
            left.cells.store(&mut lists.rest, at);
            left.marked.store(&mut lists.marked, at);
        }
    }

    /// Takes one part from each move that has any left, round after round.
    #[inline(always)]
    fn split<W: Words>(&mut self) {
        let (mut start, mut end) = (0, self.moves);
        while start < end {
            self.reserve(2 * end - start);
            let (mut lists, mut next) = (self.lists(), end);
            // A word of flags at a time, one for each entry that has cells left.
            for first in (start..end).step_by(64) {
                let (count, mut unfinished) = ((end - first).min(64), 0);
                for at in (first..first + count).step_by(W::LANES) {
                    let rest = Boards::<W, N, STRIDE>::load(&lists.rest, at);
                    let part = rest.first_part();
                    part.store(&mut lists.cells, at);
                    unfinished |= u64::from((rest ^ part).overlay().nonzero()) << (at - first);
                }
                for lane in Bits([unfinished & u64::MAX >> (64 - count)]).members() {
                    let index = first + lane as usize;
                    lists.owners[next] = lists.owners[index];
                    for word in 0..N {
                        lists.rest[word][next] = lists.rest[word][index] ^ lists.cells[word][index];
                        lists.marked[word][next] = lists.marked[word][index];
                    }
                    next += 1;
                }
            }
            (start, end) = (end, next);
        }
        self.parts = end;
    }

    #[inline(always)]
    fn make_canonical<W: Words>(&mut self) {
        let (parts, mut lists) = (self.parts, self.lists());
        for at in (0..parts).step_by(W::LANES) {
            let cells = Boards::<W, N, STRIDE>::load(&lists.cells, at);
            let part = Shapes { cells, marked: Boards::load(&lists.marked, at) & cells }.canonical();
            part.cells.store(&mut lists.cells, at);
            part.marked.store(&mut lists.marked, at);
        }
    }
}

/// Makes up to `limit` of `moves`. Without any, it makes `limit` whose cells are listed already.
struct Play<'a, const N: usize, const STRIDE: u32> {
    batch: &'a mut Batch<N, STRIDE>,
    board: Board<N>,
    moves: Option<&'a mut Moves<N, STRIDE>>,
    limit: usize,
}

impl<const N: usize, const STRIDE: u32> Kernel for Play<'_, N, STRIDE> {
    type Output = ();
    const IS_HOT: bool = N <= 2;

    #[inline(always)]
    fn run<W: Words>(self) {
        let Play { batch, board, moves, limit } = self;
        batch.moves = if let Some(moves) = moves { moves.take(limit, &mut batch.lists().cells) } else { limit };
        batch.reduce::<W>(board);
        batch.split::<W>();
        batch.make_canonical::<W>();
    }
}

#[cfg(test)]
mod tests;
