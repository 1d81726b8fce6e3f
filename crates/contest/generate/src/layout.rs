//! What is worked out once about a problem's format.

use grundy_core::{Int, Span};
use grundy_rules::format::{Cases, Content, Format, Item, Shape, Size};
use grundy_rules::ir::{ArithOp, CompareOp, Expr, Node};
use grundy_rules::{Problem, Statement, Type, Value, conjuncts};

/// A problem's items and promises, arranged for making cases.
pub struct Layout<'p> {
    pub(crate) problem: &'p Problem,
    pub(crate) format: &'p Format,
    /// The item of each name.
    pub(crate) items: Vec<&'p Item>,
    /// For each name, whether it is a length or a number of vertices.
    pub(crate) is_size: Vec<bool>,
    /// The promises about a case, besides those of its items.
    pub(crate) promises: Vec<Condition>,
    /// The conditions of the outputs' `if`s that ask nothing about positions.
    pub(crate) forks: Vec<Condition>,
    defers_promises: bool,
}

/// Something that is true or false of a case.
pub(crate) struct Condition {
    pub expr: Expr,
    /// What fills the first slots of its frame.
    pub sources: Vec<Source>,
    pub slots: usize,
    /// The names that it reads, ascending.
    pub names: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Name(usize),
    /// How many cases share each total.
    Share,
    Nothing,
}

impl Condition {
    /// `None` if it reads a slot that no name fills.
    fn new(expr: Expr, sources: Vec<Source>, slots: usize) -> Option<Condition> {
        let mut names = Vec::new();
        for slot in expr.free_slots() {
            match sources.get(slot)? {
                Source::Name(name) => names.push(*name),
                Source::Share => {}
                Source::Nothing => return None,
            }
        }
        names.sort_unstable();
        Some(Condition { expr, sources, slots, names })
    }

    /// `None` if only a referee can evaluate this part of a statement.
    fn within(statement: &Statement, expr: &Expr, problem: &Problem) -> Option<Condition> {
        if expr.walk().any(Expr::is_query) || problem.needs_params(expr) {
            return None;
        }
        let sources = statement.reads.iter().map(|name| name.map_or(Source::Nothing, Source::Name));
        Condition::new(expr.clone(), sources.collect(), statement.question.slots.len())
    }

    /// That a case is not the closing line, and takes no more than its share of each total.
    fn of_format(format: &Format) -> Vec<Condition> {
        let (share, span) = (format.slots.len(), Span::default());
        let source = |slot| if slot < format.names.len() { Source::Name(slot) } else { Source::Nothing };
        let sources = Vec::from_iter((0..share).map(source).chain([Source::Share]));
        let mut nodes = Vec::from_iter(format.totals.iter().map(|(each, most)| {
            let all = Node::Arith(ArithOp::Mul, each.clone().into(), Expr::local(share, Type::INT, span).into());
            Node::Compare(CompareOp::Le, Expr::new(all, Type::INT, span).into(), most.clone().into())
        }));
        if let Cases::Until(last) = &format.cases {
            nodes.push(Node::Not(last.clone().into()));
        }
        let condition = |node| Condition::new(Expr::new(node, Type::BOOL, span), sources.clone(), share + 1);
        nodes.into_iter().map(|node| condition(node).expect("a format reads only its names")).collect()
    }
}

