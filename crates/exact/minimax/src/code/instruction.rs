//! What a routine is made of.

use bytemuck::{cast_slice, cast_slice_mut};
use grundy_rules::ir::{ArithOp, CompareOp, UnaryOp};

use crate::terms::Table;

/// It is given a value once, before any use.
pub type Register = usize;

/// The memory that a routine may touch.
pub type Arrays<'a> = [&'a mut [u8]];

/// The functions that a routine may call, by number.
pub type Host<'h> = &'h mut dyn FnMut(usize, [i64; 4]) -> i64;

/// What a routine returns at an index outside an array.
pub const OUT_OF_BOUNDS: i64 = -1;

/// One of the [`Arrays`], as signed numbers of 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub index: usize,
    pub bytes: usize,
}

/// The first register of each is where its value goes.
#[derive(Debug)]
pub enum Instruction {
    Const(Register, i64),
    Unary(Register, UnaryOp, Register),
    Binary(Register, ArithOp, Register, Register),
    /// Of natural numbers.
    Quotient(Register, Register, Register),
    Compare(Register, CompareOp, Register, Register),
    Select(Register, Register, Register, Register),
    Item(Register, Table, Register),
    Read(Register, usize),
    Call(Register, usize, [Register; 4]),
    Load(Register, Array, Register),
    Store(Array, Register, Register),
    Write(usize, Register),
    Label(usize),
    Jump(usize),
    JumpUnless(Register, usize),
    Return(i64),
}

/// How many of each a routine has.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub registers: usize,
    pub variables: usize,
    pub labels: usize,
}

impl Array {
    /// The number at an index of some bytes.
    pub fn read(self, bytes: &[u8], index: usize) -> Option<i64> {
        match self.bytes {
            1 => cast_slice::<_, i8>(bytes).get(index).map(|&it| it.into()),
            2 => cast_slice::<_, i16>(bytes).get(index).map(|&it| it.into()),
            4 => cast_slice::<_, i32>(bytes).get(index).map(|&it| it.into()),
            _ => cast_slice::<_, i64>(bytes).get(index).copied(),
        }
    }

    pub fn get(self, arrays: &Arrays<'_>, index: i64) -> Option<i64> {
        self.read(arrays[self.index], index as usize)
    }

    pub fn set(self, arrays: &mut Arrays<'_>, index: i64, value: i64) -> Option<()> {
        let (bytes, index) = (&mut *arrays[self.index], index as usize);
        match self.bytes {
            1 => cast_slice_mut::<_, i8>(bytes).get_mut(index).map(|it| *it = value as i8),
            2 => cast_slice_mut::<_, i16>(bytes).get_mut(index).map(|it| *it = value as i16),
            4 => cast_slice_mut::<_, i32>(bytes).get_mut(index).map(|it| *it = value as i32),
            _ => cast_slice_mut::<_, i64>(bytes).get_mut(index).map(|it| *it = value),
        }
    }
}
