//! The state of code generation, and its small tools. Every value is a 64-bit integer.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use grundy_rules::ir::KindId;

use super::host::{self, Deferred, Piece};
use super::subtractor::Subtractor;
use crate::kernels::Kernels;
use crate::program::{Facts, Programs, Var};
use crate::store::{Axis, Width};

/// The offset of a word of the [`Frame`](super::host::Frame).
macro_rules! frame {
    ($field:ident) => {
        std::mem::offset_of!($crate::jit::host::Frame, $field) as i32
    };
}
pub(super) use frame;

/// Writes one function.
pub struct Emitter<'e> {
    pub builder: FunctionBuilder<'e>,
    pub programs: &'e Programs,
    pub host: Value,
    pub vars: Vec<Variable>,
    /// What holds at the point that is being written.
    pub facts: Facts,
    pub width: Width,
    pub grids: Vec<GridValues>,
    /// Returns [`host::STUCK`].
    pub stuck: Block,
    /// Where a `While` that fails goes.
    pub loop_exit: Option<Block>,
    /// How often the present point may run for each item that is charged to the budget.
    pub uncharged: u64,
    pub pieces: Vec<Piece>,
    pub subtractors: Vec<Subtractor>,
    pub kernels: Kernels,
    pub follower: Option<Follower>,
    pub previous: Option<Previous>,
}

/// How the code of a sweep gets to a missing option.
#[derive(Clone)]
pub struct Follower {
    pub kind: KindId,
    /// Turns to the part whose fields are in `wanted`.
    pub turn: Block,
    pub wanted: Vec<Variable>,
    /// Starts on the part in the first variables, whose cell is at `cursor`.
    pub start: Block,
    pub cursor: Variable,
}

/// The cell before the present one in a run. Reading it back from memory would make each part wait for the last.
#[derive(Clone, Copy)]
pub struct Previous {
    pub kind: KindId,
    pub axis: Axis,
    /// Its bits, or zero at the start of the run.
    pub cell: Variable,
}

/// The layout of one kind's grid.
#[derive(Clone)]
pub struct GridValues {
    pub kind: KindId,
    pub cells: Value,
    pub extents: Vec<Value>,
    pub strides: Vec<Value>,
}

impl Emitter<'_> {
    pub fn int(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn variable(&mut self, first_value: Value) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.builder.def_var(variable, first_value);
        variable
    }

    pub fn load(&mut self, address: Value, offset: i32) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset)
    }

    pub fn load_words(&mut self, address: Value, count: usize) -> Vec<Value> {
        (0..count).map(|word| self.load(address, 8 * word as i32)).collect()
    }

    pub fn read_frame(&mut self, offset: i32) -> Value {
        self.load(self.host, offset)
    }

    pub fn write_frame(&mut self, offset: i32, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.host, offset);
    }

    /// Adds to a word of the frame, and returns its new value.
    pub fn add_to_frame(&mut self, offset: i32, amount: Value) -> Value {
        let before = self.read_frame(offset);
        let after = self.builder.ins().iadd(before, amount);
        self.write_frame(offset, after);
        after
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Ends the present block with a jump, and goes on writing in `next`.
    pub fn jump(&mut self, to: Block, next: Block) {
        self.builder.ins().jump(to, &[]);
        self.builder.switch_to_block(next);
    }

    /// Goes on into a block.
    pub fn enter(&mut self, block: Block) {
        self.jump(block, block);
    }

    /// Branches off if `condition` is not zero, and goes on writing the other case.
    pub fn leave_if(&mut self, condition: Value, to: Block) {
        let next = self.block();
        self.builder.ins().brif(condition, to, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn leave_when(&mut self, left: Value, comparison: IntCC, right: Value, to: Block) {
        let condition = self.builder.ins().icmp(comparison, left, right);
        self.leave_if(condition, to);
    }

    pub fn leave_when_const(&mut self, left: Value, comparison: IntCC, right: i64, to: Block) {
        let right = self.int(right);
        self.leave_when(left, comparison, right, to);
    }

    /// Writes code, and then forgets the facts that were learned in it.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let facts = self.facts.clone();
        let result = write(self);
        self.facts = facts;
        result
    }

    /// Calls a function of [`host`], which takes the host and then `arguments`.
    pub fn call(&mut self, callback: *const (), arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params = vec![AbiParam::new(I64); 1 + arguments.len()];
        signature.returns.push(AbiParam::new(I64));
        let (signature, address) =
            (self.builder.import_signature(signature), self.int(callback.expose_provenance() as i64));
        let call = self.builder.ins().call_indirect(signature, address, &[&[self.host], arguments].concat());
        self.builder.inst_results(call)[0]
    }

    /// [`call`](Emitter::call), for a function that returns a status.
    pub fn try_call(&mut self, callback: *const (), arguments: &[Value]) {
        let status = self.call(callback, arguments);
        self.leave_if(status, self.stuck);
    }

    /// The address of a copy of some values.
    pub fn words(&mut self, values: &[Value]) -> Value {
        let size = 8 * values.len().max(1) as u32;
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3));
        let address = self.builder.ins().stack_addr(I64, slot, 0);
        for (offset, &value) in (0..).step_by(8).zip(values) {
            self.builder.ins().store(MemFlagsData::trusted(), value, address, offset);
        }
        address
    }

    /// Has the evaluator work out a piece that reads the variables `inputs`.
    pub fn defer(&mut self, inputs: Vec<Var>, what: Deferred) {
        let values: Vec<Value> = inputs.iter().map(|&var| self.builder.use_var(self.vars[var])).collect();
        let arguments = [self.int(self.pieces.len() as i64), self.words(&values)];
        self.pieces.push(Piece { inputs, what });
        self.try_call(host::evaluate as *const (), &arguments);
    }
}
