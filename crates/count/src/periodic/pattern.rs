//! The period of what varies along a range, and the breaks between which it holds.
//!
//! Over an inner range, the breaks are bands in the plane of the two names. Between the places where bands cross,
//! a sum over the inner range is a polynomial of one more degree in each residue class of the outer name.

use grundy_core::Int;

use super::line::{Line, lcm};

/// The most bands over one inner range. Every two of them make a break.
const MAX_BANDS: usize = 64;

pub(super) struct Pattern {
    period: Int,
    /// Stretches, both ends included, on which nothing is claimed and across which anything may change.
    breaks: Vec<(Int, Int)>,
    /// The degree of the polynomial that the rounds under one item add up to, within a residue class.
    pub degree: usize,
    /// About how many rounds one item holds.
    pub rounds: Int,
    inner: Option<InnerRange>,
}

struct InnerRange {
    period: Int,
    /// The two edges of each break, as lines that give y.
    bands: Vec<[Line; 2]>,
    /// The rounds that were counted before it.
    rounds: Int,
}

/// Items, both ends included, along which a period holds.
pub(super) struct Stretch {
    pub first: Int,
    pub last: Int,
    pub period: Int,
}

impl Stretch {
    /// The end of the items that settle a polynomial of this degree in each residue class.
    pub fn last_sample(&self, degree: usize) -> Int {
        (&self.first + &self.period * (degree + 1) - Int::ONE).min(self.last.clone())
    }
}

impl Pattern {
    pub fn new() -> Pattern {
        Pattern { period: Int::ONE, breaks: Vec::new(), degree: 0, rounds: Int::ZERO, inner: None }
    }

    /// Cuts `low..=high` at the breaks.
    pub fn stretches(&mut self, low: &Int, high: &Int) -> Vec<Stretch> {
        self.breaks.sort_unstable();
        let (mut stretches, mut next) = (Vec::new(), low.clone());
        for (first, last) in self.breaks.drain(..).chain([(high + 1, high + 1)]) {
            for (end, is_regular) in [(first - Int::ONE, true), (last, false)] {
                let last = end.min(high.clone());
                if last >= next {
                    let period = if is_regular { self.period.clone() } else { &last - &next + 1 };
                    stretches.push(Stretch { first: std::mem::replace(&mut next, &last + 1), last, period });
                }
            }
        }
        stretches
    }

    /// Makes the remainder of a line by a positive `modulus` periodic.
    pub fn repeat(&mut self, line: &Line, modulus: &Int) {
        let [outer, inner] = line.periods_modulo(modulus);
        self.period = lcm(&self.period, &outer);
        if let Some(range) = &mut self.inner {
            range.period = lcm(&range.period, &inner);
        }
    }

    /// Breaks where a line is from 0 to `top`.
    pub fn break_at(&mut self, line: &Line, top: &Int) {
        let edges = [line.clone(), line.minus(&Line::flat(top.clone()))];
        match (edges.each_ref().map(Line::solved_for_inner), &mut self.inner) {
            ([Some(first), Some(second)], Some(range)) => range.bands.push([first, second]),
            _ => self.break_around(edges.iter()),
        }
    }

    /// Breaks from the first root of some parallel lines to the last.
    fn break_around<'l>(&mut self, lines: impl Iterator<Item = &'l Line>) {
        let roots: Vec<Int> = lines.filter_map(Line::root).collect();
        self.breaks.extend(roots.iter().min().zip(roots.iter().max()).map(|(first, last)| (first - 1, last + 1)));
    }

    /// Starts an inner range, whose ends are among these lines. There can be only one at a time.
    pub fn enter<'l>(&mut self, ends: impl Iterator<Item = &'l Line>) -> Option<()> {
        if self.inner.is_some() {
            return None;
        }
        let bands = ends.map(|end| [end.clone(), end.clone()]).collect();
        self.inner = Some(InnerRange { period: Int::ONE, bands, rounds: std::mem::take(&mut self.rounds) });
        Some(())
    }

    /// Ends the inner range, and carries its period and its breaks over to the outer one.
    pub fn leave(&mut self) -> Option<()> {
        let InnerRange { period, mut bands, rounds } = self.inner.take()?;
        bands.sort_unstable();
        bands.dedup();
        if bands.len() > MAX_BANDS {
            return None;
        }
        let mut items = period.clone();
        for (index, band) in bands.iter().enumerate() {
            self.repeat(&band[0], &period);
            for other in &bands[..index] {
                let gaps = band.each_ref().map(|edge| other.each_ref().map(|theirs| edge.minus(theirs)));
                self.break_around(gaps.iter().flatten());
            }
            let width = band[0].minus(&band[1]);
            items = items.max(&width.start * width.start.signum() / width.over + &period);
        }
        self.rounds = rounds + &self.rounds * items;
        Some(())
    }
}

/// The weights on the first values of any polynomial of this degree that give the sum of its first `members` values.
///
/// By Newton's series, that sum is the sum over j of C(members, j + 1) times the j-th forward difference.
pub(super) fn summation_weights(members: &Int, degree: usize) -> Vec<Int> {
    let (mut weights, mut times) = (vec![Int::ZERO; degree + 1], Int::ONE);
    for order in 0..=degree {
        times = times * (members - order) / (order + 1);
        let mut term = times.clone();
        for index in (0..=order).rev() {
            weights[index] += &term;
            term = -term * index / (order - index + 1);
        }
    }
    weights
}
