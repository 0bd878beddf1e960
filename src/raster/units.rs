//! Converts a raster's values to metres, if they are lengths.

use super::{Hints, Raster};
use crate::error::Result;

const FOOT: f64 = 0.3048;

/// What a raster's values are, which decides whether a vertical unit applies to them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Quantity {
    #[default]
    Height,
    /// A depth or a thickness.
    Length,
    /// Anything else, in this unit. A GIS copies the terrain's vertical unit onto such a raster, where it means
    /// nothing.
    Other(&'static str),
    /// The codes of classes, such as kinds of land cover. A palette may colour them.
    Classes,
}

impl Raster {
    /// Applies the vertical unit of the raster's coordinate system, or else `band_unit`, which is the unit that its
    /// file names for the values. It warns of a unit that is missing or unknown.
    pub(super) fn convert_to_metres(&mut self, band_unit: Option<&str>, hints: &Hints) -> Result<()> {
        let band_unit = band_unit.filter(|name| !["", "1", "-", "none", "unknown", "unspecified"].contains(name));
        let band_metres = band_unit.and_then(metres_in);
        if hints.quantity == Quantity::Classes {
            return Ok(());
        }
        if let Quantity::Other(expected) = hints.quantity {
            if let Some(name) =
                band_unit.filter(|name| band_metres.is_none() && !expected.is_empty() && *name != expected)
            {
                self.notes.push(format!("its unit is `{name}`, but its values are taken as {expected}; {SCALE_FIELD}"));
            }
            return Ok(());
        }
        let remedy =
            if hints.quantity == Quantity::Height { "`terrain.height_scale` converts them" } else { SCALE_FIELD };
        let system = self.place.as_mut().map(|place| &mut place.system);
        let is_map_in_feet = system.as_ref().map_or(Ok(1.0), |system| system.linear_unit())? < 1.0;
        let declared = system.as_ref().map_or(Ok(None), |system| system.vertical_unit())?;
        match (declared.or(band_metres), band_unit) {
            (Some(1.0), _) => {}
            (Some(unit), _) => {
                system.into_iter().filter(|system| !system.keys.is_empty()).for_each(|system| system.forget_vertical());
                self.notes.push(format!("its values are in units of {unit:.4} m, and were converted to metres"));
                self.map(|value| (f64::from(value) * unit) as f32);
                self.applied_scale *= if (unit / FOOT - 1.0).abs() < 1e-3 { 1.0 } else { unit };
            }
            (None, Some(name)) => {
                self.notes.push(format!("its unit `{name}` is not known, so its values are taken as metres; {remedy}"));
            }
            // A map in feet may well have its heights in feet too.
            (None, None) if is_map_in_feet => self.notes.push(format!(
                "its map units are feet and it names no unit for its values, which are taken as metres; if they are feet, of 0.3048 m, {remedy}"
            )),
            (None, None) => {}
        }
        Ok(())
    }
}

const SCALE_FIELD: &str = "`{ file, scale }` converts them";

/// The metres in a unit of length, by its name in lower case.
fn metres_in(name: &str) -> Option<f64> {
    Some(match name.replace("meter", "metre").replace("metres", "metre").replace(['_', '-'], " ").as_str() {
        "m" | "metre" => 1.0,
        "mm" | "millimetre" => 0.001,
        "cm" | "centimetre" => 0.01,
        "dm" | "decimetre" => 0.1,
        "km" | "kilometre" => 1000.0,
        "ft" | "foot" | "feet" | "international foot" => FOOT,
        "us survey foot" | "us survey feet" | "ftus" | "us ft" | "foot us" => 1200.0 / 3937.0,
        "in" | "inch" | "inches" => 0.0254,
        _ => return None,
    })
}
