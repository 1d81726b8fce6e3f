//! Whether a problem's texts can be bytes, as they are in C++ and Rust.

use grundy_rules::Problem;
use grundy_rules::Value;
use grundy_rules::format::{Content, Item};
use grundy_rules::ir::Node;

use crate::model::Model;
use crate::term::{Builtin, Fold, Op, Term, Ty};

/// Whether a letter outside ASCII may be anywhere but in a text that is only printed.
pub fn has_wide_letters(problem: &Problem, model: &Model) -> bool {
    let is_in_the_game = model.of_states().any(|term| is_wide(model, term));
    problem.format.items().any(reads_wide_letters) || is_in_the_game || is_wide_unless_printed(model, &model.output)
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

fn is_wide(model: &Model, term: &Term) -> bool {
    let is_itself = |term: &Term| term.has(|op| matches!(op, Op::Text(text) if !text.is_ascii()));
    is_itself(term) || model.needed_by([term]).iter().any(|op| is_itself(model.definition(op)))
}

fn is_wide_unless_printed(model: &Model, term: &Term) -> bool {
    let all = 0..term.args.len();
    let printed = match term.op {
        Op::Global(_) => return is_wide_unless_printed(model, model.definition(&term.op)),
        Op::Text(_) | Op::Each | Op::Yield | Op::Items | Op::Fold(Fold::List) | Op::Apply(Builtin::Join) => all.clone(),
        // The bytes of a text that are handed on one by one make the same text.
        Op::For(var)
            if term.args[1].op == Op::Yield
                && term.args[1].args[0].op == Op::Var(var)
                && term.args[0].ty == Ty::text() =>
        {
            all.clone()
        }
        Op::Apply(Builtin::Index) if term.ty == Ty::text() => 0..1,
        Op::If | Op::Let(_) | Op::For(_) => 1..all.end,
        _ => return is_wide(model, term),
    };
    let is_at_fault = |(index, arg): (usize, &Term)| match printed.contains(&index) {
        true => is_wide_unless_printed(model, arg),
        false => is_wide(model, arg),
    };
    all.zip(&term.args).any(is_at_fault)
}
