//! Numbers for the bars inside one bar.

use std::ops::Range;

/// Numbers the bars in dictionary order of their row lengths, so that a bite always lowers the number.
pub(super) struct Ranking<'a> {
    pub outer: &'a [u32],
    /// `before[row][length]` counts the ways to make that row shorter than `length` and to finish the bar. A bar's
    /// number is the sum of these over its rows.
    pub before: Vec<Vec<usize>>,
    /// This includes the empty bar, which is number 0 and no position.
    pub count: usize,
}

impl<'a> Ranking<'a> {
    /// `None` if the bars are too many to number.
    pub fn new(outer: &'a [u32]) -> Option<Ranking<'a>> {
        let mut before: Vec<Vec<usize>> = Vec::new();
        for &limit in outer.iter().rev() {
            let finishes = |length: usize| before.last().map_or(1, |next| next[(length + 1).min(next.len() - 1)]);
            let mut sums = vec![0usize];
            for length in 0..=limit as usize {
                sums.push(sums[length].checked_add(finishes(length))?);
            }
            before.push(sums);
        }
        before.reverse();
        Some(Ranking { outer, count: before.first().map_or(1, |first| first[first.len() - 1]), before })
    }

    /// How many bars have no row longer than `length`. They come first.
    pub fn count_within(&self, length: u32) -> usize {
        self.before.first().map_or(1, |first| first[(length as usize + 1).min(first.len() - 1)])
    }

    pub fn rank(&self, rows: &[u32]) -> usize {
        rows.iter().zip(&self.before).map(|(&length, before)| before[length as usize]).sum()
    }

    pub fn unrank(&self, mut rank: usize) -> Vec<u32> {
        let length = |before: &Vec<usize>| {
            let length = before.partition_point(|&count| count <= rank) - 1;
            rank -= before[length];
            length as u32
        };
        self.before.iter().map(length).collect()
    }

    /// Steps to the next bar, or to the next choice of its first rows. `false` after the last.
    #[inline]
    pub fn advance(&self, rows: &mut [u32]) -> bool {
        let can_grow = |&row: &usize| rows[row] < self.outer[row] && (row == 0 || rows[row] < rows[row - 1]);
        let Some(row) = (0..rows.len()).rfind(can_grow) else { return false };
        rows[row] += 1;
        rows[row + 1..].fill(0);
        true
    }

    /// The numbers in runs, by level, unless there are more than `most` runs.
    ///
    /// The bars that share their first `depth` rows form a run, and its level is the number of cells in those rows.
    /// A bite stays in the run or lowers the level, so the runs of one level can be solved at once.
    pub fn levels(&self, depth: usize, most: usize) -> Option<Vec<Vec<Range<usize>>>> {
        let mut levels = vec![Vec::new(); self.outer[..depth].iter().sum::<u32>() as usize + 1];
        let mut rows = vec![0; depth];
        for _ in 0..most {
            let (level, start) = (rows.iter().sum::<u32>() as usize, self.rank(&rows));
            let more = self.advance(&mut rows);
            levels[level].push(start..if more { self.rank(&rows) } else { self.count });
            if !more {
                return Some(levels);
            }
        }
        None
    }
}
