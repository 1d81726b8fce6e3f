//! Proves that play ends.
//!
//! An endless play is an endless chain of parts, each left by a move of the one before. Steps that such a chain can
//! take only finitely often are struck out until none is left: those on no cycle of kinds, and those that lower a
//! measure which no step raises. This is the lexicographic ranking of Alias, Darte, Feautrier and Gonnord.

use grundy_core::{Budget, Error, Int, Result, next_point};
use grundy_logic::{Decider, Formula, Linear, Translator, Var};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Part, Rules};
use rustc_hash::FxHashMap;

use crate::any_position::constant;

/// Measures with all combinations of small weights are tried for at most this many fields.
const MAX_WEIGHTED_FIELDS: usize = 4;

/// The most by which the measure of one kind is raised above that of another.
const MAX_OFFSET: i64 = 16;

/// How many parts are searched for a loop when no search could cover all that might be on one.
const SAMPLED_PARTS: usize = 8;

/// A loop or a run-time error of some rules.
#[derive(Clone, Debug)]
pub struct Fault {
    /// A part that it starts at.
    pub part: Part,
    /// What goes wrong.
    pub error: Error,
}

/// The parts of kind `to` that one move can leave from a part of kind `from`.
#[derive(Clone)]
pub(super) struct Step {
    pub from: KindId,
    pub to: KindId,
    pub source: Vec<Var>,
    pub target: Vec<Var>,
    pub holds: Formula,
}

/// What is added to the measure of the parts of a kind, where that is not 0.
type Offsets = FxHashMap<KindId, i64>;

impl Step {
    /// The measure before and after.
    fn measured(&self, weights: &[i64], offsets: &Offsets) -> (Linear, Linear) {
        let measure = |kind, fields| weighted(fields, weights) + offsets.get(&kind).copied().unwrap_or(0);
        (measure(self.from, &self.source), measure(self.to, &self.target))
    }
}

/// A loop in the rules, or `None` if play always ends. Out of reach if neither can be shown.
pub(super) fn find_loop(
    rules: &Rules,
    translator: &mut Translator<'_>,
    decider: &mut Decider,
    mut steps: Vec<Step>,
    budget: &Budget,
) -> Result<Option<Fault>> {
    let measures = measures(steps.iter().map(|step| step.source.len()).max().unwrap_or(0));
    'striking: loop {
        steps = on_cycles(steps, decider)?;
        if steps.is_empty() {
            return Ok(None);
        }
        for weights in &measures {
            if let Some(left) = strike_out(&steps, weights, translator, decider)? {
                steps = left;
                continue 'striking;
            }
        }
        return search_rising_steps(rules, translator, decider, &steps, budget);
    }
}

/// The sum of some variables.
pub(super) fn total(fields: &[Var]) -> Linear {
    weighted(fields, &vec![1; fields.len()])
}

fn weighted(fields: &[Var], weights: &[i64]) -> Linear {
    let terms = fields.iter().zip(weights).map(|(&field, &weight)| Linear::var(field).times(&weight.into()));
    terms.fold(constant(0), |sum, term| sum + term)
}

/// Weights for the fields, the likeliest first.
fn measures(fields: usize) -> Vec<Vec<i64>> {
    const WEIGHTS: [i64; 5] = [0, 1, 2, -1, 3];
    let mut measures = vec![vec![1; fields]];
    measures.extend((0..fields).map(|only| (0..fields).map(|field| i64::from(field == only)).collect()));
    measures.extend([(1..=fields as i64).collect(), (1..=fields as i64).rev().collect()]);
    if (2..=MAX_WEIGHTED_FIELDS).contains(&fields) {
        let (mut choice, sides) = (vec![0; fields], vec![WEIGHTS.len() + 2 - fields; fields]);
        while next_point(&mut choice, &sides) {
            measures.push(choice.iter().map(|&index| WEIGHTS[index]).collect());
        }
    }
    measures.dedup();
    measures
}

/// The steps that can happen, and from whose target a chain of them leads back to their kind.
fn on_cycles(steps: Vec<Step>, decider: &mut Decider) -> Result<Vec<Step>> {
    let mut possible = Vec::new();
    for step in steps {
        if decider.is_satisfiable(&step.holds)? {
            possible.push(step);
        }
    }
    let leads_back = |step: &&Step| {
        let (mut reached, mut index) = (vec![step.to], 0);
        while let Some(&kind) = reached.get(index) {
            for next in possible.iter().filter(|next| next.from == kind) {
                if !reached.contains(&next.to) {
                    reached.push(next.to);
                }
            }
            index += 1;
        }
        reached.contains(&step.from)
    };
    Ok(possible.iter().filter(leads_back).cloned().collect())
}

