//! Text to syntax trees.

mod expression;
mod lexer;
mod number;
mod problem;
mod rule;
mod statement;
pub(crate) mod syntax;

use grundy_core::{Budget, Error, Meter, Result, Source, Span};
use lexer::{Lexeme, Token};
pub use number::parse_number;
use syntax::Name;

use crate::limits::MAX_TEXT_BYTES;

/// A cursor over the tokens of one source.
pub(crate) struct Parser<'a> {
    source: &'a Source,
    /// Ends with [`Token::End`].
    lexemes: Vec<Lexeme>,
    next: usize,
    nesting: usize,
    meter: Meter,
}

impl<'a> Parser<'a> {
    /// A parser of statements, which end with their lines.
    pub fn of_statements(source: &'a Source, budget: &Budget) -> Result<Parser<'a>> {
        if source.text().len() > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return Err(Error::input(format!("{} is too large: the limit is {limit} MiB", source.name())));
        }
        let mut meter = budget.meter();
        Ok(Parser { source, lexemes: lexer::lex(source, &mut meter)?, next: 0, nesting: 0, meter })
    }

    /// A parser of one expression, in which line breaks mean nothing.
    pub fn of_expression(source: &'a Source, budget: &Budget) -> Result<Parser<'a>> {
        let mut parser = Parser::of_statements(source, budget)?;
        parser.lexemes.retain(|lexeme| lexeme.token != Token::LineEnd);
        Ok(parser)
    }

    fn peek_at(&self, ahead: usize) -> &Lexeme {
        &self.lexemes[(self.next + ahead).min(self.lexemes.len() - 1)]
    }

    fn peek(&self) -> &Token {
        &self.peek_at(0).token
    }

    fn span(&self) -> Span {
        self.peek_at(0).span
    }

    /// The span from `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.next.saturating_sub(1)].span)
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        self.next = (self.next + 1).min(self.lexemes.len() - 1);
        span
    }

    fn symbol_at(&self, ahead: usize) -> &'static str {
        if let Token::Symbol(symbol) = self.peek_at(ahead).token { symbol } else { "" }
    }

    fn at(&self, symbol: &str) -> bool {
        self.symbol_at(0) == symbol
    }

    fn word_at(&self, ahead: usize) -> &str {
        if let Token::Name(word) = &self.peek_at(ahead).token { word } else { "" }
    }

    /// Whether the statement that starts `ahead` tokens from here has an arrow, which makes it a rule.
    fn has_arrow(&self, ahead: usize) -> bool {
        let tokens = self.lexemes.iter().skip(self.next + ahead).map(|lexeme| &lexeme.token);
        tokens.take_while(|token| !token.ends_statement()).any(|token| *token == Token::Symbol("->"))
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, symbol: &str, purpose: &str) -> Result<Span> {
        if self.at(symbol) { Ok(self.advance()) } else { Err(self.unexpected(&format!("`{symbol}` {purpose}"))) }
    }

    fn name(&mut self, wanted: &str) -> Result<Name> {
        self.meter.add(4)?;
        match self.peek() {
            Token::Name(text) => Ok(Name { text: text.clone(), span: self.advance() }),
            Token::Symbol(word) if word.starts_with(char::is_alphabetic) => {
                Err(self.unexpected(wanted).hint(format!("`{word}` is a reserved word; choose another name")))
            }
            _ => Err(self.unexpected(wanted)),
        }
    }

    /// Items with commas between, up to and including `closer`. A last comma is allowed.
    fn list<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.at(closer) {
                self.expect(",", &format!("or `{closer}`"))?;
            }
        }
        Ok(items)
    }

    /// Fails unless the text ends here.
    pub fn finish(&mut self) -> Result<()> {
        while self.eat(";") {}
        if *self.peek() == Token::End { Ok(()) } else { Err(self.unexpected("an operator or the end")) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.peek() {
            Token::End => "the end".to_owned(),
            Token::LineEnd => "the end of the line".to_owned(),
            _ => format!("`{}`", self.source.slice(self.span()).chars().take(40).collect::<String>()),
        };
        let error = self.source.error(self.span(), format!("expected {wanted}, found {found}"));
        match self.likely_slip() {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }

    /// Habits from other languages that explain an unexpected token.
    fn likely_slip(&self) -> Option<&'static str> {
        Some(match self.peek() {
            Token::Symbol("=") if self.symbol_at(1) == ">" => "write `->` for a move, or `>=` to compare",
            Token::Symbol("=") => "write `==` to compare; `=` only follows `param`, `fn` and `let`",
            Token::Symbol("else") => "a choice is written `if c then a else b`",
            Token::Symbol(":") => "a slice is written `xs[i..<j]`, and a label stands before its rule",
            Token::Symbol("->") => "each rule needs its own line, or a `;` before it",
            Token::Name(word) if word == "where" || word == "when" => "a condition starts with `if`",
            Token::Name(word) if word == "mod" => "the remainder is written `%`",
            Token::Name(word) if word == "xor" => "xor is written `^`",
            Token::Name(word) if word == "gain" || word == "again" => "`gain` and `again` are clauses of a rule itself",
            Token::Name(word) if word == "to" => "a range is written `a..b`",
            Token::LineEnd => {
                "a statement ends with its line, unless a bracket is open or the next line starts with \
                 `for`, `if`, `let`, `then`, `else`, `and` or `or`"
            }
            _ => return None,
        })
    }
}
