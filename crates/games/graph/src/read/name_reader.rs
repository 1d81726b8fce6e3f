//! Numbering the names of a file, within a budget.

use grundy_core::{Budget, Cell, Result, Source, Span};
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfkc};

use super::heading::is_long_word;
use super::line::is_number;
use super::punctuation;
use crate::Names;
use crate::names::NameList;

/// What R, pandas and databases write for a missing value.
const MISSING: [&str; 7] = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "None"];

pub(super) struct NameReader<'a> {
    source: &'a Source,
    budget: Budget,
    list: NameList,
    /// The largest growth of the list that the budget has allowed.
    reserved: usize,
    /// The number of each name that first came in an unusual form, by its [`usual_form`].
    by_usual_form: FxHashMap<String, u32>,
    /// Names that have [`lookalikes`].
    respelled: Vec<Span>,
    /// The first name that is one of [`MISSING`].
    missing: Option<Span>,
    /// Whether any other name is no number.
    has_words: bool,
}

impl<'a> NameReader<'a> {
    pub(super) fn new(source: &'a Source, budget: &Budget) -> NameReader<'a> {
        // The table of numerals only saves time, so it yields to a tight budget.
        let bytes = source.text().len();
        let bytes = if budget.reserve(4 * bytes).is_ok() { bytes } else { budget.memory_left() / 4 };
        let (budget, list) = (budget.clone(), NameList::for_text(bytes));
        let (by_usual_form, respelled) = Default::default();
        NameReader { source, budget, list, reserved: 0, by_usual_form, respelled, missing: None, has_words: false }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// The number of a name, whatever it holds.
    #[inline]
    pub(super) fn intern(&mut self, name: &str) -> Result<u32> {
        // Asking the budget costs a system call, so a full table must not ask again for each name that it knows.
        let growth = self.list.growth(name);
        if growth > self.reserved {
            self.budget.reserve(growth)?;
            self.reserved = growth;
        }
        Ok(self.list.intern(name))
    }

    /// The number of the name in a cell. Unless it is quoted, a new name must not look like another notation.
    #[inline]
    pub(super) fn read(&mut self, cell: &Cell<'_>) -> Result<u32> {
        let known = self.len();
        let usual = usual_form(&cell.text);
        if !cell.is_quoted
            && (usual.is_some() || !self.by_usual_form.is_empty())
            && self.list.find(&cell.text).is_none()
        {
            let name = usual.as_deref().unwrap_or(&cell.text);
            if let Some(number) = self.list.find(name).or(self.by_usual_form.get(name).copied()) {
                return Ok(number);
            }
            self.by_usual_form.extend(usual.map(|usual| (usual, known as u32)));
        }
        let number = self.intern(&cell.text)?;
        if self.len() > known && !cell.text.bytes().all(|byte| byte.is_ascii_digit()) {
            self.examine(cell)?;
        }
        Ok(number)
    }

    fn examine(&mut self, cell: &Cell<'_>) -> Result<()> {
        punctuation::check_name(self.source, cell)?;
        if !cell.is_quoted && MISSING.contains(&&*cell.text) {
            self.missing.get_or_insert(cell.span);
        } else if !self.has_words {
            self.has_words = !is_number(&cell.text);
        }
        if !cell.is_quoted && lookalikes(&cell.text).next().is_some() {
            self.respelled.push(cell.span);
        }
        Ok(())
    }

    /// The names, unless two of them seem to be one, or one seems to be none.
    pub(super) fn finish(self) -> Result<Names> {
        if self.len() == 0 {
            punctuation::check_empty_file(self.source)?;
        }
        if let Some(span) = self.missing.filter(|_| !self.has_words && self.len() > 1) {
            let error = self.source.error(span, "this could be a name, or stand for a missing number");
            return Err(error.hint("leave the cell empty, or put the name in double quotes"));
        }
        let mut meter = self.budget.meter();
        for &span in &self.respelled {
            meter.add(20)?;
            if let Some(name) = lookalikes(self.source.slice(span)).find(|name| self.list.find(name).is_some()) {
                let error = self.source.error(span, format!("this could be the name `{name}`, or another one"));
                return Err(error.hint("write each name one way, or put this one in double quotes if it is another"));
            }
        }
        Ok(self.list.into())
    }
}

/// A longer name is taken as it is.
const LONGEST_COMPARED: usize = 1000;

/// Another way to write the same name: `3` for the `3.0` that a data frame writes in a column with an empty cell, and
/// `é` for an `e` whose accent is a character of its own.
#[inline]
fn usual_form(name: &str) -> Option<String> {
    /// Floats up to this are exact.
    const LARGEST: f64 = 1e15;
    if name.len() > LONGEST_COMPARED || name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    if !name.is_ascii() {
        return (!is_nfc(name)).then(|| name.nfc().collect());
    }
    let number: f64 = name.contains(['.', '+']).then(|| name.parse().ok())??;
    let is_whole =
        number.fract() == 0.0 && number.abs() < LARGEST && name.ends_with(|last: char| last.is_ascii_digit());
    is_whole.then(|| number.to_string())
}

/// Names that this one may be a slip for: `1` for `１`, and `Rome` for `ROME`, `rome` or `Rome.`.
fn lookalikes(name: &str) -> impl Iterator<Item = String> {
    let name = if name.len() > LONGEST_COMPARED { "" } else { name };
    let plain = (!name.is_ascii() && !is_nfkc(name)).then(|| name.nfkc().collect());
    let word =
        Some(name.trim_end_matches('.')).filter(|word| is_long_word(word) && word.chars().all(char::is_alphabetic));
    let has_one_case = |word: &&str| !word.contains(char::is_lowercase) || !word.contains(char::is_uppercase);
    let capitalised = word.filter(has_one_case).map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase)).collect()
    });
    let without_stop = word.filter(|word| word.len() < name.len()).map(str::to_owned);
    [plain, capitalised, without_stop].into_iter().flatten().filter(move |other: &String| other != name)
}
