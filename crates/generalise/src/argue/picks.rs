//! The ways to take the value of one loop, and where each leads only to moves that are wanted.

use grundy_core::{Budget, Result};
use grundy_kernel::{GeneralLaw, Pick};
use grundy_rules::ir::{Clause, Expr, LibraryOp, ListOp, Node as Op};
use grundy_rules::{Interpreter, Type, Value};

use super::columns::{columns, has_a_nested_choice, landmarks};
use super::tree::{Node, Tree, items};
use crate::domain::unless_faulty;
use crate::fit::bank::Bank;
use crate::fit::bits::{has, pack};
use crate::fit::conditions::{Conditions, Literal};
use crate::hints::Hints;
use crate::text::Level;
use crate::vocabulary::Feature;

/// Terms and conditions are of the loop's own nodes, except that of `Equal`, which is of the nodes before it.
#[derive(Clone, Copy)]
enum Way {
    /// The item of this rank, in a short list of which each item is tried.
    Rank(usize),
    Any,
    /// A term times a sign.
    Greatest(i32, usize),
    Where(Literal, Option<Literal>),
    Equal(usize),
    Constant(i32),
    /// A condition on the items that are offered.
    Subset(Literal),
}

/// How the promises that a move keeps weigh against the length of its formulas.
#[derive(Clone, Copy)]
pub(super) enum Taste {
    FewMoves,
    /// A long formula may keep the promises of the samples by chance.
    ShortMoves,
}

impl Taste {
    pub fn worth(self, kept: usize, cost: u32) -> i64 {
        match self {
            Taste::FewMoves => 4 * kept as i64 - i64::from(cost),
            Taste::ShortMoves => 1000 * kept as i64 / i64::from(3 + cost),
        }
    }
}

pub(super) struct Picks<'t> {
    parents: &'t [Node],
    children: &'t [Node],
    slot: usize,
    before: Bank,
    within: Bank,
    conditions: Conditions,
    /// For a loop over subsets, the items that each parent offers, with their rows in `within`.
    offered: Vec<Vec<(Value, usize)>>,
    /// Each with its cost, and the parents at which it leads only to nodes that lead to a move.
    ways: Vec<(Way, u32, Vec<u64>)>,
}

