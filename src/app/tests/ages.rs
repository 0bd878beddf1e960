//! The time control, the timeline, and the views of what erosion is doing.

use std::time::Duration;

use super::brushes::{session, stroke};
use super::*;
use crate::app::actions::Action;
use crate::app::model::{Position, TimeScale, Tool};
use crate::gpu::Counters;

/// Each frame of a test's session takes two steps.
const RISING: &str = "terrain = { cells = [32, 32], width = 3200, height_range = [0, 20] }
    water = { rain = 20, edges = 'open' }\nevolution = { time_step = 1000, pace = 2e4 }";

/// Plays for ten frames and pauses. Returns the heights.
fn play(session: &mut Session) -> Vec<f32> {
    for is_playing in [true; 10].into_iter().chain([false]) {
        session.playing = is_playing;
        session.update(0.1).unwrap();
        session.world.finish_steps().unwrap();
    }
    assert_eq!(session.problem, None);
    heights(session)
}

fn heights(session: &Session) -> Vec<f32> {
    session.world.layer(Layer::Height).unwrap().values
}

fn scrub(session: &mut Session, branch: usize, keyframe: usize) -> Vec<f32> {
    session.scrub_to(Position { branch, keyframe });
    session.update(0.1).unwrap();
    heights(session)
}

#[test]
fn the_timeline_goes_back_and_keeps_both_branches() {
    let mut session = session(RISING);
    let start = heights(&session);
    let first = play(&mut session);
    assert!(session.world.years() > 1e4 && session.world.time() == 0.0);
    assert!(scrub(&mut session, 0, 0) == start && session.world.years() == 0.0);
    session.draft.evolution.as_mut().unwrap().erodibility.scale = 1e-3;
    let second = play(&mut session);
    assert!(second.iter().sum::<f32>() < 0.8 * first.iter().sum::<f32>() && !session.needs_reset);
    assert_eq!(session.timeline.branch_count(), 2);
    for (branch, expected) in [(0, first), (1, second)] {
        let last = session.timeline.years(branch).len() - 1;
        assert!(scrub(&mut session, branch, last) == expected);
    }
    let ground = session.world.mass_balance().unwrap().ground;
    assert!(((ground.start + ground.added - ground.removed) / ground.end - 1.0).abs() < 1e-5);
}

#[test]
fn going_back_keeps_the_present_hardness() {
    let mut session = session(&format!("{RISING}\n[erosion]"));
    play(&mut session);
    session.draft.erosion.as_mut().unwrap().hardness.scale = 1.0;
    scrub(&mut session, 0, 0);
    let ground = session.world.fields().read::<crate::fields::Ground>().unwrap();
    assert!(session.world.years() == 0.0 && ground.iter().all(|cell| cell.hardness == 1.0));
}

#[test]
fn a_full_timeline_never_drops_the_keyframe_that_is_gone_back_to() {
    let mut session = session(RISING);
    (0..3).for_each(|_| drop(play(&mut session)));
    let wanted = session.timeline.years(0)[1];
    session.preferences.undo_mib = 0;
    session.world.evolve(1000.0).unwrap();
    session.world.play_years(1000.0, 1).unwrap();
    let last = session.world.years();
    scrub(&mut session, 0, 1);
    assert_eq!((session.timeline.years(0), session.timeline.position.keyframe), (vec![0.0, wanted, last], 1));
}

#[test]
fn painted_uplift_and_a_drawn_fault_raise_the_land_with_no_reset() {
    for tool in [Tool::Paint, Tool::Fault] {
        let mut session = session(&RISING.replace("time_step", "uplift = 0, time_step"));
        let world = session.world.revision().world;
        (session.brush.field, session.brush.value, session.brush.radius) = ("evolution.uplift".into(), 5.0, 400.0);
        stroke(&mut session, tool, &[[800.0, 1600.0], [1600.0, 1600.0], [2400.0, 1600.0]]);
        play(&mut session);
        let uplift = session.world.layer_named("uplift").unwrap();
        assert!(uplift.at(16, 15) > 5.0 && uplift.at(2, 2) == 0.0, "{tool:?}: {}", uplift.at(16, 15));
        assert_eq!(session.world.revision().world, world);
    }
}

