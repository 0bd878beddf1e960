use super::*;
use crate::world::Dab;
use crate::{Scene, World};

/// A cone with 45° sides, whose tip is at cell (32, 32), in a plain flooded 2 m deep.
fn cone() -> World {
    let height = |[x, y]: [u32; 2]| 1000.0 + (200.0 - 10.0 * (x as f32 - 32.0).hypot(y as f32 - 32.0)).max(0.0);
    let folder = tempfile::tempdir().unwrap();
    crate::Raster::new([65; 2], crate::raster::cells([65; 2]).map(height).collect())
        .save(folder.path().join("cone.tif"))
        .unwrap();
    let mut scene = Scene::from_toml("terrain = { file = 'cone.tif', cell_size = 10 }\nwater.level = 1002").unwrap();
    scene.assets.folder = folder.path().to_owned();
    World::new(&Gpu::for_tests(), &scene).unwrap()
}

/// The eight weights at each cell, under a noon sun 45° up in the south.
fn weights(world: &World, types: &str) -> impl Fn([usize; 2]) -> Vec<f32> + use<> {
    let settings = Scene::from_toml(&format!("[surface]\nragged = 0\npatch_size = 50\ntypes = [{types}]"))
        .unwrap()
        .settings
        .surface
        .unwrap();
    let surface = Surface::new(&world.gpu, world.fields.grid.size);
    let around = Surroundings {
        noon_sun: Vec3::new(0.0, 1.0, 1.0).normalize(),
        height_range: world.terrain.height_range,
        seed: 1,
    };
    let mut commands = Commands::new(&world.gpu);
    surface.evaluate(&world.gpu, &mut commands, &world.fields, &settings, &around);
    commands.submit().unwrap();
    let textures = surface.weights.map(|texture| texture.read::<[u8; 4]>(&world.gpu).unwrap());
    move |[x, y]| textures.iter().flat_map(|texels| texels[y * 65 + x]).map(|code| f32::from(code) / 255.0).collect()
}

const PLAIN: [usize; 2] = [3, 3];
const TIP: [usize; 2] = [32, 32];
const SOUTH_SIDE: [usize; 2] = [32, 42];
const NORTH_SIDE: [usize; 2] = [32, 22];

#[test]
fn types_take_their_share_in_order_of_priority_and_the_last_takes_the_rest() {
    let types: Vec<_> = [2, 0, 5, 1, 4, 3]
        .map(|priority| format!("{{ name = 'a', priority = {priority}, likelihood = 0.{} }}", priority + 1))
        .into();
    let expected = [0.6, 0.4 * 0.5, 0.2 * 0.4, 0.12 * 0.3, 0.084 * 0.2, 0.0672, 0.0, 0.0];
    let found = weights(&cone(), &types.join(","))(PLAIN);
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.003), "{found:?}");
}

#[test]
fn each_input_picks_out_its_own_ground() {
    let mut world = cone();
    world.dab(&Dab { centre: [615.0, 615.0], radius: 30.0, ground: -3.0, water: 0.0, _padding: 0.0 }).unwrap();
    world.step(6).unwrap();
    for (range, inside, outside) in [
        ("altitude = { from = 1099, to = 1101 }", SOUTH_SIDE, TIP),
        ("height = { from = 0.49, to = 0.51 }", SOUTH_SIDE, PLAIN),
        ("slope = { from = 44, to = 46 }", NORTH_SIDE, PLAIN),
        ("water = { from = 1.9, to = 2.1 }", PLAIN, TIP),
        ("flow = { from = 0.5 }", [59, 61], PLAIN),
        ("soil = { from = 1.4, to = 1.6 }", PLAIN, NORTH_SIDE),
        ("change = { from = -3.1, to = -2.9 }", [61, 61], PLAIN),
        ("curvature = { from = 1.9, to = 2.1 }", TIP, SOUTH_SIDE),
        ("sun = { from = 0.99 }", SOUTH_SIDE, PLAIN),
    ] {
        let at = weights(&world, &format!("{{ name = 'a', priority = 1, {range} }}, {{ name = 'b' }}"));
        assert_eq!((at(inside)[0], at(outside)[0]), (1.0, 0.0), "{range}");
    }
    let at = weights(&world, "{ name = 'a', priority = 1, noise = { from = 0.5 } }, { name = 'b' }");
    let covered = (0..65 * 65).map(|index| at([index % 65, index / 65])[0]).sum::<f32>() / (65.0 * 65.0);
    assert!((0.35..0.65).contains(&covered), "{covered}");
}

#[test]
fn the_inputs_from_carving_follow_its_layers() {
    let scene = Scene::from_toml("terrain = { cells = [65, 65], cell_size = 60 }\n[carve]").unwrap();
    let world = World::new(&Gpu::for_tests(), &scene).unwrap();
    let geology = world.fields.geology.read::<[f32; 4]>(&world.gpu).unwrap();
    for (range, channel, least) in
        [("drainage.from = 0.1", 0, 1e5), ("deposit.from = 1", 2, 1.0), ("wear.from = 0.5", 3, 0.5)]
    {
        let at = weights(&world, &format!("{{ name = 'a', priority = 1, {range} }}, {{ name = 'b' }}"));
        let covered: Vec<bool> = (0..65 * 65).map(|index| at([index % 65, index / 65])[0] == 1.0).collect();
        assert!(covered.contains(&true) && covered.contains(&false), "{range}");
        assert!(geology.iter().zip(covered).all(|(cell, is_covered)| (cell[channel] > least) == is_covered), "{range}");
    }
}

#[test]
fn a_range_is_half_met_at_its_end_and_fades_over_its_width() {
    let at = weights(&cone(), "{ name = 'a', priority = 1, altitude = { from = 1100, fade = 40 } }, { name = 'b' }");
    let down_the_side = [40, 41, 42, 43, 44].map(|row| at([32, row])[0]);
    assert!(
        down_the_side
            .iter()
            .zip([1.0, 0.844, 0.5, 0.156, 0.0])
            .all(|(found, expected)| (found - expected).abs() < 0.005),
        "{down_the_side:?}"
    );
}
