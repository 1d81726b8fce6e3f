//! All exported functions go into one program for each language, which is compiled with warnings and overflow as errors.

use std::process::Command;
use std::sync::LazyLock;

use fastrand::Rng;
use grundy_core::{Budget, Int, Period, StopReason};
use grundy_discover::Tidy;
use grundy_export::{Language, code};
use grundy_kernel::{About, Body, Factor, Formula, Function, Law, Numeration, OutputAutomaton, Subject, Term};
use grundy_rules::ir::{ArithOp, CompareOp};
use grundy_rules::{Part, Reference, Rules};

use crate::*;

/// A law, and the fields at which to call it, each with the right answer.
struct Case {
    rules: Rules,
    law: Law,
    calls: Vec<(Vec<Int>, Int)>,
}

impl Case {
    /// Calls at small fields, and at fields up to `largest` or the limit that the exported code states.
    fn new(rules: &Rules, law: Law, largest: u64) -> Case {
        let (text, budget) = (code(rules, &law, &standing(), Language::Rust).unwrap(), Budget::unlimited());
        let stated = text.split_once("from 0 to ").unwrap().1.split_once('.').unwrap().0;
        let (largest, count, mut random) =
            (largest.min(stated.parse().unwrap()), law.subject().names().len(), Rng::with_seed(1));
        let mut field = |call: u64| match call {
            0..24 if count == 1 => call,
            0..24 => random.u64(..12),
            24..28 => largest - random.u64(..2),
            _ => random.u64(..=largest) >> random.u32(..12),
        };
        let fields = (0..40).map(|call| (0..count).map(|_| field(call).into()).collect::<Vec<Int>>());
        let calls = fields.filter_map(|fields| law.value(&fields, &budget).ok().map(|value| (fields, value))).collect();
        Case { rules: rules.clone(), law, calls }
    }

    /// Each law that the proof of a game states, with its small values checked against the rules.
    fn of_game(text: &str, about: About) -> Vec<Case> {
        let (rules, budget) = (rules(text), Budget::unlimited());
        let proved = proved(&rules, about);
        let automaton = proved.premises()[0].output_automaton(&rules, &budget).unwrap();
        let laws = proved.premises().into_iter().chain(Law::new(proved.subject().clone(), Body::Automaton(automaton)));
        let cases: Vec<Case> = laws.map(|law| Case::new(&rules, law, u64::MAX)).collect();
        let mut reference = Reference::new(&rules, &budget);
        for (fields, value) in cases.iter().flat_map(|case| &case.calls[..24]) {
            let exact = reference.part_value(&Part::of_ints(0, fields.iter().cloned())).unwrap();
            assert_eq!(*value, if proved.subject().about() == About::Value { exact } else { exact.min(1) }.into());
        }
        cases
    }

    fn of_body(text: &str, about: About, body: Body, largest: u64) -> Case {
        let rules = rules(text);
        Case::new(&rules, Law::new(Subject::new(&rules, 0, about).unwrap(), body).unwrap(), largest)
    }

    fn of_term(text: &str, about: About, term: Term, largest: u64) -> Case {
        let formula = Formula::new(&Subject::new(&rules(text), 0, about).unwrap(), term).unwrap();
        Case::of_body(text, about, Body::Formula(formula), largest)
    }
}

