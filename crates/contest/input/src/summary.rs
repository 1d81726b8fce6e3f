//! A problem's input in one line, for the hints of errors.

use grundy_rules::Problem;
use grundy_rules::format::{Cases, Item, Size};
use grundy_rules::ir::Expr;

pub(crate) fn summary(problem: &Problem) -> String {
    let (format, text) = (&problem.format, |expr: &Expr| problem.own.source().slice(expr.span));
    let item = |item: &Item| {
        item.sizes.iter().fold(format.slots[item.slot].clone(), |name, size| match size {
            Size::Exact(size) => format!("{name}[{}]", text(size)),
            Size::Between(..) => format!("{name}[..]"),
        })
    };
    let line = |line: &Vec<Item>| format!("`{}`", Vec::from_iter(line.iter().map(item)).join(" "));
    let lines = |lines: &[Vec<Item>]| Vec::from_iter(lines.iter().map(line)).join(", ");
    let (shared, own) = (lines(&format.shared), lines(&format.lines));
    let cases = match &format.cases {
        Cases::One if own.is_empty() => "empty".to_owned(),
        Cases::One => own,
        Cases::Counted(..) if own.is_empty() => "the number of cases".to_owned(),
        Cases::Counted(..) => format!("the number of cases, then for each {own}"),
        Cases::UntilEnd => format!("any number of cases {own}"),
        Cases::Until(last) => format!("cases {own}, until `{}`", text(last)),
    };
    if shared.is_empty() { cases } else { format!("{shared}, then {cases}") }
}
