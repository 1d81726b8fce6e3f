//! Code for steps. A long loop runs in chunks, and is charged to the budget between them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use grundy_rules::limits::MAX_LOOP;

use super::emitter::{Emitter, frame};
use super::host::{self, Deferred};
use crate::program::{List, Step, Walk};

/// Nested loops with no more items than this in all are not charged.
const FREE_ITEMS: u64 = 32;

/// The most items in a chunk.
const CHUNK: i64 = 1 << 16;

/// The same for a loop that `any` or `all` may leave, since what is left of the chunk is then paid for all the same.
const SHORT_CHUNK: i64 = 64;

pub type Body<'b, 'e> = &'b mut dyn FnMut(&mut Emitter<'e>);

/// A loop whose counter runs from `low` to `high`.
struct Counter {
    low: Value,
    high: Value,
    most_items: u64,
    chunk: i64,
}

impl<'e> Emitter<'e> {
    /// Writes `body` inside some steps. If it `may_finish`, it may jump out of them.
    pub fn steps(&mut self, steps: &[Step], may_finish: bool, body: Body<'_, 'e>) {
        let done = self.block();
        self.scoped(|emitter| {
            for (at, step) in steps.iter().enumerate() {
                match step {
                    Step::Let(var, value) => emitter.bind(*var, value),
                    Step::If(condition) => emitter.require(condition, done),
                    Step::While(condition) => emitter.require(condition, emitter.loop_exit.expect("it is in a loop")),
                    Step::For(..) | Step::Each(..) => return emitter.each(step, &steps[at + 1..], may_finish, body),
                }
            }
            body(emitter);
        });
        self.enter(done);
    }

    /// The address and the length of a list.
    pub fn list(&mut self, list: &List) -> (Value, Value) {
        if let List::Const(items) = list {
            // The piece is never asked for. It keeps the items alive for as long as the code.
            self.pieces.push(host::Piece { inputs: Vec::new(), what: Deferred::List(list.clone(), Vec::new()) });
            return (self.int(items.as_ptr().expose_provenance() as i64), self.int(items.len() as i64));
        }
        self.defer(list.free_vars(), Deferred::List(list.clone(), Vec::new()));
        (self.read_frame(frame!(items)), self.read_frame(frame!(answer)))
    }

    pub fn item(&mut self, items: Value, index: Value) -> Value {
        let offset = self.builder.ins().imul_imm_s(index, 8);
        let address = self.builder.ins().iadd(items, offset);
        self.load(address, 0)
    }

    fn each(&mut self, header: &Step, rest: &[Step], may_finish: bool, body: Body<'_, 'e>) {
        let (var, low, high, items) = match header {
            Step::For(var, low, high) => (*var, self.term(low), self.term(high), None),
            Step::Each(var, list) => {
                let (items, len) = self.list(list);
                (*var, self.int(0), self.builder.ins().iadd_imm_s(len, -1), Some(items))
            }
            _ => unreachable!("it is a loop"),
        };
        let (done, most_items) = (self.block(), self.facts.most_items(header));
        self.leave_when(low, IntCC::SignedGreaterThan, high, done);
        if let Step::For(_, _, last) = header {
            // The counter has to be able to pass its last value.
            if self.facts.range(last).contains(i64::MAX) {
                self.leave_when_const(high, IntCC::Equal, i64::MAX, self.stuck);
            }
            if most_items > MAX_LOOP && !may_finish && !Step::may_end_loop(rest) {
                let span = self.builder.ins().isub(high, low);
                self.leave_when_const(span, IntCC::UnsignedGreaterThanOrEqual, MAX_LOOP as i64, self.stuck);
            }
        }
        self.facts.enter(header);
        let counter = Counter { low, high, most_items, chunk: if may_finish { SHORT_CHUNK } else { CHUNK } };
        self.count(&counter, done, &mut |emitter, at| {
            let value = items.map_or(at, |items| emitter.item(items, at));
            emitter.builder.def_var(emitter.vars[var], value);
            emitter.steps(rest, may_finish, body);
        });
    }

    /// Writes a loop that has at least one item, and goes on in `done`.
    fn count(&mut self, counter: &Counter, done: Block, body: &mut dyn FnMut(&mut Self, Value)) {
        let (outer_exit, outer_uncharged) = (self.loop_exit, self.uncharged);
        let at = self.variable(counter.low);
        self.uncharged = self.uncharged.saturating_mul(counter.most_items);
        if self.uncharged <= FREE_ITEMS {
            self.loop_exit = Some(done);
            self.repeat(at, counter.high, body);
        } else {
            let (chunk, cut_short) = (self.block(), self.block());
            (self.loop_exit, self.uncharged) = (Some(cut_short), 1);
            self.enter(chunk);
            let last = self.start_chunk(at, counter);
            self.repeat(at, last, body);
            if counter.most_items > counter.chunk as u64 {
                self.leave_when(last, IntCC::NotEqual, counter.high, chunk);
            }
            self.jump(done, cut_short);
            let reached = self.builder.use_var(at);
            let refund = self.builder.ins().isub(reached, last);
            self.add_to_frame(frame!(spent), refund);
        }
        self.enter(done);
        (self.loop_exit, self.uncharged) = (outer_exit, outer_uncharged);
    }

    /// Charges the next chunk, and returns the counter's last value in it.
    fn start_chunk(&mut self, at: Variable, counter: &Counter) -> Value {
        let first = self.builder.use_var(at);
        let mut span = self.builder.ins().isub(counter.high, first);
        if counter.most_items > counter.chunk as u64 {
            let most = self.int(counter.chunk - 1);
            span = self.builder.ins().umin(span, most);
        }
        let (poll, ready) = (self.cold_block(), self.block());
        let spent = self.read_frame(frame!(spent));
        self.leave_when_const(spent, IntCC::SignedGreaterThan, host::POLL_AFTER, poll);
        self.jump(ready, poll);
        self.try_call(host::poll as *const (), &[]);
        self.enter(ready);
        let items = self.builder.ins().iadd_imm_s(span, 1);
        self.add_to_frame(frame!(spent), items);
        self.builder.ins().iadd(first, span)
    }

    fn repeat(&mut self, at: Variable, last: Value, body: &mut dyn FnMut(&mut Self, Value)) {
        let head = self.block();
        self.enter(head);
        let current = self.builder.use_var(at);
        body(self, current);
        let next = self.builder.ins().iadd_imm_s(current, 1);
        self.builder.def_var(at, next);
        self.leave_when(next, IntCC::SignedLessThanOrEqual, last, head);
    }
}
