//! Laws that depend on the fields only through one expression, such as `a + b` or `trailing_zeros(n)`.

use grundy_core::Result;
use grundy_kernel::{About, Term};
use grundy_rules::ir::{ArithOp, CompareOp};
use rustc_hash::FxHashMap;

use super::bank::Column;
use super::combine::Target;
use super::data::Point;
use super::search::{Best, Fitter, Region};
use super::sequence::Sequences;
use super::tidy::Tidy;

/// How many expressions that do fix the target are followed up.
const MOST_ATTEMPTS: usize = 12;

/// So few points are a finite corner of the game, where any table will do.
const CORNER: usize = 16;

impl Fitter<'_> {
    /// Offers `f(e)` for expressions `e` of the bank that fix the target, where `f` is the law of a sequence.
    pub(super) fn features(&mut self, goal: &Target<'_>, region: &Region<'_>, best: &mut Best) -> Result<()> {
        let mut attempts = 0;
        for (index, column) in goal.bank.columns.iter().enumerate() {
            if attempts == MOST_ATTEMPTS || goal.bank.entries[index].size + 1 >= best.plan.limit {
                break;
            }
            self.meter.add(8)?;
            if !may_fix(column, &goal.targets) {
                continue;
            }
            let feature = goal.bank.term(index);
            if let Some(sequence) = self.along(&feature, &region.interior)? {
                attempts += 1;
                self.through(&feature, sequence, region, best)?;
            }
        }
        Ok(())
    }

    /// Offers a function of the feature, given its values in the interior.
    pub(super) fn through(
        &mut self,
        feature: &Term,
        inside: Vec<(i64, i64)>,
        region: &Region<'_>,
        best: &mut Best,
    ) -> Result<()> {
        // The margin adds values of the feature, where it does not contradict the interior.
        let whole = self.along(feature, region.points)?.filter(|whole| whole.len() > inside.len());
        for sequence in whole.into_iter().chain([inside]) {
            let mut laws = Vec::from_iter(self.sequences().law(&sequence)?);
            if is_bounded(feature, sequence.len()) || region.points.len() <= CORNER {
                laws.push(self.sequences().table(&sequence)?);
            }
            for law in laws {
                best.offer(self.complete(law.substituted(&|_| feature.clone()), region, best.plan)?);
            }
        }
        Ok(())
    }

    /// The targets as a sequence in the feature, if it is defined and fixes them.
    pub(super) fn along(&mut self, feature: &Term, points: &[Point]) -> Result<Option<Vec<(i64, i64)>>> {
        let mut targets = FxHashMap::default();
        let mut agrees = |&point: &Point| {
            let value = self.data.value(feature, point);
            value.is_some_and(|value| *targets.entry(value).or_insert(point.target) == point.target)
        };
        let agreeing = points.iter().take_while(|point| agrees(point)).count();
        self.charge(feature, agreeing + 10)?;
        let mut sequence: Vec<_> = targets.into_iter().collect();
        sequence.sort_unstable();
        Ok((agreeing == points.len()).then_some(sequence))
    }

    /// Offers `v == f(u)`, where the losing positions are rare and lie on a curve, as in Wythoff's game.
    pub(super) fn curves(&mut self, region: &Region<'_>, best: &mut Best) -> Result<()> {
        let losing: Vec<Point> = region.interior.iter().copied().filter(|point| point.target == 1).collect();
        if self.subject.about() != About::Outcome
            || region.varying.len() < 2
            || losing.len() * 8 > region.interior.len()
        {
            return Ok(());
        }
        let landmarks = self.landmarks(&region.varying);
        for (u, v) in landmarks.iter().flat_map(|u| landmarks.iter().map(move |v| (u, v))).filter(|(u, v)| u != v) {
            let height = |&point: &Point| Some(Point { target: self.data.value(v, point)?, ..point });
            let Some(heights) = losing.iter().map(height).collect::<Option<Vec<_>>>() else { continue };
            let Some(curve) = self.along(u, &heights)? else { continue };
            if let Some(law) = (Sequences { about: About::Value, meter: &mut self.meter }).law(&curve)? {
                let on_curve = v.clone().compare(CompareOp::Eq, law.substituted(&|_| u.clone()));
                best.offer(self.complete(on_curve, region, best.plan)?);
            }
        }
        Ok(())
    }
}

/// Whether the column repeats some values, and never with two different targets.
fn may_fix(column: &Column, targets: &Column) -> bool {
    const LEAST_REPEATS: u32 = 5;
    let mut seen = [(i32::MIN, 0); 128];
    let mut repeats = 0;
    for (&value, &target) in column.iter().zip(targets) {
        let slot = &mut seen[(value as u32).wrapping_mul(0x9E37_79B9) as usize >> 25];
        if slot.0 == value && slot.1 != target {
            return false;
        }
        repeats += u32::from(slot.0 == value);
        *slot = (value, target);
    }
    repeats >= LEAST_REPEATS
}

/// Whether a feature that has shown this many values is likely to have no others.
fn is_bounded(feature: &Term, values: usize) -> bool {
    match feature {
        Term::Int(_) => true,
        Term::Earlier(..) => values <= 8,
        Term::Arith(ArithOp::Mod | ArithOp::BitAnd | ArithOp::Min, _, right) if right.as_i64().is_some() => true,
        Term::Arith(_, left, right) => is_bounded(left, values) && is_bounded(right, values),
        _ => false,
    }
}
