//! Files that commands write.

use crate::{grundy, grundy_in};

#[test]
fn a_plot_that_fails_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |game, file| grundy_in(folder.path(), &["table", game, "--to", "3", "--plot", file], b"").code;
    assert_eq!([plot("paper", "a.png"), plot("nim", "a.jpg"), plot("nim", "missing/a.png")], [Some(2); 3]);
    assert_eq!(plot("nim", "b.svg"), Some(0));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_thermograph_is_drawn_only_for_a_canonical_form() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |words: &[&str], file| grundy_in(folder.path(), &[words, &["--plot", file]].concat(), b"").code;
    assert_eq!([plot(&["solve", "ends", "0,4"], "a.svg"), plot(&["eval", "{1e13|0}"], "a.svg")], [Some(2); 2]);
    assert_eq!([plot(&["solve", "domineering", "2x3"], "b.svg"), plot(&["eval", "^*"], "c.png")], [Some(0); 2]);
    let picture = std::fs::read_to_string(folder.path().join("b.svg")).unwrap();
    assert!(picture.contains("temperature 5/4, mean 3/4"), "{picture}");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_certificate_sent_to_an_open_stream_joins_what_is_there() {
    let script = r#"echo before > log; "$0" analyze nim --certificate "$1" "#;
    for (path, redirection) in
        [("/dev/stdout", ">> log"), ("/dev/stderr", ">> log 2>&1"), ("/dev/fd/3", "3>> log >> log")]
    {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), std::process::Command::new("sh"));
        command.args(["-c", &format!("{script} {redirection}"), crate::BINARY, path]).current_dir(&folder);
        assert!(command.status().unwrap().success());
        let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.starts_with("before\ngrundy certificate") && log.ends_with("Status: proved\n"), "{path}: {log}");
    }
}

#[test]
fn a_b_file_keeps_the_numbers_of_an_axis_with_gaps_and_says_so() {
    let b_file = |game| grundy(&["table", game, "--to", "6", "--format", "bfile"], b"");
    let run = b_file("position h(n) if n % 3 != 1; h(n) -> h(n - 2)");
    assert_eq!((run.stdout.as_str(), run.stderr.contains("gaps")), ("0 0\n2 1\n3 0\n5 1\n6 0\n", true));
    let run = b_file("position h(n) if n > 4; h(n) -> h(n - 1)");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("5 0\n6 1\n", ""));
}
