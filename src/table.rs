//! Parses and formats the cells of CSV files, as spreadsheets and people write them.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use crate::error::{Result, bail};
use crate::files::write_atomically;

/// The field separators, in the order in which they are tried, since a comma may also be a decimal mark.
pub(crate) const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// Parses a finite number, which may have a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    cell.replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

/// Rejects a file in which a comma or a point might be grouping thousands. Each cell comes with its line number.
pub(crate) fn check_decimal_marks<'a>(
    cells: impl Iterator<Item = (&'a str, usize)> + Clone,
    separator: Option<char>,
) -> Result<()> {
    let could_group = |cell: &str| {
        let Some((whole, rest)) = cell.trim_start_matches('-').split_once(',') else { return false };
        rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    };
    let Some((with_comma, line)) = cells.clone().find(|(cell, _)| cell.contains(',')) else { return Ok(()) };
    let has_point = cells.clone().any(|(cell, _)| cell.contains('.'));
    let is_settled = separator == Some(';') || cells.clone().any(|(cell, _)| cell.contains(',') && !could_group(cell));
    if has_point || !is_settled {
        bail!(
            "line {line}: the comma in `{with_comma}` could be a decimal mark or group thousands; write numbers like 1234.5"
        );
    }
    Ok(())
}

/// Formats text as a cell: quoted where CSV needs it, and escaped where a spreadsheet would run it as a formula.
pub(crate) fn text_cell(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([',', ';', '"', '\n', '\r', '\t']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// Writes a CSV file atomically, with a column of times and one for each of `names`.
pub(crate) fn write_series(
    path: &Path,
    names: &[String],
    rows: impl Iterator<Item = (f64, impl Iterator<Item = impl Display>)>,
) -> Result<()> {
    write_atomically(path, |out| {
        writeln!(out, "time,{}", names.iter().map(|name| text_cell(name)).collect::<Vec<_>>().join(","))?;
        for (time, mut values) in rows {
            write!(out, "{time}")?;
            values.try_for_each(|value| write!(out, ",{value}"))?;
            writeln!(out)?;
        }
        Ok(())
    })
}
