//! Retrograde analysis of every state of a shape, where the moves can be reversed. No move is stored.

use bytemuck::cast_slice_mut;
use grundy_core::{Budget, Result, zeroed_on_huge_pages};
use grundy_rules::ir::{ArithOp, CompareOp};

use super::grid::{COUNT, FIELDS, Grid, MOVES_PER_STEP, WORK};
use crate::code::{Array, Routine, Writer};
use crate::nest::{Effect, Move, Nest, Program, Step};
use crate::retrograde::{Verdict, verdict};
use crate::terms::{Id, ONE, Substitution, Term, Terms, ZERO};

/// For each state, how many of its options are not yet known to lose; 0 once it is settled.
const OPEN: Array = Array { index: 1, bytes: 4 };
/// The verdicts, while options are counted. After that it is the settled states in order, each doubled, plus 1 if won.
const OUTPUT: Array = Array { index: 2, bytes: 4 };

pub struct Plan {
    grid: Grid,
    terms: Terms,
    /// For each mover, the moves that lead to that player's turn. Each has the fields of the state that it comes from.
    sources: Vec<Vec<Nest>>,
    most_moves: u64,
}

pub struct Backward {
    grid: Grid,
    verdicts: Vec<Verdict>,
}

/// The same moves, as seen from the state that they lead to, if each field can be told from its new value.
fn reversed(nest: &Nest, made: &Move, terms: &mut Terms) -> Option<Nest> {
    let (substitution, mut tests, mut fields) = (&mut Substitution::default(), Vec::new(), Vec::new());
    for (index, &new) in made.fields.iter().enumerate() {
        let (field, (low, high)) = (terms.field(index), terms.fields[index]);
        let sum = terms.linear(new);
        let old = match sum.terms[..] {
            _ if low == high => field,
            [(only, 1)]
                if let Term::Binary(ArithOp::Mod, inner, modulus) = *terms.term(only)
                    && terms.reads(inner, field) =>
            {
                // Of the values that leave a remainder, the range of the field has only one.
                let largest =
                    terms.as_const(modulus).filter(|&modulus| high - low < modulus).map(|it| terms.int(it - 1))?;
                let remainder = terms.offset(field, -sum.constant);
                tests.push(terms.is_between(ZERO, remainder, largest));
                let some =
                    free_of_fields(inner, field, terms).and_then(|()| terms.solved_for(inner, field, remainder))?;
                let above = terms.offset(some, -low);
                let above = terms.binary(ArithOp::Mod, above, modulus);
                terms.offset(above, low)
            }
            _ => free_of_fields(new, field, terms).and_then(|()| terms.solved_for(new, field, field))?,
        };
        let [low, high] = [low, high].map(|end| terms.int(end));
        tests.push(terms.is_between(low, old, high));
        substitution.insert(field, old);
        fields.push(old);
    }
    let mut steps = Vec::new();
    for step in &nest.steps {
        if let Step::For(counter, ..) = *step {
            let range = terms.range(counter);
            steps.push(Step::For(counter, terms.int(range.low as i64), terms.int(range.high as i64)));
        }
        let condition = step.condition(terms);
        tests.push(terms.substituted(condition, substitution));
    }
    steps.extend(tests.into_iter().map(Step::If));
    Some(Nest { steps, effect: Effect::Go(Move { fields, ..made.clone() }) }.tightened(terms))
}

/// Whether a term reads no field but for a multiple of this one.
fn free_of_fields(id: Id, field: Id, terms: &mut Terms) -> Option<()> {
    terms.split_off(id, field).filter(|&(_, rest)| !terms.reads_fields(rest)).map(drop)
}

impl Plan {
    pub fn new(program: &Program) -> Option<Plan> {
        let (grid, mut terms) =
            (Grid::in_any_order(program).filter(|grid| grid.cells < 1 << 30)?, program.terms.clone());
        let mut sources = vec![Vec::new(); grid.movers];
        for (mover, nests) in program.nests.iter().enumerate() {
            for (nest, made) in nests.iter().filter_map(|nest| Some((nest, nest.as_move()?))) {
                sources[if made.again { mover } else { grid.movers - 1 - mover }]
                    .push(reversed(nest, made, &mut terms)?);
            }
        }
        let most_moves = sources
            .iter()
            .flatten()
            .map(|nest| nest.most_items(&terms))
            .fold(program.most_items(), u64::saturating_add);
        (!terms.is_spoilt && most_moves < 1 << 28).then_some(Plan { grid, terms, sources, most_moves })
    }

    /// Many states stay draws, and their moves are never reversed.
    pub fn steps(&self) -> u64 {
        self.grid.cells as u64 * (10 + self.most_moves / (4 * MOVES_PER_STEP))
    }

    pub fn memory(&self) -> usize {
        3 * self.grid.cells * size_of::<i32>()
    }

    pub fn describe(&self) -> String {
        format!("retrograde analysis of {} positions, with the moves reversed", self.grid.cells)
    }

