//! The positions that a problem starts from, and the search for a law that covers them.

use grundy_core::{Budget, Error, Result};
use grundy_generate::Layout;
use grundy_kernel::Family;
use grundy_rules::ir::{Measure, Node, Query};
use grundy_rules::{Position, Problem, Rules};

use super::questions::questions;
use crate::Search;
use crate::domain::unless_faulty;
use crate::solver::{Solver, may_split};

/// How many random cases show which conditions the starting positions meet.
const CASES: u64 = 120;

/// So many of them are long, which shows every letter that a text may have.
const LONG_CASES: u64 = 12;

/// The positions that some random cases ask about, each with the rules of its case.
fn starts(problem: &Problem, layout: &Layout<'_>, budget: &Budget) -> Result<Vec<(Rules, Position)>> {
    let mut all = Vec::new();
    for seed in 0..CASES {
        let attempt = &budget.attempt().with_steps(50_000);
        let mut add = || -> Result<()> {
            let (sizes, values) =
                if seed < LONG_CASES { (250, 100) } else { (seed % 7, [0, 1, 3, 10, 100][seed as usize % 5]) };
            let case = layout.random_case(sizes, values, seed, attempt)?;
            let setting = problem.setting(&case, attempt)?;
            for (output, asked) in setting
                .outputs
                .iter()
                .flat_map(|it| questions(&it.question.expr).into_iter().map(move |asked| (it, asked)))
            {
                let (position, oracle) = (asked.expr.children()[0].clone(), &mut Solver::new(&setting.rules, attempt));
                for row in asked.each_time(vec![position], (&setting, output), &case, oracle, attempt)?.iter().take(4) {
                    all.extend(
                        row[0].as_position().map(|position| (setting.rules.clone(), position.clone().normalised())),
                    );
                }
            }
            Ok(())
        };
        add().or_else(|_: Error| budget.check())?;
    }
    Ok(all)
}

/// `None` if no one law of positions can answer the problem.
pub(super) fn search(problem: &Problem, layout: &Layout<'_>, budget: &Budget) -> Result<Option<Search>> {
    let asked = Vec::from_iter(
        problem.general.outputs.iter().flat_map(|it| it.question.expr.walk()).filter(|it| it.is_query()),
    );
    let has_a_law = |node: &Node| {
        matches!(
            node,
            Node::Query(Query::Value(_) | Query::Wins, _)
                | Node::Measure(Measure::Wins | Measure::Loses | Measure::Draws | Measure::Result, ..)
        )
    };
    if problem.format.sets_a_list_param() || !asked.iter().all(|it| has_a_law(&it.node)) {
        return Ok(None);
    }
    let starts = starts(problem, layout, budget)?;
    let Some(kind) = starts.iter().find_map(|(_, position)| Some(position.terms.first()?.0.kind)) else {
        return Ok(None);
    };
    let variables =
        Vec::from_iter(problem.format.names.iter().filter(|name| name.param.is_some()).map(|it| it.name.as_str()));
    let Some(family) = unless_faulty(Family::new(&problem.own, kind, &variables, budget))? else { return Ok(None) };
    let has_sums = starts.iter().any(|(_, it)| it.terms.len() > 1 || it.terms.iter().any(|term| !term.1.is_one()));
    let is_impartial = problem.own.impartial().is_some();
    let Some(family) =
        (if is_impartial || !(has_sums || may_split(&problem.own)) { Some(family) } else { family.of_sums() })
    else {
        return Ok(None);
    };
    let each = |(rules, position): &(Rules, Position)| match family.is_of_sums() {
        true => vec![family.part_for(rules, position)],
        false => position.terms.iter().map(|(part, _)| family.part_for(rules, &part.clone().into())).collect(),
    };
    let wants_values =
        is_impartial && (has_sums || asked.iter().any(|it| matches!(it.node, Node::Query(Query::Value(_), _))));
    let examples: Option<Vec<_>> = starts.iter().flat_map(each).collect();
    Ok(examples.and_then(|examples| Search::new(&family, wants_values, examples)))
}
