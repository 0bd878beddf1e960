//! `paths.json`: the splines of the terrain stack, laid on the finished ground, in the engine's axes and unit.

use std::cell::LazyCell;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::land::ExportData;
use super::{Engine, Layout};
use crate::error::Result;
use crate::fields::Grid;
use crate::files;
use crate::settings::Table;
use crate::stack::StackEntry;
use crate::terrain::Terrain;
use crate::world::World;

pub(super) const FILE: &str = "paths.json";

/// A spline of the stack. Its points are metres east and south of the north-west corner, and up.
#[derive(Serialize, Deserialize)]
pub(super) struct LaidPath {
    name: String,
    kind: String,
    width: f64,
    points: Vec<[f32; 3]>,
}

pub(super) fn gather(world: &World, land: &ExportData) -> Vec<LaidPath> {
    let ground = LazyCell::new(|| Terrain::of(land.grid.clone(), land.heights.clone(), false));
    let lay = |entry: &StackEntry| {
        let (spline, width) = entry.spline(&land.grid)?;
        let points =
            spline.points.iter().map(|place| [place.x, place.y, ground.height_near(place.x, place.y)]).collect();
        Some(LaidPath { name: entry.title().into(), kind: entry.kind_name().into(), width, points })
    };
    world.settings().stack.iter().filter(|entry| entry.is_enabled()).filter_map(lay).collect()
}

/// Writes the file and lists it in the manifest, if there is any path.
pub(super) fn write(
    paths: &[LaidPath],
    grid: &Grid,
    layout: &Layout,
    folder: &Path,
    manifest: &mut Value,
) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let position = |&[east, south, up]: &[f32; 3]| {
        let [x, y] = grid.to_map([east.into(), south.into()]);
        let [east, south] = layout.past_first_sample(grid, [east, south]);
        if layout.engine == Engine::Gis { [x, y, up.into()] } else { layout.in_engine([east, south, up.into()]) }
    };
    let per_metre = layout.in_engine([1.0, 0.0, 0.0])[0] - layout.in_engine([0.0; 3])[0];
    let paths = paths.iter().map(|LaidPath { name, kind, width, points }| {
        let points: Vec<_> = points.iter().map(position).collect();
        json!({ "name": name, "kind": kind, "width": per_metre * width, "points": points })
    });
    manifest["paths_file"] = FILE.into();
    files::write(&folder.join(FILE), format!("{}\n", paths.collect::<Value>()).as_bytes())
}
