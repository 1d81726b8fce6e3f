//! Rules: their labels, patterns and clauses.

use grundy_core::{Result, nearest};

use super::Parser;
use super::lexer::Token;
use super::syntax::{Clause, FieldSyntax, PieceSyntax, RuleSyntax};

const STATEMENT_WORDS: [&str; 12] =
    ["param", "fn", "position", "misere", "claim", "players", "payoff", "loopy", "cases", "input", "require", "output"];

impl Parser<'_> {
    pub(super) fn rule(&mut self) -> Result<RuleSyntax> {
        const SHAPE: &str = "a rule looks like `heap(n) -> heap(n - 1)`";
        const FIELDS: &str = "the fields on the left are plain names, or patterns such as `[x] + rest`; \
                              put conditions after `if` and types in `position`, \
                              and take an item apart with `let [a, b] = x`";
        let start = self.span();
        let words = (1..=2).find(|&ahead| self.symbol_at(ahead) == ":").unwrap_or(0);
        let labels = (0..words).map(|_| self.name("a label")).collect::<Result<_>>()?;
        if words > 0 {
            self.advance();
        }
        let kind = self.name("a rule or another statement").map_err(|error| error.hint(SHAPE))?;
        self.expect("(", &format!("after `{}`", kind.text)).map_err(|error| {
            match (nearest(&kind.text, STATEMENT_WORDS), kind.text.as_str()) {
                (_, "def" | "function" | "func") => error.hint("a function is written `fn name(x) = ...`"),
                _ if self.at("->") => error.hint(SHAPE),
                (Some(word), _) => error.hint(format!("did you mean `{word}`?")),
                _ if self.at("=") || self.symbol_at(1) == "=" => error.hint("a constant is written `param k = 1`"),
                _ => error.hint(SHAPE),
            }
        })?;
        let fields = self.list(")", Self::field).map_err(|error| error.hint(FIELDS))?;
        self.expect("->", "and the result of the move").map_err(|error| error.hint(SHAPE))?;
        let result = self.expression()?;
        let clauses = self.rule_clauses()?;
        if self.at(",") {
            return Err(self.unexpected("an operator or a clause").hint("write one rule for each choice, and join parts that are left together with `+`; clauses need no commas"));
        }
        Ok(RuleSyntax { labels, kind, fields, result, clauses, span: self.since(start) })
    }

    /// The usual clauses, with `gain` and `again` among them. A line that starts with either and has no arrow goes on.
    fn rule_clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = self.clauses()?;
        loop {
            let ahead = (0..)
                .take_while(|&ahead| matches!(self.peek_at(ahead).token, Token::LineEnd | Token::Symbol(";")))
                .count();
            let clause = match self.word_at(ahead) {
                _ if ahead > 0 && self.has_arrow(ahead) => return Ok(clauses),
                "gain" => Clause::Gain,
                "again" => Clause::Again,
                _ => return Ok(clauses),
            };
            self.next += ahead + 1;
            clauses.push(clause(self.expression()?));
            clauses.extend(self.clauses()?);
        }
    }

    fn field(&mut self) -> Result<FieldSyntax> {
        let (start, mut pieces) = (self.span(), Vec::new());
        if matches!(self.peek(), Token::Name(_)) && self.symbol_at(1) != "+" {
            return self.name("a field's name").map(FieldSyntax::Name);
        }
        loop {
            if let Token::Text(text) = self.peek() {
                pieces.push(PieceSyntax::Text(text.clone(), self.advance()));
            } else if self.eat("[") {
                pieces.extend(self.list("]", Self::item_of_pattern)?);
            } else {
                pieces.push(PieceSyntax::Stretch(self.name("a field's name")?));
            }
            if !self.eat("+") {
                return Ok(FieldSyntax::Pattern(pieces, self.since(start)));
            }
        }
    }

    fn item_of_pattern(&mut self) -> Result<PieceSyntax> {
        match self.peek() {
            Token::Name(_) => self.name("a name").map(PieceSyntax::Item),
            Token::Symbol("(" | "[") if !self.word_at(1).is_empty() => Err(self.unexpected("a name or a constant")),
            _ => self.expression().map(PieceSyntax::Literal),
        }
    }
}
