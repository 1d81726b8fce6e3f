//! Checking the arithmetic and the functions of canonical forms.

use grundy_core::{Result, Span};

use super::Checker;
use crate::Type;
use crate::ir::{Expr, FormOp, LibraryOp, Node};

impl Checker<'_> {
    /// A call that has the right number of arguments.
    pub(super) fn of_forms(&mut self, op: FormOp, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        use FormOp::*;
        const FORM: Type = Type::FORM;
        let (wanted, result): (&[Type], Type) = match op {
            Read if matches!(arguments[0].ty, Type::INT | FORM) => return self.convert(arguments.remove(0), FORM),
            Read => (&[Type::TEXT], FORM),
            Write => (&[FORM], Type::TEXT),
            OfInt => (&[Type::INT], FORM),
            ToInt | Birthday => (&[FORM], Type::INT),
            Sum | Best(_) => (&[Type::FORM_LIST], FORM),
            Multiply => (&[Type::INT, FORM], FORM),
            Compare(_) => (&[FORM, FORM], Type::BOOL),
            IsNumber | IsNimber | IsInfinitesimal => (&[FORM], Type::BOOL),
            Options(_) => (&[FORM], Type::FORM_LIST),
            Negate | Stop(_) | Mean | Temperature | AtomicWeight | Cool => (&[FORM, FORM], FORM),
        };
        if op == OfInt {
            self.refuse_rounding(arguments[0].span)?;
        }
        let arguments = arguments.into_iter().zip(wanted).map(|(given, &ty)| self.convert(given, ty));
        let arguments = arguments.collect::<Result<_>>()?;
        self.make(Node::Library(LibraryOp::OfForms(op), arguments), result, span)
    }

    /// `+`, `-` or `*`, where an operand is a form.
    pub(super) fn infix_of_forms(&mut self, symbol: &str, left: Expr, mut right: Expr) -> Result<Expr> {
        let span = left.span.to(right.span);
        match symbol {
            "*" if right.ty == Type::FORM => return self.of_forms(FormOp::Multiply, vec![left, right], span),
            "*" => return self.of_forms(FormOp::Multiply, vec![right, left], span),
            "-" => right = self.of_forms(FormOp::Negate, vec![right], span)?,
            _ => {}
        }
        let terms = vec![self.convert(left, Type::FORM)?, self.convert(right, Type::FORM)?];
        self.of_forms(FormOp::Sum, vec![Expr::new(Node::List(terms), Type::FORM_LIST, span)], span)
    }

    /// `value(p) == 1/2` would compare with 0, which nobody means.
    fn refuse_rounding(&self, span: Span) -> Result<()> {
        let text = self.frame.source.slice(span).trim_matches(['(', ')']);
        let number = |digits: &str| digits.trim().parse::<i128>().ok();
        let remainder = text.split_once('/').and_then(|(above, below)| number(above)?.checked_rem(number(below)?));
        if remainder.is_some_and(|remainder| remainder != 0) {
            let error = self.error(span, "`/` rounds down, so this is not a fraction");
            return Err(error.hint(format!("write `game(\"{}\")`", text.replace(' ', ""))));
        }
        Ok(())
    }
}
