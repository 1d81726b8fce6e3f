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

use grundy_core::{Budget, Error, Result, ValueList, Width, each_width, write_atomically};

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
            load(path, game, budget).map_err(|fault| fault.explain(path, game))?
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

/// Why a file cannot be resumed from.
enum Fault {
    Unreadable(io::Error),
    NotCheckpoint,
    Version(u64),
    Damaged(&'static str),
    OtherGame(String),
    Stopped(Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        if error.kind() == io::ErrorKind::UnexpectedEof {
            Fault::Damaged("it is cut short")
        } else {
            Fault::Unreadable(error)
        }
    }
}

impl Fault {
    fn explain(self, path: &Path, game: &HeapGame) -> Error {
        let path = path.display();
        let message = match self {
            Fault::Stopped(error) => return error.reached(|| format!("while reading {path}")),
            Fault::Unreadable(error) => return Error::input(format!("cannot read the checkpoint {path}: {error}")),
            Fault::NotCheckpoint => format!("{path} is not a checkpoint"),
            Fault::Version(version) => {
                format!("the checkpoint {path} is damaged or too new: its format is version {version}, not {VERSION}")
            }
            Fault::Damaged(cause) => format!("the checkpoint {path} is damaged: {cause}"),
            Fault::OtherGame(other) => format!("the checkpoint {path} is of another game: {other}, not {game}"),
        };
        Error::input(message).hint("it was left untouched; name another file, or delete this one to start again")
    }
}

fn load(path: &Path, game: &HeapGame, budget: &Budget) -> Result<ValueList, Fault> {
    // Opening a pipe could wait for ever.
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(Fault::NotCheckpoint);
    }
    let mut file = BufReader::new(File::open(path)?);
    let (name, width, count) = read_header(&mut file)?;
    if name != game.to_string().as_bytes() {
        return Err(Fault::OtherGame(String::from_utf8_lossy(&name).replace(char::is_control, " ")));
    }
    let count = count.checked_mul(width).filter(|&bytes| bytes < about.len()).and_then(|_| usize::try_from(count).ok());
    let count = count.ok_or(Fault::Damaged("it is cut short"))?;
    budget.reserve(count * width as usize).map_err(Fault::Stopped)?;
    let table = match width {
        1 => ValueList::U8(read_values(&mut file, count, u8::from_le_bytes, budget)?),
        2 => ValueList::U16(read_values(&mut file, count, u16::from_le_bytes, budget)?),
        4 => ValueList::U32(read_values(&mut file, count, u32::from_le_bytes, budget)?),
        _ => return Err(Fault::Damaged("its values have an impossible width")),
    };
    if file.read(&mut [0])? > 0 {
        return Err(Fault::Damaged("it goes on after its end"));
    }
    // No heap is worth more than its size.
    if count == 0 || table.values().at(0) != 0 || table.values().summary().max >= count as u64 {
        return Err(Fault::Damaged("its values are impossible"));
    }
    Ok(table)
}

/// The game's name, the width and the count.
fn read_header(file: &mut impl Read) -> Result<(Vec<u8>, u64, u64), Fault> {
    if read_up_to(file, MARK.len() as u64)? != MARK {
        return Err(Fault::NotCheckpoint);
    }
    let version = u64::from_le_bytes(read_array(file)?);
    if version != VERSION {
        return Err(Fault::Version(version));
    }
    const LONGEST_NAME: u64 = 1 << 26;
    let name_length = u64::from_le_bytes(read_array(file)?);
    let name = read_up_to(file, name_length.min(LONGEST_NAME))?;
    let (width, count) = (u64::from_le_bytes(read_array(file)?), u64::from_le_bytes(read_array(file)?));
    expect_checksum(file, crc32fast::hash(&header(&name, width, count)))?;
    Ok((name, width, count))
}

fn read_values<T: Width, const WIDTH: usize>(
    file: &mut impl Read,
    count: usize,
    from_bytes: impl Fn([u8; WIDTH]) -> T,
    budget: &Budget,
) -> Result<Vec<T>, Fault> {
    let mut values = Vec::with_capacity(count);
    let mut checksum = crc32fast::Hasher::new();
    while values.len() < count {
        budget.check().map_err(Fault::Stopped)?;
        let mut chunk = vec![[0; WIDTH]; CHUNK.min(count - values.len())];
        file.read_exact(chunk.as_flattened_mut())?;
        checksum.update(chunk.as_flattened());
        values.extend(chunk.into_iter().map(&from_bytes));
    }
    expect_checksum(file, checksum.finalize())?;
    Ok(values)
}

fn expect_checksum(file: &mut impl Read, expected: u32) -> Result<(), Fault> {
    if u32::from_le_bytes(read_array(file)?) == expected {
        Ok(())
    } else {
        Err(Fault::Damaged("its checksum does not match"))
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn read_up_to(file: &mut impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

#[cfg(test)]
mod tests;
