//! Answers from the laws of related games, which are often far easier to prove than one of the game itself.

use grundy_core::{Budget, Int, Result, with_deep_stack};
use grundy_formulas::{About, Subject};
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Position, Rules};
use rustc_hash::FxHashMap;

use super::{Advance, Goal, Hunt, Round};
use crate::Proved;
use crate::allowance::Allowance;

/// The rounds that the hunt in a related game gets.
const ROUNDS: usize = 3;

/// After this many hunts for settings of the constant fields, or this many without a law, one law for all is the better
/// hope. A theorem still serves any setting that it covers.
const MOST_HUNTS: usize = 256;
const MOST_FAILURES: usize = 2;

/// Only this many settings have their laws quoted.
const MOST_QUOTED: usize = 8;

/// The most settings whose laws are kept.
const MOST_KEPT: usize = 4096;

/// The cost of reading a part's value off a law.
const STEPS_PER_PART: u64 = 100;

const BY_BOUTON: &str =
    "Each part is proved to equal the misère Nim heap of its normal value, so Bouton's theorem applies.";

/// An answer that is proved, and the sentences that say how.
#[derive(Clone, Debug)]
pub struct Ruling<T> {
    /// The answer.
    pub answer: T,
    /// What it rests on.
    pub reasons: Vec<String>,
}

/// A law of a related game, and the sentence that an answer from it quotes.
type Lemma = (Proved, String);

/// The index and the value of each field that no move changes.
pub type FixedFields = Vec<(usize, Int)>;

/// A kind, what is asked of it, and its constant fields.
type Setting = (KindId, About, FixedFields);

/// The games that are related to one, and what has been proved of them.
pub struct Relatives {
    rules: Rules,
    /// For each kind, the fields that no move changes.
    constant_fields: Vec<Vec<usize>>,
    with_fixed_fields: FxHashMap<Setting, Option<Lemma>>,
    hunts: usize,
    failures: usize,
    /// For each kind of a misère game, the sizes of the Nim heaps that its parts equal.
    heap_sizes: FxHashMap<KindId, Option<Lemma>>,
}

impl Relatives {
    /// Nothing is known of them yet.
    pub fn new(rules: &Rules) -> Relatives {
        let constant_fields = (0..rules.kinds().len()).map(|kind| rules.constant_fields(kind)).collect();
        let (with_fixed_fields, heap_sizes) = Default::default();
        Relatives { rules: rules.clone(), constant_fields, with_fixed_fields, hunts: 0, failures: 0, heap_sizes }
    }

    /// Whether moves change some of the fields of a numeric kind, but not all.
    pub fn has_constant_fields(&self, kind: KindId) -> bool {
        let own = &self.rules.kinds()[kind];
        own.is_numeric() && (1..own.fields.len()).contains(&self.constant_fields[kind].len())
    }

    /// The fields of a part that no move changes, and then the others; if it has both.
    pub fn split_fields(&self, part: &Part) -> Option<(FixedFields, Vec<Int>)> {
        let fields = part.ints().filter(|_| self.has_constant_fields(part.kind))?.into_iter().enumerate();
        let (fixed, free): (Vec<_>, Vec<_>) = fields.partition(|it| self.constant_fields[part.kind].contains(&it.0));
        Some((fixed, free.into_iter().map(|(_, value)| value).collect()))
    }

    /// The value of an existing part under normal play, from the game in which the fields that no move changes are
    /// params. If only the outcome is asked for, the answer is only zero or not.
    pub fn by_fixed_fields(&mut self, part: &Part, about: About, budget: &Budget) -> Result<Option<Ruling<Int>>> {
        let Some((fixed, free)) = self.split_fields(part) else { return Ok(None) };
        let setting = (part.kind, about, fixed);
        let lemma = match self.with_fixed_fields.get(&setting) {
            Some(known) => known.clone(),
            None => {
                let found = self.prove_setting(&setting, budget)?;
                self.failures += usize::from(found.is_none());
                if self.with_fixed_fields.len() < MOST_KEPT {
                    self.with_fixed_fields.insert(setting, found.clone());
                }
                found
            }
        };
        let Some((law, reason)) = lemma else { return Ok(None) };
        budget.spend(STEPS_PER_PART)?;
        Ok(Some(Ruling { answer: law.value(&free, budget)?, reasons: vec![reason] }))
    }

