//! The types of the free names of a claim.

use super::{Checker, Frame};
use crate::FieldType;
use crate::parse::syntax::{Clause, Form, Syntax};

impl Frame {
    /// What a free name ranges over.
    pub(super) fn range_of(&self, name: &str) -> FieldType {
        self.typed_names.iter().find(|(own, _)| own == name).map_or(FieldType::Int, |(_, range)| *range)
    }
}

/// The names that stand for a whole field, or for a stretch of one that is no number.
fn names_filling(field: &Syntax, declared: FieldType) -> Vec<&str> {
    let pieces = match &field.form {
        Form::Chain(first, links) if links.iter().all(|link| link.0 == "+") && !declared.ty().is_number() => {
            [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect()
        }
        _ => vec![field],
    };
    pieces
        .into_iter()
        .filter_map(|it| if let Form::Name(name) = &it.form { Some(name.as_str()) } else { None })
        .collect()
}

impl Checker<'_> {
    /// A name has the type of the first field that it fills. One that fills none, and that a `for` runs over, is a list.
    pub(super) fn typed_names<'s>(&self, roots: impl Iterator<Item = &'s Syntax>) -> Vec<(String, FieldType)> {
        let (mut pending, mut in_fields, mut in_loops) = (Vec::from_iter(roots), Vec::new(), Vec::new());
        pending.reverse();
        while let Some(syntax) = pending.pop() {
            if let Form::Call(name, fields, clauses) = &syntax.form
                && let Some(kind) = self.declared.names.kind(&name.text).filter(|_| clauses.is_empty())
            {
                for (field, (_, declared)) in fields.iter().zip(&self.declared.kinds[kind].fields) {
                    in_fields.extend(names_filling(field, *declared).into_iter().map(|it| (it.to_owned(), *declared)));
                }
            }
            for clause in syntax.clauses() {
                if let Clause::For(_, Syntax { form: Form::Name(name), .. }) = clause {
                    in_loops.push((name.clone(), FieldType::List));
                }
            }
            pending.extend(syntax.children().into_iter().rev());
        }
        [in_fields, in_loops].concat()
    }
}
