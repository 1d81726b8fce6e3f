//! Reading a certificate. Nothing is sized by a number in it, only by the length of its text.

use grundy_core::{Budget, Error, Period, Result, Source, with_deep_stack};
use grundy_kernel::{
    About, Argument, Body, Factor, Family, Formula, GeneralLaw, Gives, Law, Numeration, OutputAutomaton, Pick,
    PlannedMove, Subject,
};
use grundy_rules::Rules;

use super::lines::{Reader, fault, number};
use super::read_quotient::quotient;
use super::{Certificate, OPENING, VERSION, checksum};

/// The most parts of a sum that a law may speak of.
const MOST_PARTS: usize = 16;

impl Certificate {
    /// Reads a certificate, and checks only its form.
    pub fn read(source: &Source, budget: &Budget) -> Result<Certificate> {
        with_deep_stack(|| certificate(source, budget))
    }
}

fn certificate(source: &Source, budget: &Budget) -> Result<Certificate> {
    budget.reserve(source.text().len().saturating_mul(6))?;
    let mut reader = Reader { source, lines: source.text().lines().peekable(), meter: budget.meter() };
    let (version, rules) = (reader.version()?, reader.rules()?);
    if version >= 2 && reader.next_word() == "general" {
        let general = Some(reader.general(&rules)?);
        return Ok(Certificate { rules, laws: Vec::new(), general, quotient: None, altered: reader.end()? });
    }
    if version >= 3 && reader.next_word() == "quotient" {
        let stated = Certificate::of_quotient(&rules, quotient(&mut reader, &rules)?);
        return Ok(Certificate { altered: reader.end()?, ..stated });
    }
    let mut laws = vec![reader.law(&rules)?];
    while reader.next_word() == "law" {
        laws.push(reader.law(&rules)?);
    }
    Ok(Certificate { rules, laws, general: None, quotient: None, altered: reader.end()? })
}

impl<'a> Reader<'a> {
    fn version(&mut self) -> Result<u32> {
        if !self.peek().split_whitespace().take(2).eq(OPENING.split(' ')) {
            let error = fault(self.source, self.peek(), format!("{} is not a grundy certificate", self.source.name()));
            return Err(error.hint("`grundy analyze GAME --certificate FILE` writes one"));
        }
        let mut line = self.line("grundy")?;
        line.word();
        match line.number::<u32>()? {
            version @ 1..=VERSION => line.finish().map(|()| version),
            other => Err(line
                .fault(format!("this certificate has version {other}, and this grundy reads versions 1 to {VERSION}"))),
        }
    }

    fn rules(&mut self) -> Result<Rules> {
        // Blank lines before the rules keep their line numbers those of the certificate.
        let first = self.peek();
        let mut text = "\n".repeat(self.source.place(self.source.span_of(first)).line - 1);
        while self.peek().starts_with('|') {
            text.extend([" ", &self.peek()[1..], "\n"]);
            self.lines.next();
        }
        if !first.starts_with('|') {
            return Err(fault(self.source, first, "expected the rules, with `|` before each line"));
        }
        let mut params = Vec::new();
        while self.next_word() == "param" {
            let line = self.line("param")?;
            let (name, value) = line.rest.split_once('=').ok_or_else(|| line.fault("expected `param name = value`"))?;
            params.push((name.trim().to_owned(), value.trim().to_owned()));
        }
        Rules::new(Source::new(self.source.name(), text), &params, self.meter.budget())
    }

    fn law(&mut self, rules: &Rules) -> Result<Law> {
        let mut line = self.line("law")?;
        let about = match line.word() {
            "value" => About::Value,
            "outcome" => About::Outcome,
            other => return Err(fault(self.source, other, "expected `value` or `outcome`")),
        };
        let kind = |name| rules.kind_named(name).ok_or_else(|| fault(self.source, name, "the rules have no such kind"));
        let kinds = line.rest.split_whitespace().map(kind).collect::<Result<Vec<_>>>()?;
        let subject =
            Some(kinds).filter(|kinds| kinds.len() <= MOST_PARTS).and_then(|kinds| Subject::sum(rules, &kinds, about));
        let subject = subject
            .ok_or_else(|| line.fault(format!("a law needs 1 to {MOST_PARTS} kinds whose fields are integers")))?;
        let body = match self.next_word() {
            "formula" => self.formula(rules, &subject)?,
            "factor" => self.factors()?,
            _ => self.plain_body(subject.names().len())?,
        };
        Law::new(subject, body).map_err(|error| line.fault(error.message()))
    }

