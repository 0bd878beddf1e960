//! The rivers in a saved world, and in `meanders.csv`.

use std::io::{self, Write};

use glam::{DVec3, Vec3Swizzles};

use super::centreline::{Centreline, MAX_POINTS};
use super::settings::MAX_RIVERS;
use super::valley::Valley;
use crate::error::{Result, bail};
use crate::fields::Grid;
use crate::system::{ArchiveReader, ArchiveWriter, SavedState};

/// The state of the meanders outside their fields.
#[derive(Clone)]
pub(super) struct Rivers {
    pub lines: Vec<Centreline>,
    pub valley: Valley,
}

impl SavedState for Rivers {
    fn write(&self, archive: &mut ArchiveWriter) -> Result<()> {
        archive.value("meanders.points", self.lines.iter().map(|line| line.0.len()).collect::<Vec<_>>())?;
        archive.array("meanders/valley", &[self.valley.heights.len()], &self.valley.heights)?;
        // Each coordinate is two words, as the arrays of a saved world have no 64-bit type.
        let coordinates: Vec<_> = self.lines.iter().flat_map(|line| &line.0).flat_map(DVec3::to_array).collect();
        archive.array::<u32>("meanders/points", &[coordinates.len(), 2], bytemuck::cast_slice(&coordinates))
    }
}

impl Rivers {
    pub fn read(archive: &mut ArchiveReader) -> Result<Option<Self>> {
        let Some(counts) = archive.value::<Option<Vec<usize>>>("meanders.points")? else { return Ok(None) };
        if counts.len() > MAX_RIVERS || !counts.iter().all(|count| (2..=MAX_POINTS).contains(count)) {
            bail!("manifest.json is damaged: its meanders are impossible");
        }
        let grid = Valley::grid_for(archive.grid);
        let heights = archive.finite_array("meanders/valley", &[grid.cell_count()])?;
        let words = archive.array::<u32>("meanders/points", &[3 * counts.iter().sum::<usize>(), 2])?;
        let coordinates: Vec<f64> = bytemuck::pod_collect_to_vec(&words);
        if !coordinates.iter().all(|coordinate| coordinate.abs() < 1e9) {
            bail!("meanders/points.npy is damaged: it holds a point that is far off the map");
        }
        let mut points = coordinates.chunks_exact(3).map(DVec3::from_slice);
        let lines = counts.iter().map(|count| Centreline(points.by_ref().take(*count).collect())).collect();
        Ok(Some(Self { lines, valley: Valley { grid, heights } }))
    }

    /// Writes each point of each centreline in map coordinates, with the height of the bed, which is `depth` under the banks.
    pub fn write_table(&self, out: &mut impl Write, grid: &Grid, depth: f64) -> io::Result<()> {
        let digits = grid.millimetre_digits();
        writeln!(out, "river,x,y,bed")?;
        for (index, line) in self.lines.iter().enumerate() {
            for point in &line.0 {
                let [x, y] = grid.to_map(point.xy().into());
                writeln!(out, "{index},{x:.digits$},{y:.digits$},{:.4}", point.z - depth)?;
            }
        }
        Ok(())
    }
}
