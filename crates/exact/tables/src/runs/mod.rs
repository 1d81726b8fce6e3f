//! Values that stay the same over long runs, as where every move takes a good share of the heap.
//!
//! The rules are run on a whole interval of heaps at once. If all of those heaps have options in the same earlier runs,
//! they have the same value. So a few thousand steps reach 10^18, and nothing is guessed.

mod bounds;

use grundy_core::{Meter, MexSet, Result};
use grundy_rules::ir::{CompareOp, KindId};
use grundy_rules::{Part, Position, RuleMove};

use self::bounds::{Bounds, compare};
use crate::MovesTo;
use crate::parts::SmallPart;
use crate::plan::{Method, Plan, Shape};
use crate::program::{List, Nest, Program, Programs, Step, Term, WordInterval};

/// The method is given up once it has found this many runs, or tried this many intervals, for each bit of the heap.
const RUNS_PER_BIT: usize = 24;
const TRIES_PER_BIT: usize = 4000;

/// The steps of a budget that running one rule on one interval takes.
const STEPS_PER_TRY: u64 = 30;

/// The values of the heaps below some size, for a kind with one field that moves only to itself.
#[derive(Debug, Default)]
pub struct Runs {
    /// The first heap of each run, and its value.
    runs: Vec<(i64, u32)>,
    /// The first heap whose value is not known.
    end: i64,
    tries: usize,
    is_hopeless: bool,
}

/// The moves by one plan, ready to be run on intervals.
struct Way<'p> {
    nest: &'p Nest,
    /// If its last step is a loop through a window: the least and the greatest heap that it leaves.
    window: Option<[Term; 2]>,
}

