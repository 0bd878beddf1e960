//! `manifest.json`: the numbers that each engine's import dialog asks for.

use std::path::Path;

use serde_json::{Value, json};

use super::land::ExportData;
use super::layout::Tile;
use super::{Engine, Layout, steps};
use crate::error::Result;
use crate::files;

pub(super) const FILE: &str = "manifest.json";
/// Unreal and Unity divide a 16-bit height by this, though the highest code is one less.
pub(super) const CODES: f64 = 65_536.0;

/// The name of a tile's heightmap, in the format that the engine imports.
pub(super) fn height_file(engine: Engine, tile: &Tile) -> String {
    let extension = match engine {
        Engine::Unreal => "png",
        Engine::Unity => "raw",
        Engine::Godot | Engine::Blender => "exr",
        Engine::Gis => "tif",
    };
    format!("height{}.{extension}", tile.suffix)
}

/// The manifest's account of the heights and the tiles, with the engine's import settings and steps.
pub(super) fn describe(layout: &Layout, land: &ExportData) -> Value {
    let engine = layout.engine;
    let [min, max] = land.range;
    let metres = layout.tile_metres();
    // Unreal takes a landscape's centre, at the middle of the 16-bit range. Unity takes its south-west corner, at the
    // lowest height.
    let position = |tile: &Tile| {
        let [east, south] = [0, 1].map(|axis| f64::from(tile.samples.corner[axis]) * layout.spacing[axis]);
        layout.in_engine(match engine {
            Engine::Unreal => [east + metres[0] / 2.0, south + metres[1] / 2.0, min + land.code_step() * CODES / 2.0],
            Engine::Unity => [east, south + metres[1], min],
            _ => [east, south, 0.0],
        })
    };
    let describe_tile = |tile: Tile| {
        let [x, y] = tile.place;
        let mut entry =
            json!({ "x": x, "y": y, "height_file": height_file(engine, &tile), "position": position(&tile) });
        if engine == Engine::Godot {
            let [column, row] = [0, 1].map(|axis| layout.first_in_regions()[axis] + tile.samples.corner[axis] as i32);
            entry["import_position"] = json!([column, 0, row]);
            entry["control_file"] = format!("control{}.exr", tile.suffix).into();
            entry["color_file"] = format!("color{}.png", tile.suffix).into();
        }
        entry
    };
    let tiles: Vec<_> = layout.each_tile().map(describe_tile).collect();
    let file = &tiles[0]["height_file"];
    let (import, steps) = steps::instructions(layout, land, &tiles[0]);
    let mut manifest = json!({
        "for": engine.title().to_lowercase(),
        "height_file": file,
        "size": layout.size,
        "min": min,
        "max": max,
        "steps": steps,
        "import": import,
        "whole_size": layout.whole(),
        "tiles": tiles,
    });
    if engine != Engine::Gis {
        manifest["spacing"] = json!(layout.spacing);
        manifest["land_size"] = json!(layout.land_metres);
        manifest["first_sample_on_map"] = json!(land.grid.whole().to_map(land.grid.centre([0, 0])));
    }
    if engine == Engine::Godot {
        manifest["control_file"] = tiles[0]["control_file"].clone();
        manifest["world_scale"] = layout.world_scale().into();
    }
    manifest
}

/// Writes `manifest.json`, and returns its import steps as text, one to a line.
pub(super) fn write(manifest: &Value, folder: &Path) -> Result<String> {
    files::write(&folder.join(FILE), format!("{manifest:#}\n").as_bytes())?;
    let steps = manifest["steps"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(["plants", "debris"].into_iter().flat_map(|part| manifest[part].get("note")));
    Ok(steps.filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
}
