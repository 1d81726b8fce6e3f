//! The types of checked expressions.

use std::fmt;

/// An integer, a boolean, a position, or lists of one of these. A range is a list of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    scalar: Scalar,
    lists: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scalar {
    Never,
    Int,
    Bool,
    Position,
}

impl Type {
    /// An exact integer.
    pub const INT: Type = Type { scalar: Scalar::Int, lists: 0 };
    /// `true` or `false`.
    pub const BOOL: Type = Type { scalar: Scalar::Bool, lists: 0 };
    /// A sum of parts.
    pub const POSITION: Type = Type { scalar: Scalar::Position, lists: 0 };
    /// A list or range of integers.
    pub const INT_LIST: Type = Type { scalar: Scalar::Int, lists: 1 };
    /// The type of what never yields a value: an item of `[]`, or a function that only calls itself.
    pub const NEVER: Type = Type { scalar: Scalar::Never, lists: 0 };

    /// Whether this is a list of anything.
    pub fn is_list(self) -> bool {
        self.lists > 0
    }

    /// The type of the items, if this is a list.
    pub fn item(self) -> Option<Type> {
        if self == Type::NEVER { Some(self) } else { Some(Type { lists: self.lists.checked_sub(1)?, ..self }) }
    }

    /// A list of this type, unless lists would nest too deeply.
    pub(crate) fn list(self) -> Option<Type> {
        Some(Type { lists: self.lists.checked_add(1)?, ..self })
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Type::INT | Type::BOOL | Type::NEVER)
    }

    pub(crate) fn holds_numbers(self) -> bool {
        self.scalar == Scalar::Int
    }

    pub(crate) fn holds_positions(self) -> bool {
        self.scalar == Scalar::Position
    }

    /// Whether the booleans in a value of this type must become numbers to suit `wanted`.
    pub(crate) fn needs_conversion_to(self, wanted: Type) -> bool {
        (self.scalar, wanted.scalar) == (Scalar::Bool, Scalar::Int)
    }

    /// The type that holds the values of both.
    pub(crate) fn join(self, other: Type) -> Option<Type> {
        match (self.scalar, other.scalar) {
            (Scalar::Never, _) if self.lists <= other.lists => Some(other),
            (_, Scalar::Never) if other.lists <= self.lists => Some(self),
            _ if self.lists != other.lists => None,
            (Scalar::Int, Scalar::Bool) => Some(self),
            (Scalar::Bool, Scalar::Int) => Some(other),
            (mine, theirs) => (mine == theirs).then_some(self),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.lists, self.scalar) {
            (0, Scalar::Int | Scalar::Never) => "a number",
            (0, Scalar::Bool) => "a condition",
            (0, Scalar::Position) => "a position",
            (1, Scalar::Never) => "a list",
            (1, Scalar::Int) => "a list of numbers",
            (1, Scalar::Bool) => "a list of conditions",
            (1, Scalar::Position) => "a list of positions",
            _ => "a list of lists",
        })
    }
}
