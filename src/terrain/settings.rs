use crate::fields::MAX_SIDE;
use crate::settings::{Field, FileName, choice, settings};

choice! {
    enum Generator { Perlin = "perlin", Ridged = "ridged", Flat = "flat" }
}

choice! {
    enum Nodata { Fill = "fill", Wall = "wall" }
}

settings! {
    struct TerrainSettings {
        /// A heightmap: a GeoTIFF or a grey PNG.
        file: Option<FileName> = None => excludes("generator");
        /// What makes the ground when there is no file: rolling noise (the default), noise with sharp crests, or a level plain.
        generator: Option<Generator> = None => excludes("file");
        /// Columns and rows. A file is resampled to them. By default a file's own, or 512 × 512.
        cells: Option<[u32; 2]> = None => limits(2.0, f64::from(MAX_SIDE)).log_slider(2.0, 2048.0).suggest(&[512.0, 512.0]);
        /// The side of a cell. By default a file's own, or 10 m.
        cell_size: Option<f64> = None => unit("m").limits(1e-4, 1e6).log_slider(0.01, 1000.0).suggest(&[10.0]).excludes("width");
        /// The map's width from west to east, so that `cells` sets only the detail.
        width: Option<f64> = None => unit("m").limits(1e-3, 4e7).log_slider(10.0, 100_000.0).suggest(&[5000.0]).excludes("cell_size");
        /// The lowest and highest ground of a generator, or the heights of black and white in a PNG. `flat` lies at the first. By default 0 to 15% of the map's width.
        height_range: Option<[f64; 2]> = None => unit("m").limits(-1e5, 1e5).suggest(&[0.0, 800.0]);
        /// Multiplies a GeoTIFF's heights: 0.3048 turns feet into metres.
        height_scale: f64 = 1.0 => limits(1e-6, 1e6).log_slider(0.1, 10.0);
        /// What becomes of a file's missing cells: they are filled smoothly, or are walls that hold no water and are written back as nodata.
        nodata: Nodata = Nodata::Fill;
        /// The Hurst exponent of the noise: low is rough and high is smooth.
        hurst: Field = Field::uniform(0.8) => limits(0.0, 2.0).slider(0.3, 1.5);
        /// The size of the noise's largest hills. By default half the map's width.
        feature_size: Option<f64> = None => unit("m").limits(1e-3, 4e7).log_slider(10.0, 50_000.0).suggest(&[2500.0]);
        /// How far the noise is bent, as a share of `feature_size`.
        warp: f64 = 0.0 => range(0.0, 1.0);
        /// How much a generator's ground rises across the map toward the east and the north, against noise about 1 high.
        tilt: [f64; 2] = [0.0, 0.0] => limits(-100.0, 100.0).slider(-5.0, 5.0);
        /// The depth of a valley that winds from north to south through a generator's ground, against noise about 1 high.
        valley: f64 = 0.0 => limits(0.0, 100.0).slider(0.0, 5.0);
    }
}
