//! A depth-first search inside compiled code, for tables that no order of rows suits.
//!
//! At a missing option of its own kind, the code opens the present part's cell, pushes the part on a line of play and
//! turns to the option. Whatever else it meets, a loop included, it leaves to the caller along with the line.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;
use grundy_rules::ir::KindId;

use super::emitter::{Emitter, Follower, frame};
use super::host::{self, Frame};
use crate::job::{Pending, SINGLE_REQUESTS};
use crate::parts::SmallPart;
use crate::store::OPEN;

/// The most parts on the line of play.
const MAX_DEPTH: usize = if cfg!(test) { 24 } else { 1 << 14 };

/// The most options that one call follows, so that the caller gets to look at the budget.
const MAX_FOLLOWED: i64 = if cfg!(test) { 500 } else { 1 << 20 };

/// The memory of a line of play. An entry is the fields of a part, and then how often the part has been tried.
#[derive(Default)]
pub struct Line(Vec<u64>);

impl Line {
    /// Gives a call a line of one part that has not been tried.
    pub fn start(&mut self, fields: usize, frame: &mut Frame) {
        if self.0.is_empty() {
            self.0 = vec![0; MAX_DEPTH * (fields + 1)];
        }
        self.0[fields] = 0;
        frame.line_first = self.0.as_mut_ptr().expose_provenance();
        frame.line_top = frame.line_first;
        frame.line_last = frame.line_first + (MAX_DEPTH - 1) * entry_bytes(fields) as usize;
    }

    /// The parts that were on it when a call was stopped.
    pub fn parts(&self, kind: KindId, fields: usize, frame: &Frame) -> Vec<Pending> {
        let count = (frame.line_top - frame.line_first) / entry_bytes(fields) as usize + 1;
        let pending = |entry: &[u64]| Pending {
            part: SmallPart { kind, fields: entry[..fields].into() },
            tries: entry[fields].try_into().unwrap_or(u8::MAX),
        };
        self.0.chunks(fields + 1).take(count).map(pending).collect()
    }
}

fn entry_bytes(fields: usize) -> i64 {
    8 * (fields as i64 + 1)
}

impl Emitter<'_> {
    pub fn follower(&mut self, kind: KindId, fields: usize, start: Block, cursor: Variable) -> Follower {
        let wanted = (0..fields).map(|_| self.builder.declare_var(I64)).collect();
        Follower { kind, turn: self.block(), wanted, start, cursor }
    }

    /// Ends a block by turning to a missing option, and goes on writing in `next`.
    pub fn follow(&mut self, follower: &Follower, fields: &[Value], next: Block) {
        follower.wanted.iter().zip(fields).for_each(|(&var, &value)| self.builder.def_var(var, value));
        self.jump(follower.turn, next);
    }

    /// Follows a part that a kernel has missed. If there is none, the code leaves for `stop`.
    pub fn follow_missed(&mut self, follower: &Follower, stop: Block) {
        let kind = self.int(follower.kind as i64);
        let address = self.call(host::missed as *const (), &[kind]);
        self.leave_when_const(address, IntCC::Equal, 0, stop);
        let fields = self.load_words(address, follower.wanted.len());
        self.follow(follower, &fields, follower.turn);
    }

    /// Writes the block [`Follower::turn`]. `uses_marks` is whether the options are marked in memory, as many are.
    pub fn turn(&mut self, follower: &Follower, uses_marks: bool, stop: Block) {
        let (count, refuse) = (follower.wanted.len(), self.cold_block());
        let wanted: Vec<Value> = follower.wanted.iter().map(|&var| self.builder.use_var(var)).collect();
        let (own, open) = (self.builder.use_var(follower.cursor), self.int(OPEN.into()));
        self.store_cell(own, open);
        let index = self.index_or_leave(follower.kind, &wanted, refuse, refuse);
        let address = self.cell_address(follower.kind, index);
        let cell = self.load_cell(address);
        self.leave_if(cell, refuse);
        let (top, last) = (self.read_frame(frame!(line_top)), self.read_frame(frame!(line_last)));
        self.leave_when(top, IntCC::Equal, last, refuse);
        let (tries, followed) = (self.load(top, 8 * count as i32), self.read_frame(frame!(followed)));
        self.leave_when_const(followed, IntCC::Equal, MAX_FOLLOWED, refuse);
        if uses_marks {
            self.leave_when_const(tries, IntCC::Equal, SINGLE_REQUESTS.into(), refuse);
            self.call(host::restart as *const (), &[]);
        }
        let [tries, followed] = [tries, followed].map(|number| self.builder.ins().iadd_imm_s(number, 1));
        self.write_frame(frame!(followed), followed);
        self.save_fields(top, count);
        self.set_tries(top, count, tries);
        let (top, zero) = (self.builder.ins().iadd_imm_s(top, entry_bytes(count)), self.int(0));
        self.set_tries(top, count, zero);
        self.start_on(follower, top, &wanted, address);
        self.jump(follower.start, refuse);
        self.report_need(follower.kind, &wanted);
        self.builder.ins().jump(stop, &[]);
    }

    /// After a part is settled: goes back to the part that needed it, unless it is a part of the run.
    pub fn go_back(&mut self, follower: &Follower) {
        let (count, in_run) = (follower.wanted.len(), self.block());
        let (top, first) = (self.read_frame(frame!(line_top)), self.read_frame(frame!(line_first)));
        self.leave_when(top, IntCC::Equal, first, in_run);
        let below = self.builder.ins().iadd_imm_s(top, -entry_bytes(count));
        let fields = self.load_words(below, count);
        let index = self.index(follower.kind, &fields);
        let address = self.cell_address(follower.kind, index);
        self.start_on(follower, below, &fields, address);
        self.jump(follower.start, in_run);
        let zero = self.int(0);
        self.set_tries(top, count, zero);
    }

    /// Completes the line with the present part, for the caller to read.
    pub fn leave_line(&mut self, follower: &Follower) {
        let top = self.read_frame(frame!(line_top));
        self.save_fields(top, follower.wanted.len());
    }

    fn start_on(&mut self, follower: &Follower, entry: Value, fields: &[Value], address: Value) {
        self.write_frame(frame!(line_top), entry);
        self.vars.iter().zip(fields).for_each(|(&var, &value)| self.builder.def_var(var, value));
        self.builder.def_var(follower.cursor, address);
    }

    fn save_fields(&mut self, entry: Value, count: usize) {
        for field in 0..count {
            let value = self.builder.use_var(self.vars[field]);
            self.builder.ins().store(MemFlagsData::trusted(), value, entry, 8 * field as i32);
        }
    }

    fn set_tries(&mut self, entry: Value, count: usize, tries: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), tries, entry, 8 * count as i32);
    }
}
