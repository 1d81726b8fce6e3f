//! The problem's own names, changed only where a language or the program has a use for them.

use std::collections::HashSet;

use grundy_export::Language;

const CPP_WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile \
    wchar_t while xor xor_eq alloca array assert errno i386 linux offsetof size_t std stderr stdin stdout string \
    solution tuple unix vector";

const PYTHON_WORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield bisect heapq math sys threading";

const RUST_WORDS: &str = "abstract as async await become bool box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static std \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// C++ finds these by the types of the arguments, even where the program has a function of the same name.
const CPP_FUNCTIONS: &str = "accumulate advance apply as_const begin clamp copy count data distance empty end equal erase \
    exchange fill find forward generate get ignore includes invoke iota merge minmax mismatch move next partition prev \
    reduce ref remove replace reverse rotate sample search shuffle size sort ssize stoi swap tie transform unique visit";

/// Those of the functions, arguments and tables that every program may have.
const OWN_WORDS: &str = "answer_case abs data evaluate fill_table int law len list_moves main max min move_results ord \
    range set solve solver state table tuple worth";

pub struct Names {
    reserved: HashSet<String>,
    /// Those in scope, the outermost first.
    taken: Vec<String>,
}

impl Names {
    pub fn new(language: Language, of_runtime: impl Iterator<Item = String>) -> Names {
        let words = match language {
            Language::Cpp => CPP_WORDS,
            Language::Python => PYTHON_WORDS,
            _ => RUST_WORDS,
        };
        let reserved = [words, OWN_WORDS].into_iter().flat_map(str::split_whitespace).map(str::to_owned);
        Names { reserved: reserved.chain(of_runtime).collect(), taken: Vec::new() }
    }

    /// The first of the wanted names that is free, or else the last with a number. It is taken until its scope ends.
    pub fn take(&mut self, wanted: &[&str]) -> String {
        let wanted = Vec::from_iter(wanted.iter().map(|name| self.spelled(name)));
        let last = wanted[wanted.len() - 1].trim_end_matches('_');
        let gap = if last.ends_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
        let mut all = wanted.iter().cloned().chain((2..).map(|number| format!("{last}{gap}{number}")));
        let name = all
            .find(|name| !self.taken.contains(name) && !self.reserved.contains(name))
            .expect("the numbers do not end");
        self.taken.push(name.clone());
        name
    }

    pub fn take_function(&mut self, wanted: &str) -> String {
        let is_standard = CPP_FUNCTIONS.split_whitespace().any(|name| name == wanted)
            || wanted.starts_with("to_")
            || wanted.ends_with("_if");
        self.take(&[&if is_standard { format!("{wanted}_of") } else { wanted.to_owned() }])
    }

    /// Capitals are left to types, constants and macros.
    fn spelled(&self, name: &str) -> String {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let plain = Vec::from_iter(words).join("_");
        let plain = if plain.starts_with(|it: char| it.is_ascii_alphabetic()) { plain } else { format!("x{plain}") };
        let plain = if plain.len() > 1 && plain.starts_with(char::is_uppercase) { plain.to_lowercase() } else { plain };
        let plain: String = plain.chars().take(40).collect();
        if self.reserved.contains(&plain) { plain + "_" } else { plain }
    }

    pub fn scope(&self) -> usize {
        self.taken.len()
    }

    pub fn end_scope(&mut self, scope: usize) {
        self.taken.truncate(scope);
    }
}
