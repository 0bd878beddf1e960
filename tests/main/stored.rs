//! What users stored with each format must go on opening. These fixtures are never edited.

use landform::{LSystem, Layer, Scene, World};

use crate::support::*;

#[test]
fn a_world_saved_in_format_1_opens_whole() {
    let scene = Scene::open("tests/fixtures/format-1.landform").unwrap();
    let mut world = World::new(gpu(), &scene).unwrap();
    assert_eq!(world.time(), 30.0);
    // 12 × 9 cells under 0.5 m of water and 30 s of 360 mm/h.
    assert_under("the fixture's water", sum(&layer(&world, Layer::Water)) / (108.0 * 0.503) - 1.0, 1e-5);
    assert!(sum(&layer(&world, Layer::Sediment)) > 0.0);
    assert_under("its soil water", sum(&layer(&world, Layer::Moisture)) / (108.0 * 0.15) - 1.0, 1e-5);
    assert!([Layer::Snow, Layer::Burn, Layer::CloudCover].into_iter().all(|kept| world.layer(kept).is_ok()));
    assert_eq!(layer(&world, Layer::Dla).iter().filter(|order| **order > 0.0).count(), 20);
    let folder = Folder::new();
    world.write_plants(folder.path("")).unwrap();
    assert_eq!(number_rows(&folder.path("plants.csv")).len(), 35);
    world.advance(10.0).unwrap();
    assert_under("its rain afterwards", sum(&layer(&world, Layer::Water)) / (108.0 * 0.504) - 1.0, 1e-5);
}

#[test]
fn a_scene_of_version_1_means_what_it_did() {
    let mut world = World::new(gpu(), &Scene::open("tests/fixtures/version-1.toml").unwrap()).unwrap();
    let heights = world.layer(Layer::Height).unwrap();
    assert_eq!(([heights.width(), heights.height()], heights.cell_size()), ([24, 16], Some([10.0; 2])));
    let before = sum(&layer(&world, Layer::Water));
    world.advance(20.0).unwrap();
    // 100 m³ from the source, 40 through the edge, and 2 mm of rain, on cells of 100 m².
    assert_under("its inflow", (sum(&layer(&world, Layer::Water)) - before) / (1.4 + 384.0 * 0.002) - 1.0, 0.01);
    assert!([Layer::Sediment, Layer::Burn, Layer::CloudCover].into_iter().all(|kept| world.layer(kept).is_ok()));
}

#[test]
fn a_grammar_of_version_1_gives_the_word_that_it_did() {
    let grammar = LSystem::open("tests/fixtures/version-1.lsys").unwrap();
    assert_eq!(grammar.word(2, 1).unwrap(), "!(0.1)F(2)[+L]F(1)[+L]A(0.5)C-C");
}
