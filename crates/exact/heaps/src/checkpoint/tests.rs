use std::fs;

use grundy_core::StopReason;

use super::*;
use crate::NimSequence;
use crate::definition::{self, game};

/// The first 100 values of Kayles, as version 1 stores them.
const STORED: &[u8] = include_bytes!("kayles-v1.checkpoint");

fn open(code: &str, path: &Path) -> Result<NimSequence> {
    NimSequence::with_checkpoint(game(code), Checkpoint::new(path), &Budget::unlimited())
}

#[test]
fn the_stored_sample_is_still_read_and_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    open("0.77", &path).unwrap().extend_to(100, &Budget::unlimited()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), STORED);
    assert!(open("0.770", &path).unwrap().values().iter().eq(definition::values(&game("0.77"), 100)));
}

#[test]
fn a_stopped_run_resumes_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    // These need one, two and four bytes a value.
    for (code, count) in [("0.106", 50_000), ("0.76", 6000), ("allbut:2", 200_000)] {
        let (path, mut whole) = (folder.path().join(code.replace(':', "-")), NimSequence::new(game(code)));
        whole.extend_to(count, &Budget::unlimited()).unwrap();
        let mut known = 1;
        while known < count {
            let mut sequence = open(code, &path).unwrap();
            assert_eq!(sequence.values().len(), known);
            let outcome = sequence.extend_to(count.min(known + count / 2), &Budget::unlimited().with_steps(20_000));
            assert!(outcome.is_ok() || outcome.is_err_and(|stop| stop.stop_reason() == Some(StopReason::Steps)));
            known = sequence.values().len();
        }
        assert!(open(code, &path).unwrap().values().iter().eq(whole.values().iter()), "{code}");
    }
}

#[test]
fn any_damage_is_refused_and_the_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let flipped =
        (0..STORED.len()).map(|at| [&STORED[..at], &[STORED[at] ^ 1 << (at % 8)], &STORED[at + 1..]].concat());
    let cut = (0..STORED.len()).map(|length| STORED[..length].to_vec());
    for bytes in flipped.chain(cut).chain([[STORED, b"\n"].concat()]) {
        fs::write(&path, &bytes).unwrap();
        let message = open("0.77", &path).unwrap_err().message();
        assert!(message.contains("damaged") || message.contains("not a checkpoint"), "{message}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn another_game_a_folder_and_a_bad_path_are_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    fs::write(&path, STORED).unwrap();
    assert!(open("0.07", &path).unwrap_err().message().contains("another game: 0.77, not 0.07"));
    assert!(open("0.77", folder.path()).unwrap_err().message().contains("not a checkpoint"));
    assert!(open("0.77", &path.join("within")).unwrap_err().message().contains("cannot write"));
}

#[test]
fn a_save_that_fails_is_an_error_that_names_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut sequence = open("0.77", &folder.path().join("run")).unwrap();
    sequence.extend_to(100, &Budget::unlimited()).unwrap();
    folder.close().unwrap();
    let message = sequence.extend_to(200, &Budget::unlimited()).unwrap_err().message();
    assert!(message.contains("cannot write") && message.contains("to heap 99"), "{message}");
}
