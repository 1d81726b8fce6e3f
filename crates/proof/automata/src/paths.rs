//! The tuples of a relation that fit in a fixed number of places, and their order.

use grundy_core::{Budget, Int, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::subsets::NodeSet;
use crate::{Edge, Numeration, Track, Trellis};

/// A finite set of tuples, as an acyclic graph with one level of edges for each digit of each track.
///
/// ```
/// use grundy_automata::{Algebra, Comparison, Numeration, Order, Paths, Trellis};
/// use grundy_core::{Budget, Int};
///
/// // The first ways to write 10^18 as 3a + 7b.
/// let budget = Budget::unlimited();
/// let algebra = Algebra::new(Numeration::Base(2), Order::Lsd, &budget);
/// let sum = algebra.linear(&[(0, -1), (1, 3), (2, 7)], &Int::ZERO, Comparison::Zero)?;
/// let paths = Paths::new(&Trellis::new(&sum), &[(0, Int::from(10).pow(18))], 0, &budget)?;
/// assert_eq!(paths.first(&[1], 2, &budget)?, [[Int::from(5)], [Int::from(12)]]);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Paths {
    numeration: Numeration,
    tracks: Vec<Track>,
    /// From the most significant place down. Every edge is on a path through all levels.
    levels: Vec<Vec<Edge>>,
    /// A bound on the numbers of the nodes.
    nodes: usize,
    is_empty: bool,
}

impl Paths {
    /// The tuples that have the `given` numbers on their tracks, and are at most `extra` places longer than those.
    ///
    /// # Complexity
    /// The number of places times the number of edges that each can reach.
    pub fn new(trellis: &Trellis, given: &[(Track, Int)], extra: usize, budget: &Budget) -> Result<Paths> {
        let given: Vec<_> = given.iter().filter(|(track, _)| trellis.tracks().contains(track)).collect();
        if given.iter().any(|(_, number)| *number < Int::ZERO) {
            return Paths::unroll(trellis, &[], &[], 0, budget);
        }
        let word = |track: &Track| {
            let number = given.iter().find(|(other, _)| other == track);
            number.map(|(_, number)| trellis.numeration().digits_within(number, budget)).transpose()
        };
        let words: Vec<Option<Vec<u8>>> = trellis.tracks().iter().map(word).collect::<Result<_>>()?;
        let places = words.iter().flatten().map(Vec::len).max().unwrap_or(0) + extra;
        Paths::unroll(trellis, trellis.starts(), &words, places, budget)
    }

    /// The last `places` places of all tuples.
    pub(crate) fn last_places(trellis: &Trellis, places: usize, budget: &Budget) -> Result<Paths> {
        let states: Vec<u32> = (0..trellis.states() as u32).collect();
        Paths::unroll(trellis, &states, &vec![None; trellis.tracks().len()], places, budget)
    }

    fn unroll(
        trellis: &Trellis,
        starts: &[u32],
        words: &[Option<Vec<u8>>],
        places: usize,
        budget: &Budget,
    ) -> Result<Paths> {
        let (mut meter, mut levels) = (budget.meter(), Vec::<Vec<Edge>>::new());
        let mut reached = NodeSet::of(trellis.nodes(), starts.iter().copied());
        for (place, word) in (0..places).rev().flat_map(|place| words.iter().map(move |word| (place, word))) {
            let wanted = word.as_ref().map(|word| word.get(place).copied().unwrap_or(0));
            let edges = reached.members.iter().flat_map(|&node| trellis.edges(node));
            let level: Vec<Edge> =
                edges.filter(|edge| wanted.is_none_or(|digit| digit == edge.digit)).copied().collect();
            reached.clear();
            level.iter().for_each(|edge| reached.insert(edge.to));
            meter.add(level.len() as u64 + 4)?;
            levels.push(level);
        }
        // Reading a tuple off the levels copies them.
        budget.reserve(levels.iter().map(|level| 2 * size_of::<Vec<Edge>>() + size_of_val(&level[..])).sum())?;
        if let Some(last) = levels.last_mut() {
            last.retain(|edge| trellis.is_end(edge.to));
        }
        let is_empty = !reached.members.iter().any(|&node| trellis.is_end(node));
        let (numeration, tracks) = (trellis.numeration(), trellis.tracks().to_vec());
        Ok(Paths { numeration, tracks, levels, nodes: trellis.nodes(), is_empty }.without_dead_ends())
    }

    fn without_dead_ends(mut self) -> Paths {
        let mut alive = NodeSet::new(self.nodes);
        for index in (1..self.levels.len()).rev() {
            alive.clear();
            self.levels[index].iter().for_each(|edge| alive.insert(edge.from));
            self.levels[index - 1].retain(|edge| alive.contains(edge.to));
        }
        self
    }

    /// Whether there is no tuple.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// The least number on `track`.
    ///
    /// # Panics
    /// If the automaton does not read the track.
    pub fn least_of(&self, track: Track) -> Option<Int> {
        (!self.is_empty).then(|| self.narrowed(track, &[], |digits| digits.min()).1).map(|word| self.value(word))
    }

    /// The greatest number on `track`.
    ///
    /// # Panics
    /// If the automaton does not read the track.
    pub fn greatest_of(&self, track: Track) -> Option<Int> {
        (!self.is_empty).then(|| self.narrowed(track, &[], |digits| digits.max()).1).map(|word| self.value(word))
    }

