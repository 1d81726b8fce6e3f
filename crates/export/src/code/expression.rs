//! Terms as expressions. Brackets go wherever the languages rank operators differently, or a compiler would warn.

use grundy_core::Int;
use grundy_discover::Tidy;
use grundy_kernel::{About, Function, Term};
use grundy_rules::ir::{ArithOp, CompareOp};

use super::formula::Definition;
use super::helpers::Helper;
use super::range::Ranges;
use super::syntax::{Language, Level, Width};

type Text = (Level, String);

impl Definition<'_> {
    /// The term as a number that binds at least as tightly as `least`.
    pub fn number(&mut self, term: &Term, least: Level) -> String {
        if term.is_condition() {
            return self.number(&term.clone().choose(Term::int(1), Term::int(0)), least);
        }
        bracketed(self.bare(term), least)
    }

    /// The term as a condition that binds at least as tightly as `least`.
    pub fn condition(&mut self, term: &Term, least: Level) -> String {
        if !term.is_condition() {
            return self.condition(&term.clone().compare(CompareOp::Ne, Term::int(0)), least);
        }
        bracketed(self.bare(term), least)
    }

    /// The term as a word, for a result or a field.
    pub fn word(&mut self, term: &Term) -> String {
        match (self.language(), self.program.width) {
            (Language::Rust, Width::Double) => format!("{} as i64", self.number(term, Level::Atom)),
            _ => self.number(term, Level::Loose),
        }
    }

    fn bare(&mut self, term: &Term) -> Text {
        let is_python = self.language() == Language::Python;
        if let Some((_, name)) = self.named.iter().find(|(known, _)| known == term) {
            return (Level::Atom, name.clone());
        }
        match term {
            Term::Int(value) | Term::Param(_, value) => self.literal(value),
            Term::Bool(holds) if is_python => (Level::Atom, if *holds { "True" } else { "False" }.to_owned()),
            Term::Bool(holds) => (Level::Atom, holds.to_string()),
            Term::Field(index) => (Level::Atom, self.signature.fields[*index].clone()),
            Term::Apply(Function::Abs, argument) if is_python => self.call("abs", &[argument]),
            Term::Apply(function, argument) => self.helper(Helper::Of(*function), &[argument]),
            Term::Arith(op, left, right) => self.arithmetic(*op, left, right),
            Term::Compare(op, left, right) => (
                Level::Compare,
                format!("{} {} {}", self.number(left, Level::Sum), op.sign(), self.number(right, Level::Sum)),
            ),
            Term::In(item, items) => self.among(item, items),
            Term::Not(inner) => self.negation(inner),
            Term::And(left, right) => self.logic(if is_python { "and" } else { "&&" }, term, left, right),
            Term::Or(left, right) => self.logic(if is_python { "or" } else { "||" }, term, left, right),
            Term::If(test, chosen, otherwise) => self.choice(term.is_condition(), test, [chosen, otherwise]),
            Term::Lookup(items, index) => self.lookup(items, index),
            Term::Earlier(About::Outcome, _) => self.not(|this| this.earlier(term)),
            Term::Earlier(About::Value, _) => match (self.language(), self.program.width) {
                (Language::Rust, Width::Double) => (Level::Atom, format!("i128::from({})", self.earlier(term))),
                (Language::Cpp, Width::Double) => (Level::Atom, format!("(__int128){}", self.earlier(term))),
                _ => (Level::Atom, self.earlier(term)),
            },
        }
    }

    fn literal(&self, value: &Int) -> Text {
        let is_small = i8::try_from(value).is_ok();
        let text = match (self.language(), self.program.width) {
            (Language::Python, _) => value.to_string(),
            _ if is_small => value.to_string(),
            (Language::Cpp, Width::Word) => format!("{value}LL"),
            (Language::Cpp, Width::Double) => format!("(__int128){value}"),
            (Language::Rust, width) => format!("{value}{}", Language::Rust.integer(width)),
        };
        (if *value < Int::ZERO { Level::Sum } else { Level::Atom }, text)
    }

    fn call(&mut self, name: &str, arguments: &[&Term]) -> Text {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.number(argument, Level::Loose)).collect();
        (Level::Atom, format!("{name}({})", arguments.join(", ")))
    }

    fn helper(&mut self, helper: Helper, arguments: &[&Term]) -> Text {
        self.program.helpers.insert(helper);
        self.call(helper.name(), arguments)
    }

    /// The call of the function itself that a recurrence makes.
    fn earlier(&mut self, term: &Term) -> String {
        let fields: Vec<_> = term.children().into_iter().map(|field| self.word(field)).collect();
        format!("{}({})", self.signature.name, fields.join(", "))
    }

    fn arithmetic(&mut self, op: ArithOp, left: &Term, right: &Term) -> Text {
        let is_python = self.language() == Language::Python;
        let truncates_down = || [left, right].into_iter().all(|side| Ranges::of_words().of(side).is_natural());
        let (level, sign, on_right) = match op {
            ArithOp::Add => (Level::Sum, "+", Level::Product),
            ArithOp::Sub => (Level::Sum, "-", Level::Product),
            ArithOp::Mul => (Level::Product, "*", Level::Atom),
            ArithOp::Div if is_python => (Level::Product, "//", Level::Atom),
            ArithOp::Div if truncates_down() => (Level::Product, "/", Level::Atom),
            ArithOp::Mod if is_python || truncates_down() => (Level::Product, "%", Level::Atom),
            ArithOp::BitAnd => (Level::Loose, "&", Level::Atom),
            ArithOp::BitOr => (Level::Loose, "|", Level::Atom),
            ArithOp::BitXor => (Level::Loose, "^", Level::Atom),
            ArithOp::Shl if is_python => (Level::Loose, "<<", Level::Atom),
            ArithOp::Shr if is_python => (Level::Loose, ">>", Level::Atom),
            ArithOp::Pow if is_python => return self.call("pow", &[left, right]),
            ArithOp::Min if is_python => return self.call("min", &[left, right]),
            ArithOp::Max if is_python => return self.call("max", &[left, right]),
            ArithOp::Shl => {
                return self.arithmetic(ArithOp::Mul, left, &Term::int(2).arith(ArithOp::Pow, right.clone()));
            }
            ArithOp::Div => return self.helper(Helper::FloorDiv, &[left, right]),
            ArithOp::Mod => return self.helper(Helper::FloorMod, &[left, right]),
            ArithOp::Shr => return self.helper(Helper::ShiftRight, &[left, right]),
            ArithOp::Pow => return self.helper(Helper::Power, &[left, right]),
            ArithOp::Min => return self.helper(Helper::Min, &[left, right]),
            ArithOp::Max => return self.helper(Helper::Max, &[left, right]),
            ArithOp::Gcd => return self.helper(Helper::Gcd, &[left, right]),
        };
        let chained =
            level > Level::Loose || (matches!(left, Term::Arith(inner, ..) if *inner == op) && sign.len() == 1);
        let left = self.number(left, if chained { level } else { Level::Atom });
        (level, format!("{left} {sign} {}", self.number(right, on_right)))
    }

    fn among(&mut self, item: &Term, items: &[i64]) -> Text {
        let listed = items.iter().map(i64::to_string).collect::<Vec<_>>();
        match self.language() {
            _ if items.is_empty() => self.bare(&Term::Bool(false)),
            Language::Python => {
                (Level::Compare, format!("{} in [{}]", self.number(item, Level::Sum), listed.join(", ")))
            }
            Language::Rust => {
                (Level::Atom, format!("matches!({}, {})", self.number(item, Level::Loose), listed.join(" | ")))
            }
            Language::Cpp => {
                // The item is repeated below, which must not multiply the calls of a recurrence.
                if item.contains(&|term| matches!(term, Term::Earlier(..)))
                    && self.named.iter().all(|(known, _)| known != item)
                {
                    let tests =
                        listed.iter().map(|member| format!("item == {member}")).collect::<Vec<_>>().join(" || ");
                    let (integer, item) = (Language::Cpp.integer(self.program.width), self.number(item, Level::Loose));
                    return (Level::Atom, format!("[]({integer} item) {{ return {tests}; }}({item})"));
                }
                let item = self.number(item, Level::Sum);
                (
                    Level::Loose,
                    listed.iter().map(|member| format!("{item} == {member}")).collect::<Vec<_>>().join(" || "),
                )
            }
        }
    }

    fn negation(&mut self, inner: &Term) -> Text {
        match inner {
            _ if self.named.iter().any(|(known, _)| known == inner) => {
                self.not(|this| this.condition(inner, Level::Atom))
            }
            Term::Not(twice) if twice.is_condition() => self.bare(twice),
            Term::Bool(holds) => self.bare(&Term::Bool(!holds)),
            Term::Compare(..) => self.bare(&inner.clone().negated()),
            Term::Earlier(About::Outcome, _) => (Level::Atom, self.earlier(inner)),
            _ => self.not(|this| this.condition(inner, Level::Atom)),
        }
    }

    fn not(&mut self, operand: impl FnOnce(&mut Self) -> String) -> Text {
        match self.language() {
            Language::Python => (Level::Compare, format!("not {}", operand(self))),
            _ => (Level::Atom, format!("!{}", operand(self))),
        }
    }

    fn logic(&mut self, sign: &str, whole: &Term, left: &Term, right: &Term) -> Text {
        let [left, right] = [left, right].map(|side| {
            let chained = std::mem::discriminant(side) == std::mem::discriminant(whole);
            self.condition(side, if chained { Level::Loose } else { Level::Compare })
        });
        (Level::Loose, format!("{left} {sign} {right}"))
    }

    fn choice(&mut self, is_condition: bool, test: &Term, branches: [&Term; 2]) -> Text {
        let least = if self.language() == Language::Rust { Level::Loose } else { Level::Compare };
        let test = self.condition(test, least);
        let [chosen, otherwise] = branches
            .map(|branch| if is_condition { self.condition(branch, least) } else { self.number(branch, least) });
        let text = match self.language() {
            Language::Cpp => format!("{test} ? {chosen} : {otherwise}"),
            Language::Python => format!("{chosen} if {test} else {otherwise}"),
            Language::Rust => format!("if {test} {{ {chosen} }} else {{ {otherwise} }}"),
        };
        (Level::Loose, text)
    }

    fn lookup(&mut self, items: &[i64], index: &Term) -> Text {
        let table = self.program.table(&mut self.writer, "TABLE", items, 0);
        let (language, integer) = (self.language(), self.language().integer(self.program.width));
        let text = match language {
            Language::Cpp => format!("({integer}){table}[{}]", self.number(index, Level::Loose)),
            Language::Python => format!("{table}[{}]", self.number(index, Level::Loose)),
            Language::Rust => format!("{integer}::from({table}[{} as usize])", self.number(index, Level::Atom)),
        };
        (Level::Atom, text)
    }
}

fn bracketed((level, text): Text, least: Level) -> String {
    if level < least { format!("({text})") } else { text }
}
