//! What compiled code reads, writes and calls.

use grundy_rules::RuleMove;

use super::subtractor::Subtractor;
use crate::evaluator::{Halt, Run, WordEvaluator};
use crate::kernels::Kernels;
use crate::parts::{Remains, SmallPart};
use crate::program::{List, Target, Term, Var};
use crate::store::{Fields, Lane, Store};

/// After this much work, a sweep returns at the end of its current part.
pub const PAUSE_AFTER: i64 = 1 << 20;
/// After this much, a loop consults the budget in the middle of a part.
pub const POLL_AFTER: i64 = 2 * PAUSE_AFTER;
/// How many items of a compiled loop make one step of a budget.
pub const ITEMS_PER_STEP: i64 = 8;

/// What calling a kernel costs, in items.
const KERNEL_CALL: i64 = 8;

/// What a compiled function or a callback returns.
pub const DONE: i64 = 0;
/// See [`Host::halt`] and [`Host::needs`].
pub const STUCK: i64 = 1;
/// The value in [`Frame::answer`] is too large for the store.
pub const TOO_LARGE: i64 = 2;
/// Some part of a run does not exist.
pub const NO_SUCH_PART: i64 = 3;

/// The words that compiled code addresses directly.
#[repr(C)]
#[derive(Default)]
pub struct Frame {
    /// The address of the fields of the first part.
    pub fields: usize,
    /// The address of, for each kind that the code reads: the address of its cells, its extents and its strides.
    pub layout: usize,
    pub stamps: usize,
    pub stamp: i64,
    pub value_limit: i64,
    /// How many parts of the run are left.
    pub left: i64,
    /// Work that has not been charged to the budget.
    pub spent: i64,
    pub answer: i64,
    /// The address of the items of the list that was last written out. Its length is in `answer`.
    pub items: usize,
    /// When moves are counted: the value that they must leave, how many did, and how many to report.
    pub target: i64,
    pub hits: i64,
    pub limit: i64,
    /// When options are followed: the addresses of the first, the present and the last entry of the line of play.
    pub line_first: usize,
    pub line_top: usize,
    pub line_last: usize,
    pub followed: i64,
}

/// A piece of a program that compiled code leaves to the evaluator.
#[derive(Debug)]
pub struct Piece {
    /// The variables whose values are passed.
    pub inputs: Vec<Var>,
    pub what: Deferred,
}

#[derive(Debug)]
pub enum Deferred {
    Term(Term),
    /// A list, and room for its items.
    List(List, Vec<i64>),
    Subtraction(Box<Subtractor>),
    /// What a rule leaves.
    Move(usize, Target),
}

/// Everything that one call of compiled code works with.
#[repr(C)]
pub struct Host<'h, 'a> {
    pub frame: Frame,
    pub evaluator: &'h mut WordEvaluator<'a>,
    pub store: &'h Store,
    pub kernels: &'h mut Kernels,
    pub pieces: &'h mut [Piece],
    pub halt: Option<Halt>,
    /// A part that is not worked out, and is an option if it exists.
    pub needs: Option<SmallPart>,
    pub found: Vec<RuleMove>,
}

/// The values that compiled code passes by address: one for each input of a piece or field of a part.
#[repr(transparent)]
pub struct Words(*const i64);

impl Words {
    #[allow(unsafe_code)]
    fn read(&self, count: usize) -> &[i64] {
        // SAFETY: only compiled code makes a `Words`, from a stack slot that it has filled with this many words.
        unsafe { std::slice::from_raw_parts(self.0, count) }
    }
}

impl Host<'_, '_> {
    fn status(&mut self, outcome: Run<()>) -> i64 {
        self.halt = outcome.err();
        if self.halt.is_some() { STUCK } else { DONE }
    }

    /// Accounts for a kernel's work, and notes the part that it missed if that is sure to be an option.
    #[inline]
    fn after_kernel(&mut self, outcome: Result<(), SmallPart>, is_option: bool) -> i64 {
        self.frame.spent += KERNEL_CALL + std::mem::take(&mut self.kernels.work) as i64;
        match outcome {
            Ok(()) if self.frame.spent > POLL_AFTER => poll(self),
            Ok(()) => DONE,
            Err(part) => {
                self.needs = is_option.then_some(part);
                STUCK
            }
        }
    }
}

/// Charges the budget, and leaves enough unpaid that the sweep pauses after this part.
pub extern "C" fn poll(host: &mut Host) -> i64 {
    let due = std::mem::replace(&mut host.frame.spent, PAUSE_AFTER + 1) - PAUSE_AFTER;
    let outcome = host.evaluator.meter.budget().spend((due / ITEMS_PER_STEP) as u64);
    host.status(outcome.map_err(Halt::Stop))
}

