//! Where each claim stands.

use grundy_core::{Int, Status};
use grundy_kernel::Decision;
use grundy_rules::Claim;

/// Where a claim stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClaimReport {
    /// The claim.
    pub text: String,
    /// `Proved`, `Refuted`, `Conjectured` if it was only checked to some size, or `Unknown` if not even that.
    pub status: Status,
    /// For a refuted claim, the values of its free names whose largest is least, with ties broken by the names in order.
    pub counterexample: Option<Vec<(String, Int)>>,
    /// For a conjectured claim, it holds wherever no free name is above this.
    pub checked_to: Option<u64>,
    /// Why a claim that is neither proved nor refuted could not be decided.
    pub obstacle: Option<String>,
}

/// What is known of one claim.
pub(crate) struct ClaimRecord {
    pub claim: Claim,
    pub decision: Option<Decision>,
    /// It holds wherever no free name is above this, and not only by its guard or for want of parts.
    pub checked_to: Option<u64>,
    /// Why laws will not decide it.
    pub obstacle: Option<String>,
}

impl ClaimRecord {
    pub fn new(claim: Claim) -> ClaimRecord {
        ClaimRecord { claim, decision: None, checked_to: None, obstacle: None }
    }

    pub fn report(&self) -> ClaimReport {
        let names = self.claim.question.free_names().iter().cloned();
        let (status, counterexample) = match &self.decision {
            Some(Decision::Holds(proved)) => (proved.status(), None),
            Some(Decision::FailsAt(values)) => (Status::Refuted, Some(names.zip(values.iter().cloned()).collect())),
            _ => (if self.checked_to.is_some() { Status::Conjectured } else { Status::Unknown }, None),
        };
        let (checked_to, obstacle) =
            if self.decision.is_none() { (self.checked_to, self.obstacle.clone()) } else { (None, None) };
        ClaimReport { text: self.claim.text.clone(), status, counterexample, checked_to, obstacle }
    }
}
