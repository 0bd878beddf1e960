//! Finds the faces of a grid that a line separates: those whose two cells have their centres on its opposite sides.

use glam::{DVec2, IVec2};

use crate::raster::Georeference;

/// Moves a line off the cells' centres, in cells, so that every centre lies on one side of it.
const TIE_BREAK: DVec2 = DVec2::new(1.4e-6, 1e-6);

/// A polyline in a grid's own coordinates, in which the cells' centres are whole numbers and y runs south.
pub(crate) struct GridLine(Vec<DVec2>);

/// A face that a line separates.
pub(crate) struct Crossing {
    /// The cell to its west or north, which is -1 at the map's edge.
    pub cell: IVec2,
    /// 0 for that cell's east face, and 1 for its south face.
    pub axis: usize,
    /// 1 if flow toward the east or the south goes to the line's right, and otherwise -1.
    pub sign: f64,
    /// The line's segment, and the fraction of the way along it.
    pub segment: usize,
    pub fraction: f64,
}

impl GridLine {
    /// A line through these map points.
    pub fn new(place: &Georeference, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self(points.into_iter().map(|point| DVec2::from(place.to_cells(point)) - 0.5 + TIE_BREAK).collect())
    }

    /// The faces of a grid of `size` cells that it separates, with those of the map's edges. They leave no gap.
    pub fn crossings(&self, size: [u32; 2]) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for (segment, ends) in self.0.windows(2).enumerate() {
            let along = ends[1] - ends[0];
            for (axis, other) in [(0, 1), (1, 0)] {
                let first = ends[0].min(ends[1])[other].ceil().max(0.0);
                let end = ends[0].max(ends[1])[other].ceil().min(size[other].into());
                for line in first as i32..end as i32 {
                    let fraction = (f64::from(line) - ends[0][other]) / along[other];
                    let mut cell = IVec2::splat(line);
                    cell[axis] = (ends[0][axis] + fraction * along[axis]).floor() as i32;
                    let sign = along.perp()[axis].signum();
                    if (-1..size[axis] as i32).contains(&cell[axis]) {
                        crossings.push(Crossing { cell, axis, sign, segment, fraction });
                    }
                }
            }
        }
        crossings
    }

    /// How many times the straight path between two points crosses it toward its right, less the times toward its left.
    pub fn net_crossings(&self, from: DVec2, to: DVec2) -> f64 {
        let is_right = |start: DVec2, end: DVec2, point: DVec2| (end - start).perp_dot(point - start) > 0.0;
        let crossed = self.0.windows(2).filter(|ends| is_right(from, to, ends[0]) != is_right(from, to, ends[1]));
        crossed
            .map(|ends| f64::from(is_right(ends[0], ends[1], to)) - f64::from(is_right(ends[0], ends[1], from)))
            .sum()
    }
}

#[test]
fn a_closed_line_encloses_cells_without_a_gap() {
    let place = Georeference::local([9, 7], [1.0; 2]);
    // It runs clockwise, through centres and corners, and leaves the map.
    let line = GridLine::new(&place, [[1.5, 1.5], [1.5, 5.5], [4.0, 9.0], [7.5, 3.5], [5.5, 1.5], [1.5, 1.5]]);
    let is_inside = |cell: IVec2| line.net_crossings(DVec2::new(-5.0, -7.3), cell.as_dvec2());
    let crossings = line.crossings([9, 7]);
    for cell in crate::raster::cells([9, 7]).map(|cell| glam::UVec2::from(cell).as_ivec2()) {
        for (axis, step) in [(0, IVec2::X), (1, IVec2::Y)] {
            let own = crossings.iter().filter(|crossing| (crossing.cell, crossing.axis) == (cell, axis));
            assert_eq!(
                own.map(|crossing| crossing.sign).sum::<f64>(),
                is_inside(cell + step) - is_inside(cell),
                "{cell}"
            );
        }
    }
    assert_eq!(is_inside(IVec2::new(4, 3)), 1.0);
}
