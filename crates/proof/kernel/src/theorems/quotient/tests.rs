use fastrand::Rng;
use grundy_core::Budget;
use grundy_rules::{HeapGame, Interpreter, Oracle, Part, Position, Reference, Rules};
use grundy_values::misere::{Class, Heaps, Monoid, Quotient, QuotientSearch};

use super::{HeapOptions, HeapQuotient};
use crate::{Proved, Refutation};

fn misere(code: &str) -> Rules {
    Rules::from_text(&format!("misere\n{}", HeapGame::parse(code).unwrap().to_rules())).unwrap()
}

/// A code whose moves leave up to one, two or three heaps, now and then without taking any.
fn random_code(random: &mut Rng) -> String {
    let base = [4, 8, 8, 8, 16][random.usize(..5)];
    let whole = if random.u8(..5) == 0 { random.u32(..base) & 12 } else { 0 };
    format!("{whole:X}.{}", String::from_iter((0..random.usize(1..=3)).map(|_| random.digit(base))))
}

/// The search of up to so many heaps, as far as a little work takes it.
fn searched(rules: &Rules, heaps: usize) -> (QuotientSearch, HeapOptions) {
    let (budget, mut search) = (Budget::unlimited(), QuotientSearch::default());
    let mut options = HeapOptions::new(rules, 0, &budget).unwrap().unwrap();
    options.list_below(heaps, &budget).unwrap();
    let budget = budget.with_steps(1_000_000);
    while search.heaps() < heaps && search.add_heap(&options, &budget).is_ok() {}
    (search, options)
}

fn verdict(rules: &Rules, quotient: Quotient) -> Result<Proved<HeapQuotient>, Refutation> {
    Proved::quotient(rules, HeapQuotient { kind: 0, quotient }, &Budget::unlimited()).unwrap()
}

#[test]
fn a_code_has_the_options_that_its_rules_give() {
    let (budget, random) = (Budget::unlimited(), &mut Rng::with_seed(1));
    let games = (0..60).map(|_| random_code(random)).chain(["allbut:2,3".to_owned()]).map(|it| it.parse().unwrap());
    for game in games.chain([HeapGame::grundys_game()]) {
        let rules = Rules::from_text(&format!("misere\n{}", game.to_rules())).unwrap();
        let options = HeapOptions::new(&rules, 0, &budget).unwrap().unwrap();
        assert_eq!(options.code(), Some(&game));
        for heap in 0..12 {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let count = options.options(heap, &mut |left| found.push(left.to_vec()));
            let sizes = |sum: &Position| {
                sum.terms.iter().map(|it| it.0.ints().unwrap().remove(0).try_into().unwrap()).collect()
            };
            let listed = Interpreter::new(&rules, &budget).moves(&Part::of_ints(0, [heap]), |made| {
                let mut left: Vec<u32> = sizes(&made.result);
                left.retain(|&size| size > 0);
                expected.push(left);
                Ok(())
            });
            found.sort();
            expected.sort();
            assert_eq!((listed, count, found), (Ok(()), expected.len(), expected), "heap {heap} of {game}");
            assert!(count as u64 <= options.most_options(heap));
        }
    }
}

#[test]
fn a_verified_quotient_has_the_outcomes_of_the_definition() {
    let (budget, random) = (Budget::unlimited(), &mut Rng::with_seed(2));
    let written = [
        "h(n) -> h(n - t * t) for t in 1..n",
        "h(n) -> 2 * h(n / 2) if n > 0; h(n) -> h(n - 3)",
        "h(n) -> nothing if n % 3 == 0; h(n) -> h(n - 1) + h(n / 3)",
        "position h(n) if n != 4; h(n) -> h(a) + h(n - 2 - a) for a in 0..n",
    ];
    let written = written.map(|text| Rules::from_text(&format!("misere; {text}")).unwrap());
    for rules in Vec::from_iter((0..60).map(|_| misere(&random_code(random))).chain(written)) {
        let (search, mut reference) = (searched(&rules, 11).0, Reference::new(&rules, &budget));
        let proved = verdict(&rules, search.quotient(&budget).unwrap()).unwrap();
        for _ in 0..12 {
            let parts = (0..random.usize(..4)).map(|_| Part::of_ints(0, [random.usize(..search.heaps())]));
            let sum: Position = parts.filter(|it| Interpreter::new(&rules, &budget).exists(it).unwrap()).collect();
            let wins = !proved.quotient.is_losing(proved.class_of(&sum).unwrap());
            assert_eq!(reference.wins(&sum), Ok(wins), "{} in {}", rules.show(&sum), rules.source().text());
        }
    }
}

