//! Quantifiers and reversal, both by the subset construction.

use grundy_core::{Meter, Result};
use hashbrown::HashTable;

use crate::automaton::{Diagram, NO_NODE};
use crate::minimise::{Draft, Lists, minimise};
use crate::{Algebra, Automaton, Order, Track};

/// The most nodes that all subsets together may hold: a gigabyte of them.
const MAX_MEMBERS: usize = 1 << 28;

/// A set of nodes that is cheap to fill, test and empty.
pub(crate) struct NodeSet {
    pub members: Vec<u32>,
    stamps: Vec<u32>,
    stamp: u32,
}

impl NodeSet {
    pub fn new(nodes: usize) -> NodeSet {
        NodeSet { members: Vec::new(), stamps: vec![0; nodes], stamp: 1 }
    }

    /// A set with these members, among the nodes below `nodes`.
    pub fn of(nodes: usize, members: impl IntoIterator<Item = u32>) -> NodeSet {
        let mut set = NodeSet::new(nodes);
        members.into_iter().for_each(|node| set.insert(node));
        set
    }

    pub fn clear(&mut self) {
        self.members.clear();
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
    }

    #[inline]
    pub fn insert(&mut self, node: u32) {
        if std::mem::replace(&mut self.stamps[node as usize], self.stamp) != self.stamp {
            self.members.push(node);
        }
    }

    #[inline]
    pub fn contains(&self, node: u32) -> bool {
        self.stamps.get(node as usize) == Some(&self.stamp)
    }

    /// Adds all that can be reached from the members.
    fn close<'a, I: IntoIterator<Item = &'a u32>>(&mut self, successors: impl Fn(u32) -> I) {
        let mut done = 0;
        while let Some(&node) = self.members.get(done) {
            successors(node).into_iter().for_each(|&next| self.insert(next));
            done += 1;
        }
    }

    /// A hash that does not depend on the order of the members.
    fn hash(&self, seed: u64) -> u64 {
        let mix = |node: u64| {
            let spread = (node + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
        };
        let sum = self.members.iter().fold(mix(seed << 32), |sum, &node| sum.wrapping_add(mix(node.into())));
        sum ^ sum >> 32
    }
}

/// A nondeterministic automaton whose nodes are some of those of a diagram.
struct Nfa {
    nodes: usize,
    /// The successors of `node` on `digit` are the list `node * radix + digit`.
    next: Lists,
    starts: Vec<u32>,
    accepting: NodeSet,
    /// For each layer, a node that accepts whatever follows, or [`NO_NODE`].
    full: Vec<u32>,
}

impl Nfa {
    /// Reads the words of `diagram` backwards.
    fn reversal(diagram: &Diagram) -> Nfa {
        let nodes = diagram.next.len() / diagram.radix;
        Nfa {
            nodes,
            next: Lists::predecessors(&diagram.next, diagram.radix),
            starts: diagram.accepting_states().collect(),
            accepting: NodeSet::of(nodes, [0]),
            full: vec![NO_NODE; diagram.layers()],
        }
    }

    /// Reads the `kept` layers of `diagram`, ascending and not empty, and guesses the digits of the others.
    fn projection(diagram: &Diagram, kept: &[usize], meter: &mut Meter) -> Result<Nfa> {
        let nodes = diagram.next.len() / diagram.radix;
        // A new layer reads a run of old ones: the kept layer, those dropped after it, and at the start those before.
        let mut bounds = kept.to_vec();
        bounds[0] = 0;
        bounds.push(diagram.layers());
        let (mut next, mut current, mut following) = (Lists::new(), NodeSet::new(nodes), NodeSet::new(nodes));
        for first in 0..diagram.layers() {
            let run = bounds.iter().position(|&bound| bound == first);
            for (node, digit) in diagram.layer(first).flat_map(|node| (0..diagram.radix).map(move |d| (node, d))) {
                current.clear();
                if let Some(run) = run {
                    current.insert(node);
                    for layer in first..bounds[run + 1] {
                        let digits = if layer == kept[run] { digit..digit + 1 } else { 0..diagram.radix };
                        let dead = diagram.dead(layer + 1);
                        following.clear();
                        for &node in &current.members {
                            let live = diagram.successors(node)[digits.clone()].iter().filter(|&&next| next != dead);
                            live.for_each(|&next| following.insert(next));
                        }
                        meter.add(current.members.len() as u64)?;
                        std::mem::swap(&mut current, &mut following);
                    }
                }
                next.push(&current.members);
            }
        }
        let accepting = NodeSet::of(nodes, diagram.accepting_states());
        let full = bounds[..kept.len()].iter().map(|&layer| diagram.sinks[layer][1]).collect();
        Ok(Nfa { nodes, next, starts: vec![0], accepting, full })
    }

