//! Code that looks up the value of what a move leaves.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;
use grundy_rules::ir::KindId;

use super::emitter::{Emitter, GridValues, Previous, frame};
use super::host;
use super::subtractor::Subtractor;
use crate::job::Job;
use crate::plan::{Kernel, Mover, Shape, Subtraction};
use crate::program::{LinearInVar, Step, Target, Term, Walk};
use crate::store::{ABSENT, Width, with_lane};

/// The most terms in a condition that is written again at each use of a part.
const SHORT_CONDITION: usize = 48;

/// The state of adding up the parts of one target.
#[derive(Clone, Copy)]
struct Tally {
    total: Variable,
    void: Void,
    /// All ones if the present parts have an odd number of copies, and otherwise zero. `None` for one copy.
    parity: Option<Value>,
    /// Whether the present part is an option if it exists: all others are known to exist, and it has a copy.
    is_last: bool,
}

/// What to do on finding that some part does not exist.
#[derive(Clone, Copy)]
enum Void {
    Leave(Block),
    /// Set this and go on, since the rest of the target may still be an error.
    Flag(Variable),
}

impl Previous {
    fn is(&self, kind: KindId, fields: &[Term]) -> bool {
        let step = if self.axis.descending { 1 } else { -1 };
        let is_shifted = |(field, term): (usize, &Term)| {
            let shift = LinearInVar::simplified(&(term.clone() - Term::Var(field)));
            shift == Term::Const(if field == self.axis.field { step } else { 0 })
        };
        kind == self.kind && fields.iter().enumerate().all(is_shifted)
    }
}