#[test]
fn painting_uplift_keeps_what_follow_did_and_overrides_it_under_the_brush() {
    let land = "terrain = { generator = 'slope', cells = [32, 32], width = 3200, heading = 90 }";
    let mut session = session(&format!("{land}\nevolution = {{ follow = 1, erodibility = 0, time_step = 1000 }}"));
    (session.brush.radius, session.brush.strength) = (400.0, 1.0);
    stroke(&mut session, Tool::Paint, &[[150.0, 1650.0]; 5]);
    session.world.evolve(1000.0).unwrap();
    let uplift = session.world.layer_named("uplift").unwrap();
    assert!(uplift.at(1, 16) > 4.0 && (uplift.at(10, 2) - 10.0 / 31.0).abs() < 0.02, "{}", uplift.at(10, 2));
}

#[test]
fn undoing_a_stroke_after_ages_brings_back_the_land_and_the_camera_s_ground() {
    let mut session = session(RISING);
    let start = heights(&session);
    stroke(&mut session, Tool::Raise, &[[1600.0, 1600.0]]);
    let evolved = play(&mut session);
    assert!(session.world.terrain().heights.values == evolved);
    session.undo().unwrap();
    session.update(0.1).unwrap();
    assert!(heights(&session) == start && session.world.terrain().heights.values == start);
    session.redo().unwrap();
    session.update(0.1).unwrap();
    assert!(heights(&session) == evolved && session.world.terrain().heights.values == evolved);
}

#[test]
fn seasons_speed_the_weather_up_and_minutes_put_it_back() {
    let mut harness = interface("[water]");
    click(&mut harness, "Seasons");
    assert!(harness.state().world.settings().weather.time_lapse > 1e4 && harness.state().draft.snow.is_some());
    click(&mut harness, "Minutes");
    assert_eq!(harness.state().world.settings().weather.time_lapse, 1.0);
    harness.state_mut().undo().unwrap();
    assert_eq!(harness.state().time_scale(), TimeScale::Seasons);
}

#[test]
fn ages_and_its_views_never_stall_the_window() {
    let scene = Scene::from_toml(&format!("{RISING}\ncamera.pitch = 80")).unwrap();
    let mut harness = window_on(Gpu::for_one_test(), scene, None);
    harness.state_mut().patience = Duration::ZERO;
    let counters = Counters::during(|| {
        let wander =
            [Action::ScrubTo(Position::default()), Action::TogglePlay, Action::SetTimeScale(TimeScale::Minutes)];
        let watch = [Action::ToggleComparison, Action::ToggleErosionRate, Action::TogglePlay];
        click(&mut harness, "River");
        hold(&mut harness, &[MIDDLE]);
        for action in watch.into_iter().chain(wander) {
            action.apply(harness.state_mut()).unwrap();
            stalls::settle(&mut harness);
            harness.state_mut().finish_tasks();
        }
    });
    assert_eq!((counters.waits, counters.compiles), (0, 0));
    let TestWindow { session, views } = harness.state();
    assert!(session.world.years() > 0.0 && session.world.steps() > 0 && session.problem.is_none());
    assert_eq!(session.comparison.as_ref().unwrap().world.years(), 0.0);
    let river = &views.plots.river.samples;
    let is_at_edge = river[river.len() - 1].place.iter().any(|metres| [50.0, 3150.0].contains(metres));
    assert!(river.len() > 8 && is_at_edge);
}

