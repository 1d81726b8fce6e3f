//! Hopcroft's minimisation ("An n log n algorithm for minimizing states in a finite automaton", 1971).
//!
//! Read one digit at a time, an automaton is an ordinary one over a tiny alphabet, which is where this method is best.

use grundy_core::{Budget, Result};

use crate::automaton::{Diagram, NO_NODE};

/// An automaton under construction. Node 0 is the start, and all nodes can be reached from it.
pub(crate) struct Draft {
    radix: usize,
    layers: usize,
    /// The successors of the nodes, in the order of the nodes.
    pub next: Vec<u32>,
    /// For each node its layer, or `layers` if it is an accepting state.
    class: Vec<u8>,
}

impl Draft {
    pub fn new(radix: usize, layers: usize) -> Draft {
        Draft { radix, layers, next: Vec::new(), class: Vec::new() }
    }

    pub fn add_node(&mut self, layer: usize, accepting: bool) -> u32 {
        self.class.push(if accepting { self.layers } else { layer } as u8);
        self.class.len() as u32 - 1
    }

    pub fn nodes(&self) -> usize {
        self.class.len()
    }

    pub fn layer(&self, node: u32) -> usize {
        let class = usize::from(self.class[node as usize]);
        if class == self.layers { 0 } else { class }
    }

    fn is_accepting(&self, node: u32) -> bool {
        usize::from(self.class[node as usize]) == self.layers
    }

    fn successors(&self, node: u32) -> &[u32] {
        &self.next[node as usize * self.radix..][..self.radix]
    }
}

/// Many short lists of nodes, stored end to end.
pub(crate) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    pub fn new() -> Lists {
        Lists { starts: vec![0], items: Vec::new() }
    }

    /// For each node and digit, at `node * radix + digit`, the nodes that step there on that digit.
    pub fn predecessors(next: &[u32], radix: usize) -> Lists {
        let mut starts = vec![0u32; next.len() + 1];
        for row in next.chunks_exact(radix) {
            for (digit, &target) in row.iter().enumerate() {
                starts[target as usize * radix + digit] += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![0; next.len()];
        for (node, row) in next.chunks_exact(radix).enumerate() {
            for (digit, &target) in row.iter().enumerate() {
                let start = &mut starts[target as usize * radix + digit];
                *start -= 1;
                items[*start as usize] = node as u32;
            }
        }
        Lists { starts, items }
    }

    pub fn push(&mut self, list: &[u32]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len() as u32);
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u32] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn total_len(&self) -> usize {
        self.items.len()
    }
}

/// A stretch of [`Partition::nodes`], whose marked nodes come first.
#[derive(Clone, Copy)]
struct Block {
    start: u32,
    unmarked: u32,
    end: u32,
}

#[derive(Clone, Copy, Default)]
struct Place {
    block: u32,
    index: u32,
}

struct Partition {
    nodes: Vec<u32>,
    places: Vec<Place>,
    blocks: Vec<Block>,
    touched: Vec<u32>,
}

impl Partition {
    fn by_class(draft: &Draft) -> Partition {
        let mut sizes = vec![0; draft.layers + 1];
        draft.class.iter().for_each(|&class| sizes[usize::from(class)] += 1);
        let (mut blocks, mut block_of_class, mut start) = (Vec::new(), Vec::new(), 0);
        for size in sizes {
            block_of_class.push(blocks.len());
            blocks.extend((size > 0).then_some(Block { start, unmarked: start, end: start }));
            start += size;
        }
        let (mut nodes, mut places) = (vec![0; draft.nodes()], Vec::with_capacity(draft.nodes()));
        for (node, &class) in draft.class.iter().enumerate() {
            let block = block_of_class[usize::from(class)];
            places.push(Place { block: block as u32, index: blocks[block].end });
            nodes[blocks[block].end as usize] = node as u32;
            blocks[block].end += 1;
        }
        Partition { nodes, places, blocks, touched: Vec::new() }
    }

    fn members(&self, block: u32) -> &[u32] {
        let block = self.blocks[block as usize];
        &self.nodes[block.start as usize..block.end as usize]
    }

    /// Marks a node that is not marked yet.
    #[inline]
    fn mark(&mut self, node: u32) {
        let place = self.places[node as usize];
        let block = &mut self.blocks[place.block as usize];
        if block.end - block.start == 1 {
            return;
        }
        if block.unmarked == block.start {
            self.touched.push(place.block);
        }
        let displaced = std::mem::replace(&mut self.nodes[block.unmarked as usize], node);
        self.nodes[place.index as usize] = displaced;
        self.places[displaced as usize].index = place.index;
        self.places[node as usize].index = block.unmarked;
        block.unmarked += 1;
    }

