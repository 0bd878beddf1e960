//! The images of each tile: its heights, splat maps, colours, normals and masks.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::land::{ExportData, Mask, SplatLayer};
use super::layout::Tile;
use super::manifest::height_file;
use super::relief_masks::usual_curvature;
use super::water_maps::{FULL_SPEED, WaterMaps};
use super::{Engine, Layout};
use crate::error::Result;
use crate::files;
use crate::raster::{Codes, Raster, Samples, cell_count, cells};
use crate::render::Baked;
use crate::settings::{Setting, value_text};
use crate::surface::MAX_TYPES;

/// The alpha of a Terrain3D colour map that leaves its textures' roughness as it is.
const NEUTRAL_ROUGHNESS: u8 = 128;

/// Writes the images of one tile.
struct Writer<'a> {
    land: &'a ExportData,
    layout: &'a Layout,
    folder: &'a Path,
    tile: Tile,
    /// The names of the files so far.
    written: &'a RefCell<Vec<String>>,
}

/// Writes the tiles' images into `folder`, lists them in the manifest, and returns their names.
pub(super) fn write(land: &ExportData, layout: &Layout, folder: &Path, manifest: &mut Value) -> Result<Vec<String>> {
    let ranges = mask_ranges(land)?;
    let (tiles, written) = (layout.written_tiles(), RefCell::default());
    let count = tiles.len();
    // A tile has three stages before its masks.
    let stages = 3 + land.masks.len();
    let scaled: Vec<_> = land.masks.iter().zip(ranges).map(|(mask, range)| scale(mask, range)).collect();
    for (index, tile) in tiles.into_iter().enumerate() {
        let report = |stage: usize| land.gpu.report("Writing the maps", index * stages + stage, count * stages);
        let writer = Writer { land, layout, folder, tile, written: &written };
        report(0).and_then(|()| writer.heights())?;
        report(1).and_then(|()| writer.surface())?;
        report(2).and_then(|()| writer.normals())?;
        land.water.iter().try_for_each(|water| writer.water(water))?;
        for (stage, (mask, (fractions, _))) in (3..).zip(land.masks.iter().zip(&scaled)) {
            report(stage)?;
            let fractions =
                if mask.name == "holes" { writer.holes() } else { fractions.sampled(&writer.tile.samples).values };
            let codes: Vec<_> =
                fractions.iter().map(|fraction| (fraction * f32::from(u16::MAX)).round() as u16).collect();
            writer.png(&mask.name, Codes::Grey16(&codes))?;
        }
    }

    let file = |stem: &str| format!("{stem}{}.png", layout.tile([0, 0]).suffix);
    manifest["color_file"] = file("color").into();
    manifest["normal_file"] = file("normal").into();
    manifest["normal_green"] =
        if layout.engine == Engine::Unreal { "south (DirectX)" } else { "north (OpenGL)" }.into();
    if land.water.is_some() {
        manifest["water_surface_file"] = file("water_surface").replace(".png", ".exr").into();
        manifest["flow_map"] =
            json!({ "file": file("flow_map"), "full_speed": FULL_SPEED, "green": manifest["normal_green"] });
    }
    let layers = land.splat_layers.iter().enumerate().map(|(index, splat)| {
        let color = value_text(splat.kind.color.clone().slot());
        let mut layer = json!({ "name": splat.kind.name, "color": color.trim_matches('"') });
        if layout.engine == Engine::Godot {
            layer["texture_id"] = index.into();
        }
        match layout.engine {
            Engine::Unreal => layer["file"] = file(&format!("layer_{}", splat.stem)).into(),
            _ => {
                (layer["file"], layer["channel"]) =
                    (file(&format!("splat{}", index / 4)).into(), ["R", "G", "B", "A"][index % 4].into())
            }
        }
        layer
    });
    manifest["layers"] = layers.collect();
    for (mask, (_, mut meaning)) in land.masks.iter().zip(scaled) {
        meaning["file"] = file(&mask.name).into();
        manifest["masks"][&mask.name] = meaning;
    }
    Ok(written.into_inner())
}

/// What black and white stand for in each mask.
pub(super) fn mask_ranges(land: &ExportData) -> Result<Vec<[f32; 2]>> {
    let range = |mask: &Mask| match mask.values.statistics() {
        _ if mask.name == "slope" => [0.0, 90.0],
        _ if mask.name == "curvature" => [-1.0, 1.0].map(|sign| sign * usual_curvature(&mask.values)),
        // A mask whose unit is `share` is already a fraction.
        Some(found) if mask.unit != "share" => [if mask.name == "flow" { found.min } else { 0.0 }, found.max],
        _ => [0.0, 1.0],
    };
    land.overview.value("export.mask_ranges", || Ok(land.masks.iter().map(range).collect()))
}

