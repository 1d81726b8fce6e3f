//! A cell for every state of a shape, and the order in which cells are filled.

use grundy_core::{Budget, Result};

use crate::code::Writer;
use crate::nest::{Move, Program};
use crate::terms::{Id, Terms};

/// The words of the frame of a routine that runs along a row: how many states, the work done, and the first's fields.
pub const COUNT: usize = 0;
pub const WORK: usize = 1;
pub const FIELDS: usize = 2;

/// About how many moves a routine goes through in a step of the budget.
pub const MOVES_PER_STEP: u64 = 10;

/// The most moves of one call, which cannot be interrupted.
const MOST_MOVES: u64 = 1 << 22;

/// The cells of the movers of a position are side by side, and the indices ascend in the order of filling.
#[derive(Clone)]
pub struct Grid {
    pub ranges: Vec<(i64, i64)>,
    /// The fields, the one that changes fastest first.
    axes: Vec<usize>,
    /// What one more in each field adds to an index.
    strides: Vec<i64>,
    pub movers: usize,
    pub cells: usize,
}

impl Grid {
    /// `axes` are the fields, slowest first, each with whether it ascends.
    fn new(program: &Program, axes: Vec<(usize, bool)>) -> Option<Grid> {
        let (ranges, movers) = (program.terms.fields.clone(), program.nests.len());
        let (mut strides, mut cells) = (vec![0; ranges.len()], movers as i64);
        for &(field, ascends) in axes.iter().rev() {
            strides[field] = if ascends { cells } else { -cells };
            cells = cells.checked_mul(ranges[field].1 - ranges[field].0 + 1).filter(|&cells| cells < 1 << 40)?;
        }
        let axes = Vec::from_iter(
            axes.into_iter().rev().map(|axis| axis.0).filter(|&field| ranges[field].0 < ranges[field].1),
        );
        (!axes.is_empty()).then_some(Grid { ranges, axes, strides, movers, cells: cells as usize })
    }

    pub fn in_any_order(program: &Program) -> Option<Grid> {
        Grid::new(program, (0..program.terms.fields.len()).map(|field| (field, true)).collect())
    }

    /// An order in which every move leads to an earlier position, if the ranges of the changes show one.
    pub fn in_order_of_play(program: &Program) -> Option<Grid> {
        Grid::in_any_order(program)?;
        let (mut terms, mut changes) = (program.terms.clone(), Vec::new());
        for (nest, made) in program.all_nests().filter_map(|nest| Some((nest, nest.as_move()?))) {
            let facts = nest.facts(&mut terms, program.exists);
            changes
                .push(Vec::from_iter(made.changes(&mut terms).into_iter().map(|change| facts.bounds(&terms, change))));
        }
        let (mut axes, mut left) = (Vec::new(), Vec::from_iter(0..terms.fields.len()));
        while !changes.is_empty() {
            let signed = |field: usize, ascends: bool, change: &Vec<(i64, i64)>| {
                if ascends { -change[field].1 } else { change[field].0 }
            };
            let candidates = left.iter().flat_map(|&field| [(field, true), (field, false)]);
            let (field, ascends) = candidates
                .into_iter()
                .find(|&(field, ascends)| changes.iter().all(|it| signed(field, ascends, it) >= 0))?;
            changes.retain(|change| signed(field, ascends, change) == 0);
            left.retain(|&other| other != field);
            axes.push((field, ascends));
        }
        axes.extend(left.into_iter().map(|field| (field, true)));
        Grid::new(program, axes)
    }

    fn first(&self, field: usize) -> i64 {
        if self.strides[field] > 0 { self.ranges[field].0 } else { self.ranges[field].1 }
    }

    pub fn index(&self, fields: &[i64], mover: usize) -> usize {
        self.axes
            .iter()
            .map(|&field| ((fields[field] - self.first(field)) * self.strides[field]) as usize)
            .sum::<usize>()
            + mover
    }

