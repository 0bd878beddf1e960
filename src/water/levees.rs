//! Levees, as weirs on the faces between cells. They take no cell's room, however thin they are.

use std::collections::BTreeMap;

use glam::{DVec2, FloatExt, IVec2};

use super::GRAVITY;
use super::imposed::Slots;
use super::structures::LeveeLine;
use crate::fields::{Grid, Inputs};
use crate::gpu::shader_struct;
use crate::raster::Raster;
use crate::vector::{Crossing, GridLine};

shader_struct!("water/laws/weirs", Weir);

/// A weir for each face that a levee separates. Where several do, the highest counts.
pub(super) fn weirs(
    grid: &Grid,
    bed: &Raster,
    levees: &[LeveeLine],
    slots: &mut Slots,
    inputs: &mut Inputs,
) -> Vec<Weir> {
    let mut by_face: BTreeMap<_, Weir> = BTreeMap::new();
    for levee in levees {
        let crossings = GridLine::new(&grid.place, levee.points.iter().copied()).crossings(grid.size);
        let weirs: Vec<_> = crossings.iter().filter_map(|crossing| weir_at(grid, bed, levee, crossing)).collect();
        if weirs.is_empty() {
            inputs.warn(&levee.key, "a line lies off the map or parts no two cells, and holds nothing back");
        } else if weirs.iter().all(|(weir, sill)| weir.crest <= *sill) {
            inputs.warn(&levee.key, "a crest lies under the ground; give its height on the terrain's datum");
        }
        for (weir, _) in weirs {
            let kept = by_face.entry((weir.cell, weir.direction)).or_insert(weir);
            *kept = if weir.crest > kept.crest { weir } else { *kept };
        }
    }
    by_face
        .into_values()
        .map(|weir| Weir { slot: slots.face(weir.cell.into(), weir.direction.into()), ..weir })
        .collect()
}

/// The weir on a face, and the higher of the two beds there. `None` at the map's edge, and beside a wall.
fn weir_at(grid: &Grid, bed: &Raster, levee: &LeveeLine, crossing: &Crossing) -> Option<(Weir, f32)> {
    let &Crossing { cell, axis, segment, fraction, .. } = crossing;
    let ground = |cell: IVec2| {
        let is_on_map = cell.as_uvec2().cmplt(grid.size.into()).all();
        is_on_map.then(|| bed.at(cell.x as u32, cell.y as u32)).filter(|height| !height.is_nan())
    };
    let sill = ground(cell)?.max(ground(cell + IVec2::AXES[axis])?);
    let between = |values: &[f64]| values[segment].lerp(values[segment + 1], fraction);
    let [start, end] = [segment, segment + 1].map(|point| DVec2::from(grid.to_metres(levee.points[point])));
    let length_ratio = (end - start).normalize()[1 - axis].abs();
    let crest = between(&levee.crests) as f32;
    let mut weir = Weir {
        cell: cell.into(),
        direction: IVec2::AXES[axis].into(),
        crest,
        length_ratio: length_ratio.max(1e-6) as f32,
        efficiency: (levee.coefficient / (8.0 / 27.0 * GRAVITY).sqrt()) as f32,
        breach_level: crest,
        ..Default::default()
    };
    if let Some((breach, middle)) = &levee.breach {
        let (offset, length) = (between(&levee.distances) - middle, length_ratio * grid.cell[1 - axis]);
        let overlap =
            (offset + 0.5 * length).min(0.5 * breach.width) - (offset - 0.5 * length).max(-0.5 * breach.width);
        weir.breach_fraction = (overlap / length.max(1e-12)).clamp(0.0, 1.0) as f32;
        weir.breach_time = breach.time as f32;
        weir.breach_duration = breach.duration as f32;
        // The margin keeps rounding from leaving a lip on the ground.
        weir.breach_level = breach.level.map_or(sill - 1e-3, |level| level as f32).min(crest);
    }
    Some((weir, sill))
}
