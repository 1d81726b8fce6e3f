//! The layout of a problem's input, and the promises that its statements make about it.

use grundy_core::Span;

use crate::Type;
use crate::ir::{Expr, Slot};

/// What a problem reads. All its expressions share one frame, whose first slots are the [`names`](Format::names).
/// They call no function that reads a param which the input sets, and ask nothing about positions.
#[derive(Clone, Debug)]
pub struct Format {
    /// The name of each item, in the order of reading.
    pub names: Vec<InputName>,
    /// The lines above `cases`, which are read once.
    pub shared: Vec<Vec<Item>>,
    /// How many cases follow them.
    pub cases: Cases,
    /// A number of each case, and the most that these may add up to.
    pub totals: Vec<(Expr, Expr)>,
    /// The lines of one case.
    pub lines: Vec<Vec<Item>>,
    /// The name of each slot of the frame.
    pub slots: Vec<String>,
}

/// A name that `input` gives a value.
#[derive(Clone, Debug)]
pub struct InputName {
    /// The name.
    pub name: String,
    /// The type of its value.
    pub ty: Type,
    /// The index of the param that it sets, if it is one.
    pub param: Option<usize>,
}

/// How the cases of an input end.
#[derive(Clone, Debug)]
pub enum Cases {
    /// There is one.
    One,
    /// Their number comes first, and lies between these two.
    Counted(Expr, Expr),
    /// With the input.
    UntilEnd,
    /// With a first line for which this holds.
    Until(Expr),
}

/// One item of an `input` statement, or one column of a record.
#[derive(Clone, Debug)]
pub struct Item {
    /// Where its value goes.
    pub slot: Slot,
    /// The type of its value.
    pub ty: Type,
    /// At most two, the outer first. With [`Content::Letters`] the last is the length of a word, and with none a word
    /// is one letter. A record has exactly one.
    pub sizes: Vec<Size>,
    /// What stands innermost.
    pub content: Content,
    /// What else is promised of it.
    pub shapes: Vec<Shape>,
    /// Its text.
    pub span: Span,
}

/// The length of a list or a word.
#[derive(Clone, Debug)]
pub enum Size {
    /// This one.
    Exact(Expr),
    /// Any between these two. A list then starts with its length, and a word does not.
    Between(Expr, Expr),
}

/// What an item is made of.
#[derive(Clone, Debug)]
pub enum Content {
    /// Numbers between these two.
    Numbers(Expr, Expr),
    /// Items of this list of numbers or of words.
    Among(Expr),
    /// Words of the letters of this text.
    Letters(Expr),
    /// Lines of these items, each of which may use those before it.
    Record(Vec<Item>),
}

/// A promise about a list as a whole. In a graph, the first two numbers of a row are the ends of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// No two items, or no two rows, are equal.
    Distinct,
    /// No item, or row, is less than the one before.
    Sorted,
    /// Each item, or row, is greater than the one before.
    Increasing,
    /// The edges join all the vertices, with no cycle.
    Tree,
    /// Each edge leads to a greater vertex.
    Acyclic,
    /// No edge joins a vertex to itself, and no two join the same vertices in either direction.
    Simple,
    /// The edges join all the vertices, if their directions are ignored.
    Connected,
}

impl Shape {
    pub(crate) const WORDS: [(&str, Shape); 7] = [
        ("distinct", Shape::Distinct),
        ("sorted", Shape::Sorted),
        ("increasing", Shape::Increasing),
        ("tree", Shape::Tree),
        ("acyclic", Shape::Acyclic),
        ("simple", Shape::Simple),
        ("connected", Shape::Connected),
    ];

    /// Whether it is about the edges of a graph.
    pub fn is_of_graphs(self) -> bool {
        !matches!(self, Shape::Distinct | Shape::Sorted | Shape::Increasing)
    }
}

impl Format {
    /// The items of all lines, in the order of the names.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.shared.iter().chain(&self.lines).flatten()
    }

    /// The names that set a param.
    pub fn params(&self) -> impl Iterator<Item = &InputName> {
        self.names.iter().filter(|name| name.param.is_some())
    }

    /// Whether the input sets any param.
    pub fn sets_params(&self) -> bool {
        self.params().next().is_some()
    }

    /// Whether it sets one to a list or a text.
    pub fn sets_a_list_param(&self) -> bool {
        self.params().any(|name| name.ty != Type::INT)
    }

    /// How many of the names are read once, above `cases`.
    pub fn shared_names(&self) -> usize {
        self.shared.iter().map(Vec::len).sum()
    }
}

impl Item {
    /// The expressions of its sizes and its content.
    pub fn exprs(&self) -> Vec<&Expr> {
        let sizes = self.sizes.iter().flat_map(|size| match size {
            Size::Exact(size) => vec![size],
            Size::Between(least, most) => vec![least, most],
        });
        let content = match &self.content {
            Content::Numbers(least, most) => vec![least, most],
            Content::Among(all) | Content::Letters(all) => vec![all],
            Content::Record(columns) => columns.iter().flat_map(Item::exprs).collect(),
        };
        sizes.chain(content).collect()
    }
}
