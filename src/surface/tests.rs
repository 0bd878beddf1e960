use super::*;
use crate::expr::Expression;
use crate::fields::{Burn, CellField, Geology, Ice, Lava, RockColumn, Sand, Scour, Sediment, SurfaceWater};
use crate::raster::cells;
use crate::testing::Extremes;
use crate::world::Dab;
use crate::{Raster, Scene, World};

// These are cells of the world that `cone` builds. Those on its sides are halfway up, at 1,100 m.
const PLAIN: [usize; 2] = [3, 3];
const TIP: [usize; 2] = [32, 32];
const SOUTH_SIDE: [usize; 2] = [32, 42];
const NORTH_SIDE: [usize; 2] = [32, 22];
const WEST_SIDE: [usize; 2] = [22, 32];
const EAST_SIDE: [usize; 2] = [42, 32];

/// Builds a cone with 45° sides, whose tip is at cell (32, 32), in a plain flooded 2 m deep. Its second mask is its
/// east half.
fn cone() -> World {
    let height = |[x, y]: [u32; 2]| 1000.0 + (200.0 - 10.0 * (x as f32 - 32.0).hypot(y as f32 - 32.0)).max(0.0);
    let folder = tempfile::tempdir().unwrap();
    Raster::new([65; 2], cells([65; 2]).map(height).collect()).save(folder.path().join("cone.tif")).unwrap();
    Raster::new([4, 2], [0.0, 0.0, 1.0, 1.0].repeat(2)).save(folder.path().join("east.tif")).unwrap();
    let masks = "surface = { mask1 = 0.2, mask2 = 'east.tif', mask3 = 0.6, mask4 = 0.8 }";
    let text = format!("terrain = {{ file = 'cone.tif', cell_size = 10 }}\nwater.level = 1002\n{masks}");
    let mut scene = Scene::from_toml(&text).unwrap();
    scene.assets.folder = folder.path().to_owned();
    World::new(&Gpu::for_tests(), &scene).unwrap()
}

/// Evaluates the `[surface]` table's `keys`, under a noon sun 45° up in the south and a west wind.
fn evaluated(world: &World, keys: &str, overlay: Option<Overlay>) -> Surface {
    let scene = Scene::from_toml(&format!("[surface]\nragged = 0\npatch_size = 50\n{keys}")).unwrap();
    let gpu = world.gpu();
    let terrain = world.terrain();
    let surroundings = Surroundings {
        footprints: Vec::new(),
        noon_sun: Vec3::new(0.0, 1.0, 1.0).normalize(),
        upwind: Vec2::NEG_X,
        latitude: 46.0,
        sea_level: world.settings().water().and_then(|water| water.level),
        height_range: terrain.height_range,
        seed: 1,
    };
    let land = world.bind_rule_inputs(world.fields().bindings()).unwrap();
    let mut surface = Surface::new(gpu, terrain.grid.size);
    let mut commands = Commands::new(gpu);
    let rules = Rules { settings: scene.settings.surface.unwrap(), surroundings, overlay };
    surface.evaluate(gpu, &mut commands, &land, &rules).unwrap();
    commands.submit().unwrap();
    surface
}

/// Returns all 12 weights of each cell.
fn weights(world: &World, keys: &str) -> Vec<Vec<f32>> {
    let textures = evaluated(world, keys, None).weights.map(|texture| texture.read::<[u8; 4]>(world.gpu()).unwrap());
    let fractions =
        |cell: usize| textures.iter().flat_map(|texels| texels[cell]).map(|code| f32::from(code) / 255.0).collect();
    (0..textures[0].len()).map(fractions).collect()
}

/// Returns an expression's value at each cell, under the `[surface]` table's `keys`.
fn values(world: &World, keys: &str, expression: &str) -> Vec<f32> {
    evaluated(world, keys, Some(Overlay::Expression(expression.into()))).overlay.read(world.gpu()).unwrap()
}

/// Returns the index of a cell on the cone's 65 × 65 grid.
fn index([x, y]: [usize; 2]) -> usize {
    y * 65 + x
}

