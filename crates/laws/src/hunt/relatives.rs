//! Answers from the laws of related games, which are often far easier to prove than one of the game itself.

use grundy_core::{Budget, Int, Result, with_deep_stack};
use grundy_formulas::About;
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Position, Rules};
use rustc_hash::FxHashMap;

use super::{Advance, Goal, Hunt, Round};
use crate::Proved;
use crate::allowance::Allowance;

/// The rounds that the hunt in a related game gets.
const ROUNDS: usize = 3;

/// After this many settings of the constant fields, or this many without a law, one law for all is the better hope.
const MOST_SETTINGS: usize = 256;
const MOST_FAILURES: usize = 2;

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

/// A kind, what is asked of it, and a value for each of its constant fields.
type Setting = (KindId, About, Vec<(usize, Int)>);

/// The games that are related to one, and what has been proved of them.
pub struct Relatives {
    rules: Rules,
    /// For each kind, the fields that no move changes.
    constant_fields: Vec<Vec<usize>>,
    with_fixed_fields: FxHashMap<Setting, Option<Lemma>>,
    /// For each kind of a misère game, the sizes of the Nim heaps that its parts equal.
    heap_sizes: FxHashMap<KindId, Option<Lemma>>,
}

impl Relatives {
    /// Nothing is known of them yet.
    pub fn new(rules: &Rules) -> Relatives {
        let constant_fields = (0..rules.kinds().len()).map(|kind| rules.constant_fields(kind)).collect();
        let (with_fixed_fields, heap_sizes) = Default::default();
        Relatives { rules: rules.clone(), constant_fields, with_fixed_fields, heap_sizes }
    }

    /// Whether moves change some of the fields of a numeric kind, but not all.
    pub fn has_constant_fields(&self, kind: KindId) -> bool {
        let own = &self.rules.kinds()[kind];
        own.is_numeric() && (1..own.fields.len()).contains(&self.constant_fields[kind].len())
    }

    /// The value of an existing part under normal play, from the game in which the fields that no move changes are
    /// params. If only the outcome is asked for, the answer is only zero or not.
    pub fn by_fixed_fields(&mut self, part: &Part, about: About, budget: &Budget) -> Result<Option<Ruling<Int>>> {
        let constant = &self.constant_fields[part.kind];
        let Some(fields) = part.ints().filter(|_| self.has_constant_fields(part.kind)) else {
            return Ok(None);
        };
        let (fixed, free): (Vec<_>, Vec<_>) = fields.into_iter().enumerate().partition(|it| constant.contains(&it.0));
        let setting = (part.kind, about, fixed);
        if !self.with_fixed_fields.contains_key(&setting) {
            let failures = self.with_fixed_fields.values().filter(|law| law.is_none()).count();
            if self.with_fixed_fields.len() >= MOST_SETTINGS || failures >= MOST_FAILURES {
                return Ok(None);
            }
            let goal = if about == About::Value { Goal::Values(0) } else { Goal::Outcomes(vec![0]) };
            let rules = self.rules.with_fixed_fields(part.kind, &setting.2);
            let law = rules.map_or(Ok(None), |rules| soon_proved(&rules, &goal, budget))?;
            let names = &self.rules.kinds()[part.kind].fields;
            let values: Vec<_> =
                setting.2.iter().map(|(field, value)| format!("{} = {value}", names[*field].0)).collect();
            let opening = format!("With {}, which no move changes", values.join(" and "));
            self.with_fixed_fields.insert(setting.clone(), law.map(|law| lemma(&opening, law)));
        }
        let Some((law, reason)) = &self.with_fixed_fields[&setting] else { return Ok(None) };
        budget.spend(STEPS_PER_PART)?;
        let free: Vec<Int> = free.into_iter().map(|(_, value)| value).collect();
        Ok(Some(Ruling { answer: law.value(&free, budget)?, reasons: vec![reason.clone()] }))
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
