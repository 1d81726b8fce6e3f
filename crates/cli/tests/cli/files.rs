//! Files of numbers as people save them, and files that commands write.

use crate::{grundy, grundy_in};

fn value_from(game: &str, file: &[u8]) -> String {
    let answer = grundy(&["solve", game, "--from", "-", "--json"], file).json();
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
fn a_bad_row_is_named_by_its_line() {
    for rows in ["1 2\n\n3\n", "1 2\n\n3 x\n", "1 2\n\n3 0\n"] {
        let run = grundy(&["ask", "nim", "a / b", "--each", "a,b", "--json"], rows.as_bytes());
        assert_eq!((run.code, run.json()["error"]["line"].as_u64()), (Some(2), Some(3)), "{rows}");
    }
}

#[test]
fn a_plot_that_fails_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |game, file| grundy_in(folder.path(), &["table", game, "--to", "3", "--plot", file], b"").code;
    assert_eq!([plot("paper", "a.png"), plot("nim", "a.jpg"), plot("nim", "missing/a.png")], [Some(2); 3]);
    assert_eq!(plot("nim", "b.svg"), Some(0));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_fault_in_the_arguments_is_json_too() {
    for arguments in [["solve", "nim", "--frob"], ["table", "nim", "--to=x"], ["solve", "nim", "--time-limit=-1"]] {
        let run = grundy(&[&arguments[..], &["--json"]].concat(), b"");
        assert_eq!((run.code, run.json()["error"]["message"].is_string()), (Some(2), true), "{arguments:?}");
    }
}
