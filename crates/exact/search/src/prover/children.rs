//! The options of the positions on a line, and the order in which to try them.

use std::hash::Hash;

use grundy_core::{Error, Result};

use crate::Game;
use crate::facts::{Facts, Goal};
use crate::options::{OptionList, SOLVED};
use crate::table::{Code, Table};

/// The end of a chain of parts.
const NONE: u32 = u32::MAX;

/// The [`weight`] of a common value, for a part of which nothing is known.
pub(super) const PLAIN_WEIGHT: u32 = 32;

/// A position with its hash, and what was known of it when it was last looked up.
#[derive(Clone)]
pub(super) struct Part<P> {
    pub position: P,
    pub code: Code,
    pub facts: Facts,
}

/// An unsolved part of an option.
struct Link<P> {
    part: Part<P>,
    effort: u32,
    next: u32,
}

/// An option: a nim heap beside a chain of unsolved parts, which ends with the hardest.
#[derive(Clone, Copy)]
struct Child {
    nimber: u32,
    first: u32,
    last: u32,
}

/// Where one position's entries start in [`Children`]. Its children and their parts are numbered from there.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    children: usize,
    links: usize,
    queue: usize,
}

/// Stacks that hold the children of each position on a line in turn. A method that takes a [`Mark`] needs the last one.
pub(super) struct Children<P> {
    children: Vec<Child>,
    links: Vec<Link<P>>,
    /// The children that may have the target value: a cost in the high half, and the child's number in the low one.
    queue: Vec<u64>,
    /// Scratch space, with an entry for each new part.
    efforts: Vec<u32>,
    facts: Vec<Facts>,
    /// See [`Game::least_rare_value`].
    pub rare: u32,
}

impl<P: Clone + Eq + Hash> Children<P> {
    pub fn new(rare: u32) -> Children<P> {
        let (children, links, queue, efforts, facts) = Default::default();
        Children { children, links, queue, efforts, facts, rare }
    }

    /// The mark of the next position.
    pub fn mark(&self) -> Mark {
        Mark { children: self.children.len(), links: self.links.len(), queue: self.queue.len() }
    }

    pub fn truncate(&mut self, mark: Mark) {
        self.children.truncate(mark.children);
        self.links.truncate(mark.links);
        self.queue.truncate(mark.queue);
    }

    pub fn count(&self, mark: Mark) -> u32 {
        (self.children.len() - mark.children) as u32
    }

    /// Takes the options of the next position, which a watch has seen.
    pub fn extend(
        &mut self,
        options: &mut OptionList<P>,
        game: &dyn Game<Position = P>,
        table: &Table<P>,
    ) -> Result<()> {
        let OptionList { parts, sums, codes, owners, candidates, .. } = options;
        if sums.len().max(parts.len()) >= NONE as usize {
            return Err(Error::out_of_reach("the moves from a position leave more than 2^32 parts"));
        }
        let (codes, owners, mut unsolved) = (&mut codes[..parts.len()], &mut owners[..parts.len()], 0);
        for index in 0..codes.len() {
            let (code, owner) = (codes[index], owners[index]);
            parts.swap(unsolved, index);
            (codes[unsolved], owners[unsolved]) = (code, owner);
            unsolved += usize::from(owner != SOLVED);
        }
        parts.truncate(unsolved);
        let codes = &codes[..unsolved];
        codes.iter().for_each(|&code| table.open.prefetch_tags(code));
        self.efforts.clear();
        game.efforts(parts, &mut self.efforts);
        self.facts.clear();
        self.facts.resize(unsolved, Facts::default());
        table.open.find_all(parts, codes, candidates, |index, facts| self.facts[index] = facts);

        let mark = self.mark();
        self.children.extend(sums.iter().map(|sum| Child { nimber: sum.nimber, first: NONE, last: NONE }));
        let parts = parts.drain(..).zip(codes).zip(&self.facts);
        let parts = parts.map(|((position, &code), &facts)| Part { position, code, facts });
        self.links.extend(parts.zip(&self.efforts).map(|(part, &effort)| Link { part, effort, next: NONE }));
        let (children, links) = (&mut self.children[mark.children..], &mut self.links[mark.links..]);
        for (index, &owner) in (0..).zip(&owners[..unsolved]) {
            let child = &mut children[owner];
            if child.first == NONE {
                (child.first, child.last) = (index, index);
            } else if links[index as usize].effort >= links[child.last as usize].effort {
                links[std::mem::replace(&mut child.last, index) as usize].next = index;
            } else {
                links[index as usize].next = std::mem::replace(&mut child.first, index);
            }
        }
        Ok(())
    }

