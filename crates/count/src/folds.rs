//! Plans for `count`, `sum`, `xor`, `min`, `max`, `mex`, `any`, `all` and lists.

use dashu_int::ops::BitTest;
use grundy_core::{Error, Int, MexSet, Result, Span};
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, LibraryOp, ListOp, Node, UnaryOp};
use grundy_rules::{Type, Value};

use crate::automata::{Measure, Request};
use crate::effort::Effort;
use crate::loops::{Loop, Runner, Site};
use crate::periodic::{Skipping, Use};
use crate::plan::Plan;
use crate::planner::Planner;
use crate::polynomial::{Polynomial, with_products_in_place, without_remainders};
use crate::ring::reduce;
use crate::syntax::list_of;
use crate::walk::into_int;

/// What listing one item from an automaton costs, in steps.
const STEPS_PER_LISTED: u64 = 3000;

/// The longest list that is read off an automaton.
const MAX_LISTED: usize = 1 << 22;

/// A fold of the question, with the values of the names around it.
#[derive(Clone, Copy)]
pub(crate) struct Fold<'f> {
    pub inner: &'f Comprehension,
    pub span: Span,
    pub frame: &'f [Value],
    pub modulus: Option<&'f Int>,
    pub effort: Effort,
}

impl<'f> Fold<'f> {
    fn request(&self, measure: Measure) -> Request<'f> {
        Request { site: Site::Fold(self.span), measure, frame: self.frame, target: None, effort: self.effort }
    }

    /// The same clauses with a list of numbers for the item.
    fn listing(&self, numbers: Vec<Expr>) -> Comprehension {
        Comprehension { clauses: self.inner.clauses.clone(), item: list_of(numbers, &self.inner.item) }
    }
}

/// `for x in [item clauses]` as `clauses let x = item`, so that the list need not be written out.
fn without_inner_list(outer: &Comprehension) -> Option<Comprehension> {
    let (Clause::For(slot, Expr { node: Node::Collect(list), .. }), later) = outer.clauses.split_first()? else {
        return None;
    };
    let clauses = [&list.clauses[..], &[Clause::Let(*slot, list.item.clone())], later].concat();
    Some(Comprehension { clauses, item: outer.item.clone() })
}

/// Whether a fold only goes through the letters of a text, and asks nothing about positions. No plan is quicker than that.
fn only_reads_a_text(fold: &Comprehension, frame: &[Value]) -> bool {
    let is_a_text =
        |expr: &Expr| matches!(expr.node, Node::Local(slot) if matches!(frame.get(slot), Some(Value::Text(_))));
    let is_its_length = |expr: &Expr| matches!(&expr.node, Node::ListOp(ListOp::Len, of) if is_a_text(&of[0]));
    let mut lists = fold.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).map(Clause::expr);
    let is_of_a_text = match lists.next().filter(|_| lists.next().is_none()).map(|list| &list.node) {
        Some(Node::Library(LibraryOp::Letters, text)) => is_a_text(&text[0]),
        Some(Node::Range(first, last)) if first.as_int().is_some_and(Int::is_zero) => match &last.node {
            Node::Arith(ArithOp::Sub, length, less) => is_its_length(length) && less.as_int() >= Some(&Int::ZERO),
            _ => false,
        },
        _ => false,
    };
    is_of_a_text && !fold.clauses.iter().map(Clause::expr).chain([&fold.item]).flat_map(Expr::walk).any(Expr::is_query)
}