#[test]
fn a_river_on_land_that_does_not_evolve_is_traced_by_steepest_descent() {
    let session = session("terrain = { generator = 'slope', cells = [16, 16], heading = 90 }");
    let river = session.world.trace_river(glam::Vec2::new(155.0, 85.0)).unwrap();
    let river: Vec<crate::world::RiverSample> = river.wait(session.world.gpu()).unwrap();
    assert_eq!((river[0].place, river[15].place, river[16].depth), ([155.0, 85.0], [5.0, 85.0], -1.0));
}

#[test]
fn the_scour_rate_is_the_speed_at_which_the_ground_falls() {
    let scene = "terrain = { cells = [32, 32], width = 320, height_range = [0, 60] }
        water = { rain = 300, edges = 'open' }\nerosion = { rule = 'stream-power', soil = 20, strength = 0.1 }";
    let mut session = session(scene);
    session.toggle_erosion_rate();
    session.update(0.1).unwrap();
    session.world.step(1000).unwrap();
    let (before, since) = (heights(&session), session.world.time());
    session.world.step(128).unwrap();
    let fallen: f32 = before.iter().zip(heights(&session)).map(|(before, after)| (before - after).max(0.0)).sum();
    let rates = session.world.fields().read::<crate::fields::Scour>().unwrap();
    let expected = rates.iter().map(|cell| cell.rate.max(0.0)).sum::<f32>() * (session.world.time() - since) as f32;
    assert!(fallen > 0.1 && (expected / fallen - 1.0).abs() < 0.15, "{expected} against {fallen}");
}

#[test]
fn the_vent_tool_starts_an_eruption_in_ages_and_ends_it() {
    let mut session = session("terrain = { generator = 'flat', cells = [32, 32], cell_size = 10 }");
    stroke(&mut session, Tool::Vent, &[[100.0, 100.0]]);
    session.set_time_scale(TimeScale::Ages);
    assert!(session.draft.evolution.is_none() && session.time_scale() == TimeScale::Ages);
    session.draft.volcanism.as_mut().unwrap().pace = 10.0;
    let volume = |heights: Vec<f32>| 100.0 * heights.iter().sum::<f32>();
    let erupted = volume(play(&mut session));
    assert!(session.world.years() > 1.0 && (erupted / (1e5 * session.world.years() as f32) - 1.0).abs() < 1e-3);
    stroke(&mut session, Tool::Vent, &[[100.0, 100.0]]);
    assert!((volume(play(&mut session)) / erupted - 1.0).abs() < 1e-4);
    assert_eq!(volume(scrub(&mut session, 0, 0)), 0.0);
}

#[test]
fn lowering_the_equilibrium_line_brings_ice_without_a_restart() {
    let land = "terrain = { cells = [24, 24], width = 2400, height_range = [500, 900] }\nwater.edges = 'open'";
    let mut session = session(&format!("{land}\n[glaciers]"));
    let ice = |session: &Session| session.world.layer_named("ice").unwrap().values.iter().sum::<f32>();
    play(&mut session);
    assert!(session.world.years() > 0.0 && ice(&session) == 0.0);
    session.draft.glaciers.as_mut().unwrap().equilibrium_line.scale = 650.0;
    play(&mut session);
    assert!(ice(&session) > 1000.0 && !session.needs_reset);
}

#[test]
fn starting_again_from_the_present_ground_keeps_its_dunes_and_its_ice() {
    let tables = "dunes = {}\nglaciers = { equilibrium_line = 5, sliding = 0 }";
    let mut session = session(&format!(
        "head_start = 50\nterrain = {{ cells = [24, 24], width = 480, height_range = [0, 9] }}\n{tables}"
    ));
    let layers =
        |session: &Session| ["height", "sand", "ice"].map(|name| session.world.layer_named(name).unwrap().values);
    let before = layers(&session);
    session.start_from_here(None).unwrap();
    while session.world.years() > 0.0 {
        session.update(0.0).unwrap();
        assert_eq!(session.problem, None);
    }
    for (after, before) in layers(&session).iter().zip(before) {
        assert!(before.iter().any(|value| *value > 0.1) && after.iter().zip(before).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}
