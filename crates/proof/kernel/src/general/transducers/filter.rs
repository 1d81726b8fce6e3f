//! The regular sets that the conditions of a rule hold a stretch to.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashMap;

use super::refusal::refused;
use super::word::Images;

const MOST_STATES: usize = 1024;

/// An automaton that starts in state 0 and accepts some text. From every state that it reaches, it can still accept.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Filter {
    /// For each state, where each letter of the alphabet leads, unless it rules the text out.
    next: Vec<Vec<Option<usize>>>,
    pub accepts: Vec<bool>,
}

/// A filter that runs beside another automaton.
pub(super) struct Product {
    next: Vec<Vec<Option<usize>>>,
    /// The other's state, where the filter accepts.
    ends: Vec<Option<usize>>,
}

impl Filter {
    pub fn of_every_text(letters: usize) -> Filter {
        Filter { next: vec![vec![Some(0); letters]], accepts: vec![true] }
    }

    /// The letters that may come next, with where they lead.
    pub fn steps(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        self.next[state].iter().enumerate().filter_map(|(letter, next)| Some((letter, (*next)?)))
    }

    /// The other automaton goes by `step` from `start`, and reads the image of each letter.
    pub fn beside(
        &self,
        start: usize,
        step: impl Fn(usize, char) -> usize,
        images: &Images,
        meter: &mut Meter,
    ) -> Result<Product> {
        let (mut pairs, mut indices) = (vec![(0, start)], FxHashMap::from_iter([((0, start), 0)]));
        let mut product = Product { next: Vec::new(), ends: Vec::new() };
        while let Some(&(own, other)) = pairs.get(product.next.len()) {
            if pairs.len() > MOST_STATES {
                return refused("so intricate a condition on a stretch");
            }
            let mut row = vec![None; self.next[own].len()];
            for (letter, next) in self.steps(own) {
                meter.add(8 + images[letter].len() as u64)?;
                let pair = (next, images[letter].iter().copied().fold(other, &step));
                row[letter] = Some(*indices.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() - 1
                }));
            }
            product.next.push(row);
            product.ends.push(self.accepts[own].then_some(other));
        }
        Ok(product)
    }
}

impl Product {
    /// The states in which the filter's texts leave the other automaton. There is at least one.
    pub fn ends(&self) -> Vec<usize> {
        let mut all = Vec::from_iter(self.ends.iter().flatten().copied());
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The filter's texts that leave it in one of those.
    pub fn ending_in(mut self, end: usize) -> Filter {
        let accepts = Vec::from_iter(self.ends.iter().map(|&own| own == Some(end)));
        let mut sources = vec![Vec::new(); accepts.len()];
        for (state, row) in self.next.iter().enumerate() {
            row.iter().flatten().for_each(|&next| sources[next].push(state));
        }
        let (mut is_live, mut pending) =
            (accepts.clone(), Vec::from_iter((0..accepts.len()).filter(|&it| accepts[it])));
        while let Some(state) = pending.pop() {
            pending.extend(sources[state].iter().filter(|&&source| !std::mem::replace(&mut is_live[source], true)));
        }
        self.next.iter_mut().flatten().for_each(|next| *next = next.filter(|&state| is_live[state]));
        Filter { next: self.next, accepts }
    }
}
