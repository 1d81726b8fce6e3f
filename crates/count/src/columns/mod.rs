//! Running the innermost range of a fold in machine words, a column of items at a time.
//!
//! An item that the words do not settle goes to the interpreter, in its turn. So the errors are the interpreter's, and
//! tables grow as they would under it.

mod program;
mod totals;

use std::ops::Range;

use dashu_int::ops::Abs;
use grundy_core::{Error, Int, Meter, Result};
use grundy_rules::ir::{ArithOp, Clause, FoldOp};
use grundy_rules::limits::MAX_LOOP;
use grundy_rules::{Oracle, Part, Type, Value, arithmetic};
use program::{COLUMN_BITS, word};
pub(crate) use totals::Totals;

use crate::backend::UNKNOWN;
use crate::loops::{Loop, Scope};
use crate::planner::Planner;
use crate::walk::into_int;

/// About how many operations on words make a step.
const WORDS_PER_STEP: u64 = 16;

/// What a range costs besides its whole columns.
const STEPS_PER_RANGE: u64 = 100;

/// Past this many totals, only those of long stretches are kept.
const MAX_KEPT: usize = 1 << 20;

type Take<'t> = &'t mut dyn FnMut(&[i64]) -> Result<()>;

/// A fold in progress.
struct Run<'r> {
    totals: &'r mut Totals,
    target: Loop<'r>,
    take: Option<Take<'r>>,
    meter: Meter,
    /// Whether the ends of the ranges, and the items that are handed over, have all fitted in words.
    fits: bool,
}

impl Run<'_> {
    fn fitting<T>(&mut self, words: Option<T>) -> Result<T> {
        self.fits = words.is_some();
        words.ok_or_else(|| Error::out_of_reach("it does not fit in words"))
    }

    fn is_decided(&self, total: &Int) -> bool {
        self.target.may_end_early && *total != self.totals.empty.into()
    }
}

/// The items of a range, if sums and differences of them fit in words.
fn in_words(range: &Value) -> Option<Range<i64>> {
    let Value::Range(ends) = range else { return None };
    let fitting = |end: &Int| i64::try_from(end).ok().filter(|end| end.unsigned_abs() < 1 << 61);
    Some(fitting(&ends.0)?..fitting(&ends.1)? + 1)
}

/// The greatest of each field, if the parts are of one kind and only their winners are needed.
fn corner_of_winners(lacking: &[(Part, bool)]) -> Option<Part> {
    let mut corner = lacking.first()?.0.clone();
    for (part, is_outcome) in lacking {
        (*is_outcome && part.kind == corner.kind).then_some(())?;
        corner = Part::of_ints(part.kind, corner.numbers().zip(part.numbers()).map(|(a, b)| a.max(b).clone()));
    }
    Some(corner)
}