    /// Lets a guessed number be longer than the kept ones, which then read zeros in its extra places.
    fn allow_longer_guesses(&mut self, diagram: &Diagram, order: Order) {
        let zero_successors = |node: u32| self.next.get(node as usize * diagram.radix);
        match order {
            Order::Msd => {
                let mut reached = NodeSet::of(self.nodes, [0]);
                reached.close(zero_successors);
                self.starts = reached.members.into_iter().filter(|node| diagram.layer(0).contains(node)).collect();
            }
            Order::Lsd => {
                let mut sources = vec![Vec::new(); self.nodes];
                for node in 0..self.nodes as u32 {
                    zero_successors(node).iter().for_each(|&next| sources[next as usize].push(node));
                }
                self.accepting.close(|node| &sources[node as usize]);
            }
        }
    }
}

impl Algebra {
    /// Where some numbers on `tracks` make the relation hold. Tracks that it does not read are ignored.
    ///
    /// # Complexity
    /// Exponential in the number of nodes at worst.
    pub fn exists(&self, automaton: &Automaton, tracks: &[Track]) -> Result<Automaton> {
        self.assert_owns(automaton);
        let remaining: Vec<Track> = automaton.tracks.iter().copied().filter(|track| !tracks.contains(track)).collect();
        if remaining.len() == automaton.tracks.len() {
            return Ok(automaton.clone());
        }
        if remaining.is_empty() {
            return Ok(self.constant(!automaton.is_empty()));
        }
        let layer_tracks = self.order.by_layer(automaton.tracks.iter().copied());
        let kept: Vec<usize> =
            (0..layer_tracks.len()).filter(|&layer| !tracks.contains(&layer_tracks[layer])).collect();
        let mut nfa = Nfa::projection(&automaton.diagram, &kept, &mut self.budget.meter())?;
        nfa.allow_longer_guesses(&automaton.diagram, self.order);
        self.determinise(remaining, &nfa)
    }

    /// The same relation in this algebra's digit order. Reversal is exponential in the number of nodes at worst.
    ///
    /// # Panics
    /// If the automaton has another numeration.
    pub fn adopt(&self, automaton: &Automaton) -> Result<Automaton> {
        assert_eq!(automaton.numeration, self.numeration, "mixed numerations");
        if automaton.order == self.order || automaton.tracks.is_empty() {
            return Ok(Automaton { order: self.order, ..automaton.clone() });
        }
        self.determinise(automaton.tracks.clone(), &Nfa::reversal(&automaton.diagram))
    }

    fn determinise(&self, tracks: Vec<Track>, nfa: &Nfa) -> Result<Automaton> {
        let radix = self.numeration.radix();
        let (mut draft, mut meter) = (self.draft(tracks.len())?, self.budget.meter());
        let (mut subsets, mut known) = (Lists::new(), HashTable::<(u64, u32)>::new());
        let mut set = NodeSet::of(nfa.nodes, nfa.starts.iter().copied());
        let mut intern = |set: &mut NodeSet, layer: usize, subsets: &mut Lists, draft: &mut Draft| {
            if set.contains(nfa.full[layer]) {
                set.clear();
                set.insert(nfa.full[layer]);
            }
            let hash = set.hash(layer as u64);
            let same = |&(other_hash, node): &(u64, u32)| {
                other_hash == hash && draft.layer(node) == layer && {
                    let members = subsets.get(node as usize);
                    members.len() == set.members.len() && members.iter().all(|&member| set.contains(member))
                }
            };
            if let Some(&(_, node)) = known.find(hash, same) {
                return node;
            }
            let node = draft.add_node(layer, layer == 0 && set.members.iter().any(|&m| nfa.accepting.contains(m)));
            subsets.push(&set.members);
            known.insert_unique(hash, (hash, node), |entry| entry.0);
            node
        };
        intern(&mut set, 0, &mut subsets, &mut draft);
        let mut node = 0;
        while node < draft.nodes() {
            let next_layer = (draft.layer(node as u32) + 1) % tracks.len();
            for digit in 0..radix {
                set.clear();
                for &member in subsets.get(node) {
                    nfa.next.get(member as usize * radix + digit).iter().for_each(|&next| set.insert(next));
                }
                meter.add(3 + set.members.len() as u64)?;
                let successor = intern(&mut set, next_layer, &mut subsets, &mut draft);
                draft.next.push(successor);
            }
            self.check_size(if subsets.total_len() > MAX_MEMBERS { usize::MAX } else { draft.nodes() })?;
            node += 1;
        }
        drop(subsets);
        Ok(self.wrap(tracks, minimise(&draft, &self.budget)?))
    }
}
