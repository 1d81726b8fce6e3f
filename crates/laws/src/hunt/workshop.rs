//! What the quests of a hunt share: tables, findings, and the record of what was tried.

use grundy_core::{Error, Result};
use grundy_formulas::Subject;
use grundy_rules::Rules;
use grundy_solve::Exact;

use super::Round;
use crate::allowance::Allowance;
use crate::prove::Fault;
use crate::table::Table;
use crate::{Conjecture, Proved};

pub(super) struct Workshop {
    pub rules: Rules,
    pub exact: Exact,
    pub tables: Vec<(Subject, Table)>,
    /// For each subject, the law that was proved from the rules comes before its corollaries.
    pub proved: Vec<Proved>,
    pub conjectures: Vec<Conjecture>,
    /// The loops and run-time errors that the prover has found.
    pub faults: Vec<Fault>,
    /// The first loop or run-time error that anything has met.
    pub error: Option<Error>,
}

impl Workshop {
    pub fn new(rules: &Rules) -> Workshop {
        let (tables, proved, conjectures, faults) = Default::default();
        Workshop { rules: rules.clone(), exact: Exact::new(rules), tables, proved, conjectures, faults, error: None }
    }

    pub fn proved(&self, subject: &Subject) -> Option<&Proved> {
        self.proved.iter().find(|proved| proved.subject() == subject)
    }

    /// Keeps the laws of the subjects that had none.
    pub fn accept(&mut self, laws: impl IntoIterator<Item = Proved>) {
        for proved in laws {
            if self.proved(proved.subject()).is_none() {
                self.conjectures.retain(|conjecture| conjecture.subject() != proved.subject());
                self.proved.push(proved);
            }
        }
    }

    pub fn table(&self, subject: &Subject) -> Option<&Table> {
        self.tables.iter().find(|(own, _)| own == subject).map(|(_, table)| table)
    }

    /// Doubles the side of a subject's table as often as the round allows.
    pub fn grow_table(&mut self, subject: &Subject, round: Round, allowance: Allowance<'_>) -> Result<()> {
        let (wanted, budget) = (round.side(subject.names().len()), allowance.attempt());
        loop {
            let side = self.table(subject).map_or(wanted.min(4), |table| 2 * table.side());
            if side > wanted {
                return Ok(());
            }
            let table = Table::work_out(&self.rules, &mut self.exact, subject, side, &budget);
            let Ok(table) = allowance.survive(table)? else { return Ok(()) };
            self.tables.retain(|(own, _)| own != subject);
            self.tables.push((subject.clone(), table));
        }
    }
}
