//! Saving a sequence to a file as it grows, and reading it back.
//!
//! Version 1 of the format has these fields. Numbers are little-endian, and eight bytes long unless stated.
//!
//! | Field | Content |
//! | --- | --- |
//! | mark | `grundy heaps` and a line feed |
//! | version | 1 |
//! | game | the length of its name, and the name as [`HeapGame`] displays it, which determines the moves |
//! | width | the bytes of each value: 1, 2 or 4 |
//! | count | how many values follow |
//! | checksum | CRC-32 of the fields above, in four bytes |
//! | values | those of heaps 0, 1, 2, ... |
//! | checksum | CRC-32 of the values, in four bytes |

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Error, Result, ValueList, each_width, write_atomically};

use crate::{HeapGame, Values};

const MARK: &[u8; 13] = b"grundy heaps\n";
const VERSION: u64 = 1;

/// How many values are converted to or from bytes at a time.
const CHUNK: usize = 1 << 16;

/// Where a long run saves its values, and how often.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
}

impl Checkpoint {
    /// Saves to `path` once a minute.
    pub fn new(path: impl Into<PathBuf>) -> Checkpoint {
        Checkpoint { path: path.into(), interval: Duration::from_secs(60) }
    }

    /// Saves whenever `interval` has passed since the end of the last save.
    #[must_use]
    pub fn every(self, interval: Duration) -> Checkpoint {
        Checkpoint { interval, ..self }
    }
}

/// A checkpoint in use.
#[derive(Debug)]
pub(crate) struct Saver {
    checkpoint: Checkpoint,
    saved_count: usize,
    saved_at: Instant,
}

impl Saver {
    /// Reads the file, or creates it at once so that a bad path is reported before any work is done.
    pub fn open(checkpoint: Checkpoint, game: &HeapGame, budget: &Budget) -> Result<(Saver, ValueList)> {
        let path = &checkpoint.path;
        let table = if path.exists() {
            load(path, game, budget).map_err(|error| error.reached(|| format!("while reading {}", path.display())))?
        } else {
            let table = ValueList::of_empty_heap();
            write_atomically(path, |out| encode(game, table.values(), out))?;
            table
        };
        Ok((Saver { checkpoint, saved_count: table.len(), saved_at: Instant::now() }, table))
    }

    pub fn is_due(&self) -> bool {
        self.saved_at.elapsed() >= self.checkpoint.interval
    }

    /// Saves unless the file already holds these values.
    pub fn save(&mut self, game: &HeapGame, values: Values<'_>) -> Result<()> {
        if values.len() > self.saved_count {
            write_atomically(&self.checkpoint.path, |out| encode(game, values, out)).map_err(|error| {
                error.hint(format!("the last good save, to heap {}, is kept", self.saved_count - 1))
            })?;
            (self.saved_count, self.saved_at) = (values.len(), Instant::now());
        }
        Ok(())
    }
}

fn header(name: &[u8], width: u64, count: u64) -> Vec<u8> {
    let numbers = [VERSION, name.len() as u64, width, count].map(u64::to_le_bytes);
    [MARK, numbers[..2].as_flattened(), name, numbers[2..].as_flattened()].concat()
}

fn encode(game: &HeapGame, values: Values<'_>, out: &mut dyn Write) -> io::Result<()> {
    let header = header(game.to_string().as_bytes(), values.width() as u64, values.len() as u64);
    out.write_all(&header)?;
    out.write_all(&crc32fast::hash(&header).to_le_bytes())?;
    let mut checksum = crc32fast::Hasher::new();
    each_width!(Values, values, items => {
        for chunk in items.chunks(CHUNK) {
            let bytes: Vec<_> = chunk.iter().map(|value| value.to_le_bytes()).collect();
            checksum.update(bytes.as_flattened());
            out.write_all(bytes.as_flattened())?;
        }
    });
    out.write_all(&checksum.finalize().to_le_bytes())
}

fn refusal(message: String) -> Error {
    Error::input(message).hint("it was left untouched; name another file, or delete this one to start again")
}