    fn prove_setting(&mut self, (kind, about, fixed): &Setting, budget: &Budget) -> Result<Option<Lemma>> {
        let Some(rules) = self.rules.with_fixed_fields(*kind, fixed) else { return Ok(None) };
        let subject = Subject::new(&rules, 0, About::Value);
        let mut law = subject.map(|subject| Proved::by_interval(&rules, &subject, budget)).transpose()?.flatten();
        if law.is_none() && self.hunts < MOST_HUNTS && self.failures < MOST_FAILURES {
            self.hunts += 1;
            let goal = if *about == About::Value { Goal::Values(0) } else { Goal::Outcomes(vec![0]) };
            law = soon_proved(&rules, &goal, budget)?;
        }
        let Some(law) = law else { return Ok(None) };
        let name = |field: &usize| self.rules.kinds()[*kind].fields[*field].0.as_str();
        if self.with_fixed_fields.len() >= MOST_QUOTED {
            let names: Vec<&str> = fixed.iter().map(|(field, _)| name(field)).collect();
            return Ok(Some((law, format!("With each other {}, a law is proved too.", names.join(" and ")))));
        }
        let values: Vec<_> = fixed.iter().map(|(field, value)| format!("{} = {value}", name(field))).collect();
        Ok(Some(lemma(&format!("With {}, which no move changes", values.join(" and ")), law)))
    }

    /// Whether [`Relatives::as_nim_heaps`] has an answer for a position, if that is known without further work.
    pub fn are_nim_heaps(&self, position: &Position) -> Option<bool> {
        let mut known = position.present().map(|(part, _)| self.heap_sizes.get(&part.kind).map(Option::is_some));
        known.find(|known| *known != Some(true)).unwrap_or(Some(!self.heap_sizes.is_empty()))
    }

    /// Whether the mover wins a misère sum of any number of existing parts, if each is shown to equal a Nim heap.
    pub fn as_nim_heaps(&mut self, position: &Position, budget: &Budget) -> Result<Option<Ruling<bool>>> {
        let (mut total, mut largest, mut reasons) = (Int::ZERO, Int::ZERO, vec![BY_BOUTON.to_owned()]);
        for (part, copies) in position.present() {
            budget.spend(STEPS_PER_PART)?;
            if !self.heap_sizes.contains_key(&part.kind) {
                self.heap_sizes.insert(part.kind, heap_sizes(&self.rules, part.kind, budget)?);
            }
            let (Some(fields), Some((law, reason))) = (part.ints(), &self.heap_sizes[&part.kind]) else {
                return Ok(None);
            };
            let size = law.value(&fields, budget)?;
            total ^= &size * (copies % 2u8);
            largest = largest.max(size);
            reasons.extend((!reasons.contains(reason)).then(|| reason.clone()));
        }
        Ok(Some(Ruling { answer: total.is_zero() == (largest <= Int::ONE), reasons }))
    }
}

fn heap_sizes(rules: &Rules, kind: KindId, budget: &Budget) -> Result<Option<Lemma>> {
    let (normal, allowance) = (rules.under_normal_play(budget)?, Allowance { steps: Round::FOURTH.steps(), budget });
    let Some(law) = soon_proved(&normal, &Goal::Values(kind), budget)? else { return Ok(None) };
    let applies = allowance.survive(with_deep_stack(|| law.gives_misere_heaps(&normal, allowance)))? == Ok(true);
    Ok(applies.then(|| lemma("Under normal play", law)))
}

fn soon_proved(rules: &Rules, goal: &Goal, budget: &Budget) -> Result<Option<Proved>> {
    let mut hunt = Hunt { wants_conjectures: false, ..Hunt::new(rules) };
    for _ in 0..ROUNDS {
        if hunt.advance(goal, budget)? != Advance::Open {
            break;
        }
    }
    Ok(hunt.proved(goal))
}

fn lemma(opening: &str, law: Proved) -> Lemma {
    let sentence = format!("{opening}, this law is proved for every size, by {}: {}", law.method(), law.text());
    (law, sentence)
}
