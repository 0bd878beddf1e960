//! Reads GeoJSON (RFC 7946), with the `crs` member that GIS programs still write.

use geojson::{GeoJson, GeometryValue, Position};
use serde_json::Value;

use super::{Feature, Shape, Vertex};
use crate::error::{Error, Result, bail};
use crate::raster::Georeference;

/// The EPSG code of longitude and latitude on WGS 84.
const WGS84: u16 = 4326;
/// No map coordinate is greater.
const MAX_COORDINATE: f64 = 1e9;

/// The features that have a geometry, in the map coordinates of `place`, and a note if they were reprojected.
///
/// A file with no `crs` is in degrees, as the standard has it, if its coordinates can be. Otherwise it is in the map's.
pub(crate) fn read_geojson(text: &str, place: &Georeference) -> Result<(Vec<Feature>, Option<String>)> {
    let invalid = |cause: serde_json::Error| Error::new(format!("this is not GeoJSON: {cause}"));
    let json: Value = serde_json::from_str(text).map_err(invalid)?;
    let declared = epsg_code(&json["crs"])?;
    let listed = match serde_json::from_value(json).map_err(invalid)? {
        GeoJson::FeatureCollection(collection) => collection.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };
    let mut features = Vec::new();
    for (feature, number) in listed.into_iter().zip(1..) {
        let Some(geometry) = feature.geometry else { continue };
        let shapes = shapes(&geometry.value).map_err(|cause| Error::new(format!("feature {number}: {cause}")))?;
        features.push(Feature { number, shapes, properties: feature.properties.unwrap_or_default() });
    }
    let shapes = features.iter_mut().flat_map(|feature| &mut feature.shapes);
    let vertices: Vec<_> = shapes.flat_map(Shape::vertices_mut).collect();
    if vertices.is_empty() {
        bail!("it has no features");
    }
    let fits_globe = vertices.iter().all(|vertex| vertex.at[0].abs() <= 180.0 && vertex.at[1].abs() <= 90.0);
    // Scripts often leave the default `crs` on projected coordinates.
    let code = declared.filter(|code| *code != WGS84).or(fits_globe.then_some(WGS84));
    let Some(project) = code.map(|code| place.projector_from(code)).transpose()?.flatten() else {
        return Ok((features, None));
    };
    for vertex in vertices {
        vertex.at = project(vertex.at).ok_or_else(|| Error::new(format!("{:?} cannot be reprojected", vertex.at)))?;
    }
    Ok((features, code.map(|code| format!("it was reprojected from EPSG:{code} to the terrain's system"))))
}

/// The code in a `crs` member, whose name is such as `urn:ogc:def:crs:EPSG::32632`.
fn epsg_code(crs: &Value) -> Result<Option<u16>> {
    if crs.is_null() {
        return Ok(None);
    }
    let name = crs["properties"]["name"].as_str().unwrap_or_default().to_uppercase();
    match name.rsplit([':', '/']).next().unwrap_or_default() {
        "CRS84" => Ok(Some(WGS84)),
        code if let (true, Ok(code)) = (name.contains("EPSG"), code.parse()) => Ok(Some(code)),
        _ => bail!("its `crs` is not an EPSG code; convert it with `ogr2ogr -t_srs EPSG:4326`"),
    }
}

fn shapes(geometry: &GeometryValue) -> Result<Vec<Shape>> {
    let vertex = |position: &Position| match position.as_slice() {
        [x, y, rest @ ..] if x.abs().max(y.abs()) <= MAX_COORDINATE => {
            Ok(Vertex { at: [*x, *y], height: rest.first().copied() })
        }
        other => bail!("{other:?} is not a position on a map"),
    };
    let line = |positions: &Vec<Position>| positions.iter().map(vertex).collect::<Result<Vec<_>>>();
    let ring = |positions| {
        let mut ring = line(positions)?;
        ring.extend(ring.first().copied().filter(|first| ring.last().is_some_and(|last| last.at != first.at)));
        Ok(ring)
    };
    let polygon = |rings| <&Vec<_>>::into_iter(rings).map(ring).collect::<Result<_>>().map(Shape::Polygon);
    match geometry {
        GeometryValue::Point { coordinates } => Ok(vec![Shape::Point(vertex(coordinates)?)]),
        GeometryValue::MultiPoint { coordinates } => Ok(line(coordinates)?.into_iter().map(Shape::Point).collect()),
        GeometryValue::LineString { coordinates } => Ok(vec![Shape::Line(line(coordinates)?)]),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(|part| line(part).map(Shape::Line)).collect()
        }
        GeometryValue::Polygon { coordinates } => Ok(vec![polygon(coordinates)?]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            let parts = geometries.iter().map(|part| shapes(&part.value)).collect::<Result<Vec<_>>>()?;
            Ok(parts.into_iter().flatten().collect())
        }
    }
}
