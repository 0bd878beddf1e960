//! Reads a time series from a table of text, as loggers, agencies, spreadsheets and people write it.
//!
//! `rows` splits the text, and `columns` finds the times and the values among its columns. `elapsed` and `values` read
//! those two, with `units` for headings and `time` for dates. docs/inputs.md lists what is accepted.

mod classes;
mod columns;
mod elapsed;
mod hyetograph;
mod rating;
mod rows;
#[cfg(test)]
mod tests;
mod time;
mod units;
mod uplift;
mod values;

pub(crate) use classes::parse_classes;
use columns::Columns;
pub(crate) use hyetograph::{intensities, parse_hyetograph, storm_depth};
pub(crate) use rating::parse_rating;
use rows::Rows;
pub(crate) use units::Measure;
pub(crate) use uplift::parse_uplift;

use crate::error::{Result, bail};
use crate::settings::SeriesFile;
use crate::table::{check_decimal_marks, number};

/// The greatest magnitude of a time, in seconds.
const MAX_SECONDS: f64 = 1e9;
const DAY: f64 = 86_400.0;

/// A series, and what its reader has to say about it.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// Seconds and values in SI units, in order of time and never empty.
    pub points: Vec<[f64; 2]>,
    /// What was converted or assumed.
    pub notes: Vec<String>,
    /// Reasons not to trust `points`, such as an unknown unit. Each one names the key that settles it.
    pub doubts: Vec<String>,
    /// The heading of the values.
    heading: String,
    /// The unit of the values as it was written, if one was.
    unit: Option<String>,
}

/// Reads a series of `measure`. A value further from zero than `limit`, in SI units, is refused.
pub(crate) fn parse(text: &str, keys: &SeriesFile, measure: Measure, limit: f64) -> Result<Reading> {
    let text = plain(text);
    let rows = Rows::split(&text)?;
    let mut reading = Reading::default();
    let columns = Columns::find(&rows, keys, measure, &mut reading)?;
    reading.heading = rows.heading(columns.value).to_owned();
    let numeric =
        rows.data.iter().flat_map(|row| [columns.time, columns.value].map(|index| (row.cell(index), row.line)));
    check_decimal_marks(numeric.filter(|(cell, _)| number(cell).is_some()), rows.separator)?;

    let times = elapsed::seconds(&rows, &columns, keys, measure, &mut reading)?;
    let scale = values::scale(&rows, columns.value, keys, measure, &mut reading)?;
    let values = values::read(&rows, columns.value, measure, &mut reading.notes)?;
    let mut gaps = Vec::new();
    for (index, row) in rows.data.iter().enumerate() {
        let line = row.line;
        if times[index].abs() > MAX_SECONDS {
            bail!("line {line}: `{}` is outside ±{MAX_SECONDS} s", row.cell(columns.time));
        }
        if index > 0 && times[index] < times[index - 1] {
            bail!("line {line}: the time {} is earlier than the one before it", row.cell(columns.time));
        }
        match values[index].map(|value| value * scale) {
            Some(value) if value.abs() > limit => {
                bail!("line {line}: `{}` is outside ±{limit} {}", row.cell(columns.value), measure.unit())
            }
            Some(..0.0) if measure == Measure::Rain => {
                bail!("line {line}: `{}` is negative; if it marks a gap, write NA", row.cell(columns.value))
            }
            Some(value) => reading.points.push([times[index], value]),
            None => {
                reading.points.extend((measure == Measure::Rain).then_some([times[index], 0.0]));
                gaps.push(row);
            }
        }
    }
    if gaps.len() == rows.data.len() {
        bail!("every value is blank or marks a gap");
    }
    if let Some(first) = gaps.first() {
        reading.notes.push(format!(
            "{} of its {} rows hold a gap marker or no value, the first being `{}` on line {}; {}",
            gaps.len(),
            rows.data.len(),
            first.cell(columns.value),
            first.line,
            if measure == Measure::Rain { "each counts as no rain" } else { "a straight line bridges each gap" }
        ));
    }
    Ok(reading)
}

/// The text with plain line ends and minus signs.
fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace('−', "-")
}
