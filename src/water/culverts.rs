//! Lays culverts on the grid.

use std::collections::HashMap;

use glam::{DVec2, IVec2, UVec2};

use super::GRAVITY;
use super::imposed::Slots;
use super::structures::CulvertLine;
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::gpu::shader_struct;
use crate::raster::{Raster, cells};

/// On a fine grid, an end draws on the cells within this many of its widths. One cell alone would be emptied.
const MOUTH_WIDTHS: f64 = 1.5;
/// The most cells between an end and the furthest that it draws on.
const MAX_MOUTH_RADIUS: u32 = 8;

shader_struct!("water/laws/culverts", CulvertLaw);
shader_struct!("water/laws/culverts", CulvertCell);

#[derive(Default)]
pub(super) struct Culverts {
    pub laws: Vec<CulvertLaw>,
    pub cells: Vec<CulvertCell>,
}

impl Culverts {
    pub fn new(grid: &Grid, bed: &Raster, lines: &[CulvertLine], slots: &mut Slots) -> Result<Self> {
        let mut all = Self::default();
        for line in lines {
            let refuse = |problem: &str| Err(Error::at_key(&line.key, format!("`{}` {problem}", line.settings.name)));
            let ends = [grid.cell_at(line.ends[0], &line.key)?, grid.cell_at(line.ends[1], &line.key)?];
            let along = DVec2::from(grid.to_metres(line.ends[1])) - DVec2::from(grid.to_metres(line.ends[0]));
            let ends = if ends[0] == ends[1] { parted(grid, ends[0], along) } else { ends };
            if ends.iter().any(|[column, row]| bed.at(*column, *row).is_nan()) {
                return refuse("ends in a wall of nodata, or in a building");
            }
            let culvert = &line.settings;
            let radius = MOUTH_WIDTHS * culvert.width.unwrap_or(culvert.diameter) * f64::from(culvert.barrels);
            let ranges = [[0, 1], [1, 0]].map(|[own, other]| {
                let first = all.cells.len() as u32;
                let mouth = mouth_cells(grid, bed, [ends[own], ends[other]], radius, 0.25 * culvert.diameter as f32);
                all.cells.extend(mouth.map(|cell| CulvertCell {
                    cell: cell.into(),
                    share: 1.0,
                    slot: slots.depth(cell),
                }));
                [first, all.cells.len() as u32]
            });
            all.laws.push(CulvertLaw {
                ends: bytemuck::cast(ranges),
                rise: culvert.diameter as f32,
                span: culvert.width.unwrap_or(0.0) as f32,
                barrels: culvert.barrels as f32,
                losses: 1.0 + culvert.entrance_loss as f32,
                friction: (2.0 * GRAVITY * culvert.manning.powi(2) * along.length()) as f32,
                has_flap: culvert.flap.into(),
                ..Default::default()
            });
        }
        let mut users = HashMap::<_, f32>::new();
        all.cells.iter().for_each(|cell| *users.entry(cell.cell).or_default() += 1.0);
        all.cells.iter_mut().for_each(|cell| cell.share = users[&cell.cell].recip());
        Ok(all)
    }
}

/// The ends of a culvert that lies within one cell: that cell and the next in its direction, or at the map's edge the
/// one before and that cell.
fn parted(grid: &Grid, cell: [u32; 2], along: DVec2) -> [[u32; 2]; 2] {
    let axis = along.abs().max_position();
    let step = IVec2::AXES[axis] * along[axis].signum() as i32;
    let [next, before] = [step, -step].map(|step| UVec2::from(cell).wrapping_add_signed(step));
    if next.cmplt(grid.size.into()).all() { [cell, next.into()] } else { [before.into(), cell] }
}

/// An end's own cell, and then those within `radius` metres that lie beyond it and within `tolerance` of its height.
fn mouth_cells(
    grid: &Grid,
    bed: &Raster,
    [own, other]: [[u32; 2]; 2],
    radius: f64,
    tolerance: f32,
) -> impl Iterator<Item = IVec2> {
    let centre = DVec2::from(grid.centre(own));
    let outward = (centre - DVec2::from(grid.centre(other))).normalize();
    let around = cells([2 * MAX_MOUTH_RADIUS + 1; 2])
        .map(move |offset| UVec2::from(own).wrapping_add(offset.into()).wrapping_sub(UVec2::splat(MAX_MOUTH_RADIUS)));
    let is_in_mouth = move |cell: &UVec2| {
        let offset = DVec2::from(grid.centre((*cell).into())) - centre;
        // Only a sector of 90° counts, so that no cell lies across an oblique levee.
        (1e-9..=radius).contains(&offset.length())
            && offset.normalize().dot(outward) > 0.7
            && (bed.at(cell.x, cell.y) - bed.at(own[0], own[1])).abs() <= tolerance
    };
    let others = around.filter(|cell| cell.cmplt(grid.size.into()).all()).filter(is_in_mouth);
    std::iter::once(own.into()).chain(others).map(|cell| cell.as_ivec2())
}
