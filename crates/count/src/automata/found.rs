//! The answers that can be read off a loop's automata.

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::{Part, Position, RuleMove};

use super::relation::{Output, Relation};
use crate::ring::in_ring;
use crate::transform::{Histogram, Spectrum};

/// The most values in a histogram that is read off an automaton, at one count each.
const MAX_VALUES: usize = 4096;

/// The automata of a loop, with numbers on their input tracks. Counts are right modulo the modulus, but not reduced.
pub(crate) struct Found<'f> {
    relations: &'f mut [Relation],
    numbers: &'f [Int],
}

/// Whether the last track holds the complement of a negative number.
fn is_complemented(relation: &Relation) -> bool {
    relation.outputs[0].constant < Int::ZERO
}

fn count(relation: &mut Relation, numbers: &[Int], modulus: Option<&Int>, budget: &Budget) -> Result<Int> {
    if let Some(words) = relation.chunks.words(relation.trellis.numeration(), numbers)
        && let Some(count) = relation.chunks.count(&relation.trellis, &words, relation.extra, modulus, budget)?
    {
        return Ok(count);
    }
    relation.count(numbers, None, modulus, budget)
}

fn xor(relation: &mut Relation, numbers: &[Int], budget: &Budget) -> Result<(bool, Int)> {
    if let Some(words) = relation.chunks.words(relation.trellis.numeration(), numbers)
        && let Some((is_odd, xor)) = relation.chunks.xor(&relation.trellis, &words, relation.extra, budget)?
    {
        return Ok((is_odd, xor.into()));
    }
    relation.xor(numbers, budget)
}

impl<'f> Found<'f> {
    pub(super) fn new(relations: &'f mut [Relation], numbers: &'f [Int]) -> Found<'f> {
        Found { relations, numbers }
    }

    pub fn count(&mut self, modulus: Option<&Int>, budget: &Budget) -> Result<Int> {
        self.relations.iter_mut().map(|relation| count(relation, self.numbers, modulus, budget)).sum()
    }

    /// The sum of the products that the outputs are laid out as.
    pub fn total(&mut self, modulus: Option<&Int>, budget: &Budget) -> Result<Int> {
        let mut total = Int::ZERO;
        for relation in self.relations.iter_mut() {
            let mut first = 0;
            for index in 0..relation.layout.degrees.len() {
                let degree = relation.layout.degrees[index];
                let outputs = &relation.outputs[first..first + degree];
                let scale: Int = outputs.iter().filter_map(Output::as_constant).product();
                let factors: Vec<&Output> = outputs.iter().filter(|output| output.as_constant().is_none()).collect();
                total += scale
                    * match factors.is_empty() {
                        true => count(relation, self.numbers, modulus, budget)?,
                        false => in_ring!(modulus, |ring| relation.moment(&ring, &factors, self.numbers, budget)?),
                    };
                first += degree;
            }
        }
        Ok(total)
    }

    fn is_binary(&self) -> bool {
        self.relations.iter().all(|relation| relation.trellis.numeration().is_binary())
    }

    /// The xor of the output on the last track.
    pub fn xor(&mut self, budget: &Budget) -> Result<Int> {
        if !self.is_binary() {
            let odd = self.histogram(budget)?.into_iter().filter(|(_, count)| count % 2u8 != 0);
            return Ok(odd.fold(Int::ZERO, |xor, (value, _)| xor ^ value));
        }
        let mut total = Int::ZERO;
        for relation in self.relations.iter_mut() {
            let (is_odd, xor) = xor(relation, self.numbers, budget)?;
            total ^= if is_odd && is_complemented(relation) { !xor } else { xor };
        }
        Ok(total)
    }

    /// The least or greatest output on the last track, if there is a tuple.
    pub fn extreme(&self, greatest: bool, budget: &Budget) -> Result<Option<Int>> {
        let mut candidates = Vec::new();
        for relation in self.relations.iter() {
            let (paths, track) = (relation.paths(self.numbers, budget)?, relation.last_track());
            let spelt =
                if greatest == is_complemented(relation) { paths.least_of(track) } else { paths.greatest_of(track) };
            candidates.extend(spelt.map(|spelt| if is_complemented(relation) { !spelt } else { spelt }));
        }
        Ok(if greatest { candidates.into_iter().max() } else { candidates.into_iter().min() })
    }

    /// How many tuples have each output on the last track.
    pub fn histogram(&self, budget: &Budget) -> Result<Histogram> {
        let mut histogram = Histogram::new();
        for relation in self.relations.iter() {
            let values =
                relation.paths(self.numbers, budget)?.first(&[relation.last_track()], MAX_VALUES + 1, budget)?;
            if values.len() > MAX_VALUES {
                return Err(Error::out_of_reach(format!("it has more than {MAX_VALUES} different values")));
            }
            for value in values.into_iter().flatten() {
                let count = relation.count(self.numbers, Some(&value), None, budget)?;
                *histogram.entry(if is_complemented(relation) { !value } else { value }).or_default() += count;
            }
        }
        Ok(histogram)
    }

    /// The spectrum of Grundy values on the last track.
    pub fn spectrum(&self, budget: &Budget) -> Result<Spectrum> {
        match &*self.relations {
            [relation] if self.is_binary() => relation.spectrum(self.numbers, budget).map(|masks| Spectrum { masks }),
            _ => Spectrum::of(&self.histogram(budget)?, budget),
        }
    }

    /// The outputs of the first `limit` tuples, each with the index of its relation. Each relation is taken in turn.
    pub fn first(&self, limit: usize, budget: &Budget) -> Result<Vec<(usize, Vec<Int>)>> {
        let mut rows = Vec::new();
        for (index, relation) in self.relations.iter().enumerate() {
            if rows.len() < limit {
                let own_tracks = &relation.trellis.tracks()[self.numbers.len()..];
                for tuple in relation.paths(self.numbers, budget)?.first(own_tracks, limit - rows.len(), budget)? {
                    rows.push((
                        index,
                        relation.outputs.iter().map(|output| output.at(self.numbers.iter().chain(&tuple))).collect(),
                    ));
                }
            }
        }
        Ok(rows)
    }

    /// The first `limit` moves, where they are listed.
    pub fn first_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<(Part, RuleMove)>> {
        let mut moves = Vec::new();
        for (index, outputs) in self.first(limit, budget)? {
            let (layout, mut outputs) = (&self.relations[index].layout, outputs.into_iter());
            let mut terms = layout.parts.iter().map(|&(kind, fields)| {
                let copies = outputs.next().expect("each part has its copies");
                (Part::of_ints(kind, outputs.by_ref().take(fields)), copies)
            });
            let (from, copies) = terms.next().expect("the part that moves comes first");
            let played = RuleMove { rule: layout.rule, result: Position { terms: terms.collect() } };
            let repeats = usize::try_from(copies).unwrap_or(usize::MAX).min(limit - moves.len());
            moves.extend(std::iter::repeat_n((from, played), repeats));
        }
        Ok(moves)
    }
}