    /// The rest of each line from here on that starts with `keyword`.
    fn texts(&mut self, keyword: &str) -> Result<Vec<&'a str>> {
        let mut all = Vec::new();
        while self.next_word() == keyword {
            all.push(self.line(keyword)?.rest.trim());
        }
        Ok(all)
    }

    fn general(&mut self, rules: &Rules) -> Result<(GeneralLaw, Argument)> {
        let (mut head, budget) = (self.line("general")?, &self.meter.budget().clone());
        let gives = match head.word() {
            "value" => Gives::Value,
            "result" => Gives::Result,
            "outcome" => Gives::Outcome,
            other => return Err(fault(self.source, other, "expected `value`, `result` or `outcome`")),
        };
        let (positions, kind, variables) = (head.word(), head.word(), Vec::from_iter(head.rest.split_whitespace()));
        let here = |error: Error| if error.stop_reason().is_some() { error } else { head.fault(error.message()) };
        let kind = rules.kind_named(kind).ok_or_else(|| fault(self.source, kind, "the rules have no such kind"))?;
        let family = Family::new(rules, kind, &variables, budget).map_err(here)?;
        let family = match positions {
            "parts" => family,
            "sums" => {
                family.of_sums().ok_or_else(|| head.fault("only parts that are one number have a law of sums"))?
            }
            other => return Err(fault(self.source, other, "expected `parts` or `sums`")),
        };
        let guard = (self.next_word() == "guard").then(|| self.line("guard")).transpose()?.map(|line| line.rest.trim());
        let law = GeneralLaw::new(&family, gives, guard, &self.texts("formula")?, budget).map_err(here)?;
        let mut argument =
            Argument { measure: self.texts("measure")?.into_iter().map(str::to_owned).collect(), moves: Vec::new() };
        while self.next_word() == "move" {
            let mut line = self.line("move")?;
            let (mover, rule) = (line.number()?, line.number()?);
            line.finish()?;
            let picks = self.texts("pick")?.into_iter().map(|text| {
                match text.split_once(char::is_whitespace).unwrap_or((text, "")) {
                    ("each", "") => Ok(Pick::Each),
                    ("equal", value) => Ok(Pick::Equal(value.to_owned())),
                    ("greatest", key) => Ok(Pick::Greatest(key.to_owned())),
                    ("subset", test) => Ok(Pick::Subset(test.to_owned())),
                    _ => Err(fault(self.source, text, "expected `each`, `equal`, `greatest` or `subset`")),
                }
            });
            argument.moves.push(PlannedMove { mover, rule, picks: picks.collect::<Result<_>>()? });
        }
        Ok((law, argument))
    }

    fn formula(&mut self, rules: &Rules, subject: &Subject) -> Result<Body> {
        let line = self.line("formula")?;
        let formula = Formula::parse(rules, subject, Source::new("formula", line.rest), self.meter.budget());
        formula
            .map(Body::Formula)
            .map_err(|error| if error.stop_reason().is_some() { error } else { line.fault(error.message()) })
    }

    fn factors(&mut self) -> Result<Body> {
        let mut factors = Vec::new();
        while self.next_word() == "factor" {
            let fields: Vec<usize> = self.line("factor")?.numbers()?;
            factors.push(Factor { body: self.plain_body(fields.len())?, fields });
        }
        Ok(Body::Xor(factors))
    }

    fn plain_body(&mut self, fields: usize) -> Result<Body> {
        match self.next_word() {
            "period" => self.period(),
            keyword @ ("automaton" | "relation") => self.automaton(keyword, fields),
            other => {
                Err(fault(self.source, other, "expected `period`, `automaton`, `relation`, `formula` or `factor`"))
            }
        }
    }

    fn period(&mut self) -> Result<Body> {
        let mut head = self.line("period")?;
        let (length, preperiod, saltus) = (head.number::<usize>()?, head.after("from")?, head.after("saltus")?);
        head.finish()?;
        let mut values = Vec::new();
        while self.next_word() == "values" {
            for word in self.line("values")?.rest.split_whitespace() {
                values.push(if word == "-" { None } else { Some(number(self.source, word)?) });
            }
        }
        if values.len().checked_sub(preperiod) != Some(length) {
            return Err(head.fault(format!("{} values do not make this preperiod and one period", values.len())));
        }
        Period::new(preperiod, saltus, values).map(Body::Period).map_err(|error| head.fault(error.message()))
    }

    fn automaton(&mut self, keyword: &str, fields: usize) -> Result<Body> {
        let mut head = self.line(keyword)?;
        head.expect("base")?;
        let numeration = match head.word() {
            "fibonacci" => Numeration::Fibonacci,
            base => Numeration::Base(number(self.source, base)?),
        };
        head.finish()?;
        let (mut next, mut outputs) = (Vec::new(), Vec::new());
        while self.next_word() == "state" {
            let mut line = self.line("state")?;
            if line.number::<usize>()? != outputs.len() {
                return Err(line.fault(format!("state {} should come next", outputs.len())));
            }
            let output = line.after("output")?;
            line.expect("next")?;
            let row: Vec<u32> = line.numbers()?;
            if row.len() * outputs.len() != next.len() {
                return Err(line.fault("every state needs as many transitions as the first"));
            }
            next.extend(row);
            outputs.push(output);
        }
        let automaton = OutputAutomaton::new(numeration, fields, keyword == "relation", next, outputs);
        automaton.map(Body::Automaton).map_err(|error| head.fault(error.message()))
    }

    /// The refusal that is due if the checksum is wrong.
    fn end(&mut self) -> Result<Option<Error>> {
        let mut line = self.line("end")?;
        let stated = line.word();
        line.finish()?;
        if !self.peek().is_empty() {
            return Err(fault(self.source, self.peek(), "nothing may follow `end`"));
        }
        let before = &self.source.text()[..self.source.span_of(line.whole).start as usize];
        let refusal = || {
            let error = line.fault("the certificate was damaged or altered: it does not match its checksum");
            error.hint("write it again, or if you changed it on purpose, make the last line `end unsealed`")
        };
        Ok((stated != "unsealed" && stated != checksum(before)).then(refusal))
    }
}
