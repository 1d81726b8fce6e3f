//! Checking the rules' functions, once for each tuple of argument types.
//!
//! A recursive call first has the type `NEVER`. If the body then turns out to have another, it is checked again with
//! that one, until nothing changes.

use grundy_core::{Result, Span};
use rustc_hash::FxHashSet;

use super::instances::{Draft, Signature};
use super::{Checker, Frame};
use crate::ir::{Expr, FunctionId, Node};
use crate::limits::{MAX_ASKING_CALLS, MAX_CALL_DEPTH, MAX_DEPTH};
use crate::parse::syntax::Name;
use crate::{Function, Type};

impl Checker<'_> {
    pub(super) fn call_function(&mut self, index: usize, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let (id, ty) = self.instance((index, arguments.iter().map(|argument| argument.ty).collect()), span)?;
        self.make(Node::Call(id, arguments), ty, span)
    }

    /// A call of a function that asks about positions, as its body. Every query then stands in the question itself.
    pub(super) fn write_out(&mut self, index: usize, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let syntax = &self.declared.names.functions[index];
        let (open, count) = &mut self.frame.writing_out;
        *count += 1;
        if open.contains(&index) || *count > MAX_ASKING_CALLS {
            let fault = match open.contains(&index) {
                true => "so it cannot call itself".to_owned(),
                false => format!("and a question makes at most {MAX_ASKING_CALLS} such calls"),
            };
            return Err(self.error(span, format!("`{}` asks about positions, {fault}", syntax.name.text)));
        }
        open.push(index);
        let is_elsewhere = self.frame.source.text() != self.declared.source.text();
        let (visible, free) = (std::mem::take(&mut self.frame.visible), self.frame.free.take());
        let source = std::mem::replace(&mut self.frame.source, self.declared.source.clone());
        let declare = |(name, argument): (&Name, &Expr)| self.frame.declare(&name.text, argument.ty);
        let slots = Vec::from_iter(syntax.arguments.iter().zip(&arguments).map(declare));
        let body = self.expr(&syntax.body);
        (self.frame.visible, self.frame.free, self.frame.source) = (visible, free, source);
        self.frame.writing_out.0.pop();
        let mut body = body?;
        let mut pending = Vec::from_iter(is_elsewhere.then_some(&mut body));
        while let Some(expr) = pending.pop() {
            expr.span = span;
            pending.extend(expr.children_mut());
        }
        slots.into_iter().zip(arguments).rev().try_fold(body, |body, (slot, value)| {
            let ty = body.ty;
            self.make(Node::Let { slot, value: Box::new(value), body: Box::new(body) }, ty, span)
        })
    }

    /// Finds the unknown names and other faults in functions that nothing calls.
    pub(super) fn check_unused_functions(&mut self) -> Result<()> {
        let used: FxHashSet<usize> = self.instances.checked.keys().map(|&(index, _)| index).collect();
        self.frame = Frame::new(self.declared.source);
        for (index, function) in self.declared.names.functions.iter().enumerate() {
            if self.declared.names.asks[index] {
                self.frame = Frame { is_question: true, ..Frame::new(self.declared.source) };
                let unknown = Expr::local(self.frame.hidden_slot(), Type::NEVER, function.name.span);
                self.write_out(index, vec![unknown; function.arguments.len()], function.name.span)?;
            } else if !used.contains(&index) {
                self.instance((index, vec![Type::NEVER; function.arguments.len()]), function.name.span)?;
            }
        }
        Ok(())
    }

    fn instance(&mut self, signature: Signature, span: Span) -> Result<(FunctionId, Type)> {
        let functions = self.declared.functions;
        if let Some(&id) = self.instances.checked.get(&signature) {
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
                self.instances.checked.insert(draft.signature, id);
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
        self.staging.drafts[index].finished = Some(Function {
            name,
            arguments,
            slots,
            names: self.frame.slots.clone(),
            body,
            inlined_size,
            inlined_depth,
        });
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
