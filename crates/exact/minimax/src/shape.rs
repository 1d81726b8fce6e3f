//! Sets of positions that differ only in a fixed row of small numbers, which are called the fields of a state.

use std::collections::BTreeMap;

use grundy_rules::ir::KindId;
use grundy_rules::{Part, Position, Rules, Value};

/// The most parts of a position that has a shape.
pub const MOST_PARTS: usize = 4;

/// The most fields of a state.
pub const MOST_FIELDS: usize = 1024;

/// The values that one field of a part can have.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// The least and the greatest. Its field is the number itself.
    Number(i64, i64),
    /// The ascending codes of the letters that each place can have. Its fields are their indices.
    Text(Vec<Vec<i64>>),
    /// A list of a fixed length.
    List(Vec<Domain>),
    /// A bag, with the most copies of each item. Its fields are the numbers of copies.
    Counts(BTreeMap<Value, i64>),
}

/// A sum of so many parts, in a fixed order.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub Vec<(KindId, Vec<Domain>)>);

/// How bags are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Bags {
    Counted,
    Sorted,
}

impl Bags {
    /// Whether a field that has these levels of bags is a [`Domain::Counts`].
    pub fn counts(self, levels: u8) -> bool {
        self == Bags::Counted && levels & 1 == 1
    }
}

impl Domain {
    fn of(value: &Value, is_counted: bool) -> Option<Domain> {
        Some(match value {
            Value::Text(letters) => Domain::Text(letters.iter().map(|&letter| vec![code_of(letter)]).collect()),
            Value::List(items) if is_counted => {
                Domain::Counts(items.chunk_by(|a, b| a == b).map(|run| (run[0].clone(), run.len() as i64)).collect())
            }
            Value::List(items) => {
                Domain::List(items.iter().map(|item| Domain::of(item, false)).collect::<Option<_>>()?)
            }
            number => i64::try_from(number.as_int()?).ok().map(|number| Domain::Number(number, number))?,
        })
    }

    fn has_outline_of(&self, other: &Domain) -> bool {
        match (self, other) {
            (Domain::Text(own), Domain::Text(other)) => own.len() == other.len(),
            (Domain::List(own), Domain::List(other)) => have_one_outline(own, other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Visits the numbers, texts and bags of two domains of one outline.
    fn zip_leaves(&mut self, other: &Domain, visit: &mut dyn FnMut(&mut Domain, &Domain)) {
        match (self, other) {
            (Domain::List(own), Domain::List(other)) => {
                own.iter_mut().zip(other).for_each(|(a, b)| a.zip_leaves(b, visit))
            }
            (own, other) => visit(own, other),
        }
    }

    /// Makes a number, a text or a bag hold the values of another.
    pub fn join(&mut self, other: &Domain) {
        match (self, other) {
            (Domain::Number(low, high), Domain::Number(least, most)) => {
                (*low, *high) = (*least.min(low), *most.max(high))
            }
            (Domain::Text(own), Domain::Text(other)) => {
                for (letters, more) in own.iter_mut().zip(other) {
                    letters.extend(more);
                    letters.sort_unstable();
                    letters.dedup();
                }
            }
            (Domain::Counts(own), Domain::Counts(other)) => {
                for (item, &most) in other {
                    own.entry(item.clone()).and_modify(|own| *own = most.max(*own)).or_insert(most);
                }
            }
            _ => unreachable!("they are leaves of one outline"),
        }
    }

    /// Appends the least and greatest value of each field.
    pub fn ranges(&self, all: &mut Vec<(i64, i64)>) {
        match self {
            Domain::Number(low, high) => all.push((*low, *high)),
            Domain::Text(places) => all.extend(places.iter().map(|letters| (0, letters.len() as i64 - 1))),
            Domain::List(items) => items.iter().for_each(|item| item.ranges(all)),
            Domain::Counts(most) => all.extend(most.values().map(|&most| (0, most))),
        }
    }

    fn push_fields(&self, value: &Value, fields: &mut Vec<i64>) -> Option<()> {
        match self {
            Domain::Number(low, high) => {
                fields.push(i64::try_from(value.as_int()?).ok().filter(|it| (low..=high).contains(&it))?)
            }
            Domain::Text(places) => {
                for (letters, &letter) in places.iter().zip(value.as_text().filter(|text| text.len() == places.len())?)
                {
                    fields.push(letters.binary_search(&code_of(letter)).ok()? as i64);
                }
            }
            Domain::List(domains) => {
                let items = value.as_list().filter(|items| items.len() == domains.len())?;
                domains.iter().zip(items).try_for_each(|(domain, item)| domain.push_fields(item, fields))?;
            }
            Domain::Counts(most) => {
                let mut rest = value.as_list()?;
                for (item, &most) in most {
                    let copies = rest.iter().take_while(|own| *own == item).count();
                    rest = &rest[copies..];
                    fields.push(Some(copies as i64).filter(|&copies| copies <= most)?);
                }
                rest.is_empty().then_some(())?;
            }
        }
        Some(())
    }

    fn take_value(&self, fields: &mut dyn Iterator<Item = i64>) -> Value {
        let mut next = || fields.next().expect("a state has every field of its shape");
        match self {
            Domain::Number(..) => Value::Int(next().into()),
            Domain::Text(places) => Value::text(places.iter().map(|letters| letter_of(letters[next() as usize]))),
            Domain::List(items) => Value::list(items.iter().map(|item| item.take_value(fields))),
            Domain::Counts(most) => {
                Value::list(most.keys().flat_map(|item| std::iter::repeat_n(item.clone(), next() as usize)))
            }
        }
    }
}

pub fn code_of(letter: char) -> i64 {
    u32::from(letter).into()
}

pub fn letter_of(code: i64) -> char {
    char::from_u32(code as u32).expect("it is the code of a letter")
}

fn have_one_outline(own: &[Domain], other: &[Domain]) -> bool {
    own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.has_outline_of(b))
}

/// Each copy of each part, unless they are too many for a shape.
pub fn copies_of(position: &Position) -> Option<Vec<&Part>> {
    let copies = |count| usize::try_from(count).unwrap_or(usize::MAX);
    let each = position.terms.iter().flat_map(|(part, count)| std::iter::repeat_n(part, copies(count)));
    Some(Vec::from_iter(each.take(MOST_PARTS + 1))).filter(|parts| parts.len() <= MOST_PARTS)
}

impl Shape {
    /// The shape that holds just one position, unless that is too large.
    pub fn of(rules: &Rules, position: &Position, bags: Bags) -> Option<Shape> {
        let size = |field: &Value| field.length().unwrap_or(1);
        let of_part = |part: &Part| {
            let fields = part.fields.iter().zip(&rules.kinds()[part.kind].fields);
            let domain = |(field, (_, declared)): (&Value, &(String, grundy_rules::FieldType))| {
                (size(field) <= MOST_FIELDS).then(|| Domain::of(field, bags.counts(declared.bags())))?
            };
            Some((part.kind, fields.map(domain).collect::<Option<_>>()?))
        };
        copies_of(position)?.into_iter().map(of_part).collect::<Option<_>>().map(Shape)
    }

    /// Whether the two differ only in what their fields can hold.
    pub fn has_outline_of(&self, other: &Shape) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(a, b)| a.0 == b.0 && have_one_outline(&a.1, &b.1))
    }

