//! The best of a range of moves, by a sliding window.
//!
//! Where a loop's moves lead to evenly spaced cells, and what each gains depends only on where it leads, the best move
//! is a maximum over a stretch of a line. Stretches that move forward along their line, or only grow backward, cost
//! O(1) each on average. Any other is still right, and costs its length.

use std::collections::VecDeque;

use grundy_rules::ir::{ArithOp, CompareOp};

use super::grid::Grid;
use crate::code::Writer;
use crate::nest::{Nest, Step};
use crate::terms::{Id, Substitution, Term, Terms, ZERO};

/// A shorter loop is as soon run.
const SHORTEST: u64 = if cfg!(test) { 3 } else { 48 };

/// The most lines of one loop.
const MOST_LINES: i64 = 1 << 22;

/// So much of a gain, with any cell added, stays above [`NO_MOVE`].
const LARGEST_SHARE: i128 = 1 << 60;

/// The functions of the host.
const OPEN: usize = 0;
const PUSH: usize = 1;
const BEST: usize = 2;

/// The best of no moves.
pub const NO_MOVE: i64 = -1 << 62;

/// The last loop of a nest, over the places along a line.
pub struct Range {
    /// How many steps of the nest lie outside it.
    pub outside: usize,
    place: Id,
    ends: [Id; 2],
    /// Whether the fields that do not vary along it lie in the table.
    is_in_table: Id,
    /// The index of the cell at place 0, and what each place adds to that.
    origin: Id,
    stride: i64,
    /// These two depend only on the cell.
    is_move: Id,
    gain_there: Id,
    /// The rest of the gain, which does not depend on the place.
    gain_here: Id,
}

impl Range {
    /// `here` is the index of the first cell of the position that moves.
    pub fn of(nest: &Nest, mover: usize, (grid, here): (&Grid, Id), terms: &mut Terms) -> Option<Range> {
        let (made, outside) = (nest.as_move()?, nest.steps.iter().rposition(|step| matches!(step, Step::For(..)))?);
        let mut own = Nest { steps: vec![nest.steps[outside]], ..nest.clone() };
        (own.most_items(terms) >= SHORTEST).then_some(())?;
        // A place beyond the table has the index of some other cell, so the loop must not reach it.
        for (index, &new) in made.fields.iter().enumerate() {
            let [low, high] = <[i64; 2]>::from(terms.fields[index]).map(|end| terms.int(end));
            own.steps.push(Step::If(terms.is_between(low, new, high)));
        }
        let [ref before @ .., Step::For(counter, low, high)] = own.tightened(terms).steps[..] else { return None };
        let before = Vec::from_iter(before.iter().map(|step| step.condition(terms)));
        let is_in_table = terms.all(before);
        // The place is the new value of a field, or its negative, whichever grows with the index.
        let (place, index) = (terms.opaque(), grid.index_after(made, mover, here, terms));
        let direction = terms.split_off(index, counter)?.0.signum();
        let (field, sign) = made.fields.iter().find_map(|&field| {
            terms.split_off(field, counter).map(|(sign, _)| (field, sign)).filter(|(_, sign)| sign.abs() == 1)
        })?;
        let along = terms.add_times(ZERO, sign * direction, field);
        let mut at = |end: Id| terms.substituted(along, &mut Substitution::from_iter([(counter, end)]));
        let ends = if direction > 0 { [at(low), at(high)] } else { [at(high), at(low)] };
        let substitution = &mut Substitution::from_iter([(counter, terms.solved_for(along, counter, place)?)]);
        let index = terms.substituted(index, substitution);
        let (stride, origin) = terms.split_off(index, place).filter(|(stride, _)| (1..=MOST_LINES).contains(stride))?;

        let tests = Vec::from_iter(nest.steps[outside + 1..].iter().map(|step| step.condition(terms)));
        let (is_move, mut gain) = (terms.all(tests), terms.substituted(made.gain, substitution));
        let (is_move, mut there) = (terms.substituted(is_move, substitution), terms.linear(gain));
        there.terms.retain(|&(atom, _)| terms.reads(atom, place));
        let gain_there = terms.sum(there);
        gain = terms.sub(gain, gain_there);
        // The whole gain is small, but its two shares may be huge and all but cancel.
        let places = terms.range(along);
        let any_place = terms.counter(nest.steps.len(), places.low.try_into().ok()?, places.high.try_into().ok()?);
        let share = terms.substituted(gain_there, &mut Substitution::from_iter([(place, any_place)]));
        (terms.range(share).high.max(-terms.range(share).low) < LARGEST_SHARE).then_some(())?;
        // A field that moves by a constant can be told from the cell.
        let changes = made.changes(terms);
        let is_of_the_cell = |input: Term| match input {
            Term::Field(field) => terms.as_const(changes[field]).is_some(),
            other => other == *terms.term(place),
        };
        let is_separate = [is_move, gain_there].into_iter().flat_map(|id| terms.inputs(id)).all(is_of_the_cell);
        is_separate.then_some(Range {
            outside,
            place,
            ends,
            is_in_table,
            origin,
            stride,
            is_move,
            gain_there,
            gain_here: gain,
        })
    }

