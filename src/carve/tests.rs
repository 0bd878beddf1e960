use super::*;
use crate::fields::Assets;
use crate::raster::cells;
use crate::scene::Scene;
use crate::terrain::TerrainSource;

/// Carves a scene, and calls `visit` with the level after each iteration. A level is one grid of the multigrid pyramid.
fn carve(scene: &str, mut visit: impl FnMut(&Level)) {
    let gpu = Gpu::for_tests();
    let settings = Scene::from_toml(scene).unwrap().settings;
    let (mut assets, mut warnings) = (Assets::default(), Vec::new());
    let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
    let source = TerrainSource::new(&gpu, &settings.terrain, 1, inputs).unwrap();
    let uncarved = &mut |grid: &Grid, inputs: &mut Inputs| source.heights(&gpu, grid, inputs);
    let mut carving = Carving::new(&gpu, settings.carve().unwrap(), 1, None, &source.grid, uncarved, inputs).unwrap();
    while carving.advance().unwrap() {
        visit(&carving.level);
    }
    assert!(carving.progress() > 0.5 && carving.progress() < 1.0);
}

/// Returns each cell's receiver, and the length in metres of the step to it along the gradient.
fn receivers(level: &Level) -> Vec<(usize, f64)> {
    let size = level.forcing.size;
    // A texel of `flow` is the offset to the receiver (0 and 1), the step's length (2) and the slope (3).
    let receiver = |(cell, flow): ([u32; 2], [f32; 4])| {
        let [column, row] =
            [0, 1].map(|axis| (cell[axis] + size[axis]).wrapping_add_signed(flow[axis] as i32) % size[axis]);
        ((row * size[0] + column) as usize, flow[2].into())
    };
    cells(size).zip(level.flow.read(&level.gpu).unwrap()).map(receiver).collect()
}

/// Returns the cells from `from` down to its outlet, which is its own receiver.
fn river(receivers: &[(usize, f64)], from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |cell| Some(receivers[*cell].0).filter(|next| next != cell))
}

/// Returns each cell's drainage area in m², as the GPU accumulated it.
fn drainage(level: &Level) -> Vec<f32> {
    let area = crate::gpu::Texture::new(&level.gpu, "area", level.forcing.size, wgpu::TextureFormat::R32Float);
    level.run("carve/drainage_area", &level.bindings().texture("area", &area)).unwrap();
    area.read(&level.gpu).unwrap()
}

#[test]
fn at_every_level_each_river_reaches_an_outlet_with_its_whole_area() {
    for (cells, keys) in [
        ("[530, 21]", "years = 1e4"),
        ("[23, 535]", "edges = 'river'"),
        ("[540, 18]", "years = 3e4, edges = 'wrap'"),
        ("[533, 17]", "edges = { east = 'wrap', west = 'wrap' }, sea_level = 100"),
        ("[700, 2]", "edges = 'closed'"),
        ("[2, 2]", "years = 'steady'"),
    ] {
        let mut iteration = 0;
        carve(&format!("terrain.cells = {cells}\ncarve = {{ {keys} }}"), |level| {
            iteration += 1;
            let receivers = receivers(level);
            let forcing = &level.forcing;
            // Only an outlet may be its own receiver.
            let pit =
                (0..forcing.cells.len()).find(|cell| (receivers[*cell].0 == *cell) != forcing.cells[*cell].is_outlet());
            assert_eq!(pit, None, "{cells}, {keys}: iteration {iteration}, on {:?}", forcing.size);
            // Walking every river is slow, so the areas are checked only at every eighth iteration.
            if iteration % 8 == 0 {
                let mut expected = vec![0.0; receivers.len()];
                let passed = (0..receivers.len()).flat_map(|cell| river(&receivers, cell));
                passed.for_each(|cell| expected[cell] += forcing.cell[0] * forcing.cell[1]);
                assert!(
                    drainage(level)
                        .iter()
                        .zip(expected)
                        .all(|(found, expected)| (f64::from(*found) / expected - 1.0).abs() < 1e-3)
                );
            }
        });
    }
}

