//! Routines on words and arrays. One is interpreted until it has run long enough to be worth compiling.

mod instruction;
#[cfg(feature = "jit")]
mod native;
mod writer;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use instruction::{Arrays, Host, OUT_OF_BOUNDS};
use instruction::{Instruction, Size};
pub use writer::{Array, Writer};

use crate::terms::{binary, unary};

pub struct Routine {
    code: Vec<Instruction>,
    size: Size,
    /// Where each label is in the code.
    labels: Vec<usize>,
    /// How many instructions have been interpreted.
    interpreted: AtomicU64,
    #[cfg(feature = "jit")]
    native: std::sync::OnceLock<Option<native::Native>>,
}

impl Routine {
    pub fn new(writer: Writer<'_>) -> Routine {
        let (code, size) = writer.finish();
        let mut labels = vec![0; size.labels];
        for (at, instruction) in code.iter().enumerate() {
            if let Instruction::Label(label) = instruction {
                labels[*label] = at;
            }
        }
        Routine {
            code,
            size,
            labels,
            interpreted: 0.into(),
            #[cfg(feature = "jit")]
            native: Default::default(),
        }
    }

    /// Runs it, and gives what it returns.
    #[inline]
    pub fn run(&self, arrays: &mut Arrays<'_>, host: Host<'_>) -> i64 {
        #[cfg(feature = "jit")]
        {
            // About what compiling costs, in instructions that could have been interpreted.
            let price = if cfg!(test) { 20 } else { 500 } * (self.code.len() as u64 + 50);
            if self.interpreted.load(Relaxed) > price
                && let Some(native) = self.native.get_or_init(|| native::Native::new(&self.code, self.size))
            {
                return native.run(arrays, host);
            }
        }
        self.interpret(arrays, host)
    }

    fn interpret(&self, arrays: &mut Arrays<'_>, host: Host<'_>) -> i64 {
        let (mut registers, mut variables) = (vec![0i64; self.size.registers], vec![0i64; self.size.variables]);
        let (mut at, mut count) = (0, 0);
        let status = loop {
            (at, count) = (at + 1, count + 1);
            let (to, value) = match self.code[at - 1] {
                Instruction::Const(to, value) => (to, value),
                Instruction::Unary(to, op, a) => (to, unary(op, registers[a])),
                Instruction::Binary(to, op, a, b) => (to, binary(op, registers[a], registers[b])),
                Instruction::Quotient(to, a, b) => (to, (registers[a] as u64 / (registers[b] as u64).max(1)) as i64),
                Instruction::Compare(to, op, a, b) => (to, op.holds(&registers[a], &registers[b]).into()),
                Instruction::Select(to, test, a, b) => (to, registers[if registers[test] != 0 { a } else { b }]),
                Instruction::Item(to, ref table, index) => (to, table.at(registers[index])),
                Instruction::Read(to, variable) => (to, variables[variable]),
                Instruction::Call(to, function, arguments) => (to, host(function, arguments.map(|it| registers[it]))),
                Instruction::Load(to, array, index) => match array.get(arrays, registers[index]) {
                    Some(value) => (to, value),
                    None => break OUT_OF_BOUNDS,
                },
                Instruction::Store(array, index, value) => {
                    match array.set(arrays, registers[index], registers[value]) {
                        Some(()) => continue,
                        None => break OUT_OF_BOUNDS,
                    }
                }
                Instruction::Write(variable, value) => {
                    variables[variable] = registers[value];
                    continue;
                }
                Instruction::JumpUnless(test, _) if registers[test] != 0 => continue,
                Instruction::Label(_) => continue,
                Instruction::Jump(label) | Instruction::JumpUnless(_, label) => {
                    at = self.labels[label];
                    continue;
                }
                Instruction::Return(status) => break status,
            };
            registers[to] = value;
        };
        self.interpreted.fetch_add(count + registers.len() as u64 / 16, Relaxed);
        status
    }
}
