//! Every command on random games, which between them have every form of law and every status. None may panic.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy::{Budget, Error, ExportOptions, Game, Match, Report, Side, SolveOptions, Source, TableOptions};

use crate::grundy_in;

/// Each `A` is a number from 1 to 4, and each `B` one from 3 to 5.
const GAMES: &[&str] = &[
    "h(n) -> h(n - s) for s in [A, A, B]",
    "h(n) -> h(n - t) for t in A..n",
    "h(n) -> h(a) + h(n - t - a) for t in 1..2 for a in 0..n - t",
    "h(n) -> h(n - 1); h(n) -> A * h(n / 2) if n > 0 and n % 2 == 0",
    "h(n) -> h(n - t) for t in 1..n / B",
    "h(n) -> h(n - t) for t in 1..n / 2",
    "h(n) -> h(n / d) for d in 2..B if n > 0",
    "h(n) -> h(n - d) for d in divisors(n + 1) if d <= n",
    "h(n) -> h(n - r * r) for r in A..isqrt(n)",
    "misere; h(n) -> h(n - t) for t in 1..B",
    "position h(n) if n % B != 1; h(n) -> h(n - s) for s in [A, 2]",
    // The theorem for a sliding range does not know this form, so its recurrence is a conjecture.
    "h(n) -> h(m) for m in n - n / B..<n",
];

const POSITIONS: &[&[&str]] =
    &[&["12"], &["1e18", "12345"], &["3 * h(999999999)", "0"], &["sum(h(i) for i in 2..1e12)"]];

const QUESTIONS: &[&str] = &[
    "count(for n in 2..1e18 if loses(h(n * 15)))",
    "sum(value(h(n * 15)) for n in 1..1e15)",
    "max(value(h(n * 15)) for n in 1..1e12)",
    "any(loses(h(n * 15) + h(30)) for n in 1e9..1e18)",
    "winning_moves(h(3e17) + h(12345))",
    "[wins(h(n * 15)) for n in 0..5]",
];

const CLAIMS: &[&str] = &["loses(h(n)) == (n % 3 == 0)", "wins(h(n)) or loses(h(n))"];

const TARGETS: [&str; 5] = ["cpp", "python", "rust", "dot", "mona"];

/// `GRUNDY_FUZZ_ROUNDS` asks for more than one game of each shape.
fn random_games() -> impl Iterator<Item = (String, Rng)> {
    let count = std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(GAMES.len(), |rounds| rounds.parse().unwrap());
    GAMES.iter().cycle().take(count).zip(0..).map(|(shape, seed)| {
        let mut random = Rng::with_seed(seed);
        let letter = |letter| match letter {
            'A' => random.char('1'..='4'),
            'B' => random.char('3'..='5'),
            _ => letter,
        };
        (shape.chars().map(letter).collect(), random)
    })
}

/// Steps make the laws that are found the same on every machine.
#[test]
fn no_call_of_the_library_panics() {
    let budget = |steps| Budget::unlimited().with_steps(steps).with_time_limit(std::time::Duration::from_secs(600));
    let (short, mut seen) = (|| budget(5_000_000), BTreeSet::new());
    for (rules, _) in random_games() {
        eprintln!("{rules}");
        let game = Game::new(&rules, &[], &short()).unwrap();
        for law in game.analyze(&[], &budget(150_000_000)).unwrap().laws {
            let is_recurrence = law.text.matches("(h(").count() > 1;
            seen.insert(format!("{} {}", law.status, if is_recurrence { "recurrence" } else { law.form.as_str() }));
        }
        let mut note = |report: Result<&dyn Report, &Error>| {
            report.iter().for_each(|report| assert!(!report.to_text().is_empty() && report.to_json().is_object()));
            seen.insert(report.map_or("error".to_owned(), |report| report.status().to_string()));
        };
        let mut options = SolveOptions::default();
        for position in POSITIONS {
            options.explain = position.len() == 1;
            note(game.solve(position, &options, &short()).as_ref().map(|it| it as _));
            if let Ok(start) = game.position(position, None, &short()) {
                drop(Match::new(start, Side::Program).reply(&short()));
            }
        }
        for question in QUESTIONS {
            note(game.ask(question, Some(&1_000_000_007.into()), &short()).as_ref().map(|it| it as _));
        }
        for claim in CLAIMS {
            note(game.analyze(&[claim], &short()).as_ref().map(|it| it as _));
        }
        for target in TARGETS {
            note(game.export(target.parse().unwrap(), &ExportOptions::default(), &short()).as_ref().map(|it| it as _));
        }
        if let Ok(certificate) = game.certificate(&short()) {
            note(grundy::verify(&Source::new("saved", certificate.text), &short()).as_ref().map(|it| it as _));
        }
        let mut options = TableOptions::up_to(1 << 50);
        options.summary_only = true;
        [options, TableOptions::up_to(300)].iter().for_each(|options| drop(game.table(options, &short())));
    }
    let forms = [
        "proved period",
        "proved formula",
        "proved automaton",
        "conjectured formula",
        "proved recurrence",
        "conjectured recurrence",
    ];
    let statuses = ["computed", "proved", "conjectured", "refuted", "unknown", "error"];
    assert!(forms.iter().chain(&statuses).all(|&wanted| seen.contains(wanted)), "{seen:?}");
}

#[test]
fn no_command_panics() {
    for (rules, mut random) in random_games() {
        let (folder, mut pick) = (tempfile::tempdir().unwrap(), |count: usize| random.usize(..count));
        let position = POSITIONS[pick(POSITIONS.len())];
        for command in [
            [&["solve", &rules], position].concat(),
            [&["play", &rules, "--second"], position].concat(),
            vec!["ask", &rules, QUESTIONS[pick(QUESTIONS.len())]],
            vec!["ask", &rules, "wins(h(n))", "--each", "n"],
            vec!["table", &rules, "--to", "50", "--plot", "plot.svg"],
            vec!["analyze", &rules, "--claim", CLAIMS[pick(CLAIMS.len())], "--certificate", "saved"],
            vec!["verify", "saved"],
            vec!["export", &rules, "--to", TARGETS[pick(TARGETS.len())]],
        ] {
            let run = grundy_in(folder.path(), &[&command[..], &["--time-limit", "0.3"]].concat(), b"30\n3e17\n");
            assert!(matches!(run.code, Some(0..=4)), "{command:?}: {run:?}");
        }
    }
}
