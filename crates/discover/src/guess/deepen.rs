//! Carries a table on to sizes of a hundred digits, for the learner to see states that no plain table reaches.
//!
//! The table is a trie whose equal subtrees are shared. Under [`LocalRules`], the level below a subtree depends only on
//! that subtree, the state of the guards and the values at its two edges, so it is worked out once for each of those.
//! This is the memoisation of Gosper's Hashlife. Where the values have an automaton, each level costs about its states.

use grundy_automata::Numeration;
use grundy_core::{Budget, Error, Int, Meter, Result};
use grundy_kernel::{Body, Law, Shape, Subject};
use grundy_rules::Rules;
use rustc_hash::FxHashMap;

use super::learn;
use super::local::{LocalRules, Reach, Surroundings};
use super::trie::{Node, Trie};
use crate::table::Table;

/// A guess must predict this many levels.
const TESTED_LEVELS: usize = 4;

/// The most levels for the pattern itself, and for the sizes that the rules mention.
const PATTERN_LEVELS: usize = 80;
const MENTIONED_LEVELS: usize = 160;

/// A trie of more subtrees than this shows no automaton that could be proved.
const MAX_SUBTREES: usize = 1 << 21;

/// A table that grows by a digit at a time.
pub(crate) struct DeepTable {
    subject: Subject,
    shape: Shape,
    trie: Trie,
    rules: LocalRules,
    reach: Reach,
    /// No guess is made from fewer levels, or it would miss a size that the rules mention.
    least_height: usize,
    edges: Vec<Box<[u32]>>,
    edge_numbers: FxHashMap<Box<[u32]>, Edge>,
    deepened: FxHashMap<Place, (Node, Edge)>,
    first_leaves: FxHashMap<Node, u32>,
}

/// The number of a list of the values to the left of a subtree: those of its last level, then those of the new one.
type Edge = u32;

/// All that the level below a subtree depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    node: Node,
    guards: u32,
    left: Edge,
    /// The value to the right of its last level, or 0 if no move reads it.
    right: u32,
}