/// A mask scaled to the range 0 to 1, and the manifest's entry that says what black and white stand for. The drainage
/// area, `flow`, is scaled logarithmically.
fn scale(mask: &Mask, [low, high]: [f32; 2]) -> (Raster, Value) {
    let mut fractions = mask.values.clone();
    let is_flow = mask.name == "flow";
    fractions.map(|value| match is_flow {
        true => (value / low).ln() / (high / low).ln().max(1e-9),
        false => (value - low) / (high - low).max(1e-9),
    });
    (
        fractions,
        json!({ "black": low, "white": high, "unit": mask.unit, "scale": if is_flow { "logarithmic" } else { "linear" } }),
    )
}

impl Writer<'_> {
    /// The path of a file that is about to be written.
    fn path(&self, name: String) -> PathBuf {
        self.folder.join(self.written.borrow_mut().push_mut(name))
    }

    fn png(&self, stem: &str, codes: Codes) -> Result<()> {
        self.png_of_size(stem, codes, self.layout.size)
    }

    fn png_of_size(&self, stem: &str, codes: Codes, size: [u32; 2]) -> Result<()> {
        files::write(&self.path(format!("{stem}{}.png", self.tile.suffix)), &codes.png(size)?)
    }

    /// How much of a hole each sample is, from 0 to 1. Walls and padding are holes.
    fn holes(&self) -> Vec<f32> {
        let Samples { corner, size, .. } = self.tile.samples;
        let walls = self
            .land
            .mask("holes")
            .map_or(vec![0.0; cell_count(size)], |walls| walls.sampled(&self.tile.samples).values);
        let land = self.layout.land_samples();
        let is_padding = |sample: [u32; 2]| (0..2).any(|axis| corner[axis] + sample[axis] >= land[axis]);
        cells(size).zip(walls).map(|(sample, wall)| if is_padding(sample) { 1.0 } else { wall }).collect()
    }

    /// Writes the tile's heightmap, in the engine's own format.
    fn heights(&self) -> Result<()> {
        let engine = self.layout.engine;
        let mut heights = self.land.heights.sampled(&self.tile.samples);
        if engine == Engine::Unity {
            heights.flip();
        } else if engine != Engine::Unreal {
            return heights.save_exr(&self.path(height_file(engine, &self.tile)));
        }
        let code = |height: &f32| ((f64::from(*height) - self.land.range[0]) / self.land.code_step()).round() as u16;
        let codes: Vec<_> = heights.values.iter().map(code).collect();
        if engine == Engine::Unreal {
            self.png("height", Codes::Grey16(&codes))?;
        }
        let raw =
            self.path(format!("height{}.{}", self.tile.suffix, if engine == Engine::Unreal { "r16" } else { "raw" }));
        files::write(&raw, &codes.into_iter().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
    }

    /// Writes the water's surface in metres, and its velocity with red to the east and green as in the normal map.
    fn water(&self, water: &WaterMaps) -> Result<()> {
        let Tile { samples, suffix, .. } = &self.tile;
        water.surface.sampled(samples).save_exr(&self.path(format!("water_surface{suffix}.exr")))?;
        let [east, north] = water.velocity.each_ref().map(|part| part.sampled(samples).values);
        let green = if self.layout.engine == Engine::Unreal { -1.0 } else { 1.0 };
        let code = |(east, north): (f32, f32)| {
            let flow = (Vec2::new(east, green * north) / FULL_SPEED).clamp_length_max(1.0);
            [flow.x, flow.y, -1.0].map(|part| (127.5 * part + 128.0) as u8)
        };
        self.png("flow_map", Codes::Rgb(&east.into_iter().zip(north).map(code).collect::<Vec<_>>()))
    }

    /// The albedo at some samples, and the weights of the export's layers, which sum to 255.
    fn bake(&self, samples: &Samples) -> Result<Baked> {
        let mut baked = self.land.baker.bake(samples)?;
        for weights in &mut baked.weights {
            let of_layer =
                |index| self.land.splat_layers.get(index).map_or(0, |splat: &SplatLayer| weights[splat.rank]);
            *weights = in_255ths(std::array::from_fn(of_layer));
        }
        Ok(baked)
    }

    /// Writes the tile's colour map, and the terrain types' weights as the engine takes them.
    fn surface(&self) -> Result<()> {
        let Self { land, layout, tile, .. } = self;
        let Baked { colors, weights } = self.bake(&tile.samples)?;
        if layout.engine == Engine::Godot {
            let texels: Vec<_> =
                colors.into_iter().map(|[red, green, blue]| [red, green, blue, NEUTRAL_ROUGHNESS]).collect();
            self.png("color", Codes::Rgba(&texels))?;
            let bits = weights
                .iter()
                .zip(self.holes())
                .map(|(weights, hole)| f32::from_bits(control_bits(weights, hole > 0.5)));
            Raster::new(layout.size, bits.collect()).save_exr(&self.path(format!("control{}.exr", tile.suffix)))?;
        } else {
            self.png("color", Codes::Rgb(&colors))?;
        }
        match layout.engine {
            Engine::Unreal => land.splat_layers.iter().enumerate().try_for_each(|(index, splat)| {
                let layer: Vec<_> = weights.iter().map(|weights| weights[index]).collect();
                self.png(&format!("layer_{}", splat.stem), Codes::Grey(&layer))
            }),
            // Unity's splat maps have a power of two on a side, with their outer texels on the terrain's edges.
            Engine::Unity => {
                let samples = tile.samples.divided_into(layout.size.map(|side| side - 2));
                self.splat_maps(&self.bake(&samples)?.weights, samples.size)
            }
            _ => self.splat_maps(&weights, layout.size),
        }
    }

    /// Writes the weights four to an image.
    fn splat_maps(&self, weights: &[[u8; MAX_TYPES]], size: [u32; 2]) -> Result<()> {
        (0..self.land.splat_layers.len().div_ceil(4)).try_for_each(|map| {
            let four: Vec<_> = weights.iter().map(|weights| weights.as_chunks().0[map]).collect();
            self.png_of_size(&format!("splat{map}"), Codes::Rgba(&four), size)
        })
    }

    /// Writes the tile's normal map. It uses a margin of the neighbouring tiles' samples, so that tiles meet with no
    /// seam.
    fn normals(&self) -> Result<()> {
        let Samples { corner, size, .. } = self.tile.samples;
        let whole = self.layout.whole();
        let first = corner.map(|index| index.saturating_sub(1));
        let wider = [0, 1].map(|axis| (corner[axis] + size[axis] + 1).min(whole[axis]) - first[axis]);
        let heights = self.land.heights.sampled(&Samples { corner: first, size: wider, ..self.tile.samples });
        // Unreal follows the DirectX convention, in which green points south.
        let green = if self.layout.engine == Engine::Unreal { -1.0 } else { 1.0 };
        let normal = |sample: [u32; 2]| {
            let here = [0, 1].map(|axis| sample[axis] + corner[axis] - first[axis]);
            let [east, south] = [0, 1].map(|axis| {
                let mut from = here;
                let mut to = here;
                from[axis] = here[axis].saturating_sub(1);
                to[axis] = (here[axis] + 1).min(wider[axis] - 1);
                let run = (to[axis] - from[axis]) as f32 * self.layout.spacing[axis] as f32;
                (heights.at(to[0], to[1]) - heights.at(from[0], from[1])) / run
            });
            Vec3::new(-east, green * south, 1.0).normalize().to_array().map(|part| (127.5 * part + 128.0) as u8)
        };
        self.png("normal", Codes::Rgb(&cells(size).map(normal).collect::<Vec<_>>()))
    }
}

