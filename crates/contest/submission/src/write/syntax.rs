//! How each language spells types, literals, operators, statements and blocks.

use grundy_core::Int;
use grundy_export::Language;

use super::Writer;
use super::code::{Code, Form, Level, joined};
use crate::term::Ty;

impl Writer<'_> {
    pub fn pick<T>(&self, cpp: T, python: T, rust: T) -> T {
        match self.language {
            Language::Cpp => cpp,
            Language::Python => python,
            _ => rust,
        }
    }

    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    pub fn is_rust(&self) -> bool {
        self.language == Language::Rust
    }

    /// A signed integer of this many bytes.
    pub fn integer(&self, bytes: u32) -> &'static str {
        let index = bytes.ilog2() as usize;
        self.pick(
            ["signed char", "short", "int", "long long", "__int128"][index],
            "int",
            ["i8", "i16", "i32", "i64", "i128"][index],
        )
    }

    pub fn tuple_type(&self, members: Vec<String>) -> String {
        if self.language == Language::Cpp { format!("tuple<{}>", joined(members)) } else { self.tuple(members) }
    }

    /// In Python or Rust.
    pub fn tuple(&self, members: Vec<String>) -> String {
        let comma = if members.len() == 1 { "," } else { "" };
        format!("({}{comma})", joined(members))
    }

    pub fn list_type(&self, item: &str) -> String {
        format!("{}<{item}>", self.pick("vector", "", "Vec"))
    }

    pub fn type_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Int | Ty::Stream => "Int".to_owned(),
            Ty::Bool => "bool".to_owned(),
            Ty::Letter => self.pick("char", "", "u8").to_owned(),
            Ty::List(item) if **item == Ty::Letter && !self.is_rust() => "string".to_owned(),
            Ty::List(item) => self.list_type(&self.type_name(item)),
            Ty::Tuple(members) => self.tuple_type(members.iter().map(|member| self.type_name(member)).collect()),
            Ty::Groups(key, item) => format!("Map<{}, {}>", self.type_name(key), self.list_type(&self.type_name(item))),
        }
    }

    /// The declaration of an argument or a loop's variable, which is not copied.
    pub fn argument(&self, name: &str, ty: &Ty) -> (String, Code) {
        let own = self.type_name(ty);
        let declared = match ty.is_scalar() {
            true => self.pick(format!("{own} {name}"), name.to_owned(), format!("{name}: {own}")),
            false => self.pick(format!("const {own}& {name}"), name.to_owned(), format!("{name}: &{own}")),
        };
        let form = if ty.is_scalar() { Form::Place } else { Form::Borrowed };
        (declared, Code { form, ..Code::place(name.to_owned(), ty.clone()) })
    }

    pub fn number(&self, value: &Int) -> Code {
        let level = if *value < Int::ZERO { Level::Prefix } else { Level::Atom };
        let text = match i32::try_from(value) {
            Err(_) if self.is_rust() => format!("{value}_{}", self.integer(self.int_bytes)),
            Err(_) if !self.is_python() && !i64::try_from(value).is_ok_and(|it| it != i64::MIN) => {
                format!("number(\"{value}\"s, 10)")
            }
            _ => value.to_string(),
        };
        Code { text, level, form: Form::Literal, ty: Ty::Int }
    }

    /// Whatever could end a literal, or is not plain to read, is written by its code.
    pub fn escaped(&self, text: &str) -> String {
        let is_plain = |letter: char| {
            (' '..='~').contains(&letter) && !"\\\"'".contains(letter) && (letter != '?' || !text.contains("??"))
        };
        let escape = |letter: char| {
            let bytes = letter.to_string().into_bytes().into_iter();
            match self.language {
                _ if is_plain(letter) => letter.to_string(),
                Language::Cpp => bytes.map(|byte| format!("\\{byte:03o}")).collect(),
                Language::Python if !letter.is_ascii() => format!("\\U{:08x}", u32::from(letter)),
                _ => bytes.map(|byte| format!("\\x{byte:02x}")).collect(),
            }
        };
        text.chars().map(escape).collect()
    }

    pub fn cast(&self, code: &Code, ty: &str) -> Code {
        match self.language {
            Language::Cpp => Code::new(format!("{ty}({})", code.text), Level::Atom, Ty::Int),
            Language::Python => code.clone(),
            _ => Code::new(format!("{} as {ty}", code.at(Level::Prefix)), Level::Loose, Ty::Int),
        }
    }

    /// A number that is sure to have our type.
    pub fn widened(&self, code: Code) -> Code {
        if code.form == Form::Literal { self.cast(&code, "Int") } else { code }
    }

    /// A value to keep.
    pub fn owned(&self, code: &Code) -> String {
        let is_shared = self.is_rust() && !code.ty.is_scalar() && matches!(code.form, Form::Place | Form::Borrowed);
        if is_shared { format!("{}.clone()", code.at(Level::Atom)) } else { code.text.clone() }
    }

    pub fn borrowed(&self, code: &Code) -> String {
        if self.is_rust() && code.form != Form::Borrowed {
            format!("&{}", code.at(Level::Prefix))
        } else {
            code.text.clone()
        }
    }

    /// An argument of a call.
    pub fn passed(&self, code: &Code) -> String {
        if code.ty.is_scalar() { code.text.clone() } else { self.borrowed(code) }
    }

    pub fn subscript(&self, index: &Code) -> String {
        let is_plain = !self.is_rust() || index.text.parse::<u32>().is_ok();
        format!("[{}]", if is_plain { index.text.clone() } else { self.cast(index, "usize").text })
    }

    pub fn infix(&self, left: &Code, sign: &str, right: &Code, level: Level, ty: Ty) -> Code {
        // The languages rank these differently, and compilers warn of some.
        let (left_level, right_level) = match level {
            Level::Bits => (Level::Prefix, Level::Prefix),
            Level::Compare => (Level::Sum, Level::Sum),
            Level::Or => (if left.level == level { level } else { Level::Not }, Level::Not),
            Level::And => (Level::And, Level::And),
            Level::Sum => (Level::Sum, Level::Product),
            _ => (Level::Product, Level::Prefix),
        };
        Code::new(format!("{} {sign} {}", left.at(left_level), right.at(right_level)), level, ty)
    }

    pub fn line(&mut self, text: &str) {
        self.text.extend(["    ".repeat(self.depth), text.to_owned(), "\n".to_owned()]);
    }

    pub fn statement(&mut self, text: &str) {
        self.line(&format!("{text}{}", self.pick(";", "", ";")));
    }

    pub fn assign(&mut self, place: &str, value: &str) {
        self.statement(&format!("{place} = {value}"));
    }

    /// A variable that may change.
    pub fn declare(&mut self, name: &str, ty: &Ty, value: Option<&str>) {
        let own = self.type_name(ty);
        let declared = self.pick(format!("{own} {name}"), name.to_owned(), format!("let mut {name}: {own}"));
        match value {
            Some(value) => self.assign(&declared, value),
            None if self.is_python() => {}
            None => self.statement(&declared),
        }
    }

    /// A variable that does not.
    pub fn define(&mut self, name: &str, value: &Code) -> Code {
        let (declared, named) = self.argument(name, &value.ty);
        if self.is_rust() {
            let is_moved = value.form == Form::Fresh && !value.ty.is_scalar();
            let typed = if value.form == Form::Literal { &declared } else { name };
            self.assign(&format!("let {typed}"), &if is_moved { value.text.clone() } else { self.passed(value) });
            return if is_moved { Code::place(name.to_owned(), value.ty.clone()) } else { named };
        }
        self.assign(&if value.form == Form::Fresh { declared.replace('&', "") } else { declared }, &value.text);
        named
    }

    pub fn block(&mut self, start: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{start}{}", self.pick(" {", ":", " {")));
        let (scope, length) = (self.names.scope(), self.text.len());
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        body(self);
        if self.is_python() && self.text.len() == length {
            self.line("pass");
        }
        self.depth -= 1;
        self.names.end_scope(scope);
        if !self.is_python() {
            self.line("}");
        }
    }

    /// A block that starts with `if` or `while`.
    pub fn test_block(&mut self, word: &str, test: &str, body: impl FnOnce(&mut Self)) {
        self.block(&self.pick(format!("{word} ({test})"), format!("{word} {test}"), format!("{word} {test}")), body);
    }

    /// Goes on the line that closes the `if`. With a test, it is an `else if`.
    pub fn else_block(&mut self, test: Option<&str>, body: impl FnOnce(&mut Self)) {
        if !self.is_python() {
            self.text.truncate(self.text.len() - "}\n".len() - "    ".len() * self.depth);
        }
        match test {
            Some(test) => self.test_block(self.pick("} else if", "elif", "} else if"), test, body),
            None => self.block(self.pick("} else", "else", "} else"), body),
        }
    }

    /// One statement under a test.
    pub fn when(&mut self, test: &str, statement: &str) {
        match self.language {
            Language::Cpp => self.statement(&format!("if ({test}) {statement}")),
            _ => self.test_block("if", test, |this| this.statement(statement)),
        }
    }

    pub fn push(&mut self, list: &str, item: &str) {
        self.statement(&format!("{list}.{}({item})", self.pick("push_back", "append", "push")));
    }
}
