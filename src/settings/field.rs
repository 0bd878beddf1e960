//! A setting that has a value at every cell, and the forms in which a scene gives one.

use super::{FileName, Files, Series, Spec, choice, settings};

/// The most radar frames in a storm.
const MAX_FRAMES: usize = 4096;

/// A value for every cell: `scale` alone, `scale` times a file's values, or an expression. A series or radar frames, if
/// it has either, multiply any of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Field {
    pub scale: f64,
    pub file: Option<FileName>,
    /// How the file's class codes or features become values.
    pub lookup: Lookup,
    /// It reads the ground and the footprints of the terrain stack. `scale` is then 1, and there is no file.
    pub expression: Option<String>,
    /// Its times are in the `abscissa` of the setting's `Spec`.
    pub series: Option<Series>,
    /// How a storm's series runs from row to row.
    pub shape: StormShape,
    pub radar: Option<Radar>,
}

impl Field {
    pub fn uniform(value: f64) -> Self {
        Self { scale: value, ..Self::default() }
    }

    pub fn raster(file: FileName, scale: f64) -> Self {
        Self { file: Some(file), ..Self::uniform(scale) }
    }

    pub fn expression(text: String) -> Self {
        Self { expression: Some(text), ..Self::uniform(1.0) }
    }

    /// Whether it may differ from cell to cell, apart from any radar frames.
    pub fn varies(&self) -> bool {
        self.file.is_some() || self.expression.is_some()
    }

    pub fn varies_with_time(&self) -> bool {
        self.series.is_some() || self.radar.is_some()
    }

    /// Whether it is a GeoJSON file's features.
    pub fn is_vector(&self) -> bool {
        self.file.as_ref().is_some_and(|file| ["geojson", "json"].contains(&crate::files::extension(&file.0).as_str()))
    }

    /// The field without its change over time.
    pub fn pattern(&self) -> Self {
        Self { series: None, shape: StormShape::Auto, radar: None, ..self.clone() }
    }

    /// Another pattern, with this field's change over time.
    pub fn with_pattern(&self, pattern: Self) -> Self {
        Self { series: self.series.clone(), shape: self.shape, radar: self.radar.clone(), ..pattern }
    }

    /// The declaration of its values at the cells, given that of its setting. A storm's are factors on its intensity.
    pub fn pattern_spec(&self, spec: Spec) -> Spec {
        if spec.is_storm && self.varies_with_time() { spec.unit("×").slider(0.0, 2.0) } else { spec }
    }
}

settings! {
    struct ScaledFile {
        /// A raster, or a GeoJSON file.
        file: FileName = FileName::default() => required();
        /// Multiplies its values.
        scale: f64 = 1.0 => limits(0.0, 1e9);
    }
}

settings! {
    /// How a file's class codes or features become values.
    struct Lookup {
        /// The value of each class code in a raster, or of each text of a feature's `property`. It is a table such as
        /// `{ 11 = 0.04 }`, or a CSV file of codes and values.
        classes: Option<Classes> = None;
        /// The property that holds each feature's value or class.
        property: Option<String> = None;
        /// The value of each feature that `property` gives none.
        value: Option<f64> = None => suggest(&[1.0]);
        /// The value outside the features, and of classes that are not listed.
        elsewhere: Option<f64> = None;
    }
}

/// A value for each class of a map, such as Manning's n for each kind of land cover.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Classes {
    Listed(Vec<(String, f64)>),
    File(FileName),
}

impl Default for Classes {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

choice! {
    enum StormShape {
        Auto = "auto",
        Linear = "linear",
        Blocks = "blocks",
        BlocksEnding = "blocks-ending",
        Cumulative = "cumulative",
    }
}

choice! {
    enum FrameUnit { Intensity = "mm/h", Depth = "mm" }
}

settings! {
    /// A storm as a sequence of rasters.
    struct Radar {
        /// One raster for each interval from time 0. No rain falls after the last.
        frames: Files = Files::default() => at_most(MAX_FRAMES).required();
        /// How long each frame lasts.
        interval: f64 = 300.0 => unit("s").limits(0.1, 1e7).log_slider(60.0, 3600.0).required();
        /// `mm` is for frames that hold the depth of rain in their interval.
        unit: FrameUnit = FrameUnit::Intensity;
    }
}
