//! One case while it is drawn or changed.
//!
//! A change may leave the case in any state. [`Draft::settle`] then brings it back within its ranges and shapes and
//! repairs its promises, and [`Draft::finish`] gives it out only after a plain check of them all. A change that leads
//! nowhere is an error, like a lack of steps.

mod check;
mod draw;
mod edit;
mod fit;
mod follow;
mod form;
mod gap;
mod graphs;
mod repair;

pub(crate) use draw::{Fill, Recipe, patterns_of};
pub(crate) use edit::{Leaves, weight};
use fastrand::Rng;
use grundy_core::{Budget, Error, Int, Meter, Result};
use grundy_rules::ir::Expr;
use grundy_rules::{Interpreter, Value};

use crate::Case;
use crate::layout::{Condition, Layout, Source};

/// No case has more numbers and letters than this.
pub(crate) const HEAVIEST: usize = 5_000_000;

/// How far sizes may lie from their least, and other numbers from zero or from the end of their range nearest to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub sizes: u64,
    pub values: u64,
}

impl Scale {
    pub const FULL: Scale = Scale { sizes: u64::MAX, values: u64::MAX };
}

/// What the rest of an input asks of a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Room {
    pub scale: Scale,
    /// The values of its first names, which may not change.
    pub fixed: Case,
    /// How many cases share each total.
    pub share: usize,
}

impl Room {
    pub fn alone(scale: Scale) -> Room {
        Room { scale, fixed: Vec::new(), share: 1 }
    }
}

pub(crate) struct Draft<'a> {
    layout: &'a Layout<'a>,
    room: &'a Room,
    interpreter: Interpreter<'a>,
    meter: Meter,
    pub rng: Rng,
    /// The frame of the format, which starts with the case.
    pub frame: Vec<Value>,
    /// A further condition, and the truth that it is to have.
    pub aim: Option<(&'a Condition, bool)>,
}

pub(crate) fn impossible(why: &str) -> Error {
    Error::out_of_reach(why)
}

impl<'a> Draft<'a> {
    /// A draft that starts with the names in `case`.
    pub fn new(layout: &'a Layout<'a>, room: &'a Room, case: &[Value], seed: u64, budget: &Budget) -> Draft<'a> {
        let mut frame = case.to_vec();
        frame.resize(layout.format.slots.len(), Value::Bool(false));
        let (interpreter, rng) = (Interpreter::new(&layout.problem.general.rules, budget), Rng::with_seed(seed));
        Draft { layout, room, interpreter, meter: budget.meter(), rng, frame, aim: None }
    }

    /// Mends what a change has broken.
    pub fn settle(&mut self) -> Result<()> {
        let names = self.layout.items.len();
        self.fit(names)?;
        self.repair(0..names)
    }

    /// The case, if it keeps every promise.
    pub fn finish(mut self) -> Result<Case> {
        self.check()?;
        self.frame.truncate(self.layout.items.len());
        Ok(self.frame)
    }

    /// The names that may change.
    pub fn free_names(&self) -> std::ops::Range<usize> {
        self.room.fixed.len()..self.layout.items.len()
    }

    /// The value of an expression of the format.
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.interpreter.evaluate_in_rules(expr, &mut self.frame)
    }

    pub fn int(&mut self, expr: &Expr) -> Result<Int> {
        Ok(self.value(expr)?.as_int().expect("the checker has made it a number").clone())
    }

    pub fn holds(&mut self, condition: &Condition) -> Result<bool> {
        let mut frame = self.frame_of(condition);
        Ok(self.interpreter.evaluate_in_rules(&condition.expr, &mut frame)? == Value::Bool(true))
    }

    fn frame_of(&self, condition: &Condition) -> Vec<Value> {
        let mut frame = Vec::from_iter(condition.sources.iter().map(|source| match source {
            Source::Name(name) => self.frame[*name].clone(),
            Source::Share => Value::Int(self.room.share.into()),
            Source::Nothing => Value::Bool(false),
        }));
        frame.resize(condition.slots, Value::Bool(false));
        frame
    }

    /// Charges for handling so many numbers or letters.
    fn pay(&mut self, leaves: usize) -> Result<()> {
        if leaves > HEAVIEST {
            return Err(impossible("a case would have more than five million numbers and letters"));
        }
        self.meter.add(10 + 3 * leaves as u64)
    }
}
