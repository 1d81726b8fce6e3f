//! Declarations of functions, those of the rules included.

use super::Writer;
use super::code::{Code, Level, joined};
use crate::term::Ty;

impl Writer<'_> {
    fn signature(&self, name: &str, mut arguments: Vec<String>, result: Option<&Ty>, data: &str) -> String {
        arguments.splice(..0, self.is_rust().then(|| format!("data: {data}")));
        let (arguments, result) = (joined(arguments), result.map(|ty| self.type_name(ty)));
        self.pick(
            format!("{} {name}({arguments})", result.as_deref().unwrap_or("void")),
            format!("def {name}({arguments})"),
            format!("fn {name}({arguments}){}", result.as_ref().map_or(String::new(), |ty| format!(" -> {ty}"))),
        )
    }

    fn end_function(&mut self) {
        self.text += self.pick("\n", "\n\n", "\n");
    }

    pub(super) fn function(
        &mut self,
        name: &str,
        arguments: Vec<String>,
        result: Option<&Ty>,
        body: impl FnOnce(&mut Self),
    ) {
        self.block(&self.signature(name, arguments, result, "&Data"), body);
        self.end_function();
    }

    /// A function with no arguments that changes the globals.
    pub(super) fn changing_function(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        self.block(&self.signature(name, Vec::new(), None, "&mut Data"), body);
        self.end_function();
    }

    pub(super) fn last_result(&mut self, result: &Code) {
        let result = self.owned(result);
        if self.is_rust() { self.line(&result) } else { self.statement(&format!("return {result}")) }
    }

    /// A function that calls itself remembers its results, as it does in the rules.
    pub(super) fn user_function(&mut self, index: usize, is_declaration: bool) {
        let (function, name, scope) = (&self.model.functions[index], self.functions[index].clone(), self.names.scope());
        let (mut arguments, mut codes) = (Vec::new(), Vec::new());
        for &var in &function.arguments {
            let own = self.name_for(var, &["x"]);
            let (declared, code) = self.argument(&own, &self.model.vars.0[var].1);
            self.vars[var] = Some(code.clone());
            arguments.push(declared);
            codes.push(code);
        }
        let (ty, inner) = (
            &function.body.ty,
            if function.is_recursive { format!("{}_miss", self.caches[index]) } else { name.clone() },
        );
        if is_declaration {
            self.statement(&self.signature(&name, arguments, Some(ty), ""));
            return self.names.end_scope(scope);
        }
        self.function(&inner, arguments.clone(), Some(ty), |this| {
            let result = this.value(&function.body);
            this.last_result(&result);
        });
        if function.is_recursive {
            let call = self.own_call(&inner, codes.iter().map(|code| self.passed(code)), ty.clone()).text;
            let (cache, key) =
                (self.of_data(&self.caches[index]), Vec::from_iter(codes.iter().map(|code| self.owned(code))));
            let remembered = self.pick(
                format!("remembered({cache}, make_tuple({}), [&] {{ return {call}; }})", joined(key.clone())),
                format!("remembered({cache}, {}, lambda: {call})", self.tuple(key.clone())),
                format!("remembered(&{cache}, {}, || {call})", self.tuple(key)),
            );
            self.function(&name, arguments, Some(ty), |this| {
                this.last_result(&Code::new(remembered, Level::Atom, ty.clone()))
            });
        }
        self.names.end_scope(scope);
    }
}
