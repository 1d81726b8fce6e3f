//! Programs compiled to native code by Cranelift.
//!
//! Compiled code does the common case and nothing else. On an overflow, an error, or a cell that is not ready, it stops
//! before it has written anything about its present part, and the caller goes a slower way.

mod emitter;
mod executable;
mod follow;
mod functions;
mod host;
mod loops;
mod subtractor;
mod targets;
mod terms;

use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use emitter::Emitter;
pub use executable::Executable;
use follow::Line;
use grundy_core::Result;
use grundy_rules::ir::KindId;
use host::{Frame, Host, Piece};
use subtractor::Subtractor;
pub use terms::condition_code;

use crate::MovesTo;
use crate::evaluator::{Halt, WordEvaluator};
use crate::job::{Job, Obstacle, Swept};
use crate::kernels::Kernels;
use crate::parts::SmallPart;
use crate::program::Programs;
use crate::store::{Axis, Store, Width};

/// Code is made for fields up to one of these. The smaller they are, the fewer checks for overflow it needs.
const FIELD_LIMITS: [i64; 3] = [1 << 28, 1 << 40, i64::MAX];

/// All that a function takes for granted.
#[derive(Clone, Debug, PartialEq)]
struct Setting {
    job: Job,
    kind: KindId,
    width: Width,
    field_limit: i64,
    /// Whether a sweep turns by itself to missing options of its own kind.
    follows_options: bool,
    /// The kinds whose cells it reads, its own first, each with its innermost loop.
    grids: Vec<(KindId, Option<Axis>)>,
}

/// One job for one kind, compiled again whenever its setting changes.
#[derive(Debug, Default)]
pub struct Native {
    /// Boxed, as it is large and every kind has a place for it.
    code: Option<Box<Code>>,
    /// Set if this machine does not let code be generated.
    is_unavailable: bool,
}

struct Code {
    setting: Setting,
    /// The [`Store::epoch`] for which the setting was last checked.
    epoch: Option<u64>,
    function: Executable,
    pieces: Vec<Piece>,
    subtractors: Vec<Subtractor>,
    kernels: Kernels,
    layout: Vec<usize>,
    line: Line,
}

/// How a call of compiled code ended.
struct Exit {
    status: i64,
    frame: Frame,
    halt: Option<Halt>,
    needs: Option<SmallPart>,
    found: Vec<grundy_rules::RuleMove>,
}

impl Setting {
    fn new(job: Job, follows_options: bool, part: &SmallPart, programs: &Programs, store: &Store) -> Option<Setting> {
        let mut kinds: Vec<KindId> =
            programs.program(part.kind)?.moves.iter().flat_map(|nest| nest.target.kinds()).collect();
        kinds.push(part.kind);
        kinds.sort_unstable_by_key(|&kind| (kind != part.kind, kind));
        kinds.dedup();
        let largest = part.fields.iter().chain(store.grid(part.kind).extents()).copied().max().unwrap_or(0);
        Some(Setting {
            job,
            follows_options,
            kind: part.kind,
            width: store.width(),
            field_limit: FIELD_LIMITS.into_iter().find(|&limit| largest <= limit as u64)?,
            grids: kinds.into_iter().map(|kind| (kind, store.grid(kind).order().inner())).collect(),
        })
    }
}

impl Native {
    /// Fills up to `count` cells of a row from `first` on.
    pub fn sweep(
        &mut self,
        evaluator: &mut WordEvaluator,
        store: &mut Store,
        first: &SmallPart,
        count: u64,
        follows_options: bool,
    ) -> Option<Swept> {
        let (grid, mut last) = (store.grid(first.kind), first.fields.clone());
        let axis = grid.order().inner().inspect(|axis| last[axis.field] = axis.after(last[axis.field], count - 1));
        let is_inside = grid.index(&first.fields).and(grid.index(&last)).is_some() && (axis.is_some() || count == 1);
        assert!(count > 0 && is_inside, "compiled code writes the cells of the run without checking");
        let code = self.ready(Job::Sweep, follows_options, first, evaluator, store)?;
        let mut frame = Frame { left: count as i64, ..Frame::default() };
        if follows_options {
            code.line.start(first.fields.len(), &mut frame);
        }
        let exit = code.call(evaluator, store, first, frame);
        let is_on_a_line = follows_options && exit.status != host::DONE;
        let line = if is_on_a_line { code.line.parts(first.kind, first.fields.len(), &exit.frame) } else { Vec::new() };
        let obstacle = match (exit.halt, exit.status) {
            (Some(Halt::Stop(error)), _) => Err(error),
            (_, host::DONE) => Ok(None),
            (_, host::TOO_LARGE) => Ok(Some(Obstacle::Large(exit.frame.answer as u64))),
            _ => Ok(Some(exit.needs.map_or(Obstacle::Unsure, Obstacle::Needs))),
        };
        Some(Swept { done: count - exit.frame.left as u64, followed: exit.frame.followed as u64, line, obstacle })
    }

