//! What every registered system must do. These tests find the systems themselves, so a new one is checked unasked.

use super::*;
use crate::fields::{CellField, Sculpted};
use crate::scene::{registered_systems, system_tables};
use crate::system::Cadence;

/// Hilly ground under rain, with a lake and a gauge, so that every system has something to act on.
const BASE: &str = "
    terrain = { cells = [24, 20], width = 600, height_range = [0, 60], feature_size = 300 }
    water = { rain = 2, level = 12, edges = 'open', gauges = [{ name = 'g', at = [300, 250] }] }";

/// The assignment that turns a table on. It is the empty table, unless that is slow or would have nothing to do.
pub(super) fn turn_on(table: &str) -> String {
    let keys = match table {
        "water" => return "water.evaporation=1".into(),
        "planet" => "cells = [16, 8], subdivisions = 0",
        "weather" => "time_lapse = 1000",
        "clouds" => "cells = [16, 16], cover = 0.9, time_lapse = 5",
        "snow" => "depth = 0.1",
        "fire" => "too_moist = 100, ignitions = [{ at = [100, 100], radius = 300, time = 1 }]",
        "glaciers" => "resolution = 8",
        "dla" => "cells = [16, 16], particles = 30",
        "ecosystem" => "limit = 300, time_lapse = 100, species = [{ name = 'a', grammar = 'axiom: F' }]",
        _ => "",
    };
    format!("{table}={{ {keys} }}")
}

/// Each system's table, with the base scene in which it is on.
fn scenes() -> impl Iterator<Item = (&'static str, Scene)> {
    system_tables().into_iter().map(|table| {
        let mut scene = Scene::from_toml(BASE).unwrap();
        scene.set(&turn_on(table)).unwrap();
        (table, scene)
    })
}

/// The bits of every saved field and of every layer, by name.
pub(super) fn contents(world: &World) -> Vec<(String, Vec<u32>)> {
    // A brush allocates `Sculpted`, so it is left out: an undo only clears it.
    let fields = world.fields().saved().filter(|(spec, _)| spec.name != Sculpted::SPEC.name);
    let fields = fields.map(|(spec, texture)| (format!("field {}", spec.name), texture.read(world.gpu()).unwrap()));
    let layer = |name| (format!("layer {name}"), bytemuck::cast_vec(world.layer_named(name).unwrap().values));
    fields.chain(world.layer_names().into_iter().map(layer)).collect()
}

#[track_caller]
pub(super) fn assert_same(case: &str, found: &[(String, Vec<u32>)], expected: &[(String, Vec<u32>)]) {
    let names = |contents: &[(String, Vec<u32>)]| contents.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
    assert_eq!(names(found), names(expected), "{case}");
    for ((name, found), (_, expected)) in found.iter().zip(expected) {
        assert!(found == expected, "{case}: the {name} differs");
    }
}

fn saved_bytes(world: &World, path: &std::path::Path) -> Vec<u8> {
    world.save(path).unwrap();
    std::fs::read(path).unwrap()
}

/// `ash` is an example system, which is registered only in tests.
#[test]
fn the_example_is_among_the_registered_systems() {
    assert!(system_tables().contains(&"ash") && system_tables().len() > 10);
}

#[test]
fn every_system_resumes_from_a_file_as_if_it_had_never_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.landform");
    for (table, scene) in scenes() {
        let mut unbroken = World::new(&Gpu::for_tests(), &scene).unwrap();
        unbroken.step(70).unwrap();
        let saved = saved_bytes(&unbroken, &path);
        let mut resumed = World::new(&Gpu::for_tests(), &Scene::open(&path).unwrap()).unwrap();
        assert_same(&format!("[{table}] on opening"), &contents(&resumed), &contents(&unbroken));
        assert!(saved_bytes(&resumed, &path) == saved, "[{table}] saves something else once it is opened");

        unbroken.step(200).unwrap();
        resumed.step(200).unwrap();
        assert_same(&format!("[{table}] after resuming"), &contents(&resumed), &contents(&unbroken));
        assert!(saved_bytes(&resumed, &path) == saved_bytes(&unbroken, &path), "[{table}] diverges after resuming");
        assert_conserved(&resumed, table);
    }
}

