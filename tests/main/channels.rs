//! Rivers and levees at any angle to the grid, against Manning's normal depth and the weir law.

use landform::{Layer, World};

use crate::chart::Mark;
use crate::support::*;
use crate::validation::plot;

/// A cell's side in metres.
const CELL: f64 = 5.0;
const MANNING: f64 = 0.03;

/// One of the eight symmetries of the grid. A case is built flowing east and south, and then turned by one of them.
#[derive(Clone, Copy, Debug)]
struct Turn(u32);

impl Turn {
    fn is_transposed(self) -> bool {
        self.0 & 4 != 0
    }

    fn size(self, [columns, rows]: [u32; 2]) -> [u32; 2] {
        if self.is_transposed() { [rows, columns] } else { [columns, rows] }
    }

    /// The cell of the case that lands on this cell of the map.
    fn case_cell(self, size: [u32; 2], x: f64, y: f64) -> [f64; 2] {
        let cell = if self.is_transposed() { [y, x] } else { [x, y] };
        [0, 1].map(|axis| if self.0 >> axis & 1 != 0 { f64::from(size[axis] - 1) - cell[axis] } else { cell[axis] })
    }

    /// The map's name for the case's edge at the low or the high end of an axis.
    fn edge(self, axis: usize, is_high: bool) -> &'static str {
        let is_flipped = self.0 >> axis & 1 != 0;
        [["west", "east"], ["north", "south"]][axis ^ usize::from(self.is_transposed())]
            [usize::from(is_high != is_flipped)]
    }
}

/// A turned map, whose rasters are given as functions of the case's own cells.
struct Case {
    folder: Folder,
    size: [u32; 2],
    turn: Turn,
}

impl Case {
    fn new(size: [u32; 2], turn: Turn) -> Self {
        Self { folder: Folder::new(), size, turn }
    }

    fn raster(&self, name: &str, value: impl Fn([f64; 2]) -> f64) -> &Self {
        self.folder.raster(name, self.turn.size(self.size), |x, y| value(self.turn.case_cell(self.size, x, y)));
        self
    }

    /// Runs for `seconds` on `bed.tif` from `depth.tif`. `water` is more keys of `[water]`.
    fn run(&self, water: &str, seconds: f64) -> World {
        let terrain = format!("terrain = {{ file = 'bed.tif', cell_size = {CELL} }}");
        let mut world =
            self.folder.world(&format!("{terrain}\n[water]\nmanning = {MANNING}\ndepth = 'depth.tif'\n{water}"));
        world.advance(seconds).unwrap();
        world
    }

    /// The mean, over the cells that have a datum, of the water's level above it.
    fn mean_stage(&self, world: &World, datum: impl Fn([f64; 2]) -> Option<f64>) -> f64 {
        let columns = self.turn.size(self.size)[0] as usize;
        let levels = layer(world, Layer::Height).into_iter().zip(layer(world, Layer::Water));
        let stage = |(index, (bed, depth)): (usize, (f64, f64))| {
            Some(
                bed + depth
                    - datum(self.turn.case_cell(self.size, (index % columns) as f64, (index / columns) as f64))?,
            )
        };
        let stages: Vec<_> = levels.enumerate().filter_map(stage).collect();
        sum(&stages) / stages.len() as f64
    }
}

/// A straight channel that starts 20 m inside the map's corner.
struct Channel {
    degrees: f64,
    slope: f64,
    /// In m³/s.
    discharge: f64,
    normal_depth: f64,
}

impl Channel {
    const LENGTH: f64 = 420.0;

    /// The metres along and across the channel of a point that is given in cells.
    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        let [east, south] = [x, y].map(|cells| (cells + 0.5) * CELL - 20.0);
        [east * cosine + south * sine, south * cosine - east * sine]
    }

    fn thalweg(&self, cell: [f64; 2]) -> f64 {
        10.0 - self.slope * self.place(cell)[0]
    }

    /// A cell's height above the thalweg of a trapezoid. It is the mean of 5 × 5 points, as a survey's would be.
    fn trapezoid_banks(&self, bed_width: f64, [x, y]: [f64; 2]) -> f64 {
        let offsets = [-0.4, -0.2, 0.0, 0.2, 0.4];
        let points = offsets.iter().flat_map(|east| offsets.map(|south| self.place([x + east, y + south])));
        points.map(|[_, across]| bank(bed_width, across)).sum::<f64>() / 25.0
    }

    /// Its steady depth near its head over the normal depth. `banks` is each cell's height above the thalweg.
    fn relative_depth(&self, turn: Turn, banks: impl Fn([f64; 2]) -> f64) -> f64 {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        let size = [20.0 + Self::LENGTH * cosine, 45.0 + Self::LENGTH * sine].map(|metres| (metres / CELL) as u32);
        let case = Case::new(size, turn);
        let is_inlet = |cell| self.place(cell)[0].abs() < 10.0 && banks(cell) < 0.5;
        case.raster("bed.tif", |cell| self.thalweg(cell) + banks(cell))
            .raster("depth.tif", |cell| (self.normal_depth - banks(cell)).max(0.0))
            .raster("inlet.tif", |cell| f64::from(is_inlet(cell)));
        // The discharge enters as rain on the inlet's cells, in mm/h.
        let rain = 3.6e6 * self.discharge / (sum(&case.folder.values("inlet.tif")) * CELL * CELL);
        let tailwater = 10.0 - self.slope * Self::LENGTH + self.normal_depth;
        let outlet = turn.edge(0, true);
        let water = format!("rain = {{ file = 'inlet.tif', scale = {rain} }}\nedges.{outlet}.level = {tailwater}");
        let is_gauged = |cell| (self.place(cell)[0] - 100.0).abs() < 15.0 && banks(cell) < 0.5;
        let stage = case.mean_stage(&case.run(&water, 1200.0), |cell| is_gauged(cell).then(|| self.thalweg(cell)));
        stage / self.normal_depth
    }
}

