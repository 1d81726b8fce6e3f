//! Recognising the rules that rewrite one place of a text or grid, with constant patterns.

use grundy_rules::ir::{Clause, Expr, LibraryOp, ListOp, Node};
use grundy_rules::{Grid, Piece, Rule, Value};

/// A rectangle of letters, and what replaces it. Every letter stands for itself. In a text the two are single rows,
/// and may differ in length.
pub(super) type Rewrite = [Grid; 2];

/// The rewrites whose every place gives the moves of a rule, whose kind has one field.
pub(super) fn rewrites_of(rule: &Rule) -> Option<Vec<Rewrite>> {
    let Node::Part(kind, fields) = &rule.result.node else { return None };
    let found =
        if rule.patterns.is_empty() { of_loop(rule, fields.first()?) } else { of_pattern(rule, fields.first()?) };
    found.filter(|all| *kind == rule.kind && all.iter().all(|[from, _]| !from.cells.is_empty()))
}

/// `k(a + "from" + b) -> k(a + "to" + b)`.
fn of_pattern(rule: &Rule, result: &Expr) -> Option<Vec<Rewrite>> {
    let pattern = rule.patterns.first().filter(|pattern| pattern.clauses == (0..rule.clauses.len()))?;
    let [Piece::Stretch(before), from @ .., Piece::Stretch(after)] = &pattern.pieces[..] else { return None };
    let (mut pending, mut joined) = (vec![result], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.node {
            Node::ListOp(ListOp::Join, operands) => pending.extend(operands.iter().rev()),
            node => joined.push(node),
        }
    }
    let [Node::Local(first), to @ .., Node::Local(last)] = &joined[..] else { return None };
    let from = row(from.iter().map(|piece| if let Piece::Literal(text) = piece { Some(text) } else { None }))?;
    let to = row(to.iter().map(|node| constant(node)))?;
    ((first, last) == (before, after)).then(|| vec![[from, to]])
}

/// `k(g) -> k(h) for h in rewrites(g, from, to)`, or the same with `rotated_rewrites`.
fn of_loop(rule: &Rule, result: &Expr) -> Option<Vec<Rewrite>> {
    let ([Clause::For(slot, items)], Node::Local(used)) = (&rule.clauses[..], &result.node) else { return None };
    let items = if let Node::ListOp(ListOp::Distinct, inner) = &items.node { &inner[0] } else { items };
    let Node::Library(op @ (LibraryOp::Rewrites | LibraryOp::RotatedRewrites), arguments) = &items.node else {
        return None;
    };
    let (from, mut to) = (Grid::of(constant(&arguments[1].node)?), Grid::of(constant(&arguments[2].node)?));
    let is_local = (from.height, from.width) == (to.height, to.width) && !from.cells.contains(&Grid::ANY);
    to.cells.iter_mut().zip(&from.cells).filter(|(new, _)| **new == Grid::ANY).for_each(|(new, old)| *new = *old);
    (is_local && slot == used && matches!(arguments[0].node, Node::Local(0)))
        .then(|| Grid::turns_of([from, to], *op == LibraryOp::RotatedRewrites))
}

fn constant(node: &Node) -> Option<&Value> {
    if let Node::Const(value) = node { Some(value) } else { None }
}

fn row<'v>(texts: impl Iterator<Item = Option<&'v Value>>) -> Option<Grid> {
    let cells = texts.map(|text| text?.as_text()).collect::<Option<Vec<_>>>()?.concat();
    Some(Grid { height: 1, width: cells.len(), cells })
}
