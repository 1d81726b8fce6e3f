//! Certificates of laws for every list and text.

use grundy_core::{Budget, Source, Status};

use crate::{Game, verify};

#[test]
fn a_certificate_of_a_general_law_is_proved_again_and_an_altered_one_is_not() {
    let budget = Budget::unlimited();
    let game = Game::new("position p(xs: bag); p([x] + rest) -> p([y] + rest) for y in 0..<x", &[], &budget).unwrap();
    let saved = game.certificate(&budget).unwrap().text;
    let status = |text: &str| verify(&Source::new("saved", text), &budget).map(|it| it.status);
    assert_eq!(status(&saved), Ok(Status::Proved));
    for (old, new) in [("0..<x", "1..<x"), ("0..<x", "0..<x if x != 1000000000"), ("xor(xs)", "sum(xs)")] {
        assert!(saved.contains(old), "{saved}");
        assert_ne!(status(&saved.replace(old, new)), Ok(Status::Proved), "{new}");
    }
}

#[test]
fn an_analysis_says_that_a_list_is_the_sum_of_its_items() {
    let analysis = |text: &str| {
        let budget = Budget::unlimited().with_steps(50_000_000);
        Game::new(&format!("position p(xs: bag); {text}"), &[], &budget).unwrap().analyze(&[], &budget).unwrap()
    };
    let kayles = analysis("p([x] + rest) -> p([a, x - t - a] + rest) for t in 1..2 for a in 0..x - t");
    assert_eq!((kayles.status, kayles.sum.is_some(), &*kayles.laws[0].position), (Status::Proved, true, "p(x)"));
    assert_eq!(kayles.laws[0].periodicity.map(|it| (it.preperiod, it.period)), Some((71, 12)));
    // Who wins one item does not say who wins a misère list.
    let misere = analysis("misere; p([x] + rest) -> p([x - t] + rest) for t in [2, 5, 7, 11]");
    assert!(misere.sum.is_some() && misere.laws[0].status == Status::Proved, "{misere:?}");
    assert_eq!(misere.status, Status::Unknown);
    assert_eq!(analysis("p([x, y] + rest) -> p([x + y] + rest)").sum, None);
}

#[test]
fn a_certificate_of_an_automaton_of_texts_is_proved_again_and_an_altered_one_is_not() {
    let rules = "position w(s: text); w([x] + b) -> w(b)
        w([x, y] + b) -> w(b) if x != y
        w([x, y, z] + b) -> w(b) if x != z";
    let budget = Budget::unlimited();
    let saved = Game::new(rules, &[], &budget).unwrap().certificate(&budget).unwrap().text;
    let status = |text: &str| verify(&Source::new("saved", text), &budget).map(|it| it.status);
    // With no checksum, only the proof can notice a change.
    let unsealed = format!("{}end unsealed", &saved[..saved.rfind("end ").unwrap()]);
    assert_eq!([status(&saved), status(&unsealed)], [Ok(Status::Proved), Ok(Status::Proved)]);
    for (old, new) in [("x != z", "x != z and len(b) != 50"), ("[[1, ", "[[0, "), ("in \"abc\"", "in \"abcd\"")] {
        assert!(saved.contains(old), "{saved}");
        assert_ne!(status(&unsealed.replace(old, new)), Ok(Status::Proved), "{new}");
    }
}
