//! Why a law cannot be handed to MONA. The translator and the automata know what stopped them, but not what it was for.

use grundy_core::{Error, StopReason};
use grundy_kernel::Law;
use grundy_logic::Need;
use grundy_rules::Rules;
use grundy_rules::ir::KindId;

/// The moves of a kind have no formula.
pub(super) fn in_rules(rules: &Rules, kind: KindId, error: Error) -> Error {
    explained(&format!("the rules of `{}` cannot be written for MONA", rules.kinds()[kind].name), error)
}

/// A law has no formula, or too large an automaton.
pub(super) fn in_law(law: &Law, error: Error) -> Error {
    /// A longer law, such as a period with its values, would bury the reason.
    const LONGEST: usize = 100;
    let text = Some(grundy_discover::text_of(law)).filter(|text| text.len() <= LONGEST);
    let named = text.map_or_else(|| format!("of {}", law.subject()), |text| format!("`{text}`"));
    explained(&format!("the law {named} cannot be written for MONA"), error)
}

/// The search for a measure that each move lowers has stopped.
pub(super) fn in_ending(error: Error) -> Error {
    explained("MONA needs a proof that play ends", error)
}

/// The step from a law at the options to the law at the position has no formula, perhaps for want of another law.
pub(super) fn in_induction(rules: &Rules, law: &Law, need: Option<&Need>, error: Error) -> Error {
    let name = |kind: &KindId| rules.kinds()[*kind].name.as_str();
    let what = format!("MONA cannot prove the law of {} by induction", law.subject());
    let needed = match need {
        None => return explained(&what, error),
        Some(Need::Value(kind)) => format!("values of `{}`", name(kind)),
        Some(Need::Outcome(kinds)) => {
            format!("outcomes of `{}`", kinds.iter().map(name).collect::<Vec<_>>().join(" + "))
        }
    };
    Error::out_of_reach(format!("{what}: it depends on the {needed}, and comes with no law of those"))
}

/// Puts `what` before the obstacle. Bad input and a budget that ran out pass through.
fn explained(what: &str, error: Error) -> Error {
    // These are the two cases in which the translator has no expression to quote.
    const UNQUOTED: &str = "a count of bits has no bound, or there are too many operations for one automaton";
    match error {
        Error::Stopped(stop) if stop.reason == StopReason::OutOfReach => {
            Error::out_of_reach(format!("{what}: {}", stop.detail.as_deref().unwrap_or(UNQUOTED)))
        }
        other => other,
    }
}
