//! Reads a table of geological years and rates of uplift.

use super::rows::Rows;
use crate::error::{Result, bail};
use crate::table::{check_decimal_marks, number};

/// Each word for a unit of time, with its years.
const TIME_UNITS: [(&str, f64); 8] =
    [("kyr", 1e3), ("ky", 1e3), ("myr", 1e6), ("my", 1e6), ("years", 1.0), ("year", 1.0), ("yr", 1.0), ("a", 1.0)];
/// Each word for a unit of length, with its millimetres.
const LENGTH_UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("m", 1e3), ("km", 1e6)];
/// These mark ages before the present, which run backward.
const AGE_WORDS: [&str; 6] = ["ka", "ma", "bp", "ago", "age", "kya"];
/// These may stand in a heading without changing what its numbers mean.
const NEUTRAL_WORDS: [&str; 9] = ["time", "t", "elapsed", "uplift", "rate", "rock", "u", "in", "of"];

/// Pairs of a year and a rate in mm a year, in order of time and never empty. A heading may give other units. One with
/// a word that is not known is refused, since it may be a unit.
pub(crate) fn parse_uplift(text: &str) -> Result<Vec<[f64; 2]>> {
    let text = super::plain(text);
    let rows = Rows::split(&text)?;
    if let Some(row) = rows.data.iter().find(|row| row.cells.iter().skip(2).any(|cell| !cell.is_empty())) {
        bail!("line {}: an uplift series has two columns, the year and then the rate", row.line);
    }
    let cells = rows.data.iter().flat_map(|row| [0, 1].map(|column| (row.cell(column), row.line)));
    check_decimal_marks(cells.filter(|(cell, _)| number(cell).is_some()), rows.separator)?;
    let has_units = [0, 1].iter().all(|column| !unit_words(rows.heading(*column)).is_empty());
    let is_other_unit = |word: &String| ["cm", "m", "km", "kyr", "myr", "ka", "ma"].contains(&word.as_str());
    if let Some(title) = rows.prose.iter().find(|title| !has_units && unit_words(title).iter().any(is_other_unit)) {
        bail!("`{}` names a unit; put each column's unit in its heading, as in `kyr, uplift (mm/yr)`", title.trim());
    }
    let scales = [time_scale(rows.heading(0))?, rate_scale(rows.heading(1))?];
    let mut points: Vec<[f64; 2]> = Vec::new();
    for row in &rows.data {
        let year = scales[0] * row.number(0)?;
        if year < points.last().map_or(0.0, |last| last[0]) {
            bail!("line {}: `{}` goes back in time; years count up from the world's start", row.line, row.cell(0));
        }
        points.push([year, scales[1] * row.number(1)?]);
    }
    Ok(points)
}

/// A heading's words in lower case, less those that say nothing of its unit.
fn unit_words(heading: &str) -> Vec<String> {
    let words = heading.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !NEUTRAL_WORDS.contains(&word.as_str())).collect()
}

fn scale_among(units: &[(&str, f64)], word: &str) -> Option<f64> {
    units.iter().find(|(name, _)| *name == word).map(|(_, scale)| *scale)
}

fn time_scale(heading: &str) -> Result<f64> {
    let words = unit_words(heading);
    if words.iter().any(|word| AGE_WORDS.contains(&word.as_str())) {
        bail!("`{heading}` looks like an age before the present; give the years since the world's start");
    }
    match words.iter().map(|word| scale_among(&TIME_UNITS, word)).collect::<Option<Vec<_>>>() {
        Some(scales) => Ok(scales.into_iter().fold(1.0, f64::max)),
        None => bail!("`{heading}` is not a known heading for the time; write `year`, `kyr` or `Myr`"),
    }
}

fn rate_scale(heading: &str) -> Result<f64> {
    let words = unit_words(heading);
    let scale = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Some(1.0),
        [length, time] | [length, "per", time] => {
            scale_among(&LENGTH_UNITS, length).zip(scale_among(&TIME_UNITS, time)).map(|(length, time)| length / time)
        }
        _ => None,
    };
    let Some(scale) = scale else { bail!("`{heading}` is not a known heading for the rate; write `uplift (mm/yr)`") };
    Ok(scale)
}

#[test]
fn units_are_converted_and_doubtful_tables_are_refused() {
    for text in [
        "0,1\n2e6,2.5",
        "My range\nTime (Myr);Uplift rate (km/Myr)\r\n0;1\r\n\r\n2;2,5\r\n",
        "kyr\tuplift_m_per_yr\n0\t0.001\n2000\t0.0025",
    ] {
        assert_eq!(parse_uplift(text).unwrap(), [[0.0, 1.0], [2e6, 2.5]], "{text}");
    }
    for (text, cause) in [
        ("age (Ma),uplift\n0,1\n2,1", "before the present"),
        ("uplift,year\n1,0\n2,100", "for the rate"),
        ("year,uplift (ft/yr)\n0,1", "for the rate"),
        ("# in cm/yr\n0,1\n5,2", "names a unit"),
        ("0,1,2\n5,1,2", "two columns"),
        ("5,1\n2,1", "back in time"),
    ] {
        assert!(parse_uplift(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
