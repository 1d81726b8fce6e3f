//! The functions that have been checked, for each tuple of argument types.

use rustc_hash::FxHashMap;

use crate::ir::FunctionId;
use crate::{Function, Type};

/// The index of a `fn` statement, and the types of its arguments.
pub(super) type Signature = (usize, Vec<Type>);

/// The functions that are checked in full.
#[derive(Debug, Default)]
pub(crate) struct Instances {
    pub(super) checked: FxHashMap<Signature, FunctionId>,
    /// Set where a problem is checked for every input: the params that stand for a call, by their indices.
    pub(super) open_params: Option<FxHashMap<usize, FunctionId>>,
}

/// The functions met since the outermost call began. They may rest on a type that is still being worked out.
#[derive(Default)]
pub(super) struct Staging {
    pub drafts: Vec<Draft>,
    pub indices: FxHashMap<Signature, usize>,
    /// The last type found for each, so that checking one again takes a single pass.
    pub results: FxHashMap<Signature, Type>,
}

pub(super) struct Draft {
    pub signature: Signature,
    pub result: Type,
    pub is_called_unfinished: bool,
    pub finished: Option<Function>,
}
