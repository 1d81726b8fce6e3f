//! Loops over long constant lists, replaced by tables that are made once: prefix sums, indices and columns.

mod columns;

use std::collections::BTreeMap;

use grundy_core::{Budget, Int, Span, with_deep_stack};

use crate::ir::{ArithOp, Clause, CompareOp, Comprehension, Expr, FoldOp, LibraryOp, ListOp, Node, Slot};
use crate::{Interpreter, Rules, Type, Value, conjuncts};

/// A shorter list is as soon gone through.
const SHORTEST: usize = 8;

/// A key or an end of a range is written out several times, so it has at most this many nodes.
const LARGEST_REPEATED: usize = 32;

impl Rules {
    /// Whether some constant list is long enough for [`Rules::with_lookups`] to change anything.
    pub fn has_long_lists(&self) -> bool {
        let of_kinds = self.kinds().iter().flat_map(|kind| kind.condition.iter().chain(&kind.payoff));
        let of_rules = self.rules().iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
        let all = self.0.functions.iter().map(|(_, function)| &function.body).chain(of_kinds).chain(of_rules);
        all.flat_map(Expr::walk).any(|expr| long_list(expr).is_some())
    }

    /// The same game, with the same moves in the same order and the same errors, in which the sum of a slice of a
    /// constant list is a difference of prefix sums, a filter of one by equality is a look-up, and a loop over
    /// records runs over numbers. It is these very rules if they have none of these, or if the budget runs out.
    ///
    /// ```
    /// use grundy_rules::Rules;
    ///
    /// let rules = Rules::from_text("param a = [i * i for i in 0..99]; h(n) -> h(n - sum(a[1..n % 9]) - 1)")?;
    /// assert!(!rules.with_lookups(&Default::default()).is(&rules));
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_lookups(&self, budget: &Budget) -> Rules {
        let mut rewriter = Rewriter { interpreter: Interpreter::new(self, budget), slots: 0, is_changed: false };
        let rewritten = with_deep_stack(|| {
            let functions = self.0.functions.iter().map(|(_, function)| {
                let mut function = function.clone();
                rewriter.slots = function.slots;
                rewriter.expr(&mut function.body);
                function
            });
            self.with_functions(functions.collect(), |kinds, rules| {
                for kind in kinds {
                    rewriter.slots = kind.condition_slots;
                    kind.condition.iter_mut().chain(&mut kind.payoff).for_each(|expr| rewriter.expr(expr));
                }
                for rule in rules {
                    rewriter.slots = rule.slots.len();
                    rewriter.index(&mut rule.clauses);
                    rule.clauses
                        .iter_mut()
                        .map(Clause::expr_mut)
                        .chain([&mut rule.result])
                        .for_each(|expr| rewriter.expr(expr));
                    rewriter.columns_of_rule(rule);
                }
            })
        });
        if rewriter.is_changed { rewritten } else { self.clone() }
    }
}

struct Rewriter<'r> {
    interpreter: Interpreter<'r>,
    /// The size of the frame of what is being rewritten.
    slots: usize,
    is_changed: bool,
}

