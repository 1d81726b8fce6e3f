//! Certificates survive saving, and nothing false or altered passes.

use fastrand::Rng;
use grundy_core::{Budget, Error, Result, Source};
use grundy_export::Certificate;
use grundy_kernel::{About, Verdict};
use grundy_rules::{Interpreter, Part, Reference, Rules};

use crate::*;

const STORED: [&str; 4] = [
    include_str!("stored/legendre.cert"),
    include_str!("stored/lasker.cert"),
    include_str!("stored/coins.cert"),
    include_str!("stored/wythoff.cert"),
];

fn verify(text: &str) -> Result<(Rules, Verdict)> {
    let budget = Budget::unlimited().with_steps(20_000_000);
    let certificate = Certificate::read(&Source::decode("test.cert", text.into())?, &budget)?;
    Ok((certificate.rules().clone(), certificate.verify(&budget)?))
}

fn is_proved(text: &str) -> bool {
    matches!(verify(text), Ok((_, Verdict::Proved(_))))
}

fn unsealed(text: &str) -> String {
    format!("{}end unsealed\n", text.rsplit_once("end ").unwrap().0)
}

#[test]
fn every_form_of_law_is_verified() {
    let games =
        [LEGENDRE, CHOCOLATE, LASKER, MARK, KAYLES, MOCK_TURTLES, COINS, "a(n) -> b(n - 1); b(n) -> a(n / 2) if n > 0"];
    let games = games.map(|game| (game, About::Value)).into_iter().chain([(TAKE_HALF, About::Outcome)]);
    for (game, about) in games {
        let rules = rules(game);
        let laws = proved(&rules, about).premises();
        let text = Certificate::new(&rules, laws.clone()).to_string();
        let Ok((_, Verdict::Proved(verified))) = verify(&text) else { panic!("{text}\n{:?}", verify(&text).err()) };
        assert!(verified.iter().map(|law| text_of(law)).eq(laws.iter().map(text_of)), "{text}");
    }
}

#[test]
fn stored_certificates_are_still_verified_and_written_alike() {
    for text in STORED {
        assert!(is_proved(text), "{text}");
        let again = Certificate::read(&Source::new("stored", text), &Budget::unlimited()).unwrap().to_string();
        assert_eq!(again.split_whitespace().collect::<Vec<_>>(), text.split_whitespace().collect::<Vec<_>>());
    }
}

#[test]
fn editors_do_no_harm() {
    let text = STORED[0];
    for saved in [
        text.replace('\n', "\r\n"),
        format!("\u{FEFF}\n{text}\n\n"),
        text.replace(' ', "\t"),
        text.replace('\n', " \n\n  "),
    ] {
        assert!(is_proved(&saved), "{saved}");
    }
}

#[test]
fn an_altered_certificate_is_refuted_or_refused() {
    let text = STORED[0];
    assert!(matches!(verify(&text.replace("param k = 3", "param k = 2")), Ok((_, Verdict::Refuted(_)))));
    let still_true = text.replace("param k = 3", "param k = 5");
    assert!(verify(&still_true).unwrap_err().message().contains("checksum"));
    assert!(is_proved(&unsealed(&still_true)));
    assert!(verify(&text.replace("certificate 1", "certificate 4")).unwrap_err().message().contains("version 4"));
    for end in 0..text.trim_end().len() {
        assert!(matches!(verify(&text[..end]), Err(Error::Input(_))), "cut at {end}");
    }
}

#[test]
fn a_fault_in_the_rules_is_shown_at_its_line() {
    let text = STORED[0].replace("heap(n - 1)", "heap(m - 1)");
    let line = text.lines().position(|line| line.contains("m - 1")).unwrap() + 1;
    assert_eq!(verify(&text).unwrap_err().place().map(|place| place.line), Some(line));
}

fn mutated(text: &str, random: &mut Rng) -> String {
    const WORDS: [&str; 14] = [
        "0",
        "1",
        "2",
        "3",
        "-",
        "-1",
        "99999999999999999999",
        "4294967295",
        "law",
        "|",
        "\n",
        "fibonacci",
        "石",
        "outcome",
    ];
    let mut pieces: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
    let word = format!("{}{}", random.choice(WORDS).unwrap(), &pieces[at][pieces[at].len() - 1..]);
    match random.u8(..6) {
        0 => drop(pieces.remove(at)),
        1 => pieces.swap(at, other),
        2 => pieces.insert(at, pieces[other]),
        _ => pieces[at] = &word,
    }
    pieces.concat()
}

/// The checksum is taken off, so that only the proof stands between a mutant and `Proved`.
#[test]
fn no_mutant_panics_or_proves_a_falsehood() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::unlimited());
    let (mut refuted, mut refused) = (0, 0);
    let rounds = std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(800, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let text = mutated(&unsealed(random.choice(STORED).unwrap()), &mut random);
        let (rules, laws) = match verify(&text) {
            Ok((rules, Verdict::Proved(laws))) => (rules, laws),
            other => {
                *(if other.is_ok() { &mut refuted } else { &mut refused }) += 1;
                continue;
            }
        };
        let mut reference = Reference::new(&rules, &budget);
        for (law, point) in laws.iter().flat_map(|law| (0..100).map(move |point| (law, point))) {
            let fields = if law.subject().names().len() == 1 { vec![point] } else { vec![point / 10, point % 10] };
            let part = Part::of_ints(0, fields);
            assert!(Interpreter::new(&rules, &budget).exists(&part).unwrap());
            let exact = reference.part_value(&part).unwrap();
            let exact = if law.subject().about() == About::Value { exact } else { exact.min(1) };
            assert_eq!(law.value(&part.ints().unwrap(), &budget), Ok(exact.into()), "{text}");
        }
    }
    assert!(refuted > rounds / 50 && refused > rounds / 4, "{refuted} refuted, {refused} refused");
}
