//! Runs the cases in `tests/cases`, whose README gives their format.

use regex_lite::RegexBuilder;
use serde_json::Value;

use crate::grundy_in;

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../grundy/games");

fn matches(wanted: &Value, got: &Value) -> bool {
    let form = |text: &Value| grundy::evaluate(text.as_str()?, &grundy::Budget::unlimited()).ok().map(|it| it.value);
    match (wanted, got) {
        (Value::Object(wanted), Value::String(_)) => form(got).is_some_and(|got| form(&wanted["equals"]) == Some(got)),
        (Value::Array(wanted), Value::Array(got)) if wanted.iter().any(|item| item.get("equals").is_some()) => {
            wanted.len() == got.len() && wanted.iter().zip(got).all(|(wanted, got)| matches(wanted, got))
        }
        (Value::Object(wanted), Value::Object(got)) => {
            wanted.iter().all(|(key, value)| got.get(key).is_some_and(|got| matches(value, got)))
        }
        (Value::Array(wanted), Value::Array(got)) if wanted.first().is_some_and(Value::is_object) => {
            wanted.iter().all(|item| got.iter().any(|got| matches(item, got)))
        }
        _ => wanted == got,
    }
}

fn encoded(text: &str, encoding: Option<&str>) -> Vec<u8> {
    let marked = format!("\u{FEFF}{text}");
    match encoding {
        Some("utf-16") => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        // Windows-1252 agrees with the first code points in its letters.
        Some("cp1252") => text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        Some("utf-8-sig") => marked.into_bytes(),
        _ => text.into(),
    }
}

fn strings(list: &Value) -> Option<Vec<&str>> {
    list.as_array().map(|items| items.iter().flat_map(Value::as_str).collect())
}

fn check(case: &Value) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        std::fs::write(folder.path().join(name), encoded(text.as_str().unwrap(), case["encoding"].as_str())).unwrap();
    }
    let arguments: Vec<String> =
        strings(&case["args"]).unwrap().iter().map(|it| it.replace("{games}", GAMES)).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).chain(["--json"]).collect();
    let run = grundy_in(folder.path(), &arguments, case["stdin"].as_str().unwrap_or_default().as_bytes());
    let answer = run.json();

    let status = if answer.get("error").is_some() { "error" } else { answer["status"].as_str().unwrap_or_default() };
    let allowed = strings(&case["status"]).unwrap_or(vec!["computed", "proved"]);
    let codes = [("computed", 0), ("proved", 0), ("refuted", 1), ("error", 2), ("conjectured", 3), ("unknown", 4)];
    let pattern = RegexBuilder::new(case["mentions"].as_str().unwrap_or(r"\w")).case_insensitive(true).build().unwrap();
    let has_no_answer = status == "unknown" || status == "error" && allowed.len() > 1;
    assert_eq!(allowed.contains(&"unknown"), case["unknown_because"].is_string(), "{case:.400}");
    let is_right = allowed.contains(&status)
        && run.code.is_some_and(|code| codes.contains(&(status, code)))
        && answer["error"]["message"].as_str().is_none_or(|message| pattern.is_match(message))
        && (has_no_answer || case.get("expect").is_none_or(|wanted| matches(wanted, &answer)));
    if is_right { Ok(()) } else { Err(format!("{:.400}\n  gave {:.400}", case.to_string(), run.stdout)) }
}

fn run_group(group: &str) {
    let text = std::fs::read_to_string(format!("{}/tests/cases/{group}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let faults: Vec<String> = cases.iter().filter_map(|case| check(case).err()).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{} of {} fail:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

macro_rules! groups {
    ($($group:ident),*) => {$(
        #[test]
        fn $group() {
            run_group(stringify!($group));
        }
    )*};
}

groups!(
    rules,
    errors,
    faults,
    structures,
    submissions,
    laws,
    counting,
    heaps,
    boards,
    methods,
    sides,
    sums,
    measures,
    solving_sides,
    minimax,
    misere,
    partizan,
    problems,
    general
);
