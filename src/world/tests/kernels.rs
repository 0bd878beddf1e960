//! The two variants of the water step must give the same bytes, so that the choice between them changes no result.

use super::*;
use crate::fields::SurfaceWater;

/// Runs a scene with each variant, brushes both alike, and asserts that they stay identical. Returns the greatest
/// fraction of the tiles that a step skipped.
#[track_caller]
fn assert_variants_agree(seed: u64, size: [u32; 2], tables: &str) -> f64 {
    let land = format!(
        "seed = {seed}\nterrain = {{ cells = {size:?}, cell_size = 1, height_range = [0, 6], feature_size = 30 }}"
    );
    let scene = Scene::from_toml(&format!("{land}\n{tables}")).unwrap();
    let mut worlds = [WaterKernel::Tiled, WaterKernel::March]
        .map(|kernel| World::new(&Gpu::for_tests().with_kernel(kernel), &scene).unwrap());
    let mut random = seeded_random(seed);
    let mut most = 0f64;
    for round in 0..6 {
        let centre = size.map(|side| side as f32 * random());
        let steps = 1 + (30.0 * random()) as u64;
        let dab = Dab { centre, radius: 3.0, water: random(), ground: random() - 0.5, ..Dab::default() };
        for world in &mut worlds {
            if round % 3 == 2 {
                world.dab(&dab).unwrap();
            }
            world.step(steps).unwrap();
        }
        let [tiled, march] = &worlds;
        for ((spec, texture), (_, other)) in tiled.fields().saved().zip(march.fields().saved()) {
            let [ours, theirs] = [texture, other].map(|texture| texture.read::<u32>(tiled.gpu()).unwrap());
            let differing = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).count();
            assert_eq!(differing, 0, "seed {seed}, round {round}: {} differs", spec.name);
        }
        assert_eq!(tiled.time(), march.time());
        assert_conserved(tiled, tables);
        most = most.max(tiled.scheduler.get::<crate::water::Flow>().fraction_inactive(tiled.state()));
    }
    assert!(worlds[0].fields().read::<SurfaceWater>().unwrap().iter().any(|cell| cell.east_velocity != 0.0));
    most
}

#[test]
fn a_flood_comes_out_the_same_from_tiles_that_sleep() {
    let flood = "[water]\npools = [{ from = [25, 5], to = [36, 12], level = 6.5 }]\nedges = 'open'";
    assert!(assert_variants_agree(1, [125, 47], flood) > 0.3);
}

#[test]
fn a_storm_with_erosion_and_every_kind_of_edge_comes_out_the_same() {
    let storm = "[erosion]\n[water]\nrain = 3000\nevaporation = 500\nlevel = 3";
    assert_variants_agree(
        2,
        [62, 31],
        &format!("{storm}\nedges = {{ north = 'open', west.flow = 9, south.level = 4 }}"),
    );
    assert_variants_agree(3, [33, 17], &format!("{storm}\nedges = 'wrap'"));
}

#[test]
#[ignore = "a long check"]
fn many_seeds_and_sizes_come_out_the_same_from_both_variants() {
    for seed in 0..60 {
        let mut random = seeded_random(1000 + seed);
        let size = [100.0, if seed % 10 == 0 { 600.0 } else { 60.0 }].map(|most| 2 + (most * random()) as u32);
        let edges = ["'wall'", "'open'", "'wrap'", "{ east.level = 5 }"][seed as usize % 4];
        let erosion = ["", "[erosion]", "[erosion]\n[moisture]"][seed as usize % 3];
        assert_variants_agree(
            seed,
            size,
            &format!("[water]\nlevel = 2\nrain = {}\nedges = {edges}\n{erosion}", 900 * (seed % 5)),
        );
    }
}