impl Runs {
    pub fn value(&self, part: &SmallPart) -> Option<u64> {
        let heap = i64::try_from(*part.fields.first()?).ok().filter(|&heap| heap < self.end)?;
        self.run_of(WordInterval::point(heap)).map(|run| self.runs[run].1.into())
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    /// Whether it has been given up.
    pub fn is_hopeless(&self) -> bool {
        self.is_hopeless
    }

    /// The run that holds all of these heaps.
    fn run_of(&self, heaps: WordInterval) -> Option<usize> {
        let run = self.runs.partition_point(|&(first, _)| i128::from(first) <= heaps.low).checked_sub(1)?;
        (heaps.high < self.runs.get(run + 1).map_or(self.end, |next| next.0).into()).then_some(run)
    }

    /// Works out the values up to `last`, or as far as they come in long runs.
    pub fn extend_to(&mut self, last: i64, programs: &Programs, kind: KindId, meter: &mut Meter) -> Result<()> {
        let Some((program, ways)) = (!self.is_hopeless).then(|| ways_of(programs, kind)).flatten() else {
            self.is_hopeless = true;
            return Ok(());
        };
        let (mut bounds, mut seen) = (Bounds(vec![WordInterval::ANY; program.vars]), MexSet::default());
        let mut stride = 1i64;
        while self.end <= last && !self.is_hopeless {
            meter.add(STEPS_PER_TRY * ways.len() as u64)?;
            let end = self.end.saturating_add(stride);
            bounds.0[0] = WordInterval::new(self.end.into(), (end - 1).into());
            let is_uniform = ways.iter().try_for_each(|way| self.add_options(way, &mut bounds, &mut seen)).is_some();
            let value = seen.take_mex() as u32;
            if is_uniform {
                self.runs.extend(self.runs.last().is_none_or(|run| run.1 != value).then_some((self.end, value)));
                self.end = end;
            }
            stride = if is_uniform { stride.saturating_mul(2) } else { stride / 2 };
            self.tries += 1;
            let bits = self.end.max(2).ilog2() as usize;
            self.is_hopeless = stride == 0
                || self.end == i64::MAX
                || self.runs.len() > RUNS_PER_BIT * bits
                || self.tries > TRIES_PER_BIT * bits;
        }
        Ok(())
    }

    /// Adds the values that the moves leave, if those are the same for all heaps within the bounds.
    fn add_options(&self, Way { nest, window }: &Way<'_>, bounds: &mut Bounds, seen: &mut MexSet) -> Option<()> {
        let (Some([least, greatest]), [outer @ .., Step::For(_, low, high)]) = (window, &nest.steps[..]) else {
            self.value_left(&nest.steps, nest, bounds, &mut Vec::new())?.inspect(|&value| seen.insert(value.into()));
            return Some(());
        };
        if !bounds.passes(outer)? {
            return Some(());
        }
        // The ends of the window are simplified, and may have lost a term that fails.
        bounds.range(low).and(bounds.range(high))?;
        let (least, greatest) = (bounds.range(least)?, bounds.range(greatest)?);
        let least = WordInterval::new(least.low.max(0), least.high.max(0));
        if compare(CompareOp::Le, least, greatest)? {
            self.runs[self.run_of(least)?..=self.run_of(greatest)?].iter().for_each(|run| seen.insert(run.1.into()));
        }
        Some(())
    }

    /// The value that the target leaves after steps that have no loop, or `Some(None)` if there is no such move.
    fn value_left(
        &self,
        steps: &[Step],
        nest: &Nest,
        bounds: &mut Bounds,
        parts: &mut Vec<(WordInterval, u64)>,
    ) -> Option<Option<u32>> {
        parts.clear();
        if !bounds.passes(steps)? {
            return Some(None);
        }
        bounds.gather(&nest.target, 1, parts)?;
        if parts.iter().any(|(heaps, _)| heaps.high < 0) {
            return Some(None);
        }
        let value =
            |&(heaps, copies): &(WordInterval, u64)| Some(self.runs[self.run_of(heaps)?].1 * (copies % 2) as u32);
        parts.iter().try_fold(0, |total, part| Some(total ^ value(part)?)).map(Some)
    }

    /// The moves of a heap whose value is known that leave `target`. A loop is halved until each piece is uniform.
    pub fn moves_to(&self, heap: u64, target: u64, limit: usize, program: &Program, kind: KindId) -> Option<MovesTo> {
        let (mut bounds, mut parts) = (Bounds(vec![WordInterval::ANY; program.vars + 1]), Vec::new());
        let (mut found, mut tries) = (MovesTo::default(), TRIES_PER_BIT * 64);
        bounds.0[0] = WordInterval::point(heap as i64);
        for nest in &program.moves {
            let at = nest.steps.iter().position(Step::is_loop).unwrap_or(nest.steps.len());
            if !bounds.passes(&nest.steps[..at])? {
                continue;
            }
            let (var, mut pending, body) = match &nest.steps[at..] {
                [] => (program.vars, vec![(0, 0)], &[][..]),
                [Step::For(var, low, high), body @ ..] => {
                    (*var, vec![(bounds.range(low)?.as_point()?, bounds.range(high)?.as_point()?)], body)
                }
                [Step::Each(var, List::Const(items)), body @ ..] => {
                    (*var, items.iter().rev().map(|&item| (item, item)).collect(), body)
                }
                _ => return None,
            };
            pending.retain(|(low, high)| low <= high);
            while let Some((low, high)) = pending.pop() {
                tries = tries.checked_sub(1)?;
                bounds.0[var] = WordInterval::new(low.into(), high.into());
                let is_hit = self.value_left(body, nest, &mut bounds, &mut parts);
                let is_hit = is_hit.map(|value| value.map(u64::from) == Some(target));
                let is_listed = found.first.len() < limit;
                if low < high && is_hit.is_none_or(|is_hit| is_hit && is_listed) {
                    let middle = low + (high.abs_diff(low) / 2) as i64;
                    pending.extend([(middle + 1, high), (low, middle)]);
                } else if is_hit? {
                    found.count = found.count.checked_add(high.abs_diff(low))?.checked_add(1)?;
                    if is_listed {
                        found.first.push(RuleMove { rule: nest.rule, result: position_of(kind, &parts)? });
                    }
                }
            }
        }
        Some(found)
    }
}

/// The ways of a kind's plans, if it has one field, exists at every size and moves only to itself.
fn ways_of(programs: &Programs, kind: KindId) -> Option<(&Program, Vec<Way<'_>>)> {
    let program = programs.program(kind).filter(|program| program.fields == 1)?;
    let is_closed = program.moves.iter().flat_map(|nest| nest.target.kinds()).all(|other| other == kind);
    (is_closed && programs.rules().kinds()[kind].condition.is_none()).then_some(())?;
    Some((program, program.plans.iter().map(Way::of).collect()))
}

impl Way<'_> {
    fn of(Plan { nest, method }: &Plan) -> Way<'_> {
        let window = match (method, nest.steps.last()) {
            (Method::Kernel(kernel), Some(Step::For(_, low, high))) if kernel.shape == Shape::Line => {
                let heap = &kernel.movers[0].fields[0];
                let ends = if heap.slope > 0 { [low, high] } else { [high, low] };
                (heap.slope.abs() == 1).then(|| ends.map(|end| heap.at(end)))
            }
            _ => None,
        };
        Way { nest, window }
    }
}

fn position_of(kind: KindId, parts: &[(WordInterval, u64)]) -> Option<Position> {
    let term = |&(heap, copies): &(WordInterval, u64)| Some((Part::of_ints(kind, [heap.as_point()?]), copies.into()));
    Some(Position { terms: parts.iter().map(term).collect::<Option<_>>()? })
}
