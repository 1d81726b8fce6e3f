use fastrand::Rng;
use grundy_core::Budget;
use rustc_hash::FxHashMap;

use super::QuotientSearch;
use crate::misere::{Class, Presentation, Quotient};

type Options = Vec<Vec<Vec<u32>>>;

/// The first heaps of the octal game with these digits, from that for taking nothing.
fn octal(digits: &[u8], heaps: u32) -> Options {
    let options = |heap: u32| {
        let mut all = Vec::new();
        for (rest, digit) in (0..=heap).rev().zip(digits) {
            all.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            all.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            all.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|small| vec![small, rest - small]));
        }
        all
    };
    (0..heaps).map(options).collect()
}

fn sizes(search: &QuotientSearch, heaps: usize) -> (usize, usize) {
    let quotient = search.quotient_below(heaps, &Budget::unlimited()).unwrap();
    (quotient.monoid().order(), quotient.losing().count())
}

fn searched(game: &Options) -> QuotientSearch {
    let mut search = QuotientSearch::default();
    game.iter().for_each(|_| search.add_heap(game, &Budget::unlimited()).unwrap());
    search
}

fn mover_wins(game: &Options, mut sum: Vec<u32>, known: &mut FxHashMap<Vec<u32>, bool>) -> bool {
    sum.sort_unstable();
    if let Some(&wins) = known.get(&sum) {
        return wins;
    }
    let after = |index: usize| {
        let sum = &sum;
        game[sum[index] as usize].iter().map(move |left| [&sum[..index], left, &sum[index + 1..]].concat())
    };
    let options = Vec::from_iter((0..sum.len()).flat_map(after));
    let wins = options.is_empty() || options.into_iter().any(|option| !mover_wins(game, option, known));
    known.insert(sum, wins);
    wins
}

#[test]
fn dawsons_kayles_has_the_published_orders() {
    let search = searched(&octal(&[0, 0, 7], 34));
    let published =
        [(14, 24, 5), (25, 144, 23), (27, 176, 28), (30, 360, 65), (31, 520, 89), (32, 552, 93), (33, 638, 109)];
    for heap in 14..34 {
        let &(_, order, losing) = published.iter().rfind(|row| row.0 <= heap).unwrap();
        assert_eq!(sizes(&search, heap + 1), (order, losing), "heap {heap}");
    }
}

#[test]
fn nim_below_a_power_of_two_has_two_classes_more() {
    let search = searched(&octal(&[vec![0], vec![3; 64]].concat(), 64));
    for heaps in [4, 8, 16, 32, 64] {
        assert_eq!(sizes(&search, heaps), (heaps + 2, 2));
    }
}

#[test]
fn random_games_have_the_outcomes_of_the_definition_however_often_the_search_is_stopped() {
    let mut wild = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut options = |heap: u32| {
            let count = random.usize(..4);
            Vec::from_iter((0..count).map(|_| (0..random.u32(..3).min(heap)).map(|_| random.u32(..heap)).collect()))
        };
        let game: Options = (0..7).map(&mut options).collect();
        let mut search = QuotientSearch::default();
        for turn in 1..30 {
            let budget = Budget::unlimited().with_steps(turn * 1000);
            while search.heaps() < game.len() && search.add_heap(&game, &budget).is_ok() {}
        }
        let (quotient, mut known) = (search.quotient(&Budget::unlimited()).unwrap(), FxHashMap::default());
        wild += usize::from(quotient.monoid().order() > 10);
        for _ in 0..30 {
            let sum = Vec::from_iter((0..random.usize(..6)).map(|_| random.u32(..search.heaps() as u32)));
            let class = sum.iter().fold(0, |x, &heap| quotient.monoid().times(x, quotient.heaps()[heap as usize]));
            assert_eq!(!quotient.is_losing(class), mover_wins(&game, sum.clone(), &mut known), "{sum:?} in {game:?}");
        }
    }
    assert!(wild > 20, "only {wild} games were wild");
}

/// The letters of a word, each as often as its exponent.
fn letters(word: &str) -> Vec<u8> {
    let (mut all, mut bytes) = (Vec::new(), word.bytes().filter(|_| word != "1"));
    while let Some(byte) = bytes.next() {
        match byte {
            b'^' => all.extend(vec![all[all.len() - 1]; usize::from(bytes.next().unwrap() - b'1')]),
            letter => all.push(letter),
        }
    }
    all
}

fn class_of(word: &[u8], quotient: &Quotient, presentation: &Presentation) -> Class {
    word.iter().fold(0, |x, letter| quotient.monoid().times(x, presentation.generators()[usize::from(letter - b'a')]))
}

#[test]
fn the_relations_reduce_every_word_to_the_name_of_its_class() {
    let (budget, random) = (Budget::unlimited(), &mut Rng::with_seed(1));
    for digits in [&[0, 7, 7][..], &[0, 1, 2, 3], &[0, 7, 1], &[0, 0, 7]] {
        let quotient = searched(&octal(digits, 28)).quotient(&budget).unwrap();
        let presentation = Presentation::of(&quotient, &budget).unwrap();
        let relations = Vec::from_iter(presentation.relations().map(|(left, right)| (letters(&left), letters(&right))));
        for _ in 0..200 {
            let count = presentation.generators().len() as u8;
            let mut word = Vec::from_iter((0..random.usize(..9)).map(|_| b'a' + random.u8(..count)));
            let class = class_of(&word, &quotient, &presentation);
            let without = |word: &[u8], part: &[u8]| {
                part.iter().try_fold(word.to_vec(), |mut rest, letter| {
                    rest.remove(rest.iter().position(|own| own == letter)?);
                    Some(rest)
                })
            };
            while let Some(next) = relations.iter().find_map(|it| Some([without(&word, &it.0)?, it.1.clone()].concat()))
            {
                word = next;
            }
            word.sort_unstable();
            assert_eq!(word, letters(&presentation.name(class)), "{presentation}");
        }
    }
}
