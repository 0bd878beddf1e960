//! The types that a setting can have.

use super::{Classes, Field, List, Optional, Setting, Slot, choice, settings};

/// A file's path, as the scene spells it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FileName(pub String);

/// One file, or several that are tiles of one raster. There is always at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Files(pub Vec<FileName>);

impl Default for Files {
    fn default() -> Self {
        FileName::default().into()
    }
}

impl From<FileName> for Files {
    fn from(file: FileName) -> Self {
        Self(vec![file])
    }
}

impl Files {
    /// What to call the files in a message.
    pub fn title(&self) -> String {
        match &self.0[..] {
            [FileName(only)] => only.clone(),
            tiles => format!("the mosaic of {} tiles", tiles.len()),
        }
    }
}

/// An sRGB colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Color(pub [u8; 3]);

impl Color {
    /// The colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Parses `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok().map(Self::hex)
    }

    /// Encodes linear RGB, from 0 to 1, with the sRGB transfer function.
    pub fn from_linear(light: [f32; 3]) -> Self {
        let encoded =
            |light: f32| if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
        Self(light.map(|light| (255.0 * encoded(light)).round() as u8))
    }

    /// Decodes the colour to linear RGB, from 0 to 1.
    pub fn linear(self) -> [f32; 3] {
        self.0.map(|code| match f32::from(code) / 255.0 {
            dark @ ..0.04045 => dark / 12.92,
            bright => ((bright + 0.055) / 1.055).powf(2.4),
        })
    }
}

/// A value that varies over time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Series {
    Constant(f64),
    File(Box<SeriesFile>),
    /// Pairs of times and values, in order of time.
    Points(Vec<[f64; 2]>),
}

impl Default for Series {
    fn default() -> Self {
        Self::File(Box::default())
    }
}

choice! {
    enum TimeUnit {
        Auto = "auto",
        Seconds = "seconds",
        Minutes = "minutes",
        Hours = "hours",
        Days = "days",
        Spreadsheet = "spreadsheet",
    }
}

choice! {
    enum DateOrder { Auto = "auto", DayFirst = "day-first", MonthFirst = "month-first", YearFirst = "year-first" }
}

settings! {
    /// A table of times and values, and how to read it where it does not say so itself.
    struct SeriesFile {
        /// A CSV file.
        file: FileName = FileName::default() => required();
        /// The column of the values: its heading, or its number from 1.
        column: Option<String> = None => or_bare();
        /// The unit of the values, such as `l/s`, `cfs` or `ft`.
        unit: Option<String> = None;
        /// The unit of times that are plain numbers. `spreadsheet` is for a spreadsheet's day numbers.
        time_unit: TimeUnit = TimeUnit::Auto;
        /// The order of a date such as 03/04/2021.
        date_order: DateOrder = DateOrder::Auto;
        /// The date or the clock time at which the simulation starts. By default that of the first row.
        start: Option<String> = None => or_bare();
    }
}

impl SeriesFile {
    /// Whether it has nothing but its path, and so is written as a plain string.
    pub fn is_bare(&self) -> bool {
        *self == Self { file: self.file.clone(), ..Self::default() }
    }
}

/// A piecewise linear function of how far a plant has grown, from 0 to 1. It is constant outside its points.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    /// Pairs of growth and value, in order of growth. There is at least one.
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    pub const MAX_POINTS: usize = 64;

    pub fn of(points: &[[f64; 2]]) -> Self {
        Self { points: points.to_vec() }
    }

    /// The curve's value at `growth`, by linear interpolation.
    pub fn at(&self, growth: f64) -> f64 {
        interpolate(&self.points, growth)
    }
}

/// The piecewise linear function through some points, which is constant outside them.
pub(crate) fn interpolate(points: &[[f64; 2]], x: f64) -> f64 {
    let next = points.partition_point(|point| point[0] <= x);
    let [start, from] = points[next.saturating_sub(1)];
    let [end, to] = points[next.min(points.len() - 1)];
    if end > start { from + (to - from) * (x - start) / (end - start) } else { to }
}

/// Implements `Setting` for each type that has a `Slot` variant of its own.
macro_rules! plain_settings {
    ($($type:ty => $slot:ident),*) => {$(
        impl Setting for $type {
            fn slot(&mut self) -> Slot<'_> {
                Slot::$slot(self)
            }
        }
    )*};
}
plain_settings!(bool => Toggle, f64 => Number, u32 => Whole, String => Text, FileName => File, Files => Files);
plain_settings!(Color => Color, Field => Field, Series => Series, Curve => Curve, Classes => Classes);

impl<T: Setting> Setting for [T; 2] {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Pair(Box::new(self.each_mut().map(Setting::slot)))
    }
}

impl<T: Setting + Default> Setting for Option<T> {
    const HELP: &'static str = T::HELP;

    fn slot(&mut self) -> Slot<'_> {
        Slot::Optional(self)
    }

    fn as_any(&self) -> Option<&dyn std::any::Any> {
        self.as_ref()?.as_any()
    }
}

impl<T: Setting + Default> Optional for Option<T> {
    fn present(&mut self) -> Option<Slot<'_>> {
        self.as_mut().map(Setting::slot)
    }

    fn get_or_default(&mut self) -> Slot<'_> {
        self.get_or_insert_default().slot()
    }

    fn clear(&mut self) {
        *self = None;
    }
}

impl<T: Setting + Default> Setting for Vec<T> {
    fn slot(&mut self) -> Slot<'_> {
        Slot::List(self)
    }
}

impl<T: Setting + Default> List for Vec<T> {
    fn items(&mut self) -> Vec<Slot<'_>> {
        self.iter_mut().map(Setting::slot).collect()
    }

    fn push_default(&mut self) -> Slot<'_> {
        self.push_mut(T::default()).slot()
    }

    fn remove(&mut self, index: usize) {
        Vec::remove(self, index);
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }
}
