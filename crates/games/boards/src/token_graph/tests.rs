use super::*;
use crate::testing::{check_play, check_solutions, complaint, option_values, random_edges};

fn on_edges(vertices: u32, edges: &[(u32, u32)], tokens: &[u32]) -> TokenGraph {
    TokenGraph {
        graph: Graph::numbered(vertices, edges.to_vec()).unwrap(),
        tokens: tokens.to_vec(),
        values: Arc::default(),
    }
}

fn options(edges: &[(u32, u32)], tokens: &[u32]) -> Vec<Vec<u32>> {
    let edges = distinct(edges.iter().copied());
    let slid = |token: usize, to: u32| [&tokens[..token], &[to], &tokens[token + 1..]].concat();
    (0..tokens.len())
        .flat_map(|token| edges_from(&edges, tokens[token]).iter().map(move |edge| slid(token, edge.1)))
        .collect()
}

/// Who wins each placing of three tokens, by working back from the ends of play.
fn winners(vertices: u32, edges: &[(u32, u32)]) -> HashMap<Vec<u32>, Winner> {
    let placings =
        (0..vertices.pow(3)).map(|code| vec![code % vertices, code / vertices % vertices, code / vertices / vertices]);
    let moves: Vec<_> = placings.map(|tokens| (options(edges, &tokens), tokens)).collect();
    let mut winners: HashMap<_, _> = moves.iter().map(|(_, tokens)| (tokens.clone(), Winner::Draw)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (options, tokens) in &moves {
            let wins = options.iter().any(|option| winners[option] == Winner::Second);
            if winners[tokens] == Winner::Draw
                && (wins || options.iter().all(|option| winners[option] == Winner::First))
            {
                winners.insert(tokens.clone(), Winner::first_if(wins));
                changed = true;
            }
        }
    }
    winners
}

#[test]
fn graphs_with_cycles_agree_with_the_definition() {
    let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
    let mut explain = SolveOptions::default();
    explain.explain = true;
    for _ in 0..250 {
        // Mostly downward edges give large finite values inside the cycles.
        let vertices = random.u32(1..9);
        let mut edges = random_edges(&mut random, vertices, 3);
        edges.extend(random_edges(&mut random, vertices, 50).into_iter().filter(|(from, to)| from > to));
        let winners = winners(vertices, &edges);
        for _ in 0..12 {
            let tokens = [(); 3].map(|()| random.u32(..vertices));
            let game = on_edges(vertices, &edges, &tokens);
            let solution = game.solve(&explain, &budget).unwrap();
            assert_eq!(solution.winner, Some(winners[&tokens[..]]), "{edges:?} {tokens:?}");
            let leading_to =
                |winner| options(&edges, &tokens).iter().filter(|&option| winners[option] == winner).count();
            let explained_as =
                |winner| solution.explained.iter().flatten().filter(|line| line.winner == winner).count();
            let expected = [Winner::Second, Winner::Draw, Winner::First].map(leading_to);
            assert_eq!([Winner::First, Winner::Draw, Winner::Second].map(explained_as), expected);
            assert_eq!(solution.winning_moves, Some(expected[0].into()));
            if solution.winner != Some(Winner::Draw) {
                check_progress(&game, &mut Vec::new(), &mut Vec::new());
                check_play(Box::new(game), &mut random);
            }
        }
    }
}

/// Follows the first winning move against every defence, and fails if a position comes back.
fn check_progress(game: &TokenGraph, line: &mut Vec<Vec<u32>>, finished: &mut Vec<Vec<u32>>) {
    assert!(!line.contains(&game.tokens), "{game:?}");
    if finished.contains(&game.tokens) {
        return;
    }
    line.push(game.tokens.clone());
    let best = game.solve(&SolveOptions::listing(1), &Budget::unlimited()).unwrap().moves;
    for tokens in options(game.graph.edges(), &game.tokens) {
        let slide = game.tokens.iter().zip(&tokens).find(|(from, to)| from != to);
        if best.is_empty() || slide.is_some_and(|(&from, &to)| game.sliding(from, to) == best[0]) {
            check_progress(&TokenGraph { tokens, ..game.clone() }, line, finished);
        }
    }
    finished.extend(line.pop());
}

#[test]
fn acyclic_graphs_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let vertices = random.u32(1..14);
        let edges: Vec<_> =
            random_edges(&mut random, vertices, 120).into_iter().filter(|(from, to)| from > to).collect();
        let tokens: Vec<_> = (0..random.u8(..3)).map(|_| random.u32(..vertices)).collect();
        check_solutions(
            &on_edges(vertices, &edges, &tokens),
            &option_values(&tokens, |tokens| options(&edges, tokens)),
            1,
        );
    }
}

#[test]
fn explains_unknown_vertices_and_bad_moves() {
    let (graph, budget) = (Graph::parse("start middle \n middle end").unwrap(), Budget::unlimited());
    assert!(complaint(TokenGraph::new(graph.clone(), &["strat"])).contains("start"));
    let game = TokenGraph::new(graph, &["start"]).unwrap();
    for (typed, cause) in [("middle end", "no token"), ("start -> end", "no edge"), ("start", "two vertices")] {
        assert!(complaint(game.play(typed, &budget)).contains(cause), "{typed}");
    }
}
