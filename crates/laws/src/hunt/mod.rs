//! The hunt for laws: rounds of growing effort, which a caller can interleave with other work.

mod claims;
mod deepening;
mod learning;
mod oracle;
mod polish;
mod quest;
mod relatives;
mod round;
mod workshop;

pub use claims::ClaimReport;
use claims::Trial;
use grundy_core::{Budget, Error, Result, with_deep_stack};
use grundy_formulas::{About, Effort, Formula, Subject};
use grundy_heaps::NimSequence;
use grundy_rules::ir::KindId;
use grundy_rules::{Claim, Part, Rules};
use quest::Quest;
pub use relatives::{FixedFields, Relatives, Ruling};
use round::Round;
use workshop::Workshop;

use crate::{Body, Finding, Proved, TableFacts};

/// `Everything` looks for the outcomes of misère sums of up to this many heaps.
const MISERE_HEAPS: usize = 3;

/// What a hunt is after.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The values of a kind.
    Values(KindId),
    /// The outcomes of one part of a kind, or under misère of a sum of one part of each of these kinds. Its law takes
    /// the fields with the kinds ascending. A law of the values also reaches it.
    Outcomes(Vec<KindId>),
    /// The best and most readable law of every kind.
    Everything,
    /// A decision on every claim.
    Claims,
}

/// Where a round has left a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// It has a proved law, or every claim is decided.
    Reached,
    /// Another round may help.
    Open,
    /// Nothing more can help. There may be conjectures.
    Exhausted,
}

/// A search for the laws of one game. It keeps all that it has found, whatever stops it.
///
/// Its effort is counted in steps, so what it finds does not depend on the machine or the number of threads.
pub struct Hunt {
    shop: Workshop,
    quests: Vec<Quest>,
    trials: Vec<Trial>,
    /// The laws that claims state outright, which are worth trying as guesses.
    hints: Vec<Formula>,
    /// The subjects whose proved law has been made readable, and with what effort.
    polished: Vec<(Subject, Effort)>,
    wants_conjectures: bool,
}

impl Hunt {
    /// A hunt that has done nothing yet. It starts with the claims of the rules.
    pub fn new(rules: &Rules) -> Hunt {
        let trials = rules.claims().iter().cloned().map(Trial::new).collect();
        let (quests, hints, polished) = Default::default();
        Hunt { shop: Workshop::new(rules), quests, trials, hints, polished, wants_conjectures: true }
    }

    /// Makes the claims to decide those of the rules and then `further`. Work on a claim that stays is kept.
    pub fn set_claims(&mut self, further: Vec<Claim>) {
        let mut earlier = std::mem::take(&mut self.trials);
        for claim in self.shop.rules.claims().iter().cloned().chain(further) {
            let known = earlier.iter().position(|trial| trial.text() == claim.text);
            self.trials.push(known.map_or_else(|| Trial::new(claim), |index| earlier.swap_remove(index)));
        }
    }

    /// Seeks the period of the first kind in this sequence, which may have a checkpoint. It is refused, with `false`,
    /// unless the rules are those of the sequence's game.
    pub fn resume(&mut self, sequence: NimSequence, budget: &Budget) -> Result<bool> {
        let quest = self.subjects(&Goal::Values(0)).first().map(|subject| self.quest(subject, budget)).transpose()?;
        Ok(quest.is_some_and(|quest| self.quests[quest].resume(sequence)))
    }

    /// The values so far of the first kind, if it is a take-and-break game that has no proved law yet.
    pub fn sequence(&self) -> Option<&NimSequence> {
        self.unproved().filter(|quest| quest.subject.kinds() == [0]).find_map(Quest::sequence)
    }

    /// One round: a few milliseconds at first, and about four times as long with each call.
    ///
    /// A loop or a run-time error anywhere in the rules is bad input for `Everything` and `Claims`, which ask about all
    /// parts. It exhausts any other goal; see [`Hunt::fault_reached_from`].
    pub fn advance(&mut self, goal: &Goal, budget: &Budget) -> Result<Advance> {
        with_deep_stack(|| match goal {
            Goal::Everything => self.seek_everything(budget),
            Goal::Claims => self.try_claims(budget),
            _ => self.seek(&self.subjects(goal), budget),
        })
    }

    /// Holds back the search for formulas to conjecture, which can take seconds, or lets it go ahead.
    pub fn hold_conjectures(&mut self, are_held: bool) {
        self.wants_conjectures = !are_held;
    }

    /// Whether guessing has ended for a goal, so that the search for formulas to conjecture comes next.
    pub fn awaits_conjectures(&self, goal: &Goal) -> bool {
        let subjects = self.subjects(goal);
        let quests = || self.unproved().filter(|quest| subjects.contains(&quest.subject));
        quests().any(Quest::awaits_conjectures) && !quests().any(Quest::is_guessing)
    }

