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
        let outline = server.result("check", json!({"game": game}));
        let (start, to) = (&outline["position"], (outline["measure"] == "value").then_some("6"));
        let position = server.result("position", json!({"game": game, "positions": [start]}));
        assert!(position["moves"][0]["notation"].is_string(), "{}", entry.name);
        assert_ne!(server.result("table", json!({"game": game, "to": to}))["count"], "0", "{}", entry.name);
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

fn catalog_game(name: &str) -> Value {
    json!({"rules": grundy::catalog().iter().find(|entry| entry.name == name).unwrap().rules})
}

#[test]
fn the_example_in_the_rules_is_suggested_if_it_has_a_move() {
    let server = Running::new();
    let suggested = |rules: &str| server.result("check", json!({"game": {"rules": rules}}))["position"].take();
    assert_eq!(suggested("# For example: heap(9)\nheap(n) -> heap(n - 1)"), "heap(9)");
    assert_eq!(suggested("# For example: heap(0)\nheap(n) -> heap(n - 1)"), "heap(5) + heap(12)");
    assert_eq!(suggested("# For example: see below\nheap(n) -> heap(n - 1)"), "heap(5) + heap(12)");
    let problem =
        "position w(s: text); w('a' + s) -> w(s); input n in 1..9\noutput if wins(w(n * 'a')) then 'Y' else 'N'";
    assert_eq!(suggested(problem), "w(\"aaa\")");
    for entry in grundy::catalog() {
        if let Some(example) = entry.rules.lines().find_map(|line| line.strip_prefix("# For example: ")) {
            assert_eq!(suggested(entry.rules), example);
        }
    }
}

#[test]
fn rules_without_an_example_get_a_position_that_can_be_solved() {
    let server = Running::new();
    let bare = |name| {
        let rules = catalog_game(name)["rules"].take();
        Vec::from_iter(rules.as_str().unwrap().lines().filter(|line| !line.starts_with('#'))).join("\n")
    };
    let others = [
        r#"position row(s: text); row(a + "++" + b) -> row(a + "--" + b)"#,
        "position row(s: text, k); row(s, k) -> row(s[1..], k - 1) if len(s) > 0",
        "position pairs(xs: bag[list]); pairs([x] + rest) -> pairs(rest)",
    ];
    let known = ["amazons", "clobber", "cutcake", "ends", "hackenbush-stalk", "toads-and-frogs"].map(bare);
    for rules in known.iter().map(String::as_str).chain(others) {
        let game = json!({"rules": rules});
        let start = server.result("check", json!({"game": game}))["position"].take();
        assert!(start.is_string(), "{rules}");
        assert!(server.result("hint", json!({"game": game, "positions": [start]}))["winner"].is_string(), "{rules}");
    }
}

#[test]
fn a_table_of_outcomes_or_scores_is_as_large_as_is_quick() {
    let server = Running::new();
    let table = |name| server.result("table", json!({"game": catalog_game(name)}));
    // A loopy game has no values to add, so its sums are searched whole.
    let rules = format!("loopy\n{}", catalog_game("cutcake")["rules"].as_str().unwrap());
    let loopy = || server.result("table", json!({"game": {"rules": rules}}));
    let (cutcake, two_sets) = (loopy(), table("two-sets"));
    assert_eq!([&cutcake["measure"], &cutcake["min"]], ["outcome", "-1"]);
    assert!((4..12).contains(&cutcake["axes"][0]["last"].as_u64().unwrap()), "{cutcake}");
    assert_eq!(loopy(), cutcake);
    assert_eq!(table("cutcake")["axes"][0]["last"], 40);
    assert_eq!(two_sets["axes"][0]["last"], 120);
    assert_eq!(table("ends")["rows"][0][4], "10");
}

