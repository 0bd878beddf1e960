//! Reads the settings that can be written in several forms: fields, series and curves.

use toml_edit::{InlineTable, Item};

use super::{Reader, Target, elements};
use crate::error::Result;
use crate::settings::{Classes, Curve, Field, Joined, Lookup, Radar, ScaledFile, Series, SeriesFile, Setting, Spec};

impl Reader<'_> {
    /// Reads a value for every cell: a number, a file's path, `{ file, … }` or `{ expression }`. A field that may
    /// change with time also takes a series, and a storm takes radar frames.
    pub(super) fn field(&mut self, target: &Target, item: &Item) -> Result<Field> {
        let path = item.get("file").unwrap_or(item).as_str();
        let is_csv = path.is_some_and(|path| ["csv", "tsv"].contains(&crate::files::extension(path).as_str()));
        let is_series = is_csv || item.is_array() || item.get("series").is_some();
        if target.spec.is_storm && (is_series || item.get("frames").is_some()) {
            return self.storm(target, item);
        }
        if target.spec.is_over_years && is_series && item.get("file").is_none() {
            return self.field_over_years(target, item);
        }
        if item.is_str() {
            return Ok(Field::raster(self.file_name(target, item)?, 1.0));
        }
        if item.is_float() || item.is_integer() {
            return self.number(target, item).map(Field::uniform);
        }
        if item.get("file").is_some() {
            let mut source = Joined::<ScaledFile, Lookup>::default();
            self.table(&mut source, target, item)?;
            let Joined { first: ScaledFile { file, scale }, second: lookup } = source;
            return Ok(Field { lookup, ..Field::raster(file, scale) });
        }
        match item.get("expression").filter(|_| item.as_table_like().is_some_and(|table| table.len() == 1)) {
            Some(expression) => self.text(target, expression).map(Field::expression),
            None if target.spec.is_storm => Err(self.expected(
                target,
                item,
                "a number, a file's path, [[seconds, mm/h], …], { series, shape, pattern }, { frames, interval } or { expression }",
            )),
            None => Err(self.expected(
                target,
                item,
                "a number, a raster's path, { file = \"path\", scale = 1.0 } or { expression = \"slope / 90\" }",
            )),
        }
    }

    /// Reads a list of `[year, value]` pairs or a CSV file's path, or `{ series, pattern }`.
    fn field_over_years(&mut self, target: &Target, item: &Item) -> Result<Field> {
        let series = item.get("series").unwrap_or(item);
        if series.is_table_like() || without(item, &["series", "pattern"]).is_some_and(|rest| !rest.is_empty()) {
            return Err(self.expected(target, item, "[[year, value], …], a CSV file, or { series, pattern }"));
        }
        Ok(Field { series: Some(self.series(target, series)?), ..self.pattern(target, item)? })
    }

    /// Reads a series, `{ series, shape, pattern }` or `{ frames, interval, unit, pattern }`. The keys of a series'
    /// file may stand in the place of `series`.
    fn storm(&mut self, target: &Target, item: &Item) -> Result<Field> {
        let mut field = self.pattern(target, item)?;
        if item.get("frames").is_some() {
            let keys = Item::from(without(item, &["pattern"]).unwrap_or_default());
            self.table(field.radar.insert(Radar::default()), target, &keys)?;
            return Ok(field);
        }
        if let Some(shape) = item.get("shape") {
            self.value(field.shape.slot(), &target.child("shape", target.spec), shape)?;
        }
        let series = match (item.get("series"), without(item, &["series", "shape", "pattern"])) {
            (Some(_), Some(rest)) if !rest.is_empty() => {
                return Err(self.expected(target, item, "{ series, shape, pattern }, with no other key"));
            }
            (Some(series), _) => series.clone(),
            (None, rest) => rest.map_or_else(|| item.clone(), Item::from),
        };
        Ok(Field { series: Some(self.series(target, &series)?), ..field })
    }

    /// Reads the `pattern` that a series multiplies, which is 1 if there is none.
    fn pattern(&mut self, target: &Target, item: &Item) -> Result<Field> {
        let steady = Target { spec: Spec { is_over_years: false, is_storm: false, ..target.spec }, ..target.clone() };
        item.get("pattern").map_or(Ok(Field::uniform(1.0)), |pattern| self.field(&steady, pattern))
    }

    /// Reads a table of classes and their values, or the path of a file that holds one.
    pub(super) fn classes(&self, target: &Target, item: &Item) -> Result<Classes> {
        if item.is_str() {
            return self.file_name(target, item).map(Classes::File);
        }
        let table = item.as_table_like();
        let table = table.ok_or_else(|| self.expected(target, item, "a table such as { 11 = 0.04 }, or a CSV file"))?;
        let listed = table.iter().map(|(class, value)| Ok((class.to_owned(), self.number(target, value)?)));
        listed.collect::<Result<_>>().map(Classes::Listed)
    }

    /// Reads a value over time: a file's path, `{ file, … }`, a constant, or a list of `[seconds, value]` pairs.
    pub(super) fn series(&mut self, target: &Target, item: &Item) -> Result<Series> {
        if item.is_str() {
            let file = self.file_name(target, item)?;
            return Ok(Series::File(Box::new(SeriesFile { file, ..SeriesFile::default() })));
        }
        if item.is_table_like() {
            let mut file = Box::<SeriesFile>::default();
            self.table(&mut *file, target, item)?;
            return Ok(Series::File(file));
        }
        let Some(rows) = elements(item).filter(|rows| !rows.is_empty()) else {
            return self.number(target, item).map(Series::Constant);
        };
        self.points(target, &rows, Spec::new("", "").unit(target.spec.abscissa)).map(Series::Points)
    }

    /// Reads a curve: a constant, or a list of `[growth, value]` pairs, in which a plant's growth runs from 0 to 1.
    pub(super) fn curve(&self, target: &Target, item: &Item) -> Result<Curve> {
        match elements(item) {
            None => Ok(Curve::of(&[[0.0, self.number(target, item)?]])),
            Some(rows) if (1..=Curve::MAX_POINTS).contains(&rows.len()) => {
                Ok(Curve { points: self.points(target, &rows, Spec::new("", "").limits(0.0, 1.0))? })
            }
            Some(_) => Err(self.expected(
                target,
                item,
                &format!("a number, or 1 to {} pairs of growth and value", Curve::MAX_POINTS),
            )),
        }
    }

    /// Reads `[x, value]` pairs, in which x never decreases and keeps to the limits of `x_spec`.
    fn points(&self, target: &Target, rows: &[Item], x_spec: Spec) -> Result<Vec<[f64; 2]>> {
        let x_target = Target { spec: x_spec, ..target.clone() };
        let mut points: Vec<[f64; 2]> = Vec::new();
        for row in rows {
            let [time, value] = self.pair(target, row)?;
            let point = [self.number(&x_target, &time)?, self.number(target, &value)?];
            if points.last().is_some_and(|last| last[0] > point[0]) {
                let problem = if x_spec.unit == "m" { "must go from low levels to high" } else { "goes back in time" };
                return Err(self.error_at(target, time.span(), problem));
            }
            points.push(point);
        }
        Ok(points)
    }
}

/// A copy of a table without some of its keys, or `None` if `item` is no table.
pub(super) fn without(item: &Item, names: &[&str]) -> Option<InlineTable> {
    let mut table = match item {
        Item::Table(table) => table.clone().into_inline_table(),
        _ => item.as_inline_table()?.clone(),
    };
    table.retain(|name, _| !names.contains(&name));
    Some(table)
}
