//! The search for the law of one subject, along every route that its rules allow.

use grundy_core::{Budget, Error, Int, Result};
use grundy_formulas::{About, Formula, Subject};
use grundy_heaps::{NimSequence, recognise_within};
use grundy_rules::Rules;

use super::learning::Learning;
use super::workshop::Workshop;
use super::{Advance, Goal, Hunt, Round};
use crate::allowance::{Allowance, wants_steps};
use crate::prove::Failure;
use crate::table::Table;
use crate::{Body, Conjecture, Law, Period, Proved, TableFacts};

/// Every theorem reads values past the largest amount that a move takes, and beyond this that would use up a hunt.
const LONGEST_SEQUENCE: u32 = 1 << 26;

/// A longer period is not stored if a formula gives it.
const LONGEST_STORED: u64 = 1 << 22;

pub(super) struct Quest {
    pub subject: Subject,
    round: Round,
    /// The values of the take-and-break game that the rules were recognised as, until a theorem gives their period.
    sequence: Option<NimSequence>,
    /// Whether the sequence can be taken no further.
    sequence_has_ended: bool,
    /// A hunt for each group of fields that moves on its own.
    factors: Vec<(Vec<usize>, Hunt)>,
    learning: Learning,
    stage: Stage,
    /// A loop or a run-time error that play from some position of the subject meets.
    error: Option<Error>,
}

/// How far the general route has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Guessing,
    Conjecturing,
    Ended,
}

impl Quest {
    pub fn new(rules: &Rules, subject: &Subject, budget: &Budget) -> Result<Quest> {
        budget.check()?;
        let kind = Some(subject.kinds()[0]).filter(|_| subject.about() == About::Value);
        let factors = kind.and_then(|kind| rules.factors(kind)).unwrap_or_default();
        let game = kind.map(|kind| recognise_within(rules, kind, budget)).transpose()?.flatten();
        Ok(Quest {
            subject: subject.clone(),
            round: Round::FIRST,
            sequence: game.map(NimSequence::new),
            sequence_has_ended: rules.mentions().largest > Int::from(LONGEST_SEQUENCE),
            factors: factors.into_iter().map(|(fields, factor)| (fields, Hunt::new(&factor))).collect(),
            learning: Learning::new(rules, subject),
            stage: Stage::Guessing,
            error: None,
        })
    }

    /// Continues from these values, which may be kept in a checkpoint, if they are those of the subject's game.
    pub fn resume(&mut self, sequence: NimSequence) -> bool {
        let is_own = self.sequence.as_ref().is_some_and(|own| own.game() == sequence.game());
        if is_own {
            self.sequence = Some(sequence);
        }
        is_own
    }

    pub fn sequence(&self) -> Option<&NimSequence> {
        self.sequence.as_ref()
    }

    pub fn is_guessing(&self) -> bool {
        self.stage == Stage::Guessing && self.error.is_none()
    }

    pub fn awaits_conjectures(&self) -> bool {
        self.stage == Stage::Conjecturing && self.error.is_none()
    }

    pub fn is_exhausted(&self) -> bool {
        self.error.is_some() || (self.stage == Stage::Ended && !self.follows_a_theorem())
    }

    fn follows_a_theorem(&self) -> bool {
        self.sequence.is_some() && !self.sequence_has_ended
    }

    /// One round.
    pub fn advance(&mut self, shop: &mut Workshop, hints: &[Formula], budget: &Budget) -> Result<()> {
        let result = self.take_routes(shop, hints, Allowance { steps: self.round.steps(), budget });
        self.keep_fault(shop, result)?;
        self.round = self.round.next();
        Ok(())
    }

    /// A loop or a run-time error ends the quest, and is left in the workshop.
    fn keep_fault(&mut self, shop: &mut Workshop, result: Result<()>) -> Result<()> {
        let Err(error @ Error::Input(_)) = result else { return result };
        shop.conjectures.retain(|conjecture| *conjecture.subject() != self.subject);
        shop.error.get_or_insert(error.clone());
        self.error = Some(error);
        Ok(())
    }

    fn take_routes(&mut self, shop: &mut Workshop, hints: &[Formula], allowance: Allowance<'_>) -> Result<()> {
        self.follow_factors(shop, allowance.budget)?;
        self.follow_theorem(shop, allowance)?;
        if shop.proved(&self.subject).is_none() && self.factors.is_empty() && self.is_guessing() {
            self.learn(shop, hints, allowance)?;
        }
        Ok(())
    }

    fn follow_factors(&mut self, shop: &mut Workshop, budget: &Budget) -> Result<()> {
        let (goal, mut proved) = (Goal::Values(0), Vec::new());
        for (fields, hunt) in &mut self.factors {
            if hunt.advance(&goal, budget)? == Advance::Exhausted {
                // The whole may still have a conjecture, or a fault to show in its own terms.
                (self.factors, self.round) = (Vec::new(), Round::FIRST);
                return Ok(());
            }
            proved.extend(hunt.proved(&goal).map(|law| (fields.clone(), law)));
        }
        if !proved.is_empty() && proved.len() == self.factors.len() {
            shop.accept(Proved::by_factors(&self.subject, &proved));
            self.factors.clear();
        }
        Ok(())
    }