    /// Writes code that hands the value of the best move to `take`, if there is a move. `value` gives that of a move
    /// from its gain and the index of its cell.
    pub fn write(
        &self,
        site: usize,
        writer: &mut Writer<'_>,
        value: impl FnOnce(&mut Writer<'_>, Id, Id) -> Id,
        take: impl FnOnce(&mut Writer<'_>, Id),
    ) {
        let (site, stride, [first, last]) = (writer.terms.int(site as i64), writer.terms.int(self.stride), self.ends);
        let is_some = writer.terms.compare(CompareOp::Le, first, last);
        let is_some = writer.terms.all([self.is_in_table, is_some]);
        writer.when(is_some, |writer| {
            let [from, to, index] =
                [first, last, self.place].map(|place| writer.terms.add_times(self.origin, self.stride, place));
            // So many places are known at the start, or if it is negative at the end.
            let covered = writer.call(OPEN, [site, from, to, stride]);
            let [at_start, at_end] = [ArithOp::Max, ArithOp::Min].map(|op| writer.terms.binary(op, covered, ZERO));
            let (first, last) = (writer.terms.add(first, at_start), writer.terms.add(last, at_end));
            writer.repeat(self.place, first, last, |writer| {
                writer.when(self.is_move, |writer| {
                    let value = value(writer, self.gain_there, index);
                    writer.call(PUSH, [site, index, value, ZERO]);
                });
            });
            let (best, none) = (writer.call(BEST, [site, ZERO, ZERO, ZERO]), writer.terms.int(NO_MOVE));
            let (has_move, best) =
                (writer.terms.compare(CompareOp::Ne, best, none), writer.terms.add(best, self.gain_here));
            writer.when(has_move, |writer| take(writer, best));
        });
    }
}

/// The cells of the latest stretch of a line that are better than all later ones, each with its value.
#[derive(Clone, Default)]
struct Window {
    /// The indices of its first cell, and of the one after its last.
    covered: (i64, i64),
    leaders: VecDeque<(i64, i64)>,
    /// Whether it has grown backward. Only its best cell is kept then, so it cannot slide on.
    is_ray: bool,
}

/// The windows of every line of every loop.
#[derive(Default)]
pub struct Windows {
    sites: Vec<Vec<Window>>,
    line: usize,
}

impl Windows {
    pub fn call(&mut self, function: usize, [site, a, b, stride]: [i64; 4]) -> i64 {
        let site = site as usize;
        if function == OPEN {
            self.sites.resize(self.sites.len().max(site + 1), Vec::new());
            self.sites[site].resize(stride as usize, Window::default());
            self.line = a.rem_euclid(stride) as usize;
        }
        let Window { covered, leaders, is_ray } = &mut self.sites[site][self.line];
        match function {
            OPEN if covered.1 == b + stride
                && covered.0 < covered.1
                && (a < covered.0 || a == covered.0 && *is_ray) =>
            {
                let known = (covered.1 - covered.0) / stride;
                leaders.truncate(1);
                (covered.0, *is_ray) = (a, true);
                -known
            }
            PUSH if *is_ray => {
                if leaders.front().is_none_or(|best| best.1 < b) {
                    leaders.clear();
                    leaders.push_back((a, b));
                }
                0
            }
            OPEN => {
                let goes_on = !std::mem::take(is_ray) && covered.0 <= a && a < covered.1 && covered.1 <= b + stride;
                while leaders.pop_front_if(|leader| !goes_on || leader.0 < a).is_some() {}
                let known = if goes_on { (covered.1 - a) / stride } else { 0 };
                *covered = (a, b + stride);
                known
            }
            PUSH => {
                while leaders.pop_back_if(|leader| leader.1 <= b).is_some() {}
                leaders.push_back((a, b));
                0
            }
            _ => leaders.front().map_or(NO_MOVE, |leader| leader.1),
        }
    }
}
