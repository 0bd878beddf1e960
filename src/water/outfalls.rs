//! The faces through which water leaves where the terrain's data ends, under `terrain.nodata = "open"`.

use glam::{IVec2, UVec2};

use super::edge_settings::{Condition, Edges};
use super::imposed::Slots;
use crate::fields::Inputs;
use crate::gpu::shader_struct;
use crate::raster::{Raster, cells};

/// The steps to the west, east, north and south.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

shader_struct!("water/laws/outfalls", Outfall);

/// A cell's height, which is NaN if it has no data, or `None` if it is off the map.
fn height_at(heights: &Raster, cell: IVec2) -> Option<f32> {
    cell.as_uvec2().cmplt(heights.size.into()).all().then(|| heights.at(cell.x as u32, cell.y as u32))
}

/// Each face between a cell of the `bed` and one at which the `terrain` has no data.
pub(super) fn find(terrain: &Raster, bed: &Raster, slots: &mut Slots) -> Vec<Outfall> {
    let mut outfalls = Vec::new();
    for (cell, ground) in cells(bed.size).zip(&bed.values).filter(|(_, ground)| !ground.is_nan()) {
        let cell = UVec2::from(cell).as_ivec2();
        for outward in SIDES.into_iter().filter(|side| height_at(terrain, cell + side).is_some_and(f32::is_nan)) {
            // The land beyond goes on falling as it did. `max` turns a wall's NaN to 0.
            let drop = height_at(terrain, cell - outward).map_or(0.0, |inner| (inner - ground).max(0.0));
            outfalls.push(Outfall {
                cell: cell.into(),
                outward: outward.into(),
                drop,
                slot: slots.face(cell, outward),
            });
        }
    }
    outfalls
}

/// Warns if the lowest ground on the rim of the data lies against a wall of the map, where it cannot drain.
pub(super) fn warn_of_walled_outlet(terrain: &Raster, outfalls: &[Outfall], edges: &Edges, inputs: &mut Inputs) {
    let heights = outfalls.iter().filter_map(|outfall| height_at(terrain, outfall.cell.into()));
    let lowest_outfall = heights.fold(f32::MAX, f32::min);
    let lowest_along = |outward: IVec2| {
        let first = outward.max(IVec2::ZERO) * (UVec2::from(terrain.size).as_ivec2() - 1);
        (0..).map_while(|index| height_at(terrain, first + outward.perp().abs() * index)).fold(f32::MAX, f32::min)
    };
    let sides = edges.sides().into_iter().zip(SIDES.map(lowest_along));
    if let Some(((name, edge), lowest)) = sides.min_by(|a, b| a.1.total_cmp(&b.1))
        && lowest < lowest_outfall
        && edge.condition == Condition::Wall
    {
        let note = format!(
            "the catchment's outlet seems to lie on the {name} edge, which is a wall; set it to \"normal\" or \"open\""
        );
        inputs.warn("water.edges", &note);
    }
}
