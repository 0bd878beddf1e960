//! Reads a table of class codes and their values.

use super::columns::{listed, mostly};
use super::rows::Rows;
use super::units::mentions;
use crate::error::{Result, bail};
use crate::table::{check_decimal_marks, number};

/// Words that head the column of codes.
const CODE_WORDS: [&str; 5] = ["class", "code", "id", "gridcode", "landcover"];

/// Each class with its value. The values are in the column that is headed like the setting `name`, or else in the only
/// one of numbers beside the codes.
pub(crate) fn parse_classes(text: &str, name: &str) -> Result<Vec<(String, f64)>> {
    let text = super::plain(text);
    let Ok(rows) = Rows::split(&text) else { bail!("it has no rows of a class's number and a value") };
    let width = rows.data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let numeric: Vec<_> = (0..width).filter(|column| mostly(&rows, *column, |cell| number(cell).is_some())).collect();
    let headed = |words: &[&str]| -> Vec<_> {
        numeric.iter().copied().filter(|column| mentions(rows.heading(*column), words)).collect()
    };
    let own_words: &[&str] = match name {
        "manning" => &["manning", "mannings", "n", "roughness"],
        "curve_number" => &["curve", "cn"],
        _ => &name.split('_').take(1).collect::<Vec<_>>(),
    };
    let named = headed(own_words);
    let codes = headed(&CODE_WORDS).into_iter().chain(numeric.iter().copied()).find(|column| !named.contains(column));
    let others: Vec<_> = numeric.iter().copied().filter(|column| Some(*column) != codes).collect();
    let (Some(codes), &[values]) = (codes, if named.is_empty() { &others[..] } else { &named[..] }) else {
        bail!("it needs a column of class codes and one headed `{name}`, and has {}", listed(&rows, &numeric));
    };
    check_decimal_marks(rows.data.iter().map(|row| (row.cell(values), row.line)), rows.separator)?;
    rows.data.iter().map(|row| Ok((row.number(codes)?.to_string(), row.number(values)?))).collect()
}

#[test]
fn the_column_is_found_by_the_name_of_the_setting() {
    for text in [
        "11,0.04\n42,0.15",
        "Land cover\r\nCode;Name;Manning's n;CN\r\n11;Water;0,04;98\r\n\r\n42;Forest, evergreen;0,15;60\r\n",
        "manning\tclass\n0.04\t11.0\n0.15\t42",
    ] {
        assert_eq!(parse_classes(text, "manning").unwrap(), [("11".into(), 0.04), ("42".into(), 0.15)], "{text:?}");
    }
    assert!(parse_classes("code,a,b\n1,2,3", "manning").unwrap_err().to_string().contains("headed `manning`"));
}
