//! Certificates of laws for every list.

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
