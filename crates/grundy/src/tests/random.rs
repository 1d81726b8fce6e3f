//! Random games of subtractions, halvings and splits, guarded by residues, bit masks and single exceptions.

use std::time::{Duration, Instant};

use fastrand::Rng;
use grundy_solve::Exact;

use super::*;

fn random_game(seed: u64, largest_exception: u32) -> String {
    let random = &mut Rng::with_seed(seed);
    let rules: Vec<String> = (0..random.usize(2..=4)).map(|_| random_rule(random, largest_exception)).collect();
    rules.join("; ")
}

fn random_rule(random: &mut Rng, largest_exception: u32) -> String {
    let result = match random.u32(0..10) {
        0..=5 => format!("h(n - {})", random.u32(1..=8)),
        6 => "h(n / 2) if n > 0".to_owned(),
        7 => format!("{} * h(n / 2) if n > 0 and n % 2 == 0", random.u32(1..=3)),
        8 => "h(n / 2) + h(n - n / 2) if n > 1".to_owned(),
        _ => format!("h(a) + h(n - {0} - a) for a in 0..(n - {0}) / 2", random.u32(1..=3)),
    };
    let (modulus, mask) = (random.u32(2..=5), random.u32(1..16));
    let guard = match random.u32(0..8) {
        0 => format!(" if n % {modulus} == {}", random.u32(0..modulus)),
        1 => format!(" if n % {modulus} != {}", random.u32(0..modulus)),
        2 => format!(" if n & {mask} != 0"),
        3 => format!(" if n {} {}", ["==", "!="][random.usize(0..2)], random.u32(1..=largest_exception)),
        _ => String::new(),
    };
    format!("h(n) -> {result}{guard}")
}

/// The law of a game, if the budget is enough to prove one. It must agree with the rules up to `far`, or as far as a
/// table can soon be made.
fn law_of(text: &str, budget: &Budget, far: u64) -> Option<Proved> {
    let (rules, unlimited) = (rules(text), Budget::unlimited());
    let Finding::Proved(law) = sought(&Game::of(rules.clone()), &VALUES, budget).0? else { return None };
    let splits_everywhere = text.contains("for a");
    assert_follows_the_rules(&rules, &law, if splits_everywhere { 200 } else { 3000 });
    let mut exact = Exact::new(&rules);
    let table = exact
        .values_mut(rules.impartial()?)
        .table(0, &[if splits_everywhere { far.isqrt() * 8 } else { far }], &unlimited)
        .unwrap();
    for (n, value) in table.iter().enumerate().step_by(61) {
        assert_eq!(law.value(&[n.into()], &unlimited).ok(), value.map(Int::from), "{text} at {n}");
    }
    Some(law)
}

#[test]
fn the_laws_of_random_games_hold_far_out() {
    // Steps do not depend on the machine. A fifth of these is kept back for the answer.
    let budget = || Budget::unlimited().with_steps(50_000_000).with_threads(1);
    let games = (0..40).map(|seed| random_game(seed, 20_000));
    let unproved: Vec<String> = games.filter(|text| law_of(text, &budget(), 200_000).is_none()).collect();
    assert!(unproved.len() <= 8, "{unproved:#?}");
}

/// Run it with `cargo test --release -p grundy survey -- --ignored --nocapture`.
#[test]
#[ignore = "it takes minutes, and its figure depends on the machine"]
fn survey() {
    const GAMES: u64 = 200;
    let mut proved = 0;
    for text in (0..GAMES).map(|seed| random_game(seed, 20_000)) {
        let started = Instant::now();
        match law_of(&text, &Budget::unlimited().with_time_limit(Duration::from_secs(3)), 1 << 24) {
            Some(_) => proved += 1,
            None => println!("no law after {:.1?}: {text}", started.elapsed()),
        }
    }
    println!("{proved} of {GAMES} games were proved within 3 s");
}
