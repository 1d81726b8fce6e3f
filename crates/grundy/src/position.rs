//! Positions and moves as plain values, which a game checks when it is given them.

use std::fmt;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result, Source, Winner, with_deep_stack};
use grundy_rules::limits::MAX_BITS;
use grundy_rules::{self as checked, Ending, FieldType, Interpreter, Ply, Reference, Rules, Type, Value, quoted};

/// What one field of a part holds. Any integer converts to one, and so does a string, or a `Vec` or an array
/// of integers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// An exact integer.
    Int(Int),
    /// A list, or a bag in any order.
    List(Vec<Int>),
    /// A text. Where a grid is expected, one with `|` between its rows will do.
    Text(String),
    /// The rows of a grid.
    Grid(Vec<String>),
    /// A list or bag of anything but integers.
    Items(Vec<Field>),
}

/// One part of a position, such as `heap(3)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Part {
    /// The name of its kind.
    pub kind: String,
    /// Its fields, in order.
    pub fields: Vec<Field>,
}

/// A sum of parts. Collect one from parts, or from pairs of a part and its copies. The default is `nothing`.
///
/// It is kept and compared as it was built. [`RulesPosition::position`](crate::RulesPosition::position) gives the one
/// form of a sum.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Position {
    /// Each part, with its number of copies.
    pub terms: Vec<(Part, Int)>,
}

/// A move, which replaces one copy of a part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PartMove {
    /// The part that moves.
    pub part: Part,
    /// The rule's label, or `rule 1`, `rule 2`, ...
    pub rule: String,
    /// What replaces the part; nothing if the move has an ending.
    pub result: Position,
    /// Who wins, if the move ends the whole game. `First` is its maker.
    pub ending: Option<Winner>,
    /// What its maker scores.
    pub gain: Int,
    /// Whether its maker moves again.
    pub again: bool,
}

// A blanket over `Into<Int>` would rule out every other conversion.
macro_rules! integer_fields {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Field {
            fn from(number: $integer) -> Field {
                Field::Int(number.into())
            }
        }
    )*};
}

