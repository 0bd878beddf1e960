//! The tools that act on the ground under the pointer.

use glam::Vec2;

use crate::fields::Grid;
use crate::weather::{CloudSettings, PlacedCloud};
use crate::world::Dab;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Look,
    Raise,
    Lower,
    Pour,
    Burn,
    Cloud,
    Frost,
}

pub(super) struct Brush {
    pub tool: Tool,
    /// Metres.
    pub radius: f32,
    pub strength: f32,
}

impl Brush {
    pub fn new(grid: &Grid) -> Self {
        let [least, most] = Self::radii(grid);
        Self { tool: Tool::Look, radius: (0.2 * most).max(least), strength: 0.5 }
    }

    /// From one cell to a quarter of the map.
    pub fn radii(grid: &Grid) -> [f32; 2] {
        let (cell, [width, height]) = (grid.cell[0].max(grid.cell[1]), grid.extent());
        [cell as f32, (width.max(height) / 4.0).max(cell) as f32]
    }

    /// Moves the placed cloud that is over this point to it, or places one there.
    pub fn drag_cloud(&self, clouds: &mut CloudSettings, grid: &Grid, centre: Vec2) {
        let at = grid.to_map(centre.as_dvec2().into());
        let distance = |cloud: &PlacedCloud| centre.as_dvec2().distance(grid.to_metres(cloud.at).into()) / cloud.radius;
        let has_room = clouds.placed.len() < CloudSettings::MOST_PLACED;
        match clouds
            .placed
            .iter_mut()
            .filter(|cloud| distance(cloud) < 1.5)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            Some(cloud) => cloud.at = at,
            None if has_room => {
                clouds.placed.push(PlacedCloud { at, radius: f64::from(self.radius).max(400.0), ..Default::default() })
            }
            None => {}
        }
    }

    /// What holding the button for `seconds` does. The rate follows the radius, so a brush of any
    /// size builds the same slopes.
    pub fn dab(&self, centre: Vec2, seconds: f32) -> Option<Dab> {
        let (ground, water) = match self.tool {
            Tool::Look | Tool::Burn | Tool::Cloud | Tool::Frost => return None,
            Tool::Raise => (0.6, 0.0),
            Tool::Lower => (-0.6, 0.0),
            Tool::Pour => (0.0, 0.05),
        };
        let amount = self.strength * self.radius * seconds;
        Some(Dab {
            centre: centre.into(),
            radius: self.radius,
            ground: ground * amount,
            water: water * amount,
            _padding: 0.0,
        })
    }
}
