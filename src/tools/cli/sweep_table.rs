//! Formats the rows of a sweep: as a table for the terminal, as CSV, and as JSON.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::output::JsonDiagnostic;
use crate::tools::analysis::sweep::{Distribution, SweepRow};
use lurcher::ParamValue;

/// In CSV a distribution takes three columns, whose headings start with these.
const QUARTILE_PREFIXES: [&str; 3] = ["q1_", "median_", "q3_"];

/// The heading of an attack's column starts with this.
const SHARE_PREFIX: &str = "share_";

/// The heading of the column that counts the runs in which every enemy was killed.
const KILLED: &str = "killed";

#[derive(Clone, Copy, PartialEq)]
enum TableStyle {
    Terminal,
    Csv,
}

impl TableStyle {
    /// Returns a cell for text that a user chose. In CSV, a leading quote keeps a spreadsheet from running the text as
    /// a formula.
    fn text_cell(self, text: &str) -> String {
        if self == Self::Csv && text.trim_start().starts_with(['=', '+', '-', '@']) {
            format!("'{text}")
        } else {
            text.to_owned()
        }
    }
}

/// Returns the table for the terminal, with its columns aligned.
pub(super) fn text(rows: &[SweepRow]) -> String {
    let table = cells(rows, TableStyle::Terminal);
    let widths: Vec<_> = (0..table[0].len())
        .map(|column| table.iter().map(|line| line[column].chars().count()).max().unwrap_or(0))
        .collect();

    let mut text = String::new();
    for line in &table {
        let padded: String =
            line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        text += padded.trim_end();
        text += "\n";
    }
    text += "Medians, with quartiles. first_catch is in seconds, over the runs that had one.";
    if rows.iter().any(SweepRow::has_fight) {
        text += "\nSo is time_to_kill, over the runs in which every listed enemy was killed. Each attack has its share of all attacks.";
    }
    text
}

/// Returns the records of the CSV file, starting with the headings.
pub(super) fn csv_records(rows: &[SweepRow]) -> Vec<Vec<String>> {
    cells(rows, TableStyle::Csv)
}

/// Returns whether `line` is the first line of a sweep's CSV file, with no column that a user has added after it.
pub(super) fn is_csv_heading(line: &str) -> bool {
    let Some((_, rest)) = line.split_once("runs,caught,faulted,q1_") else { return false };
    let quartile_columns = format!("q1_{rest}");
    let mut reader = csv::Reader::from_reader(quartile_columns.as_bytes());
    let headings = reader.headers().cloned().unwrap_or_default();
    headings.iter().all(|heading| {
        heading == KILLED
            || QUARTILE_PREFIXES
                .iter()
                .chain([&SHARE_PREFIX])
                .any(|prefix| heading.starts_with(prefix))
    })
}

/// Returns a line of headings, and then a line of cells for each row.
fn cells(rows: &[SweepRow], style: TableStyle) -> Vec<Vec<String>> {
    // Every line has a column for each measure and each attack that any row has.
    let measures = rows.iter().flat_map(|row| row.measures.keys()).map(String::as_str).collect();

    let attacks =
        rows.iter().flat_map(|row| row.attack_counts.keys()).map(String::as_str).collect();
    let is_fight = rows.iter().any(SweepRow::has_fight);
    let mut table = Vec::new();
    for row in rows {
        let mut columns = columns(row, &measures, style);
        if is_fight {
            columns.extend(fight_columns(row, &attacks, style));
        }
        let (headings, values) = columns.into_iter().unzip();
        if table.is_empty() {
            table.push(headings);
        }
        table.push(values);
    }
    table
}

