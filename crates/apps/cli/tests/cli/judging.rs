//! `judge` on the problem files in `tests/problems`, each of which has a sample input and its output.

use std::path::Path;

use crate::grundy;

#[test]
fn every_sample_gives_its_output() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/problems");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let samples = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|ending| ending == "in")));
    assert!(samples.len() >= 12);
    for sample in samples {
        let rules = sample.with_extension("game");
        let run = grundy(&["judge", rules.to_str().unwrap()], &std::fs::read(&sample).unwrap());
        let expected = std::fs::read_to_string(sample.with_extension("ans")).unwrap();
        assert_eq!((run.code, &run.stdout), (Some(0), &expected), "{}: {}", sample.display(), run.stderr);
        assert!(run.stderr.starts_with("Status: "));
    }
}

#[test]
fn nothing_is_printed_unless_every_case_has_an_answer() {
    let rules =
        "h(n) -> h(n - 1 - n % 7 * n % 5 - popcount(n * n) % 3); cases in 1..9; input n in 0..9; output wins(h(n))";
    for (input, code) in [("2 1 x", 2), ("2 1 -1", 2), ("2 1 1000000000000000000", 4)] {
        let run = grundy(&["judge", rules, "--time-limit", "0.3"], input.as_bytes());
        assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{run:?}");
    }
}

#[test]
fn a_named_problem_prints_no_status() {
    let run = grundy(&["judge", "legendre"], b"2 1\n3 4\n");
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (Some(0), "Kevin\n", ""));
}
