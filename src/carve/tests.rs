use super::*;
use crate::fields::Assets;
use crate::raster::cells;
use crate::scene::Scene;
use crate::terrain::Blueprint;

/// Shows `visit` the level after each round.
fn carve(scene: &str, mut visit: impl FnMut(&Level)) {
    let (gpu, settings) = (Gpu::for_tests(), Scene::from_toml(scene).unwrap().settings);
    let inputs = &mut Inputs { assets: &mut Assets::default(), warnings: &mut Vec::new(), georeferenced: false };
    let blueprint = Blueprint::new(&gpu, &settings.terrain, 1, inputs).unwrap();
    let uncarved = &mut |grid: &Grid, inputs: &mut Inputs| blueprint.heights(&gpu, grid, inputs);
    let mut carving =
        Carving::new(&gpu, settings.carve().unwrap(), 1, None, &blueprint.grid, uncarved, inputs).unwrap();
    while carving.advance().unwrap() {
        visit(&carving.level);
    }
    assert!(carving.progress() > 0.5 && carving.progress() < 1.0);
}

/// Each cell's receiver, and the metres that the step to it goes along the gradient.
fn receivers(level: &Level) -> Vec<(usize, f64)> {
    let size = level.rock.size;
    let receiver = |(cell, flow): ([u32; 2], [f32; 4])| {
        let [column, row] =
            [0, 1].map(|axis| (cell[axis] + size[axis]).wrapping_add_signed(flow[axis] as i32) % size[axis]);
        ((row * size[0] + column) as usize, flow[2].into())
    };
    cells(size).zip(level.flow.read(&level.gpu).unwrap()).map(receiver).collect()
}

fn river(receivers: &[(usize, f64)], from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |cell| Some(receivers[*cell].0).filter(|next| next != cell))
}

fn drainage(level: &Level) -> Vec<f32> {
    let area = crate::gpu::Texture::new(&level.gpu, "area", level.rock.size, wgpu::TextureFormat::R32Float);
    level.run("carve/area", &level.bindings().texture("area", &area)).unwrap();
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
        let mut round = 0;
        carve(&format!("terrain.cells = {cells}\ncarve = {{ {keys} }}"), |level| {
            round += 1;
            let (receivers, rock) = (receivers(level), &level.rock);
            let pit = (0..rock.cells.len()).find(|cell| (receivers[*cell].0 == *cell) != rock.cells[*cell].is_outlet());
            assert_eq!(pit, None, "{cells}, {keys}: round {round}, on {:?}", rock.size);
            if round % 8 == 0 {
                let mut expected = vec![0.0; receivers.len()];
                let passed = (0..receivers.len()).flat_map(|cell| river(&receivers, cell));
                passed.for_each(|cell| expected[cell] += rock.cell[0] * rock.cell[1]);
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

#[test]
fn the_solve_agrees_with_a_walk_down_each_river() {
    let (years, erodibility, uplift) = (2e5, 2e-5, 1e-3);
    let scene = "terrain = { cells = [70, 50], cell_size = 50 }\ncarve = { years = 2e5, talus_angle = 90, creep = 0 }";
    let (gpu, mut last) = (Gpu::for_tests(), None);
    carve(scene, |level| last = Some((level.law, level.rock.clone())));
    let (law, rock) = last.unwrap();

    let mut level = Level::new(&gpu, law, rock, None).unwrap();
    let round = Round { index: 0, blend: 1.0 };
    level.renew_guide().unwrap();
    level.drain(&round).unwrap();
    level.link("carve/rates").unwrap();
    level.advance("carve/solve", level.shared.clone().constants("round", &round)).unwrap();
    let (receivers, areas, found) = (receivers(&level), drainage(&level), level.ground.read::<f32>(&gpu).unwrap());

    let start = |cell: usize| f64::from(level.rock.cells[cell].start);
    let mut young = 0;
    for cell in (0..found.len()).filter(|cell| !level.rock.cells[*cell].is_outlet()) {
        let mouth = river(&receivers, cell).last().unwrap();
        let (mut spent, mut lowest) = (0.0, start(cell));
        for place in river(&receivers, cell).take_while(|place| *place != mouth) {
            let (next, run) = receivers[place];
            let crossing = run / (erodibility * (f64::from(areas[place]) - 1250.0).powf(0.45));
            let share = ((years - spent) / crossing).clamp(0.0, 1.0);
            lowest = if share > 0.0 { lowest.min(start(place) + share * (start(next) - start(place))) } else { lowest };
            spent += crossing;
        }
        young += usize::from(spent > years);
        let expected =
            if spent < years { start(mouth) + uplift * spent } else { lowest.max(start(mouth)) + uplift * years };
        let expected = expected.min(start(cell) + uplift * years);
        assert!((f64::from(found[cell]) - expected).abs() < 0.05, "cell {cell}: {} against {expected}", found[cell]);
    }
    assert!((500..3000).contains(&young), "{young} cells are young");
}
