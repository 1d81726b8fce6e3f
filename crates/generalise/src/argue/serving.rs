//! Moves that are named by what they achieve, for which the prover itself has to find a formula.

use grundy_core::Source;
use grundy_kernel::{GeneralLaw, Gives, Pick, PlannedMove};
use grundy_rules::Rule;
use grundy_rules::ir::{Clause, Expr, Node, Slot};

/// The text of an expression, with other words for its free names.
fn reworded(expr: &Expr, source: &Source, words: impl Fn(Slot) -> Option<String>) -> Option<String> {
    // A param that has become a field has no text of its own.
    if let Node::Local(slot) = expr.node {
        return words(slot);
    }
    let free = expr.free_slots();
    let name =
        |it: &Expr| if let Node::Local(slot) = it.node { Some((it.span.start, it.span.end, slot)) } else { None };
    let mut names = Vec::from_iter(expr.walk().filter_map(name).filter(|it| free.contains(&it.2)));
    names.sort_unstable();
    names.dedup();
    let (mut text, mut at) = (String::new(), expr.span.start);
    for (start, end, slot) in names {
        text += source.text().get(at as usize..start as usize)?;
        text += &words(slot)?;
        at = end;
    }
    Some(format!("({text}{})", source.text().get(at as usize..expr.span.end as usize)?))
}

/// The condition under which a move by a rule keeps the law's promise, or a number that is then greatest.
fn aim(law: &GeneralLaw, rule: &Rule, mover: usize) -> Option<String> {
    let (family, rules) = (law.family(), law.family().rules());
    let (Node::Part(_, fields), None, None) = (&rule.result.node, rule.gain, rule.again) else { return None };
    let (names, body) = (family.names_in(rule), &law.bodies()[rules.convention().next_mover(mover, false)]);
    let name = |slot: Slot| Some(names.iter().find(|it| it.2 == slot)?.0.clone());
    let field = |slot: Slot| {
        let text = reworded(fields.get(slot)?, rules.source(), name)?;
        Some(if family.fields().nth(slot)?.1.bags() == 0 { text } else { format!("sorted({text})") })
    };
    let after = reworded(&body.expr, &body.source, field)?;
    Some(match law.gives() {
        Gives::Value => format!("{after} == {}", name(rule.slots.len())?),
        Gives::Outcome => after,
        Gives::Result => format!("-{after}"),
    })
}

/// For each player and each rule with one loop, the move that serves best.
pub(super) fn moves(law: &GeneralLaw) -> Vec<PlannedMove> {
    let (family, mut all) = (law.family(), Vec::new());
    for mover in 0..family.movers() {
        for &index in &family.kind().rules {
            let rule = &family.rules().rules()[index];
            let picks = match rule.clauses.iter().filter(|it| matches!(it, Clause::For(..))).count() {
                _ if rule.player.is_some_and(|player| player != mover) => None,
                0 => Some(Vec::new()),
                1 => aim(law, rule, mover).map(|aim| vec![Pick::Greatest(aim)]),
                _ => None,
            };
            all.extend(picks.map(|picks| PlannedMove { mover, rule: index, picks }));
        }
    }
    all
}
