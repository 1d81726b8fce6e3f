use grundy_core::{Budget, Int, Outcome};

use super::definition::{SEEDS, Trees, rounds};
use crate::{Dyadic, Form, NumberUpStar, Side, Sum, SumSearch, Thermograph};

fn outcome([left_wins, right_wins]: [bool; 2]) -> Outcome {
    Outcome::of(left_wins, right_wins)
}

fn for_random_trees(default_rounds: u64, count: usize, mut check: impl FnMut(&mut Trees, &mut fastrand::Rng)) {
    for seed in 0..rounds(default_rounds) {
        let mut rng = fastrand::Rng::with_seed(seed);
        check(&mut Trees::random(&mut rng, SEEDS[seed as usize % SEEDS.len()], count), &mut rng);
    }
}

#[test]
fn order_and_equality_are_those_of_a_search_on_the_difference() {
    for_random_trees(60, 30, |trees, _| {
        let count = trees.values.len();
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            let (low, high, at_most) = (trees.values[a], trees.values[b], trees.at_most(a, b));
            assert_eq!(trees.forms.at_most(low, high, &mut trees.meter).unwrap(), at_most);
            assert_eq!(low == high, at_most && trees.at_most(b, a));
        }
    });
}

#[test]
fn a_form_equals_its_game_and_has_no_dominated_or_reversible_option() {
    for_random_trees(100, 30, |trees, _| {
        for tree in 0..trees.values.len() {
            let form = trees.values[tree];
            let simple = trees.tree_of(form);
            assert!(trees.is_zero(&[(tree, false), (simple, true)]), "{}", trees.show(form));
            for side in Side::BOTH {
                let options = trees.options[simple][side as usize].clone();
                let rivals = options.iter().flat_map(|&a| options.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b);
                let replies = options.iter().flat_map(|&it| trees.options[it][side.other() as usize].clone());
                for (worse, better) in Vec::from_iter(rivals.chain(replies.map(|reply| (reply, simple)))) {
                    let [low, high] = side.ordered(worse, better);
                    assert!(!trees.at_most(low, high), "{}", trees.show(form));
                }
            }
            let wins = [0, 1].map(|mover| trees.mover_wins(vec![(tree, false)], mover));
            assert_eq!(trees.forms.outcome(form), outcome(wins));
            assert_eq!(trees.forms.birthday(form, &mut trees.meter).unwrap(), trees.height(simple).into());
        }
    });
}

#[test]
fn values_form_a_group_whose_sums_are_those_of_games() {
    for_random_trees(80, 14, |trees, rng| {
        let count = trees.values.len();
        for _ in 0..8 {
            let picked = [(); 3].map(|()| rng.usize(..count));
            let ([a, b, c], forms, meter) = (picked.map(|it| trees.values[it]), &mut trees.forms, &mut trees.meter);
            let (ab, bc) = (forms.add(a, b, meter).unwrap(), forms.add(b, c, meter).unwrap());
            assert_eq!(forms.add(ab, c, meter), forms.add(a, bc, meter));
            assert_eq!(forms.fork().add(b, a, meter), Ok(ab));
            assert_eq!(forms.subtract(ab, b, meter), Ok(a));
            let negative = forms.negate(b, meter).unwrap();
            assert_eq!(forms.total(vec![b, a, negative, c, b], meter), forms.add(ab, c, meter));
            assert_eq!(forms.subtract(a, a, meter), Ok(Form::ZERO));
            let thrice = (0..3).try_fold(Form::ZERO, |total, _| forms.subtract(total, a, meter));
            assert_eq!(forms.multiply(a, &Int::from(-3), meter), thrice);
            let sum = trees.tree_of(ab);
            assert!(trees.is_zero(&[(picked[0], false), (picked[1], false), (sum, true)]));
        }
    });
}

/// A wall at one temperature, by the definition, with every option written out.
fn wall_at(trees: &mut Trees, form: Form, side: Side, tax: &Dyadic) -> Dyadic {
    if let Some(integer) = trees.forms.as_number(form).filter(|number| number.as_int().is_some()) {
        return integer.clone();
    }
    let tax = tax.clone().min(trees.forms.temperature(form, &mut trees.meter).unwrap());
    let options = trees.forms.options(form).unwrap()[side as usize].to_vec();
    let replies = options.into_iter().map(|option| wall_at(trees, option, side.other(), &tax));
    if side == Side::Left { &replies.max().unwrap() - &tax } else { &replies.min().unwrap() + &tax }
}

