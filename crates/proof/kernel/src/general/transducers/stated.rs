//! The alphabet and the automata that the formulas of a law state.

use grundy_core::{Budget, Error, Result};
use grundy_rules::ir::{Clause, Expr, FoldOp, LibraryOp, Node};
use grundy_rules::{Interpreter, Question, Value};

use crate::GeneralLaw;

/// It starts in state 0.
pub(super) struct Automaton {
    /// For each state, where each letter of the alphabet leads.
    pub next: Vec<Vec<usize>>,
    /// The value or the mover's result at each state.
    pub outputs: Vec<i64>,
}

fn is_the_text(expr: &Expr) -> bool {
    matches!(expr.node, Node::Local(0))
}

fn is_a_run(expr: &Expr) -> bool {
    matches!(expr.node, Node::Library(LibraryOp::Follow, _))
}

/// Whether a law calls `follow`, which only transducers can prove.
pub(crate) fn is_an_automaton(law: &GeneralLaw) -> bool {
    law.bodies().iter().any(|body| body.expr.walk().any(is_a_run))
}

/// The letters that the guard allows.
pub(super) fn alphabet(law: &GeneralLaw) -> Result<&[char]> {
    if let Node::Fold(FoldOp::All, inner) = &law.guard().expr.node
        && let [Clause::For(slot, list)] = &inner.clauses[..]
        && matches!(&list.node, Node::Library(LibraryOp::Letters, text) if is_the_text(&text[0]))
        && let Node::Library(LibraryOp::Occurs, both) = &inner.item.node
        && matches!(both[0].node, Node::Local(read) if read == *slot)
        && let Node::Const(Value::Text(letters)) = &both[1].node
    {
        return Ok(letters);
    }
    Err(Error::out_of_reach("an automaton needs a guard such as `all(x in \"ab\" for x in s)`"))
}

/// One for each player to move.
pub(super) fn automata(law: &GeneralLaw, letters: &[char], budget: &Budget) -> Result<Vec<Automaton>> {
    let malformed = || {
        Error::out_of_reach(
            "an automaton must read the text in one `follow`, with a whole table and an answer for each state",
        )
    };
    let interpreter = &mut Interpreter::new(law.family().rules(), budget);
    let automaton = |body: &Question| {
        let next = table(body, letters, budget)?.ok_or_else(malformed)?;
        // The one `follow` becomes a name for its state, which takes the place of the text.
        let mut of_a_state = body.clone();
        let mut pending = vec![&mut of_a_state.expr];
        while let Some(expr) = pending.pop() {
            if is_a_run(expr) {
                expr.node = Node::Local(0);
            }
            pending.extend(expr.children_mut());
        }
        let output = |state: usize| match interpreter.formula(&of_a_state, &[Value::Int(state.into())]) {
            Ok(Value::Int(number)) => i64::try_from(number).map_err(|_| malformed()),
            Ok(loses) => Ok(if loses == Value::Bool(true) { -1 } else { 1 }),
            Err(Error::Input(_)) => Err(malformed()),
            Err(stop) => Err(stop),
        };
        Ok(Automaton { outputs: (0..next.len()).map(output).collect::<Result<_>>()?, next })
    };
    law.bodies().iter().map(automaton).collect()
}

/// The table of the one `follow`, if nothing else reads the text and every letter leads from a state to a state.
fn table(body: &Question, letters: &[char], budget: &Budget) -> Result<Option<Vec<Vec<usize>>>> {
    let all = |test: fn(&Expr) -> bool| Vec::from_iter(body.expr.walk().filter(|it| test(it)));
    if let ([run], [_]) = (&all(is_a_run)[..], &all(is_the_text)[..])
        && let [text, known, rows] = run.children()[..]
        && let (Node::Const(Value::Text(known)), Node::Const(Value::List(rows))) = (&known.node, &rows.node)
        && is_the_text(text)
        && !rows.is_empty()
    {
        budget.spend((letters.len() * (known.len() + rows.len())) as u64)?;
        let columns = Vec::from_iter(letters.iter().map(|letter| known.iter().position(|it| it == letter)));
        let entry = |row: &Value, column: Option<usize>| {
            usize::try_from(row.as_list()?.get(column?)?.as_int()?).ok().filter(|&state| state < rows.len())
        };
        return Ok(rows.iter().map(|row| columns.iter().map(|&column| entry(row, column)).collect()).collect());
    }
    Ok(None)
}