fn random_term(random: &mut Rng, depth: u32) -> Term {
    use {ArithOp::*, Function::*};
    let inner = |random: &mut Rng| random_term(random, depth - 1);
    match random.u8(..if depth == 0 { 3 } else { 12 }) {
        0 | 1 => Term::Field(random.usize(..2)),
        2 => Term::int(random.choice([-3, 1, 2, 7, 100_000]).unwrap()),
        3 => random.choice([Abs, Isqrt, Popcount, BitLength, Lowbit, TrailingZeros]).unwrap().of(inner(random)),
        4 => Term::Field(0).compare(CompareOp::Lt, Term::Field(1)).choose(inner(random), inner(random)),
        5 => Term::Field(0).arith(random.choice([Pow, Shl, Shr]).unwrap(), Term::int(random.u8(..3))),
        6 => {
            Term::In(Box::new(Term::Field(1).arith(Mod, Term::int(5))), vec![0, 3]).negated().arith(Add, inner(random))
        }
        _ => {
            let op = random.choice([Add, Sub, Mul, Div, Mod, BitAnd, BitOr, BitXor, Min, Max, Gcd]).unwrap();
            Term::Field(random.usize(..2)).arith(Sub, Term::int(5)).arith(op, inner(random))
        }
    }
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    use {About::*, Function::*};
    let games = [LEGENDRE, LASKER, MARK, KAYLES, MOCK_TURTLES, COINS].map(|game| (game, Value));
    let games = games.into_iter().chain([(TAKE_HALF, Outcome), (WYTHOFF, Outcome)]);
    let mut cases: Vec<Case> = games.flat_map(|(game, about)| Case::of_game(game, about)).collect();

    // Names that are keywords, and text that would end a comment or continue it.
    let hostile = "param 石 = 5 # \"\"\" */ ??/\nh(int, Self) -> nothing if int > 石 # coding: x \\";
    for (about, body) in [
        (Value, "if int % 1000 == 0 then int / 1000 else value(h(int - int / 1000 - 1, Self))"),
        (Value, "if int + Self == 0 then 0 else if int % 2 == 0 then value(h(int / 2, Self / 2)) else int % 3"),
        (Value, "if int < 2 then 1 else if value(h(int / 2, Self)) == 1 then 2 else value(h(int / 2, Self)) + int % 2"),
        (Value, "if int > 0 and value(h(int / 2, Self)) in [7, 8, 0] then 1 else 0"),
        (Outcome, "int == 0 or (int % 3 != 1 and wins(h(int / 3, Self)))"),
        (Outcome, "min(int, Self) == (abs(int - Self) + isqrt(5 * abs(int - Self) ** 2)) / 2"),
    ] {
        let rules = rules(hostile);
        cases.push(Case::new(
            &rules,
            stated(&rules, about, body),
            if body.contains("1000") { 1 << 24 } else { u64::MAX },
        ));
    }
    let modulus =
        Term::Param("石".into(), 5.into()).arith(ArithOp::Add, Term::Param("int_".into(), (1u64 << 40).into()));
    cases.push(Case::of_term(hostile, Value, Term::Field(0).arith(ArithOp::Mod, modulus), u64::MAX));
    for function in
        [FactorCount, DistinctFactorCount, DivisorCount, ExponentXor, LeastFactor, GreatestFactor, PrimeCount]
    {
        cases.push(Case::of_term(MARK, Value, function.of(Term::Field(0)), 2000));
    }

    let mut random = Rng::with_seed(2);
    cases.extend((0..40).map(|_| Case::of_term(WYTHOFF, Value, random_term(&mut random, 3), u64::MAX)));
    let mut period = |saltus, most| {
        Body::Period(Period::new(100, saltus, (0..300).map(|_| Some(random.u32(..most))).collect()).unwrap())
    };
    let factor = |field, body: &Body| Factor { fields: vec![field], body: body.clone() };
    let (rising, flat, outcomes) = (period(900, 70_000), period(0, 9), period(0, 2));
    cases.push(Case::of_body(MARK, Value, rising, u64::MAX));
    cases.push(Case::of_body(MARK, Outcome, outcomes, u64::MAX));
    cases.push(Case::of_body(WYTHOFF, Value, Body::Xor(vec![factor(0, &flat), factor(1, &flat)]), u64::MAX));
    // The values 9n in base 3, which are two digits longer than n, and n in Fibonacci base.
    let ninefold = (0..10).flat_map(|state| {
        (0..9).map(move |letter| if state < 9 && letter % 3 == state / 3 { state % 3 * 3 + letter / 3 } else { 9 })
    });
    let ninefold = OutputAutomaton::new(
        Numeration::Base(3),
        1,
        true,
        ninefold.collect(),
        (0..10).map(|state| u32::from(state == 0)).collect(),
    );
    let same = OutputAutomaton::new(Numeration::Fibonacci, 1, true, vec![0, 1, 1, 0, 1, 1, 1, 1], vec![1, 0]);
    cases.extend(
        [ninefold, same].map(|automaton| Case::of_body(MARK, Value, Body::Automaton(automaton.unwrap()), u64::MAX)),
    );
    cases
});

