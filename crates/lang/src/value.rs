//! The values of expressions: numbers, texts, lists and positions.

use std::sync::Arc;

use grundy_core::Int;
use grundy_values::CanonicalForm;

/// The index of a kind in [`Rules::kinds`](crate::Rules::kinds). The first kind is 0.
pub type KindId = usize;

/// The value of an expression.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// An exact integer.
    Int(Int),
    /// `true` or `false`.
    Bool(bool),
    /// A text.
    Text(Arc<[char]>),
    /// A list. Its items are never ranges. A grid is a list of texts.
    List(Arc<Vec<Value>>),
    /// The integers from the first to the second, both included, not yet written out as a list.
    Range(Arc<(Int, Int)>),
    /// A sum of parts.
    Position(Arc<Position>),
    /// `win`, `lose` or `draw`.
    Ending(Ending),
    /// The value of a position in a game with two sides.
    Form(CanonicalForm),
}

/// How a move ends the whole game, for its maker. As a number it is the maker's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    /// `lose`.
    Lose = -1,
    /// `draw`.
    Draw = 0,
    /// `win`.
    Win = 1,
}

impl Ending {
    /// The word for it in the rules.
    pub fn word(self) -> &'static str {
        match self {
            Ending::Lose => "lose",
            Ending::Draw => "draw",
            Ending::Win => "win",
        }
    }

    /// The ending that has this word.
    pub fn named(word: &str) -> Option<Ending> {
        [Ending::Lose, Ending::Draw, Ending::Win].into_iter().find(|ending| ending.word() == word)
    }
}

/// One part of a position, such as `heap(3)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    /// Its kind.
    pub kind: KindId,
    /// A value for each field. A bag is sorted.
    pub fields: Vec<Value>,
}

/// A sum of parts, each with its number of copies, in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// A part may occur more than once, and with no copies: `0 * part` still needs the part to exist.
    pub terms: Vec<(Part, Int)>,
}

impl Value {
    /// A list of these items.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(Arc::new(items.into_iter().collect()))
    }

    /// A text of these letters.
    pub fn text(letters: impl IntoIterator<Item = char>) -> Value {
        Value::Text(letters.into_iter().collect())
    }

    /// The letters, if this is a text.
    pub fn as_text(&self) -> Option<&[char]> {
        if let Value::Text(letters) = self { Some(letters) } else { None }
    }

    /// The length of a text, or of a list that is written out.
    pub fn length(&self) -> Option<usize> {
        self.as_list().map(<[Value]>::len).or(self.as_text().map(<[char]>::len))
    }

    /// Every number in it, in order, those in lists included.
    pub fn numbers(&self) -> impl Iterator<Item = &Int> {
        numbers_in(std::slice::from_ref(self))
    }

    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<&Int> {
        if let Value::Int(value) = self { Some(value) } else { None }
    }

    /// The items, if this is a list that is written out.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    /// The canonical form, if this is one.
    pub fn as_form(&self) -> Option<&CanonicalForm> {
        if let Value::Form(form) = self { Some(form) } else { None }
    }

    /// The position, if this is one.
    pub fn as_position(&self) -> Option<&Position> {
        if let Value::Position(position) = self { Some(position) } else { None }
    }
}

impl From<Int> for Value {
    fn from(value: Int) -> Value {
        Value::Int(value)
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Value {
        Value::Position(Arc::new(position))
    }
}

impl Part {
    /// A part whose fields are all integers.
    pub fn of_ints<N: Into<Int>>(kind: KindId, fields: impl IntoIterator<Item = N>) -> Part {
        Part { kind, fields: fields.into_iter().map(|field| Value::Int(field.into())).collect() }
    }

    /// The fields, if all are integers.
    pub fn ints(&self) -> Option<Vec<Int>> {
        self.fields.iter().map(|field| field.as_int().cloned()).collect()
    }

    /// Every number in the fields, those in lists included.
    pub fn numbers(&self) -> impl Iterator<Item = &Int> {
        numbers_in(&self.fields)
    }
}

fn numbers_in(values: &[Value]) -> impl Iterator<Item = &Int> {
    let (mut current, mut outer) = (values.iter(), Vec::new());
    std::iter::from_fn(move || {
        loop {
            match current.next() {
                Some(Value::Int(number)) => return Some(number),
                Some(Value::List(items)) => {
                    let rest = std::mem::replace(&mut current, items.iter());
                    outer.extend(Some(rest).filter(|rest| rest.len() > 0));
                }
                Some(_) => {}
                None => current = outer.pop()?,
            }
        }
    })
}

impl Position {
    /// Whether it is one copy of one part.
    pub fn is_one_part(&self) -> bool {
        matches!(&self.terms[..], [(_, copies)] if copies.is_one())
    }

    /// The parts that have at least one copy, each with its copies.
    pub fn present(&self) -> impl Iterator<Item = &(Part, Int)> {
        self.terms.iter().filter(|(_, copies)| !copies.is_zero())
    }

    /// The one form of this sum: parts in ascending order, each once, and none with no copies.
    #[must_use]
    pub fn normalised(mut self) -> Position {
        self.terms.retain(|(_, copies)| !copies.is_zero());
        self.terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        self
    }

    /// The normalised position in which one copy of the term at `index` has become `result`.
    #[must_use]
    pub fn after_move(&self, index: usize, result: &Position) -> Position {
        let mut next = self.clone();
        next.terms[index].1 -= Int::ONE;
        next.terms.extend_from_slice(&result.terms);
        next.normalised()
    }
}

impl From<Part> for Position {
    fn from(part: Part) -> Position {
        Position { terms: vec![(part, Int::ONE)] }
    }
}

impl FromIterator<Part> for Position {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Position {
        Position { terms: parts.into_iter().map(|part| (part, Int::ONE)).collect() }
    }
}
