//! Winning moves of many rows at once, where they are the whole question and are wanted modulo a word.
//!
//! It uses the automata that earlier rows have left, and so needs neither the planner nor the interpreter.

use grundy_core::{Budget, Result};
use grundy_rules::Question;
use grundy_rules::ir::{ArithOp, Node, Query};
use smallvec::SmallVec;

use super::jobs::{WordJob, WordMoves};
use super::{Column, Jobs, ROWS};
use crate::Backend;
use crate::ring::{Ring, Words};

impl WordJob {
    fn columns<'c>(&self, free: &'c [Column]) -> Option<SmallVec<[&'c Column; 4]>> {
        self.slots.iter().map(|&slot| free.get(slot)).collect()
    }
}

impl Jobs {
    /// The index of the question's automata, and its modulus, if it has the right form and they have been made.
    pub fn for_rows(&self, question: &Question) -> Option<(usize, u64)> {
        let Node::Arith(ArithOp::Mod, count, modulus) = &question.expr.node else { return None };
        let Node::Query(Query::WinningMoves, position) = &count.node else { return None };
        let index = self.word_moves.iter().position(|it| it.span == position.span && !it.summands.is_empty())?;
        Some((index, u32::try_from(modulus.as_int()?).ok().filter(|&modulus| modulus > 1)?.into()))
    }

    /// The answers for a column of each free name, unless the numbers or the automata are too large.
    pub fn moves_of_rows(
        &mut self,
        question: &Question,
        free: &[Column],
        backend: &mut dyn Backend,
        budget: &Budget,
    ) -> Result<Option<Column>> {
        let Some((index, modulus)) = self.for_rows(question) else { return Ok(None) };
        let moves = &mut self.word_moves[index];
        let Some(values) = moves.values(free, budget)? else { return Ok(None) };
        let Some(counts) = moves.cancelling(free, &values, modulus, budget)? else { return Ok(None) };
        moves.summands.iter().flatten().flat_map(|job| &job.compiled.laws).for_each(|law| backend.rely_on(law));
        Ok(Some(std::array::from_fn(|row| if values[row] == 0 { 0 } else { counts[row] })))
    }
}

impl WordMoves {
    fn values(&mut self, free: &[Column], budget: &Budget) -> Result<Option<Column>> {
        let mut values = [0; ROWS];
        for [job, _] in &mut self.summands {
            let Some(columns) = job.columns(free) else { return Ok(None) };
            for it in &mut job.compiled.relations {
                let Some(xors) = it.chunks.xor_of_rows(&it.trellis, &columns, it.extra, budget)? else {
                    return Ok(None);
                };
                values.iter_mut().zip(xors).for_each(|(value, xor)| *value ^= xor);
            }
        }
        Ok(Some(values))
    }

    /// The moves that cancel each row's value, under a modulus below 2^32.
    fn cancelling(
        &mut self,
        free: &[Column],
        values: &Column,
        modulus: u64,
        budget: &Budget,
    ) -> Result<Option<Column>> {
        let (mut counts, ring) = ([0; ROWS], Words(modulus));
        for [_, job] in &mut self.summands {
            let Some(mut columns) = job.columns(free) else { return Ok(None) };
            columns.push(values);
            for it in &mut job.compiled.relations {
                let Some(found) = it.chunks.count_of_rows(&it.trellis, &columns, it.extra, modulus, budget)? else {
                    return Ok(None);
                };
                let copies = ring.of(&it.outputs[0].constant);
                for (count, found) in counts.iter_mut().zip(found) {
                    let found = found.rem_euclid(modulus as i64) as u64;
                    ring.add(count, &if copies == 1 { found } else { ring.mul(&found, &copies) });
                }
            }
        }
        Ok(Some(counts))
    }
}
