//! The rewrites of one player as a transducer. Its paths read a text, and write what a move from that leaves.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashMap;

use super::filter::Filter;
use super::rewrites::{End, Rewrite};
use super::word::{Atom, Images};

/// Letters are indices in the alphabet.
pub(super) struct Transducer {
    pub nodes: Vec<Node>,
    /// Where the moves start that pass the turn, and those that keep it.
    pub starts: [usize; 2],
}

#[derive(Default)]
pub(super) struct Node {
    /// The edges that read a letter, in ascending order of that.
    reading: Vec<(usize, Edge)>,
    /// Those that read nothing.
    pub free: Vec<Edge>,
    /// What the move comes to, if the text may end here.
    pub end: Option<End>,
}

pub(super) struct Edge {
    pub written: Vec<usize>,
    pub to: usize,
}

impl Node {
    pub fn on(&self, letter: usize) -> impl Iterator<Item = &Edge> {
        let from = self.reading.partition_point(|it| it.0 < letter);
        self.reading[from..].iter().take_while(move |it| it.0 == letter).map(|it| &it.1)
    }

    /// Whether a path that has come here does anything but go on by a free edge.
    pub fn matters(&self) -> bool {
        self.end.is_some() || !self.reading.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step<'a> {
    Start,
    Read(char),
    Write(char),
    /// Without images, it writes nothing.
    Stretch(&'a Filter, Option<&'a Images>),
    End(End),
}

/// Letters are written as late as they can be, so that rewrites that read the same begin alike.
fn steps<'a>(rewrite: &'a Rewrite<'_>) -> Vec<Step<'a>> {
    let write = |atom: &Atom| if let Atom::Letter(letter) = atom { Some(Step::Write(*letter)) } else { None };
    let (mut all, mut unwritten) = (Vec::new(), &rewrite.written.0[..]);
    for atom in &rewrite.taken.0 {
        let (before, rest) = unwritten.split_at(unwritten.iter().map_while(write).count());
        match (atom, rest) {
            (Atom::Letter(letter), _) => all.push(Step::Read(*letter)),
            (Atom::Stretch(index, _), [Atom::Stretch(kept, images), later @ ..]) if kept == index => {
                all.extend(
                    before.iter().filter_map(write).chain([Step::Stretch(&rewrite.filters[*index], Some(images))]),
                );
                unwritten = later;
            }
            (Atom::Stretch(index, _), _) => all.push(Step::Stretch(&rewrite.filters[*index], None)),
        }
    }
    all.extend(unwritten.iter().filter_map(write).chain([Step::End(rewrite.end)]));
    all
}

impl Transducer {
    /// Rewrites share the nodes of the steps that they begin or end with, which keeps the sets of nodes small.
    pub fn new(rewrites: &[Rewrite<'_>], letters: &[char], meter: &mut Meter) -> Result<Transducer> {
        let (mut tree, mut children) = (vec![(Step::Start, Vec::new()); 2], FxHashMap::default());
        for rewrite in rewrites {
            let mut parent = usize::from(rewrite.again);
            for step in steps(rewrite) {
                meter.add(20)?;
                parent = *children.entry((parent, step)).or_insert_with(|| {
                    let child = tree.len();
                    tree.push((step, Vec::new()));
                    tree[parent].1.push(child);
                    child
                });
            }
        }
        let (mut nodes, mut entries, mut made) = (Vec::new(), vec![0; tree.len()], FxHashMap::default());
        for (at, (step, children)) in tree.iter().enumerate().rev() {
            let mut later = Vec::from_iter(children.iter().map(|&child| entries[child]));
            later.sort_unstable();
            let first = nodes.len();
            entries[at] = *made.entry((step, later)).or_insert_with_key(|(_, later)| {
                add(&mut nodes, *step, later, letters);
                first
            });
            meter.add(20 + ((nodes.len() - first) * (letters.len() + children.len())) as u64)?;
        }
        Ok(Transducer { nodes, starts: [entries[0], entries[1]] })
    }
}

/// Appends the nodes of a step that any of the nodes `later` may follow. It begins at the first.
fn add(nodes: &mut Vec<Node>, step: Step<'_>, later: &[usize], letters: &[char]) {
    let (first, index) = (nodes.len(), |letter: &char| letters.partition_point(|it| it < letter));
    let edge = |text: &[char], to: usize| Edge { written: text.iter().map(index).collect(), to };
    let onwards = |text: &[char]| Vec::from_iter(later.iter().map(|&to| edge(text, to)));
    match step {
        Step::Start => nodes.push(Node { free: onwards(&[]), ..Node::default() }),
        Step::Write(letter) => nodes.push(Node { free: onwards(&[letter]), ..Node::default() }),
        Step::Read(letter) => {
            let reading = onwards(&[]).into_iter().map(|edge| (index(&letter), edge)).collect();
            nodes.push(Node { reading, ..Node::default() });
        }
        Step::End(end) => nodes.push(Node { end: Some(end), ..Node::default() }),
        Step::Stretch(filter, images) => nodes.extend(filter.accepts.iter().enumerate().map(|(state, &accepts)| {
            let read =
                |(letter, next): (usize, usize)| (letter, edge(images.map_or(&[], |all| &all[letter]), first + next));
            let free = if accepts { onwards(&[]) } else { Vec::new() };
            Node { reading: filter.steps(state).map(read).collect(), free, end: None }
        })),
    }
}
