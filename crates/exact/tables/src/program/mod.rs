//! The rules as programs over machine integers, and what can be proved about those programs.

mod build;
mod constants;
mod facts;
mod interval;
mod linear;
mod lower;
mod term;
mod trend;
mod walk;

use std::sync::OnceLock;

pub use constants::Constants;
pub use facts::Facts;
use grundy_core::with_deep_stack;
use grundy_rules::ir::KindId;
use grundy_rules::{Kind, Rules};
pub use interval::WordInterval;
pub use linear::LinearInVar;
pub use lower::Lowering;
pub use term::{
    Condition, Congruence, Filter, Foreign, ForeignExpr, List, Nest, Routine, Step, Target, Term, Var, accumulator,
    word,
};
pub use trend::Trend;
pub use walk::Walk;

use crate::plan::{Plan, Planner};

/// The programs of all kinds, each made when it is first needed. Until then a kind takes a few words.
#[derive(Debug)]
pub struct Programs {
    rules: Rules,
    conditions: Vec<OnceLock<Option<Box<Condition>>>>,
    kinds: Vec<OnceLock<Option<Box<Program>>>>,
}

/// The moves of a kind.
#[derive(Debug)]
pub struct Program {
    pub fields: usize,
    /// How many variables it needs, the kind's condition included.
    pub vars: usize,
    /// Exactly the moves of the rules, in their order.
    pub moves: Vec<Nest>,
    /// The same options, in any order and with repeats added or dropped, arranged for speed.
    pub plans: Vec<Plan>,
    /// Plans that make each move exactly once, in any order.
    pub counts: Vec<Plan>,
    /// Whether the kind, or one that it leads to, has a list in it. Only the evaluator runs such a program, with no plans.
    has_lists: bool,
}

impl Program {
    /// Whether every move leaves only parts of the kind `own`, with a field as it was.
    pub fn keeps(&self, own: KindId, field: usize) -> bool {
        let mut parts = self.moves.iter().flat_map(|nest| nest.target.parts());
        parts.all(|(kind, fields)| kind == own && fields[field] == Term::Var(field))
    }
}

impl Programs {
    pub fn new(rules: &Rules) -> Programs {
        let kinds = rules.kinds().iter();
        let conditions = kinds.clone().map(|_| OnceLock::new()).collect();
        Programs { rules: rules.clone(), conditions, kinds: kinds.map(|_| OnceLock::new()).collect() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The condition of a kind, unless only the interpreter can test it.
    pub fn condition(&self, kind: KindId) -> Option<&Condition> {
        let lower = || {
            let is_in_words = |it: &&Kind| it.fields.iter().all(|(_, field)| field.is_of_naturals());
            let declared =
                Some(&self.rules.kinds()[kind]).filter(is_in_words).filter(|_| self.rules.convention().is_plain())?;
            let mut lowering = Lowering::new(&self.rules, kind);
            let term = lowering.condition(kind)?;
            let is_total = Facts::of_any_part(declared.fields.len()).is_total(&term);
            Some(Box::new(Condition { term, vars: lowering.vars, is_total }))
        };
        self.conditions[kind].get_or_init(|| with_deep_stack(lower)).as_deref()
    }

    /// The condition of a kind that has a program, or that some program leads to.
    pub fn known_condition(&self, kind: KindId) -> &Condition {
        self.condition(kind).expect("a program is made only if the conditions that it needs are")
    }

    /// The program of a kind, if it can be planned and compiled.
    pub fn program(&self, kind: KindId) -> Option<&Program> {
        self.for_evaluator(kind).filter(|program| !program.has_lists)
    }

    /// The program of a kind, unless only the interpreter can run its rules.
    pub fn for_evaluator(&self, kind: KindId) -> Option<&Program> {
        self.kinds[kind].get_or_init(|| with_deep_stack(|| self.lower(kind)).map(Box::new)).as_deref()
    }

    fn lower(&self, kind: KindId) -> Option<Program> {
        let (declared, condition) = (&self.rules.kinds()[kind], self.condition(kind)?);
        let mut lowering = Lowering::new(&self.rules, kind);
        // The facts include the condition, so its variables must not mean something else in a rule.
        lowering.vars = condition.vars;
        let nests: Vec<Nest> = declared.rules.iter().map(|&rule| lowering.nest(rule)).collect::<Option<_>>()?;
        let kinds = || nests.iter().flat_map(|nest| nest.target.kinds()).chain([kind]);
        kinds().try_for_each(|kind| self.condition(kind).map(drop))?;
        let has_lists = kinds().any(|kind| !self.rules.kinds()[kind].is_numeric());
        let fields = declared.fields.len();
        let planner = Planner {
            keeps_count: false,
            condition_of: &|kind| self.known_condition(kind),
            kind,
            vars: lowering.vars.into(),
            facts: Facts::of_any_part(fields).given(&condition.term),
        };
        let moves = nests.iter().map(|nest| planner.tightened(nest.clone())).collect();
        let nests = if has_lists { Vec::new() } else { nests };
        let plans = planner.plans(nests.clone());
        let planner = Planner { keeps_count: true, ..planner };
        let counts = planner.plans(nests);
        Some(Program { fields, vars: planner.vars.get(), moves, plans, counts, has_lists })
    }
}
