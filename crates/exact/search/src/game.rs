//! What a game tells the search.

use std::hash::Hash;

use grundy_core::{Error, Result};

use crate::Options;

/// An impartial game under normal play: both players have the same moves, and whoever cannot move loses.
///
/// ```
/// use grundy_core::{Budget, Result};
/// use grundy_search::{Exhaustive, Game, Options};
///
/// /// A move splits a heap into two of different sizes.
/// struct GrundysGame;
///
/// impl Game for GrundysGame {
///     type Position = u32;
///
///     fn options(&mut self, &heap: &u32, options: &mut Options<u32>) -> Result<()> {
///         (1..heap.div_ceil(2)).try_for_each(|small| options.push([small, heap - small]))
///     }
/// }
///
/// assert_eq!(Exhaustive::new(GrundysGame).value(&13, &Budget::unlimited())?, 3);
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub trait Game {
    /// One independent part of a game. Parts that compare equal are solved once, so reduce symmetric ones to one form.
    type Position: Clone + Eq + Hash;

    /// Pushes what each move from `position` leaves.
    ///
    /// `self` is mutable for the sake of scratch space and caches: the same position must always give the same options.
    /// An error ends the search, which passes it on.
    fn options(&mut self, position: &Self::Position, options: &mut Options<Self::Position>) -> Result<()>;

    /// How hard `position` is to solve, on any scale, such as its number of moves. [`Pruned`](crate::Pruned) tries easy
    /// options first, and avoids solving the hardest part of a sum. It affects only speed.
    fn effort(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// Appends the [`Game::effort`] of each of `positions`, for a game that rates many at once faster.
    #[doc(hidden)]
    fn efforts(&self, positions: &[Self::Position], efforts: &mut Vec<u32>) {
        efforts.extend(positions.iter().map(|position| self.effort(position)));
    }

    /// Few positions have this value or a greater one. It affects only speed.
    #[doc(hidden)]
    fn least_rare_value(&self) -> u32 {
        u32::MAX
    }

    /// The error for play that need not end. Each position of `cycle` has a move to the next, and the last to the first.
    fn loop_error(&mut self, cycle: &[Self::Position]) -> Error {
        let moves = if cycle.len() == 1 { "1 move".to_owned() } else { format!("{} moves", cycle.len()) };
        Error::input(format!("play never ends: a position comes back after {moves}"))
            .hint("make every move reduce something")
    }
}

impl<G: Game + ?Sized> Game for &mut G {
    type Position = G::Position;

    fn options(&mut self, position: &G::Position, options: &mut Options<G::Position>) -> Result<()> {
        (**self).options(position, options)
    }

    fn effort(&self, position: &G::Position) -> u32 {
        (**self).effort(position)
    }

    fn efforts(&self, positions: &[G::Position], efforts: &mut Vec<u32>) {
        (**self).efforts(positions, efforts);
    }

    fn least_rare_value(&self) -> u32 {
        (**self).least_rare_value()
    }

    fn loop_error(&mut self, cycle: &[G::Position]) -> Error {
        (**self).loop_error(cycle)
    }
}
