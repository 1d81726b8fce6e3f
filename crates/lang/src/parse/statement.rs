//! Statements: rules, params, functions, positions and claims.

use grundy_core::{Result, nearest};

use super::Parser;
use super::lexer::Token;
use super::syntax::{ClaimSyntax, File, FunctionSyntax, KindSyntax, Name, RuleSyntax};
use crate::FieldType;

const STATEMENT_WORDS: [&str; 5] = ["param", "fn", "position", "misere", "claim"];

impl Parser<'_> {
    pub fn file(&mut self) -> Result<File> {
        let mut file = File::default();
        while *self.peek() != Token::End {
            if self.at_statement_end() {
                self.advance();
                continue;
            }
            self.statement(&mut file)?;
            if !self.at_statement_end() {
                return Err(self.unexpected("an operator, a clause or the end of the statement"));
            }
        }
        Ok(file)
    }

    /// `[claim] condition [if guard]`.
    pub fn claim(&mut self) -> Result<ClaimSyntax> {
        if matches!(self.peek(), Token::Name(word) if word == "claim") {
            self.advance();
        }
        let start = self.span();
        let condition = self.expression()?;
        let guard = if self.eat("if") { Some(self.expression()?) } else { None };
        if self.at("for") {
            let error = self.source.error(self.span(), "a claim takes no `for` clause");
            return Err(error.hint("its free names range over all natural numbers; narrow them with `if`"));
        }
        Ok(ClaimSyntax { condition, guard, span: self.since(start) })
    }

    fn at_statement_end(&self) -> bool {
        matches!(self.peek(), Token::End | Token::LineEnd | Token::Symbol(";"))
    }

    fn statement(&mut self, file: &mut File) -> Result<()> {
        let word = match self.peek() {
            Token::Name(word) if self.symbol_at(1) != ":" => word.as_str(),
            _ => "",
        };
        let names_a_kind = self.symbol_at(1) == "(";
        match word {
            "param" if !names_a_kind => {
                self.advance();
                let name = self.name("the param's name")?;
                self.expect("=", "and the param's default value")?;
                file.params.push((name, self.expression()?));
            }
            "fn" if !names_a_kind => file.functions.push(self.function()?),
            "position" if !names_a_kind => file.kinds.push(self.kind()?),
            "claim" => file.claims.push(self.claim()?),
            "misere" | "misère" if !names_a_kind => {
                self.advance();
                file.convention = crate::Convention::Misere;
            }
            _ => file.rules.push(self.rule()?),
        }
        Ok(())
    }

    fn function(&mut self) -> Result<FunctionSyntax> {
        self.advance();
        let name = self.name("the function's name")?;
        self.expect("(", "and the function's arguments")?;
        let arguments = self.list(")", |parser| parser.name("an argument's name"))?;
        self.expect("=", "and the function's result")?;
        Ok(FunctionSyntax { name, arguments, body: self.expression()? })
    }

    fn kind(&mut self) -> Result<KindSyntax> {
        self.advance();
        let name = self.name("the name of a kind")?;
        self.expect("(", "and the kind's fields")?;
        let fields = self.list(")", Self::typed_field)?;
        let condition = if self.eat("if") { Some(self.expression()?) } else { None };
        Ok(KindSyntax { name, fields, condition })
    }

    fn typed_field(&mut self) -> Result<(Name, FieldType)> {
        let field = self.name("a field's name")?;
        if !self.eat(":") {
            return Ok((field, FieldType::Int));
        }
        let word = self.name("`list` or `bag`")?;
        match word.text.as_str() {
            "list" => Ok((field, FieldType::List)),
            "bag" => Ok((field, FieldType::Bag)),
            other => Err(self
                .source
                .error(word.span, format!("`{other}` is not a type of field"))
                .hint("write `list` or `bag`, or no type for a natural number")),
        }
    }

    fn rule(&mut self) -> Result<RuleSyntax> {
        const SHAPE: &str = "a rule looks like `heap(n) -> heap(n - 1)`";
        let start = self.span();
        let label = if self.symbol_at(1) == ":" { Some(self.name("a label")?) } else { None };
        if label.is_some() {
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
        let fields = self.list(")", |parser| parser.name("a field's name")).map_err(|error| {
            error.hint("the fields on the left are plain names; put conditions after `if`, and types in `position`")
        })?;
        self.expect("->", "and the result of the move").map_err(|error| error.hint(SHAPE))?;
        let result = self.expression()?;
        let clauses = self.clauses()?;
        if self.at(",") {
            return Err(self.unexpected("an operator or a clause").hint("write one rule for each choice, and join parts that are left together with `+`; clauses need no commas"));
        }
        Ok(RuleSyntax { label, kind, fields, result, clauses, span: self.since(start) })
    }
}