impl<'p> Layout<'p> {
    /// The layout of a problem.
    pub fn new(problem: &'p Problem) -> Layout<'p> {
        let format = &problem.format;
        let (mut promises, mut defers_promises) = (Condition::of_format(format), false);
        for statement in problem.general.promises.iter().chain(&problem.param_conditions) {
            for conjunct in conjuncts(Some(&statement.question.expr)) {
                let condition = Condition::within(statement, conjunct, problem);
                defers_promises |= condition.is_none();
                promises.extend(condition);
            }
        }
        let mut forks = Vec::new();
        for output in &problem.general.outputs {
            for expr in output.question.expr.walk() {
                if let Node::If(condition, ..) = &expr.node {
                    forks.extend(Condition::within(output, condition, problem));
                }
            }
        }
        let items = Vec::from_iter(format.items());
        Layout { problem, format, is_size: sizes(&items), items, promises, forks, defers_promises }
    }

    /// Whether some promise asks about positions or needs the rules of a case, so that only a referee can check it.
    pub fn defers_promises(&self) -> bool {
        self.defers_promises
    }

    /// Whether the output of a case depends on its number.
    pub(crate) fn numbers_its_cases(&self) -> bool {
        self.problem.general.outputs.iter().any(|output| output.reads.contains(&None))
    }

    /// Whether the range of an item follows from a size, as that of vertices and indices does.
    pub(crate) fn is_bound_by_a_size(&self, item: &Item) -> bool {
        content_exprs(item).iter().flat_map(|expr| expr.free_slots()).any(|slot| self.is_size.get(slot) == Some(&true))
    }

    /// The greatest constant among the bounds of sizes, and among those of other numbers.
    pub(crate) fn widest(&self) -> (u64, u64) {
        let magnitude = |number: &Int| u64::try_from(number.max(&-number)).unwrap_or(u64::MAX);
        let greatest = |exprs: Vec<&Expr>| {
            let constant = |expr: &Expr| match &expr.node {
                Node::Const(Value::Text(letters)) => Some(letters.len() as u64),
                Node::Const(value) => value.numbers().map(magnitude).max(),
                _ => None,
            };
            exprs.into_iter().flat_map(Expr::walk).filter_map(constant).max().unwrap_or(0)
        };
        let (mut sizes, mut values) = (0, 0);
        for (item, &is_size) in self.items.iter().zip(&self.is_size) {
            sizes = sizes.max(greatest(size_exprs(item)));
            let widest = if is_size { &mut sizes } else { &mut values };
            *widest = greatest(content_exprs(item)).max(*widest);
        }
        (sizes, values)
    }

    /// The text of an expression of the file.
    pub(crate) fn text_of(&self, expr: &Expr) -> &str {
        self.problem.own.source().slice(expr.span)
    }
}

pub(crate) fn columns(item: &Item) -> &[Item] {
    if let Content::Record(columns) = &item.content { columns } else { &[] }
}

pub(crate) fn is_graph(item: &Item) -> bool {
    item.shapes.iter().any(|shape| shape.is_of_graphs())
}

/// Whether its edges have to join all vertices.
pub(crate) fn is_spanning(item: &Item) -> bool {
    item.shapes.iter().any(|shape| matches!(shape, Shape::Tree | Shape::Connected))
}

/// Whether its shapes are about each of its lines, since those are lists of their own.
pub(crate) fn shapes_each_line(item: &Item) -> bool {
    matches!(item.sizes[..], [_, Size::Between(..)]) && !matches!(item.content, Content::Letters(_))
}

fn size_exprs(item: &Item) -> Vec<&Expr> {
    let sizes = item.sizes.iter().chain(columns(item).iter().flat_map(|column| &column.sizes));
    let ends = sizes.flat_map(|size| match size {
        Size::Exact(size) => vec![size],
        Size::Between(least, most) => vec![least, most],
    });
    ends.collect()
}

pub(crate) fn content_exprs(item: &Item) -> Vec<&Expr> {
    match &item.content {
        Content::Numbers(least, most) => vec![least, most],
        Content::Among(all) | Content::Letters(all) => vec![all],
        Content::Record(columns) => columns.iter().flat_map(content_exprs).collect(),
    }
}

/// The names that sizes and ranges of vertices read, and those that bound them in turn.
fn sizes(items: &[&Item]) -> Vec<bool> {
    let mut is_size = vec![false; items.len()];
    for (name, item) in items.iter().enumerate().rev() {
        let mut exprs = size_exprs(item);
        match columns(item) {
            [first, second, ..] if is_graph(item) => exprs.extend([first, second].into_iter().flat_map(content_exprs)),
            _ if is_size[name] || is_graph(item) => exprs.extend(content_exprs(item)),
            _ => {}
        }
        exprs.iter().flat_map(|expr| expr.free_slots()).filter(|&slot| slot < name).for_each(|it| is_size[it] = true);
    }
    is_size
}
