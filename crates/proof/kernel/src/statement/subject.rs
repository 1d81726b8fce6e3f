//! What a law speaks of.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Error, Int, Result};
use grundy_logic::Need;
use grundy_rules::ir::{CompareOp, Expr, KindId, Node};
use grundy_rules::{Impartial, Mentions, Part, Position, Rules, Suffix, spare_name};

/// What a law tells of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum About {
    /// Its Grundy value.
    Value,
    /// Who wins.
    Outcome,
}

impl About {
    /// The word that JSON and text output use.
    pub fn as_str(self) -> &'static str {
        match self {
            About::Value => "value",
            About::Outcome => "outcome",
        }
    }

    /// The query of the rules language that a formula equals.
    pub(crate) fn query(self) -> &'static str {
        match self {
            About::Value => "value",
            About::Outcome => "loses",
        }
    }
}

/// The values or outcomes of a family of positions, such as `heap(n)` or `heap(a) + heap(b)`.
#[derive(Clone, Debug, Eq)]
pub struct Subject {
    /// Set if it is about values.
    values: Option<Impartial>,
    kinds: Vec<KindId>,
    /// The name of each part's kind, and how many fields it has.
    parts: Vec<(String, usize)>,
    names: Vec<String>,
    spare_names: [String; 2],
    least_fields: Option<Vec<Int>>,
    mentions: Arc<Mentions>,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Subject) -> bool {
        (self.values, &self.kinds, &self.parts, &self.names, &self.least_fields)
            == (other.values, &other.kinds, &other.parts, &other.names, &other.least_fields)
    }
}

impl Subject {
    /// The parts of one kind, if all of its fields are integers.
    pub fn new(rules: &Rules, kind: KindId, about: About) -> Option<Subject> {
        Subject::sum(rules, &[kind], about)
    }

    /// The sums of one part of each of `kinds`, if all of their fields are integers. The fields follow one another.
    /// Only a single part of an impartial game has values, and only normal and misère play have laws.
    pub fn sum(rules: &Rules, kinds: &[KindId], about: About) -> Option<Subject> {
        let parts = kinds.iter().map(|&kind| rules.kinds().get(kind).filter(|kind| kind.is_numeric()));
        let parts =
            parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty() && rules.convention().is_plain())?;
        let mut names = Vec::new();
        for (number, part) in (1..).zip(&parts) {
            for (field, _) in &part.fields {
                let wanted = if parts.len() == 1 { field.clone() } else { format!("{field}{number}") };
                names.push(unused(&wanted, &names, rules));
            }
        }
        let least_fields = match parts[..] {
            [part] => least_fields(part.condition.as_ref(), names.len()),
            _ => None,
        };
        Some(Subject {
            values: if about == About::Value { Some(rules.impartial().filter(|_| kinds.len() == 1)?) } else { None },
            kinds: kinds.to_vec(),
            parts: parts.iter().map(|part| (part.name.clone(), part.fields.len())).collect(),
            spare_names: ["p", "q"].map(|wanted| unused(wanted, &names, rules)),
            names,
            least_fields,
            mentions: rules.mentions().clone(),
        })
    }

    /// Whether it is about values or outcomes.
    pub fn about(&self) -> About {
        if self.values.is_some() { About::Value } else { About::Outcome }
    }

    /// The view under which its values xor, if it is about values.
    pub fn values(&self) -> Option<Impartial> {
        self.values
    }

    /// The subject of the law that is needed, if there can be one.
    pub fn of(rules: &Rules, need: &Need) -> Option<Subject> {
        let subject = match need {
            Need::Value(kind) => Subject::new(rules, *kind, About::Value),
            Need::Outcome(kinds) => Subject::sum(rules, kinds, About::Outcome),
        };
        // Where values add, a sum needs no law of its own.
        subject.filter(|it| it.kinds.len() == 1 || rules.impartial().is_none() && it.kinds.is_sorted())
    }

    /// The need that a law of it meets.
    pub fn need(&self) -> Need {
        if self.values.is_some() { Need::Value(self.kinds[0]) } else { Need::Outcome(self.kinds.clone()) }
    }

    /// Whether a law of it says all that is needed. One of values gives outcomes too.
    pub fn meets(&self, need: &Need) -> bool {
        match need {
            Need::Value(kind) => self.values.is_some() && self.kinds == [*kind],
            Need::Outcome(kinds) => self.kinds == *kinds,
        }
    }

    pub(crate) fn belongs_to(&self, rules: &Rules) -> Result<()> {
        let error =
            || Error::input(format!("these rules can have no law of the {}s of `{self}`", self.about().as_str()));
        (Subject::of(rules, &self.need()).as_ref() == Some(self)).then_some(()).ok_or_else(error)
    }

    /// The position that has these fields.
    pub fn position<N: Into<Int>>(&self, fields: impl IntoIterator<Item = N>) -> Position {
        let mut fields = fields.into_iter();
        let part = |(&kind, (_, count)): (&KindId, &(String, usize))| Part::of_ints(kind, fields.by_ref().take(*count));
        self.kinds.iter().zip(&self.parts).map(part).collect()
    }

    /// The kind of each part.
    pub fn kinds(&self) -> &[KindId] {
        &self.kinds
    }

    /// A name for each field, unlike each other and the params.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Names for the loops within a formula.
    pub(crate) fn spare_names(&self) -> &[String; 2] {
        &self.spare_names
    }

    /// The least value of each field, if the parts that exist are exactly those with no field below it.
    ///
    /// A claim says nothing where a part in it does not exist, so only such a subject can have a recurrence.
    pub fn least_fields(&self) -> Option<&[Int]> {
        self.least_fields.as_deref()
    }

    /// What its rules mention, for guesses to start from.
    pub fn mentions(&self) -> &Mentions {
        &self.mentions
    }

    /// The position with these texts for its fields.
    pub(crate) fn with_fields(&self, mut fields: &[String]) -> String {
        let part = |(name, count): &(String, usize)| {
            format!("{name}({})", fields.split_off(..*count).unwrap_or_default().join(", "))
        };
        self.parts.iter().map(part).collect::<Vec<_>>().join(" + ")
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_fields(&self.names))
    }
}

fn unused(wanted: &str, taken: &[String], rules: &Rules) -> String {
    let is_taken = |name: &str| taken.iter().chain(rules.params().iter().map(|it| &it.name)).any(|it| it == name);
    spare_name(wanted, Suffix::Underscores, is_taken)
}

/// Reads a `position` condition such as `w >= 2 and h > 1`.
fn least_fields(condition: Option<&Expr>, count: usize) -> Option<Vec<Int>> {
    let mut least = vec![Int::ZERO; count];
    let mut pending = Vec::from_iter(condition);
    while let Some(expr) = pending.pop() {
        let (small, strict, large) = match &expr.node {
            Node::And(left, right) => {
                pending.extend([&**left, &**right]);
                continue;
            }
            Node::Compare(op @ (CompareOp::Le | CompareOp::Lt), left, right) => (left, *op == CompareOp::Lt, right),
            Node::Compare(op @ (CompareOp::Ge | CompareOp::Gt), left, right) => (right, *op == CompareOp::Gt, left),
            _ => return None,
        };
        let Node::Local(slot) = large.node else { return None };
        let bound = least.get_mut(slot)?;
        *bound = (small.as_int()? + u8::from(strict)).max(bound.clone());
    }
    Some(least)
}
