//! Applying a list of moves to many consecutive heaps at once, one heap in each lane.

use super::history::{History, PAGE, PRESENT};
use grundy_lanes::{Isa, Lanes, MAX_WIDTH};

/// The indices that one pass over the moves marks.
pub(super) const GROUP: usize = 16;

/// The groups in a 64-bit word of marks.
pub(super) const GROUPS_PER_WORD: usize = 64 / GROUP;

/// For one heap, a set of 64 indices that are options; little-endian.
pub(super) type Word = [u8; 8];

/// For each lane, a set of indices in one group: the low bytes, then the high ones.
type Sets<L> = [L; 2];

/// The moves to apply for each group of a word.
pub(super) type Lists<'a> = [Option<&'a Moves>; GROUPS_PER_WORD];

/// Leaves a heap `distance` smaller, beside a fixed heap whose value has this index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub distance: usize,
    pub index: u32,
}

/// Moves, sorted by the page of their index.
#[derive(Clone, Default)]
pub(super) struct Moves {
    /// For each move, its distance, and four copies of the byte that its fixed heap would have in the history.
    pages: Vec<Vec<(usize, u32)>>,
    pub len: usize,
    /// The longest distance.
    pub reach: usize,
}

impl Moves {
    pub fn extend(&mut self, moves: impl IntoIterator<Item = Move>) {
        for Move { distance, index } in moves {
            let page = index as usize / PAGE;
            self.pages.resize_with(self.pages.len().max(page + 1), Vec::new);
            self.pages[page].push((distance, u32::from_le_bytes([PRESENT | index as u8; 4])));
            self.len += 1;
            self.reach = self.reach.max(distance);
        }
    }

    /// The options that these moves give to `VECTORS` vectors of heaps from `first_heap` on, in `GROUPS` groups of one
    /// word. A move counts only where the heap that it leaves is common and recorded.
    #[inline(always)]
    fn mark<L: Lanes, const VECTORS: usize, const GROUPS: usize>(
        &self,
        history: &History,
        first_heap: usize,
        first_group: usize,
    ) -> [[Sets<L>; GROUPS]; VECTORS] {
        let mut marks = [[[L::splat(0); 2]; GROUPS]; VECTORS];
        let (first_index, position) = (first_group * GROUP, history.position(first_heap));
        for (number, moves) in self.pages.iter().enumerate() {
            let Some(page) = history.page(number ^ (first_index / PAGE)) else { continue };
            let Some(last_start) = page.len().checked_sub(VECTORS * L::WIDTH) else { continue };
            let pass = Pass { page, position, last_start, first_index: (first_index % PAGE) as u8 };
            // AVX-512 merges the marks of two moves in one instruction.
            let (pairs, rest) = if L::WIDTH == MAX_WIDTH { moves.as_chunks::<2>() } else { (&[][..], &moves[..]) };
            for pair in pairs {
                pass.apply(pair[0], &mut marks);
                pass.apply(pair[1], &mut marks);
            }
            for &last in rest {
                pass.apply(last, &mut marks);
            }
        }
        marks
    }

    /// Writes one word of marks for a vector of heaps. It covers the word's share of the first `groups` groups.
    #[inline(always)]
    pub fn mark_word<L: Lanes>(
        &self,
        history: &History,
        first_heap: usize,
        word: usize,
        groups: usize,
        words: &mut [Word],
    ) {
        let (first_group, none) = (word * GROUPS_PER_WORD, [L::splat(0); 2]);
        let sets = match groups - first_group {
            1 => {
                let [[a]] = self.mark(history, first_heap, first_group);
                [a, none, none, none]
            }
            2 => {
                let [[a, b]] = self.mark(history, first_heap, first_group);
                [a, b, none, none]
            }
            3 => {
                let [[a, b, c]] = self.mark(history, first_heap, first_group);
                [a, b, c, none]
            }
            _ => self.mark::<L, 1, GROUPS_PER_WORD>(history, first_heap, first_group)[0],
        };
        transpose(sets, words);
    }
}

/// One page of the history, as seen from the first heap of some vectors.
struct Pass<'a> {
    page: &'a [u8],
    position: usize,
    last_start: usize,
    /// The index within its page that the first group starts with.
    first_index: u8,
}

