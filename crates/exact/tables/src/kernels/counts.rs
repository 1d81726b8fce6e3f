//! Counting the options along a line, or along a pair of lines, that have one value.

use super::segment::{Missing, Segment, value_at};
use super::splits::Side;
use crate::store::{Cell, Lane};

/// Sorting costs about as much for each cell as reading this many.
const READS_PER_SORT: usize = 64;

/// The cells of the lines of one step, sorted by what they hold once reading them has cost as much as that.
#[derive(Debug, Default)]
pub struct Sorted {
    /// The bits, the line and the index of each cell. A cell that is worked out never changes.
    cells: Vec<[u32; 3]>,
    /// The line and the index of each cell that was not worked out.
    unsettled: Vec<[u32; 2]>,
    read: usize,
}

impl Sorted {
    /// How many cells of a line hold `value`. It adds about how many it has read to `work`.
    pub fn count<L: Lane>(
        &mut self,
        side: Side<'_, L>,
        value: u64,
        may_sort: impl Fn(usize) -> bool,
        work: &mut usize,
    ) -> Result<u64, Missing> {
        let (Side { cells, segment }, ascending) = (side, side.segment.ascending());
        let (line, ends) =
            (ascending.line() as u32, [ascending.start, ascending.reversed().start + 1].map(|end| end as u32));
        if !self.cells.is_empty() && between(&self.unsettled, ends.map(|end| [line, end])) == 0 {
            let bits = u32::try_from(value).ok().filter(|&value| value < L::FLAG).map(|value| value | L::FLAG);
            return Ok(bits.map_or(0, |bits| between(&self.cells, ends.map(|end| [bits, line, end]))));
        }
        let reads = if side.slice().is_some() { segment.count / 8 } else { segment.count };
        (self.read, *work) = (self.read + reads, *work + reads);
        if self.read / READS_PER_SORT > cells.len()
            && cells.len() < u32::MAX as usize
            && may_sort(cells.len() * size_of::<[u32; 5]>())
        {
            let place = |index: usize| [Segment { start: index, ..segment }.line() as u32, index as u32];
            *self = Sorted::default();
            for (index, &cell) in cells.iter().enumerate() {
                match (Cell::decode(cell).is_settled(), place(index)) {
                    (true, [line, index]) => self.cells.push([cell.into(), line, index]),
                    (false, place) => self.unsettled.push(place),
                }
            }
            self.cells.sort_unstable();
            self.unsettled.sort_unstable();
            *work += cells.len() * READS_PER_SORT;
        }
        let is_hit = |index| Ok(u64::from(value_at(cells, index)?.map(u64::from) == Some(value)));
        side.slice()
            .and_then(|line| with_xor(line, None, value))
            .map_or_else(|| segment.indices().map(is_hit).sum(), Ok)
    }
}

fn between<T: Ord>(sorted: &[T], [first, end]: [T; 2]) -> u64 {
    (sorted.partition_point(|it| *it < end) - sorted.partition_point(|it| *it < first)) as u64
}

/// How many pairs of parts that both exist have values whose xor is `value`.
pub fn pairs<L: Lane>(a: Side<'_, L>, b: Side<'_, L>, value: u64) -> Option<u64> {
    let opposite = a.slice().zip(b.slice()).filter(|_| a.segment.step != b.segment.step);
    let counted = opposite.and_then(|(a, b)| with_xor(a, Some(b), value));
    let is_hit = |(i, j)| {
        let both = value_at(a.cells, i).ok()?.zip(value_at(b.cells, j).ok()?);
        Some(u64::from(both.is_some_and(|(x, y)| u64::from(x ^ y) == value)))
    };
    counted.or_else(|| a.segment.indices().zip(b.segment.indices()).map(is_hit).sum())
}

/// How many cells of `rising`, each xored with its like from the end of `falling`, give `value`, if all hold values.
fn with_xor<L: Lane>(rising: &[L], falling: Option<&[L]>, value: u64) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn in_vectors<L: Lane>(rising: &[L], falling: Option<&[L]>, value: u64) -> Option<u64> {
            compare(rising, falling, value)
        }
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been found to have AVX2.
        return unsafe { in_vectors(rising, falling, value) };
    }
    compare(rising, falling, value)
}

#[inline(always)]
fn compare<L: Lane>(rising: &[L], falling: Option<&[L]>, value: u64) -> Option<u64> {
    // Short chunks let the counts be narrow, which suits vector instructions.
    const CHUNK: usize = 1 << 15;
    // No two cells with values differ in the flag.
    let (wanted, zero) = (L::narrow(value.min(L::FLAG.into()) as u32), L::narrow(L::FLAG));
    let (mut common, mut count, mut mirrors) = (zero, 0, falling.map(|cells| cells.rchunks(CHUNK)));
    for chunk in rising.chunks(CHUNK) {
        let mut hits = 0u16;
        let mut add = |x: L, y: L| (hits, common) = (hits + u16::from(x ^ y == wanted), common & x & y);
        match mirrors.as_mut().and_then(Iterator::next) {
            Some(mirror) => {
                let mirror = &mirror[..chunk.len()];
                for index in 0..chunk.len() {
                    add(chunk[index], mirror[chunk.len() - 1 - index]);
                }
            }
            None => chunk.iter().for_each(|&cell| add(cell, zero)),
        }
        count += u64::from(hits);
    }
    (common == zero).then_some(count)
}
