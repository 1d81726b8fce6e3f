//! The statements of a contest problem: `cases`, `input`, `require` and `output`.

use grundy_core::Result;

use super::Parser;
use super::lexer::Token;
use super::syntax::{CasesSyntax, ContentSyntax, Form, ItemSyntax, LineSyntax, Name, ProblemSyntax};

impl Parser<'_> {
    /// A statement that starts with one of the problem's words, and has no arrow.
    pub(super) fn problem_statement(&mut self, problem: &mut ProblemSyntax) -> Result<()> {
        let word = self.word_at(0).to_owned();
        if word == "total" {
            return self.totals(problem);
        }
        let start = self.advance();
        problem.start.get_or_insert(start);
        match word.as_str() {
            "cases" if problem.cases.is_some() => {
                return Err(self.source.error(start, "`cases` is given twice").hint("remove one statement"));
            }
            "cases" => {
                problem.shared = problem.inputs.len();
                problem.cases = Some(self.cases()?);
                self.totals(problem)?;
            }
            "input" => {
                let mut items = vec![self.item(false)?];
                while self.eat(",") {
                    items.push(self.item(false)?);
                }
                problem.inputs.push(items);
            }
            "require" => problem.promises.push(self.line(false)?),
            _ => problem.outputs.push(self.line(true)?),
        }
        Ok(())
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word_at(0) == word;
        if found {
            self.advance();
        }
        found
    }

    fn cases(&mut self) -> Result<CasesSyntax> {
        if self.eat("in") {
            return self.expression().map(CasesSyntax::Counted);
        }
        if !self.eat_word("until") {
            let error = self.unexpected("`in` or `until` after `cases`");
            return Err(error.hint("write `cases in 1..100`, `cases until end` or `cases until n == 0`"));
        }
        let is_alone = self.peek_at(1).token.ends_statement() || self.word_at(1) == "total";
        if is_alone && self.eat_word("end") {
            return Ok(CasesSyntax::UntilEnd);
        }
        self.expression().map(CasesSyntax::Until)
    }

    fn totals(&mut self, problem: &mut ProblemSyntax) -> Result<()> {
        const SHAPE: &str = "bound a sum over all cases, as in `cases in 1..100 total n <= 2e5`";
        while self.word_at(0) == "total" {
            let start = self.advance();
            if problem.cases.is_none() {
                return Err(self.source.error(start, "`total` has to follow `cases`").hint(SHAPE));
            }
            loop {
                let bound = self.expression()?;
                match bound.form {
                    Form::Comparisons(each, mut links) if links.len() == 1 && links[0].0 == "<=" => {
                        problem.totals.push((*each, links.remove(0).1));
                    }
                    _ => return Err(self.source.error(bound.span, "`total` needs one `<=`").hint(SHAPE)),
                }
                if !self.eat(",") || self.word_at(0) == "total" {
                    break;
                }
            }
        }
        Ok(())
    }

    fn item(&mut self, is_column: bool) -> Result<ItemSyntax> {
        const SHAPE: &str = "an item looks like `n in 1..100`, `a[n] in 0..9` or `s[n] of \"ab\"`";
        let name = self.name("the name of an item").map_err(|error| error.hint(SHAPE))?;
        let mut sizes = Vec::new();
        while self.eat("[") {
            sizes.push(self.expression()?);
            self.expect("]", "after the size")?;
        }
        let content = if self.eat("in") {
            ContentSyntax::In(self.expression()?)
        } else if self.eat_word("of") {
            ContentSyntax::Of(self.expression()?)
        } else if !is_column && self.eat("=") {
            self.expect("(", "and the items of each line")?;
            ContentSyntax::Record(self.list(")", |parser| parser.item(true))?)
        } else {
            return Err(self.unexpected(&format!("`in` or `of` after `{}`", name.text)).hint(SHAPE));
        };
        let mut shapes: Vec<Name> = Vec::new();
        while matches!(self.peek(), Token::Name(_)) {
            shapes.push(self.name("a shape")?);
        }
        Ok(ItemSyntax { span: self.since(name.span), name, sizes, content, shapes })
    }

    fn line(&mut self, is_output: bool) -> Result<LineSyntax> {
        let (first, start) = (self.next, self.span());
        let (items, clauses) =
            if is_output { (self.expressions()?, self.clauses()?) } else { (vec![self.expression()?], Vec::new()) };
        let word =
            |lexeme: &super::Lexeme| if let Token::Name(word) = &lexeme.token { Some(word.clone()) } else { None };
        let words = self.lexemes[first..self.next].iter().filter_map(word).collect();
        Ok(LineSyntax { items, clauses, words, span: self.since(start) })
    }
}
