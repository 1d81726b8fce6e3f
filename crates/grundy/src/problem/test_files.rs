//! A set of tests as the files of a folder.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use grundy_core::{Error, Result};

use super::TestSet;

/// Where the new files are written, and the old ones wait, until all are there.
const DRAFT: &str = ".grundy-draft";

/// The names in a folder that are like those of tests.
fn test_names(folder: &Path) -> io::Result<BTreeSet<String>> {
    let is_test = |name: &String| {
        let stem = name.strip_suffix(".in").or(name.strip_suffix(".ans")).unwrap_or_default();
        !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit())
    };
    let names = folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    Ok(names.into_iter().filter_map(|name| name.into_string().ok()).filter(is_test).collect())
}

impl TestSet {
    /// Writes `01.in` and `01.ans` onwards, all of them or none, and makes the folder if need be.
    ///
    /// A folder that holds other tests is bad input, unless `replaces` is set; then all of those go. Files with other
    /// names stay.
    pub fn save(&self, folder: &Path, replaces: bool) -> Result<()> {
        TestSet::save_texts(self.tests.iter().map(|test| (&*test.input, &*test.answer)), folder, replaces)
    }

    /// The same for any inputs, each with its answer.
    #[doc(hidden)]
    pub fn save_texts<'t>(
        tests: impl Iterator<Item = (&'t str, &'t str)>,
        folder: &Path,
        replaces: bool,
    ) -> Result<()> {
        let cannot = |error: io::Error| Error::input(format!("cannot write to {}: {error}", folder.display()));
        let files = tests.zip(1..).flat_map(|((input, answer), number)| {
            [(format!("{number:02}.in"), input), (format!("{number:02}.ans"), answer)]
        });
        let (files, old) = (Vec::from_iter(files), fs::create_dir_all(folder).and_then(|()| test_names(folder)));
        let old = old.map_err(cannot)?;
        let is_there =
            |(name, text): &(String, &str)| fs::read(folder.join(name)).is_ok_and(|it| it == text.as_bytes());
        if old.len() == files.len() && files.iter().all(is_there) {
            return Ok(());
        }
        if let Some(name) = old.iter().find(|name| !replaces || folder.join(name).is_dir()) {
            let error = Error::input(format!("{} already has other tests, such as {name}", folder.display()));
            return Err(error.hint("choose another folder, or give --replace to remove its files of tests"));
        }
        let draft = folder.join(DRAFT);
        fs::create_dir(&draft).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::input(format!("{} is in the way", draft.display())).hint(
                "another run is writing there or was killed; it may hold older tests, so look before you remove it",
            ),
            _ => cannot(error),
        })?;
        let (swapped, is_restored) = swap(folder, &draft, &old, &files);
        if is_restored {
            fs::remove_dir_all(&draft).map_err(cannot)?;
        }
        swapped.map_err(cannot)
    }
}

/// Puts the new files in the place of the old, and undoes that if it fails. Says too whether the draft can go.
fn swap(folder: &Path, draft: &Path, old: &BTreeSet<String>, new: &[(String, &str)]) -> (io::Result<()>, bool) {
    let write = |(name, text): &(String, &str)| {
        let mut file = fs::File::create_new(draft.join(name))?;
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all())
    };
    let out = old.iter().map(|name| (folder.join(name), draft.join(format!("old-{name}"))));
    let moves = Vec::from_iter(out.chain(new.iter().map(|(name, _)| (draft.join(name), folder.join(name)))));
    let mut done = 0;
    let result = new
        .iter()
        .try_for_each(write)
        .and_then(|()| moves.iter().try_for_each(|(from, to)| fs::rename(from, to).map(|()| done += 1)));
    let is_restored = result.is_ok() || moves[..done].iter().rev().all(|(from, to)| fs::rename(to, from).is_ok());
    (result, is_restored)
}
