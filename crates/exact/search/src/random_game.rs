//! Games for tests: seeded ones with values straight from the definition, and ones given by a function.

use grundy_core::{Error, Result, mex};

use crate::{Game, Options};

/// Positions are `0..size`, and each move leaves a nim heap and a few smaller positions.
#[derive(Clone)]
pub struct RandomGame {
    moves: Vec<Vec<(u32, Vec<u32>)>>,
    values: Vec<u32>,
    /// How many moves it pushes at once, if it does so.
    batch: Option<usize>,
    rare: u32,
}

impl RandomGame {
    pub fn new(seed: u64, size: u32) -> RandomGame {
        let mut random = fastrand::Rng::with_seed(seed);
        let (most_moves, most_parts) = (random.usize(1..24), random.usize(1..4));
        let (batch, rare) = (random.bool().then(|| random.usize(1..10)), [u32::MAX, 0, 2, 4][random.usize(..4)]);
        let mut game = RandomGame { moves: vec![Vec::new()], values: vec![0], batch, rare };
        for position in 1..size {
            let count = random.usize(..=most_moves);
            let random_move = |_| {
                let nimber = if random.u8(..4) == 0 { random.u32(..6) } else { 0 };
                let parts = if random.u8(..10) == 0 { 0 } else { random.usize(1..=most_parts) };
                (nimber, (0..parts).map(|_| random.u32(position.saturating_sub(30)..position)).collect())
            };
            game.moves.push((0..count).map(random_move).collect());
            game.values.push(mex(game.option_values(position).into_iter().map(u64::from)) as u32);
        }
        game
    }

    pub fn value(&self, position: u32) -> u32 {
        self.values[position as usize]
    }

    pub fn option_values(&self, position: u32) -> Vec<u32> {
        let total = |(nimber, parts): &(u32, Vec<u32>)| parts.iter().fold(*nimber, |sum, &part| sum ^ self.value(part));
        self.moves[position as usize].iter().map(total).collect()
    }
}

impl Game for RandomGame {
    type Position = u32;

    fn options(&mut self, &position: &u32, options: &mut Options<u32>) -> Result<()> {
        let moves = &self.moves[position as usize];
        for moves in moves.chunks(self.batch.unwrap_or(1)) {
            if let [(nimber, parts)] = moves {
                options.push_with_nimber(*nimber, parts.iter().copied())?;
                continue;
            }
            let owned = (0..).zip(moves).flat_map(|(owner, (_, parts))| parts.iter().map(move |&part| (part, owner)));
            let mut owned: Vec<_> = owned.collect();
            owned.sort_unstable();
            let nimbers = moves.iter().map(|&(nimber, _)| nimber);
            options.push_all(nimbers, owned.iter().map(|&(part, _)| part), owned.iter().map(|&(_, owner)| owner))?;
            if options.suffice() {
                break;
            }
        }
        Ok(())
    }

    fn effort(&self, &position: &u32) -> u32 {
        position * 7 % 11
    }

    fn least_rare_value(&self) -> u32 {
        self.rare
    }
}

/// The moves of each position, as a function.
#[derive(Clone)]
pub struct Moves<F>(pub F);

impl<F: Fn(u32) -> Vec<u32>> Game for Moves<F> {
    type Position = u32;

    fn options(&mut self, &position: &u32, options: &mut Options<u32>) -> Result<()> {
        self.0(position).into_iter().try_for_each(|next| options.push([next]))
    }

    fn loop_error(&mut self, cycle: &[u32]) -> Error {
        Error::input(format!("{cycle:?}"))
    }
}
