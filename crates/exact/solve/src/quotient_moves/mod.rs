//! The winning moves of a misère sum of any number of heaps of any size, by a proved quotient.
//!
//! A move wins when the class of what it leaves, times that of the other heaps, is losing. Moves are counted as the
//! rules give them, which may be more often than their code does.

mod listing;
mod loops;

use grundy_core::{Budget, Int, Result};
use grundy_kernel::{HeapOptions, HeapQuotient, Proved};
use grundy_rules::ir::{Clause, Expr};
use grundy_rules::{Interpreter, Part, Position, Rule, RuleMove};
use grundy_values::misere::Class;
use rustc_hash::FxHashMap;

use self::listing::Listing;
pub use self::listing::LoopCounter;
use self::loops::{Line, Weights, count, deviation, int, question, spare_slot};

/// A heap of up to so many spans of its period is sooner walked than counted.
const SPANS_WALKED: usize = 8;

/// Showing that the counts are linear along the heaps of one residue costs about as much as counting this many.
const MANY_HEAPS: usize = 30;

/// What that may take.
const STEPS_FOR_A_LINE: u64 = 100_000_000;

/// The count of the winning moves, and the first few, each with the part that it replaces.
pub type MovesByQuotient = (Int, Vec<(Part, RuleMove)>);

/// Counts the winning moves of a normalised position, and lists up to `limit`. `None` is a part that the quotient does
/// not speak of.
pub fn moves_by_quotient(
    proof: &Proved<HeapQuotient>,
    position: &Position,
    limit: usize,
    counter: LoopCounter<'_>,
    budget: &Budget,
) -> Result<Option<MovesByQuotient>> {
    let classes = position.terms.iter().map(|(part, _)| proof.class_of_part(part)).collect::<Option<Vec<_>>>();
    let Some(classes) = classes else { return Ok(None) };
    let rests = rests(proof, position, &classes);
    let (weights, conditions, residues) = Default::default();
    let mut heaps = HeapMoves { proof, counter, budget, weights, conditions, residues };
    for (part, _) in &position.terms {
        if let Some(residue) = heaps.residue(size_of_heap(part)) {
            let known = heaps.residues.entry(residue).or_default();
            (known.heaps, known.largest) = (known.heaps + 1, size_of_heap(part).clone());
        }
    }
    let (mut total, mut listed) = (Int::ZERO, Vec::new());
    for (index, ((part, copies), class)) in position.terms.iter().zip(classes).enumerate() {
        budget.spend(20)?;
        if index % 1024 == 1023 {
            budget.progress("heaps", index as u64, Some(position.terms.len() as u64));
        }
        let (count, room) = (heaps.count(size_of_heap(part), rests[&class])?, limit - listed.len());
        if room > 0 && !count.is_zero() {
            let first = heaps.first(part, rests[&class], room)?;
            let repeats = usize::try_from(copies).unwrap_or(usize::MAX).saturating_mul(first.len()).min(room);
            budget.reserve(repeats.saturating_mul(200))?;
            listed.extend(first.into_iter().cycle().take(repeats).map(|made| (part.clone(), made)));
        }
        total += count * copies;
    }
    Ok(Some((total, listed)))
}

fn size_of_heap(part: &Part) -> &Int {
    part.fields[0].as_int().expect("a heap has a size")
}

/// For each class among the heaps, the class of the sum without one such heap.
fn rests(proof: &HeapQuotient, position: &Position, classes: &[Class]) -> FxHashMap<Class, Class> {
    let (monoid, mut all) = (proof.quotient.monoid(), FxHashMap::<Class, Int>::default());
    position.terms.iter().zip(classes).for_each(|((_, copies), &class)| *all.entry(class).or_default() += copies);
    let without = |left_out: Class| {
        let powers = all.iter().map(|(&class, copies)| monoid.power(class, &(copies - u8::from(class == left_out))));
        powers.fold(0, |x, y| monoid.times(x, y))
    };
    all.keys().map(|&class| (class, without(class))).collect()
}

/// The heaps past the preperiod that are equal modulo twice the period. They have the same class and the same rest.
#[derive(Default)]
struct Residue {
    heaps: usize,
    largest: Int,
    /// If it has been looked into: the counts along it, unless they are not linear.
    line: Option<Option<Line>>,
}

struct HeapMoves<'h, 'c> {
    proof: &'h Proved<HeapQuotient>,
    counter: LoopCounter<'c>,
    budget: &'h Budget,
    weights: Option<Option<Weights>>,
    /// For the class of the other heaps, whether the result of each rule wins.
    conditions: FxHashMap<Class, Option<Vec<Expr>>>,
    residues: FxHashMap<usize, Residue>,
}

