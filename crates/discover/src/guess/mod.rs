//! Guesses at laws. A wrong guess costs time, never soundness.

mod deepen;
mod learn;
mod local;
mod period;
mod repair;
mod trie;

pub(crate) use deepen::DeepTable;
use grundy_automata::Numeration;
use grundy_core::{Budget, Period, Result, until_decided};
use grundy_kernel::{Body, Formula, Law, OutputAutomaton, Shape, Subject, Term};
use grundy_rules::Rules;
use grundy_rules::ir::{ArithOp, Clause, Expr, Node};
pub(crate) use period::fit_period;
pub(crate) use repair::repair;

use crate::table::Table;

/// The largest base that is tried for a divisor in the rules, and for one in a recurrence.
const MAX_BASE: u32 = 16;
const MAX_SUGGESTED_BASE: u32 = 64;

/// A law in Fibonacci base that a table of this many cells does not show is not looked for further.
const MAX_FIBONACCI_CELLS: usize = 1 << 18;

/// The most cells that automata are learned from.
const MAX_LEARNED_CELLS: usize = 1 << 23;

/// Refuting a period with a longer preperiod takes seconds, so most of the table must follow it.
const LONG_PREPERIOD: usize = 1 << 15;

/// A law for each subject of a family, in its order.
pub(crate) type Guess = Vec<Law>;

/// The numerations worth trying: base 2, those of the rules' own divisors and factors, and Fibonacci base.
pub(crate) fn numerations(rules: &Rules) -> Vec<Numeration> {
    let roots = rules.rules().iter().flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.result]));
    let (mut pending, mut called): (Vec<&Expr>, _) = (roots.collect(), Vec::new());
    let mut bases = vec![2];
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        match &expr.node {
            Node::Call(function, _) if !called.contains(function) => {
                called.push(*function);
                pending.push(&rules.function(*function).body);
            }
            Node::Arith(ArithOp::Div | ArithOp::Mul, left, right) => {
                let constant = right.as_int().or(left.as_int()).and_then(|constant| u32::try_from(constant).ok());
                bases.extend(constant.and_then(|constant| base_of(constant, MAX_BASE)));
            }
            Node::Const(list) => {
                let divisors = list.as_list().unwrap_or_default().iter().filter(|_| divides_by_a_name(rules));
                bases.extend(divisors.filter_map(|item| base_of(u32::try_from(item.as_int()?).ok()?, MAX_BASE)));
            }
            _ => {}
        }
    }
    bases.sort_unstable();
    bases.dedup();
    bases.into_iter().take(4).map(Numeration::Base).chain([Numeration::Fibonacci]).collect()
}

/// The base in which a recurrence on `n / d` only drops digits.
pub(crate) fn suggested_base(formula: &Formula) -> Option<Numeration> {
    let (mut pending, mut is_in_recurrence) = (vec![formula.term()], false);
    while let Some(term) = pending.pop() {
        match term {
            Term::Earlier(_, fields) => (pending, is_in_recurrence) = (fields.iter().collect(), true),
            Term::Arith(ArithOp::Div, _, divisor) if is_in_recurrence && let Term::Int(divisor) = &**divisor => {
                return base_of(divisor.try_into().ok()?, MAX_SUGGESTED_BASE).map(Numeration::Base);
            }
            _ => pending.extend(term.children()),
        }
    }
    None
}

/// The least base that a number is a power of.
fn base_of(number: u32, most: u32) -> Option<u32> {
    (2..=most).find(|&base| number >= base && base.pow(number.ilog(base)) == number)
}

fn divides_by_a_name(rules: &Rules) -> bool {
    let divides = |expr: &Expr| matches!(&expr.node, Node::Arith(ArithOp::Div, _, by) if by.as_int().is_none());
    rules.rules().iter().any(|rule| rule.result.walk().any(divides))
}

/// The period of each table, if all have one.
pub(crate) fn periods(tables: &[(&Subject, &Table)]) -> Option<Guess> {
    let law = |&(subject, table): &(&Subject, &Table)| {
        let is_credible = |period: &Period| period.preperiod() <= LONG_PREPERIOD.max(table.side / 4);
        let period = (subject.names().len() == 1).then(|| fit_period(&table.values))?.filter(is_credible)?;
        Law::new(subject.clone(), Body::Period(period)).ok()
    };
    tables.iter().map(law).collect()
}

/// Automata that fit the tables, the smallest first. The numerations are tried side by side.
pub(crate) fn automata(
    tables: &[(&Subject, &Table)],
    numerations: &[Numeration],
    budget: &Budget,
) -> Result<Vec<Guess>> {
    let cells = tables.iter().map(|(_, table)| table.values.len()).max().unwrap_or(0);
    let suits = |numeration: &Numeration| {
        cells <= if *numeration == Numeration::Fibonacci { MAX_FIBONACCI_CELLS } else { MAX_LEARNED_CELLS }
    };
    let learn = |&numeration: &Numeration, budget: &Budget| {
        let choices = tables.iter().map(|&(subject, table)| laws(subject, table, numeration, budget));
        let choices = choices.collect::<Result<Vec<_>>>()?;
        let pick = |choose: fn(&[Law]) -> Option<&Law>| {
            choices.iter().map(|laws| choose(laws).cloned()).collect::<Option<Guess>>()
        };
        let mut guesses: Vec<Guess> = [pick(<[Law]>::first), pick(<[Law]>::last)].into_iter().flatten().collect();
        guesses.dedup();
        Ok(guesses)
    };
    let found =
        until_decided(budget, &Vec::from_iter(numerations.iter().copied().filter(suits)), learn, Result::is_err)?;
    let mut guesses: Vec<Guess> = found.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let states = |law: &Law| if let Body::Automaton(automaton) = law.body() { automaton.states() } else { 0 };
    guesses.sort_by_key(|guess| guess.iter().map(states).sum::<usize>());
    Ok(guesses)
}

/// The automata that fit one table.
fn laws(subject: &Subject, table: &Table, numeration: Numeration, budget: &Budget) -> Result<Vec<Law>> {
    let shape = Shape { numeration, fields: subject.names().len(), reads_value: table.is_growing() };
    let automata = match shape.fields {
        0 => vec![OutputAutomaton::new(numeration, 0, false, vec![0], vec![table.largest_below(1)])?],
        _ => learn::from_table(table, shape, &mut budget.meter())?,
    };
    let law = |automaton| Law::new(subject.clone(), Body::Automaton(automaton)).ok();
    Ok(automata.into_iter().filter_map(law).collect())
}
