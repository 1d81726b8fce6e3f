use fastrand::Rng;

use super::*;
use crate::definition::{self, game, random_code, random_list};
use crate::{NimSequence, check_period};

fn proof(game: &HeapGame, max_count: usize) -> Option<ProvedPeriod> {
    NimSequence::new(game.clone()).find_period(max_count, &Budget::unlimited()).unwrap()
}

fn shape(period: &Period) -> (usize, usize, u64) {
    (period.preperiod(), period.length(), period.saltus())
}

#[test]
fn finds_known_periods() {
    // The octal rows are from Flammenkamp's tables.
    let rows = [
        ("0.77", (71, 12, 0), Theorem::GuySmith),
        ("0.07", (53, 34, 0), Theorem::GuySmith),
        ("0.156", (3479, 349, 0), Theorem::GuySmith),
        ("0.165", (5181, 1550, 0), Theorem::GuySmith),
        ("0.73", (0, 4, 0), Theorem::GuySmith),
        ("sub:1,3,4", (0, 7, 0), Theorem::FiniteSubtraction),
        ("allbut:4,9,26,30", (243, 13014, 4702), Theorem::AllBut),
        ("0.28", (1, 53, 16), Theorem::Austin),
        ("0.9C", (28, 36, 16), Theorem::Austin),
        ("0.B8", (9, 7, 4), Theorem::Austin),
        ("0.F8", (7, 6, 4), Theorem::Austin),
    ];
    for (code, expected, theorem) in rows {
        let proof = proof(&game(code), 20_000).unwrap_or_else(|| panic!("{code}"));
        assert_eq!((shape(proof.period()), proof.theorem()), (expected, theorem), "{code}");
    }
}

#[test]
fn a_run_of_zeros_from_heap_zero_proves_nothing() {
    for code in ["0.4", "0.04", "0.004", "0.0004", "4."] {
        for count in 1..12 {
            assert!(proof(&game(code), count).is_none_or(|proof| proof.period().length() > 1), "{code} {count}");
        }
        assert!(matches!(check_period(&game(code), 0, 1, 0, &Budget::unlimited()), Ok(PeriodCheck::FailsAt(_))));
    }
}

#[test]
fn patterns_outside_the_theorems_only_fit() {
    let budget = Budget::unlimited();
    for (code, count, expected) in [("0.3F", 300, (0, 6, 3)), ("0.F6", 1900, (604, 43, 32))] {
        let mut sequence = NimSequence::new(game(code));
        assert_eq!(sequence.find_period(count, &budget).unwrap(), None);
        let fit = sequence.fitted_period().unwrap();
        assert_eq!((shape(fit.period()), fit.checked_to()), (expected, count - 1));
    }
    assert_eq!(check_period(&game("0.3F"), 0, 6, 3, &budget).unwrap(), PeriodCheck::NoTheorem);
    assert_eq!(check_period(&game("0.F6"), 604, 43, 32, &budget).unwrap(), PeriodCheck::FailsAt(1929 - 43));
}

#[test]
fn proved_periods_are_least_and_hold_far_beyond_their_window() {
    let mut random = Rng::with_seed(3);
    let mut proved = 0;
    for round in 0..500 {
        let game = match round % 5 {
            0 => random_code(&mut random, 4, 6),
            1 => random_code(&mut random, 8, 4),
            2 => random_code(&mut random, 16, 3),
            3 => random_list(&mut random, "sub", 12),
            _ => random_list(&mut random, "allbut", 12),
        };
        let Some(proof) = proof(&game, random.usize(1..200)) else { continue };
        let (preperiod, length, saltus) = shape(proof.period());
        let mut sequence = NimSequence::new(game.clone());
        sequence.extend_to(600, &Budget::unlimited()).unwrap();
        let values = sequence.values();
        assert!(proof.period().iter().take(600).eq(values.iter()), "{game}");
        assert!((0..600).all(|heap| proof.period().value(&heap.into()) == values.at(heap).into()), "{game}");
        let breaks =
            |heap: usize, length: usize, saltus| u64::from(values.at(heap)) + saltus != values.at(heap + length).into();
        assert!(preperiod == 0 || breaks(preperiod - 1, length, saltus), "{game}");
        for shorter in 1..length {
            let saltus = saltus * shorter as u64 / length as u64;
            assert!((200..400).any(|heap| breaks(heap, shorter, saltus)), "{game}");
        }
        let again = check_period(&game, preperiod, length, saltus, &Budget::unlimited()).unwrap();
        assert_eq!(again, PeriodCheck::Proved(proof));
        proved += 1;
    }
    assert!(proved > 200, "{proved}");
}

#[test]
fn no_false_statement_passes_the_check() {
    let mut random = Rng::with_seed(4);
    for round in 0..400 {
        let game = match round % 4 {
            0 => random_code(&mut random, 16, 2),
            1 => random_list(&mut random, "allbut", 4),
            _ => random_code(&mut random, 8, 4),
        };
        let values = definition::values(&game, 70);
        for _ in 0..10 {
            let (preperiod, length, saltus) =
                (random.usize(..4), random.usize(1..5), random.u64(..5).saturating_sub(2));
            let failure = (preperiod..70 - length).find(|&heap| values[heap + length] != values[heap] + saltus);
            match check_period(&game, preperiod, length, saltus, &Budget::unlimited()).unwrap() {
                PeriodCheck::Proved(_) => assert_eq!(failure, None, "{game}"),
                PeriodCheck::FailsAt(heap) => assert_eq!(failure, Some(heap), "{game}"),
                PeriodCheck::NoTheorem => assert!(saltus > 0, "{game}"),
            }
        }
    }
}

#[test]
fn the_kernel_finds_the_first_wrong_value_of_any_stated_period() {
    let (mut random, budget) = (Rng::with_seed(31), Budget::unlimited());
    for round in 0..600 {
        let game = match round % 6 {
            0 => random_list(&mut random, "sub", 90),
            1 => random_list(&mut random, "allbut", 12),
            2 => random_code(&mut random, 16, 3),
            3 if round % 60 == 3 => HeapGame::grundys_game(),
            3 => random_code(&mut random, 8, 70),
            _ => random_code(&mut random, 8, 3),
        };
        let count = random.usize(2..if round % 6 == 2 { 60 } else { 400 });
        let truth = definition::values(&game, count + 40);
        let mut stated: Vec<_> = truth[..count].iter().map(|&value| Some(value as u32)).collect();
        if random.bool() {
            stated[random.usize(..count)] = Some(random.u32(..9));
        }
        let period = Period::new(random.usize(..count), 0, stated).unwrap();
        let first_wrong = period.iter().zip(&truth).position(|(stated, &truth)| stated != truth);
        match (grundy_kernel::prove_stated(&game, &period, &budget).unwrap(), first_wrong) {
            (PeriodCheck::FailsAt(heap), None) => assert!(heap >= truth.len(), "{game}"),
            (verdict, Some(heap)) => assert_eq!(verdict, PeriodCheck::FailsAt(heap), "{game}"),
            (_, None) => {}
        }
    }
}
