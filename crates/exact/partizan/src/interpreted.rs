//! The moves that the interpreter gives, for any rules.

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::{Interpreter, Part, Rules};

use crate::part_search::SidedGame;

pub struct Interpreted<'r> {
    rules: &'r Rules,
    interpreter: Interpreter<'r>,
}

impl<'r> Interpreted<'r> {
    pub fn new(rules: &'r Rules, budget: &Budget) -> Interpreted<'r> {
        Interpreted { rules, interpreter: Interpreter::new(rules, budget) }
    }
}

impl SidedGame for Interpreted<'_> {
    type Part = Part;

    fn moves(
        &mut self,
        part: &Part,
        mover: usize,
        mut visit: impl FnMut(Vec<(Part, Int)>) -> Result<()>,
    ) -> Result<()> {
        self.interpreter.plies(part, mover, true, |ply| visit(ply.result.terms).map(|()| false)).map(drop)
    }

    fn loop_error(&mut self, cycle: &[Part]) -> Error {
        self.rules.loop_error(cycle)
    }
}
