//! Finds the times and the values among a table's columns.

use super::rows::{Row, Rows, is_blank, lisflood_count};
use super::units::{self, Measure, Stated};
use super::{Reading, time};
use crate::error::{Result, bail};
use crate::settings::{SeriesFile, TimeUnit};
use crate::table::number;

/// Words that head a column of codes about the values, and not the values themselves.
const FLAG_WORDS: [&str; 9] = ["flag", "quality", "qc", "code", "cd", "status", "grade", "id", "index"];

/// Words that head a column of neither levels nor discharges.
const OTHER_QUANTITIES: [&str; 8] = ["velocity", "speed", "depth", "area", "volume", "temperature", "rain", "rainfall"];

pub(super) struct Columns {
    pub time: usize,
    /// Whether the times are dates or clock times, and not plain numbers.
    pub has_stamps: bool,
    /// The columns that continue the time: a clock time after a date, AM or PM, and a time zone.
    time_rest: Vec<usize>,
    pub value: usize,
}

impl Columns {
    pub fn find(rows: &Rows, keys: &SeriesFile, measure: Measure, reading: &mut Reading) -> Result<Self> {
        let width = rows.data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let wanted = keys.column.as_deref().map(|wanted| named(rows, wanted, width)).transpose()?;
        if wanted.is_none() && rows.prose.iter().any(|line| lisflood_count(line)) {
            reading.doubts.push(
                "this looks like a LISFLOOD-FP boundary file, which puts the value before the time; give the series as `{ file, column = 1 }`, and mind that such a file's flows are per metre of width".into(),
            );
        }
        let numeric: Vec<_> =
            (0..width).filter(|column| mostly(rows, *column, |cell| number(cell).is_some())).collect();
        let stamps: Vec<_> = (0..width).filter(|column| mostly(rows, *column, time::is_stamp)).collect();
        let has_clock = |column: &usize| rows.data[0].cell(*column).contains(':');
        let whole = stamps.iter().find(|column| has_clock(column) && time::has_date(rows.data[0].cell(**column)));
        let time = match whole.or(stamps.iter().find(|column| !has_clock(column))).or(stamps.first()) {
            Some(column) => *column,
            None => numeric_time(rows, &numeric, wanted)?,
        };
        let clock = stamps.iter().copied().find(|column| has_clock(column) && !has_clock(&time));
        let suffixes = (clock.unwrap_or(time) + 1..width).take_while(|column| {
            let is_zone = units::mentions(rows.heading(*column), &["tz", "zone", "timezone"]);
            !stamps.is_empty()
                && (is_zone || mostly(rows, *column, |cell| ["am", "pm"].contains(&cell.to_lowercase().as_str())))
        });
        let time_rest: Vec<_> = clock.into_iter().chain(suffixes).collect();
        let others: Vec<_> =
            numeric.iter().copied().filter(|column| *column != time && !time_rest.contains(column)).collect();
        let value = match (wanted, &others[..]) {
            (Some(column), _) if column == time => bail!("`column` names the times, and not the values"),
            (Some(column), _) | (None, &[column]) => column,
            (None, []) => (0..width).rfind(|column| *column != time).unwrap_or(1),
            (None, several) => choose(rows, several, measure, &mut reading.notes)?,
        };
        if rows.separator.is_none() {
            let are_units_given = keys.unit.is_some() && (keys.time_unit != TimeUnit::Auto || !stamps.is_empty());
            check_alignment(rows, value, stamps.is_empty(), (!are_units_given).then_some(measure), reading)?;
        }
        let heading = rows.heading(value);
        if is_other_quantity(heading, measure) {
            reading.notes.push(format!("its column is headed `{heading}`, and is taken as a {}", measure.name()));
        }
        Ok(Self { time, has_stamps: !stamps.is_empty(), time_rest, value })
    }

    /// Each row's whole date and time, with its line number.
    pub fn stamps(&self, rows: &Rows) -> Vec<(String, usize)> {
        let text = |row: &Row| {
            self.time_rest.iter().fold(row.cell(self.time).to_owned(), |text, column| text + " " + row.cell(*column))
        };
        rows.data.iter().map(|row| (text(row), row.line)).collect()
    }
}

/// Whether at least half of a column's cells that are not blank pass the test, and some do.
pub(super) fn mostly(rows: &Rows, column: usize, test: impl Fn(&str) -> bool) -> bool {
    // The first rows settle it, and every cell that is used is checked later.
    let cells = rows.data.iter().map(|row| row.cell(column)).filter(|cell| !is_blank(cell)).take(100);
    let (passed, all) = cells.fold((0, 0), |(passed, all), cell| (passed + usize::from(test(cell)), all + 1));
    passed > 0 && 2 * passed >= all
}

/// The column that the scene names, by its heading or its number.
pub(super) fn named(rows: &Rows, wanted: &str, width: usize) -> Result<usize> {
    let is_wanted = |heading: &str| heading.trim().to_lowercase() == wanted.trim().to_lowercase();
    let by_name = |heading: &String| is_wanted(heading) || heading.split(['(', '[']).next().is_some_and(is_wanted);
    let by_number = wanted.trim().parse().ok().filter(|number| (1..=width).contains(number)).map(|number| number - 1);
    match rows.headings.iter().position(by_name).or(by_number) {
        Some(column) => Ok(column),
        None => bail!("it has no column `{wanted}`; its columns are {}", listed(rows, &Vec::from_iter(0..width))),
    }
}