    /// Rounds until the goal is reached or exhausted.
    pub fn pursue(&mut self, goal: &Goal, budget: &Budget) -> Result<Advance> {
        loop {
            match self.advance(goal, budget)? {
                Advance::Open => {}
                ended => return Ok(ended),
            }
        }
    }

    /// The law that reaches a goal, as it was proved from the rules.
    pub fn proved(&self, goal: &Goal) -> Option<Proved> {
        self.subjects(goal).iter().find_map(|subject| self.shop.proved(subject)).cloned()
    }

    /// The law that reaches a goal, or else the best conjecture.
    pub fn best(&self, goal: &Goal) -> Option<Finding> {
        let subjects = self.subjects(goal);
        let conjecture = || self.laws().into_iter().find(|finding| subjects.contains(finding.law().subject()));
        self.proved(goal).map(Finding::Proved).or_else(conjecture)
    }

    /// All laws so far: by status, then kind, then values before outcomes, then period, formula and automaton.
    pub fn laws(&self) -> Vec<Finding> {
        let proved = self.shop.proved.iter().cloned().map(Finding::Proved);
        let mut laws: Vec<Finding> =
            proved.chain(self.shop.conjectures.iter().cloned().map(Finding::Conjectured)).collect();
        // Outcomes say nothing beside values that are as sure.
        let values: Vec<_> = laws
            .iter()
            .filter(|it| it.law().subject().about() == About::Value)
            .map(|it| (it.law().subject().kinds()[0], it.status()))
            .collect();
        laws.retain(|it| {
            let subject = it.law().subject();
            subject.about() == About::Value
                || !values.iter().any(|&(kind, status)| subject.kinds() == [kind] && status <= it.status())
        });
        laws.sort_by_key(|finding| {
            let (law, subject) = (finding.law(), finding.law().subject());
            (
                finding.status(),
                subject.kinds().len(),
                subject.kinds().to_vec(),
                subject.about(),
                law.form(),
                matches!(law.body(), Body::Xor(_)),
            )
        });
        laws
    }

    /// Where each claim stands, in the order given.
    pub fn claims(&self) -> Vec<ClaimReport> {
        self.trials.iter().map(Trial::report).collect()
    }

    /// A loop or a run-time error that the prover has found, if play provably leads to it from this part.
    pub fn fault_reached_from(&self, part: &Part, budget: &Budget) -> Option<Error> {
        let budget = budget.attempt().with_steps(Round::FOURTH.steps());
        let is_reached = |fault: &&crate::prove::Fault| {
            with_deep_stack(|| fault.is_reached_from(&self.shop.rules, part, &budget)) == Ok(true)
        };
        self.shop.faults.iter().find(is_reached).map(|fault| fault.error.clone())
    }

    /// Why a goal has no proved law, if it has been sought.
    pub fn obstacle(&self, goal: &Goal) -> Option<String> {
        let subjects = self.subjects(goal);
        let quest =
            self.unproved().find(|quest| subjects.contains(&quest.subject)).filter(|_| self.proved(goal).is_none());
        quest.map(|quest| quest.obstacle(&self.shop.rules))
    }

    /// For each subject that has no proved law, what was tried and what stood in the way.
    pub fn tried(&self) -> Vec<String> {
        let kinds = self.shop.rules.kinds().iter().filter(|kind| !kind.is_numeric());
        let lists = kinds
            .map(|kind| format!("`{}` has a field that is a list, and laws are sought only for numbers", kind.name));
        lists.chain(self.unproved().map(|quest| quest.tried(&self.shop))).collect()
    }

    /// What the tables show for the subjects that have no proved law.
    pub fn tables(&self) -> Vec<TableFacts> {
        let says_more = |quest: &&Quest| quest.subject.about() == About::Value || self.shop.rules.is_misere();
        self.unproved().filter(says_more).filter_map(|quest| quest.facts(&self.shop)).collect()
    }

    fn unproved(&self) -> impl Iterator<Item = &Quest> {
        let goal = |subject: &Subject| match subject.about() {
            About::Value => Goal::Values(subject.kinds()[0]),
            About::Outcome => Goal::Outcomes(subject.kinds().to_vec()),
        };
        self.quests.iter().filter(move |quest| self.proved(&goal(&quest.subject)).is_none())
    }

