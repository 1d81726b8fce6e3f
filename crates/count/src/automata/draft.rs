//! What is asked of a loop, as formulas.

use grundy_core::{Error, Result, Source};
use grundy_logic::{Case, Formula, Linear, Part, Position, RuleMoves, Selection, Term, Translator, Var, Ways};
use grundy_rules::ir::{Choice, Clause, Comprehension, Expr, FoldOp, KindId, Node};
use grundy_rules::{Impartial, Type};

use super::template::{Fixed, Template};

/// What the tuples of a loop's automata are, and what is read with each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    /// The ways through the clauses. The item is a list of numbers, and they are the outputs.
    Numbers,
    /// The ways through the clauses, with an empty list for the item.
    Count,
    /// The same for a list of one number, which is spelt out on the last track.
    Track,
    /// The same for the value of an item that is a position.
    Values(Impartial),
    /// One tuple, with the value of the whole fold on its track.
    Whole(FoldOp),
    /// The winning moves in the items, which are positions. The first output says how many moves a tuple stands for.
    Moves {
        /// If there is one, only this rule moves, and only the first part of the item.
        rule: Option<usize>,
        /// The kinds of the parts that then stand by.
        bystanders: Vec<KindId>,
        winning: Winning,
        /// Whether the other outputs spell out the move.
        listed: bool,
    },
    /// The ways through the clauses of a sum. The item is a list of products, each a list of factors for outputs.
    Sum,
    /// The ways through some clauses that are only tried for faults.
    Probe,
    /// The choices of this many items that have the wanted outcome.
    Choices(Choice, usize),
    /// The items of the first clause, a `for`, under which something later fails. The output is the item.
    Faults,
}

impl Measure {
    /// Whether the tuples may come in any order.
    pub(super) fn is_unordered(&self) -> bool {
        !matches!(self, Measure::Numbers | Measure::Faults)
    }
}

/// What makes a move a winning one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Winning {
    /// It changes the value of its part by the target.
    Cancels(Impartial),
    /// Its result has the target for a value.
    LeavesValue(Impartial),
    /// The next player loses what is left of the item.
    LeavesLoss,
}

/// What the outputs mean: the factors of some products, and for a listed move the fields of some parts.
#[derive(Clone, Default)]
pub(super) struct Layout {
    /// How many of the first outputs each product has.
    pub degrees: Vec<usize>,
    pub rule: usize,
    /// The part that moves and then those of the result, each with its number of fields. Its copies come first.
    pub parts: Vec<(KindId, usize)>,
}

/// A set of tuples. No two branches of a draft stand for the same thing.
#[derive(Clone)]
pub(super) struct Branch {
    pub vars: Vec<Var>,
    pub guard: Formula,
    /// Sums of `vars` and the inputs.
    pub outputs: Vec<Linear>,
    pub layout: Layout,
}

/// The formulas for a measure.
pub(super) struct Draft {
    pub branches: Vec<Branch>,
    /// The inputs at which the loop fails.
    pub faults: Formula,
}

impl Draft {
    /// Whether it is one class's share of the draft for all classes.
    pub fn is_share(&self, translator: &Translator<'_>) -> bool {
        match &self.branches[..] {
            [] => translator.classes_divide(&[]),
            branches => branches.iter().all(|branch| translator.classes_divide(&branch.vars)),
        }
    }
}

impl Default for Draft {
    fn default() -> Draft {
        Draft { branches: Vec::new(), faults: Formula::truth(false) }
    }
}

pub(super) struct Drafter<'d, 'r> {
    translator: &'d mut Translator<'r>,
    source: &'d Source,
    slots: Vec<Option<Term>>,
    target: Option<Linear>,
    draft: Draft,
}

impl<'d, 'r> Drafter<'d, 'r> {
    /// A drafter for a template with these inputs. The variables of those that are tracks go to `tracks`.
    pub fn new(
        translator: &'d mut Translator<'r>,
        source: &'d Source,
        template: &Template,
        fixed: &[Fixed],
        tracks: &mut Vec<Var>,
    ) -> Result<Drafter<'d, 'r>> {
        let mut slots = vec![None; template.first_input];
        for input in fixed {
            slots.push(Some(match input {
                Fixed::Value(value) => Term::constant(value)?,
                Fixed::Track { is_negative } => {
                    let track = translator.fresh();
                    tracks.push(track);
                    Term::Number(if *is_negative { -Linear::var(track) } else { Linear::var(track) })
                }
            }));
        }
        // An input beyond the template's own is the target.
        let target = slots.get(template.first_input + template.inputs.len()).cloned().flatten();
        let target = if let Some(Term::Number(target)) = target { Some(target) } else { None };
        Ok(Drafter { translator, source, slots, target, draft: Draft::default() })
    }

