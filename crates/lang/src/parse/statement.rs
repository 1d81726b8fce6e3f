//! Statements other than rules: params, functions, positions, players and claims.

use grundy_core::Result;

use super::Parser;
use super::lexer::{Lexeme, Token};
use super::syntax::{ClaimSyntax, File, FunctionSyntax, KindSyntax, Name};
use crate::FieldType;

impl Parser<'_> {
    pub fn file(&mut self) -> Result<File> {
        let mut file = File::default();
        while *self.peek() != Token::End {
            if self.peek().ends_statement() {
                self.advance();
                continue;
            }
            self.statement(&mut file)?;
            if !self.peek().ends_statement() {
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

    fn statement(&mut self, file: &mut File) -> Result<()> {
        let is_labelled = self.symbol_at(1) == ":" || self.symbol_at(2) == ":" && self.has_arrow(0);
        let word = if is_labelled { "" } else { self.word_at(0) };
        let names_a_kind = self.symbol_at(1) == "(";
        match word {
            "claim" if !(names_a_kind && self.has_arrow(0)) => file.claims.push(self.claim()?),
            "cases" | "total" | "input" | "require" | "output" if !self.has_arrow(0) => {
                self.problem_statement(&mut file.problem)?;
            }
            _ if names_a_kind => file.rules.push(self.rule()?),
            "param" => {
                self.advance();
                let name = self.name("the param's name")?;
                self.expect("=", "and the param's default value")?;
                file.params.push((name, self.expression()?));
                if self.eat("if") {
                    file.param_conditions.push((file.params.len() - 1, self.expression()?));
                }
            }
            "fn" => file.functions.push(self.function("function")?),
            "payoff" => file.payoffs.push(self.function("kind")?),
            "position" => file.kinds.push(self.kind()?),
            "players" if file.players.is_some() => {
                return Err(self.source.error(self.span(), "the players are named twice").hint("remove one statement"));
            }
            "players" => file.players = Some(self.players()?),
            "misere" | "misère" => file.misere = Some(self.advance()),
            "loopy" => file.loopy = Some(self.advance()),
            _ => file.rules.push(self.rule()?),
        }
        Ok(())
    }

    /// `name(arguments) = body`, where the name is that of a function or a kind.
    fn function(&mut self, sort: &str) -> Result<FunctionSyntax> {
        self.advance();
        let name = self.name(&format!("the {sort}'s name"))?;
        self.expect("(", &format!("and the {sort}'s {}", if sort == "kind" { "fields" } else { "arguments" }))?;
        let arguments = self.list(")", |parser| parser.name("an argument's name"))?;
        self.expect("=", if sort == "kind" { "and the score" } else { "and the function's result" })?;
        let (first, body) = (self.next, self.expression()?);
        let callee = |pair: &[Lexeme]| match (&pair[0].token, &pair[1].token) {
            (Token::Name(name), Token::Symbol("(")) => Some(name.clone()),
            _ => None,
        };
        let callees = self.lexemes[first..self.next].windows(2).filter_map(callee).collect();
        Ok(FunctionSyntax { name, arguments, body, callees })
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
        Ok((field, if self.eat(":") { self.field_type(0)? } else { FieldType::Int }))
    }

    fn field_type(&mut self, depth: u32) -> Result<FieldType> {
        let word = self.name("the field's type")?;
        let is_bag = match word.text.as_str() {
            "int" => return Ok(FieldType::Signed),
            "text" => return Ok(FieldType::Text),
            "grid" => return Ok(FieldType::Grid),
            "list" | "bag" if depth == u8::BITS => {
                return Err(self.source.error(word.span, format!("a field holds at most {depth} levels of lists")));
            }
            list @ ("list" | "bag") => list == "bag",
            other => {
                let error = self.source.error(word.span, format!("`{other}` is not a type of field"));
                return Err(error.hint("write `list`, `bag`, `text`, `grid` or `int`, or no type for a natural number"));
            }
        };
        if !self.eat("[") {
            return Ok(if is_bag { FieldType::Bag } else { FieldType::List });
        }
        let item = self.field_type(depth + 1)?;
        self.expect("]", "after the type of the items")?;
        let ty = item.ty().list().expect("the depth is bounded above");
        Ok(FieldType::Items { ty, bags: item.bags() << 1 | u8::from(is_bag), is_signed: item.is_signed() })
    }

    fn players(&mut self) -> Result<[Name; 2]> {
        const SHAPE: &str = "name both, as in `players alice, bob`";
        self.advance();
        let first = self.name("the first player's name").map_err(|error| error.hint(SHAPE))?;
        self.expect(",", "and the second player's name").map_err(|error| error.hint(SHAPE))?;
        let second = self.name("the second player's name")?;
        if self.at(",") {
            return Err(self.source.error(self.span(), "a game has exactly two players").hint(SHAPE));
        }
        Ok([first, second])
    }
}