impl Emitter<'_> {
    /// The value of a target. Where it is not a move, the code leaves for `void`.
    pub fn target(&mut self, target: &Target, is_whole: bool, void: Block) -> Value {
        let zero = self.int(0);
        let (total, flag) = (self.variable(zero), self.variable(zero));
        let may_leave = self.facts.is_total_target(target);
        let on_void = if may_leave { Void::Leave(void) } else { Void::Flag(flag) };
        self.add_target(target, Tally { total, void: on_void, parity: None, is_last: is_whole && may_leave });
        if !may_leave {
            let flag = self.builder.use_var(flag);
            self.leave_if(flag, void);
        }
        self.builder.use_var(total)
    }

    fn add_target(&mut self, target: &Target, tally: Tally) {
        match target {
            Target::Part(kind, fields) => self.add_part(*kind, fields, tally),
            Target::Sum(all) => {
                for (at, target) in all.iter().enumerate() {
                    self.add_target(target, Tally { is_last: tally.is_last && at + 1 == all.len(), ..tally });
                }
            }
            Target::If(condition, then, otherwise) => {
                self.either(condition, |emitter, holds| {
                    emitter.add_target(if holds { then } else { otherwise }, tally)
                });
            }
            Target::Copies(Term::Const(count @ 1..), inner) if count % 2 == 1 => self.add_target(inner, tally),
            Target::Copies(count, inner) => {
                let (range, count) = (self.facts.range(count), self.term(count));
                self.exclude_negative(count, range);
                let odd = self.builder.ins().band_imm_s(count, 1);
                let own = self.builder.ins().ineg(odd);
                let parity = Some(tally.parity.map_or(own, |outer| self.builder.ins().band(outer, own)));
                self.add_target(inner, Tally { parity, is_last: tally.is_last && range.low > 0, ..tally });
            }
            Target::Gather(steps, inner) => match Mover::of_run(target, &self.facts) {
                Some(mover) if self.programs.known_condition(mover.kind).is_total => {
                    self.add_run(&steps[0], mover, tally)
                }
                _ => self
                    .steps(steps, false, &mut |emitter| emitter.add_target(inner, Tally { is_last: false, ..tally })),
            },
        }
    }

    fn add_part(&mut self, kind: KindId, fields: &[Term], tally: Tally) {
        let (void, next) = (self.cold_block(), self.block());
        let cell = self.flagged_cell(kind, fields, tally.is_last, void, void);
        let value = self.builder.ins().bxor_imm_u(cell, i64::from(self.width.flag()));
        self.add_value(value, tally);
        self.jump(next, void);
        self.voided(tally, next);
    }

    /// The cell of a part, which holds a value. The code leaves if a field is negative or the part is excluded.
    pub fn flagged_cell(
        &mut self,
        kind: KindId,
        terms: &[Term],
        is_option: bool,
        negative: Block,
        excluded: Block,
    ) -> Value {
        let fields: Vec<Value> = terms.iter().map(|term| self.term(term)).collect();
        let (marked, missing, found) = (self.cold_block(), self.cold_block(), self.block());
        let (result, flag) = (self.builder.declare_var(I64), self.width.flag().into());
        if let Some(previous) = self.previous.filter(|previous| previous.is(kind, terms)) {
            let (cell, elsewhere) = (self.builder.use_var(previous.cell), self.cold_block());
            self.leave_when_const(cell, IntCC::UnsignedLessThan, flag, elsewhere);
            self.builder.def_var(result, cell);
            self.jump(found, elsewhere);
        }
        let index = self.index_or_leave(kind, &fields, negative, missing);
        let address = self.cell_address(kind, index);
        let cell = self.load_cell(address);
        self.leave_when_const(cell, IntCC::UnsignedLessThan, flag, marked);
        self.builder.def_var(result, cell);
        self.jump(found, marked);
        self.leave_when_const(cell, IntCC::Equal, ABSENT.into(), excluded);
        self.enter(missing);
        self.exclude_by_condition(kind, terms, excluded);
        self.give_up(is_option.then_some((kind, &fields)), found);
        self.builder.use_var(result)
    }

    /// Leaves if a part fails a short condition. The edge of a board would otherwise end every line of play that met it.
    fn exclude_by_condition(&mut self, kind: KindId, fields: &[Term], excluded: Block) {
        let condition = self.programs.known_condition(kind);
        if self.follower.is_some()
            && condition.is_total
            && let Some(test) = condition.of_part(fields).filter(|test| test.size() <= SHORT_CONDITION)
        {
            self.scoped(|emitter| emitter.require(&test, excluded));
        }
    }

    fn add_run(&mut self, header: &Step, mover: Mover, tally: Tally) {
        let (void, next) = (self.block(), self.block());
        let (count, starts) = self.scoped(|emitter| {
            let ends = emitter.loop_ends(header, next);
            emitter.segments(header, ends, std::slice::from_ref(&mover), false, void)
        });
        let site = self.kernels.add_site(Shape::Run, &[mover]);
        let arguments = [self.int(site as i64), count, starts[0]];
        let status = self.call(with_lane!(self.width, L => host::run::<L> as *const ()), &arguments);
        self.leave_when_const(status, IntCC::Equal, host::NO_SUCH_PART, void);
        self.leave_if(status, self.stuck);
        let value = self.read_frame(frame!(answer));
        self.add_value(value, tally);
        self.jump(next, void);
        self.voided(tally, next);
    }

    fn add_value(&mut self, value: Value, tally: Tally) {
        let counted = tally.parity.map_or(value, |parity| self.builder.ins().band(value, parity));
        let so_far = self.builder.use_var(tally.total);
        let total = self.builder.ins().bxor(so_far, counted);
        self.builder.def_var(tally.total, total);
    }

    /// Ends a block in which some part does not exist, and goes on in `next`.
    fn voided(&mut self, tally: Tally, next: Block) {
        match tally.void {
            Void::Leave(block) => self.jump(block, next),
            Void::Flag(flag) => {
                let one = self.int(1);
                self.builder.def_var(flag, one);
                self.enter(next);
            }
        }
    }

    /// Ends a block by giving up, perhaps naming a part that is needed, and goes on writing in `next`.
    fn give_up(&mut self, needed: Option<(KindId, &[Value])>, next: Block) {
        if let Some((kind, fields)) = needed {
            if let Some(follower) = self.follower.clone().filter(|follower| follower.kind == kind) {
                return self.follow(&follower, fields, next);
            }
            self.report_need(kind, fields);
        }
        self.jump(self.stuck, next);
    }

    pub fn report_need(&mut self, kind: KindId, fields: &[Value]) {
        let arguments = [self.int(kind as i64), self.words(fields)];
        self.call(host::needs as *const (), &arguments);
    }

    /// Writes the call of a kernel that does the loop `header`.
    pub fn kernel(&mut self, header: &Step, kernel: &Kernel, job: Job) {
        let done = self.block();
        let ends = self.loop_ends(header, done);
        let shift = self.target(&kernel.fixed, false, done);
        // Planning has cut the loop down to where no field is negative.
        let (count, starts) = self.segments(header, ends, &kernel.movers, kernel.movers.len() == 1, self.stuck);
        let site = self.kernels.add_site(kernel.shape, &kernel.movers);
        let (function, starts) = match (job, kernel.shape) {
            (Job::Count, _) => (host::count as *const (), vec![starts[0], starts[starts.len() - 1]]),
            (_, Shape::Pair) if self.width == Width::One => (host::byte_pair as *const (), starts),
            (_, Shape::Pair) => (with_lane!(self.width, L => host::pair::<L> as *const ()), starts),
            (_, Shape::Line) => (with_lane!(self.width, L => host::ray::<L> as *const ()), starts),
            _ => (with_lane!(self.width, L => host::line::<L> as *const ()), starts),
        };
        let arguments = [vec![self.int(site as i64), count, shift], starts].concat();
        self.try_call(function, &arguments);
        self.enter(done);
    }

    /// Writes the call that marks the options of a subtraction from a heap of this kind.
    pub fn subtract(&mut self, kind: KindId, plan: &Subtraction) {
        let arguments = [self.int(self.subtractors.len() as i64), self.term(&Term::Var(0)), self.term(&plan.last)];
        self.subtractors.push(Subtractor::new(kind, plan.clone()));
        self.try_call(with_lane!(self.width, L => host::subtract::<L> as *const ()), &arguments);
    }

    /// The first and last values of a range. If it is empty, the code leaves.
    fn loop_ends(&mut self, header: &Step, empty: Block) -> [Value; 2] {
        let Step::For(_, low, high) = header else { unreachable!("a kernel does a loop over a range") };
        let ends = [self.term(low), self.term(high)];
        self.leave_when(ends[0], IntCC::SignedGreaterThan, ends[1], empty);
        ends
    }

    /// How many cells the movers pass, and where each starts. A grid that holds both ends of a segment holds all of it.
    fn segments(
        &mut self,
        header: &Step,
        ends: [Value; 2],
        movers: &[Mover],
        are_options: bool,
        negative: Block,
    ) -> (Value, Vec<Value>) {
        let var = header.binds().expect("a loop has a variable");
        self.facts.enter(header);
        let mut index_at = |mover: &Mover, end: Value| {
            self.builder.def_var(self.vars[var], end);
            let fields: Vec<Value> = mover.fields.iter().map(|field| self.term(&field.at(&Term::Var(var)))).collect();
            let (outside, inside) = (self.cold_block(), self.block());
            let index = self.index_or_leave(mover.kind, &fields, negative, outside);
            self.jump(inside, outside);
            self.give_up(are_options.then_some((mover.kind, &fields)), inside);
            index
        };
        let starts = movers.iter().map(|mover| ends.map(|end| index_at(mover, end))[0]).collect();
        let span = self.builder.ins().isub(ends[1], ends[0]);
        (self.builder.ins().iadd_imm_s(span, 1), starts)
    }

    fn grid(&self, kind: KindId) -> GridValues {
        self.grids.iter().find(|grid| grid.kind == kind).expect("every kind of the program is laid out").clone()
    }

    /// The index of a part's cell. The code leaves if a field is negative, and else if the part has no cell.
    pub fn index_or_leave(&mut self, kind: KindId, fields: &[Value], negative: Block, outside: Block) -> Value {
        let (beyond, inside) = (self.cold_block(), self.block());
        for (&field, extent) in fields.iter().zip(self.grid(kind).extents) {
            self.leave_when(field, IntCC::UnsignedGreaterThanOrEqual, extent, beyond);
        }
        self.jump(inside, beyond);
        fields.iter().for_each(|&field| self.leave_when_const(field, IntCC::SignedLessThan, 0, negative));
        self.jump(outside, inside);
        self.index(kind, fields)
    }

    pub fn index(&mut self, kind: KindId, fields: &[Value]) -> Value {
        let zero = self.int(0);
        fields.iter().zip(self.grid(kind).strides).fold(zero, |index, (&field, stride)| {
            let offset = self.builder.ins().imul(field, stride);
            self.builder.ins().iadd(index, offset)
        })
    }

    pub fn cell_address(&mut self, kind: KindId, index: Value) -> Value {
        let (cells, offset) = (self.grid(kind).cells, self.builder.ins().imul_imm_s(index, self.width.bytes() as i64));
        self.builder.ins().iadd(cells, offset)
    }

    pub fn load_cell(&mut self, address: Value) -> Value {
        let (ins, flags) = (self.builder.ins(), MemFlagsData::trusted());
        match self.width {
            Width::One => ins.uload8(I64, flags, address, 0),
            Width::Two => ins.uload16(I64, flags, address, 0),
            Width::Four => ins.uload32(flags, address, 0),
        }
    }

    pub fn store_cell(&mut self, address: Value, cell: Value) {
        let (ins, flags) = (self.builder.ins(), MemFlagsData::trusted());
        match self.width {
            Width::One => ins.istore8(flags, cell, address, 0),
            Width::Two => ins.istore16(flags, cell, address, 0),
            Width::Four => ins.istore32(flags, cell, address, 0),
        };
    }
}