#[test]
fn types_take_their_share_in_order_of_priority_and_the_last_takes_the_rest() {
    let priorities = [2, 0, 11, 5, 1, 9, 4, 7, 3, 10, 8, 6];
    let likelihood = |priority: i32| 0.3 - 0.02 * priority as f32;
    let types = priorities
        .map(|priority| format!("{{ name = 'a', priority = {priority}, likelihood = {} }}", likelihood(priority)));
    let fraction = |left: &mut f32, priority| {
        let taken = *left * if priority == 0 { 1.0 } else { likelihood(priority) };
        *left -= taken;
        Some(taken)
    };
    let expected = (0..12).rev().scan(1.0, fraction);
    let found = &weights(&cone(), &format!("types = [{}]", types.join(",")))[0];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.003), "{found:?}");
}

#[test]
fn a_likelihood_is_its_ranges_times_its_expression_and_a_range_is_half_met_at_its_end() {
    let rule = "altitude = { from = 1100, fade = 40 }, expression = '0.8 + 9 * (altitude > 1115)', likelihood = 0.5";
    let found = weights(&cone(), &format!("types = [{{ name = 'a', priority = 1, {rule} }}, {{ name = 'b' }}]"));
    // Rows 40 to 44 descend from 1,120 m to 1,080 m, through the range's fade. 0.844 and 0.156 are a smoothstep at
    // three quarters and at one quarter. The expression is 0.8, except in the first row, where it saturates at 1.
    for (row, expected) in (40..).zip([1.0, 0.8 * 0.844, 0.8 * 0.5, 0.8 * 0.156, 0.0]) {
        assert!((found[index([32, row])][0] - 0.5 * expected).abs() < 0.005, "row {row}");
    }
}

#[test]
fn a_backward_range_and_a_shared_name_are_warned_of() {
    let types = "surface.types = [{ name = 'a', slope = { from = 50, to = 20 } }, { name = 'a' }]";
    let world =
        World::new(&Gpu::for_tests(), &Scene::from_toml(&format!("terrain.cells = [4, 4]\n{types}")).unwrap()).unwrap();
    assert!(world.warnings()[0].contains("a.slope: `from` is over `to`") && world.warnings()[1].contains("two types"));
}

#[test]
fn each_input_has_its_known_value() {
    let mut world = cone();
    world.dab(&Dab { centre: [615.0, 615.0], radius: 30.0, ground: -3.0, water: 0.0, ..Dab::default() }).unwrap();
    // A texel is the bed, the depth, and the velocity east and south. The texture has a border of one cell.
    let stream = [[0f32, 0.5, 3.0, -4.0]; 67 * 67];
    world.fields().texture::<SurfaceWater>().write(world.gpu(), &stream).unwrap();
    world.fields().texture::<Sediment>().write(world.gpu(), &[0.07f32; 67 * 67]).unwrap();
    // Each case is an input, a cell and its value there. The tip stands 198 m over the sea, and the snow line is at
    // 1,150 m. The mean and the greatest depth still hold the 2 m of the start.
    let known = [
        ("altitude", SOUTH_SIDE, 1100.0),
        ("height", SOUTH_SIDE, 0.5),
        ("shore", TIP, 198.0),
        ("slope", NORTH_SIDE, 45.0),
        ("curvature", TIP, 2.0),
        // A slope of 45° is two thirds of the way from 38° to 48° in its tangent.
        ("rockfall", SOUTH_SIDE, 20.0 / 27.0),
        ("sun", SOUTH_SIDE, 1.0),
        ("cold", SOUTH_SIDE, 1.0 - 50.0 / 198.0),
        ("water", PLAIN, 2.0),
        ("depth", PLAIN, 0.5),
        ("deepest", PLAIN, 2.0),
        ("speed", PLAIN, 5.0),
        ("flow", PLAIN, 2.5),
        ("sediment", PLAIN, 0.07),
        ("soil", PLAIN, 1.5),
        ("change", [61, 61], -3.0),
        ("drainage", TIP, 1e-4),
        ("mask1", TIP, 0.2),
        ("mask2", EAST_SIDE, 1.0),
        ("mask3", TIP, 0.6),
        ("mask4", TIP, 0.8),
    ];
    for (input, cell, expected) in known {
        let found = values(&world, "snow_line = 1150", input)[index(cell)];
        assert!((found / expected - 1.0).abs() < 0.005, "{input} is {found}");
    }
    assert_eq!(values(&world, "", "mask2")[index(WEST_SIDE)], 0.0);
    let covered = values(&world, "", "noise > 0.5").iter().sum::<f32>() / (65.0 * 65.0);
    assert!((0.35..0.65).contains(&covered), "{covered}");
    world.state_mut().fields.set_allocated(&Burn::SPEC, true);
    // A texel is the seconds since ignition, and the freshness of the scar.
    world.fields().texture::<Burn>().write(world.gpu(), &[[9.0f32, 0.7]; 65 * 65]).unwrap();
    assert_eq!(values(&world, "", "burn")[index(TIP)], 0.7);
    world.state_mut().fields.set_allocated(&Scour::SPEC, true);
    world.state_mut().fields.set_allocated(&RockColumn::SPEC, true);
    world.fields().write(&[Scour { last_change: 9.0, rate: 1e-3 }; 65 * 65]).unwrap();
    world.fields().write(&[RockColumn { uplift: 9.0, erosion: 8.0, erosion_rate: 2e-3, bed: -0.4 }; 65 * 65]).unwrap();
    [Ice::SPEC, Sand::SPEC, Lava::SPEC]
        .iter()
        .for_each(|spec| drop(world.state_mut().fields.set_allocated(spec, true)));
    world.fields().write(&[Ice { thickness: 80.0, ..Default::default() }; 65 * 65]).unwrap();
    world.fields().write(&[Sand { thickness: 2.5 }; 65 * 65]).unwrap();
    world.fields().write(&[Lava { freshness: 0.3, ..Default::default() }; 65 * 65]).unwrap();
    let of_erosion =
        [("scour_rate", 3.6), ("erosion_rate", 2.0), ("bed", -0.4), ("ice", 80.0), ("sand", 2.5), ("lava", 0.3)];
    for (input, expected) in of_erosion {
        let found = values(&world, "", input)[index(TIP)];
        assert!((found / expected - 1.0).abs() < 0.005, "{input} is {found}");
    }
    // The next two tests cover wind, snow, moisture, wear and deposit.
    let others = ["burn", "noise", "wind", "snow", "moisture", "wear", "deposit"];
    assert_eq!(known.len() + of_erosion.len() + others.len(), INPUTS.len());
}

