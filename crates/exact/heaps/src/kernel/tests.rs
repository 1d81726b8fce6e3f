use fastrand::Rng;
use grundy_core::Budget;
use grundy_lanes::Isa;

use super::general::General;
use super::sparse::{Layout, Sparse};
use super::*;
use crate::colouring::{Census, Colouring};
use crate::definition::{self, game, random_code, random_list};
use crate::{HeapGame, Values};

fn every_isa() -> impl Iterator<Item = Isa> {
    Isa::usable().into_iter().chain([Isa::Emulated])
}

fn assert_values(table: &ValueList, expected: &[u64], case: impl std::fmt::Display) {
    let wrong = table.values().iter().zip(expected).position(|(got, &wanted)| got != wanted);
    assert_eq!((wrong, table.len()), (None, expected.len()), "{case}");
}

/// Where to pause next: often just around the edge of a block, and otherwise anywhere.
fn next_pause(random: &mut Rng, known: usize, count: usize) -> usize {
    let step =
        if random.bool() { (16 << random.usize(..6)) + random.usize(..3) - 1 } else { random.usize(1..count / 2) };
    count.min(known + step)
}

/// Lets the engine choose its kernels. Now and then a new engine takes over, as in a resumed run.
fn check_engine(game: &HeapGame, expected: &[u64], isa: Isa, random: &mut Rng) {
    let (mut table, mut engine) = (ValueList::of_empty_heap(), Engine::default());
    while table.len() < expected.len() {
        if random.u8(..4) == 0 {
            engine = Engine::default();
        }
        let (until, budget) =
            (next_pause(random, table.len(), expected.len()), Budget::unlimited().with_threads(random.usize(1..4)));
        engine.advance(Context { game, budget: &budget, isa, threads: 1 }, &mut table, until).unwrap();
        assert!(table.len() <= until);
    }
    assert_values(&table, expected, format_args!("{game} with {isa:?}"));
}

/// Runs one kernel from `start` on, whether or not it suits the game.
fn check_kernel(
    context: Context<'_>,
    expected: &[u64],
    start: usize,
    random: &mut Rng,
    make: impl Fn(&ValueList) -> Kernel,
) {
    let mut table = ValueList::of_empty_heap();
    expected[1..start].iter().for_each(|&value| table.push(value as u32, context.budget).unwrap());
    let mut stint = Stint { kernel: make(&table), heaps: start..expected.len(), cycles: 0 };
    while table.len() < expected.len() {
        let until = next_pause(random, table.len(), expected.len());
        stint.advance(context, &mut table, until).unwrap();
    }
    let Context { game, isa, threads, .. } = context;
    assert_values(&table, expected, format_args!("{game} from {start}, {}, {isa:?}, {threads} threads", stint.kernel));
}

/// Random octal games that split, and some with large values, parity colourings or long digits.
fn splitting_games(random: &mut Rng) -> Vec<HeapGame> {
    let long = format!("0.{}4{}6", "0".repeat(70), "1".repeat(130));
    let codes = ["0.6", "0.106", "0.127", "0.354", "0.76", "0.7777777", "0.6446", "4.37", "4.16", &long];
    let random_games = std::iter::repeat_with(|| random_code(random, 8, 6)).filter(HeapGame::splits).take(24);
    codes.map(game).into_iter().chain([HeapGame::grundys_game()]).chain(random_games).collect()
}

#[test]
fn the_dense_kernel_follows_the_definition() {
    let (mut random, budget) = (Rng::with_seed(11), Budget::unlimited());
    let wide = game(&format!("0.{}7", "3".repeat(600)));
    for game in splitting_games(&mut random).iter().chain([&wide]) {
        let expected = definition::values(game, 1500);
        for isa in every_isa() {
            let context = Context { game, budget: &budget, isa, threads: random.usize(1..3) };
            let start = if random.bool() { 1 } else { random.usize(1..1000) };
            check_kernel(context, &expected, start, &mut random, |table| {
                Kernel::Dense(Dense::new(game, table, 1500, isa))
            });
        }
    }
}

#[test]
fn the_dense_kernel_goes_on_where_values_outgrow_its_filter() {
    let (game, budget) = (&game(&format!("0.{}7", "3".repeat(4200))), &Budget::unlimited());
    let expected = definition::values(game, 4400);
    for isa in Isa::usable() {
        let make = |table: &ValueList| Kernel::Dense(Dense::new(game, table, 4400, isa));
        check_kernel(Context { game, budget, isa, threads: 2 }, &expected, 4000, &mut Rng::with_seed(16), make);
    }
}

#[test]
fn the_sparse_kernel_follows_the_definition_with_any_colouring() {
    let (mut random, budget) = (Rng::with_seed(12), Budget::unlimited());
    let wide = game(&format!("0.{}7", "3".repeat(300)));
    for game in splitting_games(&mut random).iter().chain([&wide]) {
        let expected = definition::values(game, 1800);
        let mut census = Census::default();
        census.update(Values::U32(&expected.iter().map(|&value| value as u32).collect::<Vec<_>>()));
        let best = census.best_colouring(game).unwrap().0;
        for isa in every_isa() {
            let colouring = if random.u8(..4) > 0 { best } else { Colouring { mask: random.u32(1..64), ..best } };
            let layout = Layout { colouring, chunks: random.usize(1..3), pipelined: random.bool() };
            let start = (random.usize(..700)..).find(|&start| layout.can_start(game, start)).unwrap();
            let context = Context { game, budget: &budget, isa, threads: random.usize(1..3) };
            let make = |table: &ValueList| Kernel::Sparse(Box::new(Sparse::new(game, table.values(), layout)));
            // Lanes in software are slow where most heaps are rare.
            let count = if matches!(isa, Isa::Portable | Isa::Emulated) { start + 270 } else { expected.len() };
            check_kernel(context, &expected[..count], start, &mut random, make);
        }
    }
}

#[test]
fn long_runs_agree_with_the_general_kernel() {
    let (mut random, budget) = (Rng::with_seed(13), Budget::unlimited());
    for game in [game("0.6"), game("0.106"), game("0.354"), game("0.76"), HeapGame::grundys_game()] {
        let mut table = ValueList::of_empty_heap();
        let mut general = General::new(&game, &table);
        while table.len() < 12_000 {
            general
                .advance(Context { game: &game, budget: &budget, isa: Isa::Portable, threads: 1 }, &mut table, 12_000)
                .unwrap();
        }
        check_engine(&game, &table.values().iter().collect::<Vec<_>>(), Isa::usable()[0], &mut random);
    }
}

#[test]
fn games_of_every_family_follow_the_definition() {
    let random = &mut Rng::with_seed(5);
    let mut cases = vec![(game("sub:1..400"), 1000), (HeapGame::grundys_game(), 1000)];
    let long_ranges = [format!("0.00{}", "7".repeat(300)), format!("0.{}0004", "76".repeat(150))];
    cases.extend(long_ranges.map(|code| (game(&code), 450)));
    cases.extend((0..60).map(|_| (random_code(random, 16, 4), 180)));
    for _ in 0..100 {
        cases.extend([random_code(random, 4, 50), random_code(random, 8, 12)].map(|game| (game, 300)));
        cases.extend([random_list(random, "sub", 60), random_list(random, "allbut", 30)].map(|game| (game, 300)));
    }
    for (game, count) in cases {
        check_engine(&game, &definition::values(&game, count), Isa::Portable, random);
    }
}
