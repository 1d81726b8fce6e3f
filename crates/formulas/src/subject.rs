//! What a law speaks of.

use std::fmt;
use std::sync::Arc;

use grundy_core::Int;
use grundy_rules::ir::{CompareOp, Expr, KindId, Node};
use grundy_rules::{Mentions, Rules};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    about: About,
    kinds: Vec<KindId>,
    /// The name of each part's kind, and how many fields it has.
    parts: Vec<(String, usize)>,
    names: Vec<String>,
    spare_names: [String; 2],
    least_fields: Option<Vec<Int>>,
    mentions: Arc<Mentions>,
}

impl Subject {
    /// The parts of one kind, if all of its fields are integers.
    pub fn new(rules: &Rules, kind: KindId, about: About) -> Option<Subject> {
        Subject::sum(rules, &[kind], about)
    }

    /// The sums of one part of each of `kinds`, if all of their fields are integers. The fields follow one another.
    pub fn sum(rules: &Rules, kinds: &[KindId], about: About) -> Option<Subject> {
        let parts = kinds.iter().map(|&kind| rules.kinds().get(kind).filter(|kind| kind.is_numeric()));
        let parts = parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())?;
        let mut names = Vec::new();
        for (number, part) in (1..).zip(&parts) {
            for (field, _) in &part.fields {
                let wanted = if parts.len() == 1 { field.clone() } else { format!("{field}{number}") };
                names.push(unused(wanted, &names, rules));
            }
        }
        let least_fields = match parts[..] {
            [part] => least_fields(part.condition.as_ref(), names.len()),
            _ => None,
        };
        Some(Subject {
            about,
            kinds: kinds.to_vec(),
            parts: parts.iter().map(|part| (part.name.clone(), part.fields.len())).collect(),
            spare_names: ["p", "q"].map(|wanted| unused(wanted.to_owned(), &names, rules)),
            names,
            least_fields,
            mentions: rules.mentions().clone(),
        })
    }

    /// Whether it is about values or outcomes.
    pub fn about(&self) -> About {
        self.about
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
    pub(crate) fn least_fields(&self) -> Option<&[Int]> {
        self.least_fields.as_deref()
    }

    pub(crate) fn mentions(&self) -> &Mentions {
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

fn unused(mut name: String, taken: &[String], rules: &Rules) -> String {
    while taken.contains(&name) || rules.params().iter().any(|param| param.name == name) {
        name.push('_');
    }
    name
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
