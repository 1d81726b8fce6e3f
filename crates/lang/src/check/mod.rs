//! Syntax trees to checked rules and questions: names, types and constants.

mod builtins;
mod calls;
mod clauses;
mod constants;
mod conversions;
mod expression;
mod forms;
mod free_names;
mod functions;
mod inputs;
mod instances;
mod library;
mod lists;
mod names;
mod operators;
mod outputs;
mod patterns;
mod problem;
mod queries;
mod questions;
mod rules;
mod statements;

use grundy_core::{Budget, Error, Meter, Result, Source, Span};
pub(crate) use instances::Instances;
pub(crate) use names::Names;
pub use problem::{Problem, Setting, Statement};
pub(crate) use statements::general_rules;

use crate::ir::{Expr, Node, Slot};
use crate::limits::MAX_FIELDS;
use crate::parse::syntax::{Name, Syntax};
use crate::{Convention, FieldType, Function, Kind, Param, Type};

/// The declarations that an expression may refer to.
#[derive(Clone, Copy)]
struct Declared<'a> {
    source: &'a Source,
    names: &'a Names,
    kinds: &'a [Kind],
    /// The params whose values are known so far.
    params: &'a dyn Fn(usize) -> Option<&'a Param>,
    functions: &'a boxcar::Vec<Function>,
    convention: Convention,
    /// Set while rules are checked with some params left as variables.
    symbolic: Option<Symbolic<'a>>,
}

/// The params that are variables, and the definitions of all, since the others may follow from them.
#[derive(Clone, Copy)]
struct Symbolic<'a> {
    params: &'a [usize],
    definitions: &'a [(Name, Syntax)],
}

/// The names of one rule, function, condition or question.
struct Frame {
    source: Source,
    slots: Vec<String>,
    /// The names in scope, innermost last.
    visible: Vec<(Slot, Type)>,
    /// Whether `value`, `wins` and their kin are allowed.
    is_question: bool,
    /// Where unknown names are collected, when they are free and not an error.
    free: Option<Vec<String>>,
    /// What those range over that may be no natural number.
    typed_names: Vec<(String, FieldType)>,
    /// The slots of the params that are variables. They follow the fields or the arguments.
    variables: Vec<Slot>,
    /// Set in a rule.
    rule: Option<RuleFrame>,
    /// The functions whose calls are being written out, and how many calls have been.
    writing_out: (Vec<usize>, usize),
}

/// What a rule has said so far besides its result.
#[derive(Clone, Copy, Default)]
struct RuleFrame {
    player: Option<usize>,
    mover: Option<Slot>,
    gain: Option<Slot>,
    again: Option<Slot>,
}

struct Checker<'a> {
    declared: Declared<'a>,
    instances: &'a mut Instances,
    staging: instances::Staging,
    frame: Frame,
    meter: Meter,
    /// What constant folding may still spend.
    folding: &'a Budget,
    /// A param that was met before its value was known. The caller works it out and tries again.
    needed_param: Option<usize>,
}

impl Frame {
    fn new(source: &Source) -> Frame {
        let (slots, visible, is_question, free, typed_names, variables, rule, writing_out) = Default::default();
        Frame { source: source.clone(), slots, visible, is_question, free, typed_names, variables, rule, writing_out }
    }

    /// A slot that no name in the text refers to.
    fn hidden_slot(&mut self) -> Slot {
        self.slots.push("_".to_owned());
        self.slots.len() - 1
    }

    fn add_variables(&mut self, count: usize) {
        self.variables = (0..count).map(|_| self.hidden_slot()).collect();
    }

    /// The operands of a part or a call, which hands on the params that are variables.
    fn with_variables(&self, mut operands: Vec<Expr>, span: Span) -> Vec<Expr> {
        operands.extend(self.variables.iter().map(|&slot| Expr::new(Node::Local(slot), Type::INT, span)));
        operands
    }

    fn declare(&mut self, name: &str, ty: Type) -> Slot {
        self.visible.push((self.slots.len(), ty));
        self.slots.push(name.to_owned());
        self.slots.len() - 1
    }

    fn find(&self, name: &str) -> Option<(Slot, Type)> {
        self.visible.iter().rev().copied().find(|&(slot, _)| self.slots[slot] == name)
    }

    /// Declares fields or arguments, which must differ from one another.
    fn declare_all<'n>(&mut self, names: impl IntoIterator<Item = (&'n Name, Type)>) -> Result<()> {
        for (name, ty) in names {
            if self.find(&name.text).is_some() {
                return Err(names::declared_twice(&self.source, name));
            }
            if self.slots.len() == MAX_FIELDS {
                return Err(self.source.error(name.span, format!("too many names: the limit is {MAX_FIELDS}")));
            }
            self.declare(&name.text, ty);
        }
        Ok(())
    }
}

impl<'a> Checker<'a> {
    fn new(declared: Declared<'a>, instances: &'a mut Instances, frame: Frame, spend: &'a Spending) -> Checker<'a> {
        let (meter, folding) = (spend.checking.meter(), &spend.folding);
        Checker { declared, instances, staging: Default::default(), frame, meter, folding, needed_param: None }
    }

    /// What `body` makes of a value that it may read many times.
    fn with_named(&mut self, value: Expr, body: impl FnOnce(&mut Self, Expr) -> Result<Expr>) -> Result<Expr> {
        if matches!(value.node, Node::Local(_) | Node::Const(_)) {
            return body(self, value);
        }
        let (slot, span) = (self.frame.hidden_slot(), value.span);
        let body = body(self, Expr::local(slot, value.ty, span))?;
        let (ty, span) = (body.ty, span.to(body.span));
        self.make(Node::Let { slot, value: Box::new(value), body: Box::new(body) }, ty, span)
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.frame.source.error(span, message)
    }
}

/// The budgets of one check.
struct Spending {
    checking: Budget,
    folding: Budget,
}

impl Spending {
    /// About a second. Past it, constants are left for the interpreter.
    const FOLDING_STEPS: u64 = 100_000_000;

    fn new(budget: &Budget) -> Spending {
        Spending { checking: budget.clone(), folding: budget.clone().with_steps(Self::FOLDING_STEPS) }
    }
}
