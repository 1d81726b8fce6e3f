//! What a table is of: the first kind or a given family, and the number that each entry is.

use grundy_core::{Budget, Error, Result, Source};
use grundy_rules::ir::{Class, Expr, FormOp, LibraryOp, Measure, Node, Query};
use grundy_rules::{FieldType, Question, Rules, Type};

/// What the entries of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableMeasure {
    /// Grundy values.
    Value,
    /// The final lead of the player to move.
    Score,
    /// 1, 0 or -1 as the player to move wins, draws or loses.
    Outcome,
    /// The numbers that the family itself gives.
    Number,
    /// [Canonical forms](crate::Table::canonical_forms). The numbers beside them are outcomes.
    CanonicalForm,
}

impl TableMeasure {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            TableMeasure::Value => "value",
            TableMeasure::Score => "score",
            TableMeasure::Outcome => "outcome",
            TableMeasure::Number => "number",
            TableMeasure::CanonicalForm => "canonical_form",
        }
    }

    /// What a question's answer is.
    pub(super) fn of(question: &Question, rules: &Rules) -> TableMeasure {
        match question.expr.node {
            _ if question.expr.ty == Type::FORM => TableMeasure::CanonicalForm,
            Node::Query(Query::Value(_), _) => TableMeasure::Value,
            Node::Measure(Measure::Result, ..) if rules.convention().is_scoring => TableMeasure::Score,
            Node::Measure(Measure::Result, ..) => TableMeasure::Outcome,
            _ => TableMeasure::Number,
        }
    }
}

/// The question whose answer is the entry, and whose free names are the axes.
pub(super) fn entry_question(rules: &Rules, of: Option<&str>, allows_forms: bool, budget: &Budget) -> Result<Question> {
    let mut question =
        of.map_or_else(|| first_kind(rules), |text| rules.open_question(Source::new("--of", text), budget))?;
    let (ty, span, given) = (question.expr.ty, question.expr.span, Box::new(question.expr));
    let partizan = rules.convention().partizan().filter(|_| allows_forms);
    let node = match (ty, rules.impartial()) {
        (Type::POSITION, _) if let Some(partizan) = partizan => Node::Class(Class::CanonicalForm(partizan), given),
        (Type::FORM, _) if allows_forms => given.node,
        (Type::FORM, _) => Node::Library(LibraryOp::OfForms(FormOp::ToInt), vec![*given]),
        (Type::POSITION, Some(impartial)) => Node::Query(Query::Value(impartial), given),
        (Type::POSITION, None) => {
            Node::Measure(Measure::Result, given, Box::new(Expr::int(rules.convention().first_mover, span)))
        }
        (Type::BOOL, _) => Node::AsInt(given),
        _ if ty.is_number() => given.node,
        _ => {
            let error = question
                .source
                .error(span, format!("a family is a position, a value, a number or a condition, not {ty}"));
            return Err(error.hint("its free names are the axes, as in `heap(n) + heap(2 * n)`"));
        }
    };
    let is_form = allows_forms && ty == Type::FORM || matches!(node, Node::Class(..));
    question.expr = Expr::new(node, if is_form { Type::FORM } else { Type::INT }, span);
    Ok(question)
}

/// A part of the first kind, with a free name for each field.
fn first_kind(rules: &Rules) -> Result<Question> {
    let (kind, span) = (&rules.kinds()[0], Default::default());
    let slots: Vec<String> = kind.fields.iter().map(|(name, _)| name.clone()).collect();
    let text = format!("{}({})", kind.name, slots.join(", "));
    if let Some((holds, _)) = kind.fields.iter().find_map(|(_, field)| example(*field)) {
        let fields = kind.fields.iter().map(|(name, field)| example(*field).map_or(name.as_str(), |it| it.1));
        let example = format!("{}({})", kind.name, Vec::from_iter(fields).join(", "));
        return Err(Error::input(format!("{text} has {holds} in it, so it has no table of its own"))
            .hint(format!("pick a family with numbers in it, such as --of '{example}'")));
    }
    let fields = (0..slots.len()).map(|slot| Expr::local(slot, Type::INT, span)).collect();
    let expr = Expr::new(Node::Part(0, fields), Type::POSITION, span);
    Ok(Question { source: Source::new("table", &text), free: slots.len(), slots, expr })
}

/// What a field holds, and a family of such things, unless it is a number.
fn example(field: FieldType) -> Option<(&'static str, &'static str)> {
    match field.ty() {
        Type::INT => None,
        Type::TEXT => Some(("a text", r#"n * "x""#)),
        Type::GRID => Some(("a grid", "grid(h, w)")),
        Type::INT_LIST => Some(("a list", "[a, b]")),
        _ => Some(("a list", "[...]")),
    }
}
