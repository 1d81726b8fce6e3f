//! Rules under which a value depends only on those just before it, those around its quotient by the base, and a few
//! small parts. Subtractions, halvings and splits into halves are of this sort, under any guard that an automaton reads.

use grundy_automata::{Automaton, Numeration, Order, Paths, Trellis};
use grundy_core::{ABSENT, Budget, Error, Int, Result, mex};
use grundy_kernel::{About, OutputAutomaton, Shape, Subject, algebra};
use grundy_logic::{Decider, Formula, Laws, Linear, Translator};
use grundy_rules::{Convention, Interpreter, Part, Rules};
use rustc_hash::FxHashMap;

/// The most ways through the `for` clauses of one rule.
const MAX_CHOICES: usize = 128;

/// The furthest that a part may lie before the size, or before its quotient.
const MAX_REACH: usize = 256;

/// The most states of the automaton that tells which moves a size has.
const MAX_GUARD_STATES: usize = 1 << 12;

/// Where the value of a part that a move leaves is found.
#[derive(Clone, Copy)]
enum Source {
    /// This far before the size itself.
    Before(usize),
    /// This far before the quotient.
    BeforeQuotient(usize),
    /// Just after the quotient.
    AfterQuotient,
    /// A small part, which has this value.
    Fixed(u32),
}

/// For each move, the parts that count towards its value.
type Moves = Vec<Vec<Source>>;

/// The moves of all sizes from some power of the base on.
pub(super) struct LocalRules {
    /// Sizes that end in the same state have the same moves.
    pub guards: OutputAutomaton,
    /// For each state of `guards`, the moves, or `None` if there is no such part.
    moves: Vec<Option<Moves>>,
    about: About,
    convention: Convention,
}

/// The values that a size's own value may depend on.
pub(super) struct Surroundings<'a> {
    /// Those just before the size.
    pub before: &'a [u32],
    /// Those up to its quotient, inclusive.
    pub quotients: &'a [u32],
    pub after_quotient: u32,
}

/// How much of the surroundings some move reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub before: usize,
    pub before_quotient: usize,
    pub after_quotient: bool,
}

fn not_local() -> Error {
    Error::out_of_reach("the moves reach too far")
}

impl LocalRules {
    /// The moves from `start` on, of a subject that is one part with one field and leads to no other. `value_at` gives
    /// the values below `start`. Out of reach if the rules are not of this sort.
    pub fn of(
        rules: &Rules,
        subject: &Subject,
        numeration: Numeration,
        start: &Int,
        value_at: impl Fn(&Int) -> u32,
        budget: &Budget,
    ) -> Result<LocalRules> {
        let (kind, radix) = (subject.kinds()[0], numeration.radix());
        let guards = product(&guards(rules, kind, numeration, start, budget)?, numeration, budget)?;
        let reach = (start / (2 * radix)).min(MAX_REACH.into());
        let source = |size: &Int, part: &Int| {
            let near = |distance: Int| usize::try_from(&distance).ok().filter(|_| distance < reach);
            let quotient = size / radix;
            (near(size - part).filter(|&distance| distance > 0).map(Source::Before))
                .or_else(|| near(&quotient - part).map(Source::BeforeQuotient))
                .or_else(|| (*part == quotient + 1).then_some(Source::AfterQuotient))
                .or_else(|| (*part < reach).then(|| Source::Fixed(value_at(part))))
                .ok_or_else(not_local)
        };
        let mut interpreter = Interpreter::new(rules, budget);
        let moves_at = |size: Int| {
            let part = Part::of_ints(kind, [size.clone()]);
            if size < *start || !interpreter.exists(&part)? {
                return Ok(None);
            }
            let mut moves = Moves::new();
            interpreter.moves(&part, |found| {
                let counted = found.result.present().filter(|(_, copies)| copies % 2u8 == 1);
                let parts = counted.flat_map(|(part, _)| part.numbers());
                moves.push(parts.map(|part| source(&size, part)).collect::<Result<_>>()?);
                Ok(())
            })?;
            Ok(Some(moves))
        };
        let moves = least_sizes(&guards).into_iter().map(moves_at).collect::<Result<_>>()?;
        Ok(LocalRules { guards, moves, about: subject.about(), convention: rules.convention() })
    }

    pub fn reach(&self) -> Reach {
        let widen = |reach: Reach, source: &Source| match *source {
            Source::Before(distance) => Reach { before: reach.before.max(distance), ..reach },
            Source::BeforeQuotient(distance) => Reach { before_quotient: reach.before_quotient.max(distance), ..reach },
            Source::AfterQuotient => Reach { after_quotient: true, ..reach },
            Source::Fixed(_) => reach,
        };
        self.moves.iter().flatten().flatten().flatten().fold(Reach::default(), widen)
    }

