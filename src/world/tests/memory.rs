//! What a cell costs, by the allocator's own count. Metal keeps none.
#![cfg(not(target_vendor = "apple"))]

use super::*;
use crate::gpu::Commands;
use crate::scene::system_tables;
use crate::world::memory::bytes_per_cell;

/// Returns the GPU bytes that each further cell takes, from worlds of two `sizes`, and the larger world's settings. If
/// `is_used`, each world also has a painted mask, and is sculpted and drawn.
fn measured(gpu: &Gpu, tables: &str, sizes: [[u32; 2]; 2], is_used: bool) -> (f64, Settings) {
    let mut settings = Settings::default();
    let [small, large] = sizes.map(|size| {
        let mut scene = Scene::from_toml(&format!("terrain = {{ cells = {size:?}, width = 2000 }}\n{tables}")).unwrap();
        let painted = scene.assets.hold("mask", &crate::Raster::new([2; 2], vec![0.1; 4])).unwrap();
        if is_used {
            scene.set(&format!("surface.mask1={}", painted.0)).unwrap();
        }
        let mut world = World::new(gpu, &scene).unwrap();
        let mut renderer = Renderer::new(gpu);
        world.evolve(f64::from(scene.settings.has_geology())).unwrap();
        world.step(16).unwrap();
        if is_used {
            world.dab(&Dab { radius: 100.0, ground: 1.0, ..Dab::default() }).unwrap();
            renderer.render(&world, 8, 8).unwrap();
        }
        settings = scene.settings;
        // Bind groups hold what they bind until the next submission.
        Commands::new(gpu).submit().unwrap();
        gpu.bytes_in_use().unwrap() as f64
    });
    let [few, many] = sizes.map(|size| crate::raster::cell_count(size) as f64);
    ((large - small) / (many - few), settings)
}

const LAND_SYSTEMS: &str = "water.rain = 5\nerosion = {}\nsnow = {}\nmoisture = {}\nfire = {}\n";

#[test]
fn a_cell_takes_what_is_budgeted_for_it() {
    let gpu = Gpu::for_one_test();
    for (tables, most) in [("[water]", 96.0), ("[water]\n[erosion]", 96.0), (LAND_SYSTEMS, 200.0)] {
        let (bytes, settings) = measured(&gpu, tables, [[398, 398], [398, 798]], false);
        let budgeted = bytes_per_cell(&settings) as f64;
        assert!(bytes <= most && (bytes / budgeted - 1.0).abs() < 0.05, "{tables}: {bytes}, against {budgeted}");
    }
}

/// A system that allocates a texture of the map's size and does not declare it fails here.
#[test]
fn every_system_takes_the_memory_that_it_declares() {
    let gpu = Gpu::for_one_test();
    let measure = |tables: &str| {
        let (bytes, settings) = measured(&gpu, tables, [[254, 254], [254, 510]], false);
        (bytes, bytes_per_cell(&settings) as f64)
    };
    let (base_bytes, base_declared) = measure("water.rain = 1");
    for table in system_tables().into_iter().filter(|table| !["water", "planet"].contains(table)) {
        let (bytes, declared) = measure(&format!("water.rain = 1\n{}", systems::turn_on(table)));
        let excess = (bytes - base_bytes) - (declared - base_declared);
        assert!(excess.abs() < 2.0, "[{table}] takes {excess:.1} bytes a cell more than it declares");
    }
}

#[test]
#[ignore = "builds two large worlds"]
fn with_everything_on_and_drawn_a_cell_takes_under_200_bytes() {
    let rest =
        "carve.years = 1000\nclouds = {}\ndla.cells = [32, 32]\nsurface = {}\nsky = {}\npicture.quality = 'draft'
        ecosystem = { limit = 1000, species = ['hazel'] }";
    let (bytes, _) = measured(&Gpu::for_one_test(), &format!("{LAND_SYSTEMS}{rest}"), [[1024; 2], [1448; 2]], true);
    println!("everything on, sculpted, masked and drawn: {bytes:.1} bytes a cell");
    assert!(bytes <= 200.0);
}
