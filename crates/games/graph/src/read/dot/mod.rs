//! Graphviz's DOT. Attributes and ports only affect a drawing, and are dropped.

mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use grundy_core::{Budget, Meter, Result, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use tokens::Token::{self, Keyword, Mark};
use tokens::Tokens;

use super::builder::Edges;
use super::name_reader::NameReader;
use crate::Graph;

/// Subgraphs nest this deep at most.
const MOST_NESTED: usize = 10_000;

/// One side of an edge: a vertex, a list of them, or a subgraph.
struct Side<'a> {
    /// Its stretch of `Parser::mentions`.
    mentions: Range<usize>,
    /// A subgraph also holds the vertices of earlier ones with its name.
    name: Option<Cow<'a, str>>,
    /// The byte at which it is written.
    start: u32,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: NameReader<'a>,
    edges: Edges<'a>,
    is_directed: bool,
    /// The edges so far, in a strict graph, which drops repeats.
    seen: Option<FxHashSet<(u32, u32)>>,
    /// Every mention of a vertex, in order, so that a subgraph is a stretch of it.
    mentions: Vec<u32>,
    subgraphs: FxHashMap<Cow<'a, str>, Vec<Range<usize>>>,
    meter: Meter,
}

pub(super) fn read(source: &Source, budget: &Budget) -> Result<Graph> {
    let mut tokens = Tokens::new(source, budget)?;
    let is_strict = tokens.accept(Keyword("strict"))?;
    let is_directed = tokens.accept(Keyword("digraph"))?;
    if !is_directed && !tokens.accept(Keyword("graph"))? {
        let error = tokens.error("a DOT file starts with `graph {` or `digraph {`");
        return Err(error.hint("add that line, or name the file's format with --graph-format"));
    }
    tokens.accept_name()?;
    let mut parser = Parser {
        tokens,
        names: NameReader::new(source, budget),
        edges: Edges::new(source, budget),
        is_directed,
        seen: is_strict.then(FxHashSet::default),
        mentions: Vec::new(),
        subgraphs: FxHashMap::default(),
        meter: budget.meter(),
    };
    parser.expect("{")?;
    parser.statements()?;
    parser.tokens.accept(Mark(";"))?;
    if parser.tokens.current != Token::End {
        return Err(parser.tokens.error("text follows the end of the graph").hint("keep one graph a file"));
    }
    if !is_directed {
        parser.edges.set_undirected();
    }
    Ok(parser.edges.into_graph(parser.names.finish()?))
}

impl<'a> Parser<'a> {
    /// Reads to the brace that closes the graph. Open subgraphs wait on a stack, so that nesting needs no recursion.
    fn statements(&mut self) -> Result<()> {
        let mut open: Vec<(Side<'a>, Option<Side<'a>>)> = Vec::new();
        // The side before an edge's mark, while the side after it is being read.
        let mut before: Option<Side<'a>> = None;
        loop {
            let (start, first) = (self.tokens.span.start, self.mentions.len());
            let side = match self.tokens.current {
                Mark("{") | Keyword("subgraph") => {
                    if open.len() == MOST_NESTED {
                        return Err(self.tokens.error(format!("subgraphs may nest at most {MOST_NESTED} deep")));
                    }
                    let name = if self.tokens.accept(Keyword("subgraph"))? { self.tokens.accept_name()? } else { None };
                    self.expect("{")?;
                    open.push((Side { mentions: first..first, name, start }, before.take()));
                    continue;
                }
                Token::Name(_) => {
                    let name = self.tokens.name()?;
                    if before.is_none() && self.tokens.accept(Mark("="))? {
                        self.tokens.name()?;
                        continue;
                    }
                    self.vertices(name)?;
                    Side { mentions: first..self.mentions.len(), name: None, start }
                }
                _ if before.is_some() => return Err(self.tokens.expected("the other end of the edge")),
                Mark("}") => {
                    self.tokens.advance()?;
                    let Some((mut side, outer)) = open.pop() else { return Ok(()) };
                    (side.mentions.end, before) = (first, outer);
                    if let Some(name) = &side.name {
                        self.make_room(self.subgraphs.len(), self.subgraphs.capacity(), 48)?;
                        self.subgraphs.entry(name.clone()).or_default().push(side.mentions.clone());
                    }
                    side
                }
                Keyword("graph" | "node" | "edge") => {
                    self.tokens.advance()?;
                    if self.tokens.current != Mark("[") {
                        return Err(self.tokens.expected("`[`").hint("quote a name that is a keyword"));
                    }
                    self.attributes()?;
                    continue;
                }
                Mark(";" | ",") => {
                    self.tokens.advance()?;
                    continue;
                }
                _ => return Err(self.tokens.expected("a vertex, a subgraph or `}`")),
            };
            if let Some(before) = before.take() {
                self.connect(&before, &side)?;
            }
            if self.accept_edge_mark()? {
                before = Some(side);
            } else {
                self.attributes()?;
            }
        }
    }

