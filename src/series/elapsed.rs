//! Turns a table's column of times into seconds from the start.

use super::columns::Columns;
use super::rows::Rows;
use super::units::{self, Measure, Stated};
use super::{DAY, Reading, time};
use crate::error::{Result, bail};
use crate::settings::{SeriesFile, TimeUnit};

/// A spreadsheet's day numbers from 1927 to 2119.
const DAY_NUMBERS: std::ops::Range<f64> = 10_000.0..80_000.0;
/// Unix times from 2001 to 2096. Earlier ones could be seconds from the start.
const UNIX_TIMES: std::ops::Range<f64> = 1e9..4e9;
/// A hydrograph with no time unit that lasts at most this many seconds is probably in hours or minutes.
const SHORT_RECORD: f64 = 120.0;

/// The seconds of each row.
pub(super) fn seconds(
    rows: &Rows,
    columns: &Columns,
    keys: &SeriesFile,
    measure: Measure,
    reading: &mut Reading,
) -> Result<Vec<f64>> {
    let heading = rows.heading(columns.time).to_lowercase();
    let compact = || {
        rows.data
            .iter()
            .map(|row| Some((time::expanded(row.cell(columns.time))?, row.line)))
            .collect::<Option<Vec<_>>>()
    };
    let is_date = units::mentions(&heading, &["date", "datetime", "datum", "timestamp", "excel", "serial"]);
    let is_long = rows.data[0].cell(columns.time).len() > 10;
    let times = if columns.has_stamps {
        // Two fields are hours and minutes, unless the heading says otherwise.
        let is_in_minutes = heading.contains("m:s")
            && !heading.contains("h:m")
            && rows.data[0].cell(columns.time).matches(':').count() == 1;
        let times = time::elapsed(&columns.stamps(rows), keys, &mut reading.notes)?;
        times.into_iter().map(|time| if is_in_minutes { time / 60.0 } else { time }).collect()
    } else if let Some(stamps) = (keys.time_unit == TimeUnit::Auto && (is_date || is_long)).then(compact).flatten() {
        time::elapsed(&stamps, keys, &mut reading.notes)?
    } else {
        from_numbers(rows, columns.time, keys, is_date, measure, reading)?
    };

    let (first, last) = (times[0], times[times.len() - 1]);
    if keys.start.is_some() && (first > 0.0 || last <= 0.0) {
        reading.notes.push(format!(
            "counted from `start`, its record runs from {first} to {last} s, and its end values hold outside that"
        ));
    }
    // Two rows at one time make a step. More suggest that the table mixes sites or quantities, or has its hours apart.
    let runs: Vec<_> = times.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
    let is_mixed = runs.iter().any(|rows| *rows > 2) || runs.iter().all(|rows| *rows > 1);
    if is_mixed && (columns.has_stamps || rows.data[0].cells.len() > 2) {
        reading.doubts.push(
            "several rows share each time; keep one site and one quantity, with the whole date and time in one column"
                .into(),
        );
    }
    Ok(times)
}

/// The seconds of each row, where the times are plain numbers. `is_date` says that their heading calls them dates.
fn from_numbers(
    rows: &Rows,
    column: usize,
    keys: &SeriesFile,
    is_date: bool,
    measure: Measure,
    reading: &mut Reading,
) -> Result<Vec<f64>> {
    let numbers = rows.data.iter().map(|row| row.number(column)).collect::<Result<Vec<_>>>()?;
    let heading = rows.heading(column);
    let first = numbers[0];
    let are_day_numbers = numbers.iter().all(|number| DAY_NUMBERS.contains(number));
    let stated = match keys.time_unit {
        TimeUnit::Seconds => Stated::known(1.0, "seconds"),
        TimeUnit::Minutes => Stated::known(60.0, "minutes"),
        TimeUnit::Hours => Stated::known(3600.0, "hours"),
        TimeUnit::Days => Stated::known(DAY, "days"),
        TimeUnit::Auto if !(is_date && are_day_numbers) => {
            units::time_in_heading(heading).or_else(|| units::time_in_prose(&rows.prose))
        }
        TimeUnit::Auto | TimeUnit::Spreadsheet => return time::from_day_numbers(&numbers, keys, &mut reading.notes),
    };
    if keys.start.is_some() {
        bail!("`start` is for dates and clock times, and these times are plain numbers");
    }
    if numbers.iter().all(|number| UNIX_TIMES.contains(number)) {
        reading.notes.push("its times are taken as Unix times, with the first as time 0".into());
        return Ok(numbers.iter().map(|number| number - first).collect());
    }
    let settles = "give the series as `{ file, time_unit }`, with seconds, minutes, hours, days or spreadsheet";
    let span = numbers[numbers.len() - 1] - first;
    let cells = || rows.data.iter().map(|row| row.cell(column));
    let are_clock_times = cells()
        .all(|cell| cell.len() == 4 && cell.parse::<u16>().is_ok_and(|number| number % 100 < 60 && number <= 2400))
        && cells().any(|cell| cell.starts_with('0'));
    match stated {
        Stated::Known { scale, name } => {
            reading.notes.extend((scale != 1.0).then(|| format!("its times were converted from {name} to seconds")));
            return Ok(numbers.iter().map(|number| number * scale).collect());
        }
        Stated::Unknown(name) => reading.doubts.push(format!("the time unit `{name}` is not known; {settles}")),
        // A record that starts hours late and lasts for minutes is far likelier to be in days.
        _ if is_date && first > DAY_NUMBERS.start || are_day_numbers && numbers.len() > 1 && span < 400.0 => {
            reading.doubts.push(format!("its times start at {first}, and look like dates and not seconds; {settles}"));
        }
        _ if are_clock_times => {
            reading.doubts.push(format!("its times look like hours and minutes; write them as 06:30, or {settles}"))
        }
        Stated::Unclear(words) => {
            reading.notes.push(format!("`{words}` is no known unit, so its times are taken as seconds"))
        }
        Stated::Nothing if !heading.is_empty() && !units::names_time(heading) => {
            reading.notes.push(format!("its column `{heading}` is taken as the time in seconds"));
        }
        Stated::Nothing if measure != Measure::Level && span > 0.0 && span <= SHORT_RECORD => {
            reading
                .notes
                .push(format!("it names no time unit, so it lasts {span} seconds; if that is wrong, {settles}"));
        }
        Stated::Nothing => {}
    }
    Ok(numbers)
}