    fn follow_theorem(&mut self, shop: &mut Workshop, allowance: Allowance<'_>) -> Result<()> {
        if self.round == Round::FIRST && self.sequence.as_ref().is_some_and(|it| it.game().interval().is_some()) {
            let is_long = |law: &Proved| law.periodicity().is_some_and(|it| it.period > LONGEST_STORED);
            if let Some(law) = Proved::by_interval(&shop.rules, &self.subject, allowance.budget)?.filter(is_long) {
                shop.accept([law]);
                self.sequence = None;
            }
        }
        let Some(sequence) = self.sequence.as_mut().filter(|_| !self.sequence_has_ended) else { return Ok(()) };
        match allowance.survive(sequence.find_period(usize::MAX, &allowance.attempt())) {
            Ok(Ok(Some(period))) => {
                shop.accept([Proved::by_theorem(&self.subject, &period)]);
                self.sequence = None;
            }
            Ok(ended) => {
                let is_explained = self.round >= Round::FIFTH
                    && shop.conjectures.iter().any(|law| *law.subject() == self.subject && law.periodicity().is_none());
                self.sequence_has_ended = is_explained || !ended.is_err_and(|stop| wants_steps(&stop));
                self.publish_fitted_period(shop);
            }
            Err(stop) => {
                self.publish_fitted_period(shop);
                return Err(stop);
            }
        }
        Ok(())
    }

    /// Once the sequence is the only route left, the only conjectured period is the one that it shows.
    fn publish_fitted_period(&self, shop: &mut Workshop) {
        let Some(sequence) = self.sequence.as_ref().filter(|_| self.stage != Stage::Guessing) else { return };
        let checked = sequence.values().len();
        let is_stale = |law: &Conjecture| *law.subject() == self.subject && !matches!(law.body(), Body::Formula(_));
        shop.conjectures.retain(|law| !is_stale(law));
        let Some(fitted) = sequence.fitted_period() else { return };
        let period = Period::of_heaps(fitted.period());
        if Int::from(checked / 4) >= shop.rules.mentions().largest.clone().max(period.values().len().into()) {
            let evidence = format!("checked up to {}", checked - 1);
            shop.conjectures.push(Conjecture::new(
                Law::of(&self.subject, Body::Period(period)),
                checked as u64 - 1,
                evidence,
            ));
        }
    }

    fn learn(&mut self, shop: &mut Workshop, hints: &[Formula], allowance: Allowance<'_>) -> Result<()> {
        self.learning.advance(shop, hints, self.round, allowance)?;
        if shop.proved(&self.subject).is_some() {
            return Ok(());
        }
        let (fields, table) = (self.subject.names().len(), shop.table(&self.subject));
        let is_tame = table.is_some_and(|table| !table.is_growing()) && self.learning.can_prove();
        let is_promising = self.learning.is_promising(table.map_or(0, Table::side), Round::FINAL.side(fields));
        let last = match (&self.sequence, is_promising) {
            // A heap game needs the induction only for a saltus that no theorem covers, and those show early.
            (Some(_), false) => Round::SECOND,
            (Some(_), true) => Round::THIRD,
            (None, true) => Round::FINAL,
            (None, false) if is_tame && fields == 1 => Round::FIFTH,
            (None, false) if is_tame => Round::FOURTH,
            (None, false) => Round::THIRD,
        };
        if self.round >= last {
            self.stage = Stage::Conjecturing;
        }
        Ok(())
    }

    /// Looks for formulas to conjecture. That can take seconds, so it waits until it holds up no proof.
    pub fn conjecture(&mut self, shop: &mut Workshop, budget: &Budget) -> Result<()> {
        let is_hopeless = self.sequence.as_ref().is_some_and(|sequence| sequence.game().splits());
        let is_implied = |law: &Conjecture| {
            law.subject().kinds() == self.subject.kinds() && law.subject().about() < self.subject.about()
        };
        let is_theorem_ahead = self.follows_a_theorem() && self.round <= Round::FOURTH;
        if !self.awaits_conjectures() || (is_theorem_ahead && !is_hopeless) {
            return Ok(());
        }
        if !is_hopeless && !shop.conjectures.iter().any(is_implied) {
            let result = self.learning.conjecture(shop, Allowance { steps: self.round.steps(), budget });
            self.keep_fault(shop, result)?;
        }
        self.stage = Stage::Ended;
        Ok(())
    }

    pub fn furthest_failure(&self) -> Option<&Failure> {
        self.learning.furthest_failure()
    }

    /// Why there is no proof yet.
    pub fn obstacle(&self, rules: &Rules) -> String {
        match (&self.error, &self.sequence, self.factors.iter().find_map(|(_, hunt)| hunt.obstacle(&Goal::Values(0)))) {
            (Some(error), ..) => format!("no law can hold, because for some part {}", error.message()),
            (_, Some(sequence), _) => format!("no period is proved by the first {} values", sequence.values().len()),
            (_, _, Some(obstacle)) => format!("for one group of fields, {obstacle}"),
            _ => self.learning.obstacle(rules),
        }
    }

    /// What was tried, and why it gave no proof.
    pub fn tried(&self, shop: &Workshop) -> String {
        let mut routes = Vec::from_iter(self.sequence.iter().map(|_| "the periodicity theorems".to_owned()));
        routes.extend((!self.factors.is_empty()).then(|| "each group of fields on its own".to_owned()));
        routes.extend(shop.table(&self.subject).map(|table| self.learning.tried(table.side())));
        let routes = if routes.is_empty() { "a table".to_owned() } else { routes.join("; ") };
        format!(
            "{}s of {}: tried {routes}; {}",
            self.subject.about().as_str(),
            self.subject,
            self.obstacle(&shop.rules)
        )
    }

    /// What the longest table of the subject shows.
    pub fn facts(&self, shop: &Workshop) -> Option<TableFacts> {
        let table = shop.table(&self.subject);
        match self.sequence.as_ref().map(NimSequence::values) {
            Some(values) if table.is_none_or(|table| table.side() < values.len()) => {
                Some(TableFacts::of(&shop.rules, &self.subject, values.len(), values.iter().map(|value| value as u32)))
            }
            _ => table
                .map(|table| TableFacts::of(&shop.rules, &self.subject, table.side(), table.values().iter().copied())),
        }
    }
}
