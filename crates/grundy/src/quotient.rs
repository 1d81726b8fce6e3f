//! A misère quotient, as an analysis reports it.

use grundy_core::Budget;
use grundy_export::Certificate;
use grundy_kernel::{HeapQuotient, Proved};
use grundy_values::misere::Presentation;
use serde_json::{Value, json};

/// The text has at most this many relations, losing classes and heaps. JSON has all.
const MOST_SHOWN: usize = 400;

const LINE_WIDTH: usize = 100;

/// A misère quotient: the mover loses a sum of heaps exactly when the product of their classes is a losing one.
///
/// A class is a word in the generators, such as `1` or `ab^2`.
///
/// ```
/// use grundy::{Budget, Game};
///
/// let budget = Budget::unlimited();
/// let game = Game::new("misere; row(n) -> row(a) + row(n - t - a) for t in 1..2 for a in 0..n - t", &[], &budget)?;
/// let kayles = game.analyze(&[], &budget)?.laws.remove(0).quotient.expect("the best law is a quotient");
/// assert_eq!((kayles.order, kayles.losing.len(), kayles.up_to), (40, 9, None));
/// assert_eq!(kayles.heaps[..4], ["1", "a", "b", "ab"]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuotientReport {
    /// How many classes there are.
    pub order: usize,
    /// If it is partial, the largest heap that it speaks of.
    pub up_to: Option<u64>,
    /// The generators, in the order of their least heaps.
    pub generators: Vec<String>,
    /// Pairs of equal words. Putting the second for the first reduces any word to the one for its class.
    pub relations: Vec<(String, String)>,
    /// The classes whose sums the mover loses.
    pub losing: Vec<String>,
    /// The class of each heap from 0, up to the largest or to the end of the first period.
    pub heaps: Vec<String>,
    /// The file that [`verify`](crate::verify) checks.
    pub certificate: String,
}

impl QuotientReport {
    pub(crate) fn of(proof: &Proved<HeapQuotient>) -> QuotientReport {
        let quotient = &proof.quotient;
        // It takes far less than the proof did, and an analysis whose time is up still reports what it has.
        let presentation = Presentation::of(quotient, &Budget::unlimited()).expect("the work has no limit");
        let name = |&class| presentation.name(class);
        QuotientReport {
            order: quotient.monoid().order(),
            up_to: quotient.period().is_none().then(|| quotient.heaps().len() as u64 - 1),
            generators: presentation.generators().iter().map(name).collect(),
            relations: presentation.relations().collect(),
            losing: presentation.classes().iter().filter(|&&class| quotient.is_losing(class)).map(name).collect(),
            heaps: quotient.heaps().iter().map(name).collect(),
            certificate: Certificate::of_quotient(proof.rules(), (**proof).clone()).to_string(),
        }
    }

    pub(crate) fn add_to_json(&self, law: &mut Value) {
        (law["order"], law["losing_classes"]) = (self.order.into(), self.losing.len().into());
        self.up_to.into_iter().for_each(|heap| law["up_to"] = heap.into());
        (law["generators"], law["relations"]) = (json!(self.generators), json!(self.relations));
        (law["losing"], law["heaps"]) = (json!(self.losing), json!(self.heaps));
    }

    /// Its lines of text, given where the heaps start to repeat.
    pub(crate) fn lines(&self, preperiod: Option<usize>) -> Vec<String> {
        let relations = Vec::from_iter(self.relations.iter().map(|(left, right)| format!("{left} = {right}")));
        let (first, repeating) = self.heaps.split_at(preperiod.unwrap_or(self.heaps.len()));
        let from = format!("Heaps from {}, repeating", first.len());
        let lists = [
            ("Generators", &self.generators[..]),
            ("Relations", &relations),
            ("Losing classes", &self.losing),
            ("Heaps from 0", first),
            (&from, repeating),
        ];
        lists
            .into_iter()
            .filter(|(_, items)| !items.is_empty())
            .flat_map(|(title, items)| wrapped(title, items))
            .collect()
    }
}

fn wrapped(title: &str, items: &[String]) -> Vec<String> {
    let more = (items.len() > MOST_SHOWN).then(|| format!("and {} more, which --json lists", items.len() - MOST_SHOWN));
    let mut lines = vec![format!("{title}:")];
    for item in items.iter().take(MOST_SHOWN).chain(&more) {
        if lines[lines.len() - 1].len() + item.len() + 2 > LINE_WIDTH {
            lines.push(" ".to_owned());
        }
        lines.last_mut().into_iter().for_each(|line| *line += &format!(" {item},"));
    }
    lines.last_mut().into_iter().for_each(|line| _ = line.pop());
    lines
}