    pub fn domains(&self) -> impl Iterator<Item = &Domain> {
        self.0.iter().flat_map(|(_, domains)| domains)
    }

    /// Visits the numbers, texts and bags of two shapes of one outline.
    pub fn zip_leaves(&mut self, other: &Shape, mut visit: impl FnMut(&mut Domain, &Domain)) {
        let own = self.0.iter_mut().flat_map(|(_, domains)| domains);
        own.zip(other.domains()).for_each(|(own, other)| own.zip_leaves(other, &mut visit));
    }

    pub fn each_leaf(&mut self, mut visit: impl FnMut(&mut Domain)) {
        self.zip_leaves(&self.clone(), |leaf, _| visit(leaf));
    }

    /// The least and greatest value of each field.
    pub fn ranges(&self) -> Vec<(i64, i64)> {
        let mut all = Vec::new();
        self.domains().for_each(|domain| domain.ranges(&mut all));
        all
    }

    /// The fields of these parts, if they have this shape.
    pub fn fields_of(&self, parts: &[&Part]) -> Option<Vec<i64>> {
        let mut fields = Vec::new();
        parts.iter().map(|part| part.kind).eq(self.0.iter().map(|own| own.0)).then_some(())?;
        let values = parts.iter().flat_map(|part| &part.fields);
        self.domains().zip(values).try_for_each(|(domain, value)| domain.push_fields(value, &mut fields))?;
        Some(fields)
    }

    pub fn position_of(&self, mut fields: impl Iterator<Item = i64>) -> Position {
        let part = |(kind, domains): &(KindId, Vec<Domain>)| Part {
            kind: *kind,
            fields: domains.iter().map(|domain| domain.take_value(&mut fields)).collect(),
        };
        Position::from_iter(self.0.iter().map(part)).normalised()
    }
}

/// Adds a shape to others, joining it with the one of its outline if there is one.
pub fn include(shapes: &mut Vec<Shape>, shape: Shape) {
    match shapes.iter_mut().find(|own| own.has_outline_of(&shape)) {
        Some(own) => own.zip_leaves(&shape, Domain::join),
        None => shapes.push(shape),
    }
}