impl DeepTable {
    /// The table of a subject that is one part with one field and leads to no other. Out of reach unless its rules are
    /// local in this base, from the end of the table on.
    pub fn new(
        rules: &Rules,
        subject: &Subject,
        table: &Table,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<DeepTable> {
        let shape = Shape { numeration, fields: 1, reads_value: false };
        let trie = learn::trie_of(table, shape, &mut budget.meter())?.filter(|trie| trie.height > 1);
        let trie = trie.ok_or_else(|| Error::out_of_reach("the table is too short"))?;
        let start = Int::from(shape.radix()).pow(trie.height);
        let local = LocalRules::of(rules, subject, numeration, &start, |size| label(&trie, shape, size), budget)?;
        let least_height =
            (2 * numeration.digits_within(&rules.mentions().largest, budget)?.len()).min(MENTIONED_LEVELS);
        let (edges, edge_numbers, deepened, first_leaves) = Default::default();
        Ok(DeepTable {
            subject: subject.clone(),
            shape,
            trie,
            reach: local.reach(),
            rules: local,
            least_height,
            edges,
            edge_numbers,
            deepened,
            first_leaves,
        })
    }

    /// Adds levels until an automaton has predicted several. It keeps its work when the budget stops it.
    pub fn next_guess(&mut self, budget: &Budget) -> Result<Law> {
        let meter = &mut budget.meter();
        while self.trie.height < self.least_height + PATTERN_LEVELS {
            let seen = self.trie.root;
            (0..TESTED_LEVELS).try_for_each(|_| self.add_level(meter))?;
            if self.trie.height > self.least_height
                && let Some(automaton) = learn::from_top_of(&mut self.trie, seen, self.shape, meter)?
            {
                return Law::new(self.subject.clone(), Body::Automaton(automaton));
            }
        }
        Err(no_automaton())
    }

    fn add_level(&mut self, meter: &mut Meter) -> Result<()> {
        let (root, radix) = (self.trie.root, self.shape.radix());
        let values_before = |digits: usize, count: usize| {
            let (end, trie, shape) = (Int::from(radix).pow(digits), &self.trie, self.shape);
            (1..=count).rev().map(move |distance| label(trie, shape, &(&end - distance)))
        };
        let last = values_before(self.trie.height - 1, self.reach.before_quotient);
        let left: Vec<u32> = last.chain(values_before(self.trie.height, self.reach.before)).collect();
        let place = Place { node: root, guards: 0, left: self.edge(&left), right: 0 };
        // The value to the right of the last level is the first of the new one, which a first pass finds.
        let (first_pass, _) = self.deepen_children(place, 1, meter)?;
        let right = self.first_leaf(first_pass[0]);
        let (children, _) = self.deepen_children(Place { right, ..place }, 1, meter)?;
        self.trie.raise(&children);
        Ok(())
    }

    /// The subtree with one more level, and the edge to its right. It recurses as deep as the trie is high.
    fn deepen(&mut self, place: Place, meter: &mut Meter) -> Result<(Node, Edge)> {
        meter.add(8)?;
        if let Some(&known) = self.deepened.get(&place) {
            return Ok(known);
        }
        if self.deepened.len() > MAX_SUBTREES {
            return Err(no_automaton());
        }
        meter.add(32)?;
        let (children, edge) = match self.trie.child(place.node, 0) {
            Some(_) => self.deepen_children(place, 0, meter)?,
            None => self.leaves_below(place),
        };
        let node = self.trie.node(self.trie.label(place.node), &children);
        self.deepened.insert(place, (node, edge));
        Ok((node, edge))
    }

    fn deepen_children(&mut self, place: Place, first_digit: usize, meter: &mut Meter) -> Result<(Vec<Node>, Edge)> {
        let (mut children, mut left) = (Vec::with_capacity(self.shape.radix()), place.left);
        for digit in first_digit..self.shape.radix() {
            let child = |digit| self.trie.child(place.node, digit).expect("a node above the leaves has children");
            let (node, sibling) = (child(digit), (digit + 1 < self.shape.radix()).then(|| child(digit + 1)));
            let right = sibling.map_or(place.right, |sibling| self.first_leaf(sibling));
            let guards = self.rules.guards.next(place.guards as usize, digit) as u32;
            let (deeper, edge) = self.deepen(Place { node, guards, left, right }, meter)?;
            children.push(deeper);
            left = edge;
        }
        Ok((children, left))
    }

    fn leaves_below(&mut self, place: Place) -> (Vec<Node>, Edge) {
        let (quotients, before) = self.edges[place.left as usize].split_at(self.reach.before_quotient);
        let (quotients, mut values) = ([quotients, &[self.trie.label(place.node)]].concat(), before.to_vec());
        let mut leaves = Vec::with_capacity(self.shape.radix());
        for digit in 0..self.shape.radix() {
            let around = Surroundings { before: &values, quotients: &quotients, after_quotient: place.right };
            let entry = self.rules.entry(self.rules.guards.next(place.guards as usize, digit), &around);
            values.push(entry);
            leaves.push(self.trie.node(entry, &[]));
        }
        (leaves, self.edge(&[&quotients[1..], &values[self.shape.radix()..]].concat()))
    }

    /// The first value of a subtree's last level, or 0 if no move would read it.
    fn first_leaf(&mut self, node: Node) -> u32 {
        if !self.reach.after_quotient {
            return 0;
        }
        let leaf = || std::iter::successors(Some(node), |&node| self.trie.child(node, 0)).last().unwrap_or(node);
        *self.first_leaves.entry(node).or_insert_with(|| self.trie.label(leaf()))
    }

    fn edge(&mut self, values: &[u32]) -> Edge {
        self.edge_numbers.get(values).copied().unwrap_or_else(|| {
            self.edge_numbers.insert(values.into(), self.edges.len() as Edge);
            self.edges.push(values.into());
            self.edges.len() as Edge - 1
        })
    }
}

fn no_automaton() -> Error {
    Error::out_of_reach("no automaton fits the table")
}

/// The entry of a size that the trie holds.
fn label(trie: &Trie, shape: Shape, size: &Int) -> u32 {
    let descend = |node, &digit: &u8| trie.child(node, digit.into()).expect("the trie holds the size");
    trie.label(shape.numeration.digits(size).iter().rfold(trie.root, descend))
}

#[cfg(test)]
mod tests {
    use grundy_kernel::About;
    use grundy_solve::Exact;

    use super::*;

    #[test]
    fn added_levels_are_those_of_a_longer_table() {
        let games = [
            (2, "h(n) -> h(n - s) for s in [3, 8] if (n + s) % 3 != 0; h(n) -> h(n / 2 - 2) if n != 1500"),
            (2, "h(n) -> h(n / 2) + h(n - n / 2) if n > 1; h(n) -> h(3) + h(n - 5) if n & 12 != 0; h(n) -> h(n - 2)"),
            (2, "position h(n) if n % 7 != 3; h(n) -> h(n - 2); h(n) -> if n % 3 == 0 then h(n - 1) else h(n / 2)"),
            (2, "misere; h(n) -> h(n - 3); h(n) -> h(n / 2) if n % 5 == 1; h(n) -> nothing if n % 9 == 4"),
            (3, "h(n) -> h(n - 2); h(n) -> h((n + 2) / 3) if n > 1; h(n) -> 2 * h(n - 1) if n % 4 == 0"),
        ];
        let budget = Budget::unlimited();
        for (base, text) in games {
            let rules = Rules::from_text(text).unwrap();
            let about = if rules.impartial().is_none() { About::Outcome } else { About::Value };
            let subject = Subject::new(&rules, 0, about).unwrap();
            let table = |side| Table::work_out(&rules, &mut Exact::new(&rules), &subject, side, &budget).unwrap();
            let mut deep = DeepTable::new(&rules, &subject, &table(256), Numeration::Base(base), &budget).unwrap();
            (0..5).for_each(|_| deep.add_level(&mut budget.meter()).unwrap());
            let entries: Vec<u32> = (0..8192).map(|size| label(&deep.trie, deep.shape, &size.into())).collect();
            assert!(entries == table(8192).values, "{text}");
        }
    }
}
