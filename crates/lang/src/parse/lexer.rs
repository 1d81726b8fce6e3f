//! Text to tokens.

use dashu_int::ops::BitTest;
use grundy_core::{Error, Int, Meter, Result, Source, Span, arithmetic_steps};

use super::parse_number;
use crate::limits::{MAX_NESTING, MAX_NUMBER_BITS};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(Int),
    Name(String),
    Text(String),
    /// Punctuation or a reserved word, in its plain spelling.
    Symbol(&'static str),
    /// A line break that ends a statement.
    LineEnd,
    End,
}

impl Token {
    pub fn ends_statement(&self) -> bool {
        matches!(self, Token::End | Token::LineEnd | Token::Symbol(";"))
    }
}

#[derive(Debug)]
pub(super) struct Lexeme {
    pub token: Token,
    pub span: Span,
}

const RESERVED: [&str; 12] = ["for", "in", "if", "let", "then", "else", "and", "or", "not", "true", "false", "nothing"];

/// A line that starts with one of these continues the statement above it.
const CONTINUING: [&str; 7] = ["for", "if", "let", "then", "else", "and", "or"];

/// Each spelling with its plain symbol. A spelling comes before those that begin it.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("..<", "..<"), ("..=", ".."), ("..", ".."), ("->", "->"), ("**", "**"), ("//", "/"), ("<<", "<<"), (">>", ">>"),
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("&&", "and"), ("||", "or"), ("!", "not"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), (",", ","), (";", ";"), (":", ":"), ("=", "="), ("<", "<"),
    (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("&", "&"), ("|", "|"), ("^", "^"),
    ("→", "->"), ("⟶", "->"), ("≤", "<="), ("⩽", "<="), ("≥", ">="), ("⩾", ">="), ("≠", "!="), ("×", "*"), ("·", "*"),
    ("⋅", "*"), ("∗", "*"), ("÷", "/"), ("⊕", "^"), ("∈", "in"), ("∧", "and"), ("∨", "or"), ("¬", "not"),
];

pub(super) fn lex(source: &Source, meter: &mut Meter) -> Result<Vec<Lexeme>> {
    let mut lexer = Lexer { source, at: 0, lexemes: Vec::new(), open: Vec::new(), line_end: None, number_bits: 0 };
    while let Some(character) = lexer.peek(0) {
        let start = lexer.at;
        meter.add(4)?;
        match character {
            '#' => drop(lexer.take_while(|character| character != '\n')),
            '\n' => {
                lexer.line_end.get_or_insert(lexer.end_of_last());
                lexer.skip(1);
            }
            _ if character.is_whitespace() => lexer.skip(1),
            '"' | '\'' => lexer.text(character, meter)?,
            '0'..='9' => lexer.number(meter)?,
            char::REPLACEMENT_CHARACTER => source.check_decoded(&source.text()[start..])?,
            _ if is_in_name(character) => {
                let word = lexer.take_while(is_in_name);
                let reserved = RESERVED.into_iter().find(|&reserved| reserved == word);
                lexer.push(reserved.map_or(Token::Name(word), Token::Symbol), start);
            }
            _ => lexer.symbol()?,
        }
    }
    if let Some(&(bracket, span)) = lexer.open.last() {
        let error = source.error(span, format!("this bracket `{bracket}` is never closed"));
        return Err(error.hint(format!("add the `{}`", closer_of(bracket))));
    }
    let span = lexer.end_of_last();
    lexer.lexemes.push(Lexeme { token: Token::End, span });
    Ok(lexer.lexemes)
}

struct Lexer<'a> {
    source: &'a Source,
    at: usize,
    lexemes: Vec<Lexeme>,
    open: Vec<(&'static str, Span)>,
    /// A line break since the last token. The next token decides whether it ends a statement.
    line_end: Option<Span>,
    number_bits: usize,
}

