//! Reads XYZ grids: text with the x, y and value of one cell's centre on each line, in any order.

use super::crs::CoordinateSystem;
use super::{Georeference, Hints, Raster, cell_count, check_size, is_float_nodata};
use crate::error::{Error, Result, bail};
use crate::{files, table};

/// The usual marker of a missing value.
const NODATA: f32 = -9999.0;
/// A point may lie this fraction of a cell off its grid line, as coordinates are rounded for printing.
const TOLERANCE: f64 = 0.1;
/// Points that fill a smaller fraction of their grid than this are scattered, and not a grid.
const MIN_FILL: f64 = 0.05;
/// The most lines of titles and headings before the first point.
const MAX_HEADER_LINES: usize = 100;
/// The headings that x and y may have.
const HEADINGS: [&[&str]; 2] =
    [&["x", "e", "east", "easting", "lon", "long", "longitude"], &["y", "n", "north", "northing", "lat", "latitude"]];

/// Whether a file starts like an XYZ grid: after any header, it has lines of three numbers.
pub(super) fn has_points(bytes: &[u8]) -> bool {
    Layout::of(&files::text(&bytes[..bytes.len().min(1 << 16)])).is_some()
}

pub(super) fn decode(bytes: &[u8], hints: &Hints) -> Result<Raster> {
    let text = files::text(bytes);
    let Some(Layout { separator, first_line, columns }) = Layout::of(&text) else {
        bail!("an XYZ grid has x, y and a value on each line, and this has no such lines")
    };
    let rows = lines(&text).filter(|(_, line)| *line >= first_line);
    if separator != Some(',') && text.contains(',') {
        let cells = rows.clone().flat_map(|(row, line)| split(row, separator).map(move |cell| (cell, line)));
        table::check_decimal_marks(cells, separator)?;
    }
    let point = |(row, line)| match numbers(row, separator) {
        Some(numbers) if numbers[columns[0]].is_finite() && numbers[columns[1]].is_finite() => {
            Ok(columns.map(|column| numbers[column]))
        }
        _ => bail!("line {line}: expected three numbers, x, y and a value"),
    };
    let points: Vec<[f64; 3]> = rows.clone().map(point).collect::<Result<_>>()?;

    let scattered = || Error::new("its points are not on a regular grid; interpolate them onto one, as with gdal_grid");
    let [x_axis, y_axis] = [0, 1].map(|axis| Axis::through(points.iter().map(|point| point[axis]).collect()));
    let (x_axis, y_axis) = x_axis.zip(y_axis).ok_or_else(scattered)?;
    let size = [x_axis.count, y_axis.count];
    if (points.len() as f64) < MIN_FILL * cell_count(size) as f64 {
        return Err(scattered());
    }
    check_size(size)?;
    let mut values = vec![f32::NAN; cell_count(size)];
    for ([x, y, value], (_, line)) in points.iter().zip(rows) {
        let cell = &mut values[(size[1] as usize - 1 - y_axis.index(*y)) * size[0] as usize + x_axis.index(*x)];
        let value = *value as f32;
        if value == NODATA || is_float_nodata(value) || value.is_nan() {
            continue;
        }
        if !cell.is_nan() && *cell != value {
            bail!("line {line}: the point {x}, {y} already has another value");
        }
        *cell = value;
    }
    let place = Georeference {
        corner: [x_axis.first - x_axis.step / 2.0, y_axis.first + (f64::from(size[1]) - 0.5) * y_axis.step],
        step: [x_axis.step, y_axis.step],
        system: hints.projection.as_deref().map(CoordinateSystem::from_projection).transpose()?.unwrap_or_default(),
    };
    Ok(Raster { place: Some(place), ..Raster::new(size, values) })
}

/// How the lines of a file are laid out.
struct Layout {
    /// With none, cells are separated by spaces.
    separator: Option<char>,
    /// The number of the first line that holds a point.
    first_line: usize,
    /// The columns of x, y and the value.
    columns: [usize; 3],
}

impl Layout {
    /// Finds the first two lines in a row that hold three numbers each, and reads any headings above them.
    fn of(text: &str) -> Option<Self> {
        let start: Vec<_> = lines(text).take(MAX_HEADER_LINES).collect();
        let separators = table::SEPARATORS.map(Some).into_iter().chain([None]);
        let (index, separator) = start.windows(2).enumerate().find_map(|(index, pair)| {
            let fits = |separator: &Option<char>| pair.iter().all(|(row, _)| numbers(row, *separator).is_some());
            Some((index, separators.clone().find(fits)?))
        })?;
        let above = index.checked_sub(1).map_or("", |above| start[above].0);
        // A faulty first point must be reported, and not skipped as a title.
        let is_faulty = split(above, separator).filter(|cell| table::number(cell).is_some()).count() == 2;
        let first_line = start[index - usize::from(is_faulty)].1;

        let first_word = |cell: &str| {
            cell.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty()).map(str::to_lowercase)
        };
        let headings: Vec<_> =
            split(above, separator).filter(|cell| !cell.starts_with(['(', '['])).filter_map(first_word).collect();
        let columns = match HEADINGS.map(|names| headings.iter().position(|word| names.contains(&word.as_str()))) {
            [Some(x), Some(y)] if headings.len() == 3 => [x, y, 3 - x - y],
            _ => [0, 1, 2],
        };
        Some(Self { separator, first_line, columns })
    }
}

/// The lines that are neither blank nor comments, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> + Clone {
    let is_content = |line: &str| !line.trim_start().starts_with('#') && line.contains(char::is_alphanumeric);
    text.lines().flat_map(|line| line.split('\r')).zip(1..).filter(move |(line, _)| is_content(line))
}

fn split(line: &str, separator: Option<char>) -> impl Iterator<Item = &str> + Clone {
    let cells = line.split(move |letter: char| separator.map_or(letter.is_whitespace(), |mark| letter == mark));
    cells.map(|cell| cell.trim().trim_matches('"')).filter(|cell| !cell.is_empty())
}

/// The three numbers of a line, if it holds exactly that.
fn numbers(line: &str, separator: Option<char>) -> Option<[f64; 3]> {
    let mut cells = split(line, separator).map(|cell| cell.parse().ok().or_else(|| table::number(cell)));
    let numbers = [cells.next()??, cells.next()??, cells.next()??];
    cells.next().is_none().then_some(numbers)
}

/// Evenly spaced coordinates, from the lowest up.
struct Axis {
    first: f64,
    step: f64,
    count: u32,
}

impl Axis {
    /// The coarsest even spacing on which all the coordinates lie, if there is one.
    fn through(mut coordinates: Vec<f64>) -> Option<Self> {
        coordinates.sort_unstable_by(f64::total_cmp);
        coordinates.dedup();
        let gaps = || coordinates.windows(2).map(|pair| pair[1] - pair[0]);
        let least = gaps().reduce(f64::min)?;
        // Steps are counted gap by gap, so that the rounding in `least` does not add up along the axis.
        let steps: f64 = gaps().map(|gap| (gap / least).round()).sum();
        let first = coordinates[0];
        let step = (coordinates[coordinates.len() - 1] - first) / steps;
        let is_on_grid = |coordinate: &f64| {
            let index = (coordinate - first) / step;
            (index - index.round()).abs() < TOLERANCE
        };
        (steps < 1e9 && coordinates.iter().all(is_on_grid)).then(|| Self { first, step, count: steps as u32 + 1 })
    }

    fn index(&self, coordinate: f64) -> usize {
        ((coordinate - self.first) / self.step).round() as usize
    }
}