fn check_walls(trees: &mut Trees, form: Form) {
    let thermograph: Thermograph = (*trees.forms.thermograph(form, &mut trees.meter).unwrap()).clone();
    let temperature = trees.forms.temperature(form, &mut trees.meter).unwrap();
    assert_eq!(*thermograph.temperature(), temperature);
    for side in Side::BOTH {
        let corners = thermograph.corners(side);
        let middles = corners.windows(2).map(|it| ((&it[0].0 + &it[1].0).halved(), (&it[0].1 + &it[1].1).halved()));
        for (tax, value) in corners.iter().cloned().chain(middles) {
            assert_eq!(wall_at(trees, form, side, &tax), value, "{} at {tax}", trees.show(form));
            let have_met = wall_at(trees, form, side.other(), &tax) == value;
            assert_eq!(have_met, tax == temperature, "{} at {tax}", trees.show(form));
        }
    }
}

#[test]
fn thermographs_follow_the_definition_and_cooling_adds() {
    for_random_trees(60, 14, |trees, rng| {
        for form in trees.values.clone() {
            check_walls(trees, form);
            let (other, tax) = (trees.values[rng.usize(..trees.values.len())], Dyadic::new(rng.u8(..10), 2));
            let sum = trees.forms.add(form, other, &mut trees.meter).unwrap();
            let [a, b, both] = [form, other, sum].map(|it| trees.forms.cool(it, &tax, &mut trees.meter).unwrap());
            assert_eq!(trees.forms.add(a, b, &mut trees.meter), Ok(both));
            let [a_mean, b_mean, mean] = [form, other, sum].map(|it| trees.forms.mean(it, &mut trees.meter).unwrap());
            assert_eq!(&a_mean + &b_mean, mean);
            for side in Side::BOTH {
                assert_eq!(trees.forms.stop(a, side).clone(), wall_at(trees, form, side, &tax));
            }
        }
    });
}

#[test]
fn closed_forms_agree_with_their_options() {
    let mut trees = Trees::new();
    for (eighths, ups, nimber) in (0..6 * 9 * 6).map(|n| ([-11, -8, 0, 2, 4, 16][n % 6], n / 6 % 9, n / 54)) {
        let value = NumberUpStar { number: Dyadic::new(eighths, 3), ups: Int::from(ups) - 4, nimber: nimber as u64 };
        let form = trees.forms.closed(&value);
        let tree = trees.tree_of(form);
        assert_eq!(value.birthday(), trees.height(tree).into(), "{value}");
        assert_eq!(value.outcome(), outcome([0, 1].map(|it| trees.mover_wins(vec![(tree, false)], it))));
        check_walls(&mut trees, form);
    }
}

#[test]
fn atomic_weights_add_and_measure_ups_beside_a_remote_star() {
    for seed in 0..rounds(60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut trees = Trees::random(&mut rng, SEEDS[1 + 2 * (seed as usize % 2)], 16);
        let [up, remote, bound] = ["^", "*32", "^*32"].map(|text| trees.read(text));
        let (forms, meter) = (&mut trees.forms, &mut trees.meter);
        for &a in &trees.values {
            let b = trees.values[rng.usize(..trees.values.len())];
            let sum = forms.add(a, b, meter).unwrap();
            let [of_a, of_b, of_sum] = [a, b, sum].map(|it| forms.atomic_weight(it, meter).unwrap().unwrap());
            assert_eq!(forms.add(of_a, of_b, meter), Ok(of_sum));
            if let Some(weight) = forms.as_number(of_a).and_then(Dyadic::as_int).cloned() {
                let ups = forms.multiply(up, &weight, meter).unwrap();
                let rest = forms.subtract(a, ups, meter).unwrap();
                let negative = forms.negate(rest, meter).unwrap();
                assert!(forms.at_most(rest, bound, meter).unwrap() && forms.at_most(negative, bound, meter).unwrap());
                assert!(!forms.at_most(rest, remote, meter).unwrap());
            }
        }
    }
    let mut trees = Trees::new();
    for (value, weight) in [("{0|^2}", Some("3")), ("{^2|v2}", Some("*")), ("{^2|^}", Some("2")), ("Tiny(2)", None)] {
        let form = trees.read(value);
        let found = trees.forms.atomic_weight(form, &mut trees.meter).unwrap();
        assert_eq!(found.map(|it| trees.show(it)).as_deref(), weight, "{value}");
    }
}

