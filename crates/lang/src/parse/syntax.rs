//! The syntax tree: what was written, before names and types are checked.

use grundy_core::{Int, Span};
use rustc_hash::FxHashSet;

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
    Text(String),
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
    /// The index `i..`, which runs to the end.
    From(Box<Syntax>),
    /// The clauses, if any, belong to the last argument.
    Call(Name, Vec<Syntax>, Vec<Clause>),
}

#[derive(Debug)]
pub(crate) enum Clause {
    For(Target, Syntax),
    If(Syntax),
    Let(Target, Syntax),
    Gain(Syntax),
    Again(Syntax),
}

/// What `for` or `let` gives a value: a name, or the items of a list.
#[derive(Debug)]
pub(crate) enum Target {
    Name(Name),
    Items(Vec<Target>, Span),
}

/// One field on the left of a rule.
#[derive(Debug)]
pub(crate) enum FieldSyntax {
    Name(Name),
    Pattern(Vec<PieceSyntax>, Span),
}

#[derive(Debug)]
pub(crate) enum PieceSyntax {
    Stretch(Name),
    Item(Name),
    Literal(Syntax),
    Text(String, Span),
}

#[derive(Debug)]
pub(crate) struct RuleSyntax {
    /// The words before its colon: a player, a label or both.
    pub labels: Vec<Name>,
    pub kind: Name,
    pub fields: Vec<FieldSyntax>,
    pub result: Syntax,
    pub clauses: Vec<Clause>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct FunctionSyntax {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub body: Syntax,
    /// The name before each opening bracket in the body.
    pub callees: Vec<String>,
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

#[derive(Debug)]
pub(crate) struct ItemSyntax {
    pub name: Name,
    pub sizes: Vec<Syntax>,
    pub content: ContentSyntax,
    pub shapes: Vec<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ContentSyntax {
    In(Syntax),
    Of(Syntax),
    Record(Vec<ItemSyntax>),
}

#[derive(Debug)]
pub(crate) enum CasesSyntax {
    Counted(Syntax),
    UntilEnd,
    Until(Syntax),
}

/// An `output` or a `require`.
#[derive(Debug)]
pub(crate) struct LineSyntax {
    pub items: Vec<Syntax>,
    pub clauses: Vec<Clause>,
    /// Every name that is written in it.
    pub words: FxHashSet<String>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct ProblemSyntax {
    /// The word that starts its first statement.
    pub start: Option<Span>,
    pub inputs: Vec<Vec<ItemSyntax>>,
    /// How many of the inputs stand above `cases`.
    pub shared: usize,
    pub cases: Option<CasesSyntax>,
    /// The two sides of each `total`.
    pub totals: Vec<(Syntax, Syntax)>,
    pub promises: Vec<LineSyntax>,
    pub outputs: Vec<LineSyntax>,
}

/// The statements of a file, by sort, each in the order written.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub rules: Vec<RuleSyntax>,
    pub params: Vec<(Name, Syntax)>,
    pub functions: Vec<FunctionSyntax>,
    pub kinds: Vec<KindSyntax>,
    pub claims: Vec<ClaimSyntax>,
    /// The `if` of each param that has one, with the param's index.
    pub param_conditions: Vec<(usize, Syntax)>,
    pub payoffs: Vec<FunctionSyntax>,
    pub players: Option<[Name; 2]>,
    pub misere: Option<Span>,
    pub loopy: Option<Span>,
    pub problem: ProblemSyntax,
}

impl Syntax {
    pub fn clauses(&self) -> &[Clause] {
        if let Form::Collect(_, clauses) | Form::Call(_, _, clauses) = &self.form { clauses } else { &[] }
    }

    /// The expressions directly within it.
    pub fn children(&self) -> Vec<&Syntax> {
        let own = match &self.form {
            Form::Number(_) | Form::Bool(_) | Form::Text(_) | Form::Nothing | Form::Name(_) => Vec::new(),
            Form::Prefix(_, inner) | Form::From(inner) | Form::Collect(inner, _) => vec![&**inner],
            Form::Chain(first, links) | Form::Comparisons(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.1)).collect()
            }
            Form::If(parts) => parts.iter().collect(),
            Form::List(items) | Form::Call(_, items, _) => items.iter().collect(),
            Form::Index(list, indices) => [&**list].into_iter().chain(indices).collect(),
        };
        let of_clauses = self.clauses().iter().map(|clause| match clause {
            Clause::For(_, it) | Clause::Let(_, it) | Clause::If(it) | Clause::Gain(it) | Clause::Again(it) => it,
        });
        own.into_iter().chain(of_clauses).collect()
    }
}