impl Pass<'_> {
    #[inline(always)]
    fn apply<L: Lanes, const VECTORS: usize, const GROUPS: usize>(
        &self,
        (distance, key): (usize, u32),
        marks: &mut [[Sets<L>; GROUPS]; VECTORS],
    ) {
        let start = self.position.wrapping_sub(distance);
        assert!(start <= self.last_start, "the history covers every move");
        for (vector, marks) in marks.iter_mut().enumerate() {
            let partners = L::load(&self.page[start..][..VECTORS * L::WIDTH][vector * L::WIDTH..]);
            let options = partners.xor(L::repeat(key).xor(L::splat(self.first_index)));
            for (marks, [low, high]) in marks.iter_mut().zip(options.long_one_hot::<GROUPS>()) {
                *marks = [marks[0].or(low), marks[1].or(high)];
            }
        }
    }
}

/// Writes one word of marks for each of `VECTORS` vectors of heaps, with a list of moves for each group.
#[inline(always)]
pub(super) fn mark_by_group<L: Lanes, const VECTORS: usize>(
    lists: Lists<'_>,
    history: &History,
    first_heap: usize,
    word: usize,
    words: &mut [Word],
) {
    let mut groups = [[[[L::splat(0); 2]; 1]; VECTORS]; GROUPS_PER_WORD];
    for (offset, moves) in lists.into_iter().enumerate() {
        if let Some(moves) = moves {
            groups[offset] = moves.mark(history, first_heap, word * GROUPS_PER_WORD + offset);
        }
    }
    for (vector, words) in words.chunks_mut(L::WIDTH).enumerate().take(VECTORS) {
        transpose([groups[0][vector][0], groups[1][vector][0], groups[2][vector][0], groups[3][vector][0]], words);
    }
}

/// Three perfect shuffles turn eight vectors of bytes into eight bytes for each lane.
#[inline(always)]
fn transpose<L: Lanes>([[a, b], [c, d], [e, f], [g, h]]: [Sets<L>; GROUPS_PER_WORD], words: &mut [Word]) {
    let bytes = words[..L::WIDTH].as_flattened_mut();
    for (piece, lanes) in shuffle(shuffle(shuffle([a, b, c, d, e, f, g, h]))).into_iter().enumerate() {
        lanes.store(&mut bytes[piece * L::WIDTH..]);
    }
}

#[inline(always)]
fn shuffle<L: Lanes>(planes: [L; 8]) -> [L; 8] {
    let ([a, b], [c, d]) = (planes[0].zip(planes[4]), planes[1].zip(planes[5]));
    let ([e, f], [g, h]) = (planes[2].zip(planes[6]), planes[3].zip(planes[7]));
    [a, b, c, d, e, f, g, h]
}

/// One list of moves for each of the first `groups` groups that are in a word.
#[inline(always)]
pub(super) fn same_list(moves: &Moves, word: usize, groups: usize) -> Lists<'_> {
    std::array::from_fn(|offset| (word * GROUPS_PER_WORD + offset < groups).then_some(moves))
}

/// Its own list, from `by_group`, for each of the first `groups` groups that are in a word.
#[inline(always)]
pub(super) fn own_lists(by_group: &[Moves], word: usize, groups: usize) -> Lists<'_> {
    let by_group = &by_group[..groups.min(by_group.len())];
    std::array::from_fn(|offset| by_group.get(word * GROUPS_PER_WORD + offset).filter(|moves| moves.len > 0))
}

pub(super) fn add_to_group(by_group: &mut Vec<Moves>, group: usize, witness: Move) {
    by_group.resize_with(by_group.len().max(group + 1), Moves::default);
    by_group[group].extend([witness]);
}

/// The kernel keeps values in 16 bits, and gives up well before they run out.
pub(crate) const VALUE_LIMIT: u32 = 1 << 13;

/// The rough cycles of this many passes of one move over one group for one heap.
pub(super) fn cycles_for(isa: Isa, passes: usize) -> u64 {
    passes as u64 / if isa == Isa::Portable { 4 } else { 18 }
}

#[derive(Clone, Copy)]
pub(super) struct RareHeap {
    pub(super) heap: usize,
    pub(super) index: u32,
}

/// Takes `take` tokens, and leaves a heap of size `part`, whose value has this index, beside the rest.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) part: usize,
    pub(super) take: usize,
    pub(super) index: u32,
}

impl From<Split> for Move {
    fn from(split: Split) -> Move {
        Move { distance: split.part + split.take, index: split.index }
    }
}
