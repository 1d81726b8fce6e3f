//! What an answer rests on. Its status is derived here, and nowhere else.

use std::sync::{Arc, OnceLock};

use grundy_core::Status;
use grundy_count::LawForCounting;
use grundy_discover::{Finding, text_of};
use grundy_generalise::{FormLaw, Found};
use grundy_kernel::{HeapQuotient, Law, NimHeaps, Pieces, Proved, SafePlay};
use grundy_rules::Rules;

/// Only this many settings of params or fixed fields have their laws quoted, besides any that weakens the status.
const MOST_QUOTED: usize = 8;

/// A law that has been found, with the forms of it that are slow to make.
#[derive(Debug)]
pub(crate) struct StoredLaw {
    pub finding: Finding,
    text: OnceLock<String>,
    pub for_counting: OnceLock<Arc<LawForCounting>>,
}

impl StoredLaw {
    pub fn new(finding: Finding) -> Arc<StoredLaw> {
        Arc::new(StoredLaw { finding, text: OnceLock::new(), for_counting: OnceLock::new() })
    }

    pub fn law(&self) -> &Law {
        self.finding.law()
    }

    /// Whether it is proved, but only as a recurrence.
    pub fn is_only_a_recurrence(&self) -> bool {
        matches!(&self.finding, Finding::Proved(proved) if proved.is_only_a_recurrence())
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| text_of(self.law()))
    }

    fn reason(&self) -> String {
        match &self.finding {
            Finding::Proved(proved) => {
                format!("This law is proved for every size, by {}: {}", proved.method(), self.text())
            }
            Finding::Conjectured(guess) => {
                format!("This law is not proved; it was {}: {}", guess.evidence, self.text())
            }
        }
    }
}

/// All that an answer uses beyond exact work, in the order of use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence(Vec<Item>);

#[derive(Clone, Debug)]
enum Item {
    Law(Arc<StoredLaw>),
    NimHeaps(Arc<Proved<NimHeaps>>),
    /// A law of lists, texts or params: how sure it is, and a sentence that states it.
    General(Status, String),
    /// The evidence from the game in which some params or fields have these values, such as `k = 5`.
    Setting(String, Evidence),
    /// Settings that are not quoted, and are no less sure than those that are.
    OtherSettings,
    /// What the largest partial quotient that was used says.
    PartialQuotient(String),
    /// The winner was found without the value.
    FirstWinningMove,
    /// A sentence that has no bearing on the status.
    Remark(String),
}

impl Evidence {
    pub fn of_law(law: &Arc<StoredLaw>) -> Evidence {
        Evidence(vec![Item::Law(law.clone())])
    }

    /// `basis` says how it was proved or tested.
    pub fn of_general_law(status: Status, text: &str, basis: &str) -> Evidence {
        let standing = if status.is_certain() { "is proved for every size," } else { "is not proved; it was" };
        Evidence(vec![Item::General(status, format!("This law {standing} {basis}: {text}"))])
    }

    pub fn of_form_law(rules: &Rules, law: &FormLaw) -> Evidence {
        Evidence::of_general_law(law.status(), &law.text(rules), law.basis())
    }

    pub fn of_found(found: &Found) -> Evidence {
        Evidence::of_general_law(found.status(), &found.law().to_string(), &found.basis())
    }

