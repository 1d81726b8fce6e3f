//! The bare definition of a nim-sequence, and random games to hold the fast methods to it.

use fastrand::Rng;
use grundy_core::MexSet;

use crate::HeapGame;

/// The values of heaps `0..count`, from every option of every heap.
pub fn values(game: &HeapGame, count: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    let mut options = MexSet::default();
    for heap in 0..count {
        let rests = |parts| game.takes(parts).iter().map_while(|take| heap.checked_sub(take));
        rests(0).filter(|&rest| rest == 0).for_each(|_| options.insert(0));
        rests(1).filter(|&rest| rest > 0).for_each(|rest| options.insert(values[rest]));
        for rest in rests(2) {
            for a in (1..=rest / 2).filter(|a| !game.is_grundys_game() || 2 * a != rest) {
                options.insert(values[a] ^ values[rest - a]);
            }
        }
        for rest in rests(3) {
            for (a, b) in (1..=rest / 3).flat_map(|a| (a..=(rest - a) / 2).map(move |b| (a, b))) {
                options.insert(values[a] ^ values[b] ^ values[rest - a - b]);
            }
        }
        values.push(options.take_mex());
    }
    values
}

/// The sizes that each move leaves, in order.
pub fn moves(game: &HeapGame, heap: usize) -> Vec<Vec<usize>> {
    let triples = (0..=heap).flat_map(|c| (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c])));
    let allowed = |sizes: &Vec<usize>| {
        let take = heap.checked_sub(sizes.iter().sum());
        take.is_some_and(|take| game.takes(sizes.len()).contains(take))
            && !(game.is_grundys_game() && sizes[0] == sizes[1])
    };
    let mut moves: Vec<_> =
        triples.map(|sizes| sizes.into_iter().filter(|&size| size > 0).collect()).filter(allowed).collect();
    moves.sort_unstable();
    moves
}

pub fn game(code: &str) -> HeapGame {
    HeapGame::parse(code).unwrap()
}

/// A code in the given base, 4, 8 or 16, with up to `longest` digits after the point.
pub fn random_code(random: &mut Rng, base: u32, longest: usize) -> HeapGame {
    let whole = if random.u8(..5) == 0 { random.u32(..base) & 12 } else { 0 };
    let digits: String = (0..random.usize(1..=longest)).map(|_| random.digit(base)).collect();
    game(&format!("{whole:X}.{digits}"))
}

/// A game of the family `sub` or `allbut`.
pub fn random_list(random: &mut Rng, family: &str, largest: usize) -> HeapGame {
    let mut run = || {
        let first = random.usize(1..=largest);
        format!("{first}..{}", if random.u8(..4) == 0 { random.usize(first..=largest) } else { first })
    };
    let runs = [run(), run(), run(), run()];
    game(&format!("{family}:{}", runs[..random.usize(1..=4)].join(",")))
}
