//! The automata that are kept from one meeting of a loop to the next.

use std::sync::Arc;

use grundy_automata::Automaton;
use grundy_core::{Budget, Int, Result, Span};
use grundy_rules::ir::Slot;
use rustc_hash::FxHashMap;

use super::draft::Measure;
use super::relation::Relation;
use super::template::{Fixed, Template};
use crate::LawForCounting;
use crate::effort::Attempt;
use crate::loops::Site;

/// Every job so far.
#[derive(Default)]
pub(crate) struct Jobs {
    indices: FxHashMap<(Site, Measure), usize>,
    /// One that is in use is taken out, since its inputs may start others.
    pub(super) jobs: Vec<Option<Box<Job>>>,
    pub(super) word_moves: Vec<WordMoves>,
}

impl Jobs {
    pub(super) fn index(&mut self, site: Site, measure: &Measure) -> usize {
        *self.indices.entry((site, measure.clone())).or_insert_with(|| {
            self.jobs.push(None);
            self.jobs.len() - 1
        })
    }

    pub(super) fn forget(&mut self, site: Site, measure: &Measure) {
        let index = self.index(site, measure);
        self.jobs[index] = None;
    }
}

/// One template, and its compilations by what they were specialised to.
pub(super) struct Job {
    pub template: Template,
    pub variants: Vec<(Vec<Fixed>, Attempt<Compiled>)>,
    pub compilations: usize,
}

/// The automata of one template.
pub(super) struct Compiled {
    pub relations: Vec<Relation>,
    /// The numbers on the input tracks at which the loop fails, if there are any.
    pub faults: Option<Automaton>,
    pub laws: Vec<Arc<LawForCounting>>,
}

impl Compiled {
    /// Whether the tables of chunks alone give the xor of the last track, or else the weighted count.
    pub fn suits_words(&self, is_xor: bool) -> bool {
        let suits = |relation: &Relation| {
            let output = &relation.outputs[0];
            let is_plain = if is_xor { output.constant.is_zero() } else { output.as_constant().is_some() };
            is_plain && relation.trellis.numeration().is_binary() && relation.chunks.has_tables()
        };
        self.faults.is_none() && self.laws.iter().all(|law| law.status.is_certain()) && self.relations.iter().all(suits)
    }

    pub fn is_faulty(&self, numbers: &[Int], budget: &Budget) -> Result<bool> {
        self.faults.as_ref().map_or(Ok(false), |faults| faults.contains_within(numbers, budget))
    }
}

/// What is known of one `winning_moves`.
pub(super) struct WordMoves {
    pub span: Span,
    pub meetings: u64,
    /// For each summand, its value and its moves. Empty unless every summand has both.
    pub summands: Vec<[WordJob; 2]>,
    /// Space for the numbers of one job, kept to spare allocations.
    pub words: Vec<u128>,
}

/// Automata that never fail, rest on proved laws, and read natural numbers straight from slots.
pub(super) struct WordJob {
    pub slots: Vec<Slot>,
    pub compiled: Compiled,
}
