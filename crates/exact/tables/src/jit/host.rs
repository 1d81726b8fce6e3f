//! What compiled code reads, writes and calls.

use grundy_rules::RuleMove;

use super::subtractor::Subtractor;
use crate::evaluator::{Halt, Run, WordEvaluator};
use crate::kernels::{Kernels, Missed};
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
    pub subtractors: &'h mut [Subtractor],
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

    #[inline(always)]
    fn charge_kernel(&mut self) {
        self.frame.spent += KERNEL_CALL + std::mem::take(&mut self.kernels.work) as i64;
    }

    /// Accounts for the work of a kernel that has done its loop.
    #[inline(always)]
    fn after_kernel(&mut self) -> i64 {
        self.charge_kernel();
        if self.frame.spent > POLL_AFTER { poll(self) } else { DONE }
    }

    /// The same for one that has missed a cell. Its part is noted if it is sure to be an option.
    #[inline(never)]
    fn after_miss(&mut self, Missed { kind, index }: Missed, is_option: bool) -> i64 {
        self.charge_kernel();
        self.needs = is_option.then(|| SmallPart { kind, fields: Fields::new() });
        // Writing the fields in place is much quicker than moving them there.
        self.needs.iter_mut().for_each(|part| self.store.grid(kind).write_fields(index, &mut part.fields));
        STUCK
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
    let Host { frame, evaluator, pieces, found, .. } = host;
    let Piece { inputs, what } = &mut pieces[piece];
    inputs.iter().zip(words.read(inputs.len())).for_each(|(&var, &value)| evaluator.vars[var] = value);
    frame.spent += 16;
    let outcome = match what {
        Deferred::Term(term) => evaluator.term(term).map(|value| frame.answer = value),
        Deferred::List(list, items) => evaluator.list(list, items).map(|()| {
            (frame.items, frame.answer) = (items.as_ptr().expose_provenance(), items.len() as i64);
        }),
        Deferred::Move(rule, target) => {
            let (rules, mut parts) = (evaluator.programs.rules(), Vec::new());
            let made = evaluator.remains(target, &mut parts);
            made.map(|_| found.push(RuleMove { rule: *rule, result: Remains::Small(&parts).to_position(rules) }))
        }
    };
    host.status(outcome)
}

pub extern "C" fn subtract<L: Lane>(host: &mut Host, subtractor: usize, heap: usize, last: i64) -> i64 {
    let marks = &mut host.kernels.marks;
    match host.subtractors[subtractor].mark::<L>(heap, last, host.evaluator, host.store, marks) {
        Ok(options) => {
            host.frame.spent += KERNEL_CALL + options as i64;
            DONE
        }
        Err(halt) => host.status(Err(halt)),
    }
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
    match host.kernels.grown_ray::<L>(site, host.store, start, count) {
        Some(Ok(())) => {
            host.frame.spent += KERNEL_CALL + 1;
            DONE
        }
        Some(Err(missed)) => host.after_miss(missed, true),
        None => line::<L>(host, site, count, shift, start),
    }
}

#[inline(never)]
pub extern "C" fn line<L: Lane>(host: &mut Host, site: usize, count: usize, shift: usize, start: usize) -> i64 {
    match host.kernels.line::<L>(site, host.store, start, count, shift as u32) {
        Ok(()) => host.after_kernel(),
        Err(missed) => host.after_miss(missed, true),
    }
}

/// [`pair`] for cells of one byte, which vectors can take.
pub extern "C" fn byte_pair(
    host: &mut Host,
    site: usize,
    count: usize,
    shift: usize,
    first: usize,
    second: usize,
) -> i64 {
    if host.kernels.byte_pair(site, host.store, [first, second], count, shift as u8) {
        host.after_kernel()
    } else {
        pair::<u8>(host, site, count, shift, first, second)
    }
}

#[inline(never)]
pub extern "C" fn pair<L: Lane>(
    host: &mut Host,
    site: usize,
    count: usize,
    shift: usize,
    first: usize,
    second: usize,
) -> i64 {
    let Err(missed) = host.kernels.pair::<L>(site, host.store, [first, second], count, shift as u32) else {
        return host.after_kernel();
    };
    // The part is an option only if the one beside it exists.
    let is_option = host.evaluator.programs.rules().kinds().iter().all(|kind| kind.condition.is_none());
    host.after_miss(missed, is_option)
}

/// Counts the moves of a loop with one moving part or two.
pub extern "C" fn count(host: &mut Host, site: usize, count: usize, shift: usize, first: usize, second: usize) -> i64 {
    let (value, budget) = (host.frame.target as u64 ^ shift as u64, host.evaluator.meter.budget());
    let Some(hits) = host.kernels.count(site, host.store, [first, second], count, value, budget) else { return STUCK };
    host.frame.hits += hits as i64;
    host.after_kernel()
}

pub extern "C" fn run<L: Lane>(host: &mut Host, site: usize, count: usize, start: usize) -> i64 {
    match host.kernels.run::<L>(site, host.store, start, count) {
        Ok(Some(value)) => {
            host.frame.answer = value.into();
            host.after_kernel()
        }
        Ok(None) => NO_SUCH_PART,
        Err(_) => STUCK,
    }
}
