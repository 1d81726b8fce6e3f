//! Formulas as text, with no more brackets than they need.

use std::fmt;

/// How tightly a piece of text binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    If,
    Or,
    And,
    Compare,
    Bits,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Text {
    text: String,
    level: Level,
}

impl Text {
    pub fn new(level: Level, text: impl Into<String>) -> Text {
        Text { text: text.into(), level }
    }

    pub fn atom(text: impl Into<String>) -> Text {
        Text::new(Level::Atom, text)
    }

    pub fn int(value: i64) -> Text {
        Text::new(if value < 0 { Level::Product } else { Level::Atom }, value.to_string())
    }

    /// A piece of a user's text, of which nothing is known.
    pub fn quoted(text: &str) -> Text {
        let is_a_word = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let close = |depth: i32, letter| Some(depth + i32::from(letter == '(') - i32::from(letter == ')'));
        let inner = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(|it| !it.contains(['"', '\'']));
        let is_enclosed =
            inner.is_some_and(|it| it.chars().try_fold(0, |at, it| close(at, it).filter(|&it| it >= 0)).is_some());
        Text::new(if is_a_word || is_enclosed { Level::Atom } else { Level::If }, text)
    }

    /// In brackets, unless it binds at least this tightly.
    pub fn at(&self, least: Level) -> String {
        if self.level < least { format!("({self})") } else { self.text.clone() }
    }

    pub fn call(name: &str, arguments: &[&Text]) -> Text {
        Text::atom(format!("{name}({})", Vec::from_iter(arguments.iter().map(|it| it.text.as_str())).join(", ")))
    }

    pub fn infix(&self, sign: &str, right: &Text) -> Text {
        let (level, on_left, on_right) = match sign {
            "or" => (Level::Or, Level::Or, Level::Or),
            "and" => (Level::And, Level::And, Level::And),
            "^" | "&" | ">>" => (Level::Bits, Level::Atom, Level::Atom),
            "+" => (Level::Sum, Level::Sum, Level::Sum),
            "-" => (Level::Sum, Level::Sum, Level::Product),
            "*" | "/" | "%" => (Level::Product, Level::Product, Level::Atom),
            _ => (Level::Compare, Level::Sum, Level::Sum),
        };
        // Few readers know how `and` ranks against `or`.
        let side = |it: &Text, least: Level| {
            it.at(if sign == "or" && it.level == Level::And { Level::Compare } else { least })
        };
        let is_chained = sign == "^" && self.level == Level::Bits && !self.text.contains(['&', '>']);
        Text::new(
            level,
            format!("{} {sign} {}", side(self, if is_chained { level } else { on_left }), side(right, on_right)),
        )
    }

    pub fn with(&self, sign: &str, constant: i64) -> Text {
        self.infix(sign, &Text::int(constant))
    }

    pub fn plus(&self, constant: i64) -> Text {
        match constant {
            0 => self.clone(),
            1.. => self.with("+", constant),
            _ => self.with("-", -constant),
        }
    }

    pub fn times(&self, factor: i64) -> Text {
        match factor {
            1 => self.clone(),
            -1 => Text::new(Level::Sum, format!("-{}", self.at(Level::Atom))),
            _ => Text::int(factor).infix("*", self),
        }
    }

    pub fn choose(&self, then: &Text, otherwise: &Text) -> Text {
        Text::new(Level::If, format!("if {} then {} else {otherwise}", self.at(Level::Or), then.at(Level::Or)))
    }

    pub fn item(&self, place: &Text) -> Text {
        Text::atom(format!("{}[{place}]", self.at(Level::Atom)))
    }

    pub fn length(&self) -> Text {
        Text::call("len", &[self])
    }

    pub fn is_a_name(&self) -> bool {
        Text::quoted(&self.text).level == Level::Atom && !self.text.starts_with('(')
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
