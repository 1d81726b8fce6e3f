//! What each route answers.

use super::*;

#[test]
fn a_fault_in_rules_has_its_place() {
    let line = Running::new().call("check", json!({"game": {"rules": "# é\r\nheap(n) -> heap(nn)"}}));
    let place = ["source", "line", "column", "length"].map(|key| line["error"][key].clone());
    assert_eq!(place, [json!("rules"), json!(2), json!(17), json!(2)]);
}

#[test]
fn every_catalog_game_has_a_table_and_a_position_with_a_move() {
    let server = Running::new();
    let games = server.result("games", json!({}));
    assert_eq!(games["catalog"].as_array().unwrap().len(), grundy::catalog().len());
    for entry in grundy::catalog() {
        let game = json!({"rules": entry.rules});
        let start = server.result("check", json!({"game": game}))["position"].take();
        let position = server.result("position", json!({"game": game, "positions": [start]}));
        assert!(position["moves"][0]["notation"].is_string(), "{}", entry.name);
        assert_ne!(server.result("table", json!({"game": game, "to": "6"}))["count"], "0", "{}", entry.name);
    }
}

#[test]
fn a_code_stands_for_its_rules() {
    let look = json!({"width": 400, "dark": true});
    let table = Running::new().result("table", json!({"game": {"rules": " 0.77\n"}, "to": "5", "plot": look}));
    assert_eq!(table["rows"], json!([["0", "1", "2", "3", "1", "4"]]));
    assert!(table["plot"].as_str().unwrap().contains("<svg"));
}

#[test]
fn a_table_has_one_or_two_axes() {
    let server = Running::new();
    let table = server.result("table", json!({"game": nim(), "of": "heap(a) + heap(2 * b)", "to": "1"}));
    assert_eq!(table["rows"], json!([["0", "2"], ["1", "3"]]));
    for family in ["heap(3)", "heap(a + b + c)"] {
        assert!(message(&server.call("table", json!({"game": nim(), "of": family}))).contains("axes"));
    }
}

#[test]
fn games_that_differ_in_a_param_share_nothing() {
    let server = Running::new();
    let value = |k: &str| {
        let game = json!({"rules": "param k = 1; heap(n) -> heap(n - s) for s in 1..k", "params": {"k": k}});
        server.result("ask", json!({"game": game, "question": "value(heap(11))", "modulus": "100"}))["answer"].take()
    };
    assert_eq!(["2", "3", "2"].map(value), ["2", "3", "2"]);
}

#[test]
fn a_law_is_proved_and_exported() {
    let server = Running::new();
    assert_eq!(server.result("analyze", json!({"game": nim()}))["laws"][0]["status"], "proved");
    let export = server.result("export", json!({"game": nim(), "to": "python"}));
    assert_eq!(export["status"], "proved");
    assert!(export["text"].as_str().unwrap().contains("def grundy("));
    assert!(message(&server.call("export", json!({"game": nim(), "to": "cobol"}))).contains("cobol"));
}

#[test]
fn a_match_is_replayed_from_its_moves() {
    let server = Running::new();
    let after = |moves: &[&str]| json!({"game": nim(), "positions": ["2", "2"], "moves": moves});
    assert_eq!(server.result("solve", after(&[]))["winner"], "second");
    assert_eq!(server.result("why", after(&[]))["explained"].as_array().unwrap().len(), 4);
    assert_eq!(server.result("position", after(&["2 -> 0"]))["to_move"], "program");
    assert_eq!(server.result("hint", after(&["2 -> 0"]))["move"]["notation"], "heap(2) -> heap(0)");
    assert_eq!(server.result("position", after(&["2 -> 0", "2 -> 0"]))["ending"], "program");
    assert!(message(&server.call("position", after(&["2 -> 3"]))).contains("no rule"));
}
