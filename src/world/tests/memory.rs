//! What a cell costs, by the allocator's own count. Metal keeps none.
#![cfg(not(target_vendor = "apple"))]

use super::*;

/// The bytes that each further cell takes, once the world has run and been sculpted or not.
fn measured(gpu: &Gpu, tables: &str, sizes: [[u32; 2]; 2], is_used: bool) -> (f64, Settings) {
    let mut settings = Settings::default();
    let [small, large] = sizes.map(|size| {
        let mut scene = Scene::from_toml(&format!("terrain = {{ cells = {size:?}, width = 2000 }}\n{tables}")).unwrap();
        let painted = scene.assets.hold("mask", &crate::Raster::new([2; 2], vec![0.1; 4])).unwrap();
        if is_used {
            scene.set(&format!("surface.mask1={}", painted.0)).unwrap();
        }
        let (mut world, mut renderer) = (World::new(gpu, &scene).unwrap(), Renderer::new(gpu));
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

const LIVING: &str = "water.rain = 5\nerosion = {}\nsnow = {}\nmoisture = {}\nfire = {}\n";

#[test]
fn a_cell_takes_what_is_reckoned_for_it() {
    let gpu = Gpu::for_one_test();
    for (tables, most) in [("[water]", 96.0), ("[water]\n[erosion]", 96.0), (LIVING, 200.0)] {
        let (bytes, settings) = measured(&gpu, tables, [[398, 398], [398, 798]], false);
        let reckoned = room::bytes_a_cell(&settings) as f64;
        assert!(bytes <= most && (bytes / reckoned - 1.0).abs() < 0.05, "{tables}: {bytes}, against {reckoned}");
    }
}

#[test]
#[ignore = "builds two large worlds"]
fn with_everything_on_and_drawn_a_cell_takes_under_200_bytes() {
    let rest =
        "carve.years = 1000\nclouds = {}\ndla.cells = [32, 32]\nsurface = {}\nsky = {}\npicture.quality = 'draft'
        ecosystem = { limit = 1000, species = ['hazel'] }";
    let (bytes, _) = measured(&Gpu::for_one_test(), &format!("{LIVING}{rest}"), [[1024; 2], [1448; 2]], true);
    println!("everything on, sculpted, masked and drawn: {bytes:.1} bytes a cell");
    assert!(bytes <= 200.0);
}
