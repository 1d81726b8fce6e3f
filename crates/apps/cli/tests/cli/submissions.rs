//! `export --main`, where the laws and the command line come in. `grundy-submission` tests the programs at length.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::grundy;

/// What the submission for some rules prints for an input, and its heading.
fn run(rules: &str, language: &str, input: &[u8], may_be_conjectured: bool) -> (String, String) {
    let (export, folder) = (grundy(&["export", rules, "--to", language, "--main"], b""), tempfile::tempdir().unwrap());
    assert!(export.code == Some(0) || may_be_conjectured && export.code == Some(3), "{export:?}");
    let (name, script) = match language {
        "cpp" => ("main.cpp", "g++ -std=c++17 -fsanitize=undefined -fno-sanitize-recover main.cpp -o main && ./main"),
        "rust" => ("main.rs", "rustc main.rs && ./main"),
        _ => ("main.py", "python3 main.py"),
    };
    let [source, stored] = [name, "input"].map(|name| folder.path().join(name));
    std::fs::write(source, &export.stdout).and_then(|()| std::fs::write(&stored, input)).unwrap();
    let ran = Command::new("sh")
        .args(["-c", script])
        .current_dir(&folder)
        .stdin(File::open(stored).unwrap())
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}\n{}", export.stdout, String::from_utf8_lossy(&ran.stderr));
    (String::from_utf8(ran.stdout).unwrap(), export.stdout)
}

#[test]
fn the_submission_for_a_sample_prints_its_output() {
    for name in
        ["abc201d", "abc209e", "abc349e", "abc427d", "cf786a", "cses1097", "cses1729", "lc464", "loj10243", "poj1740"]
    {
        let file = |ending: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/problems/{name}.{ending}"));
        // No exact method reaches the limits of poj1740, and its law is not proved.
        let (output, _) =
            run(file("game").to_str().unwrap(), "python", &std::fs::read(file("in")).unwrap(), name == "poj1740");
        assert_eq!(output, std::fs::read_to_string(file("ans")).unwrap(), "{name}");
    }
}

#[test]
fn a_submission_that_holds_a_law_agrees_with_the_judge() {
    let asked = "cases until end; input n in 1..1e18; output";
    let wythoff = "p(a, b) -> p(a - t, b) for t in 1..a; p(a, b) -> p(a, b - t) for t in 1..b; p(a, b) -> p(a - t, b - t) for t in 1..a";
    let sizes = "1 2 3 4 5 6 7 30 999999999999999999 1000000000000000000";
    for (rules, input) in [
        ("legendre".to_owned(), "5 7 1000000000 3 4 999999998 96"),
        (format!("misere; h(n) -> h(n - t) for t in [1, 3, 4]; {asked} wins(h(n)), n * n"), sizes),
        (format!("h(n) -> if n == 3 then win else h(n - t) for t in 1..2; {asked} wins(h(n) + h(4))"), sizes),
        (format!("{wythoff}; {asked} wins(p(n, n / 3 * 2 + 1))"), sizes),
        (
            "position p(s: text); p(u + 'II' + v) -> p(u + 'XX' + v); input s[1..1e6] of 'IX'; output value(p(s))"
                .to_owned(),
            "IIIIXIIXIIIIIIIIII",
        ),
    ] {
        let judged = grundy(&["judge", &rules], input.as_bytes()).stdout;
        for language in ["cpp", "python", "rust"] {
            let (output, program) = run(&rules, language, input.as_bytes(), false);
            assert!(
                output == judged && program.contains("Status: proved") && program.contains("Method: a law"),
                "{output}{program}"
            );
        }
    }
}

#[test]
fn a_submission_that_holds_an_automaton_of_texts_agrees_with_the_judge() {
    let rules = "position w(s: text); w(a + [x, y, z] + b) -> w(a + x + z + b) if x != z
        cases until end; input s[1..1e5] of 'abc'; output value(w(s))";
    let input = b"a aba abc abcab abcabca aaaa abababab cbacbacbacbacbacbacbacbacbacbacbacba";
    let judged = grundy(&["judge", rules], input).stdout;
    for language in ["cpp", "python", "rust"] {
        let (output, program) = run(rules, language, input, false);
        assert!(
            output == judged && program.contains("Status: proved") && program.contains("follow("),
            "{output}{program}"
        );
    }
}
