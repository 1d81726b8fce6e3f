//! The values of the first kind, where it is a take-and-break game.

use grundy_core::{Budget, Error, Result};
use grundy_heaps::{Checkpoint, HeapGame, NimSequence, recognise_within};
use grundy_rules::Rules;

/// The nim-sequence that tables of the first kind are read from.
#[derive(Default)]
pub(crate) struct Heaps {
    /// The game that the first kind amounts to, once that has been looked into.
    game: Option<Option<HeapGame>>,
    checkpoint: Option<Checkpoint>,
    sequence: Option<NimSequence>,
}

impl Heaps {
    /// The sequence, unless the first kind is no take-and-break game.
    pub fn sequence(&mut self, rules: &Rules, budget: &Budget) -> Result<Option<&mut NimSequence>> {
        if self.game.is_none() {
            self.game = Some(recognise_within(rules, 0, budget)?);
        }
        let Some(Some(game)) = &self.game else { return Ok(None) };
        let sequence = match (self.sequence.take(), &self.checkpoint) {
            (Some(sequence), _) => sequence,
            (None, Some(checkpoint)) => NimSequence::with_checkpoint(game.clone(), checkpoint.clone(), budget)?,
            (None, None) => NimSequence::new(game.clone()),
        };
        Ok(Some(self.sequence.insert(sequence)))
    }

    pub fn keep_checkpoint(&mut self, checkpoint: Checkpoint, rules: &Rules, budget: &Budget) -> Result<()> {
        let mut saved = Heaps { game: self.game.take(), checkpoint: Some(checkpoint), sequence: None };
        if saved.sequence(rules, budget)?.is_none() {
            return Err(Error::input("only a take-and-break game under normal play can keep a checkpoint").hint(
                "use a code such as 0.6, or rules that take from a heap and split the rest, such as `grundys-game`",
            ));
        }
        *self = saved;
        Ok(())
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Gives up the sequence if it saves itself, so that the hunt for a period can go on with it.
    pub fn take_saved(&mut self) -> Option<NimSequence> {
        self.sequence.take_if(|_| self.checkpoint.is_some())
    }
}
