//! Saving a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use same_file::Handle;

use crate::{Error, Result};

const DRAFT_ENDING: &str = ".tmp";

/// Writes a file through a temporary one beside it, so that a failure or a kill leaves the old content in place. The
/// file keeps its permissions.
///
/// A device, a pipe or a stream that is open already, such as `/dev/stdout`, is written to and not replaced.
pub fn write_atomically(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let saved = open_stream(path).and_then(|stream| match stream {
        Some(stream) => write_buffered(stream, content),
        // Follow a link, so that the rename replaces its target and not the link.
        None => replace(&path.canonicalize().or_else(|_| std::path::absolute(path))?, content),
    });
    saved.map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))
}

fn write_buffered(to: impl Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(to);
    content(&mut writer).and_then(|()| writer.flush())
}

/// The stream that a path names, unless it names an ordinary file or none.
fn open_stream(path: &Path) -> io::Result<Option<Box<dyn Write>>> {
    let Ok(about) = path.metadata() else { return Ok(None) };
    // Opened a second time, a redirected stream would have a second offset, and later output would overwrite this.
    let file = about.is_file().then(|| Handle::from_path(path).ok()).flatten();
    Ok(if file.is_some() && file == Handle::stdout().ok() {
        Some(Box::new(io::stdout()))
    } else if file.is_some() && file == Handle::stderr().ok() {
        Some(Box::new(io::stderr()))
    } else if !about.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
        Some(Box::new(File::options().append(true).open(path)?))
    } else {
        None
    })
}

fn replace(target: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let (folder, name) = target.parent().zip(target.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    let prefix = format!("{}.draft-", name.display());
    remove_dead_drafts(folder, &prefix);
    // The library's own files are private to their owner; a new file is to have the usual permissions.
    let draft =
        tempfile::Builder::new().prefix(&prefix).suffix(DRAFT_ENDING).make_in(folder, |at| File::create_new(at))?;
    // The lock tells other saves that this draft is alive. Where files cannot be locked, no draft is ever removed.
    let _ = draft.as_file().try_lock();
    target.metadata().into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    write_buffered(draft.as_file(), content)?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    // This makes the rename last through a power cut. Windows and some network drives cannot sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes what saves left behind when they were killed. A draft that is still empty may not be locked yet.
fn remove_dead_drafts(folder: &Path, prefix: &str) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(DRAFT_ENDING))
            && entry.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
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

    #[cfg(unix)]
    #[test]
    fn a_file_keeps_its_permissions_and_a_new_one_gets_the_usual() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let (usual, path) = (folder.path().join("usual"), folder.path().join("law.txt"));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        std::fs::write(&usual, "").unwrap();
        write_atomically(&path, |out| out.write_all(b"old")).unwrap();
        assert_eq!(mode(&path), mode(&usual));
        for kept in [0o600, 0o666, 0o750] {
            std::fs::set_permissions(&path, PermissionsExt::from_mode(kept)).unwrap();
            write_atomically(&path, |out| out.write_all(b"new")).unwrap();
            assert_eq!(mode(&path), kept);
        }
    }

    #[test]
    fn a_save_removes_the_draft_of_a_killed_one_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let names = ["run.draft-aB3xYz.tmp", "run.draft-9kLm0p.tmp", "run.my-own.tmp", "other.draft-aB3xYz.tmp"];
        names.iter().for_each(|name| std::fs::write(path(name), "part").unwrap());
        let alive = File::open(path(names[1])).unwrap();
        alive.lock().unwrap();
        write_atomically(&path("run"), |out| out.write_all(b"new")).unwrap();
        assert_eq!(names.map(|name| path(name).exists()), [false, true, true, true]);
    }
}