impl Lexer<'_> {
    fn rest(&self) -> impl Iterator<Item = char> {
        self.source.text()[self.at..].chars().map(plain)
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.rest().nth(ahead)
    }

    fn digit_at(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|character| character.is_ascii_digit())
    }

    fn skip(&mut self, characters: usize) {
        self.at += self.source.text()[self.at..].chars().take(characters).map(char::len_utf8).sum::<usize>();
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let taken: String = self.rest().take_while(|&character| wanted(character)).collect();
        self.skip(taken.chars().count());
        taken
    }

    fn end_of_last(&self) -> Span {
        self.lexemes.last().map_or(Span::default(), |last| Span { start: last.span.end, end: last.span.end })
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Error {
        self.source.error(Span::new(start, self.at), message)
    }

    fn push(&mut self, token: Token, start: usize) {
        let continues = matches!(token, Token::Symbol(symbol) if CONTINUING.contains(&symbol));
        if let Some(span) = self.line_end.take().filter(|_| !continues && self.open.is_empty()) {
            self.lexemes.push(Lexeme { token: Token::LineEnd, span });
        }
        self.lexemes.push(Lexeme { token, span: Span::new(start, self.at) });
    }

    /// Its letters are taken as they are typed: there are no escapes, and no plain spellings.
    fn text(&mut self, quote: char, meter: &mut Meter) -> Result<()> {
        let start = self.at;
        // Within plain quotes a full-width one is a letter, so that every text can be written.
        let is_plain = self.source.text()[start..].starts_with(quote);
        let ends = |letter| letter == '\n' || letter == quote || !is_plain && plain(letter) == quote;
        self.skip(1);
        let rest = &self.source.text()[self.at..];
        let inside = &rest[..rest.find(ends).unwrap_or(rest.len())];
        meter.add(inside.len() as u64 / 8)?;
        self.source.check_decoded(inside)?;
        self.at += inside.len();
        if self.peek(0) != Some(quote) {
            return Err(self
                .error(start, "this text is never closed")
                .hint(format!("add the {quote} on the same line")));
        }
        self.skip(1);
        self.push(Token::Text(inside.to_owned()), start);
        Ok(())
    }

    fn number(&mut self, meter: &mut Meter) -> Result<()> {
        let start = self.at;
        let mut text = self.take_while(is_in_name);
        let decimal = is_decimal(&text);
        loop {
            let signed_exponent = text.ends_with(['e', 'E']) && matches!(self.peek(0), Some('+' | '-'));
            if !(decimal && (signed_exponent || self.peek(0) == Some('.')) && self.digit_at(1)) {
                break;
            }
            text.extend(self.peek(0));
            self.skip(1);
            text += &self.take_while(is_in_name);
        }
        let value = parse_number(&text).map_err(|error| error.at(self.source.place(Span::new(start, self.at))))?;
        meter.add(arithmetic_steps(&value))?;
        self.number_bits += value.bit_len();
        if self.number_bits > MAX_NUMBER_BITS {
            return Err(
                self.error(start, format!("the numbers are too large: the limit is {MAX_NUMBER_BITS} bits in all"))
            );
        }
        if decimal && self.peek(0) == Some('^') && self.digit_at(1) {
            let right: String = self.rest().skip(1).take_while(|&character| is_in_name(character)).take(40).collect();
            if is_decimal(&right) {
                self.skip(1 + right.chars().count());
                text.truncate(text.floor_char_boundary(40));
                let hint = format!("write `{text}**{right}` for a power, or `{text} ^ {right}` with spaces for xor");
                return Err(self.error(start, "`^` is xor, but this looks like a power").hint(hint));
            }
        }
        self.push(Token::Number(value), start);
        Ok(())
    }

    fn symbol(&mut self) -> Result<()> {
        let start = self.at;
        let first = self.peek(0).unwrap_or_default();
        let spelled = |spelling: &str| {
            spelling.starts_with(first) && self.rest().take(spelling.chars().count()).eq(spelling.chars())
        };
        let Some(&(spelling, symbol)) = SPELLINGS.iter().find(|(spelling, _)| spelled(spelling)) else {
            return Err(self.stray_character());
        };
        self.skip(spelling.chars().count());
        self.push(Token::Symbol(symbol), start);
        match symbol {
            "(" | "[" if self.open.len() == MAX_NESTING => {
                return Err(too_deep(self.source, Span::new(start, self.at)));
            }
            "(" | "[" => self.open.push((symbol, Span::new(start, self.at))),
            ")" | "]" => match self.open.pop() {
                Some((bracket, _)) if closer_of(bracket) == symbol => {}
                Some((bracket, _)) => {
                    let message = format!("`{symbol}` does not match the open bracket `{bracket}`");
                    return Err(self.error(start, message).hint(format!("close it with `{}`", closer_of(bracket))));
                }
                None => return Err(self.error(start, format!("this `{symbol}` closes no bracket")).hint("remove it")),
            },
            _ => {}
        }
        Ok(())
    }

    fn stray_character(&mut self) -> Error {
        let start = self.at;
        let character = self.peek(0).unwrap_or_default();
        self.skip(1);
        let typed = &self.source.text()[start..self.at];
        let shown = if character.is_control() { character.escape_debug().to_string() } else { typed.to_owned() };
        let code = u32::from(typed.chars().next().unwrap_or_default());
        self.error(start, format!("`{shown}` (U+{code:04X}) is not part of the language")).hint(match character {
            '{' | '}' => "lists use `[` and `]`, and statements need no braces",
            '.' | '…' => "a range is written `a..b`, and every number is a whole number",
            '~' => "write `-x - 1` for the complement",
            '?' => "a choice is written `if c then a else b`",
            '“' | '”' | '‘' | '’' | '`' => "a text stands in straight quotes, as in \"ab\" or 'ab'",
            '²' | '³' | '¹' | '⁰'..='⁹' => "write a power with `**`",
            '⌊' | '⌋' => "`/` already rounds down",
            '∉' => "write `not in`",
            '⇒' | '↦' => "write `->`",
            _ => "remove it, or put it in a comment after `#`",
        })
    }
}

pub(super) fn too_deep(source: &Source, span: Span) -> Error {
    source
        .error(span, format!("this is nested too deeply: the limit is {MAX_NESTING} levels"))
        .hint("name some of the inner parts with `let` or `fn`")
}

/// The ASCII character that a dash or a full-width form stands for.
fn plain(character: char) -> char {
    match character {
        '−' | '–' | '‐' | '‑' => '-',
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(character),
        _ => character,
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit() || character == '_'
}

fn is_decimal(number: &str) -> bool {
    !["0x", "0X", "0b", "0B"].iter().any(|prefix| number.starts_with(prefix))
}

fn closer_of(bracket: &str) -> &'static str {
    if bracket == "(" { ")" } else { "]" }
}