    /// The table's entry for a size that ends in this state of the guards.
    pub fn entry(&self, state: usize, around: &Surroundings<'_>) -> u32 {
        let Some(moves) = &self.moves[state] else { return ABSENT };
        let read = |source: &Source| match *source {
            Source::Before(distance) => around.before[around.before.len() - distance],
            Source::BeforeQuotient(distance) => around.quotients[around.quotients.len() - 1 - distance],
            Source::AfterQuotient => around.after_quotient,
            Source::Fixed(value) => value,
        };
        let total = |parts: &Vec<Source>| {
            let stuck_wins = self.convention.stuck_mover_wins() && parts.is_empty();
            parts.iter().map(read).fold(u32::from(stuck_wins), |total, value| total ^ value)
        };
        entry_from_options(self.about, self.convention, moves.iter().map(|parts| total(parts).into()))
    }
}

/// A part's value, or 1 if its mover wins and 0 if not, given the same for each of its options.
pub(super) fn entry_from_options(
    about: About,
    convention: Convention,
    options: impl ExactSizeIterator<Item = u64>,
) -> u32 {
    let is_stuck = options.len() == 0;
    match (about, mex(options)) {
        (About::Value, value) => value as u32,
        (About::Outcome, value) => u32::from(value > 0 || (is_stuck && convention.stuck_mover_wins())),
    }
}

/// The sizes from `start` on that exist, and for each choice of a rule and each form of its result, those that have it.
fn guards(rules: &Rules, kind: usize, numeration: Numeration, start: &Int, budget: &Budget) -> Result<Vec<Automaton>> {
    let mut translator = Translator::new(rules, numeration, &Laws::default(), budget);
    let mut decider = Decider::new(algebra(numeration, Order::Msd, budget));
    let moves = translator.moves(kind)?;
    let is_wanted = translator.at_most(&start.into(), &Linear::var(moves.fields[0]))?.and(moves.exists);
    let mut guards = vec![is_wanted.clone()];
    for rule in moves.rules {
        let legal = is_wanted.clone().and(rule.legal);
        let choices = decider.relation(&Formula::exists(&moves.fields, legal.clone()), &rule.choices)?;
        for choice in few_tuples(&choices, budget)? {
            let chosen = legal.clone().and(Formula::among(&rule.choices, vec![choice]));
            let cases = rule.result.cases.iter().map(|case| chosen.clone().and(case.when.clone()));
            guards.extend(cases.map(|case| Formula::exists(&rule.choices, case)));
        }
    }
    guards.iter().map(|guard| decider.relation(guard, &moves.fields)).collect()
}

fn few_tuples(relation: &Automaton, budget: &Budget) -> Result<Vec<Vec<Int>>> {
    if relation.tracks().is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let trellis = Trellis::new(relation);
    let places = trellis.overhang(&[], relation.tracks(), budget)?.ok_or_else(not_local)?;
    let tuples = Paths::new(&trellis, &[], places, budget)?.first(relation.tracks(), MAX_CHOICES + 1, budget)?;
    if tuples.len() > MAX_CHOICES { Err(not_local()) } else { Ok(tuples) }
}

/// The automaton whose output tells the last digit of a size, and which of the guards hold for it.
fn product(guards: &[Automaton], numeration: Numeration, budget: &Budget) -> Result<OutputAutomaton> {
    let step = |(states, _): &(Vec<usize>, usize), digit: usize| {
        (guards.iter().zip(states).map(|(guard, &state)| guard.step(state, &[digit as u8])).collect(), digit)
    };
    let mut classes = FxHashMap::default();
    let output = |(states, digit): &(Vec<usize>, usize)| {
        let verdicts: Vec<bool> = guards.iter().zip(states).map(|(guard, &state)| guard.is_accepting(state)).collect();
        let fresh = classes.len() as u32;
        *classes.entry((verdicts, *digit)).or_insert(fresh)
    };
    let shape = Shape { numeration, fields: 1, reads_value: false };
    OutputAutomaton::unfold(shape, (vec![0; guards.len()], 0), step, output, MAX_GUARD_STATES, &mut budget.meter())
}

/// The least size that ends in each state, of an automaton whose states are in breadth-first order.
fn least_sizes(automaton: &OutputAutomaton) -> Vec<Int> {
    let mut sizes = vec![Int::ZERO];
    for state in 0..automaton.states() {
        for digit in 0..automaton.letters() {
            if automaton.next(state, digit) == sizes.len() {
                sizes.push(&sizes[state] * automaton.letters() + digit);
            }
        }
    }
    sizes
}