#[test]
fn any_change_to_a_quotient_is_refuted_where_the_reason_says() {
    let (budget, random) = (Budget::unlimited(), &mut Rng::with_seed(3));
    let mut reasons = std::collections::BTreeSet::new();
    for _ in 0..150 {
        let rules = misere(&random_code(random));
        let own = searched(&rules, 14).0.quotient(&budget).unwrap();
        let order = own.monoid().order() as Class;
        for _ in 0..10 {
            let (mut losing, mut heaps) = (Vec::from_iter(own.losing()), own.heaps().to_vec());
            let (class, heap) = (random.u16(..order), random.usize(..heaps.len()));
            match (random.bool() || heaps[heap] == class, losing.binary_search(&class)) {
                (true, Ok(index)) => _ = losing.remove(index),
                (true, Err(_)) => losing.push(class),
                (false, _) => heaps[heap] = class,
            }
            let changed = Quotient::new(own.monoid().clone(), &losing, heaps, None).unwrap();
            let stated = HeapQuotient { kind: 0, quotient: changed.clone() };
            let refutation = match verdict(&rules, changed) {
                Err(refutation) => refutation,
                // A symmetry of the monoid may give the same quotient under other names.
                Ok(proved) => {
                    let own = HeapQuotient { kind: 0, quotient: own.clone() };
                    let is_losing =
                        |it: &HeapQuotient, sum: &Position| it.quotient.is_losing(it.class_of(sum).unwrap());
                    let sum = |_| (0..random.u8(..7)).map(|_| Part::of_ints(0, [random.usize(..=heap)])).collect();
                    assert!((0..500).map(sum).all(|sum| is_losing(&own, &sum) == is_losing(&proved, &sum)));
                    continue;
                }
            };
            let is_losing = |sum: &Position| stated.quotient.is_losing(stated.class_of(sum).unwrap());
            let (sum, mut can_win) = (&refutation.position, false);
            for (index, (part, _)) in sum.terms.iter().enumerate() {
                let wins = |made: grundy_rules::RuleMove| Ok(is_losing(&sum.after_move(index, &made.result)));
                can_win |= Interpreter::new(&rules, &budget).moves_until(part, wins).unwrap();
            }
            assert!(!refutation.reason.contains("move to") || can_win == is_losing(sum), "{refutation:?}");
            reasons.insert(refutation.reason);
        }
    }
    assert_eq!(reasons.len(), 5, "{reasons:?}");
}

#[test]
fn a_monoid_with_the_right_outcomes_is_refuted_if_it_is_too_fine() {
    let cycle = Monoid::generated_by(4, &[vec![1, 2, 3, 0]], &Budget::unlimited()).unwrap();
    let refutation = verdict(&misere("0.3"), Quotient::new(cycle, &[1, 3], vec![0, 1], None).unwrap()).unwrap_err();
    assert!(refutation.reason.contains("tells its class"), "{refutation:?}");
}

/// Every period that the heaps in the theorem's window follow has to hold for many more, in the same quotient.
#[test]
fn the_periodicity_theorem_holds_and_needs_all_its_heaps() {
    let (budget, random) = (Budget::unlimited(), &mut Rng::with_seed(4));
    let (mut proved, mut misled_by_fewer) = (0, 0);
    for _ in 0..200 {
        let rules = misere(&random_code(random));
        let (search, options) = searched(&rules, 50);
        let all = search.quotient(&budget).unwrap();
        let repeats =
            |it: &Quotient, from: usize, length| it.heaps()[from..].windows(length + 1).all(|it| it[0] == it[length]);
        for (from, length) in (0..8).flat_map(|from| (1..7).map(move |length| (from, length))) {
            let heaps = options.heaps_for_period(from, length).unwrap();
            if heaps > search.heaps() {
                continue;
            }
            let [fewer, window] = [heaps - 1, heaps].map(|heaps| search.quotient_below(heaps, &budget).unwrap());
            let holds = repeats(&all, from, length) && all.monoid().order() == window.monoid().order();
            assert_eq!(repeats(&window, from, length), holds, "{from}, {length} in {}", rules.source().text());
            if random.u8(..8) == 0 || holds != repeats(&fewer, from, length) {
                assert_eq!(verdict(&rules, window.repeating(from, length)).is_ok(), holds);
            }
            proved += usize::from(holds);
            misled_by_fewer += usize::from(!holds && from > 0 && repeats(&fewer, from, length));
        }
    }
    assert!(proved > 300 && misled_by_fewer > 0, "{proved} periods held, and {misled_by_fewer} only just failed");
}

#[test]
fn no_period_is_proved_without_a_finite_code() {
    let budget = Budget::unlimited();
    for text in ["h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 1e12", "h(n) -> h(n - t) for t in 1..n if t % 2 == 1"] {
        let rules = Rules::from_text(&format!("misere; {text}")).unwrap();
        let quotient = searched(&rules, 20).0.quotient(&budget).unwrap().repeating(0, 2);
        let stop = Proved::quotient(&rules, HeapQuotient { kind: 0, quotient }, &budget).unwrap_err();
        assert!(stop.to_string().contains("no theorem"), "{stop}");
    }
}
