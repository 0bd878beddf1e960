//! What the window's thread asks of the GPU. It must never wait or compile, and a dab must not cost more on a larger map.

use std::time::Duration;

use super::brushes::{session, stroke};
use super::*;
use crate::app::actions::Action;
use crate::app::model::{AdaptiveQuality, Tool};
use crate::gpu::Counters;
use crate::scene::Quality;

#[test]
fn a_small_dab_and_its_undo_cost_the_same_on_any_grid() {
    assert_edits_cost_the_same([160, 320]);
}

#[test]
#[ignore = "builds a large world"]
fn a_small_dab_and_its_undo_cost_the_same_on_a_large_grid() {
    assert_edits_cost_the_same([512, 2048]);
}

fn assert_edits_cost_the_same(sides: [u32; 2]) {
    let [small, large] = sides.map(|side| {
        let mut session = session(&format!("terrain = {{ generator = 'flat', cells = [{side}, {side}] }}\n[water]"));
        let mut edit = || {
            for tool in [Tool::Raise, Tool::Channel, Tool::Pour] {
                stroke(&mut session, tool, &[[1000.0, 900.0], [1040.0, 930.0]]);
            }
            session.undo().unwrap();
            session.redo().unwrap();
        };
        edit();
        Counters::during(edit)
    });
    println!("six dabs, an undo and a redo on {sides:?} cells a side: {large:?}");
    assert_eq!(small, large);
    assert!(small.waits == 0 && (1..4 << 20).contains(&small.bytes_moved), "{small:?}");
}

