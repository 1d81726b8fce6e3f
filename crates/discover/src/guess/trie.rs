//! All digit words up to a length, each with a label, as a tree whose equal subtrees are shared.

use std::hash::BuildHasher;

use grundy_core::{Meter, Result};
use grundy_kernel::OutputAutomaton;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A subtree. Two are the same node exactly when they have the same height and the same labels.
pub(super) type Node = u32;

/// The child of a leaf.
const NO_NODE: Node = Node::MAX;

/// A word, read as a number whose digits are letters, and its label. Leading zeros do not change a word.
pub(super) type Word = (u64, u32);

pub(super) struct Trie {
    pub letters: usize,
    /// For each node, its label and then its children.
    rows: Vec<u32>,
    index: HashTable<Node>,
    /// For each node, the same tree without its last level, once that has been asked for.
    pruned: Vec<Node>,
    pub root: Node,
    pub height: usize,
}

impl Trie {
    fn empty(letters: usize, height: usize) -> Trie {
        Trie { letters, rows: Vec::new(), index: HashTable::new(), pruned: Vec::new(), root: NO_NODE, height }
    }

    /// The words of at most `height` letters. Those missing from `words`, which ascend, have the label `blank`.
    pub fn of_words(letters: usize, height: usize, words: &[Word], blank: u32, meter: &mut Meter) -> Result<Trie> {
        let mut trie = Trie::empty(letters, height);
        let radix = letters as u64;
        let mut row = vec![NO_NODE; letters + 1];
        let mut below: Vec<(u64, Node)> = Vec::new();
        for length in (0..=height).rev() {
            let blank_child = trie.root;
            let count = words.partition_point(|word| word.0 < radix.pow(length as u32));
            let (mut labelled, mut children) = (words[..count].iter().peekable(), below.iter().peekable());
            let mut level = Vec::with_capacity(count);
            loop {
                let next = [labelled.peek().map(|word| word.0), children.peek().map(|child| child.0 / radix)];
                let Some(word) = next.into_iter().flatten().min() else { break };
                meter.add(1 + radix / 4)?;
                row[0] = labelled.next_if(|next| next.0 == word).map_or(blank, |next| next.1);
                row[1..].fill(blank_child);
                while let Some(&(longer, child)) = children.next_if(|child| child.0 < (word + 1) * radix) {
                    row[1 + (longer - word * radix) as usize] = child;
                }
                level.push((word, trie.intern(&row)));
            }
            row[0] = blank;
            row[1..].fill(blank_child);
            trie.root = trie.intern(&row);
            below = level;
        }
        trie.root = below.first().map_or(trie.root, |top| top.1);
        Ok(trie)
    }

    /// The words of at most `height` letters, labelled with the automaton's outputs.
    pub fn of_automaton(automaton: &OutputAutomaton, height: usize, meter: &mut Meter) -> Result<Trie> {
        let mut trie = Trie::empty(automaton.letters(), height);
        let mut nodes = vec![NO_NODE; automaton.states()];
        for _ in 0..=height {
            meter.add(4 * (automaton.states() * automaton.letters()) as u64)?;
            let node_of = |state: usize| {
                let children = (0..automaton.letters()).map(|letter| nodes[automaton.next(state, letter)]);
                trie.intern(&[automaton.output(state)].into_iter().chain(children).collect::<Vec<_>>())
            };
            nodes = (0..automaton.states()).map(node_of).collect();
        }
        trie.root = nodes[0];
        Ok(trie)
    }

    pub fn label(&self, node: Node) -> u32 {
        self.row(node)[0]
    }

    /// The subtree after a letter, unless this is a leaf.
    pub fn child(&self, node: Node, letter: usize) -> Option<Node> {
        Some(self.row(node)[1 + letter]).filter(|&child| child != NO_NODE)
    }

    /// The same tree without its last level, unless this is a leaf. It recurses as deep as the tree is high.
    pub fn prune(&mut self, node: Node) -> Option<Node> {
        self.child(node, 0)?;
        if self.pruned[node as usize] == NO_NODE {
            let mut row = self.row(node).to_vec();
            for child in &mut row[1..] {
                *child = self.prune(*child).unwrap_or(NO_NODE);
            }
            self.pruned[node as usize] = self.intern(&row);
        }
        Some(self.pruned[node as usize])
    }

    /// The subtree with this label and these children, of which a leaf has none.
    pub fn node(&mut self, label: u32, children: &[Node]) -> Node {
        let mut row = vec![NO_NODE; self.letters + 1];
        row[0] = label;
        row[1..=children.len()].copy_from_slice(children);
        self.intern(&row)
    }

    /// Adds a level, given the subtrees after each first letter but 0.
    pub fn raise(&mut self, subtrees: &[Node]) {
        self.root = self.node(self.label(self.root), &[&[self.root], subtrees].concat());
        self.height += 1;
    }

    fn row(&self, node: Node) -> &[u32] {
        &self.rows[node as usize * (self.letters + 1)..][..self.letters + 1]
    }

    fn intern(&mut self, row: &[u32]) -> Node {
        let Trie { rows, index, pruned, .. } = self;
        let row_of = |node: &Node| &rows[*node as usize * row.len()..][..row.len()];
        let hash = FxBuildHasher.hash_one(row);
        if let Some(&node) = index.find(hash, |node| row_of(node) == row) {
            return node;
        }
        let node = pruned.len() as Node;
        index.insert_unique(hash, node, |node| FxBuildHasher.hash_one(row_of(node)));
        rows.extend_from_slice(row);
        pruned.push(NO_NODE);
        node
    }
}
