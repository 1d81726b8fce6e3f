//! Checking the rules' functions, once for each tuple of argument types.
//!
//! A recursive call first has the type `NEVER`. If the body then turns out to have another, it is checked again with
//! that one, until nothing changes.

use grundy_core::{Result, Span};
use rustc_hash::FxHashSet;

use super::instances::{Draft, Signature};
use super::{Checker, Frame};
use crate::ir::{Expr, FunctionId, Node};
use crate::limits::{MAX_CALL_DEPTH, MAX_DEPTH};
use crate::{Function, Type};

impl Checker<'_> {
    pub(super) fn call_function(&mut self, index: usize, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let (id, ty) = self.instance((index, arguments.iter().map(|argument| argument.ty).collect()), span)?;
        self.make(Node::Call(id, arguments), ty, span)
    }

    /// Finds the unknown names and other faults in functions that nothing calls.
    pub(super) fn check_unused_functions(&mut self) -> Result<()> {
        let used: FxHashSet<usize> = self.instances.0.keys().map(|&(index, _)| index).collect();
        self.frame = Frame::new(self.declared.source);
        for (index, function) in self.declared.names.functions.iter().enumerate() {
            if !used.contains(&index) {
                self.instance((index, vec![Type::NEVER; function.arguments.len()]), function.name.span)?;
            }
        }
        Ok(())
    }

    fn instance(&mut self, signature: Signature, span: Span) -> Result<(FunctionId, Type)> {
        let functions = self.declared.functions;
        if let Some(&id) = self.instances.0.get(&signature) {
            return Ok((id, functions[id].body.ty));
        }
        if let Some(&index) = self.staging.indices.get(&signature) {
            let draft = &mut self.staging.drafts[index];
            draft.is_called_unfinished |= draft.finished.is_none();
            return Ok((functions.count() + index, draft.result));
        }
        let index = self.staging.drafts.len();
        if index == MAX_CALL_DEPTH {
            return Err(
                self.error(span, format!("one call leads to too many functions: the limit is {MAX_CALL_DEPTH}"))
            );
        }
        let result = self.staging.results.get(&signature).copied().unwrap_or(Type::NEVER);
        self.staging.indices.insert(signature.clone(), index);
        self.staging.drafts.push(Draft { signature, result, is_called_unfinished: false, finished: None });
        let caller = std::mem::replace(&mut self.frame, Frame::new(self.declared.source));
        let finished = self.finish_draft(index);
        self.frame = caller;
        let found = (functions.count() + index, finished?);
        if index == 0 {
            for draft in std::mem::take(&mut self.staging).drafts {
                let id = functions.push(draft.finished.expect("the outermost call finishes last"));
                self.instances.0.insert(draft.signature, id);
            }
        }
        Ok(found)
    }

    fn finish_draft(&mut self, index: usize) -> Result<Type> {
        let signature = self.staging.drafts[index].signature.clone();
        let syntax = &self.declared.names.functions[signature.0];
        let body = loop {
            self.frame = Frame::new(self.declared.source);
            self.frame.declare_all(syntax.arguments.iter().zip(signature.1.iter().copied()))?;
            self.frame.add_variables(signature.1.len() - syntax.arguments.len());
            let body = self.expr(&syntax.body)?;
            let draft = &mut self.staging.drafts[index];
            let assumed = std::mem::replace(&mut draft.result, body.ty);
            if !draft.is_called_unfinished || assumed == body.ty {
                break body;
            }
            draft.result = assumed.join(body.ty).unwrap_or(assumed);
            if draft.result == assumed {
                break self.convert(body, assumed)?;
            }
            for stale in self.staging.drafts.drain(index + 1..) {
                self.staging.indices.remove(&stale.signature);
            }
        };
        let (inlined_size, inlined_depth) = self.inlined(&body).map_or((None, 0), |(size, depth)| (Some(size), depth));
        let (name, slots, ty) = (syntax.name.text.clone(), self.frame.slots.len(), body.ty);
        let arguments = signature.1.clone();
        self.staging.drafts[index].finished =
            Some(Function { name, arguments, slots, body, inlined_size, inlined_depth });
        self.staging.results.insert(signature, ty);
        Ok(ty)
    }

    /// The size and depth of a body with every call written out.
    fn inlined(&self, body: &Expr) -> Option<(u64, usize)> {
        let functions = self.declared.functions;
        let (mut size, mut deepest_callee) = (0u64, 0);
        for expr in body.walk() {
            size = size.saturating_add(1);
            if let Node::Call(id, _) = expr.node {
                let callee =
                    functions.get(id).or_else(|| self.staging.drafts[id - functions.count()].finished.as_ref())?;
                size = size.saturating_add(callee.inlined_size?);
                deepest_callee = deepest_callee.max(callee.inlined_depth);
            }
        }
        Some((size, body.depth() + deepest_callee)).filter(|&(_, depth)| depth <= MAX_DEPTH)
    }
}
