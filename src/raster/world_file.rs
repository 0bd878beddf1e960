//! World files: six numbers beside an image, which give its position.

use std::path::Path;

use super::Georeference;
use super::crs::CoordinateSystem;
use crate::error::{Result, bail};
use crate::files;

/// The names that the world file of an image may have: `a.pgw`, `a.pngw` or `a.wld` for `a.png`.
pub(crate) fn world_file_names(name: &str) -> Vec<String> {
    let endings = match files::extension(name).as_str() {
        "png" => ["pgw", "pngw", "wld"],
        "jpg" | "jpeg" => ["jgw", "jpgw", "wld"],
        "tif" | "tiff" => ["tfw", "tifw", "wld"],
        _ => return Vec::new(),
    };
    let endings = endings.into_iter().flat_map(|ending| [ending.to_owned(), ending.to_uppercase()]);
    endings.map(|ending| Path::new(name).with_extension(ending).to_string_lossy().into_owned()).collect()
}

impl Georeference {
    /// Parses a world file, with the text of the `.prj` beside it if there is one.
    pub fn from_world_file(text: &str, projection: Option<&str>) -> Result<Self> {
        // No line has more than one number, so a comma is a decimal one.
        let number = |word: &str| word.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = text.split_whitespace().map(number).collect();
        let Some(&[width, y_per_column, x_per_row, height, x, y]) = numbers.as_deref() else {
            bail!("a world file is six numbers, one to a line");
        };
        if y_per_column != 0.0 || x_per_row != 0.0 || width <= 0.0 || height >= 0.0 {
            bail!("it places the image rotated or mirrored; warp that north-up first, as with gdalwarp");
        }
        Ok(Self {
            // The file gives the centre of the first pixel.
            corner: [x - width / 2.0, y - height / 2.0],
            step: [width, -height],
            system: projection.map(CoordinateSystem::from_projection).transpose()?.unwrap_or_default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_file_reads_alike_however_it_was_saved_and_a_rotated_one_is_refused() {
        for bytes in [
            &b"0.5\n0\n0\n-0.5\n100.25\n199.75\n"[..],
            b"\xef\xbb\xbf 0,5\r\n0,0\r\n\r\n0\r\n-5E-1\r\n100,25\r\n199,75",
        ] {
            let place = Georeference::from_world_file(&files::text(bytes), None).unwrap();
            assert_eq!((place.corner, place.step), ([100.0, 200.0], [0.5; 2]));
        }
        for text in ["1 0.1 0 -1 0 0", "1 0 0 1 0 0", "1 0 0 -1 0", "1 0 0 -1 500,000.5 0", "1 0 0 -1 nan 0"] {
            assert!(Georeference::from_world_file(text, None).is_err(), "{text}");
        }
    }

    #[test]
    fn the_area_of_use_in_wkt_2_is_not_taken_for_a_unit() {
        let wkt = r#"PROJCRS["UTM 16N",CS[Cartesian,2],AXIS["E",east,LENGTHUNIT["metre",1]],
            USAGE[AREA["United States (USA)."]],ID["EPSG",32616]]"#;
        let place = Georeference::from_world_file("2 0 0 -2 500001 4000001", Some(wkt)).unwrap();
        assert_eq!(place.cell_metres([10, 10]), [2.0; 2]);
    }
}
