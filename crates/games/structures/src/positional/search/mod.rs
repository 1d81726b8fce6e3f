//! Depth-first search for a race, in which every result comes with the cells that it relies on.

mod moves;
mod shortcuts;

use std::cmp::Reverse;
use std::ops::Range;

use grundy_core::{Bits, Budget, Meter, Result, StopReason};

use super::family::{minimal, weight};
use super::pairing::Pairer;
use super::proof::Side::{self, Attacker, Defender};
use super::proof::{Proof, QuietLimit, UNLIMITED};
use super::table::{Key, Table};
use super::zones::Zones;

/// The steps that the full search gets on its first turn. They double on each turn after that.
const FIRST_TURN: u64 = 1 << 14;

/// A search of any width.
pub(super) trait Prover {
    /// Whether the attacker wins, with `mover` to move or, if `opening` is given, having just claimed it.
    fn attacker_wins(&mut self, mover: Side, opening: Option<Opening>, budget: &Budget) -> Result<bool>;

    fn nodes(&self) -> u64;
}

#[derive(Clone, Copy)]
pub(super) enum Opening {
    Cell(u32),
    /// A cell that is in nobody's sets.
    Pass,
}

/// A position in which nobody has a whole set yet.
#[derive(Clone)]
struct Node<const W: usize> {
    /// Where each side's open sets are on the stack. A side owns every cell of them that is not free.
    sets: [Range<usize>; 2],
    free: Bits<W>,
    mover: Side,
    quiet_limit: QuietLimit,
}

/// What one pass over a side's open sets shows.
#[derive(Clone, Copy)]
struct Outlook<const W: usize> {
    cells: Bits<W>,
    /// The cells that would complete a set.
    threats: Bits<W>,
    potential: u64,
}

pub(super) struct Search<const W: usize> {
    /// The open sets of every position on the current line.
    stack: Vec<Bits<W>>,
    /// The moves of every position on the current line, with their scores.
    moves: Vec<(Reverse<u64>, u16)>,
    root: [Range<usize>; 2],
    table: Table<W>,
    pairer: Pairer<W>,
    scores: Vec<u64>,
    /// For each cell, the cells that are in every open set that it is in.
    companions: Vec<Bits<W>>,
    meter: Meter,
    nodes: u64,
}

