//! Reads a rating curve: the discharge at each water level.

use super::columns::{listed, mostly, named};
use super::rows::Rows;
use super::units::{Measure, Stated};
use super::{Reading, values};
use crate::error::{Result, bail};
use crate::settings::SeriesFile;
use crate::table::{check_decimal_marks, number};

/// The points are levels in metres and discharges in m³/s, in order of level. The `column` and `unit` of `keys` are the
/// discharge's.
pub(crate) fn parse_rating(text: &str, keys: &SeriesFile) -> Result<Reading> {
    let text = super::plain(text);
    let Ok(rows) = Rows::split(&text) else { bail!("it has no rows of a level and a discharge") };
    let width = rows.data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let numeric: Vec<_> = (0..width).filter(|column| mostly(&rows, *column, |cell| number(cell).is_some())).collect();
    let headed = |measure: Measure, taken: Option<usize>| {
        let fits =
            |heading| measure.is_named_in(heading) || matches!(measure.in_heading(heading), Stated::Known { .. });
        let found: Vec<_> =
            numeric.iter().filter(|column| Some(**column) != taken && fits(rows.heading(**column))).collect();
        (found.len() == 1).then(|| *found[0])
    };
    let flow = keys.column.as_deref().map(|wanted| named(&rows, wanted, width)).transpose()?;
    let flow = flow.or(headed(Measure::Discharge, None));
    let mut reading = Reading::default();
    let columns = match (headed(Measure::Level, flow), flow, &numeric[..]) {
        (Some(level), Some(flow), _) => [level, flow],
        (Some(level), None, &[first, second]) => [level, first + second - level],
        (None, Some(flow), &[first, second]) if numeric.contains(&flow) => [first + second - flow, flow],
        (None, None, &[first, second]) => {
            reading
                .notes
                .push("its first column is taken as the level in m, and its second as the flow in m³/s".into());
            [first, second]
        }
        _ => bail!(
            "a rating needs a column headed `level` and one headed `flow`, and it has {}",
            listed(&rows, &numeric)
        ),
    };
    let cells = rows.data.iter().flat_map(|row| columns.map(|column| (row.cell(column), row.line)));
    check_decimal_marks(cells.filter(|(cell, _)| number(cell).is_some()), rows.separator)?;
    let scales = [
        values::scale(&rows, columns[0], &SeriesFile::default(), Measure::Level, &mut reading)?,
        values::scale(&rows, columns[1], keys, Measure::Discharge, &mut reading)?,
    ];
    for row in &rows.data {
        reading.points.push([scales[0] * row.number(columns[0])?, scales[1] * row.number(columns[1])?]);
    }
    reading.points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Ok(reading)
}

#[test]
fn the_columns_are_found_by_their_headings_and_converted() {
    for text in [
        "10,0\n11,2.5",
        "Weir 4\nQ (l/s);Stage (m)\r\n2500;11\r\n0;10,0\r\n",
        "id,level (cm),discharge\n1,1000,0\n2,1100,2.5",
        "flow,z\n0,10\n2.5,11",
    ] {
        let reading = parse_rating(text, &SeriesFile::default()).unwrap();
        assert!(reading.points == [[10.0, 0.0], [11.0, 2.5]] && reading.doubts.is_empty(), "{text:?}: {reading:?}");
    }
    assert!(parse_rating("a,b,c\n1,2,3\n4,5,6", &SeriesFile::default()).is_err());
}