#[test]
fn the_static_estimates_follow_the_wind_the_sun_the_height_and_the_water() {
    let world = cone();
    // Each case is an input, a cell where it must be greater, and one where it must be less. The tip is in row 32, so
    // rows 26 and 34 are high on the cone, and rows 15 and 49 are near its foot.
    for (input, more, less) in [
        ("wind", WEST_SIDE, EAST_SIDE),
        ("snow", NORTH_SIDE, SOUTH_SIDE),
        ("snow", [32, 26], [32, 15]),
        ("moisture", NORTH_SIDE, SOUTH_SIDE),
        ("moisture", [32, 49], [32, 34]),
        ("moisture", PLAIN, NORTH_SIDE),
    ] {
        let found = values(&world, "snow_line = 1105", input);
        assert!(
            found[index(more)] > found[index(less)] + 0.08,
            "{input}: {} {}",
            found[index(more)],
            found[index(less)]
        );
    }
}

#[test]
fn the_inputs_from_carving_are_its_layers() {
    let scene = Scene::from_toml("terrain = { cells = [65, 65], cell_size = 60 }\n[carve]").unwrap();
    let world = World::new(&Gpu::for_tests(), &scene).unwrap();
    let geology = world.fields().texture::<Geology>().read::<[f32; 4]>(world.gpu()).unwrap();
    // The channels are the drainage area in m², the wear in metres, the deposit, and the wear as a fraction.
    for (input, channel) in [("1e6 * drainage", 0), ("deposit", 2), ("wear", 3)] {
        let found = values(&world, "", input);
        assert!(
            found.iter().zip(&geology).all(|(found, cell)| (found - cell[channel]).abs() <= 1e-5 * found),
            "{input}"
        );
        assert!(found.iter().any(|value| *value > 0.5));
    }
}

