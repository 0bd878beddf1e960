//! The `[terrain]` table.

use crate::fields::MAX_SIDE;
use crate::raster::ReadSettings;
use crate::settings::{Field, FileName, Files, choice, settings};

choice! {
    enum Generator {
        Perlin = "perlin",
        Ridged = "ridged",
        Heterogeneous = "heterogeneous",
        Hybrid = "hybrid",
        Midpoint = "midpoint",
        Sines = "sines",
        Island = "island",
        Dla = "dla",
        Slope = "slope",
        Valley = "valley",
        Flat = "flat",
    }
}

choice! {
    enum Nodata { Fill = "fill", Wall = "wall", Open = "open" }
}

choice! {
    enum Upsampling { Linear = "linear", Cubic = "cubic" }
}

choice! {
    enum Blend { Add = "add", Multiply = "multiply", Min = "min", Max = "max" }
}

settings! {
    struct Crop {
        /// The column and the row of its north-west cell, from 0.
        corner: [u32; 2] = [0; 2] => limits(0.0, 1e6);
        /// Its columns and rows.
        size: [u32; 2] = [256; 2] => limits(2.0, 1e6).required();
    }
}

/// The settings of a generator, which the terrain and each of its layers have.
#[derive(Clone)]
pub(super) struct Shape {
    pub generator: Generator,
    pub hurst: Option<Field>,
    pub hurst_variation: f64,
    pub feature_size: Option<f64>,
    pub warp: f64,
    pub threshold: f64,
    pub coast_dimension: f64,
    pub islands: u32,
    pub heading: f64,
}

/// Declares a table that has a `Shape`'s settings between its own.
macro_rules! shaped_settings {
    (struct $table:ident { $($before:tt)* } { $($after:tt)* }) => {
        settings! {
            struct $table {
                /// The method that generates the ground when there is no file. By default `perlin`.
                generator: Option<Generator> = None => excludes("file");
                $($before)*
                /// The Hurst exponent: low is rough and high is smooth. By default 0.8, or 0.4 for `sines`.
                hurst: Option<Field> = None => limits(0.0, 2.0).slider(0.3, 1.5).suggest(&[0.8]);
                /// How far `hurst` varies either way over the map, so that some parts are rougher than others.
                hurst_variation: f64 = 0.0 => limits(0.0, 2.0).slider(0.0, 0.5);
                /// The size of the largest hills, or the width of a `valley`. By default half the map's width, or a
                /// quarter for `island`.
                feature_size: Option<f64> = None => unit("m").limits(1e-3, 4e7).log_slider(10.0, 50_000.0).suggest(&[2500.0]);
                /// How far the shape is bent by domain warping, as a fraction of `feature_size`.
                warp: f64 = 0.0 => range(0.0, 1.0);
                /// For `heterogeneous`: the ground is smooth below about this fraction of its height.
                threshold: f64 = 0.2 => range(0.0, 1.0).needs("generator", &["heterogeneous"]);
                /// For `island`: the coastline's fractal dimension. Britain's west coast has 1.25.
                coast_dimension: f64 = 1.2 => range(1.0, 1.5).needs("generator", &["island"]);
                /// For `island`: how many small islands lie offshore, as far as there is room.
                islands: u32 = 7 => limits(0.0, 100.0).slider(0.0, 30.0).needs("generator", &["island"]);
                /// For `slope` and `valley`: the direction in which it rises or runs, clockwise from north.
                heading: f64 = 0.0 => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0).needs("generator", &["slope", "valley"]);
                $($after)*
            }
        }

        impl $table {
            pub(super) fn shape(&self) -> Shape {
                Shape {
                    generator: self.generator.unwrap_or_default(),
                    hurst: self.hurst.clone(),
                    hurst_variation: self.hurst_variation,
                    feature_size: self.feature_size,
                    warp: self.warp,
                    threshold: self.threshold,
                    coast_dimension: self.coast_dimension,
                    islands: self.islands,
                    heading: self.heading,
                }
            }
        }
    };
}