/// Has the evaluator work out a piece.
pub extern "C" fn evaluate(host: &mut Host, piece: usize, words: Words) -> i64 {
    let Host { frame, evaluator, store, kernels, pieces, found, .. } = host;
    let Piece { inputs, what } = &mut pieces[piece];
    inputs.iter().zip(words.read(inputs.len())).for_each(|(&var, &value)| evaluator.vars[var] = value);
    frame.spent += 16;
    let outcome = match what {
        Deferred::Term(term) => evaluator.term(term).map(|value| frame.answer = value),
        Deferred::List(list, items) => evaluator.list(list, items).map(|()| {
            (frame.items, frame.answer) = (items.as_ptr().expose_provenance(), items.len() as i64);
        }),
        Deferred::Subtraction(subtractor) => {
            subtractor.mark(evaluator, store, &mut kernels.marks).map(|options| frame.spent += options as i64)
        }
        Deferred::Move(rule, target) => {
            let (rules, mut parts) = (evaluator.programs.rules(), Vec::new());
            let made = evaluator.remains(target, &mut parts);
            made.map(|_| found.push(RuleMove { rule: *rule, result: Remains::Small(&parts).to_position(rules) }))
        }
    };
    host.status(outcome)
}

pub extern "C" fn needs(host: &mut Host, kind: usize, fields: Words) -> i64 {
    let fields: Fields = fields.read(host.store.grid(kind).extents().len()).iter().map(|&field| field as u64).collect();
    host.needs = Some(SmallPart { kind, fields });
    STUCK
}

/// The address of the fields of the part that a kernel missed, if it has this kind, and otherwise 0.
pub extern "C" fn missed(host: &mut Host, kind: usize) -> usize {
    host.needs.as_ref().filter(|part| part.kind == kind).map_or(0, |part| part.fields.as_ptr().expose_provenance())
}

/// Forgets what was found out about the present part, which is left for one of its options.
pub extern "C" fn restart(host: &mut Host) -> i64 {
    host.kernels.prepare(host.store);
    (host.frame.stamp, host.needs) = (host.kernels.marks.stamp.into(), None);
    DONE
}

pub extern "C" fn take_mex(host: &mut Host) -> i64 {
    let mex = host.kernels.take_mex();
    host.frame.stamp = host.kernels.marks.stamp.into();
    mex as i64
}

/// [`line`] for a site with no shift.
pub extern "C" fn ray<L: Lane>(host: &mut Host, site: usize, count: usize, shift: usize, start: usize) -> i64 {
    if !host.kernels.grown_ray::<L>(site, host.store, start, count) {
        return line::<L>(host, site, count, shift, start);
    }
    host.frame.spent += KERNEL_CALL + 1;
    DONE
}

#[inline(never)]
pub extern "C" fn line<L: Lane>(host: &mut Host, site: usize, count: usize, shift: usize, start: usize) -> i64 {
    let outcome = host.kernels.line::<L>(site, host.store, start, count, shift as u32);
    host.after_kernel(outcome, true)
}

pub extern "C" fn pair(host: &mut Host, site: usize, count: usize, shift: usize, first: usize, second: usize) -> i64 {
    let outcome = host.kernels.pair(site, host.store, [first, second], count, shift as u32);
    // The part is an option only if the one beside it exists.
    let is_option =
        outcome.is_err() && host.evaluator.programs.rules().kinds().iter().all(|kind| kind.condition.is_none());
    host.after_kernel(outcome, is_option)
}

/// Counts the moves of a loop with one moving part or two.
pub extern "C" fn count(host: &mut Host, site: usize, count: usize, shift: usize, first: usize, second: usize) -> i64 {
    let (value, budget) = (host.frame.target as u64 ^ shift as u64, host.evaluator.meter.budget());
    let Some(hits) = host.kernels.count(site, host.store, [first, second], count, value, budget) else { return STUCK };
    host.frame.hits += hits as i64;
    host.after_kernel(Ok(()), false)
}

pub extern "C" fn run(host: &mut Host, site: usize, count: usize, start: usize) -> i64 {
    match host.kernels.run(site, host.store, start, count) {
        Ok(Some(value)) => {
            host.frame.answer = value.into();
            host.after_kernel(Ok(()), false)
        }
        Ok(None) => NO_SUCH_PART,
        Err(_) => STUCK,
    }
}
