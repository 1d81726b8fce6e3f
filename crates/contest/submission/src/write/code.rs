//! An expression as text.

use crate::term::Ty;

/// How tightly a piece of code binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Loose,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A value that nothing else holds.
    Fresh,
    /// A number that the language may take for a narrower type than ours.
    Literal,
    /// A variable or a part of one.
    Place,
    /// In Rust, a reference.
    Borrowed,
}

/// An expression.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub level: Level,
    pub form: Form,
    pub ty: Ty,
}

impl Code {
    pub fn new(text: String, level: Level, ty: Ty) -> Code {
        Code { text, level, form: Form::Fresh, ty }
    }

    pub fn place(text: String, ty: Ty) -> Code {
        Code { text, level: Level::Atom, form: Form::Place, ty }
    }

    /// Its text where it has to bind at least this tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub fn joined(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
