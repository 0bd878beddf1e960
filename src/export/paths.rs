//! `paths.json`: the splines of the terrain stack, laid on the finished ground, in the engine's axes and unit.

use std::path::Path;

use serde_json::{Value, json};

use super::land::ExportData;
use super::{Engine, Layout};
use crate::error::Result;
use crate::files;
use crate::settings::Table;
use crate::terrain::Terrain;
use crate::world::World;

pub(super) const FILE: &str = "paths.json";

/// Writes the file and lists it in the manifest, if the stack has any path.
pub(super) fn write(
    world: &World,
    land: &ExportData,
    layout: &Layout,
    folder: &Path,
    manifest: &mut Value,
) -> Result<()> {
    let grid = &land.grid;
    let entries = world.settings().stack.iter().filter(|entry| entry.is_enabled());
    let splines: Vec<_> = entries.filter_map(|entry| Some((entry, entry.spline(grid)?))).collect();
    if splines.is_empty() {
        return Ok(());
    }
    let ground = Terrain::of(grid.clone(), land.heights.clone(), false);
    let position = |place: &glam::Vec2| {
        let up = f64::from(ground.height_near(place.x, place.y));
        let [east, south] = place.as_dvec2().to_array();
        let [x, y] = grid.to_map([east, south]);
        let [first_east, first_south] = grid.centre([0, 0]);
        if layout.engine == Engine::Gis {
            [x, y, up]
        } else {
            layout.in_engine([east - first_east, south - first_south, up])
        }
    };
    let per_metre = layout.in_engine([1.0, 0.0, 0.0])[0] - layout.in_engine([0.0; 3])[0];
    let paths = splines.into_iter().map(|(entry, (spline, width))| {
        let points: Vec<_> = spline.points.iter().map(position).collect();
        json!({ "name": entry.title(), "kind": entry.kind_name(), "width": per_metre * width, "points": points })
    });
    manifest["paths_file"] = FILE.into();
    files::write(&folder.join(FILE), format!("{}\n", paths.collect::<Value>()).as_bytes())
}
