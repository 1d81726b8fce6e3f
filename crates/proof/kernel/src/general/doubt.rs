//! What a failed proof of a general law leaves.

use grundy_rules::Part;

/// Why a proof has not gone through. It refutes nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Doubt {
    /// What was not shown, as the end of a sentence.
    pub reason: String,
    /// A part and a mover at which the law may be worth testing.
    pub suspect: Option<(Part, usize)>,
}