    /// The reverse of [`Grid::index`].
    pub fn read_fields(&self, index: usize, fields: &mut [i64]) -> usize {
        let mut rest = (index / self.movers) as i64;
        fields.iter_mut().zip(&self.ranges).for_each(|(field, range)| *field = range.0);
        for &field in &self.axes {
            let size = self.ranges[field].1 - self.ranges[field].0 + 1;
            (fields[field], rest) = (self.first(field) + self.strides[field].signum() * (rest % size), rest / size);
        }
        index % self.movers
    }

    /// The index of a position's first cell.
    pub fn index_of(&self, fields: &[Id], terms: &mut Terms) -> Id {
        self.axes.iter().fold(crate::terms::ZERO, |index, &field| {
            let place = terms.offset(fields[field], -self.first(field));
            terms.add_times(index, self.strides[field], place)
        })
    }

    /// The index of the state after a move, where `here` is that of the position's first cell.
    pub fn index_after(&self, made: &Move, mover: usize, here: Id, terms: &mut Terms) -> Id {
        let next = terms.offset(here, if made.again { mover } else { self.movers - 1 - mover } as i64);
        made.changes(terms)
            .into_iter()
            .zip(&self.strides)
            .fold(next, |index, (change, &stride)| terms.add_times(index, stride, change))
    }

    /// Writes a loop over the positions of a stretch of a row. The body is given the index of their first cell.
    pub fn write_row(&self, writer: &mut Writer<'_>, body: impl FnOnce(&mut Writer<'_>, Id)) {
        let first = Vec::from_iter((0..self.ranges.len()).map(|field| writer.argument(FIELDS + field)));
        let (count, step, inner) = (writer.argument(COUNT), writer.terms.opaque(), self.axes[0]);
        let (start, last) = (self.index_of(&first, writer.terms), writer.terms.offset(count, -1));
        let start = writer.fixed(start);
        writer.repeat(step, crate::terms::ZERO, last, |writer| {
            for (field, &value) in first.iter().enumerate() {
                let value =
                    writer.terms.add_times(value, if field == inner { self.strides[field].signum() } else { 0 }, step);
                let field = writer.terms.field(field);
                writer.bind(field, value);
            }
            let here = writer.terms.add_times(start, self.movers as i64, step);
            let here = writer.fixed(here);
            body(writer, here);
        });
        let work = writer.work();
        writer.set_result(WORK, work);
    }

    /// Hands each stretch of each row to `run` as a frame, in order, until that returns false. Says whether it never did.
    pub fn each_stretch(
        &self,
        program: &Program,
        most_moves: u64,
        budget: &Budget,
        mut run: impl FnMut(&mut [i64]) -> bool,
    ) -> Result<bool> {
        let (mut frame, mut meter, inner) = (vec![0; FIELDS + self.ranges.len()], budget.meter(), self.axes[0]);
        let (row, nests) =
            ((self.ranges[inner].1 - self.ranges[inner].0 + 1) as usize, program.all_nests().count() as u64);
        // The first stretches are short, since a routine starts out interpreted.
        let (mut done, mut longest, mut reported) = (0, 1, 0);
        while done * self.movers < self.cells {
            let count = (row - done % row).min(longest);
            self.read_fields(done * self.movers, &mut frame[FIELDS..]);
            frame[COUNT] = count as i64;
            if !run(&mut frame) {
                return Ok(false);
            }
            let moves = frame[WORK] as u64 + count as u64 * nests;
            meter.add(5 + moves / MOVES_PER_STEP)?;
            (done, longest, reported) =
                (done + count, (2 * longest).min((MOST_MOVES / most_moves).max(1) as usize), reported + moves);
            if reported > MOST_MOVES {
                budget.progress("positions", done as u64, Some((self.cells / self.movers) as u64));
                reported = 0;
            }
        }
        Ok(true)
    }
}