#[test]
fn a_sum_is_decided_as_its_canonical_form_would_be() {
    for_random_trees(200, 9, |trees, rng| {
        let switches = ["+-1", "{3|1}", "+-1/2", "{2|-3}", "^", "*", "1/2", "-1"].map(|text| trees.read(text));
        let pool = if rng.u8(..5) == 0 { switches.to_vec() } else { trees.values.clone() };
        let (forms, meter, mut search) = (&mut trees.forms, &mut trees.meter, SumSearch::default());
        for _ in 0..6 {
            let (mut sum, mut total) = (Sum::default(), Form::ZERO);
            for last in (0..rng.usize(2..6)).rev().map(|left| left == 0) {
                // The last part brings the mean near 0, where the bounds say least.
                let near = &Dyadic::new(rng.i8(-1..=1), 1) - &forms.mean(total, meter).unwrap();
                let form = if last { forms.number(near) } else { pool[rng.usize(..pool.len())] };
                let copies = Int::from(if last { 1 } else { [1, 1, 1, -1, 2, 3][rng.usize(..6)] });
                search.add(forms, &mut sum, form, &copies, meter).unwrap();
                let multiple = forms.multiply(form, &copies, meter).unwrap();
                total = forms.add(total, multiple, meter).unwrap();
            }
            let wins = Side::BOTH.map(|mover| search.mover_wins(forms, &sum, mover, meter).unwrap());
            assert_eq!(outcome(wins), forms.outcome(total));
        }
    });
}

#[test]
fn large_sums_and_multiples_take_few_steps() {
    let mut trees = Trees::new();
    let (mut search, mut sum, many) = (SumSearch::default(), Sum::default(), Int::from(10).pow(18));
    let [hot, tiny, quarter] = ["{2|{1|0}} - 5/4", "Tiny(2)", "1/4*"].map(|text| trees.read(text));
    let (forms, meter) = (&mut trees.forms, &mut Budget::unlimited().with_steps(10_000_000).meter());
    let multiple = forms.multiply(quarter, &many, meter).unwrap();
    assert_eq!(forms.as_number(multiple), Some(&Dyadic::new(many.clone(), 2)));
    search.add(forms, &mut sum, hot, &many, meter).unwrap();
    search.add(forms, &mut sum, tiny, &many, meter).unwrap();
    assert_eq!(Side::BOTH.map(|mover| search.mover_wins(forms, &sum, mover, meter)), [Ok(true), Ok(false)]);

    // Left leads by 1000 after 2000 switches, and is then to move.
    let mut sum = Sum::default();
    for size in 1..=2000 {
        let switch = forms.make(&[forms.number(size)], &[forms.number(-size)], meter).unwrap();
        search.add(forms, &mut sum, switch, &Int::ONE, meter).unwrap();
    }
    for (debt, wins) in [(-999, true), (-1, false)] {
        search.add(forms, &mut sum, forms.number(debt), &Int::ONE, meter).unwrap();
        assert_eq!(search.mover_wins(forms, &sum, Side::Left, meter), Ok(wins));
    }
}

#[test]
fn deep_forms_need_no_deep_stack() {
    let mut trees = Trees::new();
    let (bottom, forms, meter) = (trees.read("-2"), &mut trees.forms, &mut trees.meter);
    let deep = (0..50_000).fold(bottom, |form, _| forms.make(&[Form::ZERO], &[form], meter).unwrap());
    let negative = forms.negate(deep, meter).unwrap();
    let shifted = forms.add(deep, forms.number(1), meter).unwrap();
    assert!(forms.at_most(negative, deep, meter).unwrap());
    assert_eq!(forms.mean(shifted, meter), Ok(1.into()));
    assert_eq!(forms.birthday(deep, meter), Ok(50_002.into()));
    let value = forms.export(deep, meter).unwrap();
    assert_eq!((forms.import(&value, meter), value.notation()), (Ok(deep), None));
}

#[test]
fn stops_are_exact_beyond_their_keys() {
    let mut trees = Trees::new();
    for (text, value) in [
        ("{1/1099511627776|3/1099511627776}", "1/549755813888"),
        ("{1e20|1e20+1} - 1e20", "1/2"),
        ("{-1e20*|-1e20*} + 1e20", "0"),
        ("{-4294967296|-4294967296, -1e20} + 1e20 - {1e20-4294967296|0}", "0"),
        ("{-4294967297|-4294967296} + 4294967296", "-1/2"),
    ] {
        let form = trees.read(text);
        assert_eq!(trees.show(form), value, "{text}");
    }
}
