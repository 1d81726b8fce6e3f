//! The game whose one part is a whole sum of heaps, for conventions under which values do not add.

use grundy_core::{Int, Span, with_deep_stack};

use crate::factor::{renumber, renumber_clauses};
use crate::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, ListOp, Node, Slot};
use crate::{FieldType, Kind, Rule, Rules, Suffix, Type, Value, spare_name};

impl Rules {
    /// The game in which a bag of numbers stands for the sum of the parts that have those fields, if there is one kind
    /// and it has one number. [Params that are fields](Rules::variables) stay fields.
    ///
    /// ```
    /// use grundy_rules::{FieldType, Rules};
    ///
    /// let sums = Rules::from_text("misere; heap(n) -> heap(m) for m in 0..<n")?.with_sums_as_bags().unwrap();
    /// assert_eq!(sums.kinds()[0].fields[0].1, FieldType::Bag);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn with_sums_as_bags(&self) -> Option<Rules> {
        let [kind] = self.kinds() else { return None };
        if !kind.is_numeric() || kind.fields.len() != 1 + self.variables().len() {
            return None;
        }
        with_deep_stack(|| {
            let all = self.rules().iter().map(|rule| in_a_bag(rule, kind.fields.len())).collect::<Option<Vec<_>>>()?;
            let is_used = |name: &str| self.params().iter().any(|param| param.name == name);
            let name = spare_name("xs", Suffix::Underscores, is_used);
            Some(self.edited(|kinds, rules| {
                as_a_bag(&mut kinds[0], name);
                rules.clone_from_slice(&all);
            }))
        })
    }
}

fn bag() -> Expr {
    Expr::local(0, Type::INT_LIST, Span::default())
}

fn list(node: Node) -> Expr {
    Expr::new(node, Type::INT_LIST, Span::default())
}

fn as_a_bag(kind: &mut Kind, name: String) {
    let item = kind.condition_slots.max(kind.fields.len());
    let folded = |op: FoldOp, mut each: Expr| {
        renumber(&mut each, &|slot| if slot == 0 { item } else { slot });
        let (ty, span) = (each.ty, each.span);
        Expr::new(
            Node::Fold(op, Comprehension { clauses: vec![Clause::For(item, bag())], item: each }.into()),
            ty,
            span,
        )
    };
    kind.condition = kind.condition.take().map(|condition| folded(FoldOp::All, condition));
    kind.payoff = kind.payoff.take().map(|payoff| folded(FoldOp::Sum, payoff));
    (kind.fields[0], kind.condition_slots) = ((name, FieldType::Bag), item + 1);
}

/// The rule that moves any one item.
fn in_a_bag(own: &Rule, fields: usize) -> Option<Rule> {
    let (mut rule, span, item, place) = (own.clone(), own.span, own.slots.len(), own.slots.len() + 1);
    let new_slot = |slot: Slot| if slot == 0 { item } else { slot };
    renumber_clauses(&mut rule.clauses, &new_slot);
    renumber(&mut rule.result, &new_slot);
    let name = std::mem::replace(&mut rule.slots[0], "_".to_owned());
    rule.slots.extend([name, "_".to_owned()]);
    let int = |node: Node| Expr::new(node, Type::INT, span);
    let last =
        int(Node::Arith(ArithOp::Sub, int(Node::ListOp(ListOp::Len, vec![bag()])).into(), Expr::int(1, span).into()));
    let at = || vec![bag(), Expr::local(place, Type::INT, span)];
    let choice = [
        Clause::For(place, list(Node::Range(Expr::int(0, span).into(), last.into()))),
        Clause::Let(item, int(Node::ListOp(ListOp::Index, at()))),
    ];
    rule.clauses.splice(..0, choice);
    let variables = Vec::from_iter((1..fields).map(|slot| Expr::local(slot, Type::INT, span)));
    rule.result = replacing(&rule.result, &list(Node::ListOp(ListOp::Drop, at())), &variables)?;
    Some(rule)
}

/// A result as the bag that it leaves beside `rest`.
fn replacing(result: &Expr, rest: &Expr, variables: &[Expr]) -> Option<Expr> {
    let node = match &result.node {
        Node::Const(Value::Ending(_)) => return Some(result.clone()),
        Node::If(test, then, otherwise) => Node::If(
            test.clone(),
            replacing(then, rest, variables)?.into(),
            replacing(otherwise, rest, variables)?.into(),
        ),
        _ => {
            let all = list(Node::ListOp(ListOp::Join, vec![rest.clone(), fields_of(result)?]));
            Node::Part(0, [&[all], variables].concat())
        }
    };
    Some(Expr::new(node, result.ty, result.span))
}

/// The first field of each part of a position, as a list. With no copies a part still has to exist, which a list
/// cannot say, so a count must be a positive constant.
pub fn fields_of(position: &Expr) -> Option<Expr> {
    Some(list(match &position.node {
        Node::Nothing => Node::List(Vec::new()),
        Node::Part(_, fields) => Node::List(vec![fields.first()?.clone()]),
        Node::Plus(a, b) => Node::ListOp(ListOp::Join, vec![fields_of(a)?, fields_of(b)?]),
        Node::If(test, a, b) => Node::If(test.clone(), fields_of(a)?.into(), fields_of(b)?.into()),
        Node::Let { slot, value, body } => {
            Node::Let { slot: *slot, value: value.clone(), body: fields_of(body)?.into() }
        }
        Node::Copies(count, part) if let Node::Part(_, fields) = &part.node => {
            let count = count.as_int().filter(|count| (Int::ONE..=Int::from(16)).contains(count))?;
            Node::List(vec![fields.first()?.clone(); count.try_into().ok()?])
        }
        Node::Fold(FoldOp::Gather, inner) if let Node::Part(_, fields) = &inner.item.node => {
            Node::Collect(Comprehension { clauses: inner.clauses.clone(), item: fields.first()?.clone() }.into())
        }
        _ => return None,
    }))
}
