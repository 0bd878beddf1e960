//! Turns a record of rain into intensities over time.

use super::units::{self, Measure};
use super::{Reading, parse};
use crate::error::{Result, bail};
use crate::settings::{SeriesFile, StormShape};

const HOUR: f64 = 3600.0;
/// Words that head a running total.
const TOTAL_WORDS: [&str; 6] = ["cumulative", "cumul", "cum", "accumulated", "accumulation", "accum"];
/// Depths that never fall in this many rows are more likely a running total than a storm that ends at its peak.
const RISING_ROWS: usize = 5;
/// An interval this many times as long as the shortest may be a dry spell that a gauge did not log.
const UNEVEN_RATIO: f64 = 3.0;

/// Reads a table of intensities or of depths. Its points are seconds and mm/h, with straight lines between them.
pub(crate) fn parse_hyetograph(text: &str, keys: &SeriesFile, shape: StormShape, limit: f64) -> Result<Reading> {
    let mut reading = parse(text, keys, Measure::Rain, limit)?;
    let rows = std::mem::take(&mut reading.points);
    let is_total =
        shape == StormShape::Cumulative || shape == StormShape::Auto && units::mentions(&reading.heading, &TOTAL_WORDS);
    let is_depth = reading.unit.as_deref().map_or(is_total, |unit| units::rain_depth(unit).is_some());
    if is_total && !is_depth {
        bail!("a running total is a depth, such as mm, and these values are intensities");
    }
    if reading.unit.is_none() && !is_depth {
        let remedy = "write (mm/h) or (mm) in its heading, or give the series as `{ file, unit }`";
        if units::mentions(&reading.heading, &["depth"]) {
            reading.doubts.push(format!("its depths have no unit; {remedy}"));
        } else {
            reading.notes.push(format!("it names no unit, so its values are taken as mm/h; {remedy}"));
        }
    }
    // A unit such as mm/10min belongs to a gauge that reports at the end of each interval.
    let names_interval =
        reading.unit.iter().any(|unit| unit.trim_end_matches("-1").contains(|letter: char| letter.is_ascii_digit()));
    let shape = match shape {
        _ if is_total => StormShape::Cumulative,
        StormShape::Linear if is_depth => bail!("`shape = \"linear\"` is for intensities, and these values are depths"),
        StormShape::Auto if is_depth || names_interval => guess_blocks(&rows, &mut reading),
        StormShape::Auto => {
            note_if_shape_matters(&rows, &mut reading.notes);
            StormShape::Linear
        }
        given => given,
    };
    reading.points = if is_depth { from_depths(&rows, shape)? } else { intensities(&rows, shape)? };
    if let Some([time, rate]) = reading.points.iter().find(|[_, rate]| *rate > limit) {
        bail!("its rain at {time} s is {rate} mm/h, over the limit of {limit}");
    }
    Ok(reading)
}

/// Rows of seconds and mm/h as points with straight lines between them. A cumulative series is in mm instead.
pub(crate) fn intensities(rows: &[[f64; 2]], shape: StormShape) -> Result<Vec<[f64; 2]>> {
    match shape {
        StormShape::Auto | StormShape::Linear => Ok(rows.to_vec()),
        StormShape::Cumulative => from_depths(rows, shape),
        _ => Ok(steps(intervals(rows, shape)?)),
    }
}

/// The millimetres of rain in points of seconds and mm/h, with straight lines between them.
pub(crate) fn storm_depth(points: &[[f64; 2]]) -> f64 {
    points.windows(2).map(|pair| (pair[1][0] - pair[0][0]) * pair[0][1].midpoint(pair[1][1]) / HOUR).sum()
}

