//! The functions of graphs, which are lists of rows `[u, v, ...]`.

use std::collections::{BTreeMap, VecDeque};

use grundy_core::{Meter, Span};
use rustc_hash::FxHashSet;

use super::fault::{Fault, Outcome};
use crate::Value;
use crate::ir::LibraryOp;

/// The answer of a function for each vertex that has one, or only for `wanted`. `root` is that of `children`.
pub(super) fn by_vertex(
    op: LibraryOp,
    edges: &[Value],
    (wanted, root): (Option<&Value>, &Value),
    span: Span,
    meter: &mut Meter,
) -> Outcome<BTreeMap<Value, Vec<Value>>> {
    let mut rows = BTreeMap::<Value, Vec<Value>>::new();
    let mut add = |from: &Value, item: &Value| {
        if op == LibraryOp::Children || wanted.is_none_or(|wanted| wanted == from) {
            rows.entry(from.clone()).or_default().push(item.clone());
        }
    };
    for edge in edges {
        meter.add(if wanted.is_some() && op != LibraryOp::Children { 2 } else { 20 })?;
        match (op, edge.as_list().unwrap_or_default()) {
            (LibraryOp::EdgesFrom, [from, ..]) => add(from, edge),
            (LibraryOp::Successors, [from, to, ..]) => add(from, to),
            (_, [from, to, ..]) => [(from, to), (to, from)].into_iter().for_each(|(from, to)| add(from, to)),
            _ => {
                return Err(Fault::new(
                    span,
                    "an edge of this graph has fewer than two ends",
                    "write each as `[u, v]`",
                ));
            }
        }
    }
    for row in rows.values_mut().filter(|_| op != LibraryOp::EdgesFrom) {
        row.sort_unstable();
        row.dedup();
    }
    if op != LibraryOp::Children {
        return Ok(rows);
    }
    let (mut children, mut queue, mut seen) = (BTreeMap::new(), VecDeque::from([root]), FxHashSet::from_iter([root]));
    while let Some(vertex) = queue.pop_front() {
        meter.add(20)?;
        let fresh = Vec::from_iter(rows.get(vertex).into_iter().flatten().filter(|&other| seen.insert(other)));
        children.insert(vertex.clone(), fresh.iter().copied().cloned().collect());
        queue.extend(fresh);
    }
    Ok(children)
}
