//! Sorting outputs into the verdicts that a test set should hold equally often.

use std::collections::BTreeSet;

use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Problem, Type, Value};

/// Stands for a word that is one of too many to balance, such as a score.
const ANY_WORD: &str = "...";

/// Words that the file does not spell out are told apart if the sample has no more than this many.
const FEW_WORDS: usize = 4;

const MOST_VERDICTS: usize = 8;

/// How far one verdict may be ahead of another and still be held back for it in a later test.
const LONGEST_LEAD: u32 = 8;

#[derive(Default)]
pub(super) struct Verdicts {
    /// The words that outputs choose between, and that none has had so far.
    pub unseen: BTreeSet<String>,
    words: BTreeSet<String>,
    /// Whether outputs are short and equally long. Otherwise a verdict is a set of words.
    keeps_order: bool,
    pub names: Vec<String>,
    /// How many turns each verdict has had, less some that all have.
    turns: Vec<u32>,
}

/// The words of the constants between which an expression chooses.
fn choices(expr: &Expr, problem: &Problem) -> BTreeSet<String> {
    let (mut pending, mut called, mut words) = (vec![(expr, false)], BTreeSet::new(), BTreeSet::new());
    while let Some((expr, is_chosen)) = pending.pop() {
        match &expr.node {
            Node::If(_, then, otherwise) => pending.extend([(&**then, true), (&**otherwise, true)]),
            Node::List(items) => pending.extend(items.iter().map(|item| (item, is_chosen))),
            Node::Collect(inner) => pending.push((&inner.item, is_chosen)),
            Node::Let { body, .. } => pending.push((body, is_chosen)),
            Node::Call(id, _) if called.insert(*id) => {
                pending.push((&problem.general.rules.function(*id).body, is_chosen))
            }
            Node::Const(Value::Int(number)) if is_chosen => words.extend([number.to_string()]),
            Node::Const(Value::Text(text)) if is_chosen => {
                words.extend(String::from_iter(text.iter()).split_whitespace().map(str::to_owned));
            }
            _ if expr.ty == Type::BOOL => words.extend(["false", "true"].map(str::to_owned)),
            _ => {}
        }
    }
    words
}

impl Verdicts {
    /// The verdicts of a problem that has given these outputs.
    pub fn new(problem: &Problem, sample: &[String]) -> Verdicts {
        let outputs = problem.general.outputs.iter();
        let unseen = BTreeSet::from_iter(outputs.flat_map(|output| choices(&output.question.expr, problem)));
        let is_in_all = |word: &&str| sample.iter().all(|output| output.split_whitespace().any(|it| it == *word));
        let all = BTreeSet::from_iter(sample.iter().flat_map(|output| output.split_whitespace().take(100)));
        let (constant, others): (Vec<&str>, Vec<&str>) =
            all.into_iter().filter(|word| !unseen.contains(*word)).partition(is_in_all);
        // Beside a word such as `lose`, a number is an amount.
        let is_verdict =
            |word: &&&str| others.len() <= FEW_WORDS && (unseen.is_empty() || word.parse::<i64>().is_err());
        let kept = constant.iter().chain(others.iter().filter(is_verdict));
        let words = unseen.iter().cloned().chain(kept.map(|&word| word.to_owned())).collect();
        let lengths = BTreeSet::from_iter(sample.iter().map(|output| output.split_whitespace().count()));
        let keeps_order = lengths.len() == 1 && lengths.last() <= Some(&MOST_VERDICTS);
        let mut verdicts = Verdicts { unseen, words, keeps_order, ..Verdicts::default() };
        sample.iter().for_each(|output| _ = verdicts.of(output));
        verdicts
    }

    /// The index of an output's verdict.
    pub fn of(&mut self, output: &str) -> usize {
        let words = output.split_whitespace().map(|word| self.words.get(word).map_or(ANY_WORD, String::as_str));
        let mut words = Vec::from_iter(words);
        let is_ordered = self.keeps_order && words.len() <= MOST_VERDICTS;
        if !is_ordered {
            words.sort_unstable();
            words.dedup();
        }
        words.iter().for_each(|word| _ = self.unseen.remove(*word));
        let name = words.join(if is_ordered { " " } else { " and " });
        let find = |names: &[String], name: &str| names.iter().position(|it| it == name);
        let has_room = self.names.len() < MOST_VERDICTS || find(&self.names, &name).is_some();
        let name = if has_room { name } else { ANY_WORD.to_owned() };
        find(&self.names, &name).unwrap_or_else(|| {
            self.turns.push(self.turns.iter().copied().min().unwrap_or(0));
            self.names.push(name);
            self.names.len() - 1
        })
    }

    /// The verdict whose turn it is.
    pub fn due(&self) -> usize {
        (0..self.turns.len()).min_by_key(|&verdict| self.turns[verdict]).unwrap_or(0)
    }

    /// How many turns a verdict is ahead of the one that is due.
    pub fn lead(&self, verdict: usize) -> u32 {
        self.turns[verdict] - self.turns[self.due()]
    }

    pub fn take_turn(&mut self, verdict: usize) {
        self.turns[verdict] += 1;
    }

    /// Forgets most of an imbalance, so that each input of many cases is balanced in itself.
    pub fn start_test(&mut self) {
        self.turns = (0..self.turns.len()).map(|verdict| self.lead(verdict).min(LONGEST_LEAD)).collect();
    }
}