    pub fn draft(mut self, measure: &Measure, body: &Comprehension) -> Result<Draft> {
        match measure {
            Measure::Numbers | Measure::Count | Measure::Probe => {
                let Selection { vars, guard, item } = self.select(body)?;
                self.push(Branch { vars, guard, outputs: numbers(item), layout: Layout::default() })?;
            }
            Measure::Track | Measure::Values(_) => {
                let Selection { vars, guard, item } = self.select(body)?;
                let number = match (measure, item) {
                    (&Measure::Values(impartial), Term::Position(position)) => {
                        self.translator.value(impartial, &position)?
                    }
                    (_, list) => numbers(list).swap_remove(0),
                };
                self.push_on_track(&vars, &guard, &number)?;
            }
            Measure::Whole(op) => self.whole(*op, body)?,
            Measure::Moves { rule, winning, listed, .. } => self.moves(body, *rule, *winning, *listed)?,
            Measure::Sum => self.sum(body)?,
            Measure::Choices(choice, size) => self.choices(body, *choice, *size)?,
            Measure::Faults => self.faults(body)?,
        }
        Ok(self.draft)
    }

    fn select(&mut self, body: &Comprehension) -> Result<Selection> {
        let checked = self.translator.select(self.source, body, &self.slots)?;
        self.fail_if(checked.error.or(checked.missing));
        Ok(checked.value)
    }

    fn fail_if(&mut self, faults: Formula) {
        self.draft.faults = self.draft.faults.clone().or(faults);
    }

    /// Adds a branch, with a track for each hidden variable of its outputs.
    fn push(&mut self, mut branch: Branch) -> Result<()> {
        let mut hidden: Vec<Var> =
            branch.outputs.iter().flat_map(Linear::vars).filter(|&var| self.translator.is_hidden(var)).collect();
        hidden.sort_unstable();
        hidden.dedup();
        for var in hidden {
            let track = self.translator.fresh();
            branch.guard = branch.guard.and(self.translator.equal(&Linear::var(var), &Linear::var(track))?);
            branch.outputs.iter_mut().for_each(|output| *output = output.substitute(var, &Linear::var(track)));
            branch.vars.push(track);
        }
        self.draft.branches.push(branch);
        Ok(())
    }

    /// Spells a number out on a last track; or where it is negative, its complement.
    fn push_on_track(&mut self, vars: &[Var], guard: &Formula, number: &Linear) -> Result<()> {
        let track = self.translator.fresh();
        for output in [Linear::var(track), -Linear::var(track) - 1] {
            let (vars, guard) = ([vars, &[track]].concat(), guard.clone().and(self.translator.equal(number, &output)?));
            self.draft.branches.push(Branch { vars, guard, outputs: vec![output], layout: Layout::default() });
        }
        Ok(())
    }

    fn sum(&mut self, body: &Comprehension) -> Result<()> {
        let Selection { vars, guard, item } = self.select(body)?;
        let Term::List(products) = item else { unreachable!("the item of a sum is a list of products") };
        let empty = Branch { vars, guard, outputs: Vec::new(), layout: Layout::default() };
        let mut shared = empty.clone();
        for factors in products.items().expect("the products are written out").iter().cloned().map(numbers) {
            let mut branches = vec![empty.clone()];
            branches[0].layout.degrees.push(factors.len());
            for factor in &factors {
                branches = branches.iter().flat_map(|branch| self.times(branch, factor)).collect();
            }
            for branch in branches {
                if branch.vars.len() > empty.vars.len() {
                    self.push(branch)?;
                } else {
                    shared.outputs.extend(branch.outputs);
                    shared.layout.degrees.extend(branch.layout.degrees);
                }
            }
        }
        self.push(shared)
    }

    /// A product with one more factor. Each count in the factor makes a branch that runs through what it counts.
    fn times(&self, product: &Branch, factor: &Linear) -> Vec<Branch> {
        let (mut branches, mut rest) = (Vec::new(), factor.clone());
        let with = |output: Linear| Branch { outputs: [&product.outputs[..], &[output]].concat(), ..product.clone() };
        for (var, weight) in factor.terms() {
            // A count that comes again stays a number, which takes a bound on it.
            let is_new = |ways: &&Ways| !ways.vars.iter().any(|var| product.vars.contains(var));
            let Some(ways) = self.translator.counted_by(*var).filter(is_new) else { continue };
            let (vars, guard) =
                ([&product.vars[..], &ways.vars].concat(), product.guard.clone().and(ways.guard.clone()));
            branches.push(Branch { vars, guard, ..with(weight.into()) });
            rest = rest.substitute(*var, &Linear::default());
        }
        branches.extend((rest != Linear::default()).then(|| with(rest)));
        branches
    }

    fn whole(&mut self, op: FoldOp, body: &Comprehension) -> Result<()> {
        let span = body.item.span;
        let fold = Node::Fold(op, Box::new(body.clone()));
        let node = if op == FoldOp::Mex { fold } else { Node::AsInt(Box::new(Expr::new(fold, Type::BOOL, span))) };
        let whole = Comprehension { clauses: Vec::new(), item: Expr::new(node, Type::INT, span) };
        let Selection { guard, item, .. } = self.select(&whole)?;
        self.push_on_track(&[], &guard, &numbers(item)[0])
    }

