//! Slow twins that play by the rules, and checks that suit every game.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use grundy_core::{Budget, Playable, Solution, SolveOptions, Winner, mex};

/// Grundy values from the definition.
pub(crate) struct Oracle<P, F> {
    options: F,
    known: HashMap<P, u64>,
}

impl<P: Clone + Debug + Eq + Hash, F: Fn(&P) -> Vec<P>> Oracle<P, F> {
    pub(crate) fn new(options: F) -> Oracle<P, F> {
        Oracle { options, known: HashMap::new() }
    }

    pub(crate) fn value(&mut self, position: &P) -> u64 {
        if let Some(&value) = self.known.get(position) {
            return value;
        }
        let value = mex((self.options)(position).iter().map(|option| self.value(option)));
        self.known.insert(position.clone(), value);
        value
    }

    pub(crate) fn winning_moves(&mut self, position: &P) -> usize {
        (self.options)(position).iter().filter(|option| self.value(option) == 0).count()
    }

    /// Checks the value and the numbers of legal and winning moves.
    pub(crate) fn check(&mut self, position: &P, game: &dyn Playable) {
        let solution = solved(game);
        assert_eq!(solution.value, Some(self.value(position).into()), "{position:?}");
        assert_eq!(solution.winning_moves, Some(self.winning_moves(position).into()), "{position:?}");
        assert_eq!(solution.explained.unwrap().len(), (self.options)(position).len(), "{position:?}");
    }
}

/// The solution with every move listed and explained.
pub(crate) fn solved(game: &dyn Playable) -> Solution {
    let mut options = SolveOptions::listing(usize::MAX);
    options.explain = true;
    game.solve(&options, &Budget::unlimited()).unwrap()
}

/// Checks that a game's lists of moves agree with one another, and with what happens when each move is typed.
pub(crate) fn check_playable(game: &dyn Playable) {
    let (budget, solution, drawing) = (Budget::unlimited(), solved(game), game.draw());
    let explained = solution.explained.unwrap();
    let legal = game.legal_moves(usize::MAX, &budget).unwrap();
    assert!(explained.iter().map(|option| &option.played).eq(&legal), "{drawing}");

    let mut winning: Vec<_> = explained.iter().filter(|option| option.winner == Winner::First).collect();
    let mut listed = solution.moves;
    winning.sort_by_key(|option| &option.played.notation);
    listed.sort_by_key(|played| played.notation.clone());
    assert!(winning.iter().map(|option| &option.played).eq(&listed), "{drawing}");
    assert_eq!(solution.winning_moves, Some(listed.len().into()), "{drawing}");
    assert!(legal.is_empty() || (solution.winner == Some(Winner::First)) != listed.is_empty(), "{drawing}");

    for option in explained {
        let next = game.play(&option.played.notation, &budget).unwrap();
        let reply = next.solve(&SolveOptions::value_only(), &budget).unwrap();
        assert_eq!((reply.winner, reply.value), (Some(reversed(option.winner)), option.value), "{drawing}");
    }
}

pub(crate) fn reversed(winner: Winner) -> Winner {
    if winner == Winner::Draw { winner } else { Winner::first_if(winner == Winner::Second) }
}

/// The edges of a tree of a random shape, randomly numbered.
pub(crate) fn random_tree(random: &mut fastrand::Rng, size: u32) -> Vec<(u32, u32)> {
    let mut labels: Vec<_> = (0..size).collect();
    random.shuffle(&mut labels);
    let (straightness, hubs) = (random.f32(), random.u32(1..=size));
    let mut parent = |child: u32| if random.f32() < straightness { child - 1 } else { random.u32(..child.min(hubs)) };
    (1..size).map(|child| (labels[parent(child) as usize], labels[child as usize])).collect()
}

/// The other ends of the edges at a vertex.
pub(crate) fn neighbours(edges: &[(u32, u32)], vertex: u32) -> impl Iterator<Item = u32> {
    edges.iter().filter(move |edge| edge.0 == vertex || edge.1 == vertex).map(move |edge| edge.0 ^ edge.1 ^ vertex)
}
