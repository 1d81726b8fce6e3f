//! Every engine against the definition, on seeded random games.

mod games;
mod sieve;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use grundy_core::{Budget, Int, Observer, Result, Source, with_deep_stack};
use grundy_rules::ir::Measure;
use grundy_rules::{Interpreter, Oracle, Reference, Rules, State};

use crate::moves::InternedMoves;
use crate::retrograde::{Retrograde, result_and_length};
use crate::{Aim, Minimax};

type Engine = fn(&mut Minimax, &Aim, &State, &Budget) -> Result<Option<Int>>;

/// Each has whether it sees every fault and loop.
const ENGINES: [(&str, Engine, bool); 6] = [
    ("interpreted", |it, aim, state, budget| it.by_interpreted_search(aim, state, false, budget), true),
    ("interpreted and pruned", |it, aim, state, budget| it.by_interpreted_search(aim, state, true, budget), false),
    (
        "compiled",
        |it, aim, state, budget| it.pack(state, budget).and(it.by_compiled_search(aim, state, false, budget)),
        true,
    ),
    (
        "compiled and pruned",
        |it, aim, state, budget| it.pack(state, budget).and(it.by_compiled_search(aim, state, true, budget)),
        false,
    ),
    ("compiled, and stopped often", by_short_turns, false),
    ("table", by_small_table, false),
];

fn by_short_turns(solver: &mut Minimax, aim: &Aim, state: &State, budget: &Budget) -> Result<Option<Int>> {
    solver.pack(state, budget)?;
    let mut steps = 1;
    loop {
        match solver.by_compiled_search(aim, state, true, &budget.attempt().with_steps(steps)) {
            Err(stop) if stop.wants_steps() && budget.check().is_ok() => steps += 1 + steps / 2,
            ended => return ended,
        }
    }
}

fn by_small_table(solver: &mut Minimax, aim: &Aim, state: &State, budget: &Budget) -> Result<Option<Int>> {
    solver.pack(state, budget)?;
    let is_large = solver.table_forecast(&Aim::Result, state, budget).is_none_or(|steps| steps > 1_000_000);
    if is_large { Ok(solver.known(aim, state)) } else { solver.by_table(aim, state, budget) }
}

/// Counts the notes by what they show to have been used.
#[derive(Default)]
struct Tally(Mutex<BTreeMap<&'static str, usize>>);

impl Tally {
    fn count(&self, name: &'static str) {
        *self.0.lock().unwrap().entry(name).or_default() += 1;
    }
}

impl Observer for Tally {
    fn note(&self, note: &str) {
        let uses = [
            ("sieve", note.starts_with("a sieve")),
            ("reversed moves", note.starts_with("retrograde")),
            ("window", note.starts_with("a table") && !note.contains("for 0 of")),
            ("symmetry", note.contains("symmetries") && !note.ends_with("symmetries 0")),
        ];
        uses.into_iter().filter(|it| it.1).for_each(|it| self.count(it.0));
    }
}

fn state_of(rules: &Rules, text: &str, mover: usize) -> Option<State> {
    let budget = &Budget::unlimited();
    let question = rules.position(Source::new("position", text), budget).unwrap();
    let value = Interpreter::new(rules, budget).answer(&question, &[], &mut Reference::new(rules, budget)).ok()?;
    Some(State { position: value.as_position()?.clone().normalised(), mover })
}

/// Each aim with its answer by the definition, or `None` if that takes too long.
fn expected(rules: &Rules, state: &State) -> Option<Vec<(Aim, Result<Int>)>> {
    let budget = &Budget::unlimited().with_steps(1_000_000);
    let mut reference = Reference::new(rules, budget);
    let result = Some(reference.measure(Measure::Result, state))
        .filter(|it| !it.as_ref().is_err_and(|it| it.stop_reason().is_some()))?;
    let least = match &result {
        Ok(score) if rules.convention().is_scoring => vec![Int::ONE, score + Int::ONE, score.clone()],
        _ => vec![Int::ONE, Int::ZERO],
    };
    let mut all = Vec::from_iter(
        least.into_iter().map(|least| (Aim::Reaches(least.clone()), result.clone().map(|it| (it >= least).into()))),
    );
    if result.is_ok() && !rules.convention().is_scoring {
        all.push((Aim::Remoteness, Ok(reference.measure(Measure::Remoteness, state).ok()?)));
    }
    all.push((Aim::Result, result));
    Some(all)
}

fn compare(seed: u64, tally: &Arc<Tally>) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (text, positions) = games::random_game(random);
    let rules = &Rules::from_text(&text).unwrap_or_else(|error| panic!("{} in {text}", error.message()));
    let budget = &Budget::unlimited().with_threads(1 + seed as usize % 3).with_observer(tally.clone());
    let quick = rules.with_lookups(budget);
    let mut solvers = ENGINES.map(|_| Minimax::new(&quick));
    let (interned, mut without_edges) = (InternedMoves::new(rules), Retrograde::default());
    for position in positions {
        let Some(state) = state_of(rules, &position, usize::from(rules.convention().has_players && random.bool()))
        else {
            continue;
        };
        for (aim, expected) in expected(rules, &state).unwrap_or_default() {
            let context = || format!("seed {seed}, {aim:?} of {position} for {} in{text}", state.mover);
            for ((name, engine, sees_all), solver) in ENGINES.iter().zip(&mut solvers) {
                match (engine(solver, &aim, &state, &budget.attempt().with_steps(30_000_000)), &expected) {
                    (Ok(None), _) => assert!(!name.starts_with("interpreted"), "{name}: {}", context()),
                    (Err(stop), _) if stop.wants_steps() && !name.starts_with("interpreted") => {
                        *solver = Minimax::new(&quick)
                    }
                    (found, Ok(expected)) => {
                        assert_eq!(found, Ok(Some(expected.clone())), "{name}: {}", context());
                        assert!(
                            solver.known(&aim, &state).is_none_or(|known| known == *expected),
                            "{name}: {}",
                            context()
                        );
                        tally.count(name);
                    }
                    (found, Err(_)) => {
                        assert!(found.is_err() || !sees_all, "{name} misses a fault: {}", context());
                        tally.count("fault");
                    }
                }
            }
            if let (Ok(expected), false) = (expected, rules.convention().is_scoring) {
                let found =
                    interned.key(&state, budget).and_then(|key| without_edges.run(&interned, &[key], 0, budget));
                let found = found.ok().and_then(|verdict| aim.answer(result_and_length(verdict)));
                assert!(found == Some(expected), "without edges: {}", context());
            }
        }
    }
}

#[test]
fn every_engine_agrees_with_the_definition() {
    let rounds = std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(250, |rounds| rounds.parse().unwrap());
    let tally = Arc::new(Tally::default());
    with_deep_stack(|| (0..rounds).for_each(|seed| compare(seed, &tally)));
    let counts = tally.0.lock().unwrap();
    println!("{counts:?}");
    let used = ENGINES
        .iter()
        .map(|engine| (engine.0, 200))
        .chain(["sieve", "reversed moves", "window", "symmetry", "fault"].map(|name| (name, 2)));
    used.for_each(|(name, least)| assert!(counts.get(name) >= Some(&least), "{name} is hardly tested: {counts:?}"));
}
