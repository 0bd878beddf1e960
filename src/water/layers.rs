//! The rasters that users can read from the flow.

use glam::{Vec2, Vec4};

use super::WaterSettings;
use super::flow::MaxDepth;
use crate::fields::{CellField, Grid, Peaks, SurfaceWater, WALL};
use crate::raster::cells;
use crate::system::{LayerData, LayerSpec, State};

/// The wetting threshold of `shaders/fields/water.wgsl`, in metres.
const WET: f32 = 1e-6;
/// A slower face is a closed one, and an earlier arrival is one at time 0.
const NEGLIGIBLE: f32 = 1e-19;

pub(super) fn all(state: &State) -> Vec<LayerSpec<'static>> {
    let water = state.config.active::<WaterSettings>();
    let writes_maps = water.is_some_and(|water| water.maps);
    let mut layers = vec![
        LayerSpec::of_field("water", |cell: &SurfaceWater| cell.depth).output_if(water.is_some()),
        LayerSpec::new("water_max", |state| Ok(max_depth_layer(state))).output_if(water.is_some()),
        flow_layer("velocity_x", |_, velocity, _| velocity.x).output_if(writes_maps),
        flow_layer("velocity_y", |_, velocity, _| 0.0 - velocity.y).output_if(writes_maps),
        flow_layer("speed", |_, velocity, _| velocity.length()).output_if(writes_maps),
    ];
    if state.fields.has::<Peaks>() {
        // A step takes in the speed that it starts with, so the present one counts too.
        let peaks = [
            flow_layer("speed_max", |_, velocity, peaks| peaks.speed.max(velocity.length())),
            flow_layer("hazard_max", |depth, velocity, peaks| peaks.hazard.max(depth * velocity.length())),
            LayerSpec::of_field("arrival", |peaks: &Peaks| match peaks.arrival {
                0.0 => f32::NAN,
                ..NEGLIGIBLE => 0.0,
                time => time,
            }),
        ];
        layers.extend(peaks.map(|layer| layer.output_if(writes_maps)));
    }
    layers
}

/// The greatest depth so far. `MaxDepth` is updated only every few steps, so the peaks and the present depth count too.
fn max_depth_layer(state: &State) -> LayerData {
    let grid = state.grid().clone();
    let fields = &state.fields;
    let textures = [fields.texture::<MaxDepth>(), fields.texture::<SurfaceWater>(), fields.texture::<Peaks>()];
    LayerData::on_map(state, textures, move |[maxima, water, peaks]| {
        let cells = SurfaceWater::cells(&grid, &water).zip(each_peak(&peaks));
        maxima.iter().zip(cells).map(|(max, (cell, peaks))| max.max(cell.depth).max(peaks.depth)).collect()
    })
}

/// Each cell's peaks, which are all 0 if they are not kept.
fn each_peak(values: &[f32]) -> impl Iterator<Item = Peaks> {
    bytemuck::cast_slice(values).iter().copied().chain(std::iter::repeat(Peaks::default()))
}

/// A layer that is a function of each cell's depth, its velocity in m/s toward the east and the south, and its peaks.
fn flow_layer(name: &'static str, value: fn(f32, Vec2, Peaks) -> f32) -> LayerSpec<'static> {
    LayerSpec::new(name, move |state: &State| {
        let (grid, wraps) = (state.grid().clone(), state.fields.wraps);
        let textures = [state.fields.texture::<SurfaceWater>(), state.fields.texture::<Peaks>()];
        Ok(LayerData::on_map(state, textures, move |[water, peaks]| {
            let at = |(cell, peaks)| {
                let (depth, velocity) = depth_averaged_velocity(&grid, wraps, bytemuck::cast_slice(&water), cell);
                value(depth, velocity, peaks)
            };
            cells(grid.size).zip(each_peak(&peaks)).map(at).collect()
        }))
    })
}

/// A cell's depth, and its velocity as the function of this name in `shaders/fields/water.wgsl` gives it.
fn depth_averaged_velocity(grid: &Grid, wraps: [bool; 2], texels: &[SurfaceWater], cell: [u32; 2]) -> (f32, Vec2) {
    let texel = |offset: [i32; 2]| {
        let [x, y] = [0, 1].map(|axis| {
            let place = cell[axis] as i32 + offset[axis];
            (if wraps[axis] { place.rem_euclid(grid.size[axis] as i32) } else { place } + 1) as usize
        });
        texels[y * grid.padded_size()[0] as usize + x]
    };
    let here = texel([0, 0]);
    let around @ [west, _, north, _] = [[-1, 0], [1, 0], [0, -1], [0, 1]].map(texel);
    let faces = Vec4::new(west.east_velocity, here.east_velocity, north.south_velocity, here.south_velocity);
    // A ghost cell that brings an inflow is a dry wall between steps.
    let beyond = Vec4::from(around.map(|other| if other.ground >= WALL { here.depth } else { other.depth }));
    let is_inflow = (faces * Vec4::new(1.0, -1.0, 1.0, -1.0)).cmpgt(Vec4::ZERO);
    let weights = Vec4::select(is_inflow, (beyond * here.depth.max(WET).recip()).min(Vec4::ONE), Vec4::ONE);
    let [west, east, north, south] =
        Vec4::select(faces.abs().cmpgt(Vec4::splat(NEGLIGIBLE)), faces * weights, Vec4::ZERO).into();
    (here.depth, if here.depth > WET { 0.5 * Vec2::new(west + east, north + south) } else { Vec2::ZERO })
}