impl Planner<'_> {
    pub fn fold(
        &mut self,
        op: FoldOp,
        inner: &Comprehension,
        span: Span,
        frame: &[Value],
        modulus: Option<&Int>,
    ) -> Result<Option<Value>> {
        let may_end_early = matches!(op, FoldOp::Any | FoldOp::All);
        let plans: &[Plan] = match op {
            FoldOp::Gather => return Ok(None),
            _ if only_reads_a_text(inner, frame) && self.memory.forced.is_none() => &[],
            FoldOp::Count => &[Plan::IndependentParts, Plan::Period, Plan::Automaton, Plan::NestedRanges, Plan::Pieces],
            FoldOp::Any | FoldOp::All | FoldOp::Min => &[Plan::Period, Plan::Automaton, Plan::Pieces, Plan::Witness],
            _ => &[Plan::Period, Plan::Automaton, Plan::Pieces],
        };
        let merged = if may_end_early { None } else { without_inner_list(inner) };
        let inner = merged.as_ref().unwrap_or(inner);
        if may_end_early && self.memory.forced.is_none() && self.decides_early(op == FoldOp::Any, inner, frame)? {
            return Ok(Some(Value::Bool(op == FoldOp::Any)));
        }
        let target = Loop {
            may_end_early,
            runner: Runner::Columns(Some(op).filter(|&op| op != FoldOp::Mex)),
            ..Loop::in_question(Site::Fold(span), inner, frame)
        };
        let plain = modulus.filter(|_| op == FoldOp::Sum).and_then(|modulus| without_remainders(&inner.item, modulus));
        let plain = plain.map(|item| Comprehension { clauses: inner.clauses.clone(), item });
        let inner = plain.as_ref().unwrap_or(inner);
        let answer = self.by_plans(target, plans, |this, plan, effort| {
            let fold = Fold { inner, span, frame, modulus, effort };
            match plan {
                Plan::Automaton => this.fold_by_automaton(op, fold),
                Plan::Period | Plan::Pieces => this.fold_by_skipping(op, fold, plan),
                Plan::IndependentParts => this.count_independent(fold),
                Plan::NestedRanges => this.count_nested(fold),
                Plan::Columns if op == FoldOp::Mex => {
                    let mut seen = MexSet::default();
                    let ran = this.items_by_columns(target, &mut |items| {
                        items.iter().flat_map(|&item| u64::try_from(item)).for_each(|item| seen.insert(item));
                        Ok(())
                    })?;
                    Ok(ran.map(|()| seen.take_mex().into()))
                }
                Plan::Columns => this.fold_by_columns(op, target),
                Plan::Witness => this.fold_by_witness(op, fold),
            }
        })?;
        Ok(answer.map(
            |number| if may_end_early { Value::Bool(!number.is_zero()) } else { Value::Int(reduce(number, modulus)) },
        ))
    }

    fn fold_by_automaton(&mut self, op: FoldOp, fold: Fold<'_>) -> Result<Option<Int>> {
        let (budget, modulus) = (self.budget, fold.modulus);
        let lone_item = || fold.listing(vec![fold.inner.item.clone()]);
        match op {
            FoldOp::Count => self
                .by_automaton(
                    fold.request(Measure::Count),
                    || fold.listing(Vec::new()),
                    |found| found.count(modulus, budget),
                )
                .map(Some),
            FoldOp::Sum => self.sum_by_automaton(fold).map(Some),
            FoldOp::Xor => {
                self.by_automaton(fold.request(Measure::Track), lone_item, |found| found.xor(budget)).map(Some)
            }
            FoldOp::Min | FoldOp::Max => {
                let best = self.by_automaton(fold.request(Measure::Track), lone_item, |found| {
                    found.extreme(op == FoldOp::Max, budget)
                })?;
                best.map(Some).ok_or_else(|| self.empty_fold(op, fold.span))
            }
            _ => self.by_automaton(
                fold.request(Measure::Whole(op)),
                || fold.inner.clone(),
                |found| found.extreme(true, budget),
            ),
        }
    }

    fn sum_by_automaton(&mut self, fold: Fold<'_>) -> Result<Int> {
        let budget = self.budget;
        // A sum of counts or of sums is one longer loop.
        let (mut clauses, mut item) = (fold.inner.clauses.clone(), &fold.inner.item);
        while let Node::Fold(FoldOp::Count | FoldOp::Sum, nested) = &item.node {
            clauses.extend_from_slice(&nested.clauses);
            item = &nested.item;
        }
        let (clauses, item) = with_products_in_place(clauses, item);
        let polynomial = Polynomial::of(&item);
        if polynomial.is_lone_factor() && self.is_met_often(Site::Fold(fold.span)) {
            match self.sum_by_counting(&clauses, &item, fold) {
                Ok(sum) => return Ok(sum),
                Err(error) => drop(self.given_up(error)?),
            }
        }
        let products = || Comprehension { clauses, item: polynomial.written(&item) };
        let modulus = fold.modulus.map(|modulus| modulus * &polynomial.over);
        let total =
            self.by_automaton(fold.request(Measure::Sum), products, |found| found.total(modulus.as_ref(), budget))?;
        Ok(total / polynomial.over)
    }

    /// An item x counts the numbers from 1 to x. That takes one more track, but counts have far quicker tables.
    fn sum_by_counting(&mut self, clauses: &[Clause], item: &Expr, fold: Fold<'_>) -> Result<Int> {
        let (frame, budget) = ([fold.frame, &[Value::Bool(false)]].concat(), self.budget);
        let mut count = |is_negated: bool| {
            let units = || {
                let negated = Expr::new(Node::Unary(UnaryOp::Neg, Box::new(item.clone())), Type::INT, item.span);
                let ends = [Expr::int(1, item.span), if is_negated { negated } else { item.clone() }];
                let [first, last] = ends.map(Box::new);
                let units =
                    Clause::For(fold.frame.len(), Expr::new(Node::Range(first, last), Type::INT_LIST, item.span));
                Comprehension { clauses: [clauses, &[units]].concat(), item: list_of(Vec::new(), item) }
            };
            let site = Site::Units(fold.span, is_negated);
            let request =
                Request { site, measure: Measure::Count, frame: &frame, target: None, effort: self.least_effort() };
            self.by_automaton(request, units, |found| found.count(fold.modulus, budget))
        };
        Ok(count(false)? - count(true)?)
    }

    fn fold_by_skipping(&mut self, op: FoldOp, fold: Fold<'_>, plan: Plan) -> Result<Option<Int>> {
        let usage = match op {
            FoldOp::Sum => Use::Sum,
            FoldOp::Min | FoldOp::Max => Use::Extreme,
            _ => Use::Periodic,
        };
        let (mut total, mut seen) =
            ((!matches!(op, FoldOp::Min | FoldOp::Max)).then_some(Int::ZERO), MexSet::default());
        let mut is_decided = false;
        let skipping = Some(Skipping::new(&fold.inner.item, usage, fold.effort, self.thresholds).following(plan));
        let walked = self.walk_question(&fold.inner.clauses, fold.frame, skipping, &mut |this, frame, weight| {
            let item = match this.evaluate(&fold.inner.item, frame)? {
                Value::Bool(truth) => u8::from(truth == (op == FoldOp::Any)).into(),
                number => into_int(number),
            };
            is_decided |= matches!(op, FoldOp::Any | FoldOp::All) && !item.is_zero();
            if let (FoldOp::Mex, Ok(natural)) = (op, u64::try_from(&item)) {
                seen.insert(natural);
            }
            total = Some(match (op, total.take()) {
                (_, None) => item,
                (FoldOp::Min, Some(best)) => best.min(item),
                (FoldOp::Max, Some(best)) => best.max(item),
                (FoldOp::Xor, Some(total)) => total ^ (item * u8::from(weight.bit(0))),
                (_, Some(total)) => total + item * weight,
            });
            Ok(false)
        });
        // `any` and `all` end at the first item that decides, and never meet a fault after it.
        match walked {
            Err(Error::Input(_)) if is_decided => return Ok(None),
            walked => walked?,
        }
        let total = total.ok_or_else(|| self.empty_fold(op, fold.span))?;
        Ok(Some(match op {
            FoldOp::Mex => seen.take_mex().into(),
            FoldOp::All => u8::from(total.is_zero()).into(),
            _ => total,
        }))
    }

    pub fn empty_fold(&self, op: FoldOp, span: Span) -> Error {
        let name = if op == FoldOp::Min { "min" } else { "max" };
        if self.has_guessed {
            return Error::out_of_reach(format!("`{name}` has no items if a conjectured law is right"));
        }
        self.question
            .source
            .error(span, format!("`{name}` of an empty list"))
            .hint("make sure that there is at least one item")
    }

    /// A list of numbers, or of rows of numbers, that keeps few items of a long loop.
    pub fn collect(&mut self, inner: &Comprehension, span: Span, frame: &[Value]) -> Result<Option<Value>> {
        let row = match &inner.item.node {
            _ if !inner.clauses.iter().any(|clause| matches!(clause, Clause::If(_))) => return Ok(None),
            Node::List(row) if inner.item.ty == Type::INT_LIST => row.as_slice(),
            _ if inner.item.ty == Type::INT => std::slice::from_ref(&inner.item),
            _ => return Ok(None),
        };
        let (site, budget) = (Site::List(span), self.budget);
        let runner = if inner.item.ty == Type::INT { Runner::Columns(None) } else { Runner::Interpreter };
        let target = Loop { runner, ..Loop::in_question(site, inner, frame) };
        let as_item = |(_, mut row): (usize, Vec<Int>)| match inner.item.ty {
            Type::INT => Value::Int(row.swap_remove(0)),
            _ => Value::list(row.into_iter().map(Value::Int)),
        };
        self.by_plans(target, &[Plan::Automaton], |this, plan, effort| {
            if plan == Plan::Columns {
                let mut list = Vec::new();
                let ran = this.items_by_columns(target, &mut |items| {
                    if list.capacity() - list.len() < items.len() {
                        budget.reserve(list.len() * size_of::<Value>())?;
                    }
                    list.extend(items.iter().map(|&item| Value::Int(item.into())));
                    Ok(())
                })?;
                return Ok(ran.map(|()| Value::List(list.into())));
            }
            let fold = Fold { inner, span, frame, modulus: None, effort };
            let limit = effort.limit().map_or(MAX_LISTED, |steps| (steps / STEPS_PER_LISTED) as usize);
            this.by_automaton(
                Request { site, ..fold.request(Measure::Numbers) },
                || fold.listing(row.to_vec()),
                |found| match found.count(None, budget)? {
                    count if count <= limit.into() => {
                        Ok(Some(Value::list(found.first(limit, budget)?.into_iter().map(as_item))))
                    }
                    count => Err(Error::out_of_reach(format!("the list has {count} items"))),
                },
            )
        })
    }
}
