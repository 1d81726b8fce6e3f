use super::*;
use crate::testing::{check_play, check_solutions, complaint, option_values, random_edges};

fn on_edges(vertices: u32, edges: Vec<(u32, u32)>) -> Hackenbush {
    Hackenbush::new(Graph::numbered(vertices, edges).unwrap(), "1", &Budget::unlimited()).unwrap()
}

/// Those of the edges `kept` that reach vertex 0.
fn grounded(edges: &[(u32, u32)], kept: u32) -> u32 {
    let (mut vertices, mut reached) = (1u32, 0);
    for (edge, &(a, b)) in edges.iter().flat_map(|_| edges.iter().enumerate()) {
        if kept >> edge & 1 == 1 && vertices & (1 << a | 1 << b) != 0 {
            (vertices, reached) = (vertices | 1 << a | 1 << b, reached | 1 << edge);
        }
    }
    reached
}

#[test]
fn agrees_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let vertices = random.u32(1..9);
        let edges = random_edges(&mut random, vertices, 10);
        let expected = option_values(&grounded(&edges, u32::MAX), |&kept| {
            (0..edges.len())
                .filter(|edge| kept >> edge & 1 == 1)
                .map(|edge| grounded(&edges, kept ^ 1 << edge))
                .collect()
        });
        let game = on_edges(vertices, edges);
        check_solutions(&game, &expected, 1);
        check_play(Box::new(game), &mut random);
    }
}

#[test]
fn all_cuts_at_once_agree_with_one_at_a_time() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        // Deep trees with a few more edges have long necklaces with beads on them.
        let (vertices, reach) = (random.u32(2..70), random.u32(1..5));
        let mut edges = random_edges(&mut random, vertices, 12);
        edges.extend((1..vertices).map(|vertex| (random.u32(vertex.saturating_sub(reach)..vertex), vertex)));
        random.shuffle(&mut edges);
        let after = |cut: usize| Some(on_edges(vertices, [&edges[..cut], &edges[cut + 1..]].concat()).value());
        let expected: Vec<_> = (0..edges.len()).map(after).collect();
        assert_eq!(
            on_edges(vertices, edges.clone()).values_after_cuts(&Budget::unlimited()),
            Ok(expected),
            "{edges:?}"
        );
    }
}

#[test]
fn a_long_ring_opens_into_two_stalks() {
    const EDGES: u32 = 100_001;
    let ring = on_edges(EDGES, (0..EDGES).map(|vertex| (vertex, (vertex + 1) % EDGES)).collect());
    let expected = (0..EDGES).map(|cut| Some(cut ^ (EDGES - 1 - cut))).collect();
    assert_eq!((ring.value(), ring.values_after_cuts(&Budget::unlimited())), (1, Ok(expected)));
}

#[test]
fn explains_an_unknown_ground_and_bad_cuts() {
    let (graph, budget) = (Graph::parse("soil stem \n stem leaf").unwrap(), Budget::unlimited());
    assert!(complaint(Hackenbush::new(graph.clone(), "soul", &budget)).contains("soil"));
    let game = Hackenbush::new(graph, "soil", &budget).unwrap().play("stem soil", &budget).unwrap();
    for (typed, cause) in [("stem leaf", "is standing"), ("stem", "two ends")] {
        assert!(complaint(game.play(typed, &budget)).contains(cause), "{typed}");
    }
}
