//! A table of outcomes or scores, filled in an order in which every move leads to a cell that is ready.
//!
//! It also holds states that play never reaches, where the rules may fail. Such a cell, and any whose result rests on
//! one, is marked as unknown.

use bytemuck::{cast_slice, cast_slice_mut};
use grundy_core::{Budget, Result, zeroed_on_huge_pages};
use grundy_rules::ir::{ArithOp, CompareOp};

use super::grid::{Grid, MOVES_PER_STEP};
use super::window::{NO_MOVE, Range, Windows};
use crate::code::{Array, Routine, Writer};
use crate::nest::{Effect, Nest, Program};
use crate::terms::{Id, ONE, Terms, ZERO};

/// What a routine returns where a score needs wider cells.
const TOO_NARROW: i64 = 1;

/// The moves that one use of a window costs as much as.
const MOVES_PER_WINDOW: u64 = 32;

/// After this many moves of an outcome, it is worth a test whether one has won.
const MOVES_PER_TEST: usize = 8;

/// How a table would be filled.
pub struct Plan {
    grid: Grid,
    is_scoring: bool,
    /// The program's terms, and those of `here` and `ranges`.
    terms: Terms,
    /// The index of the first cell of the position that is being filled.
    here: Id,
    /// For each nest of each mover, its loop if a window serves for that.
    ranges: Vec<Vec<Option<Range>>>,
    most_moves: u64,
    /// The size of cell to start with.
    bytes: usize,
}

pub struct Sweep {
    grid: Grid,
    array: Array,
    cells: Vec<i64>,
}

/// Scores and gains are smaller than this in cells of so many bytes. An unknown cell holds -8 times as much, so that
/// a move to it is worth more than any score.
fn limit(bytes: usize) -> i64 {
    1 << (8 * bytes - 4).min(57)
}

impl Plan {
    pub fn new(program: &Program, is_scoring: bool) -> Option<Plan> {
        let (grid, mut terms) = (Grid::in_order_of_play(program)?, program.terms.clone());
        let size = |id: &Id| terms.range(*id).high.max(-terms.range(*id).low);
        let gains = program.all_nests().filter_map(Nest::as_move).map(|made| &made.gain);
        let gain = gains.chain(program.stuck.as_ref()?).map(size).max().unwrap_or(0);
        // Beside faults, a score that is too large could not be told from one that is unknown.
        let has_faults = program.all_nests().any(|nest| nest.effect == Effect::Fault);
        let largest = if is_scoring && has_faults { gain * grid.cells as i128 } else { gain };
        let bytes = [1, 2, 4, 8].into_iter().find(|&bytes| largest < limit(bytes).into())?;
        let here = terms.opaque();
        let mut of_mover = |(mover, nests): (usize, &Vec<Nest>)| {
            Vec::from_iter(nests.iter().map(|nest| Range::of(nest, mover, (&grid, here), &mut terms)))
        };
        let ranges = Vec::from_iter(program.nests.iter().enumerate().map(&mut of_mover));
        let most_moves = program.all_nests().zip(ranges.iter().flatten()).map(|(nest, range)| match range {
            Some(range) => MOVES_PER_WINDOW * outer_part(nest, range.outside).most_items(&terms),
            None => nest.most_items(&terms),
        });
        let most_moves = most_moves.fold(2, u64::saturating_add);
        Some(Plan { grid, is_scoring, terms, here, ranges, most_moves, bytes })
    }

    pub fn steps(&self) -> u64 {
        ((self.grid.cells / self.grid.movers) as u64).saturating_mul(self.most_moves) / MOVES_PER_STEP
    }

    pub fn memory(&self) -> usize {
        self.grid.cells * self.bytes
    }

    pub fn describe(&self) -> String {
        let windows = self.ranges.iter().flatten().flatten().count();
        format!("a table of {} cells, with sliding windows for {windows} of its loops", self.grid.cells)
    }

    /// `None` if its scores do not fit in words.
    pub fn fill(&self, program: &Program, budget: &Budget) -> Result<Option<Sweep>> {
        for bytes in [1, 2, 4, 8].into_iter().filter(|&bytes| bytes >= self.bytes) {
            budget.reserve(self.grid.cells * bytes)?;
            let (array, mut cells) =
                (Array { index: 1, bytes }, zeroed_on_huge_pages::<i64>((self.grid.cells * bytes).div_ceil(8)));
            let (routine, mut windows) = (self.write(program, array), Windows::default());
            let run = |frame: &mut [i64]| {
                let arrays = &mut [cast_slice_mut(frame), cast_slice_mut(&mut cells)];
                routine.run(arrays, &mut |function, arguments| windows.call(function, arguments)) == 0
            };
            if self.grid.each_stretch(program, self.most_moves, budget, run)? {
                return Ok(Some(Sweep { grid: self.grid.clone(), array, cells }));
            }
        }
        Ok(None)
    }

