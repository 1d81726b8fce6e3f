//! The choices of one rule at some positions, loop by loop, and which of them lead to a move that is wanted.

use grundy_core::{Budget, Int, Result};
use grundy_kernel::GeneralLaw;
use grundy_rules::ir::Clause;
use grundy_rules::{Interpreter, Part, Rule, Value};

use crate::step::Reader;

/// A position at which the law promises a move of some worth.
#[derive(Clone)]
pub(super) struct Promise {
    pub part: Part,
    pub target: Int,
}

/// A way through the clauses, as far as some `for` or to their end.
pub(super) struct Node {
    pub promise: usize,
    /// The rule's slots, and then the target and room for an item.
    pub frame: Vec<Value>,
    /// The indices of the nodes of the next level that come from it.
    pub children: std::ops::Range<usize>,
    /// Which item of its loop's list it took.
    pub rank: usize,
    pub leads_to_a_move: bool,
}

pub(super) struct Tree<'r> {
    pub rule: &'r Rule,
    /// The index of each `for` clause.
    pub loops: Vec<usize>,
    /// The nodes before the first loop, and those within each. Only those that lead to a move have children.
    pub levels: Vec<Vec<Node>>,
}

impl<'r> Tree<'r> {
    pub fn new(
        law: &'r GeneralLaw,
        index: usize,
        mover: usize,
        promises: &[Promise],
        budget: &Budget,
    ) -> Result<Tree<'r>> {
        let (rules, reader) = (law.family().rules(), &mut Reader::new(law, budget));
        let (rule, interpreter) = (&rules.rules()[index], &mut Interpreter::new(rules, budget));
        let loops = Vec::from_iter((0..rule.clauses.len()).filter(|&at| matches!(rule.clauses[at], Clause::For(..))));
        let slots = Vec::from_iter(loops.iter().filter_map(|&at| rule.clauses[at].slot()));
        let chosen =
            |frame: &[Value], count: usize| Vec::from_iter(slots[..count].iter().map(|&slot| frame[slot].clone()));
        let (mut wanted, mut roots) = (Vec::new(), Vec::new());
        for (promise, Promise { part, target }) in promises.iter().enumerate() {
            let mut own = Vec::new();
            interpreter.plies_with_slots(part, mover, false, |ply, frame| {
                own.extend(
                    (ply.rule == index && reader.worth(&ply, mover)?.as_ref() == Ok(target))
                        .then(|| chosen(frame, slots.len())),
                );
                Ok(ply.rule > index)
            })?;
            let mut frame = part.fields.clone();
            frame.resize(rule.slots.len(), Value::Int(mover.into()));
            frame.extend([target.clone(), Int::ZERO].map(Value::Int));
            if !own.is_empty() && passes(rule, 0, &mut frame, interpreter)? {
                roots.push(Node { promise, frame, children: 0..0, rank: 0, leads_to_a_move: true });
            }
            wanted.push(own);
        }
        let mut levels = vec![roots];
        for (depth, &at) in loops.iter().enumerate() {
            let mut next = Vec::new();
            for node in levels[depth].iter_mut().filter(|node| node.leads_to_a_move) {
                let start = next.len();
                for (rank, item) in items(interpreter.evaluate_in_rules(rule.clauses[at].expr(), &mut node.frame)?)
                    .into_iter()
                    .enumerate()
                {
                    let mut frame = node.frame.clone();
                    budget.spend(10 + frame.len() as u64)?;
                    frame[slots[depth]] = item;
                    if passes(rule, at + 1, &mut frame, interpreter)? {
                        let own = chosen(&frame, depth + 1);
                        let leads_to_a_move = wanted[node.promise].iter().any(|whole| whole.starts_with(&own));
                        next.push(Node { promise: node.promise, frame, children: 0..0, rank, leads_to_a_move });
                    }
                }
                node.children = start..next.len();
            }
            levels.push(next);
        }
        Ok(Tree { rule, loops, levels })
    }
}

pub(super) fn items(list: Value) -> Vec<Value> {
    match list {
        Value::Range(ends) => {
            let all = std::iter::successors(Some(ends.0.clone()), |number| Some(number + 1));
            all.take_while(|number| *number <= ends.1).map(Value::Int).collect()
        }
        list => list.as_list().unwrap_or_default().to_vec(),
    }
}

/// Runs the clauses from an index up to the next `for`, and says whether they pass.
pub(super) fn passes(
    rule: &Rule,
    first: usize,
    frame: &mut [Value],
    interpreter: &mut Interpreter<'_>,
) -> Result<bool> {
    for clause in rule.clauses[first..].iter().take_while(|clause| !matches!(clause, Clause::For(..))) {
        match (clause.slot(), interpreter.evaluate_in_rules(clause.expr(), frame)?) {
            (Some(slot), value) => frame[slot] = value,
            (None, truth) if truth != Value::Bool(true) => return Ok(false),
            _ => {}
        }
    }
    Ok(true)
}
