//! What an answer rests on.

use grundy_core::Status;
use grundy_laws::Finding;

/// The status of an answer so far, and the sentences that justify it.
#[derive(Clone, Debug)]
pub(crate) struct Grounds {
    pub status: Status,
    reasons: Vec<String>,
}

impl Default for Grounds {
    fn default() -> Grounds {
        Grounds { status: Status::Computed, reasons: Vec::new() }
    }
}

impl Grounds {
    pub fn add(&mut self, status: Status, reason: String) {
        self.status = self.status.weakest(status);
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    pub fn rest_on(&mut self, finding: &Finding) {
        let law = finding.law().text();
        let reason = match finding {
            Finding::Proved(proved) => format!("This law is proved for every size, by {}: {law}", proved.method()),
            Finding::Conjectured(guess) => {
                format!("This law is not proved; it was {}: {law}", guess.evidence())
            }
        };
        self.add(finding.status(), reason);
    }

    /// Adds the reasons for a further fact, whose status is reported apart.
    pub fn mention(&mut self, other: Grounds) {
        other.reasons.into_iter().for_each(|reason| self.add(Status::Computed, reason));
    }

    pub fn reasons(&self) -> Vec<String> {
        let exact = (self.status == Status::Computed).then(|| "It is worked out in full from the rules.".to_owned());
        exact.into_iter().chain(self.reasons.iter().cloned()).collect()
    }
}