impl<'t> Picks<'t> {
    pub fn new(
        law: &GeneralLaw,
        mover: usize,
        tree: &'t Tree<'_>,
        depth: usize,
        hints: &Hints,
        budget: &Budget,
    ) -> Result<Picks<'t>> {
        let (family, rule, at) = (law.family(), tree.rule, tree.loops[depth]);
        let Clause::For(slot, list) = &rule.clauses[at] else { unreachable!("it is the index of a loop") };
        let list = if let Op::ListOp(ListOp::Distinct, inner) = &list.node { &inner[0] } else { list };
        let (parents, children, names) = (&tree.levels[depth][..], &tree.levels[depth + 1][..], family.names_in(rule));
        let (interpreter, meter) = (&mut Interpreter::new(family.rules(), budget), &mut budget.meter());
        let (mut offered, mut rows) = (Vec::new(), Vec::new());
        if let Op::Library(LibraryOp::Subsets, whole) = &list.node {
            for parent in parents {
                let all = items(interpreter.evaluate_in_rules(&whole[0], &mut parent.frame.clone())?);
                offered.push(Vec::from_iter(all.iter().cloned().zip(rows.len()..)));
                rows.extend(all.into_iter().map(|item| [&parent.frame[..parent.frame.len() - 1], &[item]].concat()));
            }
        }
        let is_an_index = |slot: usize| {
            let reads = |expr: &Expr| matches!(&expr.node, Op::ListOp(ListOp::Index | ListOp::Put | ListOp::Drop | ListOp::Select, all) if all[1].uses(slot));
            rule.clauses.iter().map(Clause::expr).chain([&rule.result]).flat_map(Expr::walk).any(reads)
        };
        let indices = |count: usize| {
            let slots =
                tree.loops[..count].iter().filter_map(|&at| rule.clauses[at].slot()).filter(|&slot| is_an_index(slot));
            Vec::from_iter(
                slots.filter_map(|slot| Some(names.iter().find(|it| it.2 == slot && it.1 == Type::INT)?.0.as_str())),
            )
        };
        let is_nested =
            has_a_nested_choice(&rule.clauses[at..*tree.loops.get(depth + 1).unwrap_or(&rule.clauses.len())]);
        let mut bank = |frames: Vec<&Vec<Value>>, end: usize, index: &[&str], most: usize| -> Result<Bank> {
            let mut features = Vec::new();
            let places = if is_nested && end == at { landmarks(law) } else { Vec::new() };
            for (text, cost) in columns(law, mover, tree, end, index, &hints.letters).into_iter().chain(places) {
                let Some(formula) = unless_faulty(family.formula_in(rule, &text.to_string(), budget))? else {
                    continue;
                };
                let mut value = |frame: &Vec<Value>| {
                    let mut frame = frame.clone();
                    frame.resize(formula.slots.len(), Value::Bool(false));
                    Ok(match unless_faulty(interpreter.evaluate_in_rules(&formula.expr, &mut frame))? {
                        Some(Value::Int(number)) => i64::try_from(number).unwrap_or(0),
                        other => (other == Some(Value::Bool(true))).into(),
                    })
                };
                budget.spend(10 * frames.len() as u64)?;
                features.push(Feature {
                    text,
                    cost,
                    values: frames.iter().map(|frame| value(frame)).collect::<Result<_>>()?,
                    is_basic: true,
                });
            }
            Bank::new(
                &features,
                &Hints { has_number_theory: hints.has_number_theory, wants_a_proof: true, ..Hints::default() },
                most,
                meter,
            )
        };
        let (frames, end) = (
            |nodes: &'t [Node]| Vec::from_iter(nodes.iter().map(|node| &node.frame)),
            tree.loops.get(depth + 1).copied(),
        );
        let (is_short, is_of_numbers) = (matches!(list.node, Op::List(_) | Op::Const(_)), list.ty == Type::INT_LIST);
        let is_an_amount = is_of_numbers && !is_an_index(*slot) && !matches!(list.node, Op::Local(_));
        let before = bank(
            frames(parents),
            at,
            &indices(depth),
            if is_short || !is_of_numbers {
                0
            } else if is_an_amount {
                2500
            } else {
                100
            },
        )?;
        let within = match offered.is_empty() {
            true => bank(
                frames(children),
                end.unwrap_or(rule.clauses.len()),
                &indices(depth + 1),
                if is_an_amount || is_short { 0 } else { 60 },
            )?,
            false => bank(rows.iter().collect(), at, &[&names[names.len() - 1].0], 100)?,
        };
        let conditions = Conditions::new(&within, hints, if is_an_amount { 60 } else { 700 }, meter)?;
        let mut picks = Picks { parents, children, slot: *slot, before, within, conditions, offered, ways: Vec::new() };
        for (way, cost) in picks.all_ways(is_short, is_of_numbers) {
            // A long formula for a place seldom suits lists that are longer than the samples.
            let is_a_formula = matches!(way, Way::Constant(1..)) || matches!(way, Way::Equal(_)) && cost > 2;
            let cost = cost + if is_a_formula && !is_an_amount { 4 } else { 0 };
            let is_a_search = matches!(way, Way::Any | Way::Greatest(..) | Way::Where(..));
            if is_a_search && is_nested && is_of_numbers {
                continue;
            }
            meter.add(
                5 + if matches!(way, Way::Equal(_)) { 3 * parents.len() } else { children.len() / 2 + parents.len() }
                    as u64,
            )?;
            let serves = pack(parents.len(), |parent| {
                let mut taken = picks.taken_by(way, parent).peekable();
                taken.peek().is_some() && taken.all(|child| children[child].leads_to_a_move)
            });
            picks.ways.extend(serves.iter().any(|&word| word != 0).then_some((way, cost, serves)));
        }
        Ok(picks)
    }

    fn all_ways(&self, is_short: bool, is_of_numbers: bool) -> Vec<(Way, u32)> {
        /// So many of the cheapest conditions are tried together with another.
        const LEADING: usize = 6;
        let (cost, literals) = (|literal| self.conditions.cost(literal), |count| self.conditions.literals(count));
        if !self.offered.is_empty() {
            return literals(usize::MAX).map(|it| (Way::Subset(it), cost(it))).chain([(Way::Any, 0)]).collect();
        }
        if is_short {
            return (0..=self.children.iter().map(|it| it.rank).max().unwrap_or(0))
                .map(|rank| (Way::Rank(rank), 0))
                .collect();
        }
        let mut all = vec![(Way::Any, 0)];
        all.extend(
            (0..self.before.terms.len())
                .filter(|_| is_of_numbers)
                .map(|term| (Way::Equal(term), self.before.terms[term].cost)),
        );
        all.extend((0..4).filter(|_| is_of_numbers).map(|constant| (Way::Constant(constant), 1)));
        all.extend(
            (0..self.within.terms.len())
                .flat_map(|term| [1, -1].map(|sign| (Way::Greatest(sign, term), 1 + self.within.terms[term].cost))),
        );
        all.extend(literals(usize::MAX).map(|it| (Way::Where(it, None), cost(it))));
        all.extend(
            literals(LEADING).flat_map(|a| literals(150).map(move |b| (Way::Where(a, Some(b)), 1 + cost(a) + cost(b)))),
        );
        all
    }

    /// The children that a way may take, all of which have to serve.
    fn taken_by(&self, way: Way, parent: usize) -> impl Iterator<Item = usize> {
        let children = self.parents[parent].children.clone();
        let holds = |literal: Literal, row: usize| has(self.conditions.set(literal.index), row) == (literal.flip == 0);
        let key = |sign: i32, term: usize, child: usize| sign * self.within.column(term)[child];
        let (greatest, value) = match way {
            Way::Greatest(sign, term) => (children.clone().map(|child| key(sign, term, child)).max(), None),
            Way::Equal(term) => (None, Some(Value::Int(self.before.column(term)[parent].into()))),
            Way::Constant(constant) => (None, Some(Value::Int(constant.into()))),
            Way::Subset(test) => (
                None,
                Some(Value::list(self.offered[parent].iter().filter(|it| holds(test, it.1)).map(|it| it.0.clone()))),
            ),
            _ => (None, None),
        };
        children.filter(move |&child| match way {
            Way::Rank(rank) => self.children[child].rank == rank,
            Way::Any => true,
            Way::Greatest(sign, term) => Some(key(sign, term, child)) == greatest,
            Way::Where(first, second) => holds(first, child) && second.is_none_or(|second| holds(second, child)),
            _ => value.as_ref() == Some(&self.children[child].frame[self.slot]),
        })
    }

    /// The best few ways on from some nodes of each promise, with their costs and the nodes that they lead to.
    pub fn best(&self, reached: &[Vec<usize>], count: usize, taste: Taste) -> Vec<(Pick, u32, Vec<Vec<usize>>)> {
        let serves = |set: &[u64], own: &Vec<usize>| own.iter().all(|&parent| has(set, parent));
        let rank = |(index, (_, cost, set)): (usize, &(Way, u32, Vec<u64>))| {
            (-taste.worth(reached.iter().filter(|own| serves(set, own)).count(), *cost), index)
        };
        let mut ranked = Vec::from_iter(self.ways.iter().enumerate().map(rank));
        ranked.sort_unstable();
        let mut best = Vec::<(Pick, u32, Vec<Vec<usize>>)>::new();
        for (way, cost, set) in ranked.into_iter().take(10 * count).map(|it| &self.ways[it.1]) {
            let next = reached
                .iter()
                .filter(|own| serves(set, own))
                .map(|own| own.iter().flat_map(|&it| self.taken_by(*way, it)).collect());
            let next = Vec::from_iter(next);
            if best.len() < count && !next.is_empty() && best.iter().all(|other| other.2 != next) {
                best.push((self.pick(*way), *cost, next));
            }
        }
        best
    }

    /// What one call of [`Picks::best`] takes for each promise.
    pub fn steps(&self) -> u64 {
        self.ways.len() as u64 / 3
    }

    fn pick(&self, way: Way) -> Pick {
        let test = |literal| self.conditions.text(literal, &self.within);
        match way {
            Way::Rank(_) => Pick::Each,
            Way::Any if !self.offered.is_empty() => Pick::Subset("true".to_owned()),
            Way::Any => Pick::Greatest("true".to_owned()),
            Way::Greatest(sign, term) => Pick::Greatest(self.within.text(term).times(sign.into()).to_string()),
            Way::Where(first, second) => Pick::Greatest(
                second.into_iter().fold(test(first), |all, it| all.infix("and", &test(it))).at(Level::If),
            ),
            Way::Equal(term) => Pick::Equal(self.before.text(term).to_string()),
            Way::Constant(constant) => Pick::Equal(constant.to_string()),
            Way::Subset(literal) => Pick::Subset(test(literal).to_string()),
        }
    }
}
