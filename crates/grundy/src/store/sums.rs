//! The theorems by which a game's positions are sums in a related game. Each is looked into when first wanted.

use std::sync::Arc;

use grundy_core::{Budget, Result};
use grundy_kernel::{Pieces, Proved, SafePlay};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Position};

use super::Store;
use crate::goal::Relation;

impl Store {
    /// The theorem of safe play, if it applies. Its two games are then related.
    pub fn safe_play(&mut self) -> Option<Arc<Proved<SafePlay>>> {
        let proof = self.sums.safe_play.get_or_insert_with(|| Proved::safe_play(&self.rules).map(Arc::new)).clone()?;
        self.relate(&Relation::SafePlay, |_| proof.safe.clone());
        self.relate(&Relation::Unended, |_| proof.unended.clone());
        Some(proof)
    }

    /// The theorem that cuts the parts of a kind into pieces, if it applies. Its game is then related.
    pub fn pieces(&mut self, kind: KindId) -> Option<Arc<Proved<Pieces>>> {
        let prove = || Proved::pieces(&self.rules, kind).map(Arc::new);
        let proof = self.sums.pieces.entry(kind).or_insert_with(prove).clone()?;
        self.relate(&Relation::Pieces(kind), |_| proof.game.clone());
        Some(proof)
    }

    /// Whether every part of a position exists in this game.
    pub fn has_parts_of(&self, position: &Position, budget: &Budget) -> Result<bool> {
        let mut interpreter = Interpreter::new(&self.rules, budget);
        position.present().try_fold(true, |all, (part, _)| Ok(all && interpreter.exists(part)?))
    }
}
