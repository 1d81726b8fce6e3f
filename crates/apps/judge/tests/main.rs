//! Each problem through its own format. In these texts a slash stands for a line break.

use grundy_core::{Budget, Result, StopReason};

fn run_within(problem: &str, input: &str, budget: &Budget) -> Result<String> {
    let mut output = Vec::new();
    let result = grundy_judge::run(problem, &mut input.replace(" / ", "\n").as_bytes(), &mut output, budget);
    assert!(result.is_ok() || output.is_empty() || problem == "interval", "bad input left some output");
    result.map(|()| String::from_utf8(output).unwrap().trim_end().replace('\n', " / "))
}

fn run(problem: &str, input: &str) -> Result<String> {
    run_within(problem, input, &Budget::unlimited())
}

#[test]
fn samples_give_their_answers() {
    for (problem, input, answer) in [
        ("chocolate", "4 / 3 0 / 3 1 / 3 12345678987654321 / 0 0", "0 / 4 / 450617288 / 0"),
        ("paper", "6 / 5 8 / 6 7 / 1 1 / 3 3 / 3 5 / 4 4", "40 / 42 / 0 / 4 / 10 / 0"),
        ("paper", "1 / 1000000000000000000 1000000000000000000", "999999203908074785803998226592825344"),
        ("gra", "5 2 / 1 3", "1"),
        ("gra", "5 2 / 2 3", "0"),
        ("gra", "7 2 / 1 3", "2"),
        ("gra", "18446744073709551615 2 / 18446744073709551613 18446744073709551614", "2"),
        ("legendre", "2 1 / 3 4", "Kevin"),
        ("legendre", "1 2 / 3", "Nicky"),
        ("legendre", "2 999999999 / 1000000000000000000 6", "Nicky"),
        ("legendre", "2 1000000000 / 1000000000000000000 2", "Kevin"),
        ("stones", "5 4 / 1 2 1 4 1 / 2 1 3 1 / 1 2 4 3 / 2 2 4 4 / 2 1 4 4", "1 / 0 / 3"),
        ("tree-tokens", "0 / 5 2 / 1 2 / 1 3 / 2 4 / 2 5 / 1 0 1 0 1 / 2 2 / 4 4", "2 / 1"),
        ("tree-tokens", "0 / 1 1 / 7 / 1 1", "0"),
        ("tree-tac-toe", "2 / 4 / 1 2 / 1 3 / 1 4 / NNNW / 5 / 1 2 / 2 3 / 3 4 / 4 5 / NNNNN", "White / Draw"),
        ("interval", "6 1 2 / 1 1 / 2 1 / 0 0", "First / 3 2 / 6 1 / 5 1"),
        ("interval", "5 2 2 / 1 2 / 0 0", "Second / 3 2"),
        ("interval", "3 2 2 / -1 -1 / never read", "First / 1 2"),
    ] {
        assert_eq!(run(problem, input).unwrap(), answer, "{problem}: {input}");
    }
}

