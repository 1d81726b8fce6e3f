//! The misère quotients of a game, each of which is begun when it is first wanted.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result, StopReason};
use grundy_kernel::{HeapQuotient, Proved};
use grundy_rules::ir::KindId;
use grundy_rules::{Position, Rules};
use grundy_solve::Quotients;
use grundy_values::misere::Genus;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Misere {
    pub quotients: FxHashMap<KindId, Quotients>,
    /// The steps that have gone into them.
    pub spent: u64,
    /// The result of the last goal that was a genus.
    pub genus: Option<Genus>,
}

impl Misere {
    /// The proved quotient that speaks of all the parts of a sum.
    pub fn quotient_for(&self, position: &Position) -> Option<&Arc<Proved<HeapQuotient>>> {
        let best = self.quotients.get(&position.terms.first()?.0.kind)?.best()?;
        position.terms.iter().all(|(part, _)| best.class_of_part(part).is_some()).then_some(best)
    }

    /// How far the quotient of a kind has come, if it has been sought and is only partial.
    pub fn obstacle(&self, kind: KindId) -> Option<String> {
        let quotients = self.quotients.get(&kind).filter(|it| !it.covers(usize::MAX))?;
        let (reached, cause) = (quotients.best()?.quotient.heaps().len() - 1, quotients.obstacle());
        let cause = match cause {
            Some(Error::Stopped(stop)) => format!("with heap {}, {}", quotients.heaps(), stop.detail.as_deref()?),
            _ if quotients.may_have_a_period(usize::MAX) => "it has shown no period so far".to_owned(),
            _ => "no theorem could prove its period, as the rules are not a finite code".to_owned(),
        };
        Some(format!("the misère quotient is known only up to heap {reached}: {cause}"))
    }

    /// The quotient of all the heaps of a kind, if it says more than Bouton's theorem and the laws of a few heaps do.
    pub fn best_law(&self, kind: KindId) -> Option<&Arc<Proved<HeapQuotient>>> {
        let quotients = self.quotients.get(&kind).filter(|it| it.code().is_some_and(|code| !code.subtracts()))?;
        quotients.best().filter(|best| best.quotient.period().is_some())
    }

    /// Works on the quotient of a kind that suits one. If that runs out of memory, its search is freed.
    pub fn work_on<T>(
        &mut self,
        (rules, kind): (&Rules, KindId),
        budget: &Budget,
        work: impl FnOnce(&mut Quotients) -> Result<T>,
    ) -> Result<T> {
        if !self.quotients.contains_key(&kind) {
            self.quotients.extend(Quotients::new(rules, kind, budget)?.map(|new| (kind, new)));
        }
        let quotients = self.quotients.get_mut(&kind).expect("the kind suits a quotient");
        let before = budget.steps_spent();
        let outcome = work(quotients);
        self.spent += budget.steps_spent() - before;
        if outcome.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Memory)) {
            quotients.forget();
        }
        outcome
    }
}
