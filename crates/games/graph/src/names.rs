//! The two-way map between names and the numbers 0, 1, 2, ...

use std::borrow::Cow;
use std::hash::Hasher;

use grundy_core::{Error, Result};
use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A misspelt name is compared with this many known ones at most.
const MOST_COMPARED: usize = 100_000;

/// The names of vertices or cells, numbered from 0 in order of first mention.
#[derive(Clone, Debug)]
pub struct Names(Kind);

#[derive(Clone, Debug)]
enum Kind {
    /// Consecutive numbers. These take no memory.
    Numbered {
        first: u32,
        count: u32,
    },
    Listed(NameList),
}

impl Names {
    /// The names `1` to `count`.
    pub fn numbered(count: u32) -> Names {
        Names::numbered_from(1, count)
    }

    pub(crate) fn numbered_from(first: u32, count: u32) -> Names {
        Names(Kind::Numbered { first, count })
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Kind::Numbered { count, .. } => *count as usize,
            Kind::Listed(list) => list.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name with this number, which must be below [`Names::len`].
    pub fn name(&self, number: u32) -> Cow<'_, str> {
        match &self.0 {
            Kind::Numbered { first, .. } => (number + first).to_string().into(),
            Kind::Listed(list) => list.spellings.get(number).into(),
        }
    }

    /// The number of a name, if it is known.
    pub fn find(&self, name: &str) -> Option<u32> {
        match &self.0 {
            Kind::Numbered { first, count } => {
                name.parse::<u32>().ok()?.checked_sub(*first).filter(|number| number < count)
            }
            Kind::Listed(list) => list.find(name),
        }
    }

    /// The number of a name, or an error that calls it a `noun` and suggests the nearest known name.
    pub fn number(&self, noun: &str, name: &str) -> Result<u32> {
        self.find(name).ok_or_else(|| {
            let error = Error::input(format!("there is no {noun} `{name}`"));
            match &self.0 {
                _ if self.is_empty() => error,
                Kind::Numbered { first, count } => {
                    error.hint(format!("the names are {first} to {}", count - 1 + first))
                }
                Kind::Listed(list) => {
                    let known = (0..list.len().min(MOST_COMPARED) as u32).map(|number| list.spellings.get(number));
                    let first: Vec<_> = known.clone().take(3).collect();
                    error.hint(format!("the first names are `{}`", first.join("`, `"))).suggest(name, known)
                }
            }
        })
    }
}

impl From<NameList> for Names {
    fn from(list: NameList) -> Names {
        Names(Kind::Listed(list))
    }
}

/// Names stored end to end.
#[derive(Clone, Debug, Default)]
struct Spellings {
    text: String,
    ends: Vec<usize>,
}

impl Spellings {
    fn get(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    fn push(&mut self, name: &str) -> u32 {
        self.text.push_str(name);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }
}

/// Names as they are being collected.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameList {
    spellings: Spellings,
    /// Each entry keeps its hash, so that growing the table reads no name.
    hashed: HashTable<(u32, u32)>,
    /// Most large graphs number their vertices. A numeral below `numeral_limit` indexes this, and is never hashed.
    by_numeral: Vec<Option<std::num::NonZeroU32>>,
    numeral_limit: usize,
}

impl NameList {
    /// A list for the names in a text of this many bytes. Its table of numerals takes no more than that.
    pub(crate) fn for_text(bytes: usize) -> NameList {
        NameList { numeral_limit: bytes / 4, ..NameList::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.spellings.ends.len()
    }

    /// About how many bytes adding `name` would take at once, leaving out the table of numerals.
    pub(crate) fn growth(&self, name: &str) -> usize {
        let is_full = self.hashed.len() == self.hashed.capacity();
        name.len() + if is_full { 24 * self.hashed.len() } else { 0 }
    }

    /// The number of a name, which is added if it is new.
    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        let Some(numeral) = self.numeral(name) else {
            let (hash, spellings) = (hash_of(name), &mut self.spellings);
            let is_it = |&(other, number): &(u32, u32)| other == hash && spellings.get(number) == name;
            let entry = self.hashed.entry(widened(hash), is_it, |entry| widened(entry.0));
            return entry.or_insert_with(|| (hash, spellings.push(name))).get().1;
        };
        if numeral >= self.by_numeral.len() {
            self.by_numeral.resize(numeral + 1, None);
        }
        let add = || std::num::NonZeroU32::MIN.saturating_add(self.spellings.push(name));
        self.by_numeral[numeral].get_or_insert_with(add).get() - 1
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        match self.numeral(name) {
            Some(numeral) => Some((*self.by_numeral.get(numeral)?)?.get() - 1),
            None => {
                let entry = self.hashed.find(widened(hash_of(name)), |entry| self.spellings.get(entry.1) == name);
                entry.map(|entry| entry.1)
            }
        }
    }

    /// The value of a small decimal number in its usual spelling: `07` and `7` are different names.
    fn numeral(&self, name: &str) -> Option<usize> {
        if name.len() > 9 || !matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) {
            return None;
        }
        let append = |value: usize, byte: u8| byte.is_ascii_digit().then(|| value * 10 + usize::from(byte - b'0'));
        name.bytes().try_fold(0, append).filter(|&value| value < self.numeral_limit)
    }
}

fn hash_of(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_first_mention_for_every_kind_of_name() {
        let mut random = fastrand::Rng::with_seed(2);
        let (mut list, mut seen) = (NameList::for_text(400), Vec::new());
        for _ in 0..3000 {
            let name = format!("{}{}", ["", "0", "v", "石"][random.usize(..4)], random.u32(..200));
            let known = seen.iter().position(|other| *other == name);
            assert_eq!(list.find(&name), known.map(|number| number as u32));
            assert_eq!(list.intern(&name) as usize, known.unwrap_or(seen.len()));
            seen.extend(known.is_none().then_some(name));
        }
        let names = Names::from(list);
        assert!(seen.iter().zip(0..).all(|(name, number)| names.name(number) == *name));
    }

    #[test]
    fn an_unknown_name_gets_a_hint() {
        let mut list = NameList::default();
        list.intern("Paris");
        assert!(Names::from(list).number("vertex", "paris").unwrap_err().message().contains("did you mean `Paris`"));
        assert!(Names::numbered(4).number("vertex", "5").unwrap_err().message().contains("1 to 4"));
    }
}
