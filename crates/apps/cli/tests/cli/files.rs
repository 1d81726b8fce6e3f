//! Files of numbers as people save them.

use crate::{grundy, grundy_in};

/// The value, or else the error's message. `game` may have options after it.
fn value_from(game: &str, file: &[u8]) -> String {
    let arguments: Vec<&str> = ["solve", "--from", "-", "--json"].into_iter().chain(game.split(' ')).collect();
    let answer = grundy(&arguments, file).json();
    answer["value"].as_str().or(answer["error"]["message"].as_str()).unwrap().to_owned()
}

#[test]
fn heaps_read_the_same_however_they_are_saved() {
    let utf16: Vec<u8> = "\u{FEFF}3\r\n400\r\n5".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = ["3 400 5", "3,400,5,\n,,\n", "n\n\"3\"\n4e2\n\n+5 # last", "3\u{A0}400；５", "3\t20**2\r0x5"];
    for file in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(value_from("nim", file), "406", "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn parts_with_several_fields_take_a_line_each() {
    for file in ["30,21\n4,4", "a;b\r\n30;21\r\n4;4\r\n", "30 21\npair(4, 4)"] {
        assert_eq!(value_from("wythoff", file.as_bytes()), "46", "{file}");
    }
    assert_eq!(value_from("legendre -p k=3", b"k * heap(1)\n"), "1");
    assert_eq!(value_from("chomp-rows", b"[5, 3, 3]\n2 1\n"), "3");
}

#[test]
fn ambiguous_numbers_are_refused_with_their_cause() {
    for (game, file, cause) in [
        ("nim", "7\n1,000", "thousands"),
        ("nim", "12,345,678", "thousands"),
        ("nim", "1\u{202F}000", "thousands"),
        ("nim", "1.000", "whole number"),
        ("nim", "1.23457E+17", "rounded"),
        ("nim", "10^18", "**"),
        ("nim", "2024-01-02", "not a number"),
        ("nim", "3,#N/A,4", "`#N/A` is not a number"),
        ("wythoff", "1,2\n#DIV/0!,3", "`#DIV/0!` is not a number"),
        ("nim", "3 -4", "negative"),
        ("nim", "\n", "no parts"),
        ("wythoff", "1,000", "thousands"),
        ("wythoff", "1 2 3", "2 fields"),
    ] {
        let message = value_from(game, file.as_bytes());
        assert!(message.contains(cause), "{file}: {message}");
    }
}

#[test]
fn brackets_titles_and_index_columns_give_the_same_heaps() {
    for file in [
        "[3, 400, 5]",
        "[3,400,5]",
        "3.0E+00 4.00E+02 5",
        "[\n  3,\n  400,\n  5\n]\n",
        "[  3 400   5]",
        "(3, 400, 5)",
        ",n\n0,3\n1,400\n2,5\n",
        ",0\n0,3\n1,400\n2,5\n",
        "\"\",\"size\"\n\"1\",3\n\"2\",400\n\"3\",5\n",
        "Unnamed: 0,N\n7,3.0\n8,400.0\n9,5.0\n",
        "name;n;weight\nfirst heap;3;0,5\nb;400;1\nc;5;2\n",
        "Heaps of game 7\n\nn\n3\n400\n5\n",
        "name,n\nAlice,3\nBob,400\nCarol,5\n",
        "id n\n1 3\n2 400\n3 5\n",
    ] {
        assert_eq!(value_from("nim", file.as_bytes()), "406", "{file}");
    }
    assert_eq!(grundy(&["solve", "nim", "[3, 400, 5]", "--json"], b"").json()["value"], "406");
    assert_eq!(value_from("staircase", b",coins\n0,3\n1,9\n2,5\n"), "6");
}

#[test]
fn columns_may_come_in_any_order() {
    let game = "p(a,b)->p(a-t,b)for\tt\tin\t1..a";
    for file in ["b,a\n9,3\n8,5", "B A\n9 3\n8 5", ",b,note,a\n0,9,x,3\n1,8,,5", "[[3, 9], [5, 8]]", "(3, 9),\n(5, 8),"]
    {
        assert_eq!(value_from(game, file.as_bytes()), "6", "{file}");
    }
    let with_list = "position\tp(k,xs:list);p(k,xs)->p(k-t,xs)for\tt\tin\t1..len(xs)";
    assert_eq!(value_from(with_list, b"xs,k\n\"[7, 7]\",5\n"), "2");
    assert_eq!(value_from("chomp-rows", b"[[5, 3, 3], [2, 1]]"), "3");
}

#[test]
fn a_count_needs_an_option_only_where_it_could_be_a_heap() {
    for (game, file, outcome) in [
        ("nim", "2\n1 4\n", "pass --header if it is a count"),
        ("staircase", "2\n1 4\n", "pass --header if it is a count"),
        ("chomp-rows", "2\n2 1\n", "pass --header if it is a count"),
        ("nim --header", "2\n1 4\n", "5"),
        ("nim --header", "2\n1\n4\n", "5"),
        ("nim --header", "sizes\n1\n4\n", "5"),
        ("wythoff --header", "2\n30 21\n4 4\n", "46"),
        ("chomp-rows --header", "2\n2 1\n", "0"),
        ("nim --header", "3\n1 4\n", "declares 3 items, but the file has 2"),
        ("nim --header", "1 4\n", "a header is one number"),
        ("nim --no-header", "2\n1 4\n", "7"),
        ("nim", "2\n1\n4\n", "7"),
        ("nim", "1\n4\n", "5"),
        ("nim", "3\n1 4\n", "6"),
    ] {
        let found = value_from(game, file.as_bytes());
        assert!(found == outcome || outcome.len() > 2 && found.contains(outcome), "{game} {file}: {found}");
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused_with_its_cause() {
    for (game, file, cause) in [
        ("nim", "0,3\n1,5\n2,6\n", "index"),
        ("nim", "   n\n4  3\n9  5\n", "index"),
        ("nim", "id,n\n1,3\n2,\n", "nothing in column 2"),
        ("nim", "id,n\n1,3,4\n", "beyond them"),
        ("nim", "id,n\n1,3\nTotal,3\n", "total"),
        ("nim --header", "id,stones\n101,3\n107,6\n", "which of these columns"),
        ("nim --header", "heaps\nNA\n5\n", "`NA` is not a number"),
        ("wythoff", "a,b\nNaN,2\n3,5\n", "`NaN` is not a number"),
        ("pawns", "7 2\n1 3\n", "judge gra"),
        ("nim", "[1] 3 5 6", "brackets"),
        ("nim", "\"12 500\"", "thousands"),
        ("nim", "id,size\n1,3\n", "title the column `n`"),
        ("nim", "n = 3\n1 2 3\n4 5 6\n", "title the column"),
        ("nim", "\"1,5\"\n2\n", "decimal comma"),
        ("nim", "1,5;2\n", "decimal comma"),
        ("nim", "9007199254740993.0", "whole number"),
        ("nim", "[1, 2", "never closed"),
        ("wythoff", "x,y\n1,2\n", "title the columns `a,b`"),
        ("wythoff", "[1, [2, 3]]", "brackets"),
    ] {
        let message = value_from(game, file.as_bytes());
        assert!(message.contains(cause), "{file}: {message}");
    }
    assert_eq!(value_from("nim --no-header", b"0,3\n1,5\n2,6\n"), "3");
}

#[test]
fn a_byte_of_another_encoding_is_harmless_only_in_a_comment() {
    assert_eq!(value_from("nim", b"# \xCA\xAF\xD7\xD3\n3 # r\xE8gle\n5"), "6");
    assert!(value_from("nim", b"3\xA05").contains("not UTF-8"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.game"), b"# r\xE8gle\nr\xE8gle(n) -> r\xE8gle(n - 1)").unwrap();
    let run = grundy_in(folder.path(), &["solve", "g.game", "5"], b"");
    assert!(run.code == Some(2) && run.stderr.contains("not UTF-8") && run.stderr.contains("line 2"), "{run:?}");
}

#[test]
fn tokens_read_the_same_however_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.csv"), "0,1\n1,2\n2,New York\nNew York,4\n").unwrap();
    for file in ["\"New York\" 2", "New York\n2\n", ",0\n0,New York\n1,2\n", "['New York', 2]"] {
        let arguments = ["solve", "token-graph", "--graph", "g.csv", "--from", "-", "--json"];
        assert_eq!(grundy_in(folder.path(), &arguments, file.as_bytes()).json()["value"], "1", "{file}");
    }
}

#[test]
fn an_undirected_edge_is_followed_both_ways() {
    let winner = |graph: &str| {
        let arguments = ["solve", "token-graph", "--graph", "-", "--graph-format", "dot", "b", "--explain", "--json"];
        let answer = grundy(&arguments, graph.as_bytes()).json();
        (answer["winner"].as_str().unwrap().to_owned(), answer["explained"].as_array().unwrap().len())
    };
    assert_eq!([winner("digraph { a -> b }"), winner("graph { a -- b }")], [("second".into(), 0), ("draw".into(), 1)]);
}

#[test]
fn a_fault_in_the_arguments_is_json_too() {
    for arguments in [["solve", "nim", "--frob"], ["table", "nim", "--to=x"], ["solve", "nim", "--time-limit=-1"]] {
        let run = grundy(&[&arguments[..], &["--json"]].concat(), b"");
        assert_eq!((run.code, run.json()["error"]["message"].is_string()), (Some(2), true), "{arguments:?}");
    }
}
