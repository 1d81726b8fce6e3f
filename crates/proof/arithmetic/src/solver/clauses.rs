//! Clauses, the literals that they force, and what is learnt from a conflict.
//!
//! Source: Eén and Sörensson, "An extensible SAT-solver", 2003.

use std::collections::BinaryHeap;

/// Twice the number of a proposition, plus 1 for its denial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal(u32);

impl Literal {
    pub fn new(proposition: usize, holds: bool) -> Literal {
        Literal(2 * proposition as u32 + u32::from(!holds))
    }

    pub fn proposition(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

#[derive(Clone, Default)]
struct Proposition {
    truth: Option<bool>,
    last_truth: bool,
    level: usize,
    /// The clause that forced it.
    reason: Option<usize>,
    /// It rises with each conflict that it has a part in, and later ones count for more.
    activity: u64,
}

#[derive(Default)]
pub(super) struct Clauses {
    propositions: Vec<Proposition>,
    /// The first two literals of each are watched.
    all: Vec<Vec<Literal>>,
    watchers: Vec<Vec<usize>>,
    pub trail: Vec<Literal>,
    /// Where each decision stands in the trail.
    decisions: Vec<usize>,
    propagated: usize,
    /// It holds every proposition that has no truth, by its activity.
    open: BinaryHeap<(u64, usize)>,
    conflicts: u64,
    pub is_refuted: bool,
    pub steps: u64,
}

impl Clauses {
    pub fn proposition(&mut self) -> usize {
        self.open.push((0, self.propositions.len()));
        self.propositions.push(Proposition::default());
        self.watchers.extend([Vec::new(), Vec::new()]);
        self.propositions.len() - 1
    }

    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    pub fn truth(&self, literal: Literal) -> Option<bool> {
        self.propositions[literal.proposition()].truth.map(|truth| truth == literal.is_positive())
    }

    /// Adds a clause before any decision.
    pub fn add(&mut self, mut clause: Vec<Literal>) {
        assert_eq!(self.level(), 0, "no decision stands");
        clause.sort_unstable();
        clause.dedup();
        clause.retain(|&literal| self.truth(literal) != Some(false));
        match clause[..] {
            _ if clause.iter().any(|&literal| self.truth(literal).is_some()) => {}
            [] => self.is_refuted = true,
            [only] => self.assign(only, None),
            _ => drop(self.watch(clause)),
        }
    }

    fn watch(&mut self, clause: Vec<Literal>) -> usize {
        clause[..2].iter().for_each(|literal| self.watchers[literal.0 as usize].push(self.all.len()));
        self.all.push(clause);
        self.all.len() - 1
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        let (level, own) = (self.level(), &mut self.propositions[literal.proposition()]);
        (own.truth, own.last_truth, own.level, own.reason) =
            (Some(literal.is_positive()), literal.is_positive(), level, reason);
        self.trail.push(literal);
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.trail.len());
        self.assign(literal, None);
    }

    /// The most active proposition that has no truth, as it last stood.
    pub fn next_open(&mut self) -> Option<Literal> {
        let next = std::iter::from_fn(|| self.open.pop()).find(|&(_, it)| self.propositions[it].truth.is_none())?.1;
        Some(Literal::new(next, self.propositions[next].last_truth))
    }

    pub fn back_to(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        self.steps += 4 * (self.trail.len() - length) as u64;
        for literal in self.trail.drain(length..) {
            let own = &mut self.propositions[literal.proposition()];
            own.truth = None;
            self.open.push((own.activity, literal.proposition()));
        }
        self.decisions.truncate(level);
        self.propagated = self.propagated.min(length);
    }

    /// Assigns what the clauses force, and gives one that is broken, if any is.
    pub fn propagate(&mut self) -> Option<Vec<Literal>> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let (mut watchers, mut broken) = (std::mem::take(&mut self.watchers[(!literal).0 as usize]), None);
            self.steps += 4 + watchers.len() as u64;
            watchers.retain(|&index| {
                if broken.is_some() {
                    return true;
                }
                if self.all[index][0] == !literal {
                    self.all[index].swap(0, 1);
                }
                let first = self.all[index][0];
                if self.truth(first) == Some(true) {
                    return true;
                }
                let other = (2..self.all[index].len()).find(|&at| self.truth(self.all[index][at]) != Some(false));
                match (other, self.truth(first)) {
                    (Some(at), _) => {
                        self.all[index].swap(1, at);
                        self.watchers[self.all[index][1].0 as usize].push(index);
                    }
                    (None, None) => self.assign(first, Some(index)),
                    (None, _) => broken = Some(self.all[index].clone()),
                }
                other.is_none()
            });
            self.watchers[(!literal).0 as usize] = watchers;
            if broken.is_some() {
                return broken;
            }
        }
        None
    }

    /// Learns from a clause all of whose literals are false, and takes back the decisions that it rules out.
    pub fn learn(&mut self, broken: Vec<Literal>) {
        let level_of = |this: &Clauses, literal: Literal| this.propositions[literal.proposition()].level;
        let level = broken.iter().map(|&literal| level_of(self, literal)).max().unwrap_or(0);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        self.back_to(level);
        self.conflicts += 1;
        let (mut is_seen, mut learnt, mut unresolved) = (vec![false; self.propositions.len()], Vec::new(), 0);
        let (mut clause, mut at) = (broken, self.trail.len());
        let last = loop {
            self.steps += 4 + 2 * clause.len() as u64;
            for literal in clause {
                let own = &mut self.propositions[literal.proposition()];
                if own.level > 0 && !std::mem::replace(&mut is_seen[literal.proposition()], true) {
                    own.activity = (own.activity + 64 * self.conflicts) / 2;
                    if own.level == level { unresolved += 1 } else { learnt.push(literal) }
                }
            }
            at = self.trail[..at].iter().rposition(|it| is_seen[it.proposition()]).expect("one is unresolved");
            unresolved -= 1;
            match self.propositions[self.trail[at].proposition()].reason.filter(|_| unresolved > 0) {
                Some(reason) => clause = self.all[reason].clone(),
                None => break !self.trail[at],
            }
        };
        learnt.sort_by_key(|&literal| std::cmp::Reverse(level_of(self, literal)));
        self.back_to(learnt.first().map_or(0, |&literal| level_of(self, literal)));
        learnt.insert(0, last);
        let reason = (learnt.len() > 1).then(|| self.watch(learnt));
        self.assign(last, reason);
    }
}