    /// The moves of a part that leave a value, unless the tables lack some of its options.
    pub fn count(
        &mut self,
        evaluator: &mut WordEvaluator,
        store: &mut Store,
        part: &SmallPart,
        target: u64,
        limit: usize,
    ) -> Option<Result<MovesTo>> {
        let frame = |limit: usize| Frame { target: target as i64, limit: limit as i64, ..Frame::default() };
        let code = self.ready(Job::Count, false, part, evaluator, store)?;
        let mut exit = code.call(evaluator, store, part, frame(0));
        if limit > 0 && exit.status == host::DONE && exit.frame.hits > 0 {
            exit = code.call(evaluator, store, part, frame(limit));
        }
        match (exit.halt, exit.status) {
            (Some(Halt::Stop(error)), _) => Some(Err(error)),
            (_, host::DONE) => Some(Ok(MovesTo { count: exit.frame.hits as u64, first: exit.found })),
            _ => None,
        }
    }

    /// Code whose setting holds for this part and store.
    fn ready(
        &mut self,
        job: Job,
        follows_options: bool,
        part: &SmallPart,
        evaluator: &WordEvaluator,
        store: &Store,
    ) -> Option<&mut Code> {
        let holds = |code: &Code| {
            code.epoch == Some(store.epoch())
                && code.setting.follows_options == follows_options
                && part.fields.iter().all(|&field| field <= code.setting.field_limit as u64)
        };
        if !self.is_unavailable && !self.code.as_deref().is_some_and(holds) {
            let setting = Setting::new(job, follows_options, part, evaluator.programs, store)?;
            self.code = self
                .code
                .take()
                .filter(|code| code.setting == setting)
                .or_else(|| Code::new(evaluator.programs, setting).map(Box::new));
            self.is_unavailable = self.code.is_none();
            let code = self.code.as_mut()?;
            code.kernels.bind(store, evaluator.meter.budget());
            code.epoch = Some(store.epoch());
        }
        self.code.as_deref_mut()
    }
}

impl Code {
    /// Compiles a function, unless this machine is not supported or gives no executable memory.
    fn new(programs: &Programs, setting: Setting) -> Option<Code> {
        let (function, (pieces, subtractors, kernels)) = Executable::new(|context, target| {
            let mut scratch = FunctionBuilderContext::new();
            let Emitter { builder, pieces, subtractors, kernels, .. } =
                Emitter::write(FunctionBuilder::new(&mut context.func, &mut scratch), programs, &setting);
            builder.finalize(target);
            (pieces, subtractors, kernels)
        })?;
        Some(Code {
            setting,
            epoch: None,
            function,
            pieces,
            subtractors,
            kernels,
            layout: Vec::new(),
            line: Line::default(),
        })
    }

    #[allow(unsafe_code)]
    fn call(&mut self, evaluator: &mut WordEvaluator, store: &mut Store, part: &SmallPart, mut frame: Frame) -> Exit {
        self.layout.clear();
        for &(kind, _) in &self.setting.grids {
            self.layout.push(store.address(kind).expose_provenance());
            self.layout.extend(store.grid(kind).extents().iter().map(|&extent| extent as usize));
            self.layout.extend(store.grid(kind).strides());
        }
        self.kernels.prepare(store);
        evaluator.reserve(evaluator.programs.program(part.kind).map_or(0, |program| program.vars));
        (frame.fields, frame.layout) =
            (part.fields.as_ptr().expose_provenance(), self.layout.as_ptr().expose_provenance());
        (frame.stamps, frame.stamp) =
            (self.kernels.marks.stamps.as_mut_ptr().expose_provenance(), self.kernels.marks.stamp.into());
        frame.value_limit = store.value_limit().into();
        let Code { kernels, pieces, subtractors, .. } = self;
        let mut host =
            Host { frame, evaluator, store, kernels, pieces, subtractors, halt: None, needs: None, found: Vec::new() };
        // SAFETY: `ready` has checked the setting against this store and part. The code reads a cell only after comparing
        // each field with its extent, and writes only such cells, those of its run, which `sweep` has checked, and the
        // entries of its line, whose end it knows. Every stored value, and so every xor of them, is below the limit for
        // which the stamps have room. No callback moves any of these.
        let status = unsafe { self.function.call(&raw mut host) };
        let Host { frame, halt, needs, found, .. } = host;
        let charged = evaluator.meter.add((frame.spent.max(0) / host::ITEMS_PER_STEP) as u64);
        evaluator.work += frame.spent.max(0) as u64;
        Exit { status, frame, halt: charged.err().map(Halt::Stop).or(halt), needs, found }
    }
}

impl std::fmt::Debug for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Code").field("setting", &self.setting).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_that_is_not_compiled_takes_next_to_no_room() {
        assert!(size_of::<Native>() <= 16);
    }
}
