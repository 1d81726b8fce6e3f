//! Scales from the least to the limits, and what a case has cost at each.

use crate::draft::Scale;

/// Close together at first, where one more item can make a search ten times as long.
const CAPS: [u64; 32] = [
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    12,
    16,
    20,
    25,
    32,
    50,
    70,
    100,
    200,
    500,
    1_000,
    2_000,
    5_000,
    10_000,
    30_000,
    100_000,
    300_000,
    1_000_000,
    10_000_000,
    100_000_000,
    1 << 30,
    1 << 40,
    1 << 53,
];

/// What grows along a ladder. Where a problem's limits are out of reach, one of the last two often is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ray {
    Both,
    Sizes,
    Values,
}

pub(super) struct Ladder(Vec<Rung>);

struct Rung {
    scale: Scale,
    answered: u64,
    /// The steps of all tries but the first that was answered, which may have paid for a table or a law.
    steps: u64,
    /// The most steps that were not enough.
    too_few: u64,
}

impl Ladder {
    /// It is given the greatest bound of a size and of another number. No rung is below `floor`.
    pub fn new(ray: Ray, (sizes, values): (u64, u64), floor: Scale) -> Ladder {
        let (scale, widest): (fn(u64) -> Scale, u64) = match ray {
            Ray::Sizes if sizes > 8 && values > 8 => (|cap| Scale { sizes: cap, values: 2 }, sizes),
            Ray::Values if sizes > 3 && values > 8 => (|cap| Scale { sizes: cap.min(2), values: cap }, values),
            _ => (|cap| Scale { sizes: cap, values: cap.saturating_mul(2) }, sizes.max(values.div_ceil(2))),
        };
        let scales = CAPS.into_iter().take_while(|&cap| cap < widest.max(2)).chain([u64::MAX]).map(scale);
        let raised = |it: Scale| Scale { sizes: it.sizes.max(floor.sizes), values: it.values.max(floor.values) };
        let mut scales = Vec::from_iter(scales.map(raised));
        scales.dedup();
        Ladder(scales.into_iter().map(|scale| Rung { scale, answered: 0, steps: 0, too_few: 0 }).collect())
    }

    pub fn top(&self) -> usize {
        self.0.len() - 1
    }

    pub fn scale(&self, rung: usize) -> Scale {
        self.0[rung].scale
    }

    pub fn is_tried(&self, rung: usize) -> bool {
        self.0[rung].answered > 0 || self.0[rung].too_few > 0
    }

    pub fn record_answer(&mut self, rung: usize, steps: u64) {
        let rung = &mut self.0[rung];
        rung.steps += if rung.answered > 0 { steps } else { 0 };
        rung.answered += 1;
    }

    pub fn record_failure(&mut self, rung: usize, steps: u64, allowed: u64) {
        let rung = &mut self.0[rung];
        (rung.steps, rung.too_few) = (rung.steps + steps, rung.too_few.max(allowed));
    }

    /// The steps that an answer is expected to take, which for a rung that is untried is none.
    fn cost(&self, rung: usize) -> u64 {
        match &self.0[rung] {
            Rung { answered: 0, too_few, .. } => too_few.saturating_mul(3),
            Rung { answered, steps, .. } => steps / (answered - 1).max(1),
        }
    }

    /// The highest rung up to `wanted` that is known to take no more than `steps`, or else the lowest.
    pub fn safe(&self, wanted: usize, steps: u64) -> usize {
        (0..=wanted).rev().find(|&rung| self.0[rung].answered > 0 && self.cost(rung) <= steps).unwrap_or(0)
    }

    /// `wanted`, unless a rung on the way there takes more than `steps`; and then the one halfway to that.
    pub fn promising(&self, wanted: usize, steps: u64) -> usize {
        let safe = self.safe(wanted, steps);
        (safe + 1..=wanted).find(|&rung| self.cost(rung) > steps).map_or(wanted, |blocked| (safe + blocked) / 2)
    }
}
