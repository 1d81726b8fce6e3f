//! The syntax tree: what was written, before names and types are checked.

use grundy_core::{Int, Span};

use crate::FieldType;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Syntax {
    pub form: Form,
    pub span: Span,
}

/// An infix operator, as its plain symbol, and its right operand.
pub(crate) type Link = (&'static str, Syntax);

#[derive(Debug)]
pub(crate) enum Form {
    Number(Int),
    Bool(bool),
    Nothing,
    Name(String),
    Prefix(&'static str, Box<Syntax>),
    /// Operators of one precedence, kept flat so that a long sum is not a deep tree.
    Chain(Box<Syntax>, Vec<Link>),
    Comparisons(Box<Syntax>, Vec<Link>),
    If(Box<[Syntax; 3]>),
    List(Vec<Syntax>),
    Collect(Box<Syntax>, Vec<Clause>),
    /// A list and the indices that follow it: `xs[i][j]`.
    Index(Box<Syntax>, Vec<Syntax>),
    /// The clauses, if any, belong to the last argument.
    Call(Name, Vec<Syntax>, Vec<Clause>),
}

#[derive(Debug)]
pub(crate) enum Clause {
    For(Name, Syntax),
    If(Syntax),
    Let(Name, Syntax),
}

#[derive(Debug)]
pub(crate) struct RuleSyntax {
    pub label: Option<Name>,
    pub kind: Name,
    pub fields: Vec<Name>,
    pub result: Syntax,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct FunctionSyntax {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub body: Syntax,
}

#[derive(Debug)]
pub(crate) struct KindSyntax {
    pub name: Name,
    pub fields: Vec<(Name, FieldType)>,
    pub condition: Option<Syntax>,
}

#[derive(Debug)]
pub(crate) struct ClaimSyntax {
    pub condition: Syntax,
    pub guard: Option<Syntax>,
    pub span: Span,
}

/// The statements of a file, by sort, each in the order written.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub rules: Vec<RuleSyntax>,
    pub params: Vec<(Name, Syntax)>,
    pub functions: Vec<FunctionSyntax>,
    pub kinds: Vec<KindSyntax>,
    pub claims: Vec<ClaimSyntax>,
    pub convention: crate::Convention,
}
