//! Opening, saving and not losing work.

use std::path::Path;

use super::*;
use crate::raster::Raster;
use crate::terrain::Crop;

/// A window with one unsaved stroke of the Raise tool.
pub(super) fn sculpted(home: Option<&Path>) -> Harness<'static, TestWindow> {
    let mut harness = window(Scene::from_toml(LAND).unwrap(), home);
    click(&mut harness, "Raise");
    hold(&mut harness, &[MIDDLE]);
    harness
}

/// Types a path into the open file chooser, and presses Enter.
fn type_path(harness: &mut Harness<TestWindow>, path: &Path) {
    harness.event(egui::Event::Text(path.to_string_lossy().into_owned()));
    keys(harness, Modifiers::NONE, Key::Enter);
}

#[test]
fn quitting_or_opening_asks_about_unsaved_work_and_can_save_it_first() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = sculpted(None);
    let ground = layer(&harness, Layer::Height);
    let path = folder.path().join("hill.landform");
    click(&mut harness, "Reset");
    click(&mut harness, "Cancel");
    harness.state_mut().open(Path::new("desert"));
    harness.run_steps(3);
    click(&mut harness, "Cancel");
    assert!(layer(&harness, Layer::Height) == ground && ground.iter().any(|height| *height > 0.0));

    std::fs::write(&path, "older work").unwrap();
    keys(&mut harness, Modifiers::COMMAND, Key::Q);
    click(&mut harness, "Save it");
    type_path(&mut harness, &folder.path().join("hill"));
    assert!(!harness.state().quitting && std::fs::read(&path).unwrap() == b"older work");
    click(&mut harness, "Replace");
    assert!(harness.state().quitting);
    assert_eq!(layer(&window(Scene::open(&path).unwrap(), None), Layer::Height), ground);
}

#[test]
fn a_save_that_fails_leaves_the_window_open_and_unsaved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut harness = sculpted(None);
    harness.state_mut().save_as(file.path().join("world.landform"), Some(Transition::Quit));
    harness.run_steps(3);
    assert!(!harness.state().quitting && harness.state().document.is_unsaved());
    assert!(harness.query_by_label_contains("cannot write").is_some());
}

#[test]
fn an_autosave_is_offered_only_once_its_window_has_gone_without_quitting() {
    let home = tempfile::tempdir().unwrap();
    let mut first = sculpted(Some(home.path()));
    first.state_mut().preferences.autosave_seconds = 0.0;
    first.run_steps(2);
    let ground = layer(&first, Layer::Height);
    let reopen = || window(Scene::from_toml(LAND).unwrap(), Some(home.path()));
    assert!(reopen().state().document.autosave.orphans.is_empty());
    drop(first);

    let mut second = reopen();
    keys(&mut second, Modifiers::COMMAND, Key::N);
    click(&mut second, "Recover");
    assert!(layer(&second, Layer::Height) == ground && second.state().document.path.is_none());
    keys(&mut second, Modifiers::COMMAND, Key::Q);
    click(&mut second, "Discard");
    assert_eq!(std::fs::read_dir(home.path().join("autosave")).unwrap().count(), 0);
}

#[test]
fn a_lost_device_goes_back_to_the_autosave_or_else_to_the_start() {
    for autosaves in [true, false] {
        let home = tempfile::tempdir().unwrap();
        let gpu = Gpu::for_one_test();
        let mut session = Session::new(&gpu, Scene::from_toml(LAND).unwrap(), Some(home.path().into())).unwrap();
        finish_building(&mut session);
        session.preferences.autosave_seconds = if autosaves { 0.0 } else { 1e3 };
        session.world.dab(&crate::world::Dab { radius: 90.0, ground: 5.0, ..Default::default() }).unwrap();
        session.draft.camera.pitch = 33.0;
        session.document.note_change(true);
        session.update(0.1).unwrap();
        let ground = session.world.layer(Layer::Height).unwrap().values;
        session.finish_job(true);

        gpu.lose();
        let cause = session.update(0.1).unwrap_err();
        let mut session = session.into_recovery(cause).restore(&Gpu::for_tests(), Some(home.path().into())).unwrap();
        finish_building(&mut session);
        assert_eq!(session.world.layer(Layer::Height).unwrap().values == ground, autosaves);
        assert_eq!((session.draft.camera.pitch, session.document.is_unsaved()), (33.0, autosaves));
        assert!(session.notice.as_ref().unwrap().contains("the device was lost"));
    }
}