/// Checks the GPU's analytical solution of the stream power law against one that follows each river cell by cell. The
/// erodibility, the uplift in metres a year and the area exponent of 0.45 are the `[carve]` defaults.
#[test]
fn the_solve_agrees_with_a_walk_down_each_river() {
    let years = 2e5;
    let erodibility = 2e-5;
    let uplift = 1e-3;
    let scene = "terrain = { cells = [70, 50], cell_size = 50 }\ncarve = { years = 2e5, talus_angle = 90, creep = 0 }";
    let gpu = Gpu::for_tests();
    let mut last = None;
    carve(scene, |level| last = Some((level.law, level.forcing.clone())));
    let (law, forcing) = last.unwrap();

    let mut level = Level::new(&gpu, law, forcing, None).unwrap();
    let iteration = CarveIteration { index: 0, blend: 1.0 };
    level.condition_dem().unwrap();
    level.route_flow(&iteration).unwrap();
    level.build_segments("carve/stream_power_segments").unwrap();
    level.advance("carve/solve", level.shared.clone().constants("iteration", &iteration)).unwrap();
    let receivers = receivers(&level);
    let areas = drainage(&level);
    let found = level.ground.read::<f32>(&gpu).unwrap();

    let start = |cell: usize| f64::from(level.forcing.cells[cell].start);
    let mut young = 0;
    for cell in (0..found.len()).filter(|cell| !level.forcing.cells[*cell].is_outlet()) {
        let mouth = river(&receivers, cell).last().unwrap();
        let mut spent = 0.0;
        let mut lowest = start(cell);
        for place in river(&receivers, cell).take_while(|place| *place != mouth) {
            let (next, run) = receivers[place];
            // These are the years that a knickpoint takes to cross the step. Half of the cell's own 2,500 m² is not yet
            // in the flow at its centre.
            let crossing = run / (erodibility * (f64::from(areas[place]) - 1250.0).powf(0.45));
            let fraction = ((years - spent) / crossing).clamp(0.0, 1.0);
            lowest = if fraction > 0.0 {
                lowest.min(start(place) + fraction * (start(next) - start(place)))
            } else {
                lowest
            };
            spent += crossing;
        }
        // A cell is young if no knickpoint from its outlet has reached it yet. The test needs cells of both kinds.
        young += usize::from(spent > years);
        let expected =
            if spent < years { start(mouth) + uplift * spent } else { lowest.max(start(mouth)) + uplift * years };
        let expected = expected.min(start(cell) + uplift * years);
        assert!((f64::from(found[cell]) - expected).abs() < 0.05, "cell {cell}: {} against {expected}", found[cell]);
    }
    assert!((500..3000).contains(&young), "{young} cells are young");
}

/// The last running sum is one ULP over the third although its weight is zero, and the draw falls between the two.
#[test]
fn a_draw_in_the_rounding_gap_of_the_odds_picks_a_lower_neighbour() {
    use crate::gpu::{Bindings, Buffer, Commands};
    let kernel = "#import carve/weighted_draw
        @group(0) @binding(auto) var<storage, read_write> values: array<vec4f>;
        @compute @workgroup_size(1) fn main() { values[0] = drawn_neighbour(values[0], values[1], values[1].z); }";
    let gpu = Gpu::for_tests();
    let values = Buffer::array(&gpu, "values", &[[0.1, 0.2, 0.3, 0.0], [0.1, 0.3, 0.6, 0.6f32.next_up()]]);
    let mut commands = Commands::new(&gpu);
    commands.run("draw", [1, 1], &Bindings::new().buffer("values", &values).generated("draw", kernel.into()));
    commands.submit().unwrap();
    assert_eq!(values.read::<[f32; 4]>(&gpu).unwrap()[0], [0.0, 0.0, 1.0, 0.0]);
}
