//! The types of checked expressions.

use std::fmt;

use crate::limits::MAX_TUPLE;

/// A number, a boolean, a text, a grid, a position, a canonical form or a tuple, or lists of one of these.
/// A range is a list of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    scalar: Scalar,
    lists: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scalar {
    Simple(Simple),
    /// A list whose items differ in type. Each has its depth of lists.
    Tuple([Option<(Simple, u8)>; MAX_TUPLE]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Simple {
    Never,
    Int,
    Bool,
    Text,
    Grid,
    Position,
    Result,
    Form,
}

impl Type {
    /// An exact integer.
    pub const INT: Type = Type::of(Simple::Int, 0);
    /// `true` or `false`.
    pub const BOOL: Type = Type::of(Simple::Bool, 0);
    /// A text, whose items are texts of one letter.
    pub const TEXT: Type = Type::of(Simple::Text, 0);
    /// A list of equally long texts.
    pub const GRID: Type = Type::of(Simple::Grid, 0);
    /// A sum of parts.
    pub const POSITION: Type = Type::of(Simple::Position, 0);
    /// A position or an ending.
    pub const RESULT: Type = Type::of(Simple::Result, 0);
    /// A canonical form.
    pub const FORM: Type = Type::of(Simple::Form, 0);
    /// A list of canonical forms.
    pub const FORM_LIST: Type = Type::of(Simple::Form, 1);
    /// A list or range of integers.
    pub const INT_LIST: Type = Type::of(Simple::Int, 1);
    /// A list of lists of integers.
    pub const INT_ROWS: Type = Type::of(Simple::Int, 2);
    /// A list of texts.
    pub const TEXT_LIST: Type = Type::of(Simple::Text, 1);
    /// A list of grids.
    pub const GRID_LIST: Type = Type::of(Simple::Grid, 1);
    /// The type of what never yields a value: an item of `[]`, or a function that only calls itself.
    pub const NEVER: Type = Type::of(Simple::Never, 0);

    const fn of(simple: Simple, lists: u8) -> Type {
        Type { scalar: Scalar::Simple(simple), lists }
    }

    /// The type of a short list of these, none of which is a tuple itself.
    pub(crate) fn tuple(members: &[Type]) -> Option<Type> {
        let mut all = [None; MAX_TUPLE];
        for (index, member) in members.iter().enumerate() {
            let Scalar::Simple(simple) = member.scalar else { return None };
            *all.get_mut(index)? = Some((simple, member.lists));
        }
        Some(Type { scalar: Scalar::Tuple(all), lists: 0 })
    }

    /// The type of each item, if this is a tuple.
    pub fn members(self) -> Option<Vec<Type>> {
        let (Scalar::Tuple(all), 0) = (self.scalar, self.lists) else { return None };
        Some(all.into_iter().flatten().map(|(simple, lists)| Type::of(simple, lists)).collect())
    }

    /// Whether this is a list of anything. A text, a grid and a tuple are not.
    pub fn is_list(self) -> bool {
        self.lists > 0
    }

    /// The type of the items, if this is a list, a text or a grid.
    pub fn item(self) -> Option<Type> {
        match self {
            Type::NEVER => Some(self),
            Type::TEXT | Type::GRID => Some(Type::TEXT),
            _ => Some(Type { lists: self.lists.checked_sub(1)?, ..self }),
        }
    }

    /// A list of this type, unless lists would nest too deeply.
    pub(crate) fn list(self) -> Option<Type> {
        Some(Type { lists: self.lists.checked_add(1)?, ..self })
    }

    /// Whether this is an integer or a boolean.
    pub fn is_number(self) -> bool {
        matches!(self, Type::INT | Type::BOOL | Type::NEVER)
    }

    fn holds(self, wanted: Simple) -> bool {
        match self.scalar {
            Scalar::Simple(simple) => simple == wanted,
            Scalar::Tuple(all) => all.into_iter().flatten().any(|(simple, _)| simple == wanted),
        }
    }

    pub(crate) fn holds_numbers(self) -> bool {
        self.holds(Simple::Int)
    }

    /// Whether a position or an ending may stand anywhere in it.
    pub fn holds_positions(self) -> bool {
        self.holds(Simple::Position) || self.holds(Simple::Result)
    }

    /// Whether a canonical form may stand anywhere in it.
    pub fn holds_forms(self) -> bool {
        self.holds(Simple::Form)
    }

    pub(crate) fn is_list_of_grids(self) -> bool {
        self.is_list() && self.scalar == Type::GRID.scalar
    }

    /// Whether the booleans in a value of this type must become numbers, or its numbers forms, to suit `wanted`.
    pub(crate) fn needs_conversion_to(self, wanted: Type) -> bool {
        let (Scalar::Simple(own), Scalar::Simple(wanted)) = (self.scalar, wanted.scalar) else { return false };
        matches!((own, wanted), (Simple::Bool, Simple::Int) | (Simple::Int, Simple::Form))
    }

    /// The type that holds the values of both.
    pub(crate) fn join(self, other: Type) -> Option<Type> {
        self.widening(other).or_else(|| other.widening(self)).or_else(|| {
            let [mine, theirs] = [self, other].map(|ty| Type { lists: 0, ..ty }.members());
            let (mine, theirs) = mine.zip(theirs).filter(|(a, b)| a.len() == b.len() && self.lists == other.lists)?;
            let join = |(a, b): (Type, Type)| a.join(b).filter(|&both| !a.needs_conversion_to(both));
            let members = mine.iter().zip(&theirs).map(|(&a, &b)| join((a, b)).and(join((b, a))));
            Some(Type { lists: self.lists, ..Type::tuple(&members.collect::<Option<Vec<_>>>()?)? })
        })
    }

    /// `wider`, if it holds the values of this type.
    fn widening(self, wider: Type) -> Option<Type> {
        let fits = match (self.scalar, wider.scalar) {
            // Empty lists also fit where the type is a list in all but name.
            (Scalar::Simple(Simple::Never), scalar) => match (self.lists.saturating_sub(wider.lists), scalar) {
                (0, _) | (1, Scalar::Simple(Simple::Grid)) => true,
                (more, Scalar::Tuple(all)) => all.into_iter().flatten().all(|(_, lists)| more - 1 <= lists),
                _ => false,
            },
            (Scalar::Simple(own), Scalar::Simple(other)) => match (own, other) {
                (Simple::Bool, Simple::Int) | (Simple::Int, Simple::Form) | (Simple::Position, Simple::Result) => {
                    self.lists == wider.lists
                }
                (Simple::Grid, Simple::Text) => self.lists.checked_add(1) == Some(wider.lists),
                _ => self == wider,
            },
            _ => self == wider,
        };
        fits.then_some(wider)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scalar::Simple(simple) = self.scalar else {
            return f.write_str(if self.is_list() { "a list of mixed lists" } else { "a list of mixed items" });
        };
        let (one, many) = match simple {
            Simple::Never => ("a number", "a list"),
            Simple::Int => ("a number", "a list of numbers"),
            Simple::Bool => ("a condition", "a list of conditions"),
            Simple::Text => ("a text", "a list of texts"),
            Simple::Grid => ("a grid", "a list of grids"),
            Simple::Position => ("a position", "a list of positions"),
            Simple::Form => ("a partizan value", "a list of partizan values"),
            Simple::Result => ("an ending", "a list of endings"),
        };
        f.write_str([one, many].get(usize::from(self.lists)).unwrap_or(&"a list of lists"))
    }
}