#[test]
fn a_scene_edited_outside_is_merged_in_and_saving_keeps_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let text = format!("# Mine\n{LAND}\n[water]\nrain = 5 # drizzle\n");
    std::fs::write(&path, &text).unwrap();
    let mut harness = window(Scene::open(&path).unwrap(), None);
    set(&mut harness, Role::Slider, "Evaporation", 3.0);
    let mut edit = |text: String| {
        std::fs::write(&path, text).unwrap();
        assert!(harness.state_mut().reload_changed_files());
        harness.run_steps(3);
        let water = harness.state().world.settings().water().unwrap();
        (water.rain.scale, water.evaporation, harness.state().world.grid().size[0], harness.state().problem.is_some())
    };
    // Each result is the rain, the evaporation, the grid's columns, and whether an error is shown.
    assert_eq!(edit(text.replace("= 5", "= 50")), (50.0, 3.0, 32, false));
    assert_eq!(edit(text.replace("= 5", "= oops")), (50.0, 3.0, 32, true));
    let last = text.replace("32, 32", "8, 8");
    assert_eq!(edit(last.clone()), (5.0, 3.0, 8, false));

    harness.state_mut().save_scene(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{last}evaporation = 3.0\n"));
    assert!(!harness.state_mut().reload_changed_files());
}

#[test]
fn a_texture_is_read_again_into_the_running_world_and_a_damaged_one_keeps_the_last_look() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, texture) = (folder.path().join("scene.toml"), folder.path().join("a.png"));
    // Each file has another length, so that it counts as changed however coarse the clock is.
    let grey = |code: u8, width: u32| crate::raster::Codes::Grey(&vec![code; width as usize]).png([width, 1]).unwrap();
    std::fs::write(&texture, grey(0, 1)).unwrap();
    std::fs::write(&scene, format!("{LAND}\nsurface.types = [{{ name = 'a', texture.color = 'a.png' }}]")).unwrap();
    let mut harness = window(Scene::open(&scene).unwrap(), None);
    harness.state_mut().reload_changed_files();
    let world = harness.state().world.revision().world;
    let mut edit = |bytes: &[u8]| {
        std::fs::write(&texture, bytes).unwrap();
        assert!(harness.state_mut().reload_changed_files());
        harness.run_steps(3);
        let session = harness.state();
        assert_eq!(session.world.revision().world, world, "the world is not built again");
        (session.world.artwork().mean_colors[0].unwrap().x > 0.5, session.problem.is_some())
    };
    // Each result is whether the ground is white, and whether an error is shown.
    assert_eq!(edit(&grey(255, 200)), (true, false));
    assert_eq!(edit(&grey(0, 1)[..40]), (true, true));
    assert_eq!(edit(&grey(0, 1)), (false, false));
}

