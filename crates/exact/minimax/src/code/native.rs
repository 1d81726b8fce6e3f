//! Routines as machine code, by Cranelift.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use grundy_rules::ir::{ArithOp, UnaryOp};
use grundy_tables::{Executable, condition_code};

use super::instruction::{Array, Arrays, Host, Instruction, OUT_OF_BOUNDS, Size};
use crate::terms::{binary, unary};

const MOST_ARRAYS: usize = 4;

/// It holds addresses within the instructions that it was made from, so it must not outlive them.
pub struct Native(Executable);

/// What one call works with.
#[repr(C)]
struct Call<'h> {
    /// The address and the bytes of each array.
    arrays: [[usize; 2]; MOST_ARRAYS],
    host: Host<'h>,
}

extern "C" fn call_host(call: &mut Call<'_>, function: usize, a: i64, b: i64, c: i64, d: i64) -> i64 {
    (call.host)(function, [a, b, c, d])
}

extern "C" fn compute(instruction: &Instruction, a: i64, b: i64) -> i64 {
    match *instruction {
        Instruction::Unary(_, op, _) => unary(op, a),
        Instruction::Binary(_, op, ..) => binary(op, a, b),
        _ => 0,
    }
}

impl Native {
    pub fn new(code: &[Instruction], size: Size) -> Option<Native> {
        let (function, ()) = Executable::new(|context, target| {
            let mut scratch = FunctionBuilderContext::new();
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            Emitter::new(&mut builder, size).emit(code);
            builder.seal_all_blocks();
            builder.finalize(target);
        })?;
        Some(Native(function))
    }

    #[allow(unsafe_code)]
    #[inline]
    pub fn run(&self, arrays: &mut Arrays<'_>, host: Host<'_>) -> i64 {
        let mut call = Call { arrays: [[0; 2]; MOST_ARRAYS], host };
        for (place, array) in call.arrays.iter_mut().zip(arrays) {
            *place = [array.as_mut_ptr().expose_provenance(), array.len()];
        }
        // SAFETY: the code compares every index with the length of its array, which is borrowed for the whole call, and
        // keeps every index of a table inside it. The routine owns the tables and instructions whose addresses it has.
        unsafe { self.0.call(&raw mut call) }
    }
}

struct Emitter<'b, 'f> {
    builder: &'b mut FunctionBuilder<'f>,
    call: Value,
    arrays: [[Value; 2]; MOST_ARRAYS],
    registers: Vec<Value>,
    variables: Vec<Variable>,
    labels: Vec<Block>,
    outside: Block,
}

impl<'b, 'f> Emitter<'b, 'f> {
    fn new(builder: &'b mut FunctionBuilder<'f>, size: Size) -> Emitter<'b, 'f> {
        let (entry, outside) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.set_cold_block(outside);
        let call = builder.block_params(entry)[0];
        let mut word = |index: usize| builder.ins().load(I64, MemFlagsData::trusted(), call, 8 * index as i32);
        let arrays = std::array::from_fn(|index| [word(2 * index), word(2 * index + 1)]);
        let variables = (0..size.variables).map(|_| builder.declare_var(I64)).collect();
        let labels = (0..size.labels).map(|_| builder.create_block()).collect();
        Emitter { builder, call, arrays, registers: vec![call; size.registers], variables, labels, outside }
    }

    fn emit(mut self, code: &[Instruction]) {
        for instruction in code {
            if let Some((to, value)) = self.instruction(instruction) {
                self.registers[to] = value;
            }
        }
        self.builder.ins().jump(self.outside, &[]);
        self.builder.switch_to_block(self.outside);
        let status = self.int(OUT_OF_BOUNDS);
        self.builder.ins().return_(&[status]);
    }