shaped_settings! {
    struct TerrainSettings {
        /// A heightmap: GeoTIFF, Esri ASCII, XYZ, SRTM, PNG, EXR or RAW, also inside a `.zip` or a `.gz`. A list of
        /// georeferenced tiles is joined into one mosaic.
        file: Option<Files> = None => excludes("generator").at_most(4096);
        /// Columns and rows. A file is resampled to them. By default a file's own, or 512 × 512.
        cells: Option<[u32; 2]> = None => limits(2.0, f64::from(MAX_SIDE)).log_slider(2.0, 2048.0).suggest(&[512.0, 512.0]);
        /// The side of a cell. By default a file's own, or 10 m.
        cell_size: Option<f64> = None => unit("m").limits(1e-4, 1e6).log_slider(0.01, 1000.0).suggest(&[10.0]).excludes("width");
        /// The map's width from west to east, so that `cells` sets only the detail.
        width: Option<f64> = None => unit("m").limits(1e-3, 4e7).log_slider(10.0, 100_000.0).suggest(&[5000.0]).excludes("cell_size");
        /// The lowest and highest ground of a generator, or the heights of black and white in a file that holds no
        /// metres, before any layers. `flat` lies at the first. By default 0 to 15% of the map's width, or −2% to 10%
        /// for `island`. A width over 60 km counts as 60 km.
        height_range: Option<[f64; 2]> = None => unit("m").limits(-1e5, 1e5).suggest(&[0.0, 800.0]);
        /// Multiplies the heights of a file that holds metres: 0.3048 turns feet into metres.
        height_scale: f64 = 1.0 => limits(1e-6, 1e6).log_slider(0.1, 10.0).needs("file", &[]);
        /// What becomes of a file's missing cells. `fill` closes them smoothly. `wall` keeps water out of them, and
        /// `open` lets it leave through them, as from a clipped catchment. Both write them back as nodata.
        nodata: Nodata = Nodata::Fill => needs("file", &[]);
        /// Takes only a part of the file, before it is resampled.
        crop: Option<Crop> = None => needs("file", &[]);
        /// How a file is interpolated when `cells` is finer than it. `cubic` leaves no creases along its cells.
        upsampling: Upsampling = Upsampling::Linear => needs("file", &[]);
        /// Keeps the height of dikes and embankments that are narrower than a cell, when `cells` is coarser than the
        /// file.
        keep_crests: bool = false => needs("file", &[]);
        /// Cuts channels up to this deep out of a file's closed depressions, so that its valleys drain.
        breach_depth: f64 = 0.0 => unit("m").limits(0.0, 1e4).slider(0.0, 30.0).needs("file", &[]);
        /// Smooths away the steps of a file whose heights are whole numbers, as those of an 8-bit PNG are.
        deterrace: bool = false => needs("file", &[]);
        /// How to read the file, where it does not say so itself.
        read: ReadSettings = ReadSettings::default() => needs("file", &[]);
    } {
        /// Makes all noise repeat, so that copies of the map join without a seam.
        tile: bool = false;
        /// More generators or files, each blended in turn with the ground so far.
        layers: Vec<TerrainLayer> = Vec::new() => at_most(32);
        /// The height of one terrace. 0 gives none.
        terrace_height: f64 = 0.0 => unit("m").limits(0.0, 1e5).slider(0.0, 300.0);
        /// How level the terraces' treads are.
        terrace_flatness: f64 = 0.8 => range(0.0, 1.0);
        /// Sinks the border to the lowest ground, over this fraction of the way to the middle.
        falloff: f64 = 0.0 => range(0.0, 1.0);
    }
}

shaped_settings! {
    struct TerrainLayer {
        /// A heightmap, laid over the map as a field is. Its missing cells change nothing.
        file: Option<FileName> = None => excludes("generator");
        /// How the layer is combined with the ground so far.
        blend: Blend = Blend::Add;
        /// Its lowest and highest value: metres, or a factor for `multiply`. A GeoTIFF keeps its own. By default 0 to
        /// 100 m, or 0 to 1.
        height_range: Option<[f64; 2]> = None => limits(-1e5, 1e5).suggest(&[0.0, 100.0]);
        /// Where it acts, from 0 for not at all to 1 for fully.
        mask: Field = Field::uniform(1.0) => range(0.0, 1.0);
    } {}
}

shaped_settings! {
    struct GeneratorSettings {} {}
}