/// Returns the heading and the value of each column of one row.
fn columns(row: &SweepRow, measures: &BTreeSet<&str>, style: TableStyle) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    for setting in &row.settings {
        let value = match &setting.value {
            ParamValue::Text(text) => style.text_cell(text),
            other => other.to_string(),
        };
        columns.push((style.text_cell(&setting.key), value));
    }

    let counts =
        [("runs", row.runs), ("caught", row.first_catch.count()), ("faulted", row.faulted)];
    columns.extend(counts.map(|(name, count)| (name.to_owned(), count.to_string())));

    let mut distributions =
        vec![("first_catch", Some(&row.first_catch)), ("catches", Some(&row.catches))];
    distributions.extend(measures.iter().map(|name| (*name, row.measures.get(*name))));
    for (name, distribution) in distributions {
        columns.extend(distribution_columns(name, distribution, style));
    }
    columns
}

/// Returns the heading and the value of each column that only a sweep with a fight has.
fn fight_columns(
    row: &SweepRow,
    attacks: &BTreeSet<&str>,
    style: TableStyle,
) -> Vec<(String, String)> {
    let mut columns = distribution_columns("damage_taken", Some(&row.damage_taken), style);
    columns.push((KILLED.to_owned(), row.time_to_kill.count().to_string()));
    columns.extend(distribution_columns("time_to_kill", Some(&row.time_to_kill), style));
    columns.extend(attacks.iter().map(|name| match style {
        TableStyle::Csv => (format!("{SHARE_PREFIX}{name}"), row.attack_share(name).to_string()),
        TableStyle::Terminal => {
            ((*name).to_owned(), format!("{:.0}%", 100.0 * row.attack_share(name)))
        }
    }));
    columns
}

/// Returns the heading and the value of each column of one distribution.
fn distribution_columns(
    name: &str,
    distribution: Option<&Distribution>,
    style: TableStyle,
) -> Vec<(String, String)> {
    let quartiles = distribution.and_then(Distribution::quartiles);
    match style {
        TableStyle::Csv => {
            let value = |index: usize| {
                quartiles.map(|quartiles| quartiles[index].to_string()).unwrap_or_default()
            };
            QUARTILE_PREFIXES
                .iter()
                .enumerate()
                .map(|(index, prefix)| (format!("{prefix}{name}"), value(index)))
                .collect()
        }
        TableStyle::Terminal => {
            let value = match quartiles {
                Some([q1, median, q3]) => format!("{median:.2} ({q1:.2} to {q3:.2})"),
                None => "-".to_owned(),
            };
            vec![(name.to_owned(), value)]
        }
    }
}

pub(super) fn row_json(row: &SweepRow) -> Value {
    let params: Value = row
        .settings
        .iter()
        .map(|setting| (setting.key.clone(), param_json(&setting.value)))
        .collect();
    let measures: Value = row
        .measures
        .iter()
        .map(|(name, distribution)| (name.clone(), quartiles_json(distribution)))
        .collect();
    json!({
        "params": params,
        "runs": row.runs,
        "caught": row.first_catch.count(),
        "faulted": row.faulted,
        "fault": row.fault.as_ref().map(|fault| JsonDiagnostic::from(&fault.diagnostic)),
        "median_first_catch": row.first_catch.quartiles().map(|[_, median, _]| median),
        "first_catch": quartiles_json(&row.first_catch),
        "catches": quartiles_json(&row.catches),
        "measures": measures,
        "damage_taken": quartiles_json(&row.damage_taken),
        "killed": row.time_to_kill.count(),
        "time_to_kill": quartiles_json(&row.time_to_kill),
        "attacks": row.attack_counts,
    })
}

fn param_json(value: &ParamValue) -> Value {
    match value {
        // A whole number is written with no `.0`.
        ParamValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(*number as i64)
        }
        ParamValue::Number(number) => json!(number),
        ParamValue::Bool(flag) => json!(flag),
        ParamValue::Text(text) => json!(text),
        other => json!(other.to_string()),
    }
}

fn quartiles_json(distribution: &Distribution) -> Value {
    match distribution.quartiles() {
        Some([q1, median, q3]) => json!({ "q1": q1, "median": median, "q3": q3 }),
        None => Value::Null,
    }
}