    /// The subjects of which any one reaches a goal, the most telling first.
    fn subjects(&self, goal: &Goal) -> Vec<Subject> {
        let rules = &self.shop.rules;
        let (mut kinds, abouts): (_, &[About]) = match (goal, rules.is_misere()) {
            (Goal::Values(kind), false) => (vec![*kind], &[About::Value]),
            (Goal::Outcomes(kinds), true) => (kinds.clone(), &[About::Outcome]),
            (Goal::Outcomes(kinds), false) if kinds.len() == 1 => (kinds.clone(), &[About::Value, About::Outcome]),
            (Goal::Everything | Goal::Claims, _) => return self.subjects(&Goal::Outcomes(vec![0])),
            _ => return Vec::new(),
        };
        kinds.sort_unstable();
        let is_small = |subject: &Subject| kinds.len() == 1 || subject.names().len() <= crate::prove::MAX_SUM_FIELDS;
        abouts.iter().filter_map(|&about| Subject::sum(rules, &kinds, about)).filter(is_small).collect()
    }

    fn quest(&mut self, subject: &Subject, budget: &Budget) -> Result<usize> {
        if let Some(begun) = self.quests.iter().position(|quest| quest.subject == *subject) {
            return Ok(begun);
        }
        self.quests.push(Quest::new(&self.shop.rules, subject, budget)?);
        Ok(self.quests.len() - 1)
    }

    /// One round for each of the subjects, until one has a proved law.
    fn seek(&mut self, subjects: &[Subject], budget: &Budget) -> Result<Advance> {
        self.seek_until(subjects, subjects, budget)
    }

    /// One round for each of the subjects, which are of the same positions, until one of `wanted` has a proved law.
    fn seek_until(&mut self, subjects: &[Subject], wanted: &[Subject], budget: &Budget) -> Result<Advance> {
        let is_reached = |shop: &Workshop| wanted.iter().any(|subject| shop.proved(subject).is_some());
        let is_open = |quest: &Quest, shop: &Workshop| {
            !is_reached(shop) && shop.proved(&quest.subject).is_none() && !quest.is_exhausted()
        };
        let mut quests = Vec::new();
        for subject in subjects {
            // The outcomes of a heap game are no easier than its values.
            if !is_reached(&self.shop) && !quests.iter().any(|&quest: &usize| self.quests[quest].sequence().is_some()) {
                let quest = self.quest(subject, budget)?;
                quests.push(quest);
                if is_open(&self.quests[quest], &self.shop) {
                    self.quests[quest].advance(&mut self.shop, &self.hints, budget)?;
                }
            }
        }
        let is_guessing = |&quest: &usize| is_open(&self.quests[quest], &self.shop) && self.quests[quest].is_guessing();
        if self.wants_conjectures && !quests.iter().any(is_guessing) {
            for &quest in &quests {
                if is_open(&self.quests[quest], &self.shop) {
                    self.quests[quest].conjecture(&mut self.shop, budget)?;
                }
            }
        }
        Ok(match quests.iter().any(|&quest| is_open(&self.quests[quest], &self.shop)) {
            true => Advance::Open,
            false if is_reached(&self.shop) => Advance::Reached,
            false => Advance::Exhausted,
        })
    }

    fn seek_everything(&mut self, budget: &Budget) -> Result<Advance> {
        let kinds = self.shop.rules.kinds();
        let heaps = if kinds[0].fields.len() == 1 { MISERE_HEAPS } else { 1 };
        let sums: Vec<Vec<KindId>> =
            (0..kinds.len()).map(|kind| vec![kind]).chain((2..=heaps).map(|heaps| vec![0; heaps])).collect();
        let mut is_open = false;
        for sum in sums {
            budget.check()?;
            // A larger sum is no easier than a smaller one.
            if sum.len() == 1 || self.proved(&Goal::Outcomes(sum[1..].to_vec())).is_some() {
                let subjects = self.subjects(&Goal::Outcomes(sum));
                is_open |= self.seek_until(&subjects, &subjects[..subjects.len().min(1)], budget)? == Advance::Open;
                self.shop.error.clone().map_or(Ok(()), Err)?;
            }
        }
        self.polish(if is_open { Effort::Quick } else { Effort::Deep }, budget)?;
        Ok(match (is_open, self.proved(&Goal::Everything)) {
            (true, _) => Advance::Open,
            (false, Some(_)) => Advance::Reached,
            (false, None) => Advance::Exhausted,
        })
    }

    /// Makes each proved law readable, unless that was done or tried with as much effort.
    fn polish(&mut self, effort: Effort, budget: &Budget) -> Result<()> {
        for proved in self.shop.proved.clone() {
            let subject = proved.subject();
            let is_done =
                |(own, spent): &(Subject, Effort)| own == subject && (*spent == effort || *spent == Effort::Deep);
            let has_company = self.shop.proved.iter().filter(|other| other.subject() == subject).count() > 1;
            if !has_company && !self.polished.iter().any(is_done) {
                let laws = polish::polish(&self.shop.rules, &proved, &self.hints, effort, budget)?;
                self.shop.proved.retain(|other| other.subject() != subject);
                self.shop.proved.extend(laws);
                self.polished.push((subject.clone(), effort));
            }
        }
        Ok(())
    }
}