    fn write(&self, program: &Program, cells: Array) -> Routine {
        let mut terms = self.terms.clone();
        let mut writer = Writer::new(&mut terms, None);
        self.grid.write_row(&mut writer, |writer, here| {
            writer.bind(self.here, here);
            writer.when(program.exists, |writer| {
                (0..self.grid.movers).for_each(|mover| self.write_cell(program, mover, cells, writer))
            });
        });
        Routine::new(writer)
    }

    fn write_cell(&self, program: &Program, mover: usize, cells: Array, writer: &mut Writer<'_>) {
        let limit = limit(cells.bytes);
        let [none, unknown, too_good, highest, lowest] =
            [NO_MOVE, -8 * limit, 8 * limit, limit, -limit].map(|it| writer.terms.int(it));
        let has_faults = program.all_nests().any(|nest| nest.effect == Effect::Fault);
        let value = |writer: &mut Writer<'_>, again: bool, gain: Id, index: Id| {
            let next = writer.load(cells, index);
            let is_unknown =
                if again && has_faults { writer.terms.compare(CompareOp::Eq, next, unknown) } else { ZERO };
            let next = writer.terms.select(is_unknown, too_good, next);
            writer.terms.add_times(gain, if again { 1 } else { -1 }, next)
        };
        let (own, ranges, best) = (&program.nests[mover], &self.ranges[mover], writer.variable(none));
        let nests = own
            .iter()
            .zip(ranges)
            .map(|(nest, range)| outer_part(nest, range.as_ref().map_or(nest.steps.len(), |it| it.outside)));
        writer.scope(|writer, settled| {
            writer.nests(&Vec::from_iter(nests), &mut |writer, index| {
                let take = |writer: &mut Writer<'_>, value: Id| _ = writer.update(best, ArithOp::Max, value);
                match (&own[index].effect, &ranges[index]) {
                    (Effect::Fault, _) => {
                        writer.write(best, too_good);
                        return writer.jump(settled);
                    }
                    (&Effect::End(result), _) => {
                        let result = writer.terms.int(result);
                        take(writer, result);
                    }
                    (Effect::Go(made), Some(range)) => {
                        range.write(
                            2 * index + mover,
                            writer,
                            |writer, gain, index| value(writer, made.again, gain, index),
                            take,
                        );
                    }
                    (Effect::Go(made), None) => {
                        let next = self.grid.index_after(made, mover, self.here, writer.terms);
                        let value = value(writer, made.again, made.gain, next);
                        take(writer, value);
                    }
                }
                if !self.is_scoring && (own[index].has_loop() || index % MOVES_PER_TEST == MOVES_PER_TEST - 1) {
                    let best = writer.read(best);
                    let is_open = writer.terms.compare(CompareOp::Lt, best, ONE);
                    writer.jump_unless(is_open, settled);
                }
            });
        });
        let (found, stuck) = (writer.read(best), program.stuck.as_ref().map_or(ZERO, |results| results[mover]));
        let is_stuck = writer.terms.compare(CompareOp::Eq, found, none);
        writer.when(is_stuck, |writer| writer.write(best, stuck));
        if self.is_scoring || has_faults {
            let found = writer.read(best);
            let fits = writer.terms.is_between(lowest, found, highest);
            let overflows = writer.terms.not(fits);
            writer.when(
                overflows,
                |writer| if has_faults { writer.write(best, unknown) } else { writer.leave(TOO_NARROW) },
            );
        }
        let (index, found) = (writer.terms.offset(self.here, mover as i64), writer.read(best));
        writer.store(cells, index, found);
    }
}

fn outer_part(nest: &Nest, steps: usize) -> Nest {
    Nest { steps: nest.steps[..steps].to_vec(), effect: nest.effect.clone() }
}

impl Sweep {
    /// The result of a state that exists.
    pub fn result(&self, fields: &[i64], mover: usize) -> Option<i64> {
        let cell = self.array.read(cast_slice(&self.cells), self.grid.index(fields, mover));
        cell.filter(|cell| cell.abs() <= limit(self.array.bytes))
    }
}
