//! Reads a table's column of values: their unit, and the gaps among them.

use super::Reading;
use super::rows::{Row, Rows, is_blank};
use super::units::{self, Measure, Stated};
use crate::error::{Error, Result, bail};
use crate::settings::SeriesFile;
use crate::table::number;

/// The factor that turns the file's values into the unit of `measure`.
pub(super) fn scale(
    rows: &Rows,
    column: usize,
    keys: &SeriesFile,
    measure: Measure,
    reading: &mut Reading,
) -> Result<f64> {
    let (mut si_unit, examples) = (measure.unit(), measure.examples());
    let stated = match &keys.unit {
        Some(name) => {
            let scale = measure.scale_of(name);
            Stated::known(scale.ok_or_else(|| Error::new(format!("`unit` cannot be `{name}`; use {examples}")))?, name)
        }
        None => {
            let beside = in_own_column(rows, column, measure)?;
            measure.in_heading(rows.heading(column)).or_else(|| beside).or_else(|| measure.in_prose(&rows.prose))
        }
    };
    if let Stated::Known { name, .. } = &stated {
        si_unit = if measure == Measure::Rain && units::rain_depth(name).is_some() { "mm" } else { si_unit };
        reading.unit = Some(name.clone());
    }
    match stated {
        Stated::Known { scale, name } if (scale - 1.0).abs() > 1e-12 => {
            reading.notes.push(format!("its values were converted from {name} to {si_unit}"));
            return Ok(scale);
        }
        Stated::Unknown(name) => reading.doubts.push(format!(
            "`{name}` is not a known unit of {}; write {examples}, or give the series as `{{ file, unit }}`",
            measure.name()
        )),
        Stated::Unclear(words) => {
            reading.notes.push(format!("`{words}` is no known unit, so its values are taken as {si_unit}"));
        }
        Stated::Known { .. } | Stated::Nothing => {}
    }
    Ok(1.0)
}

/// The unit that a column of its own repeats on every row. Of several such columns, the first after the `values`
/// counts.
fn in_own_column(rows: &Rows, values: usize, measure: Measure) -> Result<Stated> {
    let first = &rows.data[0];
    let holds_units = |column: &usize| {
        let heading = rows.heading(*column).to_lowercase();
        let cell = first.cell(*column);
        // A flag of one letter, such as `M`, is no unit unless its heading says so.
        let is_headed = ["unit", "einheit", "uom"].iter().any(|word| heading.contains(word));
        !is_blank(cell)
            && number(cell).is_none()
            && (is_headed || cell.len() > 1 && measure.scale_of(cell).is_some() && !cell.contains(' '))
    };
    let Some(column) = (values + 1..first.cells.len()).chain(0..values).find(holds_units) else {
        return Ok(Stated::Nothing);
    };
    let name = first.cell(column);
    if let Some(row) = rows.data.iter().find(|row| row.cell(column) != name && !is_blank(row.cell(column))) {
        bail!("line {}: the unit changes from `{name}` to `{}`", row.line, row.cell(column));
    }
    Ok(measure.scale_of(name).map_or(Stated::Unknown(name.to_owned()), |scale| Stated::known(scale, name)))
}

/// Each row's value as it is written, or `None` where the row marks a gap in the record.
pub(super) fn read(rows: &Rows, column: usize, measure: Measure, notes: &mut Vec<String>) -> Result<Vec<Option<f64>>> {
    let read = |row: &Row| (!is_blank(row.cell(column))).then(|| row.number(column)).transpose();
    let mut values = rows.data.iter().map(read).collect::<Result<Vec<_>>>()?;
    let declared = declared_markers(&rows.prose);
    let ordinary = values.iter().flatten().filter(|value| !could_mark_gap(**value));
    let greatest = ordinary.map(|value| value.abs()).reduce(f64::max);
    // A number such as -99 or 9999 could be a real reading, so it is a marker only if it is far beyond all the others.
    let is_gap =
        |value: f64| value <= -999.0 || greatest.is_some_and(|greatest| greatest > 0.0 && value.abs() > 5.0 * greatest);
    for value in &mut values {
        value.take_if(|value| declared.contains(value) || could_mark_gap(*value) && is_gap(*value));
    }

    let known = || rows.data.iter().zip(&values).filter_map(|(row, value)| Some((row, (*value)?)));
    let negative = || known().filter(|(_, value)| *value < 0.0);
    if let Some((row, first)) = negative().next().filter(|_| measure == Measure::Discharge)
        && negative().all(|(_, value)| value == first)
        && known().any(|(_, value)| value > 0.0)
    {
        notes.push(format!(
            "`{}` on line {} is taken as an outflow; if it marks a gap, write NA in its place",
            row.cell(column),
            row.line
        ));
    }
    // In a table with semicolons, a point may well group thousands.
    let could_group = |cell: &str| {
        cell.split_once('.')
            .is_some_and(|(whole, rest)| rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0'))
    };
    let cells = || known().map(|(row, _)| row.cell(column));
    if rows.separator == Some(';')
        && let Some(cell) = cells().find(|cell| could_group(cell))
        && cells().all(|cell| could_group(cell) || !cell.contains('.'))
        && cells().any(|cell| !cell.contains('.'))
    {
        notes.push(format!("the point in `{cell}` is taken as a decimal mark; if it groups thousands, remove it"));
    }
    Ok(values)
}

/// The numbers that comments and titles declare to mark a gap, as `# missing value = -777` does.
fn declared_markers(prose: &[&str]) -> Vec<f64> {
    let is_about_gaps = |line: &&&str| {
        units::mentions(line, &["missing", "nodata", "fill", "gap", "gaps", "fehlwert"])
            || line.to_lowercase().contains("no data")
    };
    let words =
        prose.iter().filter(is_about_gaps).flat_map(|line| line.split([' ', '\t', '=', ':', ',', ';', '"', '(', ')']));
    // A small positive number in such a line is more likely a count of the gaps.
    words.filter_map(number).filter(|marker| *marker < 0.0 || could_mark_gap(*marker)).collect()
}

/// Whether a number is of the kind that loggers write for a missing reading: one repeated digit, or an end of a type's
/// range.
fn could_mark_gap(value: f64) -> bool {
    let size = value.abs();
    let repeats = |digit: u8| size.to_string().bytes().all(|byte| byte == digit || byte == b'.');
    (size >= 99.0 && repeats(b'9'))
        || (size >= 777.0 && (repeats(b'7') || repeats(b'8')))
        || [32_767.0, 32_768.0, 65_535.0].contains(&size)
        || size >= 1e20
}