/// The height of a trapezoid's section at these metres from its middle.
fn bank(bed_width: f64, across: f64) -> f64 {
    ((across.abs() - bed_width / 2.0) / 2.0).clamp(0.0, 5.0)
}

/// The relative depth in a trapezoid whose bed is `bed_width` metres wide, with banks of 1 in 2. Its water is 5 m
/// wider.
fn trapezoid(degrees: f64, bed_width: f64, turn: Turn) -> f64 {
    let slope: f64 = 0.002;
    let normal_depth = 1.25;
    let strips =
        (-3000..3000).map(|centimetres| (normal_depth - bank(bed_width, 0.01 * f64::from(centimetres))).max(0.0));
    let discharge = strips.map(|depth| 0.01 * depth.powf(5.0 / 3.0) * slope.sqrt() / MANNING).sum();
    let channel = Channel { degrees, slope, discharge, normal_depth };
    channel.relative_depth(turn, |cell| channel.trapezoid_banks(bed_width, cell))
}

#[test]
fn a_narrow_trapezoid_runs_near_its_normal_depth_at_any_angle() {
    for (degrees, bed_width, turn) in [(0.0, 10.0, 0), (20.0, 10.0, 5), (45.0, 10.0, 2), (33.0, 20.0, 7)] {
        assert_under(&format!("a trapezoid at {degrees}°"), trapezoid(degrees, bed_width, Turn(turn)) - 1.0, 0.2);
    }
}

#[test]
#[ignore = "a long check"]
fn trapezoids_three_to_five_cells_wide_run_near_their_normal_depth_at_every_angle() {
    let mut series = Vec::new();
    for (index, (bed_width, name)) in (0..).zip([(10.0, "3 cells"), (12.5, "3.5"), (15.0, "4"), (20.0, "5")]) {
        let mut points = Vec::new();
        for step in 0..=15 {
            let degrees = 3.0 * f64::from(step);
            let error = trapezoid(degrees, bed_width, Turn((step + index) % 8)) - 1.0;
            assert_under(&format!("a bed of {bed_width} m at {degrees}°"), error, 0.2);
            points.push([degrees, 100.0 * error]);
        }
        series.push((name, Mark::Line, index as usize, points));
    }
    plot("oblique", "Narrow channels, by their width", ["Angle to the grid (°)", "Excess depth (%)"], series);
}

/// Its cells' mean heights alone would need 6% more depth to pass this flow.
#[test]
fn a_spring_in_a_diagonal_trapezoid_runs_near_its_normal_depth() {
    let channel = Channel { degrees: 45.0, slope: 0.002, discharge: 25.0, normal_depth: 1.23 };
    let depth = channel.relative_depth(Turn(2), |cell| channel.trapezoid_banks(10.0, cell));
    assert_under("the depth, against 1.23 m", depth - 1.0, 0.2);
}

#[test]
fn a_diagonal_trench_four_cells_wide_runs_near_its_normal_depth() {
    let slope: f64 = 0.001;
    let width = 4.0 * CELL / 2f64.sqrt();
    let channel = Channel { degrees: 45.0, slope, discharge: width * slope.sqrt() / MANNING, normal_depth: 1.0 };
    for turn in [Turn(0), Turn(5)] {
        let depth = channel.relative_depth(turn, |[x, y]| if (-2.0..2.0).contains(&(x - y)) { 0.0 } else { 6.0 });
        assert_under(&format!("a trench, {turn:?}"), depth - 1.0, 0.15);
    }
}

/// The steady flow over a levee that is one cell wide and 3 m high, relative to that of a broad-crested weir. The flow
/// is chosen to give about this `head`.
fn levee(degrees: f64, head: f64, turn: Turn) -> f64 {
    let rows = 30;
    let weir_law = |head: f64| 1.705 * head.powf(1.5);
    let (tangent, cosine) = (degrees.to_radians().tan(), degrees.to_radians().cos());
    let past_crest = |[x, y]: [f64; 2]| x - (6.5 + y * tangent).floor();
    let case = Case::new([12 + (f64::from(rows) * tangent) as u32, rows], turn);
    case.raster("bed.tif", |cell| if past_crest(cell) == 0.0 { 3.0 } else { 0.0 })
        .raster("depth.tif", |cell| if past_crest(cell) < 0.0 { 3.0 + head } else { 0.0 });
    let discharge = weir_law(head) * f64::from(rows) * CELL / cosine;
    let edges = format!("edges = {{ {}.flow = {discharge}, {} = 'open' }}", turn.edge(0, false), turn.edge(0, true));
    let found = case.mean_stage(&case.run(&edges, 600.0), |cell| (past_crest(cell) < 0.0).then_some(3.0));
    weir_law(head) / weir_law(found)
}

#[test]
fn a_levee_one_cell_wide_passes_the_weir_flow_at_any_angle() {
    for (turn, (degrees, head)) in
        (0..).zip([(0.0, 0.1), (0.0, 0.5), (10.0, 0.1), (20.0, 0.3), (27.0, 0.1), (35.0, 0.5), (45.0, 0.1), (0.0, 0.2)])
    {
        assert_under(&format!("a levee at {degrees}° under {head} m"), levee(degrees, head, Turn(turn)) - 1.0, 0.1);
    }
}