    fn moves(&mut self, body: &Comprehension, only: Option<usize>, winning: Winning, listed: bool) -> Result<()> {
        let Selection { vars, guard, item } = self.select(body)?;
        for Case { when, parts } in position(item).cases {
            let guard = guard.clone().and(when);
            for (index, part) in parts.iter().enumerate().take(if only.is_some() { 1 } else { usize::MAX }) {
                let moves = self.translator.moves_by(part, only)?;
                let guard = guard.clone().and(self.translator.less(&Linear::default(), &part.copies)?);
                self.fail_if(Formula::exists(&vars, guard.clone().and(moves.error)));
                let mut rest = parts.clone();
                rest[index].copies = part.copies.clone() - 1;
                for rule in &moves.rules {
                    let wins = self.wins(winning, part, &rest, &rule.result)?;
                    let (vars, guard) =
                        ([&vars[..], &rule.choices].concat(), Formula::all([guard.clone(), rule.legal.clone(), wins]));
                    let layout = Layout { degrees: vec![1], ..Layout::default() };
                    let branch = Branch { vars, guard, outputs: vec![part.copies.clone()], layout };
                    if listed { self.push_listed(&branch, part, rule)? } else { self.push(branch)? }
                }
            }
        }
        Ok(())
    }

    fn wins(&mut self, winning: Winning, part: &Part, rest: &[Part], result: &Position) -> Result<Formula> {
        let target = || self.target.as_ref().expect("a move by value has a target");
        match winning {
            Winning::LeavesLoss => self.translator.loses(&result.plus(&Position::of(rest.iter().cloned()))?),
            Winning::Cancels(impartial) => self.translator.changes_value_by(impartial, part, result, target()),
            Winning::LeavesValue(impartial) => {
                let value = self.translator.value(impartial, result)?;
                self.translator.equal(&value, target())
            }
        }
    }

    fn push_listed(&mut self, branch: &Branch, from: &Part, rule: &RuleMoves) -> Result<()> {
        for Case { when, parts } in &rule.result.cases {
            let parts = || [from].into_iter().chain(parts);
            self.push(Branch {
                vars: branch.vars.clone(),
                guard: branch.guard.clone().and(when.clone()),
                outputs: parts().flat_map(|part| [&part.copies].into_iter().chain(&part.fields)).cloned().collect(),
                layout: Layout {
                    rule: rule.rule,
                    parts: parts().map(|part| (part.kind, part.fields.len())).collect(),
                    ..branch.layout.clone()
                },
            })?;
        }
        Ok(())
    }

    /// A bag is a tuple of choices whose variables never descend.
    fn choices(&mut self, body: &Comprehension, choice: Choice, size: usize) -> Result<()> {
        let (mut vars, mut guards, mut sum) = (Vec::<Var>::new(), Vec::new(), Position::of([]));
        for _ in 0..size {
            let next = self.select(body)?;
            if !choice.ordered && !guards.is_empty() {
                let gaps = vars[vars.len() - next.vars.len()..]
                    .iter()
                    .zip(&next.vars)
                    .map(|(&a, &b)| Linear::var(a) - Linear::var(b));
                let in_order =
                    |later, gap: Linear| Formula::at_most_zero(gap.clone() + 1).or(Formula::zero(gap).and(later));
                guards.push(gaps.rfold(Formula::truth(true), in_order));
            }
            sum = sum.plus(&position(next.item))?;
            vars.extend(next.vars);
            guards.push(next.guard);
        }
        let loses = self.translator.loses(&sum)?;
        guards.push(if choice.winning { !loses } else { loses });
        self.push(Branch { vars, guard: Formula::all(guards), outputs: Vec::new(), layout: Layout::default() })
    }

    fn faults(&mut self, body: &Comprehension) -> Result<()> {
        let [first @ Clause::For(slot, items), later @ ..] = &body.clauses[..] else {
            unreachable!("a fault is sought along a `for`")
        };
        if items.ty != Type::INT_LIST {
            return Err(Error::out_of_reach("it fails for some of its items"));
        }
        let item = Expr::new(Node::Local(*slot), Type::INT, items.span);
        let Selection { vars, guard, item } = self.select(&Comprehension { clauses: vec![first.clone()], item })?;
        self.slots[*slot] = Some(item.clone());
        let rest = Comprehension { clauses: later.to_vec(), item: body.item.clone() };
        let rest = self.translator.select(self.source, &rest, &self.slots)?;
        self.push(Branch {
            vars,
            guard: guard.and(rest.error.or(rest.missing)),
            outputs: numbers(item),
            layout: Layout::default(),
        })
    }
}

/// A number, or the numbers of a list that is written out.
fn numbers(term: Term) -> Vec<Linear> {
    match term {
        Term::Number(number) => vec![number],
        Term::List(list) => list.items().expect("the list is written out").iter().cloned().flat_map(numbers).collect(),
        _ => unreachable!("the measure has numbers for items"),
    }
}

fn position(term: Term) -> Position {
    let Term::Position(position) = term else { unreachable!("the measure has positions for items") };
    position
}
