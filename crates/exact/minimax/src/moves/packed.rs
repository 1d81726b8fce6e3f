//! Moves by the compiled programs of a packing.

use std::sync::OnceLock;

use bytemuck::cast_slice_mut;
use grundy_core::{Budget, Error};
use grundy_rules::ir::ArithOp;
use grundy_rules::{Interpreter, Rules, State};

use super::record::*;
use crate::code::{Array, OUT_OF_BOUNDS, Routine, Writer};
use crate::nest::{Effect, Move, Nest};
use crate::packing::Packing;
use crate::terms::{Id, Term, Terms, ZERO};

/// The words of the frame: the results, and then the key.
const WRITTEN: usize = 0;
const WORK: usize = 1;
const RESULT_WHEN_STUCK: usize = 2;
const ARGUMENT: usize = 3;

const RECORDS: Array = Array { index: 1, bytes: 8 };
const FAULT: i64 = 1;

pub struct PackedMoves {
    rules: Rules,
    pub packing: Packing,
    /// By the header of a key.
    routines: Vec<OnceLock<Routine>>,
}

impl PackedMoves {
    pub fn new(rules: &Rules, packing: Packing) -> PackedMoves {
        let routines = (0..2 * packing.shapes.len()).map(|_| OnceLock::new()).collect();
        PackedMoves { rules: rules.clone(), packing, routines }
    }

    pub fn state(&self, key: &[i64]) -> State {
        self.packing.state(key)
    }

    fn write(&self, (shape, mover): (usize, usize)) -> Routine {
        let (layout, program) = (&self.packing.layout, &self.packing.programs[shape]);
        let (mut terms, nests) = (program.terms.clone(), &program.nests[mover]);
        let words = Vec::from_iter((0..layout.words).map(|_| terms.opaque()));
        let unpack = |terms: &mut Terms, term: &Term| layout.unpacked(shape, term, &words, terms);
        let mut writer = Writer::new(&mut terms, Some(&unpack));
        for (index, &word) in words.iter().enumerate() {
            let loaded = writer.argument(ARGUMENT + index);
            writer.bind(word, loaded);
        }
        let (written, stride) = (writer.variable(ZERO), writer.terms.int((KEY + layout.words) as i64));
        writer.nests(nests, &mut |writer, index| {
            let (terms, label) = (&mut *writer.terms, 2 * index + mover);
            let record = match &nests[index].effect {
                Effect::Fault => return writer.leave(FAULT),
                Effect::End(result) => vec![terms.int(*result), terms.int(tag(ENDS, label))],
                Effect::Go(made) => {
                    let head = [made.gain, terms.int(tag(if made.again { AGAIN } else { PASSES }, label))];
                    [&head[..], &self.next_key((shape, mover), &words, &nests[index], made, terms)].concat()
                }
            };
            let start = writer.update(written, ArithOp::Add, stride);
            for (offset, value) in record.into_iter().enumerate() {
                let at = writer.terms.offset(start, offset as i64);
                writer.store(RECORDS, at, value);
            }
        });
        let (written, work) = (writer.read(written), writer.work());
        writer.set_result(WRITTEN, written);
        writer.set_result(WORK, work);
        if let Some(results) = &program.stuck {
            let is_stuck = writer.terms.is_zero(written);
            writer.when(is_stuck, |writer| writer.set_result(RESULT_WHEN_STUCK, results[mover]));
        }
        Routine::new(writer)
    }

    /// Where the shape stays, it is the old key plus what changes, which is mostly one constant.
    fn next_key(
        &self,
        (shape, mover): (usize, usize),
        words: &[Id],
        nest: &Nest,
        made: &Move,
        terms: &mut Terms,
    ) -> Vec<Id> {
        let (layout, is_kept) = (&self.packing.layout, made.shape == shape);
        let mut key = if is_kept { words.to_vec() } else { vec![ZERO; words.len()] };
        let header = layout.header(made.shape, self.rules.convention().next_mover(mover, made.again));
        key[0] = terms.offset(key[0], header - if is_kept { layout.header(shape, mover) } else { 0 });
        let facts = nest.facts(terms, crate::terms::ONE);
        for (field, (&new, place)) in made.fields.iter().zip(&layout.places[made.shape]).enumerate() {
            let old = match facts.value_of(field) {
                _ if !is_kept => terms.int(place.low),
                Some(known) if terms.as_const(new).is_some() => terms.int(known),
                _ => terms.field(field),
            };
            let change = terms.sub(new, old);
            key[place.word] = terms.add_times(key[place.word], 1 << place.shift, change);
        }
        key
    }
}

impl Moves for PackedMoves {
    fn words(&self) -> usize {
        self.packing.layout.words
    }

    fn lister(&self, budget: &Budget) -> Lister<'_> {
        let (Packing { layout, images, programs, .. }, stride) = (&self.packing, KEY + self.words());
        let (mut frame, mut records) = (vec![0; ARGUMENT + self.words()], vec![0; 1024 * stride]);
        let (mut meter, mut interpreter) = (budget.meter(), Interpreter::new(&self.rules, budget));
        let steps = Vec::from_iter(programs.iter().map(|program| 2 + program.nests[0].len() as u64 / 16));
        Box::new(move |key, all| {
            let routine = self.routines[layout.header_of(key)]
                .get_or_init(|| grundy_core::with_deep_stack(|| self.write(layout.shape_and_mover(key))));
            frame[ARGUMENT..].iter_mut().zip(key).for_each(|(word, own)| *word = *own);
            loop {
                match routine.run(&mut [cast_slice_mut(&mut frame), cast_slice_mut(&mut records)], &mut |_, _| 0) {
                    FAULT => return Err(Failure::Fault(self.state(key))),
                    OUT_OF_BOUNDS => {
                        // Each word is soon copied to fresh memory several times, so a turn that is too short ends
                        // here.
                        let steps = 8 * records.len() as u64;
                        if meter.budget().steps_left().is_some_and(|left| left < steps) {
                            meter.budget().pay(steps)?;
                        }
                        meter.budget().reserve(2 * size_of_val(&records[..]))?;
                        records = vec![0; 2 * records.len()];
                    }
                    _ => break,
                }
            }
            let (shape, own) = (layout.shape_and_mover(key).0, &mut records[..frame[WRITTEN] as usize]);
            meter.add(steps[shape] + (own.len() as u64 + frame[WORK] as u64) / 8)?;
            if images.count() > 0 {
                own.chunks_exact_mut(stride)
                    .filter(|record| sort_of(record) < ENDS)
                    .for_each(|record| images.make_least(&mut record[KEY..]));
            }
            all.extend_from_slice(own);
            if own.is_empty() {
                let result = match programs[shape].stuck {
                    Some(_) => frame[RESULT_WHEN_STUCK],
                    None => small_score(&interpreter.result_when_stuck(&self.state(key))?)?,
                };
                all.extend([result, STUCK].into_iter().chain(key.iter().copied()));
            }
            Ok(())
        })
    }

    fn loop_error(&self, keys: &[i64]) -> Error {
        self.rules.loop_error_of_states(&Vec::from_iter(keys.chunks(self.words()).map(|key| self.state(key))))
    }
}
