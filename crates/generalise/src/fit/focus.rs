//! The few features on which the targets depend, so that longer formulas can be tried on those alone.
//!
//! Some features part the samples into groups in which they agree. The better the targets are foretold by the earlier ones
//! of their group, the fewer bits they take.

use grundy_core::{Meter, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::{BITS_FOR_A_UNIT, entropy, hash};
use crate::vocabulary::Feature;

/// Values are numbered in the order in which they come, and the numbers wrap round here.
const CODES: usize = 64;

/// What the targets of all the samples count for in a group, beside each of its own.
const PRIOR: f64 = 0.5;

/// The most features in a choice, and how many choices are grown side by side.
const DEPTH: usize = 4;
const WIDTH: usize = 2;

/// The bits that each unit of a feature's cost counts for. They are many, since among thousands of features some costly one
/// mixes what two plain ones tell.
const PRICE: f64 = 4.0 * BITS_FOR_A_UNIT;

/// A feature, or only its parity or its sign.
struct Reading {
    feature: usize,
    codes: Vec<u8>,
}

#[derive(Clone)]
struct Choice {
    features: Vec<usize>,
    groups: Vec<Vec<usize>>,
    bits: f64,
}

fn codes(values: impl Iterator<Item = i64>) -> Vec<u8> {
    let mut known = FxHashMap::default();
    let code = |value| {
        let next = (known.len() % CODES) as u8;
        *known.entry(value).or_insert(next)
    };
    values.map(code).collect()
}

/// The share of the samples that has each code.
fn shares(codes: &[u8]) -> [f64; CODES] {
    let mut shares = [0.0; CODES];
    codes.iter().for_each(|&code| shares[usize::from(code)] += 1.0 / codes.len() as f64);
    shares
}

fn readings(features: &[Feature]) -> Vec<Reading> {
    let mut order = Vec::from_iter(0..features.len());
    order.sort_by_key(|&feature| features[feature].cost);
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    for feature in order {
        for read in [|value| value, |value| value & 1, i64::signum] as [fn(i64) -> i64; 3] {
            let codes = codes(features[feature].values.iter().copied().map(read));
            if codes.contains(&1) && seen.insert(hash(codes.iter().map(|&code| u64::from(code) + 1))) {
                all.push(Reading { feature, codes });
            }
        }
    }
    all
}

struct Coder {
    targets: Vec<u8>,
    shares: [f64; CODES],
    /// For each code of a reading, how many samples of a group have had it so far, and how many of those each target.
    counts: Vec<(u16, [u16; CODES])>,
}

impl Coder {
    /// The bits of the targets, if a reading parts the groups further.
    fn bits(&mut self, groups: &[Vec<usize>], reading: &[u8]) -> f64 {
        let (mut bits, mut chance) = (0.0, 1.0_f64);
        for group in groups {
            for &sample in group {
                let (target, (all, each)) =
                    (usize::from(self.targets[sample]), &mut self.counts[usize::from(reading[sample])]);
                chance *= (f64::from(each[target]) + PRIOR * self.shares[target]) / (f64::from(*all) + PRIOR);
                (*all, each[target]) = (*all + 1, each[target] + 1);
                if chance < 1e-200 {
                    (bits, chance) = (bits - chance.log2(), 1.0);
                }
            }
            for &sample in group {
                let (all, each) = &mut self.counts[usize::from(reading[sample])];
                (*all, each[usize::from(self.targets[sample])]) = (0, 0);
            }
        }
        bits - chance.log2()
    }
}

impl Choice {
    fn with(&self, reading: &Reading, bits: f64) -> Choice {
        let parted = |group: &Vec<usize>| {
            let mut group = group.clone();
            group.sort_by_key(|&sample| reading.codes[sample]);
            Vec::from_iter(group.chunk_by(|&a, &b| reading.codes[a] == reading.codes[b]).map(<[_]>::to_vec))
        };
        let mut features = self.features.clone();
        features.extend(Some(reading.feature).filter(|new| !self.features.contains(new)));
        features.sort_unstable();
        Choice { features, groups: self.groups.iter().flat_map(parted).collect(), bits }
    }
}

/// The indices of the features of the best few choices, or none if no choice says much.
pub(super) fn telling(features: &[Feature], targets: &[i32], meter: &mut Meter) -> Result<Vec<usize>> {
    const MOST: usize = 5;
    let (readings, targets) = (readings(features), codes(targets.iter().map(|&target| target.into())));
    meter.add((features.len() * targets.len()) as u64)?;
    let alone = entropy(targets.iter().map(|&code| code.into()));
    let mut beam = vec![Choice { features: Vec::new(), groups: vec![(0..targets.len()).collect()], bits: alone }];
    let (mut coder, mut all) =
        (Coder { shares: shares(&targets), targets, counts: vec![(0, [0; CODES]); CODES] }, Vec::new());
    for depth in 0..DEPTH {
        let mut longer = Vec::new();
        for choice in &beam {
            meter.add((readings.len() * coder.targets.len() / 3) as u64)?;
            for reading in &readings {
                let others = choice.features.iter().filter(|&&it| it != reading.feature);
                let cost: u32 = others.chain([&reading.feature]).map(|&it| features[it].cost).sum();
                let bits = coder.bits(&choice.groups, &reading.codes) + PRICE * f64::from(cost);
                longer.push((bits, choice, reading));
            }
        }
        // A length or a field may say nothing until a second feature joins it, as in the parity of a sum.
        let is_a_start = |reading: &Reading| depth == 0 && features[reading.feature].cost == 1;
        longer.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut next, mut starts) = (Vec::<Choice>::new(), 0);
        for (bits, choice, reading) in longer {
            let is_wanted = next.len() < WIDTH || is_a_start(reading) && starts < 2;
            let Some(new) = is_wanted.then(|| choice.with(reading, bits)) else { continue };
            if new.groups.len() > choice.groups.len() && next.iter().all(|other| other.features != new.features) {
                starts += usize::from(is_a_start(reading));
                next.push(new);
            }
        }
        all.extend(next.iter().map(|choice| (choice.bits, choice.features.clone())));
        beam = next;
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut chosen = Vec::new();
    for feature in all.into_iter().take(3).filter(|it| it.0 < 0.75 * alone).flat_map(|it| it.1) {
        chosen.extend((chosen.len() < MOST && !chosen.contains(&feature)).then_some(feature));
    }
    Ok(chosen)
}