#[test]
fn the_cpu_and_the_gpu_agree_on_every_operation() {
    let world = World::new(&Gpu::for_tests(), &Scene::from_toml("terrain.cells = [40, 40]").unwrap()).unwrap();
    // Whole numbers and zeros are where operations have their special cases.
    let arguments = ["floor(12 * noise - 6)", "floor(8 * height - 3)", "(slope - 20)"];
    let inputs = ["noise", "height", "slope"].map(|name| (name, values(&world, "", name)));
    for form in [
        "(X + Y - Z) * X / Y",
        "-X ^ Y + pow(Z, Y) + abs(Z) ^ 0.3",
        "(X < Y) + 2 * (X > Y) + 4 * (X <= Y) + 8 * (X >= Y) + 16 * (X == Y) + 32 * (X != Y)",
        "(X and Y) + 2 * (X or Y) + 4 * (not X)",
        "smooth(X, Y, Z / 4) + 2 * step(X, Y)",
        "clamp(Z, X, Y) + mix(X, Y, Z) + min(X, Z) * max(Y, Z)",
        "sqrt(Z) + log(X) + exp(Y)",
        "sin(100 * X + Z) + cos(Z * Y)",
        "exp(1e4 * Z) * 1e18 * Y + (1e18 * X) ^ 9 * (Y = 0)",
    ] {
        let text =
            ["X", "Y", "Z"].iter().zip(arguments).fold(form.to_owned(), |text, (name, with)| text.replace(name, with));
        let expression = Expression::parse(&text, INPUTS).unwrap();
        for (cell, found) in values(&world, "", &text).into_iter().enumerate() {
            let expected =
                expression.evaluate(|input| inputs.iter().find(|(known, _)| *known == INPUTS[input]).unwrap().1[cell]);
            assert!((found - expected).abs() <= 1e-3 * expected.abs().max(1.0), "{form}: {found} against {expected}");
        }
    }
}

#[test]
fn one_program_takes_any_land_from_snow_through_grass_to_sand_without_a_jump() {
    let climates: Vec<f64> = (-20..=20).map(|step| f64::from(step) / 20.0).collect();
    let text = |climate: &f64| Program::new(&Climate::Between(*climate).types(), None, &[]).unwrap().text;
    assert!(climates.iter().all(|climate| text(climate) == text(&0.0)));

    for terrain in ["cell_size = 5, height_range = [0, 30]", "cell_size = 200, height_range = [300, 2000]"] {
        let scene = Scene::from_toml(&format!("terrain = {{ cells = [48, 48], {terrain} }}")).unwrap();
        let world = World::new(&Gpu::for_tests(), &scene).unwrap();
        // This is the mean weight of each type: snow, ash, rock, sand, gravel, mud, scree, forest and grass.
        let cover = |climate: &f64| {
            let cells = weights(&world, &format!("climate = {climate}"));
            std::array::from_fn::<_, 9, _>(|rank| cells.iter().map(|cell| cell[rank]).sum::<f32>() / cells.len() as f32)
        };
        let covers: Vec<_> = climates.iter().map(cover).collect();
        // Climate 0 is arctic, 20 is meadow and 40 is desert.
        let [snow, ..] = covers[0];
        let [no_snow, _, _, no_sand, .., forest, grass] = covers[20];
        let [_, _, _, sand, .., no_forest, _] = covers[40];
        assert!(
            snow > 0.7 && forest + grass > 0.8 && sand > 0.05 && no_snow + no_sand + no_forest < 0.05,
            "{:?}",
            [0, 20, 40].map(|at| covers[at])
        );
        let jump =
            covers.windows(2).flat_map(|pair| (0..9).map(|rank| (pair[0][rank] - pair[1][rank]).abs())).greatest();
        assert!(jump < 0.25, "{terrain}: {jump}");
    }
}

#[test]
fn a_flood_washes_grass_to_gravel_and_then_mud_and_it_grows_back() {
    let ground = "generator = 'flat', cells = [24, 24], layers = [{ generator = 'slope', height_range = [0, 2] }]";
    let scene =
        Scene::from_toml(&format!("terrain = {{ {ground} }}\nwater = {{ edges = 'open', memory = 60 }}")).unwrap();
    let mut world = World::new(&Gpu::for_tests(), &scene).unwrap();
    // This lists the strongest type in the middle cell every 30 s. The flood lasts for the first six stages.
    let mut seen: Vec<String> = Vec::new();
    for stage in 0..40 {
        let middle = &weights(&world, "dampness = -1")[12 * 24 + 12];
        let strongest = (0..9).max_by(|a, b| middle[*a].total_cmp(&middle[*b])).unwrap();
        seen.push(Climate::Meadow.types().swap_remove(strongest).name);
        let mut flood = scene.clone();
        flood
            .set(&format!(
                "water.edges={{ north = {{ flow = {} }}, south = 'open' }}",
                if stage < 6 { 3000 } else { 0 }
            ))
            .unwrap();
        world.configure(&flood.settings).unwrap();
        world.advance(30.0).unwrap();
    }
    seen.dedup();
    assert!(seen[0] == "grass" && seen.ends_with(&["gravel", "mud", "grass"].map(String::from)), "{seen:?}");
}