#[test]
fn a_game_of_texts_or_grids_has_only_an_example_of_a_family() {
    let server = Running::new();
    let outline = |game: Value| {
        let outline = server.result("check", json!({"game": game}));
        json!([outline["measure"], outline["has_table"], outline["family"]])
    };
    assert_eq!(outline(nim()), json!(["value", true, null]));
    assert_eq!(outline(catalog_game("ends")), json!(["score", true, null]));
    assert_eq!(outline(catalog_game("domineering")), json!(["canonical_form", false, "board(grid(2, n))"]));
    assert_eq!(outline(catalog_game("hackenbush-stalk")), json!(["canonical_form", false, r#"stalk(n * "LR")"#]));
    let given = |family| json!({"rules": format!("# For a table: {family}\nheap(n) -> heap(n - 1)")});
    assert_eq!(outline(given("heap(2 * n)")), json!(["value", true, "heap(2 * n)"]));
    assert_eq!(outline(given("see below")), json!(["value", true, null]));
    let nested = json!({"rules": "position pairs(xs: bag[list]); pairs([x] + rest) -> pairs(rest)"});
    assert_eq!(outline(nested.clone()), json!(["value", false, null]));
    assert!(message(&server.call("table", json!({"game": nested}))).contains("no usual table"));
}

#[test]
fn a_position_says_who_made_each_move_and_what_they_gained() {
    let server = Running::new();
    let game = json!({"rules": "players a, b; heap(n) -> heap(n - 1) gain n again n == 3; payoff heap(n) = 10"});
    let after = |moves: &[&str]| server.result("position", json!({"game": game, "positions": ["3"], "moves": moves}));
    assert_eq!(after(&["3 -> 2"])["final_lead"], Value::Null);
    let end = after(&["3 -> 2", "2 -> 1", "1 -> 0"]);
    assert_eq!(end["movers"], json!(["person", "person", "program"]));
    assert_eq!(end["players"], json!({"person": "a", "program": "b"}));
    assert_eq!(end["points"], json!({"person": "5", "program": "1"}));
    assert_eq!(end["final_lead"], "14");
}

#[test]
fn a_board_goes_as_far_as_the_moves_are_legal_and_marks_their_cells() {
    let moves = ["a1 a2", "b1 c1", "a1 a2", "b2 c2"];
    let request = json!({"game": catalog_game("domineering"), "positions": ["2x4"], "moves": moves});
    let board = Running::new().result("board", request);
    assert_eq!(board["movers"], json!(["person", "program"]));
    assert!(board["refusal"].as_str().unwrap().contains("no move of left"), "{board}");
    assert_eq!(board["marks"], json!([[[0, 1, 1, null], [0, null, null, null]]]));
    assert_eq!(board["parts"][0]["boards"][0]["rows"][1], json!({"name": "2", "cells": ["#", ".", ".", "."]}));
    let cells = json!([{"at": [0, 0, 3], "becomes": "#"}, {"at": [0, 1, 3], "becomes": "#"}]);
    assert_eq!(board["parts"][0]["moves"], json!([{"rule": "left", "notation": "d1=# d2=#", "cells": cells}]));
}

#[test]
fn a_board_has_the_moves_that_a_position_lists() {
    let server = Running::new();
    for entry in grundy::catalog() {
        let game = json!({"rules": entry.rules});
        let request = json!({"game": game, "positions": [server.result("check", json!({"game": game}))["position"]]});
        let notations = |lists: Vec<&Value>| {
            let moves = lists.into_iter().flat_map(|list| list["moves"].as_array().unwrap());
            std::collections::BTreeSet::from_iter(moves.map(|it| it["notation"].to_string()))
        };
        let (board, position) = (server.result("board", request.clone()), server.result("position", request));
        let parts = Vec::from_iter(board["parts"].as_array().unwrap());
        assert_eq!(notations(parts), notations(vec![&position]), "{}", entry.name);
    }
}

#[test]
fn no_hint_names_an_option_of_the_command_line() {
    let server = Running::new();
    let graphs = [
        "4 3\n1 2\n2 3\n3 4",
        "from to\n1 2\n2 3",
        "3\n1 2\n2 3",
        "a: b c\nb: c",
        "a b c d\nb c",
        "p edge 2 1\ne 1 2",
        "graph { a -- b }",
        "[[1, 2], [2, 3]]",
        "1 2\n2 3 7\n3 4",
        "2\n2 1\n1 2\n2 1\n1 2",
        "title\nother title\n2 1\n1 2",
        "Dhc",
    ];
    let formats = [None, Some("adjacency"), Some("graph6"), Some("dimacs"), Some("dot")];
    let mut setups = vec![json!({"name": "node-kayles"})];
    for (text, header) in graphs.into_iter().flat_map(|text| [None, Some(true)].map(|header| (text, header))) {
        setups.push(json!({"name": "maker-maker", "sets": text, "header": header}));
        setups.extend(
            formats.map(|it| json!({"name": "node-kayles", "graph": text, "header": header, "graph_format": it})),
        );
    }
    let option = |message: &&str| message.split("--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    let lines = Vec::from_iter(setups.iter().map(|own| server.call("position", json!({"own": own}))));
    let messages = Vec::from_iter(lines.iter().filter_map(|line| line["error"]["message"].as_str()));
    assert!(messages.iter().filter(|it| it.contains("First line") || it.contains("Format")).count() > 20);
    assert_eq!(Vec::from_iter(messages.into_iter().filter(option)), [""; 0]);
}

#[test]
fn a_counterexample_has_the_positions_that_decide_it() {
    let server = Running::new();
    let positions =
        |rules: &str| server.result("analyze", json!({"game": {"rules": rules}}))["claims"][0]["positions"].take();
    let at = |position, first: Option<&str>| json!({"position": position, "first": first, "params": {}});
    let claim = "heap(n) -> heap(n - s) for s in 1..2; claim all(wins(heap(n + i)) for i in 1..2)";
    assert_eq!(positions(claim), json!([at("heap(2)", None), at("heap(3)", None)]));
    let sides = "players a, b; a: heap(n) -> heap(n - 1); claim wins(heap(n), b) if n > 2";
    assert_eq!(positions(sides), json!([at("heap(3)", Some("b"))]));
    assert_eq!(positions("heap(n) -> heap(n - 1); claim n < 5"), json!([]));
}
