use super::*;
use crate::testing::{check_play, check_solutions, complaint, option_values, random_edges};

fn by_definition(game: &NodeKayles) -> Vec<u64> {
    let mut closed: Vec<u128> = (0..game.present.len()).map(|vertex| 1 << vertex).collect();
    for &(a, b) in game.graph.edges() {
        closed[a as usize] |= 1 << b;
        closed[b as usize] |= 1 << a;
    }
    let start: u128 = game.vertices().map(|vertex| 1 << vertex).sum();
    option_values(&start, |left| (0..closed.len()).filter(|v| left >> v & 1 == 1).map(|v| left & !closed[v]).collect())
}

fn on_edges(vertices: u32, edges: Vec<(u32, u32)>) -> NodeKayles {
    NodeKayles::new(Graph::numbered(vertices, edges).unwrap(), &Budget::unlimited()).unwrap()
}

#[test]
fn graphs_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..400 {
        let vertices = random.u32(1..17);
        let mut edges = random_edges(&mut random, vertices, [1, 2, 4][round % 3] * vertices as usize);
        if round % 4 == 0 {
            edges.extend(edges.clone().iter().map(|(a, b)| (vertices - 1 - a, vertices - 1 - b)));
        }
        let game = on_edges(vertices, edges);
        check_solutions(&game, &by_definition(&game), 1 + round % 2);
        check_play(Box::new(game), &mut random);
    }
}

#[test]
fn dense_graphs_of_two_words_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(2);
    for vertices in [64, 65, 128] {
        let pairs = (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
        let game = on_edges(vertices, pairs.filter(|_| random.u8(..4) > 0).collect());
        check_solutions(&game, &by_definition(&game), 2);
    }
}

#[test]
fn boards_with_holes_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..200 {
        let mut game = match round % 4 {
            0 => NodeKayles::queens(random.u32(1..7)).unwrap(),
            _ => NodeKayles::grid(random.u32(1..5), random.u32(1..6)).unwrap(),
        };
        for _ in 0..random.u8(..3) {
            let hole = random.usize(..game.present.len());
            game.present[hole] = false;
        }
        check_solutions(&game, &by_definition(&game), 1);
        check_play(Box::new(game), &mut random);
    }
}

#[test]
fn long_paths_play_as_dawsons_chess() {
    let mut values = vec![0];
    for length in 1..=512usize {
        let after = |taken: usize| values[taken.saturating_sub(1)] ^ values[(length - taken).saturating_sub(2)];
        values.push(grundy_core::mex((0..length).map(after)));
    }
    for length in [16, 30, 64, 70, 511] {
        let value = NodeKayles::grid(1, length).unwrap().value(&Budget::unlimited()).unwrap();
        assert_eq!(u64::from(value), values[length as usize], "{length}");
    }
    for length in [37, 500] {
        let cycle = on_edges(length, (0..length).map(|vertex| (vertex, (vertex + 1) % length)).collect());
        assert_eq!(cycle.value(&Budget::unlimited()), Ok(u32::from(values[length as usize - 3] == 0)));
    }
    // A clique in place of each vertex leaves the value as it is, and fills the wider sets.
    for (length, clique) in [(13, 11), (23, 13)] {
        let pairs = (0..length * clique).flat_map(|b| (0..b).map(move |a| (a, b)));
        let game = on_edges(length * clique, pairs.filter(|(a, b)| b / clique - a / clique <= 1).collect());
        assert_eq!(game.value(&Budget::unlimited()).map(u64::from), Ok(values[length as usize]));
    }
}

/// From OEIS A316632 and A344227.
#[test]
fn finds_the_published_values() {
    for (graph, value) in [("grid:3x12", 5), ("grid:16x3", 3), ("queens:8", 3), ("queens:10", 0)] {
        assert_eq!(NodeKayles::parse(graph).unwrap().value(&Budget::unlimited()), Ok(value), "{graph}");
    }
}

#[test]
fn explains_bad_graphs_and_moves() {
    let budget = Budget::unlimited();
    for (text, cause) in [("ring:5", "expected a graph"), ("grid:5", "rows by columns"), ("queens:23", "limit is 512")]
    {
        assert!(complaint(NodeKayles::parse(text)).contains(cause), "{text}");
    }
    let path = Graph::numbered(513, (0..512).map(|vertex| (vertex, vertex + 1)).collect()).unwrap();
    assert!(complaint(NodeKayles::new(path, &budget)).contains("limit is 512"));
    let game = NodeKayles::grid(2, 2).unwrap().play("A1", &budget).unwrap();
    for (typed, cause) in [("b1", "deleted"), ("b2 a1", "one vertex"), ("c7", "c7")] {
        assert!(complaint(game.play(typed, &budget)).contains(cause), "{typed}");
    }
}
