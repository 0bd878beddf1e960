//! The `[meanders]` table.

use crate::fields::Grid;
use crate::settings::{Field, settings};

pub(super) const MAX_RIVERS: usize = 16;

settings! {
    struct MeanderSettings {
        /// Off leaves the channels where they are, and keeps these values.
        enabled: bool = true;
        /// With none, the map's largest river is found from its drainage. A change starts them all again.
        rivers: Vec<River> = Vec::new() => at_most(MAX_RIVERS);
        /// The channel's width. By default 1/80 of the map's, and it is never under three cells.
        width: Option<f64> = None => unit("m").limits(1e-3, 1e5).log_slider(10.0, 500.0).suggest(&[60.0]);
        /// The channel's depth, as a fraction of its width. A deeper river has longer bends.
        relative_depth: f64 = 0.03 => limits(0.01, 0.2).slider(0.02, 0.06);
        /// The widths by which a bank would retreat in a year, in a bend whose radius is one width.
        migration: f64 = 0.05 => unit("/yr").limits(0.0, 10.0).slider(0.0, 0.3);
        /// How readily the banks give way: 0 is not at all. High and steep ground slows the river too.
        erodibility: Field = Field::uniform(1.0) => range(0.0, 1.0);
        /// The time in which floods fill an oxbow lake by about two thirds.
        silting_time: f64 = 2000.0 => unit("yr").limits(1e-3, 1e9).log_slider(100.0, 1e5);
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 100.0 => unit("yr/s").limits(1e-3, 1e9).log_slider(10.0, 1e4);
    }
}

settings! {
    struct River {
        /// Its course at the start, from upstream down, as two or more points in map coordinates. Both ends stay put.
        path: Vec<[f64; 2]> = vec![[0.0; 2], [1000.0; 2]] => at_most(1024).point().required();
    }
}

impl MeanderSettings {
    /// The channel's width in metres. The last bound limits the points of a river on a very fine map.
    pub(super) fn width_on(&self, grid: &Grid) -> f64 {
        let longest = grid.extent()[0].max(grid.extent()[1]);
        self.width.unwrap_or(longest / 80.0).max(3.0 * grid.cell[0].max(grid.cell[1])).max(longest / 2000.0)
    }
}
