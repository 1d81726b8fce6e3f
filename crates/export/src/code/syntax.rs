//! How each language writes functions, statements, tables and names.

use grundy_kernel::About;

/// A language that laws can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later, with no headers. A few laws need the `__int128` of GCC and Clang.
    Cpp,
    /// Python 3.
    Python,
    /// Rust, of any edition.
    Rust,
}

/// How wide the integers within a function are. Its fields and result are always words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    Word,
    Double,
}

/// A function that is being written.
pub(super) struct Signature<'a> {
    pub(super) name: &'a str,
    pub(super) fields: &'a [String],
    pub(super) about: About,
}

/// How tightly a piece of text binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Loose,
    Compare,
    Sum,
    Product,
    Atom,
}

impl Language {
    /// What starts a comment.
    pub fn comment_mark(self) -> &'static str {
        if self == Language::Python { "#" } else { "//" }
    }

    pub(super) fn integer(self, width: Width) -> &'static str {
        match (self, width) {
            (Language::Cpp, Width::Word) => "long long",
            (Language::Cpp, Width::Double) => "__int128",
            (Language::Rust, Width::Word) => "i64",
            (Language::Rust, Width::Double) => "i128",
            (Language::Python, _) => "int",
        }
    }

    /// The declaration of a constant table, in the narrowest type that holds it.
    pub(super) fn table(self, name: &str, items: &[i64], columns: usize) -> String {
        let (open, close) = if self == Language::Cpp { ("{", "}") } else { ("[", "]") };
        let numbers = |items: &[i64]| items.iter().map(i64::to_string).collect::<Vec<_>>();
        let row = |row: &[i64]| format!("{open}{}{close}", numbers(row).join(", "));
        let cells = if columns == 0 { numbers(items) } else { items.chunks(columns).map(row).collect() };
        let (count, list) = (cells.len(), format!("{open}{}{close}", wrapped(&cells)));
        let largest = items.iter().map(|item| item.unsigned_abs()).max().unwrap_or(0);
        let size = [7, 15, 31].iter().filter(|&&bits| largest >> bits > 0).count();
        let (cpp, rust) = [("signed char", "i8"), ("short", "i16"), ("int", "i32"), ("long long", "i64")][size];
        match (self, columns) {
            (Language::Python, _) => format!("{name} = {list}"),
            (Language::Cpp, 0) => format!("static const {cpp} {name}[{count}] = {list};"),
            (Language::Cpp, _) => format!("static const {cpp} {name}[{count}][{columns}] = {list};"),
            (Language::Rust, 0) => format!("static {name}: [{rust}; {count}] = {list};"),
            (Language::Rust, _) => format!("static {name}: [[{rust}; {columns}]; {count}] = {list};"),
        }
    }
}

/// The cells with commas between, on one line if they fit and otherwise on indented ones.
fn wrapped(cells: &[String]) -> String {
    const WIDTH: usize = 100;
    let whole = cells.join(", ");
    if whole.len() <= WIDTH * 2 / 3 {
        return whole;
    }
    let (mut text, mut used) = (String::new(), WIDTH);
    for cell in cells {
        if used + cell.len() > WIDTH {
            text += "\n   ";
            used = 0;
        }
        text += &format!(" {cell},");
        used += cell.len() + 2;
    }
    text + "\n"
}

/// Names that are safe in every language, and differ from each other and from `taken`.
///
/// A letter with digits is never a keyword, and neither is a word that ends in `_`. The exported code's own names are
/// of neither shape.
pub(super) fn identifiers(names: &[String], taken: &[String]) -> Vec<String> {
    let mut safe: Vec<String> = Vec::new();
    for name in names {
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
        let plain = if plain.starts_with(|c: char| c.is_ascii_alphabetic()) { plain } else { format!("x{plain}") };
        let ending = if plain[1..].bytes().all(|byte| byte.is_ascii_digit()) { "" } else { "_" };
        let numbered = (2..).map(|number| format!("{plain}{number}{ending}"));
        let mut candidates = std::iter::once(format!("{plain}{ending}")).chain(numbered);
        safe.extend(candidates.find(|candidate| !safe.contains(candidate) && !taken.contains(candidate)));
    }
    safe
}

/// The text of one function.
pub(super) struct Writer {
    language: Language,
    /// The first line, and the tables.
    head: String,
    statements: String,
    depth: usize,
}

impl Writer {
    pub fn function(language: Language, signature: &Signature<'_>, width: Width) -> Writer {
        let Signature { name, fields, about } = signature;
        let each = |field: &dyn Fn(&String) -> String| fields.iter().map(field).collect::<Vec<_>>().join(", ");
        let result = if *about == About::Value { language.integer(Width::Word) } else { "bool" };
        let head = match language {
            Language::Cpp => {
                format!("{result} {name}({}) {{\n", each(&|field| format!("{} {field}", language.integer(width))))
            }
            Language::Python => format!("def {name}({}):\n", fields.join(", ")),
            Language::Rust => format!("fn {name}({}) -> {result} {{\n", each(&|field| format!("{field}: i64"))),
        };
        Writer { language, head, statements: String::new(), depth: 1 }
    }

    /// Adds a declaration at the top of the function.
    pub fn declare(&mut self, text: &str) {
        self.head.extend(text.lines().map(|line| format!("    {line}\n")));
    }

    pub fn lines(&mut self, text: &str) {
        let indent = "    ".repeat(self.depth);
        self.statements.extend(text.lines().map(|line| format!("{indent}{line}\n")));
    }

    pub fn statement(&mut self, text: &str) {
        self.lines(&format!("{text}{}", if self.language == Language::Python { "" } else { ";" }));
    }

    /// Names a value for the rest of the block.
    pub fn define(&mut self, name: &str, cpp_type: &str, value: &str) {
        self.statement(&match self.language {
            Language::Cpp => format!("const {cpp_type} {name} = {value}"),
            Language::Python => format!("{name} = {value}"),
            Language::Rust => format!("let {name} = {value}"),
        });
    }

    pub fn result(&mut self, value: &str) {
        match self.language {
            Language::Rust if self.depth == 1 => self.lines(value),
            _ => self.statement(&format!("return {value}")),
        }
    }

    pub fn open_if(&mut self, condition: &str) {
        self.open(&match self.language {
            Language::Cpp => format!("if ({condition})"),
            _ => format!("if {condition}"),
        });
    }

    pub fn open_loop(&mut self) {
        self.open(match self.language {
            Language::Cpp => "while (true)",
            Language::Python => "while True",
            Language::Rust => "loop",
        });
    }

    /// Starts the loop again. At the end of its body, that goes without saying.
    pub fn go_round(&mut self) {
        if self.depth > 2 {
            self.statement("continue");
        }
    }

    fn open(&mut self, start: &str) {
        self.lines(&format!("{start}{}", if self.language == Language::Python { ":" } else { " {" }));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if self.language != Language::Python {
            self.lines("}");
        }
    }

    pub fn finish(mut self) -> String {
        (0..self.depth).for_each(|_| self.close());
        self.head + &self.statements
    }
}