#[test]
fn an_undo_takes_back_all_that_brushes_do_to_any_system() {
    for (table, scene) in scenes().filter(|(_, scene)| scene.settings.is_on_land()) {
        let mut world = World::new(&Gpu::for_tests(), &scene).unwrap();
        world.step(40).unwrap();
        let before = contents(&world);
        let mut snapshot = Snapshot::default();
        snapshot.extend(&world, Region::whole(world.grid())).unwrap();
        world.brush(Brush::Raise(9.0), [300.0, 250.0], 150.0).unwrap();
        world.brush(Brush::Pour(2.0), [200.0, 250.0], 100.0).unwrap();
        world.ignite_disc([450.0, 250.0], 1000.0).unwrap();
        assert!(contents(&world) != before);
        world.restore(&snapshot).unwrap();
        assert_same(&format!("[{table}] after an undo"), &contents(&world), &before);
        assert_conserved(&world, table);
    }
}

#[test]
fn every_system_can_be_turned_on_and_off_while_the_world_runs() {
    // A world's shape is the names of its allocated fields and of its layers.
    let shape = |world: &World| {
        (world.fields().allocated().map(|(spec, _)| spec.name).collect::<Vec<_>>(), world.layer_names())
    };
    for (table, scene) in scenes().filter(|(table, _)| !["water", "weather", "planet"].contains(table)) {
        let mut world = world(BASE);
        let off = shape(&world);
        // Some of a table's keys apply only at the start, which `set` would refuse.
        world.configure(&scene.settings).unwrap();
        assert_eq!(shape(&world), shape(&World::new(&Gpu::for_tests(), &scene).unwrap()), "[{table}] turned on");
        world.step(20).unwrap();
        world.set(&format!("{table}.enabled=false")).unwrap_or_else(|error| panic!("[{table}]: {error}"));
        assert_eq!(shape(&world), off, "[{table}] turned off");
        world.step(20).unwrap();
        assert_conserved(&world, table);
    }
}

#[test]
fn a_system_with_fields_of_its_own_takes_steps_and_shows_a_layer() {
    let base = Scene::from_toml(BASE).unwrap().settings.config_without_terrain();
    for (table, scene) in scenes() {
        let config = scene.settings.config_without_terrain();
        let world = World::new(&Gpu::for_tests(), &scene).unwrap();
        for system in world.scheduler.systems() {
            let declared = system.declare(&config);
            let mut before_and_after = system.declare(&base).fields.into_iter().zip(&declared.fields);
            if before_and_after.any(|(before, after)| after.is_needed && !before.is_needed) {
                assert!(declared.cadence != Cadence::Never, "[{table}] allocates a field that it never steps");
                assert!(!system.layers(&world.state).is_empty(), "[{table}] allocates a field and has no layer");
            }
        }
        let mut names = world.layer_names();
        names.sort_unstable();
        assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "[{table}] repeats a layer's name: {names:?}");
    }
}

#[test]
fn two_fields_of_one_name_are_the_same_field() {
    let config = Settings::default().config_without_terrain();
    let fields: Vec<_> = registered_systems().iter().flat_map(|system| system.declare(&config).fields).collect();
    for (a, b) in fields.iter().flat_map(|a| fields.iter().map(move |b| (a.spec, b.spec))) {
        assert!(
            a.name != b.name || a.type_name == b.type_name,
            "`{}` is both {} and {}",
            a.name,
            a.type_name,
            b.type_name
        );
    }
}

#[test]
fn a_preview_of_any_scene_runs_no_system() {
    let still = Scene::from_toml("[water]").unwrap().settings;
    for (table, scene) in scenes().filter(|(_, scene)| scene.settings.is_on_land()) {
        assert_eq!(
            super::super::memory::bytes_per_cell(&scene.settings.for_preview()),
            super::super::memory::bytes_per_cell(&still),
            "[{table}]"
        );
    }
}

#[test]
fn a_change_that_one_system_refuses_leaves_the_others_as_they_were() {
    let mut world = world(&format!("{BASE}\nsnow.depth = 0.2\nmoisture = {{}}"));
    world.step(20).unwrap();
    let layers =
        |world: &World| [Layer::Snow, Layer::Moisture, Layer::Water].map(|layer| world.layer(layer).unwrap().values);
    let before = layers(&world);
    let mut changed = world.scene().clone();
    // The ignition is off the map, so the fire refuses the whole change. The rain must stay at 2 mm an hour.
    for assignment in ["snow.enabled=false", "water.rain=900", "fire.ignitions=[{ at = [-50, 0] }]"] {
        changed.set(assignment).unwrap();
    }
    assert!(world.configure(&changed.settings).is_err());
    assert!(layers(&world) == before && !world.layer_names().contains(&"burn"));
    assert_eq!(world.rainfall().steady, (2e-3 / 3600.0) as f32);
    world.step(20).unwrap();
    assert_conserved(&world, "a refused change");
}