/// The column of times among those of plain numbers: the one that is headed so, or else the first.
fn numeric_time(rows: &Rows, numeric: &[usize], value: Option<usize>) -> Result<usize> {
    let candidates: Vec<_> = numeric.iter().copied().filter(|column| Some(*column) != value).collect();
    let headed = |test: fn(&str) -> bool| candidates.iter().copied().filter(move |column| test(rows.heading(*column)));
    let parts = headed(|heading| units::mentions(heading, &["year", "month", "day", "hour", "minute"])).count();
    if candidates.len() > 2 && parts > 1 {
        bail!("its time is spread over several columns; join them into one, such as 2021-07-14 06:30");
    }
    // A column of row numbers or of station ids must not stand in for times that could not be read.
    let unread =
        (0..rows.headings.len()).find(|column| units::names_time(rows.heading(*column)) && !numeric.contains(column));
    if let Some(column) = unread.filter(|_| headed(units::starts_with_time).next().is_none()) {
        let row = &rows.data[0];
        bail!(
            "line {}: `{}` is not a number, a clock time or a date; write dates like 2021-07-14 06:30",
            row.line,
            row.cell(column)
        );
    }
    let is_code = |column: &&usize| units::mentions(rows.heading(**column), &FLAG_WORDS);
    let is_index =
        |column: &&usize| candidates.len() > 2 && !rows.headings.is_empty() && rows.heading(**column).is_empty();
    let first = candidates.iter().find(|column| !is_code(column) && !is_index(column)).copied();
    let by_name = headed(units::names_time)
        .next()
        .or_else(|| headed(units::starts_with_time).find(|column| rows.heading(*column).len() > 1));
    Ok(by_name.or(first).unwrap_or(0))
}

/// Chooses the values among several columns of numbers, by their headings.
fn choose(rows: &Rows, several: &[usize], measure: Measure, notes: &mut Vec<String>) -> Result<usize> {
    let mut kept = several.to_vec();
    // A number beyond the last heading is probably the rest of one with a decimal comma.
    if several.iter().all(|column| *column < rows.headings.len()) {
        kept.retain(|column| !units::mentions(rows.heading(*column), &FLAG_WORDS) && !rows.heading(*column).is_empty());
        if kept.len() > 1 {
            let fits =
                |heading| measure.is_named_in(heading) || matches!(measure.in_heading(heading), Stated::Known { .. });
            kept.retain(|column| fits(rows.heading(*column)) && !is_other_quantity(rows.heading(*column), measure));
        }
    }
    let &[column] = &kept[..] else {
        bail!(
            "line {}: it has several columns of numbers ({}); give the series as `{{ file, column }}`, or if the commas are decimal marks, write numbers like 1234.5",
            rows.data[0].line,
            listed(rows, several)
        )
    };
    notes.push(format!(
        "its values are taken from the column `{}`; `{{ file, column }}` chooses another",
        rows.heading(column)
    ));
    Ok(column)
}

fn is_other_quantity(heading: &str, measure: Measure) -> bool {
    if measure == Measure::Rain {
        let others = [Measure::Level, Measure::Discharge];
        return !measure.is_named_in(heading)
            && others.iter().any(|other| other.is_named_in(heading.trim_end_matches("/h")));
    }
    units::mentions(heading, &OTHER_QUANTITIES) || measure.other().is_named_in(heading) && !measure.is_named_in(heading)
}

/// Refuses rows and headings that do not line up, in a table that is split at spaces. `measure` is given if the units
/// are to come from the headings.
fn check_alignment(
    rows: &Rows,
    value: usize,
    has_numeric_times: bool,
    measure: Option<Measure>,
    reading: &mut Reading,
) -> Result<()> {
    let width = rows.data[0].cells.len();
    // Between spaces, a missing cell shifts those after it.
    let ends_in_number = number(rows.data[0].cell(width - 1)).is_some();
    if let Some(row) = rows.data.iter().find(|row| ends_in_number && (value + 1..width).contains(&row.cells.len())) {
        bail!("line {}: it has fewer columns than the first row; mark a gap with NA", row.line);
    }
    let names_unit = |heading: &String| {
        measure.is_some_and(|measure| {
            measure.in_heading(heading) != Stated::Nothing || units::time_in_heading(heading) != Stated::Nothing
        })
    };
    let is_aligned = rows.headings.len() == width || (!has_numeric_times && rows.headings.len() + 1 == width);
    if !is_aligned && rows.headings.iter().any(names_unit) {
        reading.doubts.push(
            "its headings do not line up with its columns; put each unit in brackets, as in `time (h)  flow (l/s)`, or give the series as `{ file, unit, time_unit }`".into(),
        );
    }
    Ok(())
}

/// Columns for a message, each by its heading or else its number.
pub(super) fn listed(rows: &Rows, columns: &[usize]) -> String {
    let name = |column: &usize| match rows.heading(*column) {
        "" => (column + 1).to_string(),
        heading => format!("`{heading}`"),
    };
    columns.iter().take(12).map(name).collect::<Vec<_>>().join(", ")
}