/// Whether each depth's interval starts or ends at its time. Gauges record the end, but then rain at time 0 would be
/// lost.
fn guess_blocks(rows: &[[f64; 2]], reading: &mut Reading) -> StormShape {
    let rises = rows.windows(2).filter(|pair| pair[1][1] > pair[0][1]).count();
    if rises + 1 >= RISING_ROWS && rows.is_sorted_by_key(|[_, depth]| *depth) {
        reading.doubts.push(
            "its depths never fall, so they look like a running total; set `shape` to \"cumulative\", \"blocks\" or \"blocks-ending\"".into(),
        );
    }
    let spans = || rows.windows(2).map(|pair| (pair[1][0] - pair[0][0], pair[0][1].min(pair[1][1])));
    let shortest = spans().map(|(span, _)| span).filter(|span| *span > 0.0).fold(f64::MAX, f64::min);
    if let Some((span, _)) = spans().find(|(span, depth)| *span > UNEVEN_RATIO * shortest && *depth > 0.0) {
        reading.notes.push(format!(
            "its rows are uneven, and one depth is spread over {span} s; if the gauge left out a dry spell, add rows of 0"
        ));
    }
    let (shape, side, other) = match rows[0] {
        [0.0, depth] if depth > 0.0 => (StormShape::Blocks, "starts", "blocks-ending"),
        _ => (StormShape::BlocksEnding, "ends", "blocks"),
    };
    reading.notes.push(format!(
        "each value is taken as the rain of the interval that {side} at its time; `shape = \"{other}\"` takes the other"
    ));
    shape
}

/// Notes where straight lines between intensities give another storm than blocks would.
fn note_if_shape_matters(rows: &[[f64; 2]], notes: &mut Vec<String>) {
    let linear = storm_depth(rows);
    let blocks: f64 = rows.windows(2).map(|pair| (pair[1][0] - pair[0][0]) * pair[0][1] / HOUR).sum();
    if (linear - blocks).abs() > 0.01 * linear {
        notes.push(format!(
            "straight lines between its rows give {linear:.1} mm; `shape = \"blocks\"` holds each intensity until the next, and gives {blocks:.1}"
        ));
    }
    if let Some([time, rate]) = rows.last().filter(|[_, rate]| *rate > 0.0) {
        notes.push(format!(
            "its last intensity, {rate:.1} mm/h, goes on after {time} s; a last row of 0 ends the storm"
        ));
    }
}

/// The intensities that give each row's depth in its interval.
fn from_depths(rows: &[[f64; 2]], shape: StormShape) -> Result<Vec<[f64; 2]>> {
    let mut blocks = intervals(rows, shape)?;
    if shape == StormShape::Cumulative {
        // A gauge's counter need not start at 0.
        let mut before = if rows[0][0] > 0.0 { 0.0 } else { rows[0][1] };
        for (_, end, total) in &mut blocks {
            if *total < before {
                bail!("its running total falls at {end} s");
            }
            *total -= std::mem::replace(&mut before, *total);
        }
    }
    if let Some((time, ..)) = blocks.iter().find(|(start, end, depth)| start == end && *depth > 0.0) {
        bail!("its rain at {time} s falls in no time; each depth needs a time of its own");
    }
    let blocks = blocks.into_iter().filter(|(start, end, _)| end > start);
    Ok(steps(blocks.map(|(start, end, depth)| (start, end, HOUR * depth / (end - start))).collect()))
}

/// The start, the end and the value of each row's interval. The one that no two rows bound is as long as its neighbour.
fn intervals(rows: &[[f64; 2]], shape: StormShape) -> Result<Vec<(f64, f64, f64)>> {
    let mut times: Vec<_> = rows.iter().map(|[time, _]| *time).collect();
    match (shape, &times[..]) {
        (StormShape::Blocks, &[.., before, last]) => times.push(2.0 * last - before),
        (StormShape::Blocks, _) | (_, &[..=0.0]) => bail!("one row gives no interval; add a row at the storm's end"),
        (_, &[first @ ..=0.0, second, ..]) => times.insert(0, 2.0 * first - second),
        (_, &[first, second, ..]) => times.insert(0, (2.0 * first - second).max(0.0)),
        _ => times.insert(0, 0.0),
    }
    Ok(times.windows(2).zip(rows).map(|(pair, [_, value])| (pair[0], pair[1], *value)).collect())
}