/// Builds a program that prints the answer of each call, runs it, and compares.
fn run(language: Language, file: &str, commands: &[&[&str]]) {
    let (mut program, mut prints) = (String::new(), String::new());
    for (index, case) in CASES.iter().enumerate() {
        let text = code(&case.rules, &case.law, &standing(), language).unwrap();
        let name = if case.law.subject().about() == About::Value { "grundy" } else { "wins" };
        let count = case.law.subject().names().len();
        let arguments = (0..count).map(|field| format!("row[{field}]")).collect::<Vec<_>>().join(", ");
        let rows = format!(
            "{:?}",
            case.calls
                .iter()
                .map(|(fields, _)| fields.iter().map(|field| u64::try_from(field).unwrap()).collect())
                .collect::<Vec<Vec<_>>>()
        );
        let print = format!("{name}({arguments})");
        program += &match language {
            Language::Cpp => {
                let rows = rows.replace('[', "{").replace(']', "}");
                prints += &format!("case{index}::show();\n");
                format!(
                    "namespace case{index} {{\n{text}void show() {{\nstatic const long long rows[][{count}] = {rows};\nfor (auto& row : rows) printf(\"%lld\\n\", (long long){print});\n}}\n}}\n"
                )
            }
            Language::Rust => {
                prints += &format!("case{index}::show();\n");
                format!(
                    "mod case{index} {{\n{text}pub fn show() {{\nfor row in &{rows} {{ println!(\"{{}}\", i64::from({print})); }}\n}}\n}}\n"
                )
            }
            _ => format!("{text}for row in {rows}:\n    print(int({print}))\n"),
        };
    }
    let program = match language {
        Language::Cpp => format!(
            "#include <algorithm>\n#include <cstdio>\nusing namespace std;\n{program}int main() {{\n{prints}}}\n"
        ),
        Language::Rust => format!("{program}fn main() {{\n{prints}}}\n"),
        _ => program,
    };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), program).unwrap();
    let mut printed = String::new();
    for command in commands {
        let path = command[0].strip_prefix("./").map_or(command[0].into(), |built| folder.path().join(built));
        let Some(output) = output_of(Command::new(path).args(&command[1..]).current_dir(&folder)) else { return };
        printed = output;
    }
    let mut printed = printed.lines();
    for case in CASES.iter() {
        for (fields, value) in &case.calls {
            assert_eq!(printed.next(), Some(&*value.to_string()), "{} at {fields:?}", text_of(&case.law));
        }
    }
}

#[test]
fn cpp_gives_the_values_of_the_law() {
    let compile = ["g++", "-std=c++11", "-Wall", "-Werror", "-ftrapv", "-o", "laws", "laws.cpp"];
    run(Language::Cpp, "laws.cpp", &[&compile, &["./laws"]]);
}

#[test]
fn python_gives_the_values_of_the_law() {
    run(Language::Python, "laws.py", &[&["python3", "laws.py"]]);
}

#[test]
fn rust_gives_the_values_of_the_law() {
    run(Language::Rust, "laws.rs", &[&["rustc", "-Dwarnings", "-Coverflow-checks=on", "laws.rs"], &["./laws"]]);
}

#[test]
fn the_heading_gives_the_status_and_the_range() {
    let rules = rules(MARK);
    let text = code(&rules, &stated(&rules, About::Value, "4 * n"), &standing(), Language::Cpp).unwrap();
    assert!(text.starts_with("// Status: conjectured\n// It is NOT proved"), "{text}");
    assert!(text.contains("each field is from 0 to 2000000000000000000."), "{text}");
}

#[test]
fn a_constant_too_wide_for_a_word_needs_python() {
    let rules = rules(MARK);
    let export = |language| code(&rules, &stated(&rules, About::Value, "n % 1e30"), &standing(), language);
    assert_eq!(export(Language::Rust).unwrap_err().stop_reason(), Some(StopReason::OutOfReach));
    assert!(export(Language::Python).is_ok());
}