    /// Folds a child's leading parts that are solved into its nim heap, and returns its value if that was all of them.
    #[inline]
    pub fn refresh(&mut self, mark: Mark, child: u32, table: &Table<P>) -> Option<u32> {
        let child = &mut self.children[mark.children + child as usize];
        while child.first != NONE {
            let Link { part, next, .. } = &mut self.links[mark.links + child.first as usize];
            part.facts = table.facts(&part.position, part.code);
            child.nimber ^= part.facts.value()?;
            child.first = *next;
        }
        Some(child.nimber)
    }

    /// What to ask next to learn whether an unsolved child has the value `target`, unless it is known not to.
    #[inline]
    pub fn question(&self, mark: Mark, child: u32, target: u32) -> Option<(&Part<P>, Goal)> {
        let Child { nimber, first, last } = self.children[mark.children + child as usize];
        let part = &self.links[mark.links + first as usize].part;
        if first != last {
            return Some((part, Goal::Value));
        }
        (!part.facts.rules_out(target ^ nimber)).then_some((part, Goal::Is(target ^ nimber)))
    }

    /// Queues the children that may have the value `target`, the most promising first. Ties keep the game's order.
    pub fn line_up(&mut self, mark: Mark, target: u32) {
        let (children, links) = (&self.children[mark.children..], &self.links[mark.links..]);
        self.queue.resize(mark.queue + children.len(), 0);
        let (queue, mut count) = (&mut self.queue[mark.queue..], 0);
        for (index, &Child { nimber, first, last }) in (0..).zip(children) {
            let value = target ^ nimber;
            let (cost, is_open) = if first == NONE {
                (0, value == 0)
            } else {
                let Link { part: Part { facts, .. }, effort, .. } = links[last as usize];
                (effort.saturating_mul(weight(facts, value, self.rare)), (first != last) | !facts.rules_out(value))
            };
            queue[count] = u64::from(cost) << 32 | index;
            count += usize::from(is_open);
        }
        queue[..count].sort_unstable();
        self.queue.truncate(mark.queue + count);
    }

    /// The child at a place in the queue.
    #[inline]
    pub fn queued(&self, mark: Mark, place: usize) -> Option<u32> {
        self.queue.get(mark.queue + place).map(|&entry| entry as u32)
    }

    /// The costs in the queue, in its order.
    pub fn costs(&self, mark: Mark) -> impl ExactSizeIterator<Item = u32> {
        self.queue[mark.queue..].iter().map(|&entry| (entry >> 32) as u32)
    }

    /// Changes the cost at a place in the queue, which then needs [`Children::sort`].
    pub fn set_cost(&mut self, mark: Mark, place: usize, cost: u32) {
        let entry = &mut self.queue[mark.queue + place];
        *entry = u64::from(cost) << 32 | u64::from(*entry as u32);
    }

    pub fn sort(&mut self, mark: Mark) {
        self.queue[mark.queue..].sort_unstable();
    }
}

/// What to multiply a part's effort by, for the question whether it has `value`.
///
/// The more values are ruled out, the likelier each of the others is. The numbers were fitted to node counts of Cram.
#[inline]
pub(super) fn weight(facts: Facts, value: u32, rare: u32) -> u32 {
    PLAIN_WEIGHT - facts.count().min(5) + if value < rare { 0 } else { 6 }
}
