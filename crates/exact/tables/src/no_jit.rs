//! What stands in for the compiler when the feature `jit` is off. It has no code, so the evaluator does all the work.

use grundy_core::Result;

use crate::MovesTo;
use crate::evaluator::WordEvaluator;
use crate::job::Swept;
use crate::parts::SmallPart;
use crate::store::Store;

#[derive(Debug, Default)]
pub struct Native {}

impl Native {
    pub fn sweep(&mut self, _: &mut WordEvaluator, _: &mut Store, _: &SmallPart, _: u64, _: bool) -> Option<Swept> {
        None
    }

    pub fn count(
        &mut self,
        _: &mut WordEvaluator,
        _: &mut Store,
        _: &SmallPart,
        _: u64,
        _: usize,
    ) -> Option<Result<MovesTo>> {
        None
    }
}
