//! Where each claim stands.

use grundy_core::{Budget, Int, Result, Status};
use grundy_generalise::Standing;
use grundy_kernel::Decision;
use grundy_rules::{Claim, Rules, Value};

use crate::datum::Datum;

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
    /// The same for free names of any type. The least has the shortest lists and texts, and then the least largest number.
    /// Where one is no number, `counterexample` is `None`.
    pub counterexample_values: Option<Vec<(String, Datum)>>,
    /// For a conjectured claim, it holds wherever no free name, item or total length is above this.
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
        let as_data = |all: &Vec<(String, Int)>| {
            all.iter().map(|(name, value)| (name.clone(), Datum::Int(value.clone()))).collect()
        };
        let counterexample_values = counterexample.as_ref().map(as_data);
        ClaimReport {
            text: self.claim.text.clone(),
            status,
            counterexample,
            counterexample_values,
            checked_to,
            obstacle,
        }
    }
}

impl ClaimReport {
    pub(crate) fn of(text: &str, standing: Standing, rules: &Rules) -> Result<ClaimReport> {
        let Standing { status, counterexample, checked_to, obstacle, .. } = standing;
        let datum = |(name, value): &(String, Value)| {
            Ok((name.clone(), Datum::of(value, rules, &mut Budget::unlimited().meter())?))
        };
        let counterexample_values =
            counterexample.as_ref().map(|all| all.iter().map(datum).collect::<Result<_>>()).transpose()?;
        let counterexample = counterexample
            .and_then(|all| all.into_iter().map(|(name, it)| Some((name, it.as_int()?.clone()))).collect());
        Ok(ClaimReport { text: text.to_owned(), status, counterexample, counterexample_values, checked_to, obstacle })
    }
}
