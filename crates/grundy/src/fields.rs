//! What the fields of a game hold.

use grundy_rules::Type;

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
        self.fields_where(|ty| ty.is_list())
    }

    /// The fields of the first kind that hold a text.
    pub fn text_fields(&self) -> Vec<&str> {
        self.fields_where(|ty| ty == Type::TEXT)
    }

    /// The fields of the first kind that hold a grid.
    pub fn grid_fields(&self) -> Vec<&str> {
        self.fields_where(|ty| ty == Type::GRID)
    }

    fn fields_where(&self, is_wanted: impl Fn(Type) -> bool) -> Vec<&str> {
        let fields = self.rules.kinds()[0].fields.iter();
        fields.filter(|(_, holds)| is_wanted(holds.ty())).map(|(name, _)| name.as_str()).collect()
    }
}
