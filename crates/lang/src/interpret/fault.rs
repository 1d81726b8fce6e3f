//! Run-time errors, kept cheap until they are shown.

use grundy_core::{Error, Source, Span};

use crate::{Part, Rules};

pub(super) type Outcome<T> = Result<T, Fault>;

/// Why an evaluation has no value.
pub(super) struct Fault(Box<Cause>);

enum Cause {
    /// A stop, or an error that already has its place.
    Passed(Error),
    /// A query about a part that does not exist.
    Missing { span: Span, part: Part },
    /// A run-time error. Its span is in the rules if `in_rules`, and otherwise in the text being evaluated.
    Wrong { span: Span, message: String, hint: &'static str, in_rules: bool, part: Option<(&'static str, Part)> },
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Fault {
        Fault(Box::new(Cause::Passed(error)))
    }
}

impl Fault {
    #[cold]
    pub fn new(span: Span, message: impl Into<String>, hint: &'static str) -> Fault {
        Fault(Box::new(Cause::Wrong { span, message: message.into(), hint, in_rules: false, part: None }))
    }

    pub fn missing(span: Span, part: Part) -> Fault {
        Fault(Box::new(Cause::Missing { span, part }))
    }

    pub fn is_missing_part(&self) -> bool {
        matches!(*self.0, Cause::Missing { .. })
    }

    pub fn in_rules(mut self) -> Fault {
        if let Cause::Wrong { in_rules, .. } = &mut *self.0 {
            *in_rules = true;
        }
        self
    }

    pub fn in_moves_of(self, part: &Part) -> Fault {
        self.about("in a move of", part)
    }

    pub fn in_condition_of(self, part: &Part) -> Fault {
        self.about("in the `position` condition of", part).in_rules()
    }

    pub fn in_payoff_of(self, part: &Part) -> Fault {
        self.about("in the payoff of", part)
    }

    fn about(mut self, activity: &'static str, subject: &Part) -> Fault {
        if let Cause::Wrong { part, .. } = &mut *self.0 {
            part.get_or_insert_with(|| (activity, subject.clone()));
        }
        self
    }

    pub fn into_error(mut self, rules: &Rules, own_source: &Source) -> Error {
        match &mut *self.0 {
            Cause::Missing { span, part } => return rules.missing_part_error(part).at(own_source.place(*span)),
            Cause::Wrong { message, part: Some((activity, part)), .. } => {
                *message = format!("{message}, {activity} {}", clipped(&rules.show(part).to_string()));
            }
            _ => {}
        }
        self.into_plain_error(rules.source(), own_source)
    }

    /// The error, without the name of any part.
    pub fn into_plain_error(self, rules_source: &Source, own_source: &Source) -> Error {
        match *self.0 {
            Cause::Passed(error) => error,
            Cause::Missing { span, .. } => own_source.error(span, "this part does not exist"),
            Cause::Wrong { span, message, hint, in_rules, .. } => {
                if in_rules { rules_source } else { own_source }.error(span, message).hint(hint)
            }
        }
    }
}

impl Rules {
    /// The error for a part that was asked about and does not exist. It has no place; the caller knows it.
    pub fn missing_part_error(&self, part: &Part) -> Error {
        let shown = clipped(&self.show(part).to_string());
        let kind = &self.kinds()[part.kind];
        match &kind.condition {
            Some(condition) if !kind.has_negative(&part.fields) => {
                Error::input(format!("{shown} does not exist: its `position` condition excludes it"))
                    .hint(format!("a part must meet `{}`", clipped(self.source().slice(condition.span))))
            }
            _ => Error::input(format!("{shown} does not exist: it has a negative field"))
                .hint("fields are natural numbers, unless `position` declares them `int`"),
        }
    }
}

/// Text cut to a length that suits a message.
pub(crate) fn clipped(text: &str) -> String {
    const LONGEST: usize = 120;
    if text.len() <= LONGEST { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(LONGEST)]) }
}
