//! The whole landscape as one `.glb`: x east and z south of the first sample, and y up.

use std::path::Path;

use glam::{DVec3, UVec2, Vec3};

use super::Layout;
use super::land::Land;
use super::plants::{Member, Plants};
use crate::error::Result;
use crate::mesh::{Gltf, Instance, Solid};
use crate::raster::{Codes, Samples, cells};

const FILE: &str = "landscape.glb";
/// Shallower water is only wet ground, in metres. On fine cells it is this share of one.
const PUDDLE: [f32; 2] = [0.1, 0.01];
/// The texture has up to this many pixels for each quad, along a side of up to so many.
const TEXTURE: [u32; 2] = [4, 2048];

pub(super) fn write(land: &Land, layout: &Layout, plants: Option<&Plants>, folder: &Path) -> Result<&'static str> {
    let mut file = Gltf::default();
    let fineness = (TEXTURE[1] / (layout.whole()[0].max(layout.whole()[1]) - 1)).clamp(1, TEXTURE[0]);
    for tile in layout.each_tile() {
        let (samples, heights) = (tile.samples, land.heights.sampled(&tile.samples).values);
        let position = |sample: [u32; 2], height: f32| {
            let [east, south] =
                [0, 1].map(|axis| f64::from(samples.corner[axis] + sample[axis]) * layout.spacing[axis]);
            Vec3::new(east as f32, height, south as f32)
        };
        let positions = cells(samples.size).zip(heights).map(|(sample, height)| position(sample, height)).collect();
        let ground = Solid { positions, triangles: triangles(samples.size).collect(), ..Solid::default() };

        let finer = |sides: [u32; 2]| sides.map(|side| (side - 1) * fineness + 1);
        let texels = Samples {
            whole: finer(samples.whole),
            corner: samples.corner.map(|index| index * fineness),
            size: finer(samples.size),
        };
        let places = cells(samples.size)
            .map(|sample| ((UVec2::from(sample) * fineness).as_vec2() + 0.5) / UVec2::from(texels.size).as_vec2());
        let picture = Codes::Rgb(&land.baker.bake(&texels)?.colors).png(texels.size)?;
        file.add_pictured(&format!("ground{}", tile.suffix), &ground, places, &picture);

        let water = water_over(&ground, land);
        if !water.triangles.is_empty() {
            file.add_water(&format!("water{}", tile.suffix), &water);
        }
    }
    for group in plants.iter().flat_map(|plants| &plants.groups) {
        let instance = |&Member { place: [east, south, up], turn, scale, .. }: &Member| Instance {
            position: DVec3::new(east, up, south).as_vec3(),
            turn: turn.to_radians(),
            scale,
        };
        file.add_mesh(&group.stem, &group.mesh, &group.members.iter().map(instance).collect::<Vec<_>>())?;
    }
    file.write(&folder.join(FILE)).map(|()| FILE)
}

/// Counter-clockwise from above.
fn triangles([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 3]> {
    cells([columns - 1, rows - 1]).flat_map(move |[x, y]| {
        let first = y * columns + x;
        [[first, first + columns, first + 1], [first + 1, first + columns, first + columns + 1]]
    })
}

/// The triangles that have a wet corner. A dry corner is no higher than the water beside it, so the ground cuts the shore.
fn water_over(ground: &Solid, land: &Land) -> Solid {
    let Some(depths) = land.masks.iter().find(|mask| mask.name == "water") else { return Solid::default() };
    let level_at = |position: &Vec3| {
        let [column, row] = [(0, position.x), (1, position.z)].map(|(axis, metres)| {
            ((f64::from(metres) / land.grid.cell[axis]).round() as u32).min(land.grid.size[axis] - 1)
        });
        let depth = depths.values.at(column, row);
        (depth > PUDDLE[0].min(PUDDLE[1] * land.grid.cell[0] as f32)).then(|| land.heights.at(column, row) + depth)
    };
    let levels: Vec<_> = ground.positions.iter().map(level_at).collect();
    let (mut water, mut numbers) = (Solid::default(), vec![None; levels.len()]);
    for triangle in &ground.triangles {
        let Some(beside) = triangle.iter().find_map(|corner| levels[*corner as usize]) else { continue };
        let corners = triangle.map(|corner| corner as usize).map(|corner| {
            let bed = ground.positions[corner];
            *numbers[corner]
                .get_or_insert_with(|| water.add(bed.with_y(levels[corner].unwrap_or(beside.min(bed.y))), Vec3::ONE))
        });
        water.triangles.push(corners);
    }
    water
}
