//! Lists and texts in which a move removes an item of its maker with all on one side of it.
//!
//! If no item belongs to both players, such a part is a number with the items as its sign expansion: they count 1 each up
//! to the first change of owner, and from there 1/2, 1/4 and so on. See Conway, *On Numbers and Games*, chapters 3 and 8.

use dashu_int::UBig;
use grundy_core::{Int, Meter, Result};
use grundy_rules::ir::{ArithOp, Clause, Expr, KindId, ListOp, Node, Slot};
use grundy_rules::{Interpreter, Part, Piece, Rule, Rules, Value};
use grundy_values::Dyadic;
use rustc_hash::FxHashMap;

use crate::proved::Proved;

/// The statement that the one field of a kind is the sign expansion of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stalk {
    /// Whether the item that a move always leaves, or else removes last, is the last and not the first.
    pub is_reversed: bool,
}

impl Stalk {
    /// The value that it gives a part; `None` if both players may remove some item. An item belongs to whoever has a
    /// move where it stands alone, and one that belongs to neither counts for nothing.
    pub fn at(self, part: &Part, interpreter: &mut Interpreter<'_>, meter: &mut Meter) -> Result<Option<Dyadic>> {
        let mut has_moves = |alone: Value| -> Result<[bool; 2]> {
            let alone = Part { kind: part.kind, fields: vec![alone] };
            let [left, right] = [0, 1].map(|mover| interpreter.plies(&alone, mover, false, |_| Ok(true)));
            Ok([left?, right?])
        };
        let mut owners = match &part.fields[..] {
            [Value::Text(letters)] => owners(letters, |&letter| has_moves(Value::text([letter]))),
            [Value::List(items)] => owners(items, |item| has_moves(Value::list([item.clone()]))),
            _ => return Ok(None),
        }?;
        meter.add(20 + owners.len() as u64)?;
        owners.retain(|own| *own != [false, false]);
        if self.is_reversed {
            owners.reverse();
        }
        Ok((!owners.contains(&[true, true])).then(|| sign_expansion(&Vec::from_iter(owners.iter().map(|own| own[0])))))
    }
}

fn owners<T: Eq + std::hash::Hash>(items: &[T], mut of: impl FnMut(&T) -> Result<[bool; 2]>) -> Result<Vec<[bool; 2]>> {
    let mut known = FxHashMap::default();
    let owner = |item| match known.get(item) {
        Some(&owner) => Ok(owner),
        None => of(item).inspect(|&owner| _ = known.insert(item, owner)),
    };
    items.iter().map(owner).collect()
}

fn sign_expansion(are_plus: &[bool]) -> Dyadic {
    let (whole, rest) = are_plus.split_at(are_plus.iter().take_while(|&&sign| sign == are_plus[0]).count());
    let mut pluses = UBig::ZERO;
    rest.iter().enumerate().filter(|it| *it.1).for_each(|(at, _)| pluses.set_bit(rest.len() - 1 - at));
    let whole = Int::from(whole.len()) * if whole.first() == Some(&true) { 1 } else { -1 };
    // The halves would add up to 1 - 2^-n if all were minus, and each plus turns its own around.
    Dyadic::new(((whole - 1u8) << rest.len()) + 1u8 + (Int::from(pluses) << 1), rest.len())
}

impl Proved<Stalk> {
    /// The statement, if every rule of the kind picks any place, looks at nothing but the item there, and keeps what lies
    /// on one and the same side of it.
    pub fn stalk(rules: &Rules, kind: KindId) -> Option<Self> {
        let (declared, _) = (&rules.kinds()[kind], rules.convention().partizan()?);
        let [(_, field)] = declared.fields[..] else { return None };
        let mut sides = rules.rules_of(kind).map(|rule| by_pattern(rule).or_else(|| by_index(rule)));
        let is_reversed = sides.next()??;
        let applies =
            sides.all(|own| own == Some(is_reversed)) && declared.condition.is_none() && field.bags() & 1 == 0;
        let method = "Conway's theorem on sign expansions".to_owned();
        applies.then(|| Proved::new(rules, Stalk { is_reversed }, method, Vec::new()))
    }
}

/// The one field of the part that a rule leaves, if that is of its own kind.
fn kept(rule: &Rule) -> Option<&Expr> {
    if let Node::Part(kind, fields) = &rule.result.node { fields.first().filter(|_| *kind == rule.kind) } else { None }
}

fn is_slot(expr: &Expr, slot: Slot) -> bool {
    matches!(expr.node, Node::Local(own) if own == slot)
}

