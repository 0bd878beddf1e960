//! Reads a coordinate system from a `.prj` file, which holds well-known text (WKT) or ArcInfo's older keywords.

use super::*;
use crate::error::{Result, bail};

impl CoordinateSystem {
    /// Parses the text of a `.prj`. A projected system with no EPSG code is kept whole, in the form that GDAL and Esri
    /// read.
    pub(in crate::raster) fn from_projection(text: &str) -> Result<Self> {
        let text = text.trim();
        let upper = text.to_uppercase();
        let code = own_code(&upper);
        if upper.starts_with("GEOG") || upper.split_whitespace().take(2).eq(["PROJECTION", "GEOGRAPHIC"]) {
            return Ok(match (code.or_else(|| geographic_code(text)), Self::custom_degrees(text)) {
                (None, Some(custom)) => custom,
                (code, _) => Self::of(MODEL_GEOGRAPHIC, &[[GEOGRAPHIC_SYSTEM, 0, 1, code.unwrap_or(WGS84)]]),
            });
        }
        let horizontal = upper.split("VERT").next().unwrap_or_default();
        // In WKT 2 the area of use follows the units, and may name the United States.
        let keyword = if horizontal.contains("UNIT[") { "UNIT[" } else { "UNIT" };
        let unit = match horizontal.rsplit_once(keyword).and_then(|(_, rest)| rest.split([',', '\n']).next()) {
            Some(name) if name.contains("US") => US_SURVEY_FOOT,
            Some(name) if name.contains("FOOT") || name.contains("FEET") => FOOT,
            Some(name) if name.contains("KILOMET") => KILOMETRE,
            Some(name) if name.contains("MET") => METRE,
            _ => bail!("the .prj beside it names neither metres nor feet; move it away, and set `terrain.read.units`"),
        };
        let unit = [LINEAR_UNIT, 0, 1, unit];
        let citation = format!("{WKT_PREFIX}{text}|");
        let is_wkt = ["PROJCS", "PROJCRS", "COMP"].iter().any(|start| upper.starts_with(start));
        Ok(match (code.filter(|_| !upper.starts_with("COMP")), u16::try_from(citation.len())) {
            (Some(code), _) => Self::of(MODEL_PROJECTED, &[[PROJECTED_SYSTEM, 0, 1, code], unit]),
            (_, Ok(length)) if is_wkt => {
                Self { text: citation, ..Self::of(USER_DEFINED, &[[PROJECTED_CITATION, TEXT_TAG, length, 0], unit]) }
            }
            _ => Self::of(USER_DEFINED, &[unit]),
        })
    }

    /// Geographic coordinates on a datum that has no EPSG code, such as another planet's. It keeps the names and the
    /// ellipsoid that the WKT gives.
    fn custom_degrees(wkt: &str) -> Option<Self> {
        let ellipsoid = node(wkt, "SPHEROID").or_else(|| node(wkt, "ELLIPSOID"))?;
        let mut numbers =
            ellipsoid.splitn(3, '"').nth(2)?.split([',', ']']).skip(1).map(|text| text.trim().parse().ok());
        let doubles = vec![numbers.next()??, numbers.next()??];
        let [system, datum] = [Some(wkt), node(wkt, "DATUM")].map(|node| node.and_then(name_of).unwrap_or("unknown"));
        let text = format!("GCS Name = {system}|Datum = {datum}|");
        let keys = [
            [GEOGRAPHIC_SYSTEM, 0, 1, USER_DEFINED],
            [GEOGRAPHIC_CITATION, TEXT_TAG, text.len().try_into().ok()?, 0],
            [DATUM, 0, 1, USER_DEFINED],
            [ANGULAR_UNIT, 0, 1, DEGREE],
            [ELLIPSOID, 0, 1, USER_DEFINED],
            [SEMI_MAJOR_AXIS, DOUBLES_TAG, 1, 0],
            [INVERSE_FLATTENING, DOUBLES_TAG, 1, 1],
        ];
        Some(Self { text, doubles, ..Self::of(MODEL_GEOGRAPHIC, &keys) })
    }
}

/// The EPSG code that ends a WKT in upper case, and so belongs to the whole system: `AUTHORITY["EPSG","4326"]]`, or
/// `ID["EPSG",4326]]` in WKT 2.
fn own_code(upper: &str) -> Option<u16> {
    upper.strip_suffix("]]")?.rsplit_once("\"EPSG\",")?.1.trim_matches([' ', '"']).parse().ok()
}

/// The EPSG code of the geographic system on the datum that a `.prj` names. Esri's software writes no codes.
pub(super) fn geographic_code(text: &str) -> Option<u16> {
    let after_keyword = || text.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case("datum")).nth(1);
    let name = node(text, "DATUM").and_then(name_of).or_else(after_keyword)?;
    let letters = name.strip_prefix("D_").unwrap_or(name).chars().filter(char::is_ascii_alphanumeric);
    let wanted = letters.collect::<String>().to_lowercase();
    let mut lines = include_str!("../../../assets/epsg-datums.txt").lines().filter_map(|line| line.split_once(": "));
    lines.find(|(_, names)| names.split(' ').any(|name| name == wanted))?.0.parse().ok()
}

/// The rest of a WKT from the first node with this keyword.
fn node<'a>(wkt: &'a str, keyword: &str) -> Option<&'a str> {
    wkt.to_ascii_uppercase().find(&format!("{keyword}[")).map(|start| &wkt[start..])
}

/// The quoted name with which a WKT node starts.
fn name_of(node: &str) -> Option<&str> {
    node.split('"').nth(1)
}
