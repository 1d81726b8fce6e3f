//! The summary of a table that is too long to go through, by counting.

use grundy_core::{Int, Result};
use grundy_count::Prepared;
use grundy_rules::ir::{Clause, CompareOp, Comprehension, Expr, FoldOp, Node, Query};
use grundy_rules::{Impartial, Question, Type};

use super::Summary;
use crate::solver::Solver;

impl Solver<'_> {
    /// The summary of the first kind with field `i` in `0..=last[i]`, as four folds for the planner.
    pub(super) fn count_summary(&mut self, impartial: Impartial, last: &[u64]) -> Result<Summary> {
        let kind = &self.rules.kinds()[0];
        let span = Default::default();
        let boxed = |node, ty| Box::new(Expr::new(node, ty, span));
        let int = |number: u64| Box::new(Expr::int(number, span));
        let range = |(slot, &last)| Clause::For(slot, *boxed(Node::Range(int(0), int(last)), Type::INT_LIST));
        // The condition has the fields in its first slots, as the folds do.
        let parts: Vec<Clause> =
            last.iter().enumerate().map(range).chain(kind.condition.clone().map(Clause::If)).collect();
        let fields = (0..last.len()).map(|slot| *boxed(Node::Local(slot), Type::INT)).collect();
        let value =
            boxed(Node::Query(Query::Value(impartial), boxed(Node::Part(0, fields), Type::POSITION)), Type::INT);
        let is_zero = Clause::If(*boxed(Node::Compare(CompareOp::Eq, value.clone(), int(0)), Type::BOOL));

        let mut fold = |op, item: &Expr, only: Option<Clause>| -> Result<Int> {
            let inner = Comprehension { clauses: parts.iter().cloned().chain(only).collect(), item: item.clone() };
            let slots = vec!["_".to_owned(); last.len().max(kind.condition_slots)];
            let expr = *boxed(Node::Fold(op, Box::new(inner)), Type::INT);
            let question = Question { source: self.rules.source().clone(), slots, free: 0, expr };
            let budget = self.budget.clone();
            let answer = Prepared::new(self.rules, question).answer(&[], self, &budget)?;
            Ok(answer.as_int().cloned().expect("a fold of numbers is a number"))
        };
        let count = fold(FoldOp::Count, &int(1), None)?;
        let max = if count.is_zero() { Int::ZERO } else { fold(FoldOp::Max, &value, None)? };
        Ok(Summary {
            count,
            min: None,
            max,
            sum: fold(FoldOp::Sum, &value, None)?,
            zeros: fold(FoldOp::Count, &int(1), Some(is_zero))?,
        })
    }
}
