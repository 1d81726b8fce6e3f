//! The winning moves of one heap as a loop of plain arithmetic, which can be counted without being run.
//!
//! Under a period the rules amount to a code, so a move leaves at most three heaps that can move. Each class of heaps
//! gets a digit in base 4, and the digits of what a move leaves then add up to a number that says which classes it has.

use grundy_core::{Int, Span};
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Comprehension, Expr, FoldOp, ListOp, Node, Slot};
use grundy_rules::{Question, Rule, Rules, Type, Value};
use grundy_values::misere::{Class, Quotient};

/// With more classes of heaps, the list of winning numbers is too long.
const MOST_CLASSES: usize = 100;

/// The numbers that stand for heaps and for what a move leaves.
pub(super) struct Weights {
    /// A multiple of the period that is no less than the preperiod.
    span: usize,
    /// The weights of the heaps below twice the span.
    of_heaps: Value,
    /// The weight of a part with a negative size, which is above that of every move.
    of_no_heap: Int,
    /// The class of each total weight.
    totals: Vec<(Int, Class)>,
}

impl Weights {
    /// `most_parts` is the most heaps that a move of the code leaves.
    pub fn new(quotient: &Quotient, most_parts: usize) -> Option<Weights> {
        let (preperiod, length) = quotient.period()?;
        let span = preperiod.max(1).next_multiple_of(length);
        let mut classes = [&[0], quotient.heaps()].concat();
        classes.sort_unstable();
        classes.dedup();
        let weight = |index: usize| if index == 0 { Int::ZERO } else { Int::ONE << (2 * index) };
        let of_heap = |heap| Some(Value::Int(weight(classes.binary_search(&quotient.of_small_heap(heap)?).ok()?)));
        let of_heaps = Value::list((0..2 * span).map(of_heap).collect::<Option<Vec<_>>>()?);
        let count = Some(classes.len()).filter(|&count| count <= MOST_CLASSES)?;
        let triples = (0..count).flat_map(|a| (0..=a).flat_map(move |b| (0..=b).map(move |c| [a, b, c])));
        let triples = triples.filter(|three| three.iter().filter(|&&index| index > 0).count() <= most_parts);
        let total = |three: [usize; 3]| {
            let class = three.iter().fold(0, |class, &index| quotient.monoid().times(class, classes[index]));
            (three.into_iter().map(weight).sum(), class)
        };
        Some(Weights { span, of_heaps, of_no_heap: weight(count), totals: triples.map(total).collect() })
    }

    /// The condition that a rule's result exists and is of a class that `wins`. It names sizes by the slot after the
    /// rule's own. `None` is a result of a form that has no weight.
    pub fn condition(&self, rule: &Rule, wins: impl Fn(Class) -> bool) -> Option<Expr> {
        let winning = self.totals.iter().filter(|(_, class)| wins(*class)).map(|(total, _)| Value::Int(total.clone()));
        let winning = typed(Node::Const(Value::list(winning)), Type::INT_LIST);
        Some(typed(Node::In(self.of(&rule.result, rule.slots.len())?.into(), winning.into()), Type::BOOL))
    }

    fn of(&self, position: &Expr, slot: Slot) -> Option<Expr> {
        let of = |inner: &Expr| self.of(inner, slot);
        Some(match &position.node {
            Node::Nothing => int(0),
            Node::Plus(left, right) => arith(ArithOp::Add, of(left)?, of(right)?),
            Node::Copies(copies, inner) => {
                arith(ArithOp::Mul, int(copies.as_int().filter(|it| !it.is_zero())?.clone()), of(inner)?)
            }
            Node::If(test, then, otherwise) => number(Node::If(test.clone(), of(then)?.into(), of(otherwise)?.into())),
            Node::Let { slot, value, body } => {
                number(Node::Let { slot: *slot, value: value.clone(), body: of(body)?.into() })
            }
            Node::Part(_, fields) if fields.len() == 1 => {
                let compared =
                    |op, to: usize| Box::new(typed(Node::Compare(op, local(slot).into(), int(to).into()), Type::BOOL));
                let half = number(Node::If(compared(CompareOp::Lt, self.span), int(0).into(), int(self.span).into()));
                let index = arith(ArithOp::Add, arith(ArithOp::Mod, local(slot), int(self.span)), half);
                let list = typed(Node::Const(self.of_heaps.clone()), Type::INT_LIST);
                let weight = number(Node::ListOp(ListOp::Index, vec![list, index]));
                let body =
                    number(Node::If(compared(CompareOp::Lt, 0), int(self.of_no_heap.clone()).into(), weight.into()));
                number(Node::Let { slot, value: fields[0].clone().into(), body: body.into() })
            }
            _ => return None,
        })
    }
}

/// How many ways through some clauses of a rule meet a condition.
pub(super) fn count(clauses: impl IntoIterator<Item = Clause>, condition: &Expr, span: Span) -> Expr {
    fold(FoldOp::Count, clauses.into_iter().chain([Clause::If(condition.clone())]).collect(), int(1), span)
}

/// A number that is 0 exactly when the `counts` of the rules, which read the size in slot 0, add up to `total` at each
/// of `sizes`, from the first to that of index `last`. It is the sum of the squared differences.
pub(super) fn deviation(counts: Vec<Expr>, total: &Line, sizes: &Line, last: Int, slot: Slot) -> Expr {
    let along = |line: &Line| {
        arith(ArithOp::Add, int(line.start.clone()), arith(ArithOp::Mul, local(slot), int(line.rise.clone())))
    };
    let indices = typed(Node::Range(int(0).into(), int(last).into()), Type::INT_LIST);
    let difference = counts.into_iter().fold(along(total), |rest, count| arith(ArithOp::Sub, rest, count));
    let clauses = vec![Clause::For(slot, indices), Clause::Let(0, along(sizes))];
    fold(FoldOp::Sum, clauses, arith(ArithOp::Pow, difference, int(2)), Span::default())
}

/// Numbers that rise evenly.
pub(super) struct Line {
    pub start: Int,
    pub rise: Int,
}

/// The first slot that no rule or [condition](Weights::condition) uses.
pub(super) fn spare_slot(rules: &Rules) -> Slot {
    rules.rules().iter().map(|rule| rule.slots.len()).max().unwrap_or(0) + 1
}

pub(super) fn question(rules: &Rules, expr: Expr) -> Question {
    let slots = (0..spare_slot(rules) + 1).map(|slot| format!("x{slot}")).collect();
    Question { source: rules.source().clone(), slots, free: 0, expr }
}

pub(super) fn typed(node: Node, ty: Type) -> Expr {
    Expr::new(node, ty, Span::default())
}

pub(super) fn int(value: impl Into<Int>) -> Expr {
    Expr::int(value, Span::default())
}

fn number(node: Node) -> Expr {
    typed(node, Type::INT)
}

fn local(slot: Slot) -> Expr {
    number(Node::Local(slot))
}

fn arith(op: ArithOp, left: Expr, right: Expr) -> Expr {
    number(Node::Arith(op, left.into(), right.into()))
}

fn fold(op: FoldOp, clauses: Vec<Clause>, item: Expr, span: Span) -> Expr {
    Expr::new(Node::Fold(op, Comprehension { clauses, item }.into()), Type::INT, span)
}
