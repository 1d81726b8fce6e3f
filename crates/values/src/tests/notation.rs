use grundy_core::{Budget, Error, Source};

use super::definition::{SEEDS, Trees, rounds};
use crate::{Forms, MAX_NESTING};

fn read(text: &str) -> Result<String, Error> {
    let (mut forms, meter) = (Forms::new(), &mut Budget::unlimited().with_steps(5_000_000).meter());
    let form = forms.read(&Source::new("value", text), meter)?;
    Ok(forms.export(form, meter)?.to_string())
}

#[test]
fn textbook_values_read_and_print() {
    for (text, value) in [
        ("{|}", "0"),
        ("{-2|5}", "0"),
        ("{0|4}", "1"),
        ("{^|1}", "1/2"),
        ("{1*|1*}", "1"),
        ("{*|}", "0"),
        ("{0,*|0}", "^*"),
        ("{0|^*} - ^ - ^", "0"),
        ("^^*", "^2*"),
        ("-1^", "-1^"),
        ("-(1^)", "-1v"),
        ("1+-1", "{2|0}"),
        ("{1*|-1*}", "+-(1*)"),
        ("+-{2|1}", "+-{2|1}"),
        ("+-{*,^}", "+-{*,^}"),
        ("{1||0|-1}", "{1|{0|-1}}"),
        ("{2||2|0}", "2Tiny(2)"),
        ("-Tiny(1/2)", "Miny(1/2)"),
        ("^[2] - ^ - ^<2>", "0"),
        ("^<2>", "{0|v*}"),
        ("6/4 + 0.25 + 3/3 − ↑∗", "11/4v*"),
        ("1e18 + *1000000 + v1e18", "1000000000000000000v1000000000000000000*1000000"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(value), "{text}");
    }
}

#[test]
fn bad_notation_is_refused_at_its_place() {
    let too_deep = "{".repeat(MAX_NESTING + 1);
    for (text, column, words) in [
        ("", 1, "expected a value"),
        ("{1|", 1, "lacks its `}`"),
        ("(1}", 1, "lacks its `)`"),
        ("1)", 2, "never opened"),
        ("2 + 1/3", 5, "not dyadic"),
        ("0.1", 1, "not dyadic"),
        ("1/0", 1, "cannot be 0"),
        ("{1}", 3, "expected `|`"),
        ("{1|2|3}", 5, "equally long"),
        ("{1,|2}", 4, "expected a value"),
        ("{1 2|0}", 4, "expected `,`"),
        ("2 * 3", 5, "does not multiply"),
        ("1|0", 2, "between braces"),
        ("1 -", 4, "expected a value"),
        ("*1e30", 1, "too large"),
        ("^<0>", 1, "from 1"),
        ("^[1e9]", 1, "too high"),
        ("on", 1, "no meaning"),
        (&too_deep, MAX_NESTING + 1, "10000 levels"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message().contains(words), "{text}: {error}");
        assert_eq!(error.place().map(|place| place.column), Some(column), "{text}: {error}");
    }
    let deepest = format!("{}-2{}", "{0|".repeat(MAX_NESTING), "}".repeat(MAX_NESTING));
    assert!(read(&deepest).unwrap().starts_with("{0|{0|"));
}

#[test]
fn every_printed_value_reads_back_and_has_one_spelling() {
    for seed in 0..rounds(100) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut trees = Trees::random(&mut rng, SEEDS[seed as usize % SEEDS.len()], 20);
        for form in trees.values.clone() {
            let negative = trees.forms.negate(form, &mut trees.meter).unwrap();
            for form in [form, trees.forms.make(&[form], &[negative], &mut trees.meter).unwrap()] {
                let text = trees.show(form);
                assert_eq!(trees.read(&text), form, "{text}");
                assert_eq!(read(&text), Ok(text));
            }
        }
    }
}

#[test]
fn fuzzed_notation_gives_a_value_or_a_placed_error() {
    let words: Vec<_> =
        "{ { } } | | || , ( ) + - +- 0 1 2 / . e * ^ v < > [ ] Tiny( Miny( {1|0} ↑ é 1e18".split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..rounds(30_000) {
        let word = |_| if rng.u8(..12) == 0 { " " } else { words[rng.usize(..words.len())] };
        let text: String = (0..1 + round % 9).map(word).collect();
        match read(&text) {
            Ok(value) => assert_eq!(read(&value), Ok(value), "{text}"),
            Err(error @ Error::Input(_)) => assert!(error.place().is_some(), "{text}: {error}"),
            Err(_) => {}
        }
    }
}