integer_fields!(Int i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl<N: Into<Int>> From<Vec<N>> for Field {
    fn from(items: Vec<N>) -> Field {
        Field::List(items.into_iter().map(N::into).collect())
    }
}

impl<N: Into<Int>, const LENGTH: usize> From<[N; LENGTH]> for Field {
    fn from(items: [N; LENGTH]) -> Field {
        Vec::from(items).into()
    }
}

impl From<String> for Field {
    fn from(text: String) -> Field {
        Field::Text(text)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Field {
        Field::Text(text.to_owned())
    }
}

impl Field {
    /// The type bounds the depth.
    fn of(value: &Value, ty: Type) -> Field {
        let (items, text) = (value.as_list().unwrap_or_default(), |it: &Value| it.as_text().map(String::from_iter));
        match value {
            Value::Int(number) => Field::Int(number.clone()),
            Value::Text(letters) => Field::Text(letters.iter().collect()),
            _ if ty == Type::GRID => Field::Grid(items.iter().filter_map(text).collect()),
            _ if ty == Type::INT_LIST => Field::List(value.numbers().cloned().collect()),
            _ => Field::Items(items.iter().map(|item| Field::of(item, ty.item().unwrap_or(ty))).collect()),
        }
    }
}

impl From<Part> for Position {
    fn from(part: Part) -> Position {
        Position::from_iter([part])
    }
}

impl FromIterator<Part> for Position {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Position {
        parts.into_iter().map(|part| (part, 1)).collect()
    }
}

impl<N: Into<Int>> FromIterator<(Part, N)> for Position {
    fn from_iter<I: IntoIterator<Item = (Part, N)>>(terms: I) -> Position {
        Position { terms: terms.into_iter().map(|(part, copies)| (part, copies.into())).collect() }
    }
}

impl Part {
    /// The part of this kind with these fields.
    pub fn new(kind: &str, fields: impl IntoIterator<Item: Into<Field>>) -> Part {
        Part { kind: kind.to_owned(), fields: fields.into_iter().map(Into::into).collect() }
    }

    fn of(rules: &Rules, part: &checked::Part) -> Part {
        let kind = &rules.kinds()[part.kind];
        Part::new(
            &kind.name,
            part.fields.iter().zip(&kind.fields).map(|(value, (_, holds))| Field::of(value, holds.ty())),
        )
    }

    /// `None` unless the rules have this kind, and its fields are integers or plain lists of them.
    fn fitted(&self, rules: &Rules) -> Option<checked::Part> {
        let kind = rules.kind_named(&self.kind).filter(|&it| rules.kinds()[it].fields.len() == self.fields.len())?;
        let fields =
            self.fields.iter().zip(&rules.kinds()[kind].fields).map(|(field, (_, sort))| match (field, sort) {
                (Field::Int(number), FieldType::Int | FieldType::Signed) => Some(Value::Int(number.clone())),
                (Field::List(items), FieldType::List | FieldType::Bag) => {
                    let mut items = items.clone();
                    if *sort == FieldType::Bag {
                        items.sort_unstable();
                    }
                    Some(Value::list(items.into_iter().map(Value::Int)))
                }
                _ => None,
            });
        Some(checked::Part { kind, fields: fields.collect::<Option<_>>()? })
    }
}

impl Position {
    pub(crate) fn of(rules: &Rules, position: &checked::Position) -> Position {
        position.present().map(|(part, copies)| (Part::of(rules, part), copies.clone())).collect()
    }

    /// The same terms, all of whose parts exist. One that is refused gets the error that its text would.
    pub(crate) fn checked(&self, rules: &Rules, budget: &Budget) -> Result<checked::Position> {
        let (mut interpreter, mut meter) = (Interpreter::new(rules, budget), budget.meter());
        let check = |term @ (part, copies): &(Part, Int)| {
            let text = || Source::new("position", Position { terms: vec![term.clone()] }.to_string());
            let located = |error: Error, text: Source| Err(error.at(text.place(text.span_of(text.text()))));
            let Some(fitted) = part.fitted(rules) else {
                // The rules language checks a grid's shape, and sorts bags at every depth.
                let question = rules.position(text(), budget)?;
                if rules.kind_named(&part.kind).is_some() {
                    let read = interpreter.answer(&question, &[], &mut Reference::new(rules, budget))?;
                    if let Some([only]) = read.as_position().map(|position| &position.terms[..]) {
                        return Ok(only.clone());
                    }
                }
                return located(Error::input(format!("`{}` is not a kind of part", part.kind)), text());
            };
            meter.add(10 + fitted.numbers().count() as u64)?;
            if fitted.numbers().chain([copies]).any(|number| number.bit_len() > MAX_BITS) {
                return Err(Error::input(format!("this number is too large: the limit is {MAX_BITS} bits")));
            }
            if *copies < Int::ZERO {
                let error = Error::input(format!("a negative number of copies, {copies}"));
                return located(error.hint("`k * part` needs k to be 0 or more"), text());
            }
            if !interpreter.exists(&fitted)? {
                return located(rules.missing_part_error(&fitted), text());
            }
            Ok((fitted, copies.clone()))
        };
        with_deep_stack(|| Ok(checked::Position { terms: self.terms.iter().map(check).collect::<Result<_>>()? }))
    }
}

/// Each ending, with who wins by it.
const ENDINGS: [(Ending, Winner); 3] =
    [(Ending::Win, Winner::First), (Ending::Lose, Winner::Second), (Ending::Draw, Winner::Draw)];

impl PartMove {
    pub(crate) fn of(rules: &Rules, part: &checked::Part, ply: &Ply) -> PartMove {
        PartMove {
            part: Part::of(rules, part),
            rule: rules.rules()[ply.rule].label.clone(),
            result: Position::of(rules, &ply.result),
            ending: ENDINGS.iter().find(|it| Some(it.0) == ply.ending).map(|it| it.1),
            gain: ply.gain.clone(),
            again: ply.again && ply.ending.is_none(),
        }
    }

    pub(crate) fn rules_ending(&self) -> Option<Ending> {
        ENDINGS.iter().find(|it| Some(it.1) == self.ending).map(|it| it.0)
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item: fmt::Display> + Clone, separator: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let before = [""].into_iter().chain(std::iter::repeat(separator));
        before.zip(items.clone()).try_for_each(|(before, item)| write!(f, "{before}{item}"))
    })
}

/// In the rules language.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Field::Int(number) => number.fmt(f),
            Field::List(items) => write!(f, "[{}]", joined(items, ", ")),
            Field::Text(text) => f.write_str(&quoted(text)),
            Field::Grid(rows) => write!(f, "[{}]", joined(rows.iter().map(|row| quoted(row)), ", ")),
            Field::Items(items) => write!(f, "[{}]", joined(items, ", ")),
        }
    }
}

/// In the rules language.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.kind, joined(&self.fields, ", "))
    }
}

/// In the rules language.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms.iter().map(|(part, copies)| {
            fmt::from_fn(move |f| if copies.is_one() { part.fmt(f) } else { write!(f, "{copies} * {part}") })
        });
        if self.terms.is_empty() { f.write_str("nothing") } else { joined(terms, " + ").fmt(f) }
    }
}
