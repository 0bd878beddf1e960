//! Finds the cells that a shape covers.

use glam::DVec2;

use super::{GridLine, Shape};
use crate::raster::Georeference;

impl Shape {
    /// Calls `cover` with the column and row of each cell whose centre is inside a polygon, or that a line or a point
    /// is in. A line's cells share edges, so that water can follow them.
    pub fn rasterise(&self, place: &Georeference, size: [u32; 2], mut cover: impl FnMut([u32; 2])) {
        let mut cover_if_on_map = |cell: DVec2| {
            if (0..2).all(|axis| (0.0..f64::from(size[axis])).contains(&cell[axis])) {
                cover(cell.as_uvec2().into());
            }
        };
        let paths = self.paths();
        let Self::Polygon(_) = self else {
            let points: Vec<_> = paths[0].iter().map(|vertex| vertex.at).collect();
            points.iter().for_each(|point| cover_if_on_map(place.to_cells(*point).into()));
            // The faces that a line passes through are those that it separates on the grid of the cells' corners.
            let corners = Georeference { corner: place.to_map([-0.5; 2]), ..place.clone() };
            for crossing in GridLine::new(&corners, points).crossings(size.map(|side| side + 1)) {
                let before = crossing.cell.as_dvec2() - DVec2::AXES[1 - crossing.axis];
                [before, crossing.cell.as_dvec2()].into_iter().for_each(&mut cover_if_on_map);
            }
            return;
        };
        // By the even-odd rule, a row is inside between alternate crossings of the rings.
        let mut crossings = Vec::new();
        for ends in paths.iter().flat_map(|ring| ring.windows(2)) {
            let [start, end] = [ends[0], ends[1]].map(|vertex| DVec2::from(place.to_cells(vertex.at)) - 0.5);
            for row in start.y.min(end.y).ceil() as u32..(start.y.max(end.y).ceil() as u32).min(size[1]) {
                let x = start.x + (end.x - start.x) * (f64::from(row) - start.y) / (end.y - start.y);
                crossings.push((row, (x.ceil() as u32).min(size[0])));
            }
        }
        crossings.sort_unstable();
        for &[(row, first), (_, end)] in crossings.as_chunks().0 {
            (first..end).for_each(|column| cover([column, row]));
        }
    }
}

#[test]
fn a_polygon_leaves_out_its_hole_and_a_line_has_no_gap() {
    let path =
        |points: &[[f64; 2]]| points.iter().map(|at| super::Vertex { at: *at, height: None }).collect::<Vec<_>>();
    let square = |low: f64, high: f64| path(&[[low, low], [high, low], [high, high], [low, high], [low, low]]);
    let covered = |shape: Shape| {
        let mut cells = std::collections::BTreeSet::new();
        shape.rasterise(&Georeference::local([10, 10], [2.0; 2]), [10, 10], |cell| _ = cells.insert(cell));
        cells
    };
    let ring = covered(Shape::Polygon(vec![square(-1e6, 12.0), square(4.0, 8.0)]));
    assert!(ring.len() == 32 && ring.contains(&[0, 9]) && !ring.contains(&[2, 7]));
    // From one corner cell to the opposite one, cells that share edges number 19.
    assert_eq!(covered(Shape::Line(path(&[[0.5, 0.9], [19.5, 19.2]]))).len(), 19);
}
