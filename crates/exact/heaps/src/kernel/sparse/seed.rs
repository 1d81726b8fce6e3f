//! The first witnesses, chosen from how often each value occurs. Learning them all from scans would cost a short run
//! more than the rest of its work.

use std::array::from_fn;
use std::ops::Range;

use grundy_core::Values;

use super::history::GROUP;
use crate::colouring::Colouring;

/// The rough cycles of a scan besides its splits, and of each split.
const SCAN_CYCLES: [f32; 2] = [250.0, 0.05];

/// Each round takes the witnesses that are worth this share of those of the round before.
const DECLINE: f32 = 0.7;

/// Chooses witnesses greedily, as if the values of heaps were independent. That guess bears only on speed.
pub(super) struct Seeder {
    /// By index: the share of recent heaps that have it.
    shares: Vec<f32>,
    /// By index: the common heaps that may be a witness's fixed part.
    parts: Vec<Vec<usize>>,
    /// How many splits a scan may take.
    splits: f32,
}

impl Seeder {
    /// `frequencies` count the recent heaps of each index.
    pub fn new(values: Values<'_>, colouring: Colouring, frequencies: &[u32], parts: Range<usize>) -> Seeder {
        let (indices, total) = (frequencies.len().next_power_of_two().max(GROUP), frequencies.iter().sum::<u32>());
        let mut shares: Vec<f32> = frequencies.iter().map(|&count| count as f32 / total as f32).collect();
        shares.resize(indices, 0.0);
        let mut by_index = vec![Vec::new(); indices];
        for part in parts.filter(|&part| colouring.is_common(values.at(part), part)) {
            by_index.get_mut(colouring.index(values.at(part)) as usize).into_iter().for_each(|parts| parts.push(part));
        }
        Seeder { shares, parts: by_index, splits: values.len() as f32 / 2.0 }
    }

    /// The parts of the witnesses that save a group more than `cost` cycles a heap. Each serves this many `takes`.
    pub fn choose(&self, group: usize, takes: usize, cost: f32) -> Vec<usize> {
        // The chance that a part of this index gives each rare index of the group.
        let chances = |index: usize| -> [f32; GROUP] { from_fn(|at| self.shares[(group * GROUP + at) ^ index]) };
        // For each rare index, the cycles a heap that scans for it would take.
        let mut scans: [f32; GROUP] = from_fn(|at| {
            let rare = group * GROUP + at;
            let hit: f32 = self.shares.iter().enumerate().map(|(index, share)| share * self.shares[index ^ rare]).sum();
            self.shares[rare..].iter().sum::<f32>() * (SCAN_CYCLES[0] + SCAN_CYCLES[1] * hit.recip().min(self.splits))
        });
        // What a part of each index was last worth, which only falls, and the parts that are left.
        let mut offers: Vec<_> = self.parts.iter().map(|parts| (f32::INFINITY, &parts[..])).collect();
        let (mut chosen, mut least) = (Vec::new(), scans.iter().sum::<f32>());
        while least > cost {
            least = cost.max(least * DECLINE);
            for (index, (worth, parts)) in offers.iter_mut().enumerate() {
                while *worth >= least && !parts.is_empty() {
                    let chances = chances(index).map(|chance| (chance * takes as f32).min(0.5));
                    *worth = scans.iter().zip(chances).map(|(cycles, chance)| cycles * chance).sum();
                    if *worth >= least {
                        chosen.extend(parts.split_off_first());
                        scans.iter_mut().zip(chances).for_each(|(cycles, chance)| *cycles *= 1.0 - chance);
                    }
                }
            }
        }
        chosen.sort_unstable();
        chosen
    }
}
