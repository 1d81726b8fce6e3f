//! Long runs of take-and-break games: checkpoints, kernels and periods.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{BINARY, grundy, grundy_in};

const SAVED: [&str; 2] = ["--checkpoint", "run.ckpt"];

fn summary_of<'a>(game: &'a str, last: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["table", game, "--to", last, "--format", "summary", "--json"], more].concat()
}

fn saved_bytes(folder: &Path) -> u64 {
    fs::metadata(folder.join(SAVED[1])).map_or(0, |about| about.len())
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_same_answer() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..3 {
        let before = saved_bytes(folder.path());
        let mut command = Command::new(BINARY);
        command.args(summary_of("0.6", "1e9", &SAVED)).args(["--checkpoint-every", "0"]);
        let mut child = command.current_dir(&folder).stdout(Stdio::null()).spawn().unwrap();
        while saved_bytes(folder.path()) < before + 3000 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // Every value takes at least a byte, so this is beyond the last save.
    let last = (saved_bytes(folder.path()) + 1000).to_string();
    let resumed = grundy_in(folder.path(), &summary_of("0.6", &last, &[SAVED[0], SAVED[1], "--verbose"]), b"");
    assert!(resumed.stderr.contains("resuming 0.6 after heap"), "{resumed:?}");
    assert_eq!(resumed.json(), grundy(&summary_of("0.6", &last, &[]), b"").json());
}

#[test]
fn running_out_of_time_saves_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        grundy_in(folder.path(), &summary_of("grundys-game", "1e15", &[SAVED[0], SAVED[1], "--time-limit", "1"]), b"");
    let reached: u64 = run.json()["reasons"][0].as_str().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert_eq!(run.code, Some(4));
    assert!(saved_bytes(folder.path()) > reached, "{run:?}");
}

#[test]
fn analyze_goes_on_from_the_values_that_a_table_saved() {
    let folder = tempfile::tempdir().unwrap();
    grundy_in(folder.path(), &summary_of("0.165", "2000", &SAVED), b"");
    let run = grundy_in(folder.path(), &["analyze", "0.165", SAVED[0], SAVED[1], "--json"], b"");
    assert_eq!(run.json()["laws"][0]["period"], 1550);
    assert!(saved_bytes(folder.path()) > 2 * (5181 + 1550));
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(SAVED[1]);
    grundy_in(folder.path(), &summary_of("0.77", "500", &SAVED), b"");
    let good = fs::read(&path).unwrap();
    let damaged = [&good[..300], &[good[300] ^ 1], &good[301..]].concat();
    let cases =
        [("0.07", &good, "another game"), ("squares", &good, "take-and-break"), ("kayles", &damaged, "damaged")];
    for (game, bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let run = grundy_in(folder.path(), &summary_of(game, "900", &SAVED), b"");
        assert!(run.code == Some(2) && run.stderr.contains(cause), "{run:?}");
        assert_eq!(&fs::read(&path).unwrap(), bytes);
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_keeps_the_last_good_save() {
    let folder = tempfile::tempdir().unwrap();
    grundy_in(folder.path(), &summary_of("0.106", "500", &SAVED), b"");
    let good = fs::read(folder.path().join(SAVED[1])).unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", r#"trap '' XFSZ; ulimit -f 8; exec "$@""#, "sh", BINARY])
        .args(summary_of("0.106", "50000", &SAVED));
    let output = command.current_dir(&folder).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && stderr.contains("cannot write run.ckpt"), "{stderr}");
    assert_eq!(fs::read(folder.path().join(SAVED[1])).unwrap(), good);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_kernel_can_be_forced_and_changes_no_answer() {
    let run = |kernel| {
        Command::new(BINARY)
            .args(summary_of("0.161", "5000", &["--verbose"]))
            .env("GRUNDY_KERNEL", kernel)
            .output()
            .unwrap()
    };
    let (fastest, portable, unknown) = (run(""), run("portable"), run("mmx"));
    assert!(String::from_utf8_lossy(&portable.stderr).contains("(portable)"));
    assert_eq!((fastest.status.code(), unknown.status.code()), (Some(0), Some(2)));
    assert_eq!(portable.stdout, fastest.stdout);
}

#[test]
fn a_period_gives_the_table_that_the_rules_give() {
    let figures = |answer: &Value| ["count", "sum", "max", "zeros", "values"].map(|key| answer[key].clone());
    for (game, format) in [("kayles", "summary"), ("kayles", "text"), ("allbut:2,5", "summary"), ("0.B8", "csv")] {
        let arguments = ["table", game, "--to", "4200", "--format", format, "--json", "--no-laws"];
        let (by_law, by_rules) = (grundy(&arguments[..7], b"").json(), grundy(&arguments, b"").json());
        assert_eq!((&by_law["status"], &by_rules["status"]), (&json!("proved"), &json!("computed")));
        assert_eq!(figures(&by_law), figures(&by_rules), "{game}");
    }
    let (nim, last) = (grundy(&summary_of("nim", "1e18", &[]), b""), 10u128.pow(18));
    assert!(nim.stdout.contains(&format!(r#""sum":{},"#, last * (last + 1) / 2)), "{nim:?}");
}