#[test]
fn legendre_agrees_with_the_closed_form() {
    fn value(pile: u64, k_is_odd: bool) -> u64 {
        match (k_is_odd, pile) {
            (false, 0..=2) => pile,
            (true, 0..=4) => [0, 1, 0, 1, 2][pile as usize],
            _ if pile % 2 == 1 => 0,
            _ => 1 + u64::from(k_is_odd && value(pile / 2, true) == 1),
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    for k in 1..=16 {
        let count = if k % 3 == 0 { 3000 } else { 50 };
        let mut piles: Vec<_> =
            (0..count).map(|_| random.u64(..1 << 54) >> random.u32(..54) << random.u32(..8)).collect();
        let total = piles.iter().fold(0, |total, &pile| total ^ value(pile, k % 2 == 1));
        // These two piles bring the total to 0, which a wrong value would seldom do.
        piles.extend([total & 1, (total & 2) << (k % 2)]);
        let piles: Vec<_> = piles.iter().map(u64::to_string).collect();
        assert_eq!(run("legendre", &format!("{} {k} / {}", piles.len(), piles.join(" "))).unwrap(), "Nicky");
    }
}

#[test]
fn many_cases_of_chocolate_take_few_steps_and_agree_with_a_few() {
    let mut random = fastrand::Rng::with_seed(1);
    // Numbers of all 64 bits are answered apart from the others, at a higher price.
    let mut bar = |case: usize| random.u64(..) >> if case % 64 == 9 { 0 } else { random.u32(4..64) };
    let cases = Vec::from_iter((0..60_000).map(|case| format!("{} {}", bar(case), bar(case))));
    let input = |cases: &[String]| format!("{} / {}", cases.len(), cases.join(" / "));
    let all = run_within("chocolate", &input(&cases), &Budget::unlimited().with_steps(10_000_000)).unwrap();
    let last = run("chocolate", &input(&cases[60_000 - 63..])).unwrap();
    assert!(all.ends_with(&last) && all.split(" / ").count() == cases.len());
}

#[test]
fn bad_input_names_its_line_and_cause() {
    for (problem, input, line, cause) in [
        ("chocolate", "2 / 3 0 / 3 -1", 3, "m of case 2 cannot be negative"),
        ("paper", "1 / 0 4", 2, "at least 1"),
        ("gra", "5 2 / 3 3", 2, "two pawns are on square 3"),
        ("gra", "5 2 / 3 1", 2, "increasing"),
        ("gra", "5 2 / 1 5", 2, "at most 4"),
        ("gra", "5 2 / 1 2 / 3", 3, "left over"),
        ("gra", "1000000000000001 1000000000000000", 1, "ends"),
        ("legendre", "2 1 / 3 -4", 2, "negative"),
        ("legendre", "1000000000000000 1", 1, "ends"),
        ("stones", "3 2 / 1 2 3 / 2 1 3 1 / 2 3 2 1", 4, "backwards"),
        ("stones", "3 1 / 1 2 3 / 3 1 3 1", 3, "kind of operation"),
        ("stones", "4000000000 1", 1, "ends"),
        ("tree-tokens", "0 / 5 1 / 1 2 /  / 2 3 / 3 1 / 4 5 / 0 1 0 1 0 / 1 1", 6, "from 3 to 1 closes a cycle"),
        ("tree-tokens", "0 / 3 1 / 1 2 / 2 3 / 0 1 0 / 4 1", 6, "at most 3"),
        ("tree-tokens", "0 / 500000000 1 / 1 2", 3, "ends"),
        ("tree-tac-toe", "1 / 3 / 1 2 / 3 3 / NNN", 4, "loop"),
        ("tree-tac-toe", "1 / 2 / 1 2 / NX", 4, "letter 2"),
        ("tree-tac-toe", "1 / 2 / 1 2 / N", 4, "1 of 2"),
        ("tree-tac-toe", "1 / 2 / 1 2 / NNN", 4, "more colours"),
        ("interval", "6 3 2", 1, "at least 3"),
        ("interval", "1000000000000000 3 3", 1, "too many"),
        ("interval", "9 1 1 / 1 1 / 1 1 / 0 0", 3, "card 1 has already been removed"),
        ("interval", "9 1 1 / -1 1", 2, "-1"),
        ("interval", "9 1 1 / 1", 2, "ends"),
    ] {
        let error = run(problem, input).unwrap_err();
        assert!(error.message().contains(cause), "{problem}: {input}: {error}");
        assert_eq!(error.place().map(|place| place.line), Some(line), "{problem}: {input}: {error}");
    }
}

#[test]
fn a_misspelt_problem_gets_a_suggestion() {
    assert!(run("stone", "").unwrap_err().message().contains("`stones`"));
}

#[test]
fn every_problem_stops_when_cancelled() {
    let budget = Budget::unlimited();
    budget.cancel();
    for problem in grundy_judge::PROBLEMS {
        assert_eq!(run_within(problem.name, "1 1 1", &budget).unwrap_err().stop_reason(), Some(StopReason::Cancelled));
    }
}
