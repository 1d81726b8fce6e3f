//! Runs the `console` examples of the manual.
//!
//! Each `$ ` line is run by `sh` in a scratch folder that its page shares; a line that ends in `\`, and a here-document,
//! continue it. The lines below must be its output, where `...` stands for any text.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::BINARY;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

fn pages() -> Vec<PathBuf> {
    let listing = |folder| std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let all = ["", "docs", "docs/problems"].into_iter().flat_map(listing);
    all.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

/// Each command of a page, with the output that it should have.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut all: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| *line != "```");
        while let Some(line) = lines.next() {
            let Some(command) = line.strip_prefix("$ ") else {
                all.last_mut().expect("a block starts with a command").1 += &format!("{}\n", line.trim_end());
                continue;
            };
            let mut command = command.to_owned();
            let end = command
                .split_once("<<'")
                .and_then(|(_, rest)| rest.split_once('\''))
                .map(|(word, _)| format!("\n{word}"));
            while command.ends_with('\\') || end.as_ref().is_some_and(|end| !command.ends_with(end)) {
                command += &format!("\n{}", lines.next().expect("the command is finished"));
            }
            all.push((command, String::new()));
        }
    }
    all
}

fn fits(output: &str, wanted: &str) -> bool {
    let pieces: Vec<String> = wanted.trim_end().split("...").map(regex_lite::escape).collect();
    // A line of dots may also stand for no lines.
    let pattern = pieces.join(".*").replace("\n.*\n", "\n(.*\n)?");
    let output: Vec<&str> = output.trim_end().lines().map(str::trim_end).collect();
    regex_lite::Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(&output.join("\n"))
}

#[test]
fn every_console_example_prints_what_its_page_shows() {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut count, mut faults) = (0, Vec::new());
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (command, wanted) in examples(&std::fs::read_to_string(&page).unwrap()) {
            let script = format!("exec 2>&1\n{command}");
            let run =
                Command::new("sh").args(["-c", &script]).current_dir(&folder).env("PATH", &path).output().unwrap();
            let output = String::from_utf8_lossy(&run.stdout);
            count += 1;
            if !fits(&output, &wanted) {
                faults.push(format!("{}: $ {command}\n--- shown\n{wanted}--- printed\n{output}", page.display()));
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_page_with_rust_in_it_is_a_doctest() {
    let listed = std::fs::read_to_string(format!("{ROOT}/crates/grundy/src/manual.rs")).unwrap();
    for page in pages().into_iter().filter(|page| std::fs::read_to_string(page).unwrap().contains("```rust\n")) {
        let name = page.strip_prefix(ROOT).unwrap().display().to_string();
        assert!(listed.contains(&name), "{name} is missing from manual.rs");
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let link = regex_lite::Regex::new(r"\]\(([\w./-]+\.(md|png))[#)]").unwrap();
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            assert!(page.with_file_name(&found[1]).exists(), "{} links to {}", page.display(), &found[1]);
        }
    }
}
