//! Whether a problem's texts can be bytes, as they are in C++ and Rust.

use crate::model::Model;
use crate::term::{Builtin, Fold, Op, Term};
use grundy_rules::Problem;
use grundy_rules::Value;
use grundy_rules::format::{Content, Item};
use grundy_rules::ir::Node;

/// Whether a letter outside ASCII may be anywhere but in a text that is only printed.
pub fn has_wide_letters(problem: &Problem, model: &Model) -> bool {
    let definitions = model.needed_by(model.of_states().chain([&model.output]));
    let mut others = definitions.iter().map(|op| model.definition(op)).chain(model.of_states());
    problem.format.items().any(reads_wide_letters) || others.any(is_wide) || is_wide_unless_printed(&model.output)
}

fn reads_wide_letters(item: &Item) -> bool {
    let is_ascii = |text: &Value| text.as_text().is_none_or(|letters| letters.iter().all(char::is_ascii));
    match &item.content {
        Content::Numbers(..) => false,
        Content::Record(columns) => columns.iter().any(reads_wide_letters),
        Content::Among(all) | Content::Letters(all) => all.walk().any(|expr| match &expr.node {
            Node::Const(value) => !value.as_list().unwrap_or(std::slice::from_ref(value)).iter().all(is_ascii),
            _ => false,
        }),
    }
}

fn is_wide(term: &Term) -> bool {
    term.has(|op| matches!(op, Op::Text(text) if !text.is_ascii()))
}

fn is_wide_unless_printed(term: &Term) -> bool {
    let printed_from = match term.op {
        Op::Text(_) => return false,
        Op::Each | Op::Yield | Op::Items | Op::Fold(Fold::List) | Op::Apply(Builtin::Join) => 0,
        // The bytes of a text that are handed on one by one make the same text.
        Op::For(var)
            if term.args[1].op == Op::Yield
                && term.args[1].args[0].op == Op::Var(var)
                && term.args[0].ty == crate::term::Ty::text() =>
        {
            0
        }
        Op::If | Op::Let(_) | Op::For(_) => 1,
        _ => return is_wide(term),
    };
    term.args[..printed_from].iter().any(is_wide) || term.args[printed_from..].iter().any(is_wide_unless_printed)
}
