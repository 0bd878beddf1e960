use std::ops::ControlFlow;

use super::*;
use crate::{Layer, Scene, World};

fn heights(scene: &Scene, cache: &StackCache) -> Vec<f32> {
    let world = World::observed(&Gpu::for_tests(), scene, cache, &mut |_| ControlFlow::Continue(())).unwrap();
    world.layer(Layer::Height).unwrap().values
}

#[test]
fn an_edit_reruns_only_its_own_entry_and_those_after_it_and_gives_what_a_fresh_build_does() {
    let entry = |index| format!("[[stack]]\nkind = 'crater'\nat = [{}, 150]\nradius = 60\n", 15 * index);
    let mut scene =
        Scene::from_toml(&format!("terrain.cells = [32, 32]\n{}", (0..20).map(entry).collect::<String>())).unwrap();
    let cache = StackCache::default();
    heights(&scene, &cache);
    for (edit, reruns) in [
        ("stack.19.height=9", 1),
        ("stack.14.seed=2", 6),
        ("stack.14.seed=0", 0),
        ("stack.19.enabled=false", 0),
        ("water.rain=5", 0),
        ("terrain.hurst=0.5", 20),
    ] {
        let before = cache.evaluations();
        scene.set(edit).unwrap();
        assert!(heights(&scene, &cache) == heights(&scene, &StackCache::none()), "{edit}");
        assert_eq!(cache.evaluations() - before, reruns, "{edit}");
    }
}

#[test]
fn a_file_with_new_contents_is_not_taken_from_the_cache() {
    let mut scene =
        Scene::from_toml("terrain.cells = [8, 8]\nstack = [{ kind = 'stamp', file = 'stamp.tif' }]").unwrap();
    let cache = StackCache::default();
    let [first, second] = [10.0, 20.0].map(|peak| {
        let bytes = Raster::new([2, 2], vec![0.0, 0.0, 0.0, peak]).to_bytes().unwrap();
        scene.assets.contents.insert("stamp.tif".into(), bytes.into());
        heights(&scene, &cache)[63]
    });
    assert!(second > first + 9.0, "{first} and {second}");
}

#[test]
fn every_kind_as_the_window_adds_it_builds_on_odd_grids_and_is_written_back_as_it_was() {
    for size in [[2, 2], [37, 5], [24, 31]] {
        let mut scene = Scene::from_toml(&format!("terrain.cells = {size:?}")).unwrap();
        let grid = World::grid_of(&Gpu::for_tests(), &scene).unwrap();
        for kind in 0..KINDS.len() {
            let entry = scene.settings.stack.push_mut(StackEntry::new(kind));
            entry.suggest(&grid, [10.0, 10.0]);
            (entry.common.name, entry.common.protect) = (format!("entry{kind}"), kind % 5 == 0);
            entry.set_number("years", 200.0);
        }
        let text = crate::settings::to_toml(&mut scene.settings.clone());
        assert_eq!(Scene::from_toml(&text).unwrap().settings, scene.settings);
        assert!(heights(&scene, &StackCache::none()).iter().all(|height| height.is_finite()), "{size:?}");
    }
}

#[test]
fn edits_of_the_list_are_saved_into_the_scenes_own_text() {
    let text = "# mine\n[[stack]]\nkind = 'pad' # the camp\nradius = 9\n\n[[stack]]\nkind = 'road'\npath = [[0, 0], [5, 5]]\n\n[sky]\n";
    let folder = tempfile::tempdir().unwrap();
    let edits: [fn(&mut Vec<StackEntry>); 6] = [
        |stack| stack.swap(0, 1),
        |stack| stack.insert(1, StackEntry::new(0)),
        |stack| stack.push(StackEntry::new(KINDS.len() - 1)),
        |stack| drop(stack.remove(0)),
        |stack| stack[1].insert_point(1, [2.0, 3.0]),
        Vec::clear,
    ];
    for (edit, written) in edits.into_iter().flat_map(|edit| [(edit, text), (edit, "# mine\n[sky]\n")]) {
        let mut scene = Scene::from_toml(text).unwrap();
        edit(&mut scene.settings.stack);
        let saved = scene.save_toml(&folder.path().join("scene.toml"), written).unwrap();
        assert_eq!(Scene::from_toml(&saved).unwrap().settings, scene.settings, "{saved}");
        assert!(saved.contains("# mine") || scene.settings.stack.len() < 2, "{saved}");
    }
}