    /// Reads `a:port, b`, of which the first name is read already.
    fn vertices(&mut self, mut name: Cow<'a, str>) -> Result<()> {
        loop {
            self.mentions.push(self.names.intern(&name)?);
            while self.tokens.accept(Mark(":"))? {
                self.tokens.name()?;
            }
            if !self.tokens.accept(Mark(","))? {
                return Ok(());
            }
            let Some(next) = self.tokens.accept_name()? else { return Ok(()) };
            name = next;
        }
    }

    fn accept_edge_mark(&mut self) -> Result<bool> {
        let (kind, right, wrong) = if self.is_directed { ("digraph", "->", "--") } else { ("graph", "--", "->") };
        if self.tokens.current == Mark(wrong) {
            return Err(self.tokens.error(format!("the edges of a `{kind}` are written with `{right}`")));
        }
        self.tokens.accept(Mark(right))
    }

    fn attributes(&mut self) -> Result<()> {
        while self.tokens.accept(Mark("["))? {
            while !self.tokens.accept(Mark("]"))? {
                match self.tokens.current {
                    Token::Name(_) | Keyword(_) | Mark("=" | "," | ";") => self.tokens.advance()?,
                    _ => return Err(self.tokens.expected("an attribute or `]`")),
                };
            }
        }
        Ok(())
    }

    fn expect(&mut self, mark: &'static str) -> Result<()> {
        if self.tokens.accept(Mark(mark))? { Ok(()) } else { Err(self.tokens.expected(&format!("`{mark}`"))) }
    }

    fn connect(&mut self, before: &Side<'a>, after: &Side<'a>) -> Result<()> {
        let is_vertex = |side: &Side<'_>| side.name.is_none() && side.mentions.len() == 1;
        if is_vertex(before) && is_vertex(after) {
            return self.add(self.mentions[before.mentions.start], self.mentions[after.mentions.start], before.start);
        }
        let (starts, ends) = (self.members(before)?, self.members(after)?);
        starts.iter().try_for_each(|&from| ends.iter().try_for_each(|&to| self.add(from, to, before.start)))
    }

    /// The vertices of a side, each once.
    fn members(&mut self, side: &Side<'a>) -> Result<Vec<u32>> {
        let named = side.name.as_ref().and_then(|name| self.subgraphs.get(name));
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        for stretch in named.map_or(std::slice::from_ref(&side.mentions), Vec::as_slice) {
            self.meter.tick()?;
            for &vertex in &self.mentions[stretch.clone()] {
                self.meter.add(2)?;
                members.extend(seen.insert(vertex).then_some(vertex));
            }
        }
        Ok(members)
    }

    fn add(&mut self, from: u32, to: u32, start: u32) -> Result<()> {
        self.meter.add(2)?;
        if let Some(seen) = &self.seen {
            self.make_room(seen.len(), seen.capacity(), 8)?;
        }
        let key = if self.is_directed { (from, to) } else { (from.min(to), from.max(to)) };
        if self.seen.as_mut().is_none_or(|seen| seen.insert(key)) { self.edges.push(from, to, start) } else { Ok(()) }
    }

    /// A full hash table moves to one of twice its size, all at once.
    fn make_room(&self, entries: usize, capacity: usize, entry_bytes: usize) -> Result<()> {
        self.meter.budget().reserve(if entries == capacity { 3 * entries * entry_bytes } else { 0 })
    }
}
