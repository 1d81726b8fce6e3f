//! The numbers that the formula of a pick may be made of.

use grundy_kernel::{GeneralLaw, Gives};
use grundy_rules::ir::{ArithOp, Clause, Expr, FoldOp, Node as Op, UnaryOp};
use grundy_rules::{Type, quoted};

use super::tree::Tree;
use crate::text::{Level, Text};

/// The numbers within a law that depend only on the fields, and whether each is a xor of many.
fn numbers_of(law: &GeneralLaw, mover: usize) -> Vec<(Text, bool)> {
    let (body, fields) = (&law.bodies()[mover], law.family().names().len());
    let is_wanted = |expr: &&Expr| {
        let is_plain = matches!(expr.node, Op::Const(_) | Op::Local(_) | Op::AsInt(_));
        expr.ty == Type::INT && !is_plain && expr.free_slots().iter().all(|&slot| slot < fields)
    };
    let text = |expr: &Expr| {
        let (text, is_a_call) =
            (body.source.slice(expr.span), matches!(expr.node, Op::Fold(..) | Op::ListOp(..) | Op::Unary(..)));
        (
            if is_a_call && !text.starts_with('-') { Text::atom(text) } else { Text::quoted(text) },
            matches!(expr.node, Op::Fold(FoldOp::Xor, _)),
        )
    };
    body.expr.walk().filter(is_wanted).map(text).take(16).collect()
}

/// For a xor over places, the item that has the top bit of the change, and what it has to become. An earlier loop may
/// have to take the second.
fn top_item(xor: &str, target: Option<&Text>, name: &str) -> Option<[Text; 2]> {
    let items = xor.strip_prefix("xor(")?.strip_suffix(')').filter(|items| items.contains(" in 0.."))?;
    let change = target.into_iter().fold(Text::atom(xor), |all, it| all.infix("^", it)).at(Level::Atom);
    let top = format!("max({name} for {name} in [{items}] if ({change} ^ {name}) < {name})");
    Some([format!("({change} ^ {top})"), top].map(Text::atom))
}

/// What one item brings to a xor of some function of the items of a list.
fn share(xor: &Text, item: &Text) -> Option<Text> {
    let text = xor.to_string();
    let (each, list) = text.strip_suffix(')')?.rsplit_once(" in ")?;
    list.chars().all(char::is_alphanumeric).then(|| Text::atom(format!("{each} in [{item}])")))
}

/// Numbers that undo a part of a law, with their costs. `target` names the value that a move is to have, if any.
fn inverses(law: &GeneralLaw, mover: usize, target: Option<&Text>) -> Vec<(Text, u32)> {
    let (family, body, mut all) = (law.family(), &law.bodies()[mover], Vec::new());
    let text = |expr: &Expr| Text::quoted(body.source.slice(expr.span));
    if let (Op::Arith(ArithOp::Div, dividend, divisor), Some(target)) = (&body.expr.node, target) {
        all.push((text(dividend).infix("-", &target.infix("*", &text(divisor))), 1));
    }
    for expr in body.expr.walk().filter(|it| it.free_slots().iter().all(|&slot| slot < family.names().len())) {
        match &expr.node {
            Op::Unary(UnaryOp::Popcount | UnaryOp::Lowbit | UnaryOp::BitLength, number) => {
                all.push((Text::atom(format!("(2 ** (bit_length({}) - 1))", text(number))), 2));
            }
            Op::Fold(FoldOp::Xor, _) => {
                let both = top_item(body.source.slice(expr.span), target, &family.spare_name("top"));
                all.extend(both.into_iter().flatten().map(|it| (it, 2)));
            }
            _ => {}
        }
    }
    all
}

/// The places of a list's extremes, of its first positive item, and of a repeat or a gap in it.
pub(super) fn landmarks(law: &GeneralLaw) -> Vec<(Text, u32)> {
    let (family, mut all) = (law.family(), Vec::new());
    let i = family.spare_name("at");
    for (xs, _) in family.fields().filter(|(_, field)| field.ty() == Type::INT_LIST) {
        let ways = [
            (0, format!("== max({xs})")),
            (0, format!("== min({xs})")),
            (0, "> 0".to_owned()),
            (1, format!("== {xs}[{i} - 1]")),
            (1, format!("> {xs}[{i} - 1] + 1")),
        ];
        let place = |(low, test)| Text::atom(format!("min({i} for {i} in {low}..<len({xs}) if {xs}[{i}] {test})"));
        all.extend(ways.map(|way| (place(way), 2)));
    }
    all
}