#[test]
fn a_heightmap_is_imported_as_a_field_or_cropped_as_the_terrain_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Ramp.TIF");
    Raster::new([40, 20], (0..800).map(|index| (index % 40) as f32).collect()).save(&path).unwrap();
    let mut harness = interface("");
    keys(&mut harness, Modifiers::COMMAND, Key::O);
    type_path(&mut harness, &path);
    harness.get_by_role_and_label(Role::ComboBox, "Use it as").click();
    harness.run_steps(3);
    click(&mut harness, "Water: rain");
    click(&mut harness, "Import");
    assert!(harness.state().world.settings().water().unwrap().rain.file.is_some());

    harness.state_mut().open(&path);
    harness.run_steps(3);
    let preview = harness.get_all_by_role(Role::Image).next().unwrap().rect();
    hold(&mut harness, &[preview.center() + egui::vec2(1.0, 1.0), preview.max]);
    click(&mut harness, "Import");
    click(&mut harness, "Discard");
    assert_eq!(harness.state().draft.terrain.crop, Some(Crop { corner: [20, 10], size: [20, 10] }));
    assert!((harness.state().world.terrain().heights.at(0, 0), harness.state().world.grid().size) == (20.0, [20, 10]));

    click(&mut harness, "Export…");
    click(&mut harness, "Unity");
    click(&mut harness, "With the plants and the debris");
    click(&mut harness, "Export");
    // Unity's smallest heightmap has 33 × 33 samples, of two bytes each.
    assert_eq!(std::fs::read(folder.path().join("Ramp-unity/height.raw")).unwrap().len(), 2 * 33 * 33);

    for label in ["Export…", "GIS", "Build at this size", "Export"] {
        click(&mut harness, label);
    }
    harness.state_mut().finish_tiled_build(true);
    let built = crate::Raster::open(folder.path().join("Ramp-gis/height.tif")).unwrap();
    assert!(folder.path().join("Ramp-gis/build").is_dir() && (built.at(0, 0) - 20.0).abs() < 0.01);
}

#[test]
fn a_world_can_be_saved_during_a_tiled_build_and_the_build_can_be_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = interface("");
    let endless = crate::Export::new(crate::Engine::Unity).size(33).tiles(64, 64);
    harness.state_mut().build_tiles(endless, folder.path().join("tiles"));
    harness.state_mut().save_as(folder.path().join("a.landform"), None);
    harness.run_steps(2);
    assert!(folder.path().join("a.landform").exists() && harness.state().tiled_build.is_some());

    click(&mut harness, "Stop building");
    harness.state_mut().finish_tiled_build(true);
    assert!(harness.state().notice.as_ref().unwrap().contains("stopped") && harness.state().problem.is_none());
    assert!(!folder.path().join("tiles/manifest.json").exists());
}

#[test]
fn the_export_dialog_keeps_its_choices_and_enter_in_a_number_only_ends_its_editing() {
    let mut harness = interface("");
    click(&mut harness, "Export…");
    harness.get_all_by_role(Role::SpinButton).last().unwrap().focus();
    harness.run_steps(3);
    keys(&mut harness, Modifiers::NONE, Key::Enter);
    assert!(harness.state().dialog.is_some());

    for label in ["Unity", "Cancel", "Export…"] {
        click(&mut harness, label);
    }
    assert!(harness.query_by_label_contains("Each tile has 33 × 33 samples").is_some());
}

#[test]
fn sculpted_ground_can_become_the_start_and_be_saved_with_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = sculpted(None);
    let ground = layer(&harness, Layer::Height);
    harness.state_mut().start_from_here(None).unwrap();
    harness.run_steps(2);
    harness.state_mut().save_scene(&folder.path().join("a.toml")).unwrap();
    let moved = tempfile::tempdir().unwrap();
    std::fs::rename(folder.path(), moved.path().join("elsewhere")).unwrap();
    assert_eq!(
        layer(&window(Scene::open(moved.path().join("elsewhere/a.toml")).unwrap(), None), Layer::Height),
        ground
    );
}

#[test]
fn a_preset_can_be_picked_from_the_start_page_while_the_first_world_forms() {
    let mut session = Session::new(&Gpu::for_tests(), Scene::open("alpine").unwrap(), None).unwrap();
    while session.is_blank {
        session.update(0.1).unwrap();
    }
    session.open(Path::new("planet"));
    assert!(session.dialog.is_none());
    finish_building(&mut session);
    assert!(session.draft.planet.is_some() && session.world.planet().is_some() && !session.document.is_unsaved());
}
