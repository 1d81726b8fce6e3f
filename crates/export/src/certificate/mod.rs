//! Rules, params and laws in a file, to be checked afresh. `docs/certificates.md` describes the format.

mod lines;
mod read;
mod read_quotient;
mod write;

use grundy_core::{Budget, Error, Result, StopReason, with_deep_stack};
use grundy_kernel::{Argument, GeneralLaw, HeapQuotient, Law, Proved, Prover, Refutation, Verdict, check};
use grundy_rules::Rules;

/// The words that open a certificate, before its version.
const OPENING: &str = "grundy certificate";

/// Version 2 brought in general laws, and 3 misère quotients. A certificate is written in the least that holds it.
const VERSION: u32 = 3;

/// The steps spent on looking for the fault in a certificate that is going to be refused anyway.
const STEPS_IF_ALTERED: u64 = 200_000_000;

/// Some laws and the rules that they speak of. It is only a statement until [`Certificate::verify`] proves it.
///
/// `Display` writes the file.
#[derive(Clone, Debug)]
pub struct Certificate {
    rules: Rules,
    laws: Vec<Law>,
    /// It has this in place of other laws.
    general: Option<(GeneralLaw, Argument)>,
    /// Or this.
    quotient: Option<HeapQuotient>,
    /// The refusal that is due if the text does not match its checksum.
    altered: Option<Error>,
}

impl Certificate {
    /// A certificate of laws such as [`Proved::premises`](grundy_kernel::Proved::premises) gives.
    pub fn new(rules: &Rules, laws: Vec<Law>) -> Certificate {
        Certificate { rules: rules.clone(), laws, general: None, quotient: None, altered: None }
    }

    /// A certificate of a general law, with the hints for its proof.
    pub fn of_general(law: GeneralLaw, argument: Argument) -> Certificate {
        let empty = Certificate::new(law.family().own(), Vec::new());
        Certificate { general: Some((law, argument)), ..empty }
    }

    /// A certificate of a misère quotient.
    pub fn of_quotient(rules: &Rules, quotient: HeapQuotient) -> Certificate {
        Certificate { quotient: Some(quotient), ..Certificate::new(rules, Vec::new()) }
    }

    /// Proves or refutes its quotient afresh, if it has one. An altered one is treated as [`Certificate::verify`] says.
    pub fn verify_quotient(&self, budget: &Budget) -> Result<Option<Result<Proved<HeapQuotient>, Refutation>>> {
        let verdict = |stated: &HeapQuotient| {
            self.unless_altered(|budget| Proved::quotient(&self.rules, stated.clone(), budget), Result::is_err, budget)
        };
        self.quotient.as_ref().map(verdict).transpose()
    }

    /// Proves its general law afresh, if it has one. A proof that fails refutes nothing, so that is a stop.
    pub fn verify_general(&self, budget: &Budget) -> Result<Option<Proved<GeneralLaw>>> {
        let Some((law, argument)) = &self.general else { return Ok(None) };
        self.altered.clone().map_or(Ok(()), Err)?;
        let proved = with_deep_stack(|| Prover::prove(law, argument, budget))?;
        proved
            .map(Some)
            .map_err(|doubt| Error::out_of_reach(format!("the certificate proves nothing: {}", doubt.reason)))
    }

    /// The rules, with their params set.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Proves or refutes the laws from the rules, with no learner and no table.
    ///
    /// The verdict `Proved` never rests on the checksum. A certificate that does not match its checksum is refuted if
    /// it is now false, and otherwise refused as bad input.
    pub fn verify(&self, budget: &Budget) -> Result<Verdict> {
        let refutes = |verdict: &Verdict| matches!(verdict, Verdict::Refuted(_));
        self.unless_altered(|budget| check(&self.rules, &self.laws, budget), refutes, budget)
    }

    fn unless_altered<V>(
        &self,
        decide: impl Fn(&Budget) -> Result<V>,
        refutes: impl Fn(&V) -> bool,
        budget: &Budget,
    ) -> Result<V> {
        let verdict = |budget: &Budget| with_deep_stack(|| decide(budget));
        let Some(refusal) = &self.altered else { return verdict(budget) };
        match verdict(&budget.attempt().with_steps(STEPS_IF_ALTERED)) {
            Ok(verdict) if refutes(&verdict) => Ok(verdict),
            Err(error) if error.stop_reason() == Some(StopReason::Cancelled) => Err(error),
            _ => Err(refusal.clone()),
        }
    }
}

/// The 64-bit FNV-1a hash of the words of the text, with a space after each and a line break after each line that has
/// any. It notices damage, and does not notice how an editor spaces and ends lines.
fn checksum(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let bytes = lines.flat_map(|line| line.split_whitespace().flat_map(|word| word.bytes().chain(*b" ")).chain(*b"\n"));
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
