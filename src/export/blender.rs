//! The whole landscape as one `.glb`: x east and z south of the first sample, and y up.

use std::path::Path;

use glam::{DVec3, Quat, UVec2, Vec3};

use super::Layout;
use super::debris::{ExportedDebris, PlacedPiece};
use super::land::ExportData;
use super::plants::{PlantInstance, Plants};
use crate::error::Result;
use crate::mesh::{Gltf, Instance, Solid};
use crate::raster::{Codes, cell_count, cells};

const FILE: &str = "landscape.glb";
/// Water that is shallower than this many metres is only wet ground, and gets no surface.
const MIN_DEPTH: f32 = 0.1;
/// On fine cells, that depth is instead this fraction of a cell's side.
const MIN_DEPTH_FRACTION: f32 = 0.01;
/// The linear colours of shallow and of deep water.
const SHALLOW_COLOR: Vec3 = Vec3::new(0.05, 0.27, 0.3);
const DEEP_COLOR: Vec3 = Vec3::new(0.008, 0.05, 0.11);
/// The depth in metres over which the light from the bed falls to about a third.
const ATTENUATION_DEPTH: f32 = 14.0;
/// The opacity of the shallowest water, which keeps a stream visible.
const LEAST_OPACITY: f32 = 0.6;
/// The most pixels of the ground's texture along one quad.
const MAX_PIXELS_PER_QUAD: u32 = 4;
/// The texture gets more than one pixel for each quad only as far as this many along a side.
const MAX_TEXTURE_SIDE: u32 = 2048;

/// Writes the textured ground and the water of each tile, and the instanced plants and debris. Returns the file's name.
pub(super) fn write(
    land: &ExportData,
    layout: &Layout,
    plants: Option<&Plants>,
    debris: Option<&ExportedDebris>,
    folder: &Path,
) -> Result<&'static str> {
    let mut file = Gltf::default();
    let pixels_per_quad =
        (MAX_TEXTURE_SIDE / (layout.whole()[0].max(layout.whole()[1]) - 1)).clamp(1, MAX_PIXELS_PER_QUAD);
    for (index, tile) in layout.each_tile().enumerate() {
        land.gpu.report("Meshing the land", index, cell_count(layout.tiles))?;
        let samples = tile.samples;
        let heights = land.heights.sampled(&tile.samples).values;
        let position = |sample: [u32; 2], height: f32| {
            let [east, south] =
                [0, 1].map(|axis| f64::from(samples.corner[axis] + sample[axis]) * layout.spacing[axis]);
            Vec3::new(east as f32, height, south as f32)
        };
        let positions = cells(samples.size).zip(heights).map(|(sample, height)| position(sample, height)).collect();
        let ground = Solid { positions, triangles: triangles(samples.size).collect(), ..Solid::default() };

        let texels = samples.divided_into(samples.size.map(|side| (side - 1) * pixels_per_quad));
        let uvs = cells(samples.size).map(|sample| {
            ((UVec2::from(sample) * pixels_per_quad).as_vec2() + 0.5) / UVec2::from(texels.size).as_vec2()
        });
        let picture = Codes::Rgb(&land.baker.bake(&texels)?.colors).png(texels.size)?;
        file.add_textured(&format!("ground{}", tile.suffix), &ground, uvs, &picture);

        let (water, opacities) = water_surface(&ground, land);
        if !water.triangles.is_empty() {
            file.add_water(&format!("water{}", tile.suffix), &water, &opacities);
        }
    }
    for (group, mesh) in plants.iter().flat_map(|plants| plants.groups.iter().zip(&plants.meshes)) {
        let instance = |&PlantInstance { place: [east, south, up], turn, scale, .. }: &PlantInstance| Instance {
            position: DVec3::new(east, up, south).as_vec3(),
            rotation: Quat::from_rotation_y(turn.to_radians()),
            scale,
        };
        file.add_mesh(&group.model.stem, mesh, &group.instances.iter().map(instance).collect::<Vec<_>>())?;
    }
    for group in debris.iter().flat_map(|debris| &debris.groups) {
        file.add_mesh(&group.stem, &group.mesh, &group.pieces.iter().map(PlacedPiece::instance).collect::<Vec<_>>())?;
    }
    file.write(&folder.join(FILE)).map(|()| FILE)
}

/// The vertex indices of two triangles for each quad of a grid, counter-clockwise from above.
fn triangles([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 3]> {
    cells([columns - 1, rows - 1]).flat_map(move |[x, y]| {
        let first = y * columns + x;
        [[first, first + columns, first + 1], [first + 1, first + columns, first + columns + 1]]
    })
}

/// The water's surface over each of the ground's triangles that has a wet corner. A dry corner is kept no higher than
/// the water beside it, so the ground cuts the shoreline. Each vertex comes with its opacity.
fn water_surface(ground: &Solid, land: &ExportData) -> (Solid, Vec<f32>) {
    let Some(depths) = land.mask("water_depth") else { return Default::default() };
    let level_at = |position: &Vec3| {
        let [column, row] = [(0, position.x), (1, position.z)].map(|(axis, metres)| {
            ((f64::from(metres) / land.grid.cell[axis]).round() as u32).min(land.grid.size[axis] - 1)
        });
        let depth = depths.at(column, row);
        (depth > MIN_DEPTH.min(MIN_DEPTH_FRACTION * land.grid.cell[0] as f32))
            .then(|| land.heights.at(column, row) + depth)
    };
    let levels: Vec<_> = ground.positions.iter().map(level_at).collect();
    let mut water = Solid::default();
    let mut opacities = Vec::new();
    let mut vertex_indices = vec![None; levels.len()];
    for triangle in &ground.triangles {
        let Some(beside) = triangle.iter().find_map(|corner| levels[*corner as usize]) else { continue };
        let corners = triangle.map(|corner| corner as usize).map(|corner| {
            *vertex_indices[corner].get_or_insert_with(|| {
                let bed = ground.positions[corner];
                let level = levels[corner].unwrap_or(beside.min(bed.y));
                let clarity = (-(level - bed.y).max(0.0) / ATTENUATION_DEPTH).exp();
                opacities.push(1.0 - (1.0 - LEAST_OPACITY) * clarity);
                water.add(bed.with_y(level), DEEP_COLOR.lerp(SHALLOW_COLOR, clarity))
            })
        });
        water.triangles.push(corners);
    }
    (water, opacities)
}
