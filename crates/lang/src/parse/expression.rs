//! Expressions and clauses, by precedence climbing.

use grundy_core::Result;

use super::Parser;
use super::lexer::{Token, too_deep};
use super::syntax::{Clause, Form, Link, Name, Syntax, Target};
use crate::limits::MAX_NESTING;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Or,
    And,
    Comparison,
    Range,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Power,
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Syntax> {
        self.tighter_than(Level::Any)
    }

    /// Expressions with commas between, up to the end of the text.
    pub fn expressions(&mut self) -> Result<Vec<Syntax>> {
        let mut all = vec![self.expression()?];
        while self.eat(",") {
            all.push(self.expression()?);
        }
        Ok(all)
    }

    pub(super) fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            clauses.push(if self.eat("for") {
                let name = self.target("a name after `for`")?;
                self.expect("in", "after the name")?;
                Clause::For(name, self.expression()?)
            } else if self.eat("let") {
                let name = self.target("a name after `let`")?;
                self.expect("=", "after the name")?;
                Clause::Let(name, self.expression()?)
            } else if self.eat("if") {
                Clause::If(self.expression()?)
            } else {
                return Ok(clauses);
            });
        }
    }

    /// Its depth is that of its brackets, which the lexer bounds.
    fn target(&mut self, wanted: &str) -> Result<Target> {
        let start = self.span();
        let Some((_, closer)) = [("(", ")"), ("[", "]")].into_iter().find(|(opener, _)| self.eat(opener)) else {
            return self.name(wanted).map(Target::Name);
        };
        let items = self.list(closer, |parser| parser.target(wanted))?;
        Ok(Target::Items(items, self.since(start)))
    }

    /// An expression whose outer operators all bind more tightly than `floor`.
    fn tighter_than(&mut self, floor: Level) -> Result<Syntax> {
        if self.nesting > MAX_NESTING {
            return Err(too_deep(self.source, self.span()));
        }
        self.nesting += 1;
        let mut left = self.operand()?;
        while let Some((level, _)) = self.infix().filter(|&(level, _)| level > floor) {
            let links = self.links(level)?;
            let span = self.since(left.span);
            let chain = if level == Level::Comparison { Form::Comparisons } else { Form::Chain };
            left = Syntax { form: chain(Box::new(left), links), span };
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn links(&mut self, level: Level) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        while let Some((_, symbol)) = self.infix().filter(|&(next, _)| next == level) {
            if level == Level::Range && !links.is_empty() {
                let error = self.source.error(self.span(), "a range has only two ends");
                return Err(error.hint("for a step, add a clause such as `if x % 2 == 0`"));
            }
            self.advance();
            if symbol == "not in" {
                self.advance();
            }
            // `**` groups to the right.
            links.push((symbol, self.tighter_than(if level == Level::Power { Level::Product } else { level })?));
        }
        Ok(links)
    }

    fn infix(&self) -> Option<(Level, &'static str)> {
        let symbol = self.symbol_at(0);
        let level = match symbol {
            "not" if self.symbol_at(1) == "in" => return Some((Level::Comparison, "not in")),
            "or" => Level::Or,
            "and" => Level::And,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" => Level::Comparison,
            ".." if self.symbol_at(1) == "]" => return None,
            ".." | "..<" => Level::Range,
            "|" => Level::BitOr,
            "^" => Level::BitXor,
            "&" => Level::BitAnd,
            "<<" | ">>" => Level::Shift,
            "+" | "-" => Level::Sum,
            "*" | "/" | "%" => Level::Product,
            "**" => Level::Power,
            _ => return None,
        };
        Some((level, symbol))
    }

    fn operand(&mut self) -> Result<Syntax> {
        self.meter.add(4)?;
        let start = self.span();
        let form = match self.symbol_at(0) {
            symbol @ ("not" | "-" | "+") => {
                self.advance();
                let floor = if symbol == "not" { Level::And } else { Level::Product };
                Form::Prefix(symbol, Box::new(self.tighter_than(floor)?))
            }
            "if" => self.choice()?,
            _ => self.indexed()?,
        };
        Ok(Syntax { form, span: self.since(start) })
    }

    fn choice(&mut self) -> Result<Form> {
        self.advance();
        let condition = self.expression()?;
        self.expect("then", "after the condition of `if c then a else b`")?;
        let then = self.expression()?;
        self.expect("else", "to finish `if c then a else b`")?;
        Ok(Form::If(Box::new([condition, then, self.expression()?])))
    }

    fn indexed(&mut self) -> Result<Form> {
        let start = self.span();
        let form = self.primary()?;
        let span = self.since(start);
        let mut indices = Vec::new();
        while self.eat("[") {
            indices.push(self.index()?);
            self.expect("]", "after the index")?;
        }
        Ok(if indices.is_empty() { form } else { Form::Index(Box::new(Syntax { form, span }), indices) })
    }

    /// An index, or a slice that may leave out an end.
    fn index(&mut self) -> Result<Syntax> {
        let start = self.span();
        let zero = Syntax { form: Form::Number(0.into()), span: start };
        let first = if self.at("..") || self.at("..<") { zero } else { self.expression()? };
        let form = match self.infix() {
            Some((Level::Range, _)) => Form::Chain(Box::new(first), self.links(Level::Range)?),
            _ if self.eat("..") => Form::From(Box::new(first)),
            _ => return Ok(first),
        };
        Ok(Syntax { form, span: self.since(start) })
    }

    fn primary(&mut self) -> Result<Form> {
        let form = match self.peek() {
            Token::Number(value) => Form::Number(value.clone()),
            Token::Text(text) => Form::Text(text.clone()),
            Token::Symbol("true") => Form::Bool(true),
            Token::Symbol("false") => Form::Bool(false),
            Token::Symbol("nothing") => Form::Nothing,
            Token::Symbol("(") => return self.group(),
            Token::Symbol("[") => return self.list_or_comprehension(),
            Token::Name(_) => {
                let name = self.name("a name")?;
                return if self.eat("(") { self.call(name) } else { Ok(Form::Name(name.text)) };
            }
            _ => return Err(self.unexpected("a number, a name or a bracket")),
        };
        self.advance();
        Ok(form)
    }

    fn group(&mut self) -> Result<Form> {
        self.advance();
        let inner = self.expression()?;
        if self.eat(",") {
            return Ok(Form::List([inner].into_iter().chain(self.list(")", Self::expression)?).collect()));
        }
        let hint = self
            .at("for")
            .then_some("write a comprehension as `[x for ...]`, or inside a fold such as `sum(x for ...)`");
        self.expect(")", "to close the bracket")
            .map_err(|error| hint.into_iter().fold(error, |e, hint| e.hint(hint)))?;
        Ok(inner.form)
    }

    fn list_or_comprehension(&mut self) -> Result<Form> {
        self.advance();
        let (mut items, clauses) = self.items_and_clauses("]")?;
        if clauses.is_empty() {
            return Ok(Form::List(items));
        }
        match (items.pop(), items.first()) {
            (Some(item), None) => Ok(Form::Collect(Box::new(item), clauses)),
            (last, _) => {
                let span = last.map_or(self.since(self.span()), |item| item.span);
                Err(self.source.error(span, "a comprehension has exactly one item").hint("write `[x for x in 1..9]`"))
            }
        }
    }

    fn call(&mut self, name: Name) -> Result<Form> {
        // Only `count` takes bare clauses, so only there does a leading `if` begin one.
        if name.text == "count" && self.at("if") && !self.has_then() {
            let clauses = self.clauses()?;
            self.expect(")", "after the clauses")?;
            return Ok(Form::Call(name, Vec::new(), clauses));
        }
        let (arguments, clauses) = self.items_and_clauses(")")?;
        Ok(Form::Call(name, arguments, clauses))
    }

    /// Whether the `if` here is followed by its own `then` before any clause or closing bracket.
    fn has_then(&self) -> bool {
        let mut depth = 0;
        for lexeme in &self.lexemes[self.next..] {
            match lexeme.token {
                Token::Symbol("(" | "[") => depth += 1,
                Token::Symbol(")" | "]") if depth > 0 => depth -= 1,
                Token::Symbol("then") if depth == 0 => return true,
                Token::Symbol(")" | "for" | "let") if depth == 0 => break,
                _ => {}
            }
        }
        false
    }

    fn items_and_clauses(&mut self, closer: &str) -> Result<(Vec<Syntax>, Vec<Clause>)> {
        let mut items = Vec::new();
        while !matches!(self.symbol_at(0), "for" | "let") && !self.at(closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                break;
            }
        }
        let clauses = self.clauses()?;
        self.expect(closer, if clauses.is_empty() { "or `,`" } else { "after the clauses" })?;
        Ok((items, clauses))
    }
}