/// For `p(a + [x] + b) -> p(a)` and `p(a + [x] + b) -> p(b)`, whether it is the second.
fn by_pattern(rule: &Rule) -> Option<bool> {
    let [pattern] = &rule.patterns[..] else { return None };
    let [Piece::Stretch(before), item @ (Piece::Item(_) | Piece::Literal(_)), Piece::Stretch(after)] =
        &pattern.pieces[..]
    else {
        return None;
    };
    let of_the_match = rule.clauses[pattern.clauses.clone()].iter().filter_map(Clause::slot).chain([0]);
    let hidden = Vec::from_iter(of_the_match.filter(|&slot| *item != Piece::Item(slot)));
    let others = rule.clauses[..pattern.clauses.start].iter().chain(&rule.clauses[pattern.clauses.end..]);
    let sees_only_the_item = others.map(Clause::expr).all(|expr| hidden.iter().all(|&slot| !expr.uses(slot)));
    let kept = kept(rule).filter(|_| sees_only_the_item)?;
    [*before, *after].iter().position(|&slot| is_slot(kept, slot)).map(|side| side == 1)
}

/// For `p(s) -> p(s[..<i]) for i in 0..<len(s)`, with further clauses that read `s` and `i` only as `s[i]`.
fn by_index(rule: &Rule) -> Option<bool> {
    let (Clause::For(place, places), others) = rule.clauses.split_first()? else { return None };
    let is_up_to = |range: &Expr, is_the_end: &dyn Fn(&Expr) -> bool| match &range.node {
        Node::Range(first, last) if let Node::Arith(ArithOp::Sub, end, one) = &last.node => {
            first.as_int().is_some_and(Int::is_zero) && one.as_int().is_some_and(Int::is_one) && is_the_end(end)
        }
        _ => false,
    };
    let is_the_length = |end: &Expr| matches!(&end.node, Node::ListOp(ListOp::Len, of) if is_slot(&of[0], 0));
    let is_the_item = |expr: &&Expr| matches!(&expr.node, Node::ListOp(ListOp::Index, of) if is_slot(&of[0], 0) && is_slot(&of[1], *place));
    let nodes = || others.iter().flat_map(|clause| clause.expr().walk());
    let reads = nodes().filter(|expr| is_slot(expr, 0) || is_slot(expr, *place)).count();
    let Node::ListOp(ListOp::Select, of) = &kept(rule)?.node else { return None };
    let keeps_the_start = is_slot(&of[0], 0) && is_up_to(&of[1], &|end| is_slot(end, *place));
    (keeps_the_start && is_up_to(places, &is_the_length) && reads == 2 * nodes().filter(is_the_item).count())
        .then_some(false)
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;
    use grundy_rules::{Oracle, Reference};

    use super::*;

    fn rules(moves: &str) -> Rules {
        Rules::from_text(&format!("players l, r; position p(s: text); {moves}")).unwrap()
    }

    #[test]
    fn the_theorem_gives_the_values_of_the_definition() {
        let (budget, mut rng) = (&Budget::unlimited(), fastrand::Rng::with_seed(1));
        for moves in [
            "l: p(a + 'L' + b) -> p(a); r: p(a + 'R' + b) -> p(a)",
            "l: p(a + 'L' + b) -> p(b); r: p(a + 'R' + b) -> p(b); p(a + 'G' + b) -> p(b)",
            "p(a + [x] + b) -> p(a) if (x == 'L') == (mover == l)",
            "p(s) -> p(s[..<i]) for i in 0..<len(s) if s[i] == 'LR'[mover]",
        ] {
            let rules = rules(moves);
            let (stalk, partizan) = (Proved::stalk(&rules, 0).expect(moves), rules.convention().partizan().unwrap());
            let (mut reference, interpreter) = (Reference::new(&rules, budget), &mut Interpreter::new(&rules, budget));
            for length in (0..200).map(|round| round % 12) {
                let text =
                    Vec::from_iter((0..length).map(|_| ['L', 'L', 'L', 'R', 'R', 'R', '.', 'G'][rng.usize(..8)]));
                let part = Part { kind: 0, fields: vec![Value::text(text.iter().copied())] };
                match stalk.at(&part, interpreter, &mut budget.meter()).unwrap() {
                    Some(number) => assert_eq!(reference.canonical_form(partizan, &part.into()), Ok(number.into())),
                    None => assert!(text.contains(&'G') && moves.contains('G')),
                }
            }
        }
    }

    #[test]
    fn other_moves_are_no_stalk() {
        for moves in [
            "l: p(a + 'L' + b) -> p(a); r: p(a + 'R' + b) -> p(b)",
            "p(a + 'L' + b) -> p(a + b)",
            "p(a + 'LL' + b) -> p(a)",
            "p(a + [x] + b) -> p(a) if len(b) < 30",
            "p(a + [x] + b) -> p(a) + p(b)",
            "p(s) -> p(s[..<i]) for i in 0..<len(s) if s[i] == s[0]",
            "p(s) -> p(s[..<i]) for i in 0..<len(s) if i != 40",
            "p(s) -> p(s[..<i]) for i in 1..<len(s)",
            "misere; p(a + 'L' + b) -> p(a)",
        ] {
            assert!(Proved::stalk(&rules(moves), 0).is_none(), "{moves}");
        }
    }
}