#[test]
fn the_window_never_waits_or_compiles_while_it_plays_sculpts_undoes_and_autosaves() {
    let home = tempfile::tempdir().unwrap();
    let systems =
        "water = { rain = 50, gauges = [{ name = 'a', at = [99, 99] }] }\n[erosion]\n[snow]\n[moisture]\n[fire]";
    let storm = "weather.lightning = 3600";
    let life = "clouds.cells = [16, 16]\necosystem = { years = 1, species = ['grass'], limit = 500 }";
    let scene = Scene::from_toml(&format!("{LAND}\n{life}\n{storm}\n{systems}")).unwrap();
    let mut harness = window_on(Gpu::for_one_test(), scene, Some(home.path()));
    harness.state_mut().preferences.autosave_seconds = 0.0;
    let counters = Counters::during(|| {
        harness.state_mut().playing = true;
        for tool in ["Raise", "Dam"] {
            click(&mut harness, tool);
            hold(&mut harness, &[MIDDLE, MIDDLE + egui::vec2(40.0, 0.0)]);
        }
        keys(&mut harness, Modifiers::COMMAND, Key::Z);
        harness.state_mut().playing = false;
        keys(&mut harness, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    });
    let session = harness.state();
    assert!(session.world.steps() > 20 && session.history.counts() == [2, 0] && session.problem.is_none());
    assert!(session.document.autosave.written().is_some());
    assert!(!session.world.lightning_strikes(0.0, session.world.time()).is_empty());
    assert_eq!((counters.waits, counters.compiles), (0, 0));
}

#[test]
#[ignore = "compiles every quality's shaders"]
fn the_window_never_waits_or_compiles_as_its_quality_adapts() {
    let mut harness = window_on(Gpu::for_one_test(), Scene::from_toml(LAND).unwrap(), None);
    let session = &mut harness.state_mut().session;
    session.adaptive_quality = Some(AdaptiveQuality::new(true));
    let stormy = format!("{LAND}\nweather.lightning = 3600\n[surface]\n[vegetation]\n[water]");
    session.build(Scene::from_toml(&stormy).unwrap(), true);
    finish_building(session);
    session.playing = true;
    let mut drawn = Vec::new();
    let counters = Counters::during(|| {
        for (hour, distance) in [(12.0, 200.0), (0.0, 200.0), (12.0, 3.0), (12.0, 2000.0)] {
            let session = &mut harness.state_mut().session;
            session.draft.sky.get_or_insert_default().hour = hour;
            session.draft.camera.distance = Some(distance);
            harness.run_steps(3);
            let session = &mut harness.state_mut().session;
            drawn.extend(session.adaptive_quality.as_ref().map(AdaptiveQuality::quality));
            (0..15).for_each(|_| session.time_moving_frame(0.2));
        }
    });
    assert!(
        [Quality::High, Quality::Medium, Quality::Draft].iter().all(|quality| drawn.contains(quality)),
        "{drawn:?}"
    );
    assert_eq!((counters.waits, counters.compiles), (0, 0));
}

/// Runs frames until no task or build is left, and a few more.
pub(super) fn settle(harness: &mut Harness<TestWindow>) {
    let mut idle_frames = 0;
    while idle_frames < 3 {
        harness.step();
        idle_frames = if harness.state().is_busy() || !harness.state().is_live() { 0 } else { idle_frames + 1 };
    }
}

/// Makes each change in a playing window whose frames never wait for a task.
fn assert_no_stall_in_changes(changes: &[&str]) {
    let scene = Scene::from_toml(&format!("{LAND}\nwater.rain = 50")).unwrap();
    let mut harness = window_on(Gpu::for_one_test(), scene, None);
    harness.state_mut().patience = Duration::ZERO;
    harness.state_mut().playing = true;
    for change in changes {
        let mut scene = harness.state().draft_scene();
        scene.set(change).unwrap();
        let counters = Counters::during(|| {
            harness.state_mut().draft = scene.settings.clone();
            settle(&mut harness);
        });
        assert!(*harness.state().world.settings() == scene.settings, "{change}: {:?}", harness.state().problem);
        assert_eq!((counters.waits, counters.compiles), (0, 0), "{change}");
    }
}

#[test]
fn the_window_never_waits_or_compiles_for_a_change_of_settings() {
    assert_no_stall_in_changes(&[
        "erosion.hardness=0.5",
        "snow={}",
        "water.gauges=[{ name = 'a', at = [99, 99] }]",
        "picture.overlay='slope'",
        "dla={ cells = [32, 32], particles = 100 }",
    ]);
}

#[test]
#[ignore = "compiles many variants of the ground's shader"]
fn the_window_never_waits_or_compiles_as_each_system_and_look_is_switched_on() {
    assert_no_stall_in_changes(&[
        "surface={}",
        "vegetation={}",
        "surface.climate='desert'",
        "sky.hour=0",
        "erosion.rule='stream-power'",
        "water.edges='open'",
        "moisture={}",
        "clouds.cells=[16, 16]",
        "fire={}",
        "weather.lightning=3600",
        "ecosystem={ years = 1, species = ['grass'], limit = 500 }",
        "picture.contours=true",
        "picture.quality='medium'",
        "camera.map=true",
    ]);
}

#[test]
fn the_window_never_waits_to_step_paint_start_from_here_or_undo_that() {
    let mut harness = interface("[water]");
    harness.state_mut().patience = Duration::ZERO;
    let first_world = harness.state().world.revision().world;
    let counters = Counters::during(|| {
        Action::StepOnce.apply(harness.state_mut()).unwrap();
        settle(&mut harness);
        harness.state_mut().brush.field = "water.rain".into();
        click(&mut harness, "Paint");
        settle(&mut harness);
        hold(&mut harness, &[MIDDLE]);
        settle(&mut harness);
        for (action, steps) in [(Action::StartFromHere, 0), (Action::Undo, 1)] {
            action.apply(harness.state_mut()).unwrap();
            settle(&mut harness);
            assert_eq!(harness.state().world.steps(), steps);
        }
    });
    let world = &harness.state().world;
    assert!(world.revision().world != first_world && world.settings().water().unwrap().rain.file.is_some());
    assert_eq!((counters.waits, counters.compiles), (0, 0));
}

#[test]
fn frames_go_on_while_a_task_has_the_world_and_their_actions_are_kept() {
    let mut harness = interface("[water]");
    harness.state_mut().patience = Duration::ZERO;
    let (release, released) = std::sync::mpsc::channel::<()>();
    harness.state_mut().run_task(move |_| released.recv(), |_, _| Ok(())).unwrap();
    click(&mut harness, "Raise");
    click(&mut harness, "Step");
    click(&mut harness, "Step");
    assert!(harness.state().is_busy() && harness.state().brush.tool == Tool::Raise);
    assert_eq!(harness.state().world.steps(), 0);
    drop(release);
    settle(&mut harness);
    assert_eq!(harness.state().world.steps(), 2);
}

#[test]
fn a_click_during_a_task_lands_under_the_pointer() {
    let mut harness = interface("");
    click(&mut harness, "Spring");
    hold(&mut harness, &[MIDDLE]);
    harness.state_mut().patience = Duration::ZERO;
    let (release, released) = std::sync::mpsc::channel::<()>();
    harness.state_mut().run_task(move |_| released.recv(), |_, _| Ok(())).unwrap();
    hold(&mut harness, &[MIDDLE + egui::vec2(80.0, 0.0)]);
    drop(release);
    settle(&mut harness);
    let sources = &harness.state().draft.water.as_ref().unwrap().sources;
    assert!(sources.len() == 2 && sources[1].at[0] > sources[0].at[0]);
}

/// Direct3D 12 cannot open a new device while anything holds the lost one.
#[test]
fn a_recovery_holds_nothing_of_its_device() {
    let gpu = Gpu::for_one_test();
    let TestWindow { session, views } = window_on(gpu.clone(), Scene::from_toml(LAND).unwrap(), None).into_state();
    drop(views);
    let _recovery = session.into_recovery(Error::new("lost"));
    assert_eq!(gpu.handles(), 1);
}
