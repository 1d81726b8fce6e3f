//! Numbering the names of a file, within a budget.

use grundy_core::{Budget, Cell, Result, Source, Span};
use unicode_normalization::{UnicodeNormalization, is_nfkc};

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
    /// Names that have a plainer spelling, as `3.0` has.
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
        NameReader { source, budget, list, reserved: 0, respelled: Vec::new(), missing: None, has_words: false }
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
        if !cell.is_quoted && plainer_spelling(&cell.text).is_some() {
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
            if let Some(name) = plainer_spelling(self.source.slice(span)).filter(|name| self.list.find(name).is_some())
            {
                let error = self.source.error(span, format!("this could be the name `{name}`, or another one"));
                return Err(error.hint("write each name one way, or put this one in double quotes if it is another"));
            }
        }
        Ok(self.list.into())
    }
}

/// `3` for the `3.0` that a data frame writes in a column with an empty cell, and the usual form of `１` or of an `é`
/// whose accent is a character of its own.
fn plainer_spelling(name: &str) -> Option<String> {
    const LONGEST: usize = 1000;
    if name.len() > LONGEST {
        return None;
    }
    if !name.is_ascii() {
        return (!is_nfkc(name)).then(|| name.nfkc().collect());
    }
    let number: f64 = name.contains(['.', '+']).then(|| name.parse().ok())??;
    Some(number.to_string()).filter(|plain| number.fract() == 0.0 && plain != name)
}
