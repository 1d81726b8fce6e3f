//! Checking calls of the functions on texts, grids and graphs.

use std::ops::RangeInclusive;

use grundy_core::{Result, Span};

use super::Checker;
use crate::ir::{Expr, LibraryOp, Node};
use crate::{Type, Value, interpret, lookups};

/// How many arguments a function takes.
pub(super) fn arguments_of(op: LibraryOp) -> RangeInclusive<usize> {
    use LibraryOp::*;
    match op {
        Join | Ord | Choices | Width | Transposed | Runs => 1..=1,
        Text | Number | Digits | Subsets | Grid | Cancelled => 1..=2,
        Regions => 2..=3,
        Cell | Rewrites | RotatedRewrites | Children | Follow => 3..=3,
        _ => 2..=2,
    }
}

impl Checker<'_> {
    /// A call that has the right number of arguments.
    pub(super) fn library(&mut self, op: LibraryOp, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        use LibraryOp::*;
        const INT: Type = Type::INT;
        const TEXT: Type = Type::TEXT;
        const GRID: Type = Type::GRID;
        let first = arguments[0].ty;
        let (wanted, result): (&[Type], Type) = match op {
            Join => (&[Type::TEXT_LIST], TEXT),
            Split => (&[TEXT, TEXT], Type::TEXT_LIST),
            Ord => (&[TEXT], INT),
            Text => (&[INT, INT], TEXT),
            Number if first == Type::TEXT_LIST => {
                let letters = arguments.remove(0);
                arguments.insert(0, self.library(Join, vec![letters], span)?);
                (&[TEXT, INT], INT)
            }
            Number => (&[if first == TEXT { TEXT } else { Type::INT_LIST }, INT], INT),
            Digits => (&[INT, INT], Type::INT_LIST),
            Gcd => (&[Type::INT_LIST], INT),
            Subsets => (&[first, INT], self.item_type(&arguments[0]).and(self.list_type(first, span))?),
            Runs => (&[first], self.item_type(&arguments[0]).and(self.list_type(first, span))?),
            Cancelled if arguments.len() == 2 => (&[TEXT, Type::TEXT_LIST], TEXT),
            Cancelled => (&[first], self.item_type(&arguments[0]).and(Ok(first))?),
            Follow => (&[TEXT, TEXT, Type::INT_ROWS], INT),
            Choices => {
                let choice = self.choice_type(&arguments[0])?;
                (&[if first == TEXT { Type::TEXT_LIST } else { first }], self.list_type(choice, span)?)
            }
            Grid if arguments.len() == 1 => return self.convert(arguments.remove(0), GRID),
            Grid => (&[INT, INT], GRID),
            Width => (&[GRID], INT),
            Transposed => (&[GRID], GRID),
            Cell => (&[GRID, INT, INT], TEXT),
            Cells => (&[GRID, TEXT], Type::INT_ROWS),
            Rewrites | RotatedRewrites => {
                let own = if matches!(first, TEXT | Type::NEVER) { first } else { GRID };
                (&[own, GRID, GRID], self.list_type(own, span)?)
            }
            Regions => (&[GRID, TEXT, INT], self.list_type(GRID, span)?),
            Successors | Neighbours | Children | EdgesFrom => {
                let (edges, vertex) = graph_types(op, &arguments);
                (&[edges, vertex, vertex], if op == EdgesFrom { edges } else { self.list_type(vertex, span)? })
            }
            Letters | Occurs | Order | OfLength | Find | Pieces | Uncovered | OfForms(_) => {
                unreachable!("it is not called here")
            }
        };
        if matches!(op, Runs | Cancelled) && first.holds_positions() {
            return Err(self.error(arguments[0].span, "this takes a list of anything but positions"));
        }
        match op {
            Text | Number | Digits if arguments.len() == 1 => arguments.push(Expr::int(10, span)),
            Regions if arguments.len() == 2 => arguments.push(Expr::int(4, span)),
            _ => {}
        }
        let arguments = arguments.into_iter().zip(wanted).map(|(given, &ty)| self.convert(given, ty));
        let mut arguments: Vec<Expr> = arguments.collect::<Result<_>>()?;
        if let Some(rows) = self.rows_by_vertex(op, &arguments) {
            let (vertex, rows_type) = (arguments.swap_remove(1), self.list_type(result, span)?);
            return self.with_named(vertex, |_, vertex| Ok(lookups::row_of(rows, rows_type, vertex, span)));
        }
        self.make(Node::Library(op, arguments), result, span)
    }

    /// The answers of a function of a constant graph, for every vertex that has one.
    fn rows_by_vertex(&self, op: LibraryOp, arguments: &[Expr]) -> Option<Vec<(Value, Value)>> {
        use LibraryOp::{Children, EdgesFrom, Neighbours, Successors};
        let value = |expr: &Expr| if let Node::Const(value) = &expr.node { Some(value.clone()) } else { None };
        let is_of_graphs = matches!(op, Successors | Neighbours | Children | EdgesFrom);
        let edges = value(&arguments[0]).filter(|_| is_of_graphs && value(&arguments[1]).is_none())?;
        let root = arguments.get(2).map_or(Some(Value::Bool(false)), value)?;
        interpret::rows_by_vertex(op, &edges, &root, self.meter.budget())
    }

    /// The type of one way to take an item of every list.
    fn choice_type(&self, lists: &Expr) -> Result<Type> {
        let item_of = |ty: Type| self.item_type(&Expr::local(0, ty, lists.span));
        let Some(members) = lists.ty.members() else {
            let item = item_of(self.item_type(lists)?)?;
            // Lists of unknown types may yet give tuples.
            return if lists.ty == Type::NEVER { Ok(item) } else { self.list_type(item, lists.span) };
        };
        let items = members.into_iter().map(item_of).collect::<Result<Vec<_>>>()?;
        if items.iter().all(|&item| item == items[0]) {
            return self.list_type(items[0], lists.span);
        }
        Ok(Type::tuple(&items).expect("the lists of a tuple hold no tuples"))
    }
}

/// The types of a graph and of its vertices. Its rows may be tuples, and its vertices texts or lists.
fn graph_types(op: LibraryOp, arguments: &[Expr]) -> (Type, Type) {
    let edges = arguments[0].ty;
    let vertex = arguments[1..].iter().map(|vertex| vertex.ty).find(|&ty| ty != Type::NEVER).unwrap_or(Type::NEVER);
    let row = edges.item().filter(|&row| row != Type::TEXT);
    let end = match row.and_then(Type::members).as_deref() {
        Some(&[from, to, ..]) if from == to || op == LibraryOp::EdgesFrom => Some(from),
        _ => row.and_then(Type::item),
    };
    match end {
        Some(Type::NEVER) if !vertex.holds_positions() => {
            (edges, if vertex == Type::BOOL { Type::INT } else { vertex })
        }
        Some(end) if !matches!(end, Type::BOOL | Type::NEVER) && !edges.holds_positions() => (edges, end),
        _ => (Type::INT_ROWS, Type::INT),
    }
}
