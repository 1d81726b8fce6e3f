//! The two functions that are compiled for a kind: one fills a run of cells, and one counts the moves of a part.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::Setting;
use super::emitter::{Emitter, GridValues, Previous, frame};
use super::host::{self, Deferred};
use crate::job::Job;
use crate::kernels::Kernels;
use crate::plan::Method;
use crate::program::{Facts, Nest, Program, Programs, Step, Target, Term, Walk, WordInterval};
use crate::store::{ABSENT, Axis, OPEN};

const STAMP_BYTES: i64 = size_of::<u32>() as i64;

/// Where the values of a part's options are marked.
#[derive(Clone, Copy)]
enum Marking {
    /// In the bits of one word. With fewer than 64 options, no greater value can affect the mex.
    Word { bits: Variable, are_all_small: bool },
    /// In the [`Marks`](crate::kernels::Marks) at this address.
    Stamps { stamps: Value, stamp: Value },
}

impl<'e> Emitter<'e> {
    /// Writes the function for a setting.
    pub fn write(mut builder: FunctionBuilder<'e>, programs: &'e Programs, setting: &Setting) -> Emitter<'e> {
        let program = programs.program(setting.kind).expect("only a kind with a program is compiled");
        let (entry, stuck) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.set_cold_block(stuck);
        let mut emitter = Emitter {
            host: builder.block_params(entry)[0],
            vars: (0..program.vars).map(|_| builder.declare_var(I64)).collect(),
            builder,
            programs,
            facts: Facts::new(vec![WordInterval::new(0, setting.field_limit.into()); program.fields]),
            width: setting.width,
            grids: Vec::new(),
            stuck,
            loop_exit: None,
            uncharged: 1,
            pieces: Vec::new(),
            subtractors: Vec::new(),
            kernels: Kernels::default(),
            follower: None,
            previous: None,
        };
        emitter.read_layout(setting);
        let fields = emitter.read_fields(program);
        match setting.job {
            Job::Sweep => emitter.sweep(program, setting, &fields),
            Job::Count => emitter.count_moves(program),
        }
        emitter.builder.seal_all_blocks();
        emitter
    }

    fn read_layout(&mut self, setting: &Setting) {
        self.grids.clear();
        let (layout, mut offsets) = (self.read_frame(frame!(layout)), (0..).step_by(8));
        for &(kind, inner) in &setting.grids {
            let count = self.programs.rules().kinds()[kind].fields.len();
            let words: Vec<Value> =
                offsets.by_ref().take(1 + 2 * count).map(|offset| self.load(layout, offset)).collect();
            let (extents, mut strides) = (words[1..=count].to_vec(), words[1 + count..].to_vec());
            inner.inspect(|axis| strides[axis.field] = self.int(1));
            self.grids.push(GridValues { kind, cells: words[0], extents, strides });
        }
    }

    /// Gives the first variables the fields of the first part, and returns those.
    fn read_fields(&mut self, program: &Program) -> Vec<Value> {
        let address = self.read_frame(frame!(fields));
        let fields = self.load_words(address, program.fields);
        fields.iter().zip(&self.vars).for_each(|(&value, &var)| self.builder.def_var(var, value));
        fields
    }

    fn sweep(&mut self, program: &Program, setting: &Setting, fields: &[Value]) {
        let [head, start, absent, settled, next, done] = std::array::from_fn(|_| self.block());
        let (large, stop) = (self.cold_block(), self.cold_block());
        let (kind, axis, layout) = (setting.kind, setting.grids[0].1, self.grids.clone());
        let index = self.index(kind, fields);
        let (first_cell, run_length) = (self.cell_address(kind, index), self.read_frame(frame!(left)));
        let [cursor, left, last_cell] = [first_cell, run_length, self.int(0)].map(|value| self.variable(value));
        let follower = setting.follows_options.then(|| self.follower(kind, fields.len(), start, cursor));
        self.previous = axis.filter(|_| follower.is_none()).map(|axis| Previous { kind, axis, cell: last_cell });
        self.follower = follower.clone();
        self.enter(head);
        let address = self.builder.use_var(cursor);
        let found = self.load_cell(address);
        let is_settled = self.builder.ins().band_imm_s(found, !i64::from(OPEN));
        let skip = self.block();
        self.builder.ins().brif(is_settled, skip, &[], start, &[]);
        self.builder.switch_to_block(skip);
        self.builder.def_var(last_cell, found);
        self.jump(next, start);
        self.require(&self.programs.known_condition(kind).term, absent);
        let uses_marks = self.has_many_options(program);
        let value = self.mex_of_options(program, setting, uses_marks, large);
        // What was read inside the loops above is not at hand in the blocks below.
        self.grids = layout;
        let cell = self.builder.ins().bor_imm_u(value, i64::from(self.width.flag()));
        self.builder.def_var(last_cell, cell);
        self.jump(settled, absent);
        let cell = self.int(ABSENT.into());
        self.builder.def_var(last_cell, cell);
        self.enter(settled);
        let (address, cell) = (self.builder.use_var(cursor), self.builder.use_var(last_cell));
        self.store_cell(address, cell);
        follower.iter().for_each(|follower| self.go_back(follower));
        self.enter(next);
        self.advance(axis, cursor, left, done);
        self.jump(head, self.stuck);
        match &follower {
            Some(follower) => {
                self.follow_missed(follower, stop);
                self.turn(follower, uses_marks, stop);
            }
            None => drop(self.builder.ins().jump(stop, &[])),
        }
        for (block, status) in [(large, host::TOO_LARGE), (stop, host::STUCK), (done, host::DONE)] {
            self.builder.switch_to_block(block);
            if block == large && uses_marks {
                self.write_frame(frame!(answer), value);
            }
            follower.iter().for_each(|follower| self.leave_line(follower));
            self.finish(status, Some(left));
        }
    }

    /// Moves on to the next part of the run, unless that was the last or it is time to pause.
    fn advance(&mut self, axis: Option<Axis>, cursor: Variable, left: Variable, done: Block) {
        let mut step = |variable: Variable, by: i64| {
            let before = self.builder.use_var(variable);
            let after = self.builder.ins().iadd_imm_s(before, by);
            self.builder.def_var(variable, after);
            after
        };
        if let Some(axis) = axis {
            let direction = if axis.descending { -1 } else { 1 };
            step(self.vars[axis.field], direction);
            step(cursor, direction * self.width.bytes() as i64);
        }
        let left = step(left, -1);
        self.leave_when_const(left, IntCC::Equal, 0, done);
        let spent = self.read_frame(frame!(spent));
        self.leave_when_const(spent, IntCC::SignedGreaterThan, host::PAUSE_AFTER, done);
    }

    fn finish(&mut self, status: i64, left: Option<Variable>) {
        if let Some(left) = left {
            let left = self.builder.use_var(left);
            self.write_frame(frame!(left), left);
        }
        let status = self.int(status);
        self.builder.ins().return_(&[status]);
    }

    /// Whether one word is not sure to be enough for marking the options of a part.
    fn has_many_options(&self, program: &Program) -> bool {
        let options =
            program.plans.iter().map(|plan| self.facts.most_ways(&plan.nest.steps)).fold(0, u64::saturating_add);
        options >= 64 || program.plans.iter().any(|plan| !matches!(plan.method, Method::Plain))
    }

    /// The value of the present part. If the store has no room for it, the code leaves for `large`.
    fn mex_of_options(&mut self, program: &Program, setting: &Setting, uses_marks: bool, large: Block) -> Value {
        let marking = if uses_marks {
            Marking::Stamps { stamps: self.read_frame(frame!(stamps)), stamp: self.read_frame(frame!(stamp)) }
        } else {
            let none = self.int(0);
            Marking::Word { bits: self.variable(none), are_all_small: setting.grids.len() == 1 }
        };
        for plan in &program.plans {
            if plan.nest.steps.iter().any(Step::is_loop) {
                // Values that need not outlive a call stay in registers throughout the loop.
                self.read_layout(setting);
            }
            match (&plan.method, plan.nest.steps.split_last()) {
                (Method::Subtraction(subtraction), _) => {
                    let outer = &plan.nest.steps[..subtraction.outer];
                    self.steps(outer, false, &mut |emitter| emitter.subtract(setting.kind, subtraction))
                }
                (Method::Kernel(kernel), Some((header, outer))) => {
                    self.steps(outer, false, &mut |emitter| emitter.kernel(header, kernel, Job::Sweep))
                }
                _ => self.options(&plan.nest, |emitter, value, bias| emitter.mark(marking, value, bias)),
            }
        }
        if let Marking::Word { bits, .. } = marking {
            let bits = self.builder.use_var(bits);
            let gaps = self.builder.ins().bnot(bits);
            return self.builder.ins().ctz(gaps);
        }
        let (value, limit) = (self.call(host::take_mex as *const (), &[]), self.read_frame(frame!(value_limit)));
        self.leave_when(value, IntCC::UnsignedGreaterThanOrEqual, limit, large);
        value
    }

    /// Writes the loops of a nest around `take`, which gets the value of each option plus a constant, and that constant.
    fn options(&mut self, nest: &Nest, mut take: impl FnMut(&mut Self, Value, i64)) {
        // The test of a field against its extent also catches a negative one, and can end the loop in its stead.
        let mut steps = nest.steps.clone();
        let ends_loop = match (steps.last_mut(), &nest.target) {
            (Some(Step::While(test)), Target::Part(_, fields)) if matches!(&fields[..], [field] if *test == Term::Const(0).at_most(field.clone())) =>
            {
                *test = Term::Const(1);
                true
            }
            _ => false,
        };
        self.steps(&steps, false, &mut |emitter| {
            let next = emitter.block();
            let (value, bias) = match &nest.target {
                Target::Part(kind, fields) => {
                    let negative = emitter.loop_exit.filter(|_| ends_loop).unwrap_or(next);
                    (emitter.flagged_cell(*kind, fields, true, negative, next), emitter.width.flag().into())
                }
                target => (emitter.target(target, true, next), 0),
            };
            take(emitter, value, bias);
            emitter.enter(next);
        });
    }

    /// Marks `biased - bias`. The bias is a multiple of 64, and costs nothing in a shift or an address.
    fn mark(&mut self, marking: Marking, biased: Value, bias: i64) {
        match marking {
            Marking::Word { bits, are_all_small } => {
                let mut one = self.int(1);
                if !are_all_small {
                    let is_small = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, biased, bias + 64);
                    one = self.builder.ins().uextend(I64, is_small);
                }
                let (before, bit) = (self.builder.use_var(bits), self.builder.ins().ishl(one, biased));
                let after = self.builder.ins().bor(before, bit);
                self.builder.def_var(bits, after);
            }
            Marking::Stamps { stamps, stamp } => {
                let offset = self.builder.ins().imul_imm_s(biased, STAMP_BYTES);
                let address = self.builder.ins().iadd(stamps, offset);
                let address = self.builder.ins().iadd_imm_s(address, -bias * STAMP_BYTES);
                self.builder.ins().istore32(MemFlagsData::trusted(), stamp, address, 0);
            }
        }
    }

    fn count_moves(&mut self, program: &Program) {
        let (target, limit) = (self.read_frame(frame!(target)), self.read_frame(frame!(limit)));
        // Where none are to be listed, their order does not matter.
        let listing = self.block();
        self.leave_when_const(limit, IntCC::NotEqual, 0, listing);
        for plan in &program.counts {
            match (&plan.method, plan.nest.steps.split_last()) {
                (Method::Kernel(kernel), Some((header, outer))) => {
                    self.steps(outer, false, &mut |emitter| emitter.kernel(header, kernel, Job::Count))
                }
                _ => self.options(&plan.nest, |emitter, value, bias| {
                    let target = emitter.builder.ins().iadd_imm_s(target, bias);
                    let is_hit = emitter.builder.ins().icmp(IntCC::Equal, value, target);
                    let hit = emitter.builder.ins().uextend(I64, is_hit);
                    emitter.add_to_frame(frame!(hits), hit);
                }),
            }
        }
        self.finish(host::DONE, None);
        self.builder.switch_to_block(listing);
        for nest in &program.moves {
            self.options(nest, |emitter, value, bias| {
                let target = emitter.builder.ins().iadd_imm_s(target, bias);
                let (next, one) = (emitter.block(), emitter.int(1));
                emitter.leave_when(value, IntCC::NotEqual, target, next);
                let hits = emitter.add_to_frame(frame!(hits), one);
                emitter.leave_when(hits, IntCC::UnsignedGreaterThan, limit, next);
                emitter.defer(nest.target.free_vars(), Deferred::Move(nest.rule, nest.target.clone()));
                emitter.enter(next);
            });
        }
        self.finish(host::DONE, None);
        self.builder.switch_to_block(self.stuck);
        self.finish(host::STUCK, None);
    }
}
