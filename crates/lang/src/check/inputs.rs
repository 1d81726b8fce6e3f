//! Checking the statements `input` and `cases`.

use grundy_core::Result;

use super::names::{Meaning, declared_twice};
use super::{Checker, Frame};
use crate::Type;
use crate::format::{Cases, Content, Format, InputName, Item, Shape, Size};
use crate::ir::{Expr, Node, Slot};
use crate::limits::{MAX_FIELDS, MAX_TUPLE};
use crate::parse::syntax::{CasesSyntax, ContentSyntax, ItemSyntax, Name, ProblemSyntax, Syntax};

impl Checker<'_> {
    pub(super) fn format(&mut self, problem: &ProblemSyntax) -> Result<Format> {
        self.frame = Frame::new(self.declared.source);
        for item in problem.inputs.iter().flatten() {
            if self.frame.slots.contains(&item.name.text) {
                return Err(declared_twice(self.declared.source, &item.name));
            }
            // One more is kept for `case`.
            if self.frame.slots.len() + 1 == MAX_FIELDS {
                return Err(self.error(item.name.span, format!("too many items: the limit is {}", MAX_FIELDS - 1)));
            }
            self.frame.slots.push(item.name.text.clone());
        }
        let (shared, own) = problem.inputs.split_at(problem.shared);
        let shared = self.input_lines(shared)?;
        let mut cases = match &problem.cases {
            Some(CasesSyntax::Counted(range)) => self.ends(range).map(|(least, most)| Cases::Counted(least, most))?,
            Some(_) => Cases::UntilEnd,
            None => Cases::One,
        };
        let bounds = problem.totals.iter().map(|(_, most)| self.typed(most, Type::INT)).collect::<Result<Vec<_>>>()?;
        let (first, later) = own.split_at(own.len().min(1));
        let mut lines = self.input_lines(first)?;
        if let Some(CasesSyntax::Until(last)) = &problem.cases {
            let hint = "the condition may use the names of a case's first line";
            cases = Cases::Until(self.condition(last).map_err(|error| error.hint(hint))?);
        }
        if lines.is_empty() && matches!(cases, Cases::UntilEnd | Cases::Until(_)) {
            let error = self.error(problem.start.unwrap_or_default(), "these cases read nothing, so they never end");
            return Err(error.hint("put the `input` statements of a case below `cases`"));
        }
        lines.extend(self.input_lines(later)?);
        let each = problem.totals.iter().map(|(each, _)| self.typed(each, Type::INT)).collect::<Result<Vec<_>>>()?;
        let name = |item: &Item| {
            let name = self.frame.slots[item.slot].clone();
            let param = match self.declared.names.meaning(&name) {
                Some(Meaning::Param(index)) => Some(index),
                _ => None,
            };
            InputName { name, ty: item.ty, param }
        };
        let names = shared.iter().chain(&lines).flatten().map(name).collect();
        let (totals, slots) = (each.into_iter().zip(bounds).collect(), std::mem::take(&mut self.frame.slots));
        Ok(Format { names, shared, cases, totals, lines, slots })
    }

    /// Brings each name into scope once it has been read.
    fn input_lines(&mut self, lines: &[Vec<ItemSyntax>]) -> Result<Vec<Vec<Item>>> {
        let mut item = |syntax: &ItemSyntax| {
            let item = self.item(syntax, self.frame.visible.len())?;
            self.frame.visible.push((item.slot, item.ty));
            Ok(item)
        };
        lines.iter().map(|line| line.iter().map(&mut item).collect()).collect()
    }

    fn item(&mut self, syntax: &ItemSyntax, slot: Slot) -> Result<Item> {
        if let Some(third) = syntax.sizes.get(2) {
            return Err(self.error(third.span, "an item has at most two sizes"));
        }
        let sizes = syntax.sizes.iter().map(|size| self.size(size)).collect::<Result<Vec<_>>>()?;
        let (content, innermost) = self.content(syntax)?;
        let ty = match (&content, &sizes[..]) {
            (Content::Letters(_), [_, Size::Exact(_)]) => Type::GRID,
            (Content::Letters(_), [] | [_]) => Type::TEXT,
            (Content::Letters(_), _) => Type::TEXT_LIST,
            _ => sizes.iter().try_fold(innermost, |ty, _| self.list_type(ty, syntax.span))?,
        };
        let mut item = Item { slot, ty, sizes, content, shapes: Vec::new(), span: syntax.span };
        item.shapes = syntax.shapes.iter().map(|word| self.shape(word, &item)).collect::<Result<_>>()?;
        Ok(item)
    }

    fn content(&mut self, item: &ItemSyntax) -> Result<(Content, Type)> {
        let (ContentSyntax::In(syntax) | ContentSyntax::Of(syntax)) = &item.content else { return self.record(item) };
        let values = self.expr(syntax)?;
        Ok(match (values.node, values.ty) {
            (Node::Range(least, most), _) => (Content::Numbers(*least, *most), Type::INT),
            (node, ty @ Type::TEXT) => (Content::Letters(Expr::new(node, ty, syntax.span)), ty),
            (node, ty @ Type::INT_LIST) => (Content::Among(Expr::new(node, ty, syntax.span)), Type::INT),
            (node, ty @ Type::TEXT_LIST) => (Content::Among(Expr::new(node, ty, syntax.span)), Type::TEXT),
            (_, ty) => {
                let error =
                    self.error(syntax.span, format!("expected what `{}` may be, but this is {ty}", item.name.text));
                return Err(
                    error.hint("write a range `in 1..100`, letters `of \"ab\"`, or words `of [\"Ann\", \"Bo\"]`")
                );
            }
        })
    }

    fn record(&mut self, item: &ItemSyntax) -> Result<(Content, Type)> {
        const SHAPE: &str = "write, say, `arcs[m] = (u in 1..n, v in 1..n, c of \"abc\")`";
        let ContentSyntax::Record(written) = &item.content else { unreachable!("the caller has looked") };
        if item.sizes.len() != 1 || written.is_empty() {
            return Err(self.error(item.span, "a list of lines has one size and at least one item").hint(SHAPE));
        }
        let (outer, mut columns) = (self.frame.visible.len(), Vec::new());
        for syntax in written {
            let column = self.item(syntax, 0)?;
            if column.sizes.len() > 1 {
                return Err(self.error(syntax.span, "an item of a line has at most one size").hint(SHAPE));
            }
            columns.push(Item { slot: self.frame.declare(&syntax.name.text, column.ty), ..column });
        }
        self.frame.visible.truncate(outer);
        let types = Vec::from_iter(columns.iter().map(|column| column.ty));
        let row = if types.iter().all(|&ty| ty == types[0]) { types[0].list() } else { Type::tuple(&types) };
        let too_long = || self.error(item.span, format!("a line of mixed items has at most {MAX_TUPLE}"));
        Ok((Content::Record(columns), row.ok_or_else(too_long)?))
    }

    fn size(&mut self, syntax: &Syntax) -> Result<Size> {
        let size = self.expr(syntax)?;
        match size.node {
            Node::Range(least, most) => Ok(Size::Between(*least, *most)),
            _ => self.convert(size, Type::INT).map(Size::Exact),
        }
    }

    fn ends(&mut self, range: &Syntax) -> Result<(Expr, Expr)> {
        match self.expr(range)?.node {
            Node::Range(least, most) => Ok((*least, *most)),
            _ => Err(self.error(range.span, "expected a range").hint("write `cases in 1..100`")),
        }
    }

    fn shape(&self, word: &Name, item: &Item) -> Result<Shape> {
        let Some(&(_, shape)) = Shape::WORDS.iter().find(|(known, _)| *known == word.text) else {
            let known = Shape::WORDS.map(|(known, _)| known);
            let error = self.error(word.span, format!("`{}` is not a shape", word.text));
            let hint = format!("put a comma between items; the shapes are `{}`", known.join("`, `"));
            return Err(error.hint(hint).suggest(&word.text, known));
        };
        let is_vertex = |column: &Item| column.sizes.is_empty() && matches!(column.content, Content::Numbers(..));
        let has_edges = match (&item.content, &item.sizes[..]) {
            (Content::Numbers(..), [_, Size::Exact(width)]) => width.as_int().is_some_and(|width| *width >= 2.into()),
            (Content::Record(columns), _) => columns.len() >= 2 && columns[..2].iter().all(is_vertex),
            _ => false,
        };
        match shape.is_of_graphs() {
            true if !has_edges => Err(self
                .error(word.span, format!("`{}` needs lines that start with two numbers", word.text))
                .hint(format!("write, say, `edges[m][2] in 1..n {}`", word.text))),
            false if item.sizes.is_empty() => Err(self.error(word.span, format!("`{}` needs a list", word.text))),
            _ => Ok(shape),
        }
    }
}
