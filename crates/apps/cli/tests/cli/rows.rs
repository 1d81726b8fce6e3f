//! `ask --each`.

use serde_json::{Value, json};

use crate::grundy;

const CHIP: &str = "param k = 3; param far = k + 1; chip(n) -> chip(n - s) for s in [1, 2, far - 1]";

fn each(game: &str, question: &str, names: &str, rows: &str) -> Value {
    grundy(&["ask", game, question, "--each", names, "--json"], rows.as_bytes()).json()
}

#[test]
fn a_row_sets_a_param_in_the_rules_and_in_those_defined_by_it() {
    let rows: Vec<(u32, u32)> = (0..60).map(|row| (row % 13, 3 + row * 7 % 20)).collect();
    let text: String = rows.iter().map(|(n, k)| format!("{n} {k}\n")).collect();
    let by_search = |&(n, k): &(u32, u32)| {
        let mut wins = Vec::<bool>::new();
        (0..=n).for_each(|heap| wins.push([1, 2, k].iter().any(|&s| s <= heap && !wins[(heap - s) as usize])));
        json!([u8::from(wins[n as usize]).to_string(), k.to_string()])
    };
    let answer = each(CHIP, "[if wins(chip(n)) then 1 else 0, k]", "n,k", &text);
    assert_eq!(answer["answer"], rows.iter().map(by_search).collect::<Value>());
}

#[test]
fn each_setting_of_a_param_has_its_own_law() {
    let answer = each(CHIP, "wins(chip(n))", "k,n", "4 999999999999\n3 999999999999\n");
    assert_eq!((&answer["answer"], &answer["status"]), (&json!([false, true]), &json!("proved")));
    let reasons = answer["reasons"].to_string();
    assert!(reasons.contains("With k = 3: ") && reasons.contains("With k = 4: "), "{reasons}");
}

#[test]
fn a_param_that_is_a_list_cannot_be_set_by_a_number() {
    let answer = each("param S = [1, 2]; h(n) -> h(n - s) for s in S", "wins(h(3))", "S", "1\n");
    assert!(answer["error"]["message"].as_str().unwrap().contains("is not a number"), "{answer}");
}

#[test]
fn columns_go_by_their_titles() {
    for rows in ["7 2\n9 1", "b,a\n2,7\n1,9", ",a,b\n0,7,2\n1,9,1", "[[7, 2], [9, 1]]", "(7, 2)\n(9, 1)"] {
        assert_eq!(each("nim", "a - b", "a,b", rows)["answer"], json!(["5", "8"]), "{rows}");
    }
    assert_eq!(each("nim", "a + 1", "a", "[3, 5, 6]")["answer"], json!(["4", "6", "7"]));
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for rows in ["1 2\n\n3\n", "1 2\n\n3 x\n", "1 2\n\n3 0\n"] {
        let run = grundy(&["ask", "nim", "a / b", "--each", "a,b", "--json"], rows.as_bytes());
        assert_eq!((run.code, run.json()["error"]["line"].as_u64()), (Some(2), Some(3)), "{rows}");
    }
}