/// The outline of blocks that follow one another, with no rain before or after them.
fn steps(blocks: Vec<(f64, f64, f64)>) -> Vec<[f64; 2]> {
    let mut points = vec![[blocks.first().map_or(0.0, |(start, ..)| *start), 0.0]];
    points.extend(blocks.iter().flat_map(|&(start, end, rate)| [[start, rate], [end, rate]]));
    points.extend(blocks.last().map(|(_, end, _)| [*end, 0.0]));
    points
}

#[cfg(test)]
fn read(text: &str, shape: StormShape) -> Result<Reading> {
    parse_hyetograph(text, &SeriesFile::default(), shape, 1e6)
}

#[test]
fn one_storm_reads_alike_in_every_form() {
    use StormShape::*;
    for (text, shape) in [
        ("time,rain (mm/h)\n0,30\n600,30\n600,60\n1200,60\n1200,0", Auto),
        ("time (min),Intensity [mm/hr]\n0,30\n10,60", Blocks),
        ("minutes;rain_mm_per_h\r\n10;30,0\r\n20;60,0\r\n", BlocksEnding),
        ("Design storm\n\nminutes,rain_in_mm\n0,5\n10,10", Auto),
        ("time,Precipitation (mm)\n06:00,0\n06:10,5\n06:20,10\n06:30,NA", Auto),
        ("time (min),rain (cm),flag\n10,0.5,ok\n20,1,ok", Auto),
        ("time (min)\train (in/h)\n0\t1.1811024\n10\t2.3622047", Blocks),
        ("time (min),rain (in)\n0,0.1968504\n10,0.3937008", Auto),
        ("time (min),rain (mm/10min)\n10,5\n20,10", Auto),
        ("time (min),Cumulative rain (mm)\n0,100\n10,105\n20,115", Auto),
        ("time (min),rain\n10,5\n20,15", Cumulative),
        ("time,flow (m3/s),rain (mm)\n600,3,5\n1200,4,10", Auto),
    ] {
        let reading = read(text, shape).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert!(reading.doubts.is_empty(), "{text:?}: {:?}", reading.doubts);
        for (time, expected) in [(1.0, 30.0), (599.0, 30.0), (601.0, 60.0), (1199.0, 60.0), (1201.0, 0.0), (1e5, 0.0)] {
            let found = crate::settings::interpolate(&reading.points, time);
            assert!((found - expected).abs() < 1e-4, "{text:?} gives {found} mm/h at {time} s");
        }
    }
}

#[test]
fn a_doubtful_storm_is_refused_or_noted() {
    for (text, cause) in [
        ("time,rain (mm)\n0,0\n600,1\n1200,4\n1800,9\n2400,10\n3000,10", "running total"),
        ("time,rain (mm)\n300,2\n600,1\n3600,2", "spread over 3000 s"),
        ("time,depth\n0,1\n600,3", "no unit"),
        ("time,rain (tips)\n0,1\n600,3", "not a known unit"),
        ("time,rain (mm/h)\n0,1\n600,-1", "negative"),
        ("time,rain (mm)\n0,5", "no interval"),
        ("time,rain (mm)\n600,5\n600,2\n900,1", "in no time"),
        ("time,cumulative (mm)\n0,0\n600,5\n1200,2", "falls"),
        ("time,rain (mm/h)\n0,60\n600,0", "gives 10.0"),
        ("time,rain (mm/h)\n0,60\n600,60", "goes on after 600 s"),
        ("time,rain\n0,0\n600,60\n1200,0", "taken as mm/h"),
    ] {
        let said = read(text, StormShape::Auto)
            .map_or_else(|error| error.to_string(), |reading| [reading.doubts, reading.notes].concat().join("\n"));
        assert!(said.contains(cause), "{text:?}: {said}");
    }
}