/// What to add to the measure of each kind so that no step raises it, if small amounts will do.
fn offsets(
    steps: &[Step],
    weights: &[i64],
    translator: &mut Translator<'_>,
    decider: &mut Decider,
) -> Result<Option<Offsets>> {
    let (mut offsets, mut is_settled) = (Offsets::default(), false);
    while !std::mem::replace(&mut is_settled, true) {
        for step in steps {
            let (before, after) = step.measured(weights, &offsets);
            if decider.is_satisfiable(&step.holds.clone().and(translator.less(&before, &after)?))? {
                let offset = offsets.entry(step.from).or_default();
                if step.from == step.to || *offset == MAX_OFFSET {
                    return Ok(None);
                }
                (*offset, is_settled) = (*offset + 1, false);
            }
        }
    }
    Ok(Some(offsets))
}

/// If no step raises the measure and some lower it while it is not yet negative, the steps without those.
fn strike_out(
    steps: &[Step],
    weights: &[i64],
    translator: &mut Translator<'_>,
    decider: &mut Decider,
) -> Result<Option<Vec<Step>>> {
    let Some(offsets) = offsets(steps, weights, translator, decider)? else { return Ok(None) };
    let (mut left, mut is_progress) = (Vec::new(), false);
    for step in steps {
        let (before, after) = step.measured(weights, &offsets);
        let lowers = translator.less(&after, &before)?.and(translator.at_most(&constant(0), &before)?);
        is_progress = is_progress || decider.is_satisfiable(&step.holds.clone().and(lowers.clone()))?;
        left.push(Step { holds: step.holds.clone().and(!lowers), ..step.clone() });
    }
    Ok(is_progress.then_some(left))
}

/// An endless chain takes endlessly many steps that do not lower the sum of the fields. If only finitely many parts
/// have such a step, the chain comes round, and the smallest part on its cycle is one of them.
fn search_rising_steps(
    rules: &Rules,
    translator: &mut Translator<'_>,
    decider: &mut Decider,
    steps: &[Step],
    budget: &Budget,
) -> Result<Option<Fault>> {
    let mut unbounded = None;
    for step in steps {
        if let Some(part) = standing_still(step, translator, decider)? {
            return Ok(Some(Fault { error: rules.loop_error(std::slice::from_ref(&part)), part }));
        }
        let rises = step.holds.clone().and(translator.at_most(&total(&step.source), &total(&step.target))?);
        let mut sources = decider.relation(&Formula::exists(&step.target, rises), &step.source)?;
        let (algebra, tracks) = (decider.algebra(), sources.tracks().to_vec());
        let greatest =
            tracks.iter().map(|&track| sources.greatest(track, budget)).collect::<Result<Option<Vec<_>>>>()?;
        for _ in 0..if greatest.is_some() { usize::MAX } else { SAMPLED_PARTS } {
            let Some(fields) = sources.least(budget)? else { break };
            sources = algebra.and_not(&sources, &algebra.among(&tracks, std::slice::from_ref(&fields))?)?;
            let part = Part::of_ints(step.from, fields);
            let cycle = if greatest.is_some() {
                cycle_through(rules, &part, budget)?
            } else {
                unbounded.get_or_insert(part.clone());
                cycle_through(rules, &part, &budget.attempt().with_steps(20_000)).unwrap_or_default()
            };
            if let Some(cycle) = cycle {
                return Ok(Some(Fault { part, error: rules.loop_error(&cycle) }));
            }
        }
    }
    let Some(part) = unbounded else { return Ok(None) };
    let part = rules.show(&part);
    Err(Error::out_of_reach(format!("play is not known to end: a move of {part} leaves no smaller a part")))
}

/// The least part that a move leaves as it is.
fn standing_still(step: &Step, translator: &mut Translator<'_>, decider: &mut Decider) -> Result<Option<Part>> {
    let mut stays = step.holds.clone().and(Formula::truth(step.from == step.to));
    for (&before, &after) in step.source.iter().zip(&step.target) {
        stays = stays.and(translator.equal(&Linear::var(before), &Linear::var(after))?);
    }
    let fields = decider.witness(&Formula::exists(&step.target, stays), &step.source)?;
    Ok(fields.map(|fields| Part::of_ints(step.from, fields)))
}

/// A shortest cycle from `start` on which no part is smaller, by breadth-first search.
fn cycle_through(rules: &Rules, start: &Part, budget: &Budget) -> Result<Option<Vec<Part>>> {
    let size = |part: &Part| part.numbers().sum::<Int>();
    let mut interpreter = Interpreter::new(rules, budget);
    let (mut queue, mut parents, mut index) = (vec![start.clone()], FxHashMap::default(), 0);
    while let Some(part) = queue.get(index).cloned() {
        budget.spend(50)?;
        let closes = interpreter.moves_until(&part, |found| {
            for (next, _) in found.result.present().filter(|(next, _)| size(next) >= size(start)) {
                parents.entry(next.clone()).or_insert_with(|| {
                    queue.push(next.clone());
                    part.clone()
                });
            }
            Ok(parents.contains_key(start))
        })?;
        if closes {
            let back = std::iter::successors(Some(part), |part| (part != start).then(|| parents[part].clone()));
            return Ok(Some(back.collect::<Vec<_>>().into_iter().rev().collect()));
        }
        index += 1;
    }
    Ok(None)
}
