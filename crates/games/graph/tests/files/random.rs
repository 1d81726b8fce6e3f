use fastrand::Rng;
use grundy_core::{Budget, Source};
use grundy_graph::{Graph, Header, SetSystem};

use crate::read;

/// A simple graph on `0..count`. The ends of an edge ascend, and edges are sorted by their second end.
struct Sample {
    count: usize,
    edges: Vec<(usize, usize)>,
}

/// A file of a sample, in which the vertices are numbered from `first`.
struct File {
    name: &'static str,
    header: Header,
    first: usize,
    text: String,
}

impl Sample {
    fn random(random: &mut Rng, most: usize) -> Sample {
        let (count, density) = (random.usize(3..most), random.f64());
        let edges = Sample::pairs(count).filter(|_| random.f64() < density * density).collect();
        Sample { count, edges }
    }

    fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..count).flat_map(|to| (0..to).map(move |from| (from, to)))
    }

    fn are_joined(&self, one: usize, other: usize) -> bool {
        self.edges.binary_search_by_key(&(one.max(other), one.min(other)), |&(from, to)| (to, from)).is_ok()
    }

    fn each_edge(&self, write: impl Fn(usize, usize) -> String) -> String {
        self.edges.iter().map(|&(from, to)| write(from, to)).collect()
    }

    fn each_vertex(&self, write: impl Fn(usize) -> String) -> String {
        (0..self.count).map(write).collect()
    }

    fn nauty(&self, prefix: &str, bits: Vec<bool>, padding: bool) -> String {
        let size = if self.count < 63 { vec![self.count] } else { vec![63, 0, self.count / 64, self.count % 64] };
        let digit = |bits: &[bool]| (0..6).fold(0, |sum, at| 2 * sum + usize::from(*bits.get(at).unwrap_or(&padding)));
        let digits = size.into_iter().chain(bits.chunks(6).map(digit));
        prefix.chars().chain(digits.map(|digit| char::from(digit as u8 + 63))).collect()
    }

    fn sparse6(&self) -> String {
        let width = self.count.next_power_of_two().ilog2();
        // A jump to each edge's second end, and then its first end. A last jump keeps the padding from being a loop.
        let jumps = self.edges.iter().scan(0, |current, &(from, to)| {
            Some([(std::mem::replace(current, to) < to).then_some(to), Some(from)].into_iter().flatten())
        });
        let last = self.edges.last().is_none_or(|edge| edge.1 < self.count - 1).then_some(self.count - 1);
        let item = |number: usize| (0..=width).rev().map(move |bit| number >> bit & 1 == 1);
        self.nauty(":", jumps.flatten().chain(last).flat_map(item).collect(), true)
    }

    fn files(&self) -> Vec<File> {
        let (n, m) = (self.count, self.edges.len());
        let lone = self.each_vertex(|v| format!("{v}\n"));
        let from_one = |prefix: &str| self.each_edge(|u, v| format!("{prefix}{} {}\n", u + 1, v + 1));
        let list =
            |u, start| (start..n).filter(|&v| self.are_joined(u, v)).map(|v| format!(" {v}")).collect::<String>();
        let row = |u| self.each_vertex(|v| format!(",{}", u8::from(self.are_joined(u, v))));
        let file = |name, header, first, text| File { name, header, first, text };
        let plain = |name, first, text| file(name, Header::Unstated, first, text);
        let matrix_market = "%%MatrixMarket matrix coordinate pattern symmetric";
        vec![
            file("g.txt", Header::Absent, 0, self.each_edge(|u, v| format!("{u} {v}\n")) + &lone),
            file("g.txt", Header::Present, 1, format!("{n} {m}\n{}", from_one(""))),
            file(
                "g.txt",
                Header::Present,
                0,
                format!("{n} {m}\n0\n{}", self.each_edge(|u, v| format!("{u} {v} 2.5\n"))),
            ),
            plain("g.txt", 0, self.each_edge(|u, v| format!("{u} {v} {{'a': 1, 'b': 2}}\n")) + &lone),
            plain(
                "g.csv",
                0,
                format!("Target,Source,id\n{}", self.each_edge(|u, v| format!("\"{v}\",{u},e\n"))) + &lone,
            ),
            plain(
                "g.csv",
                0,
                self.each_vertex(|v| format!(",{v}")) + &self.each_vertex(|u| format!("\n{u}{}", row(u))),
            ),
            plain("g.csv", 1, self.each_vertex(|u| format!("{}\n", &row(u)[1..]))),
            plain("g.mtx", 1, format!("{matrix_market}\n{n} {n} {m}\n{}", from_one(""))),
            plain("g.adjlist", 0, self.each_vertex(|u| format!("{u}:{}\n", list(u, 0)))),
            plain("g.adjlist", 0, self.each_vertex(|u| format!("{u}{}\n", list(u, u)))),
            plain("g.col", 1, format!("c random\np edge {n} {m}\n{}", from_one("e "))),
            plain(
                "g.dot",
                0,
                format!(
                    "strict graph {{\n{}}}",
                    self.each_vertex(|u| format!("\"{u}\" -- {{{}}} [a=<b>];\n", list(u, 0)))
                ),
            ),
            plain("g.g6", 0, self.nauty("", Sample::pairs(n).map(|(u, v)| self.are_joined(u, v)).collect(), false)),
            plain("g.s6", 0, self.sparse6()),
        ]
    }
}

#[test]
fn random_graphs_survive_every_format() {
    let mut random = Rng::with_seed(1);
    for round in 0..300 {
        let sample = Sample::random(&mut random, if round % 10 == 0 { 80 } else { 10 });
        for File { name, header, first, text } in sample.files() {
            let graph = read(name, &text, header).unwrap_or_else(|error| panic!("{text}\n{error}"));
            let number = |vertex| graph.name(vertex).parse::<usize>().unwrap() - first;
            let ends = graph.edges().iter().map(|&(from, to)| (number(from), number(to)));
            let mut edges: Vec<_> = ends.map(|(from, to)| (from.min(to), from.max(to))).collect();
            edges.sort_by_key(|&(from, to)| (to, from));
            assert_eq!((graph.vertex_count(), &edges), (sample.count, &sample.edges), "{text}");
        }
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_at_a_place() {
    let pieces = "\n|\n| |\t|,|;|:|\"|#|%|{|}|[|]|(|<|>|--|->|-|\\|/*|~|&|0|1|\
        99999999999|石|，|\u{FFFD}|subgraph s|e |node1,node2\n|source|```";
    let pieces: Vec<_> = pieces.split('|').collect();
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..2000 {
        for File { name, text, .. } in Sample::random(&mut random, 5).files() {
            let mut text = text;
            for _ in 0..random.usize(1..5) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + [0, 0, 1, 3, 20, 1000][random.usize(..6)]);
                text.replace_range(start..end, if random.bool() { pieces[random.usize(..pieces.len())] } else { "" });
            }
            let header = [Header::Unstated, Header::Present, Header::Absent][random.usize(..3)];
            let source = Source::new([name, name, "g", "g.adjlist"][random.usize(..4)], &text);
            let graph = Graph::read(&source, header, &budget).map(|graph| {
                let is_inside = |&(from, to): &(u32, u32)| (from.max(to) as usize) < graph.vertex_count();
                assert!(graph.edges().iter().all(is_inside), "{text:?}");
            });
            for error in [graph.err(), SetSystem::read_with(&source, header, &budget).err()].into_iter().flatten() {
                assert!(error.place().is_some(), "{text:?}: {error}");
            }
        }
    }
}
