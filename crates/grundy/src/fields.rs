//! What the fields of a game hold.

use crate::Game;

impl Game {
    /// The fields of the first kind that hold a list or a bag. The others hold a number, a text or a grid.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let game = Game::new("position deal(turn, cards: bag)", &[], &Budget::unlimited())?;
    /// assert_eq!(game.list_fields(), ["cards"]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn list_fields(&self) -> Vec<&str> {
        let fields = self.rules.kinds()[0].fields.iter();
        fields.filter(|(_, holds)| holds.ty().is_list()).map(|(name, _)| name.as_str()).collect()
    }
}
