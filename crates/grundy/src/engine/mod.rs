//! Answering queries about positions by whichever of table, search and law gets there.

mod ahead;
mod grounds;
mod heaps;
mod moves;
mod oracle;
mod plans;
mod race;
mod relatives;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use grounds::Grounds;
use grundy_core::Budget;
use grundy_count::KnownLaw;
use grundy_laws::{Finding, Hunt, Relatives};
use grundy_rules::Rules;
use grundy_solve::Exact;
pub(crate) use race::Settled;

/// How long the hunt for a law goes on when no time limit is set.
pub(crate) const DEFAULT_HUNT: Duration = Duration::from_secs(20);

/// Most of the time that is left, if there is a limit. The rest is kept back, to answer from what has been found by then.
fn most_of_the_time(budget: &Budget) -> Option<Duration> {
    budget.time_left().map(|left| left.mul_f32(0.8))
}

/// An attempt that has [`most_of_the_time`], and as large a share of any limit on steps.
pub(crate) fn leaving_time(budget: &Budget) -> Budget {
    let attempt = budget.attempt().with_time_limit(most_of_the_time(budget).unwrap_or(Duration::MAX));
    budget.steps_left().into_iter().fold(attempt, |attempt, left| attempt.with_steps(left / 5 * 4))
}

/// All that has been found out about a game.
pub(crate) struct Knowledge {
    pub exact: Exact,
    pub hunt: Hunt,
    relatives: Relatives,
    /// The last one that was tabulated.
    fixed_game: Option<relatives::FixedGame>,
    /// For a misère game whose parts are Nim heaps.
    under_normal_play: Option<Box<(Rules, Knowledge)>>,
    pub heaps: heaps::Heaps,
    /// The steps that exact work gets before the next round of the hunt. It grows as the rounds do.
    turn: u64,
    lent: Vec<plans::LentLaw>,
    lookahead: ahead::Lookahead,
}

/// One question's use of the knowledge: its budget, and what its answer has come to rest on.
pub(crate) struct Inquiry<'a> {
    pub rules: &'a Rules,
    pub knowledge: &'a mut Knowledge,
    pub budget: Budget,
    pub grounds: Grounds,
    pub trust: Trust,
    /// How much longer it may hunt for laws.
    pub hunt_time: Duration,
    /// The laws that the answer already rests on.
    adopted: Vec<Finding>,
    /// Those of them that the planner has used.
    relied_on: Vec<Arc<KnownLaw>>,
}

/// The weakest sort of fact that an answer may use.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Trust {
    RulesOnly,
    ProvedLaws,
    Conjectures,
}

impl Knowledge {
    pub fn new(rules: &Rules) -> Knowledge {
        Knowledge {
            exact: Exact::new(rules),
            hunt: Hunt::new(rules),
            relatives: Relatives::new(rules),
            fixed_game: None,
            under_normal_play: None,
            heaps: heaps::Heaps::default(),
            turn: race::FIRST_TURN,
            lent: Vec::new(),
            lookahead: ahead::Lookahead::default(),
        }
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(rules: &'a Rules, knowledge: &'a mut Knowledge, budget: &Budget) -> Inquiry<'a> {
        let hunt_time = most_of_the_time(budget).unwrap_or(DEFAULT_HUNT);
        let (budget, grounds) = (budget.clone(), Grounds::default());
        Inquiry {
            rules,
            knowledge,
            budget,
            grounds,
            trust: Trust::Conjectures,
            hunt_time,
            adopted: Vec::new(),
            relied_on: Vec::new(),
        }
    }

    /// A fresh inquiry, whose answer may be less sure than this one's without weakening it.
    pub fn aside(&mut self, budget: &Budget) -> Inquiry<'_> {
        let mut aside = Inquiry::new(self.rules, self.knowledge, budget);
        (aside.trust, aside.hunt_time) = (self.trust, aside.hunt_time.min(self.hunt_time));
        aside
    }

    /// Lets the answer rest on a law.
    pub fn adopt(&mut self, finding: &Finding) {
        self.grounds.rest_on(finding);
        self.adopted.push(finding.clone());
    }
}
