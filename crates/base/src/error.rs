//! The two ways that work ends without an answer: bad input, and an honest stop.

use std::fmt;

use unicode_width::UnicodeWidthChar;

/// The result of anything that reads input or spends a budget.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input is wrong. The command line exits with 2.
    Input(Box<InputError>),
    /// The work stopped first. The status is `unknown`.
    Stopped(Box<Stopped>),
}

/// A fault in the user's input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub hint: Option<String>,
    /// Where it is.
    pub place: Option<Place>,
}

/// A place in a text, with enough of its line to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name, or a word such as `question`.
    pub source: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// How many characters are at fault; at least 1.
    pub length: usize,
    /// The line, cut to the surroundings of the fault. Empty when the text was read as a stream.
    excerpt: String,
    /// How many characters of the excerpt precede the fault.
    lead: usize,
}

/// Work that ended before it had an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stopped {
    /// What ran out.
    pub reason: StopReason,
    /// How far the work got, or what stands in the way.
    pub detail: Option<String>,
}

/// What ended a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit passed.
    Time,
    /// The work needs more memory than it may use.
    Memory,
    /// An attempt used up the steps that it was allotted.
    Steps,
    /// The user cancelled it.
    Cancelled,
    /// The method does not reach this problem.
    OutOfReach,
}

impl Error {
    /// Bad input with no place in a text. [`Source::error`](crate::Source::error) makes one with a place.
    #[cold]
    pub fn input(message: impl Into<String>) -> Error {
        Error::Input(Box::new(InputError { message: message.into(), hint: None, place: None }))
    }

    /// A stop for the given reason.
    #[cold]
    pub fn stopped(reason: StopReason) -> Error {
        Error::Stopped(Box::new(Stopped { reason, detail: None }))
    }

    /// A stop because the method does not apply; `obstacle` says what is in the way.
    #[cold]
    pub fn out_of_reach(obstacle: impl Into<String>) -> Error {
        Error::Stopped(Box::new(Stopped { reason: StopReason::OutOfReach, detail: Some(obstacle.into()) }))
    }

    /// Says how to fix bad input. A stop passes through.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Error {
        if let Error::Input(error) = &mut self {
            error.hint = Some(hint.into());
        }
        self
    }

    /// Suggests the known name nearest to a misspelt one, if any is near.
    #[must_use]
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        match nearest(typed, known) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Gives bad input a place, unless it has one.
    #[must_use]
    pub fn at(mut self, place: Place) -> Error {
        if let Error::Input(error) = &mut self {
            error.place.get_or_insert(place);
        }
        self
    }

    /// Records how far stopped work got, unless an inner step has. Bad input passes through.
    #[must_use]
    pub fn reached(mut self, detail: impl FnOnce() -> String) -> Error {
        if let Error::Stopped(stop) = &mut self {
            stop.detail.get_or_insert_with(detail);
        }
        self
    }

    /// Replaces each phrase in turn in the hint, or in a stop's detail. Those name the options of the command line, for
    /// which other front ends have their own words.
    #[doc(hidden)]
    #[must_use]
    pub fn reworded(mut self, phrases: &[(&str, &str)]) -> Error {
        let text = match &mut self {
            Error::Input(error) => &mut error.hint,
            Error::Stopped(stop) => &mut stop.detail,
        };
        *text = text.take().map(|text| phrases.iter().fold(text, |text, (old, new)| text.replace(old, new)));
        self
    }

    /// What ran out, or `None` for bad input.
    pub fn stop_reason(&self) -> Option<StopReason> {
        match self {
            Error::Stopped(stop) => Some(stop.reason),
            Error::Input(_) => None,
        }
    }

    /// Whether more steps might get further.
    #[doc(hidden)]
    pub fn wants_steps(&self) -> bool {
        self.stop_reason() == Some(StopReason::Steps)
    }

    /// Where the fault is, if it has a place.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Error::Input(error) => error.place.as_ref(),
            Error::Stopped(_) => None,
        }
    }

    /// The cause and the hint on one line, without the place. `Display` adds the line and a caret.
    pub fn message(&self) -> String {
        match self {
            Error::Input(error) => match &error.hint {
                Some(hint) => format!("{}; {hint}", error.message),
                None => error.message.clone(),
            },
            Error::Stopped(stop) => stop.to_string(),
        }
    }
}

impl Place {
    /// How many characters are shown on each side of a fault in a long line.
    const CONTEXT: usize = 60;

    /// A place in a stream whose text is not kept.
    pub fn in_stream(source: impl Into<String>, line: usize, column: usize) -> Place {
        Place { source: source.into(), line, column, length: 1, excerpt: String::new(), lead: 0 }
    }

    pub(crate) fn in_line(source: &str, line: usize, text: &str, column: usize, length: usize) -> Place {
        let skipped = (column - 1).saturating_sub(Self::CONTEXT);
        let mut rest = text.chars().skip(skipped).map(|c| if c.is_control() { ' ' } else { c });
        let mut excerpt = String::from(if skipped > 0 { "…" } else { "" });
        let lead = column - 1 - skipped + usize::from(skipped > 0);
        excerpt.extend(rest.by_ref().take(2 * Self::CONTEXT));
        excerpt.extend(rest.next().map(|_| '…'));
        Place { source: source.to_owned(), line, column, length: length.max(1), excerpt, lead }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gutter = " ".repeat(self.line.to_string().len());
        write!(f, "{gutter}--> {}, line {}, column {}", self.source, self.line, self.column)?;
        if self.excerpt.is_empty() {
            return Ok(());
        }
        let mut widths = self.excerpt.chars().map(|c| c.width().unwrap_or(0));
        let indent = " ".repeat(widths.by_ref().take(self.lead).sum());
        let carets = "^".repeat(widths.take(self.length).sum::<usize>().max(1));
        write!(f, "\n{} | {}\n{gutter} | {indent}{carets}", self.line, self.excerpt)
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.reason {
            StopReason::Time => "the time limit ran out",
            StopReason::Memory => "the memory limit is too small",
            StopReason::Steps => "the attempt ran out of steps",
            StopReason::Cancelled => "interrupted",
            StopReason::OutOfReach => "out of reach",
        })?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Stopped(stop) => stop.fmt(f),
            Error::Input(error) => {
                f.write_str(&error.message)?;
                error.place.iter().try_for_each(|place| write!(f, "\n{place}"))?;
                error.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// The known name that `typed` most likely misspells, ignoring letter case.
///
/// ```
/// assert_eq!(grundy_core::nearest("kales", ["nim", "kayles"]), Some("kayles"));
/// assert_eq!(grundy_core::nearest("chess", ["nim", "kayles"]), None);
/// ```
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody misspells a name this long.
    const LONGEST: usize = 100;
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|name| name.len() <= LONGEST)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
