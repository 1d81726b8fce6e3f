//! The rules' functions and open params.

use grundy_core::Result;
use grundy_rules::ir::{Expr, FunctionId};

use super::{Frame, Lowering, coerced, ty_of};
use crate::model::{Function, Global, unsupported};
use crate::term::{Op, Term, Ty};

impl<'p> Lowering<'p> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: Vec<Term>) -> Result<Term> {
        if let Some(input) = self.problem.input_of(id) {
            return Ok(Term::new(Op::Global(input), [], ty_of(self.problem.format.names[input].ty)));
        }
        let (function, is_recursive) = (self.problem.general.rules.function(id), self.is_recursive(id));
        if function.body.ty.holds_positions() || arguments.iter().any(|it| it.ty.holds(&Ty::Stream)) {
            if is_recursive {
                return Err(unsupported(&format!("a function of positions, `{}`, calls itself", function.name)));
            }
            return self.inlined(&function.body, &arguments, &mut Frame::new(&function.names, []));
        }
        let declared = function.arguments.iter().map(|&ty| ty_of(ty));
        let typed =
            |(argument, ty): (Term, Ty)| if is_recursive { coerced(&mut self.vars, argument, &ty) } else { argument };
        let arguments = Vec::from_iter(arguments.into_iter().zip(declared).map(typed));
        let types = Vec::from_iter(arguments.iter().map(|argument| argument.ty.clone()));
        let named = match self.known.iter().find(|(own, its, _)| (*own, its) == (id, &types)) {
            Some((.., named)) => named.clone(),
            None => self.define(id, types, is_recursive)?,
        };
        Ok(Term::new(named.op, arguments, named.ty))
    }

    fn inlined(&mut self, body: &'p Expr, arguments: &[Term], frame: &mut Frame<'_>) -> Result<Term> {
        let Some((last, earlier)) = arguments.split_last() else { return self.term(body, frame) };
        self.bind(earlier.len(), last.clone(), frame, &mut |this, frame| this.inlined(body, earlier, frame))
    }

    /// A param becomes a global, and any other function stays one.
    fn define(&mut self, id: FunctionId, types: Vec<Ty>, is_recursive: bool) -> Result<Term> {
        let function = self.problem.general.rules.function(id);
        let (name, ty) = (function.name.clone(), ty_of(function.body.ty));
        let declare = |(name, ty): (&String, &Ty)| self.vars.add(name, ty.clone());
        let (arguments, named): (Vec<_>, Vec<_>) = function.names.iter().zip(&types).map(declare).unzip();
        let frame = &mut Frame::new(&function.names, named);
        if self.problem.own.params().iter().any(|param| param.name == name) {
            let value = self.whole(&function.body, frame)?;
            let global = Term::new(Op::Global(self.globals.len()), [], ty);
            self.globals.push(Global { name, value, read: None });
            self.known.push((id, types, global.clone()));
            return Ok(global);
        }
        let (index, entry) = (self.functions.len(), self.known.len());
        self.functions.push(Function { name, arguments, body: Term::int(0), is_recursive });
        self.known.push((id, types, Term::new(Op::Call(index), [], ty)));
        let body = if is_recursive { self.whole(&function.body, frame)? } else { self.term(&function.body, frame)? };
        (self.known[entry].2.ty, self.functions[index].body) = (body.ty.clone(), body);
        Ok(self.known[entry].2.clone())
    }

    fn is_recursive(&self, id: FunctionId) -> bool {
        let rules = &self.problem.general.rules;
        rules.functions_called_by(&rules.function(id).body).contains(&id)
    }
}