impl<'h> HeapMoves<'h, '_> {
    fn rules(&self) -> impl Iterator<Item = &'h Rule> + use<'h> {
        self.proof.rules().rules_of(self.proof.kind)
    }

    /// The least size from which counts may be linear, and the step. It is a guess, which [`deviation`] then decides.
    fn steps(&self) -> Option<(usize, usize)> {
        self.proof.quotient.period().map(|(preperiod, length)| (2 * (preperiod + length) + 32, 2 * length))
    }

    /// The least size from there on in a heap's residue.
    fn residue(&self, size: &Int) -> Option<usize> {
        let (least, step) = self.steps().filter(|(least, _)| *size >= (*least).into())?;
        Some(least + usize::try_from((size - least) % Int::from(step)).ok()?)
    }

    fn wins(&self, rest: Class, left: Class) -> bool {
        self.proof.quotient.is_losing(self.proof.quotient.monoid().times(rest, left))
    }

    /// Whether the rules have conditions for this rest, which are then stored.
    fn has_conditions(&mut self, rest: Class) -> Result<bool> {
        if self.weights.is_none() {
            let options = HeapOptions::new(self.proof.rules(), self.proof.kind, self.budget)?;
            let most_parts = options.and_then(|options| Some(options.code()?.most_parts()));
            self.weights = Some(most_parts.and_then(|most_parts| Weights::new(&self.proof.quotient, most_parts)));
        }
        if !self.conditions.contains_key(&rest) {
            let of_rule = |rule| self.weights.as_ref()?.as_ref()?.condition(rule, |left| self.wins(rest, left));
            self.conditions.insert(rest, self.rules().map(of_rule).collect());
        }
        Ok(self.conditions[&rest].is_some())
    }

    fn is_walked(&mut self, size: &Int, rest: Class) -> Result<bool> {
        let is_short = |(preperiod, length): (usize, usize)| *size <= (SPANS_WALKED * preperiod.max(length)).into();
        Ok(self.proof.quotient.period().is_none_or(is_short) || !self.has_conditions(rest)?)
    }

    /// For each rule, the count of its winning moves from the heap that `size` or else slot 0 gives.
    fn counts(&self, size: Option<&Int>, rest: Class) -> Vec<Expr> {
        let named = size.map(|size| Clause::Let(0, int(size.clone())));
        let of_rule = |(rule, condition): (&Rule, _)| {
            count(named.iter().chain(&rule.clauses).cloned(), condition, rule.result.span)
        };
        self.rules().zip(self.conditions[&rest].iter().flatten()).map(of_rule).collect()
    }

    fn count(&mut self, size: &Int, rest: Class) -> Result<Int> {
        let many = self.residue(size).filter(|first| self.residues[first].heaps >= MANY_HEAPS).zip(self.steps());
        let Some((first, (_, step))) = many else { return self.count_alone(size, rest) };
        if self.residues[&first].line.is_none() {
            let line = self.line(first, step, rest)?;
            self.residues.entry(first).or_default().line = Some(line);
        }
        match &self.residues[&first].line {
            Some(Some(Line { start, rise })) => Ok(start + rise * ((size - first) / step)),
            _ => self.count_alone(size, rest),
        }
    }

    /// The line through the counts of the first two sizes of a residue, if all the others are on it.
    fn line(&mut self, first: usize, step: usize, rest: Class) -> Result<Option<Line>> {
        if !self.has_conditions(rest)? {
            return Ok(None);
        }
        let (rules, start) = (self.proof.rules(), self.count_alone(&first.into(), rest)?);
        let total = Line { rise: self.count_alone(&(first + step).into(), rest)? - &start, start };
        let (sizes, last) =
            (Line { start: first.into(), rise: step.into() }, (&self.residues[&first].largest - first) / step);
        let deviation = deviation(self.counts(None, rest), &total, &sizes, last, spare_slot(rules));
        match (self.counter)(question(rules, deviation), &self.budget.attempt().with_steps(STEPS_FOR_A_LINE)) {
            Ok(deviation) if deviation.is_zero() => Ok(Some(total)),
            _ => self.budget.check().map(|()| None),
        }
    }

    fn count_alone(&mut self, size: &Int, rest: Class) -> Result<Int> {
        if self.is_walked(size, rest)? {
            let mut count = 0u64;
            let tally = |_| {
                count += 1;
                false
            };
            return self.walk(size, rest, tally).map(|()| count.into());
        }
        let (rules, counts) = (self.proof.rules(), self.counts(Some(size), rest));
        counts.into_iter().map(|count| (self.counter)(question(rules, count), self.budget)).sum()
    }

    fn first(&mut self, part: &Part, rest: Class, limit: usize) -> Result<Vec<RuleMove>> {
        let (rules, size, mut found) = (self.proof.rules(), size_of_heap(part), Vec::new());
        if self.is_walked(size, rest)? {
            let take = |made| {
                found.push(made);
                found.len() == limit
            };
            return self.walk(size, rest, take).map(|()| found);
        }
        for (&index, condition) in rules.kinds()[part.kind].rules.iter().zip(self.conditions[&rest].iter().flatten()) {
            let (rule, counter, budget) = (&rules.rules()[index], &mut self.counter, self.budget);
            let results = Listing { rules, rule, condition, counter, budget }.first(size, limit - found.len())?;
            found.extend(results.into_iter().map(|result| RuleMove { rule: index, result }));
        }
        Ok(found)
    }

    /// Hands over the winning moves until `take` has enough.
    fn walk(&self, size: &Int, rest: Class, mut take: impl FnMut(RuleMove) -> bool) -> Result<()> {
        let part = Part::of_ints(self.proof.kind, [size.clone()]);
        let visit = |made: RuleMove| {
            let left = self.proof.class_of(&made.result).expect("a heap moves to smaller ones");
            Ok(self.wins(rest, left) && take(made))
        };
        Interpreter::new(self.proof.rules(), self.budget).moves_until(&part, visit).map(drop)
    }
}
