//! The questions about positions that an output asks, and the loops that they stand in.

use grundy_core::{Budget, Result, Span};
use grundy_rules::ir::{Clause, Comprehension, Expr, Node, Slot};
use grundy_rules::{Interpreter, Oracle, Setting, Statement, Type, Value};

/// A question, with the clauses around it, outermost first.
pub(super) struct Asked<'e> {
    pub expr: &'e Expr,
    clauses: Vec<Clause>,
}

/// The outermost questions of an expression.
pub(super) fn questions(root: &Expr) -> Vec<Asked<'_>> {
    let (mut pending, mut all) = (vec![(root, Vec::new())], Vec::new());
    while let Some((expr, mut clauses)) = pending.pop() {
        match &expr.node {
            _ if expr.is_query() => all.push(Asked { expr, clauses }),
            _ if !expr.walk().any(Expr::is_query) => {}
            Node::Let { slot, value, body } => {
                pending.push((value, clauses.clone()));
                pending.push((body, [clauses, vec![Clause::Let(*slot, (**value).clone())]].concat()));
            }
            Node::Collect(inner) | Node::Fold(_, inner) => {
                for clause in &inner.clauses {
                    pending.push((clause.expr(), clauses.clone()));
                    clauses.push(clause.clone());
                }
                pending.push((&inner.item, clauses));
            }
            _ => pending.extend(expr.children().into_iter().map(|child| (child, clauses.clone()))),
        }
    }
    all.sort_by_key(|asked| asked.expr.span.start);
    all
}

impl Asked<'_> {
    /// The names of the output that it reads, itself or through a `let` that holds positions.
    pub fn reads(&self) -> Vec<(Slot, Type)> {
        let (mut pending, mut all) = (vec![self.expr], Vec::new());
        while let Some(expr) = pending.pop() {
            for slot in expr.free_slots() {
                let ty = expr
                    .walk()
                    .find(|it| matches!(it.node, Node::Local(own) if own == slot))
                    .map_or(Type::NEVER, |it| it.ty);
                match self.clauses.iter().find(|clause| matches!(clause, Clause::Let(own, _) if *own == slot)) {
                    Some(clause) if ty.holds_positions() => pending.push(clause.expr()),
                    _ => all.push((slot, ty)),
                }
            }
        }
        all.sort_by_key(|it| it.0);
        all.dedup_by_key(|it| it.0);
        all
    }

    /// The values of some expressions, each time that the question is asked in a case.
    pub fn each_time(
        &self,
        items: Vec<Expr>,
        (setting, output): (&Setting, &Statement),
        case: &[Value],
        oracle: &mut dyn Oracle,
        budget: &Budget,
    ) -> Result<Vec<Vec<Value>>> {
        let item = Expr::new(Node::List(items), Type::NEVER, Span::default());
        let all = Expr::new(
            Node::Collect(Comprehension { clauses: self.clauses.clone(), item }.into()),
            Type::NEVER,
            Span::default(),
        );
        let mut frame = output.arguments(case, 1);
        frame.resize(output.question.slots.len(), Value::Bool(false));
        let rows = Interpreter::new(&setting.rules, budget).evaluate(&output.question, &all, &mut frame, oracle)?;
        Ok(rows.as_list().unwrap_or_default().iter().map(|row| row.as_list().unwrap_or_default().to_vec()).collect())
    }
}