impl<const W: usize> Prover for Search<W> {
    fn attacker_wins(&mut self, mover: Side, opening: Option<Opening>, budget: &Budget) -> Result<bool> {
        let free = self.stack[..self.root[1].end].iter().fold(Bits::EMPTY, |cells, &set| cells | set);
        let full = Node { sets: self.root.clone(), free, mover, quiet_limit: UNLIMITED };
        // A full search can sink its time into a poor attack when a short one wins, so the two kinds take turns.
        let (mut limited, mut steps) = (Node { quiet_limit: 0, ..full.clone() }, FIRST_TURN);
        loop {
            let turn = |steps| budget.attempt().with_steps(steps);
            if let Some(proof) = self.attempt(&full, opening, &turn(steps), budget)? {
                return Ok(proof.winner == Attacker);
            }
            let short_turn = turn(steps / 2);
            while let Some(proof) = self.attempt(&limited, opening, &short_turn, budget)? {
                if proof.is_exact() {
                    return Ok(proof.winner == Attacker);
                }
                limited.quiet_limit += 1;
            }
            steps = steps.saturating_mul(2);
        }
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl<const W: usize> Search<W> {
    /// Takes the attacker's sets and the defender's.
    pub(super) fn new(goals: [Vec<Vec<u32>>; 2], budget: &Budget) -> Result<Search<W>> {
        budget.reserve(2 * size_of::<Bits<W>>() * (goals[0].len() + goals[1].len()))?;
        let mut meter = budget.meter();
        let [attacker, defender] =
            goals.map(|sets| minimal(sets.into_iter().map(Bits::from_iter).collect(), &mut meter));
        let (attacker, defender) = (attacker?, defender?);
        Ok(Search {
            root: [0..attacker.len(), attacker.len()..attacker.len() + defender.len()],
            stack: [attacker, defender].concat(),
            moves: Vec::new(),
            table: Table::new(),
            pairer: Pairer::new(),
            scores: vec![0; 64 * W],
            companions: vec![Bits::EMPTY; 64 * W],
            meter,
            nodes: 0,
        })
    }

    /// Searches until the steps of `turn` run out. What has been proved by then stays in the table.
    fn attempt(
        &mut self,
        root: &Node<W>,
        opening: Option<Opening>,
        turn: &Budget,
        budget: &Budget,
    ) -> Result<Option<Proof<W>>> {
        self.meter = turn.meter();
        self.stack.truncate(self.root[1].end);
        self.moves.clear();
        let proof = match opening {
            None => self.solve(root.clone()),
            Some(Opening::Cell(cell)) => self.solve_after(root, Bits::single(cell)),
            Some(Opening::Pass) => self.solve_after(root, Bits::EMPTY),
        };
        match proof {
            Err(stop) if stop.stop_reason() == Some(StopReason::Steps) => budget.check().map(|()| None),
            other => other.map(Some),
        }
    }

    fn sets(&self, node: &Node<W>, side: Side) -> &[Bits<W>] {
        &self.stack[node.sets[side as usize].clone()]
    }

    fn outlook(&self, node: &Node<W>, side: Side) -> Outlook<W> {
        let mut outlook = Outlook { cells: Bits::EMPTY, threats: Bits::EMPTY, potential: 0 };
        for &set in self.sets(node, side) {
            let needed = set & node.free;
            outlook.cells |= set;
            outlook.threats |= if needed.count() == 1 { needed } else { Bits::EMPTY };
            outlook.potential += weight(needed.count() as usize);
        }
        outlook
    }

    /// Solves the position that differs from `node` in keeping only those sets of `side` that miss the cells `closed`.
    fn solve_without(&mut self, mut node: Node<W>, side: Side, closed: Bits<W>) -> Result<Proof<W>> {
        let (start, old) = (self.stack.len(), node.sets[side as usize].clone());
        self.stack.extend_from_within(old);
        let mut end = start;
        for index in start..self.stack.len() {
            let set = self.stack[index];
            self.stack[end] = set;
            end += usize::from(!set.meets(closed));
        }
        node.sets[side as usize] = start..end;
        let proof = self.solve(node);
        self.stack.truncate(start);
        proof
    }

    /// Solves the position after the mover claims a cell that completes no set.
    fn solve_after(&mut self, node: &Node<W>, cell: Bits<W>) -> Result<Proof<W>> {
        let next = Node { free: node.free - cell, mover: node.mover.other(), ..node.clone() };
        self.solve_without(next, node.mover.other(), cell)
    }

    fn solve(&mut self, mut node: Node<W>) -> Result<Proof<W>> {
        self.count(&node)?;
        if node.sets[Attacker as usize].is_empty() {
            return Ok(Proof::exact(Defender, Zones::EMPTY));
        }
        let outlooks = [self.outlook(&node, Attacker), self.outlook(&node, Defender)];
        node.free = node.free & (outlooks[0].cells | outlooks[1].cells);
        if let Some(proof) = self.follow_threats(&node, &outlooks)? {
            return Ok(proof);
        }
        let key = Key { free: node.free, owned: outlooks.map(|outlook| outlook.cells - node.free) };
        if let Some(proof) = self.table.get(&key, node.mover).filter(|proof| proof.quiet_limit >= node.quiet_limit) {
            return Ok(proof);
        }
        let nodes_before = self.nodes;
        let proof = match self.shortcut(&node, &outlooks[Attacker as usize])? {
            Some(proof) => proof,
            None => self.try_moves(&node)?,
        };
        let proof = if proof.is_exact() { proof } else { Proof { quiet_limit: node.quiet_limit, ..proof } };
        self.table.insert(key, node.mover, proof, self.nodes - nodes_before, self.meter.budget());
        Ok(proof)
    }

    fn count(&mut self, node: &Node<W>) -> Result<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(1 << 14) {
            self.meter.budget().progress("positions", self.nodes, None);
        }
        self.meter.add((10 + W * (node.sets[0].len() + node.sets[1].len())) as u64)
    }

    /// The proof that `winner` completes a set with one of the `cells`, before the loser can complete one.
    fn completion(&self, node: &Node<W>, winner: Side, cells: Bits<W>) -> Proof<W> {
        let losers_sets = self.sets(node, winner.other()).iter().map(|&set| set & node.free);
        Proof::exact(winner, Zones::guarding(losers_sets).with(cells))
    }

    /// Settles a position in which a set lacks just one cell.
    fn follow_threats(&mut self, node: &Node<W>, outlooks: &[Outlook<W>; 2]) -> Result<Option<Proof<W>>> {
        let (mover, waiter) = (node.mover, node.mover.other());
        if let Some(cell) = outlooks[mover as usize].threats.members().next() {
            return Ok(Some(self.completion(node, mover, Bits::single(cell))));
        }
        let threats: Bits<W> = outlooks[waiter as usize].threats.members().take(2).collect();
        let if_blocked = match threats.count() {
            0 => return Ok(None),
            1 => self.solve_after(node, threats)?,
            _ => Proof::exact(waiter, Zones::EMPTY),
        };
        if if_blocked.winner == mover {
            return Ok(Some(if_blocked.with(threats)));
        }
        let if_ignored = self.completion(node, waiter, threats).zones.after_extra_stone();
        Ok(Some(if_blocked.and(Proof::exact(waiter, if_ignored))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Set = Bits<1>;

    /// The winner of a race by its rules, where `needed` holds what each side lacks of each open set.
    fn winner(
        needed: &[Vec<Set>; 2],
        mover: Side,
        known: &mut rustc_hash::FxHashMap<([Vec<Set>; 2], usize), Side>,
    ) -> Side {
        if let Some(side) = [Attacker, Defender].into_iter().find(|&side| needed[side as usize].contains(&Set::EMPTY)) {
            return side;
        }
        let key = (needed.clone(), mover as usize);
        if needed[0].is_empty() || known.contains_key(&key) {
            return known.get(&key).copied().unwrap_or(Defender);
        }
        let free: Set = needed.iter().flatten().flat_map(|set| set.members()).collect();
        let wins = free.members().any(|cell| winner(&claimed(needed, mover, cell), mover.other(), known) == mover);
        *known.entry(key).or_insert(if wins { mover } else { mover.other() })
    }

    fn claimed(needed: &[Vec<Set>; 2], side: Side, cell: u32) -> [Vec<Set>; 2] {
        let mut next = needed.clone();
        next[side as usize].iter_mut().for_each(|set| *set = *set - Set::single(cell));
        next[side.other() as usize].retain(|set| !set.contains(cell));
        next
    }

    #[test]
    fn a_proof_survives_extra_stones_outside_its_zones() {
        const CELLS: u32 = 11;
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        for _ in 0..1500 {
            let goals: [Vec<Vec<u32>>; 2] = [2..10, 0..5].map(|counts| {
                let sizes: Vec<_> = (0..random.usize(counts)).map(|_| random.usize(2..=4)).collect();
                sizes.into_iter().map(|size| random.choose_multiple(0..CELLS, size)).collect()
            });
            let mut search = Search::<1>::new(goals.clone(), &budget).unwrap();
            let mover = if random.bool() { Attacker } else { Defender };
            let root = Node { sets: search.root.clone(), free: (0..CELLS).collect(), mover, quiet_limit: UNLIMITED };
            let (proof, mut known) = (search.solve(root).unwrap(), Default::default());
            for _ in 0..8 {
                let mut needed = goals.clone().map(|sets| sets.into_iter().map(Set::from_iter).collect());
                let (mut zones, mut free) = (proof.zones, Set::from_iter(0..CELLS));
                loop {
                    assert_eq!(winner(&needed, mover, &mut known), proof.winner, "{goals:?} {mover:?} {free:?}");
                    let Some(cell) = random.choice((free - zones.first()).members().collect::<Vec<_>>()) else { break };
                    needed = claimed(&needed, proof.winner.other(), cell);
                    (zones, free) = (zones.after_extra_stone(), free - Set::single(cell));
                }
            }
        }
    }
}
