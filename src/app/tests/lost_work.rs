//! Ways in which the window could lose work without a word.

use super::files::sculpted;
use super::*;
use crate::carve::CarveSettings;
use crate::raster::Raster;
use crate::settings::Field;

fn restart(harness: &mut Harness<TestWindow>, carve: Option<CarveSettings>) {
    harness.state_mut().start_from_here(carve).unwrap();
    finish_building(harness.state_mut());
}

#[test]
fn an_exit_with_no_question_autosaves_even_a_stroke_in_progress() {
    let home = tempfile::tempdir().unwrap();
    let mut harness = window(Scene::from_toml(LAND).unwrap(), Some(home.path()));
    assert_eq!(harness.state_mut().autosave_before_exit().unwrap(), None);
    click(&mut harness, "Raise");
    harness.hover_at(MIDDLE);
    harness.run_steps(3);
    press(&harness, MIDDLE, true);
    harness.run_steps(4);
    let ground = layer(&harness, Layer::Height);
    let path = harness.state_mut().autosave_before_exit().unwrap().unwrap();
    assert!(ground.iter().any(|height| *height > 0.0));
    assert_eq!(layer(&window(Scene::open(path).unwrap(), None), Layer::Height), ground);

    // Work that the user has chosen to discard is not kept.
    harness.state_mut().proceed(Transition::Quit);
    assert_eq!(harness.state_mut().autosave_before_exit().unwrap(), None);
}

#[test]
fn a_painted_erodibility_outlives_a_new_start_and_steers_the_carve() {
    let mut harness = window(Scene::from_toml("terrain = { generator = 'ridged', cells = [32, 32] }").unwrap(), None);
    let session = harness.state_mut();
    let east_only = Raster::new([32, 32], (0..32 * 32).map(|index| if index % 32 < 16 { 0.0 } else { 1e-3 }).collect());
    let painted = Field::raster(session.world.assets_mut().hold("painted", &east_only).unwrap(), 1.0);
    session.draft.carve = Some(CarveSettings { enabled: false, erodibility: painted.clone(), ..Default::default() });
    let before = layer(&harness, Layer::Height);
    restart(&mut harness, None);
    assert_eq!(layer(&harness, Layer::Height), before);

    restart(&mut harness, Some(CarveSettings::weathering()));
    assert_eq!(harness.state().draft.carve().unwrap().erodibility, painted);
    let after = layer(&harness, Layer::Height);
    let wear = |first: usize| {
        (0..32 * 32)
            .filter(|index| (first..first + 12).contains(&(index % 32)))
            .map(|index| before[index] - after[index])
            .sum::<f32>()
    };
    assert!(wear(20) > 3.0 * wear(0).abs(), "{} against {}", wear(20), wear(0));
}

#[test]
fn undo_after_a_carve_brings_back_the_ground_and_the_strokes_before_it() {
    let mut harness = sculpted(None);
    let (hill, settings) = (layer(&harness, Layer::Height), harness.state().draft.clone());
    harness.state_mut().start_from_here(Some(CarveSettings::weathering())).unwrap();
    harness.state_mut().cancel();
    assert!(harness.state().draft == settings && layer(&harness, Layer::Height) == hill);

    restart(&mut harness, Some(CarveSettings::weathering()));
    let carved = layer(&harness, Layer::Height);
    assert!(carved != hill && harness.state().document.is_unsaved());
    keys(&mut harness, Modifiers::COMMAND, Key::Z);
    assert!(
        layer(&harness, Layer::Height) == hill && harness.state().draft == settings && !harness.state().needs_reset
    );
    keys(&mut harness, Modifiers::COMMAND, Key::Z);
    assert_eq!(total(&harness, Layer::Height), 0.0);
    for expected in [hill, carved] {
        harness.state_mut().redo().unwrap();
        assert_eq!(layer(&harness, Layer::Height), expected);
    }
    assert!(harness.state().draft.carve().is_some() && !harness.state().needs_reset);
}

#[test]
fn a_saved_world_opens_paused_and_saving_its_scene_mentions_the_sculpting() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hill.landform");
    sculpted(None).state().world.save(&path).unwrap();
    let mut session = Session::new(&Gpu::for_tests(), Scene::open(&path).unwrap(), None).unwrap();
    finish_building(&mut session);
    assert!(!session.is_playing());
    session.save_scene(&folder.path().join("hill.toml")).unwrap();
    assert!(session.notice.as_ref().unwrap().contains("holds no sculpting"));
}

#[test]
fn the_panel_sets_how_a_series_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q.csv");
    std::fs::write(&path, "0,1").unwrap();
    let mut harness = interface(&format!("water.edges.west.flow = {:?}", path.to_string_lossy()));
    click(&mut harness, "Edges");
    click(&mut harness, "How to read the file");
    assert!(harness.query_all_by_label("Time unit").next().is_some());
}