    pub fn of_nim_heaps<'p>(proofs: impl Iterator<Item = &'p Arc<Proved<NimHeaps>>>) -> Evidence {
        let mut evidence = Evidence::default();
        proofs.for_each(|proof| evidence.add(Item::NimHeaps(proof.clone())));
        evidence
    }

    /// A partial quotient is exact work on finitely many heaps, and no law for every size.
    pub fn of_quotient(proof: &Proved<HeapQuotient>) -> Evidence {
        match proof.quotient.period() {
            Some(_) => Evidence::of_general_law(proof.status(), &proof.to_string(), &format!("by {}", proof.method())),
            None => Evidence(vec![Item::PartialQuotient(proof.to_string())]),
        }
    }

    pub fn of_first_winning_move() -> Evidence {
        Evidence(vec![Item::FirstWinningMove])
    }

    /// The same evidence, where it holds only under a setting.
    pub fn under(self, setting: impl FnOnce() -> String) -> Evidence {
        if self.status() == Status::Computed { self } else { Evidence(vec![Item::Setting(setting(), self)]) }
    }

    /// The evidence from the safe game, as evidence about the game itself.
    pub fn of_safe_play(self, proof: &Proved<SafePlay>) -> Evidence {
        let statement = "a position with a `win` move is won, and any other is a normal game of the safe moves, which \
                         neither lose at once nor hand over a `win` move";
        self.by_theorem(proof.method(), statement, "only the safe moves")
    }

    /// The same from the game of the pieces.
    pub fn of_pieces(self, proof: &Proved<Pieces>) -> Evidence {
        let statement = match proof.are_items() {
            true => "a part is the sum of a heap for each of its items",
            false => "a part is the sum of its pieces between the letters that no rule reads",
        };
        self.by_theorem(proof.method(), statement, "each piece as a part")
    }

    fn by_theorem(self, theorem: &str, statement: &str, setting: &str) -> Evidence {
        let mut evidence = Evidence(vec![Item::Remark(format!("By {theorem}, {statement}."))]);
        evidence.merge(self.under(|| setting.to_owned()));
        evidence
    }

    pub fn merge(&mut self, other: Evidence) {
        other.0.into_iter().for_each(|item| self.add(item));
    }

    pub fn remark(&mut self, sentence: String) {
        self.add(Item::Remark(sentence));
    }

    /// Adds the reasons for a further fact, whose status is reported apart.
    pub fn mention(&mut self, other: &Evidence) {
        other.sentences().into_iter().for_each(|sentence| self.remark(sentence));
    }

    fn add(&mut self, item: Item) {
        let settings = self.0.iter().filter(|own| matches!(own, Item::Setting(..))).count();
        let is_same = |own: &&mut Item| match (&**own, &item) {
            (Item::Law(a), Item::Law(b)) => Arc::ptr_eq(a, b),
            (Item::NimHeaps(a), Item::NimHeaps(b)) => Arc::ptr_eq(a, b),
            (Item::Setting(a, _), Item::Setting(b, _))
            | (Item::Remark(a), Item::Remark(b))
            | (Item::General(_, a), Item::General(_, b)) => a == b,
            (Item::OtherSettings, Item::OtherSettings) | (Item::FirstWinningMove, Item::FirstWinningMove) => true,
            (Item::PartialQuotient(_), Item::PartialQuotient(_)) => true,
            _ => false,
        };
        let status = self.status();
        match (self.0.iter_mut().find(is_same), item) {
            (Some(Item::Setting(_, own)), Item::Setting(_, more)) => own.merge(more),
            (Some(own), later @ Item::PartialQuotient(_)) => *own = later,
            (Some(_), _) => {}
            (None, Item::Setting(_, more)) if settings >= MOST_QUOTED && more.status() <= status => {
                self.add(Item::OtherSettings)
            }
            (None, item) => self.0.push(item),
        }
    }

    pub fn status(&self) -> Status {
        let status = |item: &Item| match item {
            Item::Law(law) => law.finding.status(),
            Item::NimHeaps(proof) => proof.status(),
            Item::General(status, _) => *status,
            Item::Setting(_, evidence) => evidence.status(),
            Item::OtherSettings | Item::PartialQuotient(_) | Item::FirstWinningMove | Item::Remark(_) => {
                Status::Computed
            }
        };
        self.0.iter().map(status).fold(Status::Computed, Status::weakest)
    }

    /// The laws of the game itself that it rests on.
    pub fn laws(&self) -> impl Iterator<Item = &Arc<StoredLaw>> {
        self.0.iter().filter_map(|item| if let Item::Law(law) = item { Some(law) } else { None })
    }

    /// Quotes each law of the game itself in the form that `better` gives for it, if any.
    pub fn reword(&mut self, better: impl Fn(&StoredLaw) -> Option<Arc<StoredLaw>>) {
        let replaced = Vec::from_iter(self.laws().filter(|law| better(law).is_some()).map(|law| law.reason()));
        for item in std::mem::take(&mut self.0) {
            match item {
                Item::Law(law) => self.add(Item::Law(better(&law).unwrap_or(law))),
                Item::Remark(sentence) if replaced.contains(&sentence) => {}
                item => self.add(item),
            }
        }
    }

    pub fn has_skipped_moves(&self) -> bool {
        self.0.iter().any(|item| matches!(item, Item::FirstWinningMove))
    }

    pub fn reasons(&self) -> Vec<String> {
        let exact = (self.status() == Status::Computed).then(|| "It is worked out in full from the rules.".to_owned());
        exact.into_iter().chain(self.sentences()).collect()
    }

    fn sentences(&self) -> Vec<String> {
        let mut all = Vec::new();
        for item in &self.0 {
            let own = match item {
                Item::Law(law) => vec![law.reason()],
                Item::NimHeaps(proof) => vec![
                    format!(
                        "Each part is proved to equal the misère Nim heap of its normal value, so {} applies.",
                        proof.method()
                    ),
                    format!("Under normal play: {}", StoredLaw::new(Finding::Proved(proof.0.clone())).reason()),
                ],
                Item::Setting(setting, evidence) => {
                    evidence.sentences().iter().map(|it| format!("With {setting}: {it}")).collect()
                }
                Item::OtherSettings => vec!["Other values have laws of their own.".to_owned()],
                Item::PartialQuotient(text) => vec![format!("It uses that {text}.")],
                Item::FirstWinningMove => Vec::new(),
                Item::Remark(sentence) | Item::General(_, sentence) => vec![sentence.clone()],
            };
            for sentence in own {
                all.extend((!all.contains(&sentence)).then_some(sentence));
            }
        }
        all
    }
}
