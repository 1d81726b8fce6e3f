use grundy_core::{Budget, Source, StopReason};
use grundy_graph::{Graph, Header, SetSystem};

#[test]
fn every_reader_stops_when_its_steps_run_out() {
    let many = |piece: &str| piece.repeat(100_000);
    let budget = || Budget::unlimited().with_steps(50_000);
    for (name, text) in [
        ("g", many("1 2\n")),
        ("g", many("1 ")),
        ("g", many("# note\n")),
        ("g", format!("source,target,weight\n{}", many("a,b,1\n"))),
        ("g.adjlist", many("1 ")),
        ("g.col", format!("p edge 2 100000\n{}", many("e 1 2\n"))),
        ("g.dot", format!("graph {{ {} }}", many("a;"))),
        ("g.dot", format!("graph {{ {} }}", many("/**/"))),
        ("g.g6", format!("~?~?{}", "?".repeat(4032 * 4031 / 12))),
        ("g.s6", format!(":A{}", many("?"))),
    ] {
        let error = Graph::read(&Source::new(name, &text), Header::Unstated, &budget()).unwrap_err();
        assert_eq!(error.stop_reason(), Some(StopReason::Steps), "{name}: {}", &text[..30]);
    }
    let error = SetSystem::read(&Source::new("s", many("1 ")), &budget()).unwrap_err();
    assert_eq!(error.stop_reason(), Some(StopReason::Steps));
}

#[test]
fn a_small_file_of_a_huge_graph_keeps_to_the_memory_limit() {
    let side: String = (0..20_000).map(|vertex| format!("{vertex} ")).collect();
    let file = Source::new("g.dot", format!("graph {{ {{ {side} }} -- {{ {side} }} }}"));
    let error = Graph::read(&file, Header::Unstated, &Budget::unlimited().with_memory_limit(20 << 20)).unwrap_err();
    assert_eq!(error.stop_reason(), Some(StopReason::Memory));
}