impl Rewriter<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        if let Node::Fold(FoldOp::Sum, inner) = &expr.node
            && let Some(difference) = self.prefix_sums(inner, expr.span)
        {
            (*expr, self.is_changed) = (difference, true);
            return;
        }
        if let Node::Collect(inner) | Node::Fold(_, inner) = &mut expr.node {
            self.index(&mut inner.clauses);
        }
        expr.children_mut().into_iter().for_each(|child| self.expr(child));
    }

    /// The value of `expr` for each item in a slot, after some `let` clauses, unless one of them fails.
    fn for_each(&mut self, (slot, items): (Slot, &[Value]), lets: &[Clause], expr: &Expr) -> Option<Vec<Value>> {
        let mut frame = vec![Value::Bool(false); self.slots];
        let mut evaluate = |item: &Value| {
            frame[slot] = item.clone();
            for clause in lets {
                frame[clause.slot()?] = self.interpreter.evaluate_in_rules(clause.expr(), &mut frame).ok()?;
            }
            self.interpreter.spend(1).and_then(|()| self.interpreter.evaluate_in_rules(expr, &mut frame)).ok()
        };
        items.iter().map(&mut evaluate).collect()
    }

    /// For `sum(f(x) for x in list[first..last])` and `sum(list[i] for i in first..last)`.
    fn prefix_sums(&mut self, inner: &Comprehension, span: Span) -> Option<Expr> {
        let [Clause::For(slot, items)] = &inner.clauses[..] else { return None };
        let (access, places, terms) = match (&items.node, &inner.item.node) {
            (Node::ListOp(ListOp::Select, operands), _) if inner.item.free_slots().iter().all(|own| own == slot) => {
                (items, &operands[1], None)
            }
            (_, Node::ListOp(ListOp::Index, operands)) if matches!(operands[1].node, Node::Local(own) if own == *slot) => {
                (&inner.item, items, Some(long_list(&operands[0])?.to_vec()))
            }
            _ => return None,
        };
        let (Node::Range(first, last), list) = (&places.node, access.children()[0]) else { return None };
        let items = long_list(list).filter(|_| list.ty == Type::INT_LIST && is_small(first) && is_small(last))?;
        let terms = terms.or_else(|| self.for_each((*slot, items), &[], &inner.item))?;
        let mut sums = vec![Int::ZERO];
        for term in &terms {
            sums.push(&sums[sums.len() - 1] + term.as_int()?);
        }
        let sums = Expr::new(Node::Const(Value::list(sums.into_iter().map(Value::Int))), Type::INT_LIST, span);
        let (first, last, int) = (&**first, &**last, |number: usize| Expr::int(number, span));
        let arith = |op, a: Expr, b: Expr| Expr::new(Node::Arith(op, Box::new(a), Box::new(b)), Type::INT, span);
        let end = arith(ArithOp::Add, last.clone(), int(1));
        let difference = arith(ArithOp::Sub, item(sums.clone(), end, span), item(sums, first.clone(), span));
        // Outside the list, it fails at the same index as the loop would.
        let failing = |index| item(list.clone(), index, access.span);
        let past = failing(arith(ArithOp::Max, first.clone(), int(items.len())));
        let inside = choose(compare(CompareOp::Lt, last.clone(), int(items.len())), difference, past);
        let some = choose(compare(CompareOp::Lt, first.clone(), int(0)), failing(first.clone()), inside);
        Some(choose(compare(CompareOp::Gt, first.clone(), last.clone()), int(0), some))
    }

    /// For `for x in list ... if f(x) == key`, where only `let` clauses about `x` stand between.
    fn index(&mut self, clauses: &mut [Clause]) {
        for at in 0..clauses.len() {
            if let Some(row) = self.matching_items(&clauses[at..]) {
                (*clauses[at].expr_mut(), self.is_changed) = (row, true);
            }
        }
    }

    fn matching_items(&mut self, clauses: &[Clause]) -> Option<Expr> {
        let [Clause::For(slot, list), rest @ ..] = clauses else { return None };
        let (items, mut own) = (long_list(list)?, vec![*slot]);
        let is_own = |expr: &Expr, own: &[Slot]| expr.free_slots().iter().all(|slot| own.contains(slot));
        let lets = rest.iter().take_while(|clause| match clause {
            Clause::Let(slot, value) if is_own(value, &own) => {
                own.push(*slot);
                true
            }
            _ => false,
        });
        let (lets, [Clause::If(test), ..]) = rest.split_at(lets.count()) else { return None };
        let (Node::Compare(CompareOp::Eq, left, right) | Node::Same(left, right)) =
            &conjuncts(Some(test)).first()?.node
        else {
            return None;
        };
        let (of_item, key) = if is_own(left, &own) { (left, right) } else { (right, left) };
        let is_outer = key.free_slots().iter().all(|slot| !own.contains(slot));
        let is_key = is_own(of_item, &own) && is_outer && is_small(key) && !key.ty.holds_positions();
        let keys = is_key.then(|| self.for_each((*slot, items), lets, of_item))??;
        let mut groups = BTreeMap::<Value, Vec<Value>>::new();
        for (key, item) in keys.into_iter().zip(items) {
            groups.entry(Some(key).filter(|key| !matches!(key, Value::Range(_)))?).or_default().push(item.clone());
        }
        let rows = groups.into_iter().map(|(key, group)| (key, Value::list(group))).collect();
        Some(row_of(rows, list.ty.list()?, (**key).clone(), list.span))
    }
}

/// The list that ascending `rows` give for a key, or else the empty one. The key may be evaluated twice.
pub(crate) fn row_of(rows: Vec<(Value, Value)>, rows_type: Type, key: Expr, span: Span) -> Expr {
    let constant = |items: Vec<Value>, ty| Expr::new(Node::Const(Value::list(items)), ty, span);
    let place = |key: &Value| usize::try_from(key.as_int()?).ok().filter(|&place| place < 4 * rows.len() + 64);
    let (mut table, index) = match rows.iter().map(|(key, _)| place(key)).collect::<Option<Vec<usize>>>() {
        Some(places) if key.ty == Type::INT => {
            let mut table = vec![Value::list([]); places.last().map_or(0, |last| last + 1)];
            places.into_iter().zip(rows).for_each(|(place, (_, row))| table[place] = row);
            let (zero, count) = (Expr::int(0, span), Expr::int(table.len(), span));
            let inside =
                Expr::new(Node::Arith(ArithOp::Min, Box::new(key.clone()), Box::new(count.clone())), Type::INT, span);
            (table, choose(compare(CompareOp::Lt, key, zero), count, inside))
        }
        _ => {
            let (keys, table) = rows.into_iter().unzip();
            let keys = constant(keys, key.ty.list().unwrap_or(key.ty));
            (table, Expr::new(Node::Library(LibraryOp::Find, vec![keys, key]), Type::INT, span))
        }
    };
    table.push(Value::list([]));
    item(constant(table, rows_type), index, span)
}

fn long_list(expr: &Expr) -> Option<&[Value]> {
    let Node::Const(value) = &expr.node else { return None };
    value.as_list().filter(|items| items.len() >= SHORTEST)
}

fn is_small(expr: &Expr) -> bool {
    expr.walk().nth(LARGEST_REPEATED).is_none()
}

pub(crate) fn item(list: Expr, index: Expr, span: Span) -> Expr {
    let ty = list.ty.item().expect("it is a list");
    Expr::new(Node::ListOp(ListOp::Index, vec![list, index]), ty, span)
}

pub(crate) fn compare(op: CompareOp, left: Expr, right: Expr) -> Expr {
    let span = left.span;
    Expr::new(Node::Compare(op, Box::new(left), Box::new(right)), Type::BOOL, span)
}

pub(crate) fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    let (ty, span) = (then.ty, condition.span);
    Expr::new(Node::If(Box::new(condition), Box::new(then), Box::new(otherwise)), ty, span)
}
