//! What a search needs of a game whose positions are a few words.

use grundy_core::{Bits, Budget, Result};

/// A state that a move leaves. A move may leave the sum of several.
#[derive(Clone, Copy)]
pub struct Next<const N: usize> {
    pub state: Bits<N>,
    pub is_last: bool,
}

/// A term of the sum that a state equals.
#[derive(Clone, Copy)]
pub struct Component<const N: usize> {
    pub key: Bits<N>,
    pub is_negated: bool,
}

/// Appends what the moves of a player leave, apart from any that are shown to be no better than another. It is false if
/// the moves cannot be trusted.
pub type Lister<'a, const N: usize> = Box<dyn FnMut(Bits<N>, usize, &mut Vec<Next<N>>) -> Result<bool> + Send + 'a>;

/// What a count of moves says of the value of a state.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// For each player, an integer that the value is at least, as that player sees it.
    pub sure: [i16; 2],
    /// A guess at how good it is for Left, which only orders moves.
    pub guess: i16,
}

pub trait Game<const N: usize>: Send + Sync {
    /// One for each thread.
    fn lister(&self, budget: &Budget) -> Lister<'_, N>;

    /// Appends the components of a state. Those without moves may be left out.
    fn split(&self, state: Bits<N>, components: &mut Vec<Component<N>>);

    /// A game has an estimate for every state or for none. If it has, play always ends, each move leaves one state, and
    /// its moves can be trusted.
    fn estimate(&self, _state: Bits<N>) -> Option<Estimate> {
        None
    }
}

#[inline(always)]
pub fn hash<const N: usize>(key: Bits<N>) -> u64 {
    grundy_minimax::hash_of_key(&key.words().map(u64::cast_signed))
}