    /// `None` if the rules have a fault in some state, which play may not reach.
    pub fn fill(&self, program: &Program, budget: &Budget) -> Result<Option<Backward>> {
        budget.reserve(self.memory())?;
        let [mut open, mut verdicts, mut queue] = [(); 3].map(|()| zeroed_on_huge_pages::<i32>(self.grid.cells));
        let counting = self.write_counting(program);
        let count = |frame: &mut [i64]| {
            counting.run(
                &mut [cast_slice_mut(frame), cast_slice_mut(&mut open), cast_slice_mut(&mut verdicts)],
                &mut |_, _| 0,
            ) == 0
        };
        if !self.grid.each_stretch(program, self.most_moves, budget, count)? {
            return Ok(None);
        }
        let (mut head, mut tail, mut meter) = (0, 0, budget.meter());
        for size in [1, 2] {
            for (state, own) in verdicts.iter().enumerate().filter(|(_, own)| own.abs() == size) {
                (queue[tail], tail) = (2 * state as i32 + i32::from(*own > 0), tail + 1);
            }
        }
        let routines =
            Vec::from_iter((0..2 * self.grid.movers).map(|case| self.write_sources(case / 2, case % 2 == 1)));
        let mut frame = vec![0; FIELDS + self.grid.ranges.len()];
        while head < tail {
            let (state, is_won) = (queue[head] as usize / 2, queue[head] as usize % 2);
            let mover = self.grid.read_fields(state, &mut frame[FIELDS..]);
            frame[COUNT] = tail as i64;
            let arrays = &mut [cast_slice_mut(&mut frame), cast_slice_mut(&mut open), cast_slice_mut(&mut queue)];
            if routines[2 * mover + is_won].run(arrays, &mut |_, _| 0) != 0 {
                return Ok(None);
            }
            for &settled in &queue[tail..frame[COUNT] as usize] {
                verdicts[settled as usize / 2] = verdict(settled % 2 == 1, verdicts[state].abs());
            }
            (head, tail) = (head + 1, frame[COUNT] as usize);
            meter.add(3 + (frame[WORK] as u64 + self.sources[mover].len() as u64) / MOVES_PER_STEP)?;
            if head % 4096 == 0 {
                budget.progress("positions settled", head as u64, None);
            }
        }
        Ok(Some(Backward { grid: self.grid.clone(), verdicts }))
    }

    /// Counts the options of each state of a row, and settles those that their endings decide.
    fn write_counting(&self, program: &Program) -> Routine {
        let mut terms = self.terms.clone();
        let mut writer = Writer::new(&mut terms, None);
        self.grid.write_row(&mut writer, |writer, here| {
            writer.when(program.exists, |writer| {
                for (mover, nests) in program.nests.iter().enumerate() {
                    let (index, stuck) =
                        (writer.terms.offset(here, mover as i64), program.stuck.as_ref().map_or(ZERO, |it| it[mover]));
                    write_count(nests, index, stuck, writer);
                }
            });
        });
        Routine::new(writer)
    }

    /// Tells each state that has a move to one with this mover and result.
    fn write_sources(&self, mover: usize, is_won: bool) -> Routine {
        let (mut terms, nests) = (self.terms.clone(), &self.sources[mover]);
        let mut writer = Writer::new(&mut terms, None);
        for index in 0..self.grid.ranges.len() {
            let (field, value) = (writer.terms.field(index), writer.argument(FIELDS + index));
            writer.bind(field, value);
        }
        let tail = writer.argument(COUNT);
        let tail = writer.variable(tail);
        writer.nests(nests, &mut |writer, index| {
            let Some(made) = nests[index].as_move() else { return };
            let (first, wins) = (self.grid.index_of(&made.fields, writer.terms), is_won == made.again);
            let state =
                writer.terms.offset(first, if made.again { mover } else { self.grid.movers - 1 - mover } as i64);
            let open = writer.load(OPEN, state);
            let (is_open, left) = (
                writer.terms.compare(CompareOp::Ne, open, ZERO),
                if wins { ZERO } else { writer.terms.offset(open, -1) },
            );
            writer.when(is_open, |writer| {
                writer.store(OPEN, state, left);
                let (is_settled, entry) = (writer.terms.is_zero(left), writer.terms.add_times(wins.into(), 2, state));
                writer.when(is_settled, |writer| {
                    let at = writer.update(tail, ArithOp::Add, ONE);
                    writer.store(OUTPUT, at, entry);
                });
            });
        });
        let (tail, work) = (writer.read(tail), writer.work());
        writer.set_result(COUNT, tail);
        writer.set_result(WORK, work);
        Routine::new(writer)
    }
}

fn write_count(nests: &[Nest], index: Id, stuck: Id, writer: &mut Writer<'_>) {
    let (open, own) = (writer.variable(ZERO), writer.variable(stuck));
    let [lost, won] = [false, true].map(|is_won| writer.terms.int(verdict(is_won, 1).into()));
    // A last loop with no test in it is counted by its length.
    let split = |nest: &Nest| match nest.steps[..] {
        [ref outer @ .., Step::For(_, low, high)] => {
            (Nest { steps: outer.to_vec(), effect: nest.effect.clone() }, (low, high))
        }
        _ => (nest.clone(), (ZERO, ZERO)),
    };
    let (outer, loops): (Vec<_>, Vec<_>) = nests.iter().map(split).unzip();
    writer.scope(|writer, settled| {
        writer.nests(&outer, &mut |writer, at| {
            let span = writer.terms.sub(loops[at].1, loops[at].0);
            let (is_some, length) = (writer.terms.is_natural(span), writer.terms.offset(span, 1));
            writer.when(is_some, |writer| match nests[at].effect {
                Effect::Fault => writer.leave(1),
                Effect::End(1) => {
                    writer.write(own, won);
                    writer.write(open, ZERO);
                    writer.jump(settled);
                }
                Effect::End(-1) => writer.write(own, lost),
                _ => _ = writer.update(open, ArithOp::Add, length),
            });
        });
    });
    let (open, own) = (writer.read(open), writer.read(own));
    let is_settled = writer.terms.is_zero(open);
    writer.store(OPEN, index, open);
    writer.when(is_settled, |writer| writer.store(OUTPUT, index, own));
}

impl Backward {
    pub fn verdict(&self, fields: &[i64], mover: usize) -> Verdict {
        self.verdicts[self.grid.index(fields, mover)]
    }
}