impl Planner<'_> {
    /// Lends the totals of a fold, if it can run by columns. They are taken out meanwhile, since an item may start others.
    fn with_totals<T>(
        &mut self,
        op: Option<FoldOp>,
        target: Loop<'_>,
        work: impl FnOnce(&mut Self, &mut Totals) -> T,
    ) -> Option<T> {
        let key = (target.site, op);
        let mut totals = self.memory.totals.entry(key).or_insert_with(|| Totals::new(self.rules, op, target)).take()?;
        let result = work(self, &mut totals);
        self.memory.totals.insert(key, Some(totals));
        Some(result)
    }

    /// The steps that columns would take over a fold of so many rounds, with the tables that the rounds in `samples`
    /// lack. It is `u64::MAX` where no table would do, and `None` if the fold cannot run by columns.
    pub fn steps_by_columns(
        &mut self,
        op: Option<FoldOp>,
        target: Loop<'_>,
        rounds: u64,
        samples: &[Vec<Value>],
    ) -> Option<u64> {
        self.with_totals(op, target, |this, totals| {
            let Clause::For(slot, range) = &target.clauses[totals.innermost] else { unreachable!("it is a `for`") };
            let (mut rounds, mut lacking) = (rounds, Vec::new());
            if totals.innermost == 0 && !totals.covered.is_empty() && totals.program.is_entered(target.frame) {
                let items = this.evaluate(range, target.frame).ok().as_ref().and_then(in_words).unwrap_or(0..0);
                let shared = items.end.min(totals.covered.end) - items.start.max(totals.covered.start);
                rounds = rounds.saturating_sub(shared.max(0) as u64);
            }
            for frame in samples.iter().filter(|_| rounds > 0) {
                totals.enter(frame);
                totals.program.run(word(&frame[*slot]).min(i64::MAX - 2), 2, this.backend);
                lacking.extend(totals.program.lacking());
            }
            let steps = lacking.iter().map(|(part, _)| this.backend.table_steps(part).unwrap_or(u64::MAX));
            let mut tables = steps.max().unwrap_or(0);
            // A loop that may end early may never come near its last items.
            let corner = corner_of_winners(&lacking).filter(|_| !target.may_end_early);
            totals.corner_to_sieve = corner.filter(|corner| {
                this.backend.sieve_steps(corner, tables, rounds).inspect(|&steps| tables = steps).is_some()
            });
            (rounds.saturating_mul(totals.program.work()) / WORDS_PER_STEP + STEPS_PER_RANGE).saturating_add(tables)
        })
    }

    /// The number that a fold gives, or the value of a sum of positions. `None` leaves it to the interpreter.
    pub fn fold_by_columns(&mut self, op: FoldOp, target: Loop<'_>) -> Result<Option<Int>> {
        let may_be_empty = |total: &Int| matches!(op, FoldOp::Min | FoldOp::Max) && total.abs() == i64::MAX.into();
        Ok(self.run_columns(Some(op), target, None)?.filter(|total| !may_be_empty(total)))
    }

    /// Hands over the items of a loop in order, or the values of its positions. `None` leaves all to the interpreter.
    pub fn items_by_columns(&mut self, target: Loop<'_>, take: Take<'_>) -> Result<Option<()>> {
        Ok(self.run_columns(None, target, Some(&mut |items| take(items)))?.map(drop))
    }

    fn run_columns(&mut self, op: Option<FoldOp>, target: Loop<'_>, take: Option<Take<'_>>) -> Result<Option<Int>> {
        let fold = |this: &mut Self, totals: &mut Totals| {
            if let Some(corner) = totals.corner_to_sieve.take() {
                this.backend.sieve(&corner, totals.program.moving_field())?;
            }
            let ((outer, inner), mut total) = (target.clauses.split_at(totals.innermost), Int::from(totals.empty));
            let take = take.map(|take| take as Take<'_>);
            let mut run = Run { totals, target, take, meter: this.budget.meter(), fits: true };
            let walked = this.walk_question(outer, target.frame, None, &mut |this, frame, _| {
                let items = in_words(&this.evaluate_in(Scope::Question, inner[0].expr(), frame)?);
                let items =
                    run.fitting(items.filter(|it| target.may_end_early || it.end - it.start <= MAX_LOOP as i64))?;
                let own = this.range_total(&mut run, items, frame)?;
                total = this.combined(&run, &total, &own)?;
                Ok(false)
            });
            if run.fits { walked.map(|()| Some(total)) } else { Ok(None) }
        };
        self.with_totals(op, target, fold).unwrap_or(Ok(None))
    }

    fn combined(&self, run: &Run<'_>, total: &Int, more: &Int) -> Result<Int> {
        arithmetic(run.totals.combine, total, more).ok_or_else(|| self.too_large(run.target.item.span))
    }

    fn range_total(&mut self, run: &mut Run<'_>, items: Range<i64>, frame: &mut [Value]) -> Result<Int> {
        run.totals.enter(frame);
        let is_same = std::mem::replace(&mut run.totals.has_run, true);
        // The laws of a walk in progress are relied on only if it succeeds.
        let keeps = is_same && self.periods.is_empty() && !run.target.may_end_early && run.take.is_none();
        let (mut total, mut first) = (Int::from(run.totals.empty), items.start);
        while first < items.end && !run.is_decided(&total) {
            let bits = first.trailing_zeros().min((items.end - first).ilog2());
            let bits = if keeps { bits.max(COLUMN_BITS) } else { COLUMN_BITS };
            let end = ((first >> bits) + 1) << bits;
            let own = match keeps && end <= items.end {
                true => self.kept_total(run, first..end, frame)?,
                false => self.column_total(run, first..end.min(items.end), frame)?,
            };
            (total, first) = (self.combined(run, &total, &own)?, end);
        }
        let old = &mut run.totals.covered;
        if keeps && items.start <= old.end && old.start <= items.end {
            *old = old.start.min(items.start)..old.end.max(items.end);
        } else if keeps && items.end - items.start > old.end - old.start {
            *old = items;
        }
        Ok(total)
    }

    fn kept_total(&mut self, run: &mut Run<'_>, items: Range<i64>, frame: &mut [Value]) -> Result<Int> {
        if let Some(total) = run.totals.kept.get(&items) {
            return Ok(total.clone());
        }
        let (length, middle) = (items.end - items.start, items.start.midpoint(items.end));
        let total = if length <= 1 << COLUMN_BITS {
            self.column_total(run, items.clone(), frame)?
        } else {
            let low = self.kept_total(run, items.start..middle, frame)?;
            let high = self.kept_total(run, middle..items.end, frame)?;
            self.combined(run, &low, &high)?
        };
        if run.totals.kept.len() < MAX_KEPT || length >= 1 << (2 * COLUMN_BITS) {
            run.totals.kept.insert(items, total.clone());
        }
        Ok(total)
    }

    fn column_total(&mut self, run: &mut Run<'_>, items: Range<i64>, frame: &mut [Value]) -> Result<Int> {
        let (Totals { program, combine, empty, .. }, length) = (&mut *run.totals, (items.end - items.start) as usize);
        run.meter.add(10 + length as u64 * program.work() / WORDS_PER_STEP)?;
        let words = program.run(items.start, length, self.backend);
        if run.take.is_some() {
            let (mut words, left_out, mut kept) = (words.to_vec(), *empty, 0);
            for (index, item) in items.enumerate() {
                words[kept] = match words[index] {
                    UNKNOWN => match self.interpreted(run, item, frame)? {
                        Some(own) => run.fitting(i64::try_from(own).ok().filter(|&word| word != left_out))?,
                        None => left_out,
                    },
                    word => word,
                };
                kept += usize::from(words[kept] != left_out);
            }
            run.take.iter_mut().try_for_each(|take| take(&words[..kept]))?;
            return Ok(left_out.into());
        }
        if !words.contains(&UNKNOWN) {
            let words = words.iter().copied();
            return Ok(match combine {
                ArithOp::Add => words.map(i128::from).sum::<i128>().into(),
                ArithOp::Min => words.fold(*empty, i64::min).into(),
                ArithOp::Max => words.fold(*empty, i64::max).into(),
                _ => words.fold(0, |total, word| total ^ word).into(),
            });
        }
        let mut total = Int::from(*empty);
        for (item, word) in items.zip(words.to_vec()) {
            let own = if word == UNKNOWN { self.interpreted(run, item, frame)? } else { Some(word.into()) };
            total = self.combined(run, &total, &own.unwrap_or(run.totals.empty.into()))?;
            if run.is_decided(&total) {
                break;
            }
        }
        Ok(total)
    }

    /// One item, unless a condition leaves it out.
    fn interpreted(&mut self, run: &mut Run<'_>, item: i64, frame: &mut [Value]) -> Result<Option<Int>> {
        run.meter.add(10)?;
        for clause in &run.target.clauses[run.totals.innermost..] {
            match clause {
                Clause::For(slot, _) => frame[*slot] = Value::Int(item.into()),
                Clause::Let(slot, value) => frame[*slot] = self.evaluate_in(Scope::Question, value, frame)?,
                Clause::If(test) if self.evaluate_in(Scope::Question, test, frame)? == Value::Bool(true) => {}
                Clause::If(_) => return Ok(None),
            }
        }
        match self.rules.impartial().filter(|_| run.target.item.ty == Type::POSITION) {
            Some(impartial) => self.existing(run.target.item, frame).and_then(|parts| self.value(impartial, &parts)),
            None => match self.evaluate_in(Scope::Question, run.target.item, frame)? {
                Value::Bool(truth) => Ok(u8::from(truth).into()),
                number => Ok(into_int(number)),
            },
        }
        .map(Some)
    }
}
