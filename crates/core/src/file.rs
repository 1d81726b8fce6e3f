//! Saving a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Writes a file through a temporary one beside it, so that a failure or a kill leaves the old content in place.
///
/// A path that names a device or a pipe, such as `/dev/stdout`, is written directly.
pub fn write_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    static SAVES: AtomicU64 = AtomicU64::new(0);
    let write = |to: &Path| {
        let mut writer = BufWriter::new(File::create(to)?);
        // The lock tells other saves that this draft is alive. Where files cannot be locked, no draft is ever removed.
        let _ = writer.get_ref().try_lock();
        content(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)
    };
    let saved = if path.metadata().is_ok_and(|about| !about.is_file()) {
        write(path).map(drop)
    } else {
        // Follow a link, so that the rename replaces its target and not the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        remove_dead_drafts(&target);
        let mut draft = target.clone().into_os_string();
        draft.push(format!(".{}-{}.tmp", std::process::id(), SAVES.fetch_add(1, Relaxed)));
        write(draft.as_ref())
            .and_then(|file| file.sync_all().and_then(|()| std::fs::rename(&draft, &target)))
            .inspect_err(|_| drop(std::fs::remove_file(&draft)))
    };
    saved.map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))
}

/// Removes what saves of `target` left behind when they were killed. A draft that is still empty may not be locked yet.
fn remove_dead_drafts(target: &Path) -> Option<()> {
    let prefix = format!("{}.", target.file_name()?.to_str()?);
    let is_draft = |name: &str| {
        let numbers = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".tmp")?.split_once('-'));
        numbers.is_some_and(|(process, save)| process.parse::<u32>().is_ok() && save.parse::<u64>().is_ok())
    };
    for entry in std::path::absolute(target).ok()?.parent()?.read_dir().ok()?.flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_save_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("law.txt");
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(b"new")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().message().contains("law.txt"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_save_removes_the_draft_of_a_killed_one_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let names = ["run.1-0.tmp", "run.2-0.tmp", "run.my-own.tmp", "other.1-0.tmp"];
        names.iter().for_each(|name| std::fs::write(path(name), "part").unwrap());
        let alive = File::open(path(names[1])).unwrap();
        alive.lock().unwrap();
        write_atomically(&path("run"), |out| out.write_all(b"new")).unwrap();
        assert_eq!(names.map(|name| path(name).exists()), [false, true, true, true]);
    }
}