/// What picks may read among the clauses before `end`, with a cost for each. `index` may be a place in a list.
pub(super) fn columns(
    law: &GeneralLaw,
    mover: usize,
    tree: &Tree<'_>,
    end: usize,
    index: &[&str],
    letters: &[char],
) -> Vec<(Text, u32)> {
    let (family, rule, mut all, mut own) = (law.family(), tree.rule, Vec::new(), Vec::new());
    let names = family.names_in(rule);
    let is_known =
        |slot: usize| slot < family.names().len() || rule.clauses[..end].iter().any(|it| it.slot() == Some(slot));
    for (name, ty, slot) in names.iter().filter(|it| is_known(it.2)) {
        let (name, is_a_field) = (Text::atom(name), *slot < family.names().len());
        let mut items = vec![name.clone()];
        if *ty != Type::INT {
            all.push((name.length(), 2 - u32::from(is_a_field)));
            items.extend(index.iter().filter(|_| is_a_field).map(|it| name.item(&Text::atom(*it))));
            items.drain(..usize::from(*ty != Type::TEXT || is_a_field));
        }
        for item in items {
            match *ty {
                Type::TEXT => {
                    all.extend(
                        letters.iter().take(4).map(|it| (item.infix("==", &Text::atom(quoted(&it.to_string()))), 1)),
                    );
                    all.push((Text::call("ord", &[&item]), 2));
                }
                _ if is_a_field && *ty == Type::INT => all.push((item, 1)),
                _ => own.push(item),
            }
        }
    }
    all.extend(own.iter().map(|it| (it.clone(), 1)));
    all.extend(index.iter().map(|it| (Text::atom(*it), 1)));
    let target = Text::atom(&names[names.len() - 2].0);
    let is_of_values = law.gives() == Gives::Value;
    all.extend(is_of_values.then(|| (target.clone(), 1)));
    all.extend(inverses(law, mover, is_of_values.then_some(&target)));
    for (number, is_a_xor) in numbers_of(law, mover) {
        let changes = [(number.clone(), 1), (number.with("^", 1), 2), (number.infix("^", &target), 1)];
        for (item, (change, cost)) in
            own.iter().flat_map(|item| changes.iter().take(2 + usize::from(is_of_values)).map(move |it| (item, it)))
        {
            all.extend(is_a_xor.then(|| (change.infix("^", item), *cost)));
        }
        let mapped =
            if is_a_xor { Vec::from_iter(own.iter().filter_map(|item| share(&number, item))) } else { Vec::new() };
        for share in mapped {
            let changed = if is_of_values { &changes[2].0 } else { &number }.infix("^", &share);
            all.extend([(changed.infix("<", &share), 0), (share.infix("-", &changed), 1)]);
        }
        // A xor of many is undone in an item that has its highest bit.
        all.extend(own.iter().filter(|_| is_a_xor).map(|item| {
            let change = if is_of_values { &changes[2].0 } else { &number };
            (change.infix("^", item).infix("<", item), 0)
        }));
        all.extend(index.iter().filter(|_| is_a_xor).map(|it| Text::atom(*it)).flat_map(|place| {
            let changed = number.infix("^", &place);
            [(changed.infix("<", &place), 0), (changed, 1)]
        }));
        all.push((number, 1));
    }
    all
}

/// Whether the clauses after a loop search a list in a way that depends on its item. The prover then can
/// seldom search the loop, though it can judge an item that is named.
pub(super) fn has_a_nested_choice(clauses: &[Clause]) -> bool {
    let slots = Vec::from_iter(clauses.iter().filter_map(Clause::slot));
    let is_a_search = |expr: &Expr| match &expr.node {
        Op::Fold(FoldOp::Min | FoldOp::Max | FoldOp::Any | FoldOp::All, _) => true,
        Op::In(_, list) => !matches!(list.node, Op::Const(_) | Op::List(_) | Op::Range(..)),
        _ => false,
    };
    let tests = clauses.iter().filter(|it| matches!(it, Clause::If(_))).flat_map(|it| it.expr().walk());
    tests.filter(|it| is_a_search(it)).any(|it| slots.iter().any(|&slot| it.uses(slot)))
}