    fn int(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    /// The register that it gives a value, with that value.
    fn instruction(&mut self, instruction: &Instruction) -> Option<(usize, Value)> {
        let (ins, of) = (self.builder.ins(), |register: usize| self.registers[register]);
        Some(match *instruction {
            Instruction::Const(to, value) => (to, ins.iconst(I64, value)),
            Instruction::Unary(to, UnaryOp::Abs, a) => (to, ins.iabs(of(a))),
            Instruction::Unary(to, _, a) => (to, self.by_function(instruction, of(a), of(a))),
            Instruction::Binary(to, op, a, b) => (to, self.binary(instruction, op, of(a), of(b))),
            Instruction::Quotient(to, a, b) => {
                let (a, b, one) = (of(a), of(b), ins.iconst(I64, 1));
                let divisor = self.builder.ins().umax(b, one);
                (to, self.builder.ins().udiv(a, divisor))
            }
            Instruction::Compare(to, op, a, b) => {
                let truth = ins.icmp(condition_code(op), of(a), of(b));
                (to, self.builder.ins().uextend(I64, truth))
            }
            Instruction::Select(to, test, a, b) => (to, ins.select(of(test), of(a), of(b))),
            Instruction::Item(to, ref table, index) => {
                let (index, last) = (of(index), ins.iconst(I64, table.items.len() as i64 - 1));
                let (index, items) =
                    (self.builder.ins().umin(index, last), self.int(table.items.as_ptr().expose_provenance() as i64));
                let address = self.element(items, index, 8);
                (to, self.builder.ins().load(I64, MemFlagsData::trusted().with_readonly().with_can_move(), address, 0))
            }
            Instruction::Read(to, variable) => (to, self.builder.use_var(self.variables[variable])),
            Instruction::Call(to, function, arguments) => {
                let (arguments, function) = (arguments.map(of), ins.iconst(I64, function as i64));
                (to, self.call(call_host as *const (), &[&[self.call, function][..], &arguments].concat()))
            }
            Instruction::Load(to, array, index) => {
                let (address, ty) = self.address(array, of(index));
                let value = self.builder.ins().load(ty, MemFlagsData::new().with_notrap(), address, 0);
                (to, if ty == I64 { value } else { self.builder.ins().sextend(I64, value) })
            }
            _ => {
                self.effect(instruction);
                return None;
            }
        })
    }

    fn effect(&mut self, instruction: &Instruction) {
        let next = match *instruction {
            Instruction::Store(array, index, value) => {
                let ((address, ty), value) = (self.address(array, self.registers[index]), self.registers[value]);
                let value = if ty == I64 { value } else { self.builder.ins().ireduce(ty, value) };
                self.builder.ins().store(MemFlagsData::new().with_notrap(), value, address, 0);
                return;
            }
            Instruction::Write(variable, value) => {
                return self.builder.def_var(self.variables[variable], self.registers[value]);
            }
            Instruction::Label(label) => self.labels[label],
            _ => self.builder.create_block(),
        };
        match *instruction {
            Instruction::JumpUnless(test, label) => {
                self.builder.ins().brif(self.registers[test], next, &[], self.labels[label], &[])
            }
            Instruction::Jump(label) | Instruction::Label(label) => self.builder.ins().jump(self.labels[label], &[]),
            Instruction::Return(status) => {
                let status = self.int(status);
                self.builder.ins().return_(&[status])
            }
            _ => unreachable!("the others give a value"),
        };
        self.builder.switch_to_block(next);
    }

    fn binary(&mut self, instruction: &Instruction, op: ArithOp, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            ArithOp::Add => ins.iadd(a, b),
            ArithOp::Sub => ins.isub(a, b),
            ArithOp::Mul => ins.imul(a, b),
            ArithOp::BitAnd => ins.band(a, b),
            ArithOp::BitOr => ins.bor(a, b),
            ArithOp::BitXor => ins.bxor(a, b),
            ArithOp::Min => ins.smin(a, b),
            ArithOp::Max => ins.smax(a, b),
            ArithOp::Shl | ArithOp::Shr => {
                let (least, most) = (self.int(0), self.int(63));
                let amount = self.builder.ins().smax(b, least);
                let amount = self.builder.ins().smin(amount, most);
                if op == ArithOp::Shl { self.builder.ins().ishl(a, amount) } else { self.builder.ins().sshr(a, amount) }
            }
            ArithOp::Div | ArithOp::Mod | ArithOp::Pow | ArithOp::Gcd => self.by_function(instruction, a, b),
        }
    }

    fn by_function(&mut self, instruction: &Instruction, a: Value, b: Value) -> Value {
        let instruction = self.int(std::ptr::from_ref(instruction).expose_provenance() as i64);
        self.call(compute as *const (), &[instruction, a, b])
    }

    fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        (signature.params, signature.returns) = (vec![AbiParam::new(I64); arguments.len()], vec![AbiParam::new(I64)]);
        let (signature, address) =
            (self.builder.import_signature(signature), self.int(function.expose_provenance() as i64));
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// The address and type of an item, after a check that it is inside.
    fn address(&mut self, array: Array, index: Value) -> (Value, Type) {
        let ([items, bytes], inside) = (self.arrays[array.index], self.builder.create_block());
        let length = self.builder.ins().ushr_imm_u(bytes, i64::from(array.bytes.ilog2()));
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.builder.ins().brif(is_inside, inside, &[], self.outside, &[]);
        self.builder.switch_to_block(inside);
        (
            self.element(items, index, array.bytes),
            Type::int_with_byte_size(array.bytes as u16).expect("it is a size of word"),
        )
    }

    fn element(&mut self, items: Value, index: Value, bytes: usize) -> Value {
        let offset = self.builder.ins().imul_imm_s(index, bytes as i64);
        self.builder.ins().iadd(items, offset)
    }
}