/// A sample of Terrain3D's control map, which blends the two heaviest layers. From the top, it has 5 bits for the base
/// texture's id, 5 for the overlay's and 8 for the overlay's share. Bit 2 marks a hole.
fn control_bits(weights: &[u8; MAX_TYPES], is_hole: bool) -> u32 {
    let mut ids: [usize; MAX_TYPES] = std::array::from_fn(|id| id);
    ids.sort_by_key(|id| std::cmp::Reverse(weights[*id]));
    let [base, overlay] = [ids[0], if weights[ids[1]] > 0 { ids[1] } else { ids[0] }];
    let [major, minor] = [ids[0], ids[1]].map(|id| u32::from(weights[id]));
    let blend = 255 * minor / (major + minor).max(1);
    (base as u32) << 27 | (overlay as u32) << 22 | blend << 14 | u32::from(is_hole) << 2
}

/// Scales weights so that they sum to exactly 255. Rounding their running sum keeps a weight of 0 at 0.
fn in_255ths<const N: usize>(mut weights: [u8; N]) -> [u8; N] {
    // If all are 0, the first takes everything.
    weights[0] |= u8::from(weights == [0; N]);
    let total = weights.iter().copied().map(u32::from).sum::<u32>();
    let mut sum = 0;
    let mut given = 0;
    weights.map(|weight| {
        sum += u32::from(weight);
        let due = (255 * sum + total / 2) / total;
        (due - std::mem::replace(&mut given, due)) as u8
    })
}