fn damaged(path: &Path, cause: &str) -> Error {
    refusal(format!("the checkpoint {} is damaged: {cause}", path.display()))
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
        _ => Error::input(format!("cannot read the checkpoint {}: {error}", path.display())),
    }
}

fn load(path: &Path, game: &HeapGame, budget: &Budget) -> Result<ValueList> {
    const LONGEST_NAME: u64 = 1 << 26;
    let (about, shown) = (path.metadata().map_err(|error| unreadable(path, error))?, path.display());
    let not_a_checkpoint = || Err(refusal(format!("{shown} is not a checkpoint")));
    // Opening a pipe could wait for ever.
    if !about.is_file() {
        return not_a_checkpoint();
    }
    let mut file = Reader { path, file: BufReader::new(File::open(path).map_err(|error| unreadable(path, error))?) };
    if file.up_to(MARK.len() as u64)? != MARK {
        return not_a_checkpoint();
    }
    let version = file.number()?;
    if version != VERSION {
        let cause = format!("its format is version {version}, not {VERSION}");
        return Err(refusal(format!("the checkpoint {shown} is damaged or too new: {cause}")));
    }
    let name_length = file.number()?;
    let (name, width, count) = (file.up_to(name_length.min(LONGEST_NAME))?, file.number()?, file.number()?);
    file.expect_checksum(crc32fast::hash(&header(&name, width, count)))?;
    if name != game.to_string().as_bytes() {
        let other = String::from_utf8_lossy(&name).replace(char::is_control, " ");
        return Err(refusal(format!("the checkpoint {shown} is of another game: {other}, not {game}")));
    }
    let bytes = count.checked_mul(width).filter(|&bytes| bytes < about.len());
    budget.reserve(bytes.ok_or_else(|| damaged(path, "it is cut short"))? as usize)?;
    let table = match width {
        1 => ValueList::U8(file.values(count as usize, u8::from_le_bytes, budget)?),
        2 => ValueList::U16(file.values(count as usize, u16::from_le_bytes, budget)?),
        4 => ValueList::U32(file.values(count as usize, u32::from_le_bytes, budget)?),
        _ => return Err(damaged(path, "its values have an impossible width")),
    };
    if !file.up_to(1)?.is_empty() {
        return Err(damaged(path, "it goes on after its end"));
    }
    // No heap is worth more than its size.
    if count == 0 || table.values().at(0) != 0 || table.values().summary().max >= count {
        return Err(damaged(path, "its values are impossible"));
    }
    Ok(table)
}

/// Reads the fields of a checkpoint in turn.
struct Reader<'a> {
    path: &'a Path,
    file: BufReader<File>,
}

impl Reader<'_> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.file.read_exact(bytes).map_err(|error| unreadable(self.path, error))
    }

    fn number(&mut self) -> Result<u64> {
        let mut bytes = [0; 8];
        self.fill(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    fn up_to(&mut self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(limit).read_to_end(&mut bytes).map_err(|error| unreadable(self.path, error))?;
        Ok(bytes)
    }

    fn expect_checksum(&mut self, expected: u32) -> Result<()> {
        let mut found = [0; 4];
        self.fill(&mut found)?;
        if found == expected.to_le_bytes() { Ok(()) } else { Err(damaged(self.path, "its checksum does not match")) }
    }

    fn values<T, const N: usize>(
        &mut self,
        count: usize,
        of: impl Fn([u8; N]) -> T,
        budget: &Budget,
    ) -> Result<Vec<T>> {
        let (mut values, mut checksum) = (Vec::with_capacity(count), crc32fast::Hasher::new());
        while values.len() < count {
            budget.check()?;
            let mut chunk = vec![[0; N]; CHUNK.min(count - values.len())];
            self.fill(chunk.as_flattened_mut())?;
            checksum.update(chunk.as_flattened());
            values.extend(chunk.into_iter().map(&of));
        }
        self.expect_checksum(checksum.finalize()).map(|()| values)
    }
}

#[cfg(test)]
mod tests;