    /// Parts marked nodes from unmarked ones. The smaller half of each block becomes a new block in `waiting`.
    fn split(&mut self, waiting: &mut Vec<u32>) {
        while let Some(touched) = self.touched.pop() {
            let Block { start, unmarked, end } = self.blocks[touched as usize];
            let (marked, rest) =
                (Block { start, unmarked: start, end: unmarked }, Block { start: unmarked, unmarked, end });
            let (small, large) = if unmarked - start <= end - unmarked { (marked, rest) } else { (rest, marked) };
            self.blocks[touched as usize] = large;
            if small.start < small.end {
                let block = self.blocks.len() as u32;
                for &node in &self.nodes[small.start as usize..small.end as usize] {
                    self.places[node as usize].block = block;
                }
                self.blocks.push(small);
                waiting.push(block);
            }
        }
    }
}

/// The minimal diagram with the draft's language, in O(n log n) for n transitions.
pub(crate) fn minimise(draft: &Draft, budget: &Budget) -> Result<Diagram> {
    budget.reserve(8 * draft.next.len() + 28 * draft.nodes())?;
    let mut meter = budget.meter();
    let predecessors = Lists::predecessors(&draft.next, draft.radix);
    let mut partition = Partition::by_class(draft);
    // Whole layers split nothing, so the accepting states are the only first splitter.
    let accepting = (0..draft.nodes() as u32).find(|&node| draft.is_accepting(node));
    let mut waiting: Vec<u32> = accepting.map(|node| partition.places[node as usize].block).into_iter().collect();
    let mut splitter = Vec::new();
    while let Some(block) = waiting.pop() {
        splitter.clear();
        splitter.extend_from_slice(partition.members(block));
        for digit in 0..draft.radix {
            for &node in &splitter {
                predecessors.get(node as usize * draft.radix + digit).iter().for_each(|&source| partition.mark(source));
            }
            partition.split(&mut waiting);
        }
        meter.add((splitter.len() * draft.radix) as u64)?;
    }
    budget.spend(draft.nodes() as u64)?;
    Ok(quotient(draft, &partition))
}

/// One node for each block, numbered by layer and within it breadth first.
fn quotient(draft: &Draft, partition: &Partition) -> Diagram {
    let block = |node: u32| partition.places[node as usize].block as usize;
    let mut number = vec![NO_NODE; partition.blocks.len()];
    let mut layer_starts = vec![0u32; draft.layers + 1];
    let mut found = vec![0];
    (number[block(0)], layer_starts[1]) = (0, 1);
    for index in 0..partition.blocks.len() {
        for &node in draft.successors(found[index]) {
            if number[block(node)] == NO_NODE {
                let size = &mut layer_starts[draft.layer(node) + 1];
                number[block(node)] = *size;
                *size += 1;
                found.push(node);
            }
        }
    }
    (0..draft.layers).for_each(|layer| layer_starts[layer + 1] += layer_starts[layer]);
    found.iter().for_each(|&node| number[block(node)] += layer_starts[draft.layer(node)]);
    let mut next = vec![0; found.len() * draft.radix];
    let mut accepting = vec![false; layer_starts[1] as usize];
    for &node in &found {
        let new = number[block(node)] as usize;
        for (slot, &target) in next[new * draft.radix..].iter_mut().zip(draft.successors(node)) {
            *slot = number[block(target)];
        }
        if draft.is_accepting(node) {
            accepting[new] = true;
        }
    }
    let sinks = vec![[NO_NODE; 2]; draft.layers];
    with_sinks(Diagram { radix: draft.radix, next, layer_starts, accepting, sinks })
}

/// In a minimal diagram, a sink is a state that every letter leads back to by the same nodes.
fn with_sinks(mut diagram: Diagram) -> Diagram {
    for state in diagram.layer(0) {
        let only_successor = |node: u32| {
            let successors = diagram.successors(node);
            successors.iter().all(|&other| other == successors[0]).then_some(successors[0])
        };
        if (0..diagram.layers()).try_fold(state, |node, _| only_successor(node)) == Some(state) {
            let mut node = state;
            for layer in 0..diagram.layers() {
                diagram.sinks[layer][usize::from(diagram.accepting[state as usize])] = node;
                node = diagram.next(node, 0);
            }
        }
    }
    diagram
}
