//! Parts and moves whose numbers fit machine words.

use grundy_core::Int;
use grundy_rules::ir::KindId;
use grundy_rules::{FieldType, Part, Position, RuleMove, Rules, Value};

use crate::store::Fields;

/// The moves of a part that lead to some value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MovesTo {
    /// How many there are.
    pub count: u64,
    /// The first few, in the order of the rules and their clauses.
    pub first: Vec<RuleMove>,
}

/// A part whose numbers all fit an `i64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SmallPart {
    /// Its kind.
    pub kind: KindId,
    /// For each field, its number; or for a list, its length and then its items.
    pub fields: Fields,
}

/// What a move leaves.
#[derive(Clone, Copy)]
pub enum Remains<'a> {
    /// Parts, each with its number of copies.
    Small(&'a [(SmallPart, u64)]),
    /// A position that the interpreter made.
    Exact(&'a Position),
}

impl SmallPart {
    /// The part in words, unless a number in it is negative or too large.
    pub fn of(part: &Part) -> Option<SmallPart> {
        let mut fields = Fields::new();
        for field in &part.fields {
            fields.extend(field.as_list().map(|items| items.len() as u64));
            for number in field.as_list().unwrap_or(std::slice::from_ref(field)) {
                fields.push(u64::try_from(i64::try_from(number.as_int()?).ok()?).ok()?);
            }
        }
        Some(SmallPart { kind: part.kind, fields })
    }

    pub(crate) fn to_part(&self, rules: &Rules) -> Part {
        let (mut words, number) = (self.fields.iter().copied(), |word: u64| Value::Int(word.into()));
        let fields = rules.kinds()[self.kind].fields.iter().map(|(_, field)| {
            let first = words.next().expect("each field has a word");
            if *field == FieldType::Int {
                number(first)
            } else {
                Value::list(words.by_ref().take(first as usize).map(number))
            }
        });
        Part { kind: self.kind, fields: fields.collect() }
    }
}

impl Remains<'_> {
    pub(crate) fn to_position(self, rules: &Rules) -> Position {
        match self {
            Remains::Small(terms) => Position {
                terms: terms.iter().map(|(part, copies)| (part.to_part(rules), Int::from(*copies))).collect(),
            },
            Remains::Exact(position) => position.clone(),
        }
    }
}