    fn value(&self, mut word: Vec<u8>) -> Int {
        word.reverse();
        self.numeration.value(&word)
    }

    /// Fixes the word on `track`: it starts with `prefix`, and then `choose` picks among the digits still possible.
    fn narrowed(&self, track: Track, prefix: &[u8], choose: Chooser) -> (Paths, Vec<u8>, Vec<Option<u8>>) {
        let index = self.tracks.binary_search(&track).expect("the automaton reads the track");
        let (mut word, mut runners_up) = (Vec::new(), Vec::new());
        let (mut reached, mut levels) = (NodeSet::new(self.nodes), Vec::with_capacity(self.levels.len()));
        for (depth, level) in self.levels.iter().enumerate() {
            let mut level: Vec<Edge> =
                level.iter().filter(|edge| depth == 0 || reached.contains(edge.from)).copied().collect();
            if depth % self.tracks.len() == index {
                let digits = || level.iter().map(|edge| edge.digit);
                let digit = prefix.get(word.len()).copied().or_else(|| choose(&mut digits())).expect("no dead ends");
                runners_up.push(digits().filter(|&other| other > digit).min());
                word.push(digit);
                level.retain(|edge| edge.digit == digit);
            }
            reached.clear();
            level.iter().for_each(|edge| reached.insert(edge.to));
            levels.push(level);
        }
        (Paths { levels, tracks: self.tracks.clone(), ..*self }.without_dead_ends(), word, runners_up)
    }

    /// The first `limit` different tuples on `tracks`, ordered by the first of those, then the second, and so on.
    ///
    /// # Panics
    /// If the automaton does not read one of the tracks.
    pub fn first(&self, tracks: &[Track], limit: usize, budget: &Budget) -> Result<Vec<Vec<Int>>> {
        let mut tuples = Vec::new();
        if self.is_empty || limit == 0 {
            return Ok(tuples);
        }
        let Some((&track, later)) = tracks.split_first() else { return Ok(vec![Vec::new()]) };
        let mut prefix = Vec::new();
        while tuples.len() < limit {
            budget.spend(self.levels.iter().map(|level| level.len() as u64 + 4).sum())?;
            let (narrowed, word, runners_up) = self.narrowed(track, &prefix, |digits| digits.min());
            let value = self.value(word.clone());
            for rest in narrowed.first(later, limit - tuples.len(), budget)? {
                tuples.push(std::iter::once(value.clone()).chain(rest).collect());
            }
            // The next word differs from this one as late as possible.
            let Some(place) = runners_up.iter().rposition(Option::is_some) else { break };
            prefix = word[..place].iter().copied().chain(runners_up[place]).collect();
        }
        Ok(tuples)
    }

    /// The tuples whose largest number is least.
    ///
    /// That number is chosen digit by digit. A new node is an old one with the set of tracks that equal it so far.
    pub(crate) fn with_least_maximum(&self, budget: &Budget) -> Result<Paths> {
        let Some(first_level) = self.levels.first() else { return Ok(self.clone()) };
        let (mut meter, mut levels) = (budget.meter(), Vec::new());
        let starts: FxHashSet<u32> = first_level.iter().map(|edge| edge.from).collect();
        let mut frontier: Vec<(u32, u64)> = starts.into_iter().map(|start| (start, u64::MAX)).collect();
        let mut nodes = frontier.len();
        for place in self.levels.chunks(self.tracks.len()) {
            for bound in 0..self.numeration.radix() {
                let (mut reached, mut new_levels) = (frontier.clone(), Vec::new());
                for (index, level) in place.iter().enumerate() {
                    let (edges, next) = step_within(&reached, level, 1 << index, bound as u8);
                    meter.add(4 * (edges.len() + level.len()) as u64)?;
                    nodes = nodes.max(next.len());
                    reached = next;
                    new_levels.push(edges);
                }
                if !reached.is_empty() {
                    frontier = reached;
                    levels.extend(new_levels);
                    break;
                }
            }
        }
        Ok(Paths { levels, nodes, tracks: self.tracks.clone(), ..*self }.without_dead_ends())
    }
}

type Chooser = fn(&mut dyn Iterator<Item = u8>) -> Option<u8>;

/// Follows `level` from each (node, tight tracks), never above `bound` where `track` is tight. The new edges join
/// indices into `frontier` to indices into the new frontier.
fn step_within(frontier: &[(u32, u64)], level: &[Edge], track: u64, bound: u8) -> (Vec<Edge>, Vec<(u32, u64)>) {
    let mut leaving = FxHashMap::<u32, Vec<Edge>>::default();
    level.iter().for_each(|edge| leaving.entry(edge.from).or_default().push(*edge));
    let (mut edges, mut next, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (from, &(node, tight)) in (0..).zip(frontier) {
        for edge in leaving[&node].iter().filter(|edge| tight & track == 0 || edge.digit <= bound) {
            let target = (edge.to, if edge.digit < bound { tight & !track } else { tight });
            let to = *known.entry(target).or_insert_with(|| {
                next.push(target);
                next.len() as u32 - 1
            });
            edges.push(Edge { from, digit: edge.digit, to });
        }
    }
    (edges, next)
}
