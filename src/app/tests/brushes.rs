//! What each brush does, and how it is undone. The strokes go straight to the session, in metres.

use glam::Vec2;

use super::*;
use crate::app::model::Tool;
use crate::fields::Flux;
use crate::fields::Ground;

const HILLS: &str = "terrain = { cells = [64, 64], width = 640, height_range = [1000, 1060], feature_size = 200 }";
/// The index of the middle cell of a 64 × 64 grid.
const CENTRE: usize = 32 * 64 + 32;

/// A paused session whose world has been built, with a brush of 60 m radius.
pub(super) fn session(scene: &str) -> Session {
    let mut session = Session::new(&Gpu::for_tests(), Scene::from_toml(scene).unwrap(), None).unwrap();
    session.playing = false;
    finish_building(&mut session);
    session.brush.radius = 60.0;
    session
}

/// Makes one stroke, which holds the tool for 0.2 s at each place.
pub(super) fn stroke(session: &mut Session, tool: Tool, places: &[[f32; 2]]) {
    session.brush.tool = tool;
    places.iter().for_each(|place| session.press(Vec2::from(*place), 5.0, 0.2).unwrap());
    session.release().unwrap();
    session.update(0.1).unwrap();
    assert_eq!(session.problem, None);
}

fn values(session: &Session, layer: Layer) -> Vec<f32> {
    session.world.layer(layer).unwrap().values
}

#[test]
fn smoothing_roughening_and_flattening_do_as_they_say_within_their_ring() {
    let mut session = session(HILLS);
    let first = values(&session, Layer::Height);
    let bumpiness = |ground: &[f32]| {
        ground[CENTRE - 3..CENTRE + 4].windows(3).map(|row| (row[0] - 2.0 * row[1] + row[2]).abs()).sum::<f32>()
    };
    let after = |session: &mut Session, tool| {
        stroke(session, tool, &[[325.0, 325.0]; 12]);
        let ground = values(session, Layer::Height);
        assert_eq!(ground[..25 * 64], first[..25 * 64]);
        session.undo().unwrap();
        ground
    };
    assert!(bumpiness(&after(&mut session, Tool::Smooth)) < 0.5 * bumpiness(&first));
    let gain = bumpiness(&after(&mut session, Tool::Roughen)) / bumpiness(&first);
    assert!(gain > 2.0, "{gain}");
    session.brush.falloff = 0.0;
    assert!(
        after(&mut session, Tool::Flatten)[CENTRE - 5..=CENTRE + 5]
            .iter()
            .all(|height| (height - first[CENTRE]).abs() < 0.01)
    );
}

#[test]
fn a_dam_has_a_level_crest_and_a_channel_only_falls() {
    let mut session = session(HILLS);
    let first = values(&session, Layer::Height);
    let row = CENTRE - 20..CENTRE + 20;
    let line = [[125.0, 325.0], [300.0, 325.0], [525.0, 325.0]];
    stroke(&mut session, Tool::Dam, &line);
    let dammed = values(&session, Layer::Height);
    // The crest is 0.3 × strength × radius above the stroke's start.
    let crest = first[row.start] + 9.0;
    assert!(row.clone().all(|cell| (dammed[cell] - first[cell].max(crest)).abs() < 0.01));
    session.undo().unwrap();
    stroke(
        &mut session,
        Tool::Channel,
        &(12..53).map(|column| [10.0 * column as f32 + 5.0, 325.0]).collect::<Vec<_>>(),
    );
    let dug = values(&session, Layer::Height);
    assert!(
        dug[row.clone()].is_sorted_by(|upper, lower| upper > lower)
            // The bed is at least 0.4 × strength × radius, or 12 m, below the ground.
            && row.clone().all(|cell| dug[cell] < first[cell] - 11.9)
    );
    let [wear, deposit] = session.world.wear_and_deposit().unwrap();
    assert!(wear.values.iter().chain(&deposit.values).all(|metres| *metres < 1e-4), "sculpting is not erosion");
}

#[test]
fn water_is_drained_and_raised_only_where_there_is_some_and_marks_come_and_go() {
    let mut session = session(&format!("{HILLS}\nwater.level = 1030"));
    let first = values(&session, Layer::Water);
    let line = [[20.0, 325.0], [620.0, 325.0]];
    session.brush.radius = 400.0;
    stroke(&mut session, Tool::Wave, &line);
    let raised = values(&session, Layer::Water);
    assert!(
        raised.iter().zip(&first).all(|(now, then)| now >= then && (*then > 0.0 || *now == 0.0)) && raised != first
    );
    stroke(&mut session, Tool::Drain, &line.repeat(20));
    assert!(values(&session, Layer::Water)[32 * 64..33 * 64].iter().all(|depth| *depth == 0.0));

    for (tool, at, counts) in [
        (Tool::Spring, 90.0, [1, 0]),
        (Tool::Gauge, 90.0, [1, 1]),
        (Tool::Gauge, 200.0, [1, 2]),
        (Tool::Spring, 92.0, [0, 2]),
    ] {
        stroke(&mut session, tool, &[[at, 100.0]; 3]);
        let water = session.world.settings().water().unwrap();
        // The last click is within 5 m of the spring, and so removes it.
        assert_eq!([water.sources.len(), water.gauges.len()], counts);
    }
}

#[test]
fn painted_rain_hardness_and_density_act_at_once() {
    let plants = "ecosystem.species = [{ name = 'a', grammar = 'axiom: F', grows_with = 'any', tolerance = 9 }]";
    let mut session = session(&format!("terrain = {{ generator = 'flat', cells = [64, 64] }}\n{plants}"));
    // Counts the plants well inside the brush, and those well outside it.
    let near = |session: &Session| {
        let plants = session.world.ecosystem().unwrap().population(session.world.gpu()).unwrap().plants;
        [0.0..40.0, 80.0..999.0].map(|ring| {
            plants
                .iter()
                .filter(|plant| ring.contains(&Vec2::from(plant.position).distance(Vec2::splat(325.0))))
                .count()
        })
    };
    let before = near(&session);
    session.brush.falloff = 0.0;
    session.brush.strength = 1.0;
    for (key, value) in [("water.rain", 360.0), ("erosion.hardness", 1.0), ("ecosystem.species.0.density", 0.0)] {
        session.brush.field = key.into();
        session.brush.value = value;
        stroke(&mut session, Tool::Paint, &[[325.0, 325.0]; 8]);
    }
    assert!(before[0] > 10 && near(&session) == [0, before[1]], "{before:?} became {:?}", near(&session));
    let ground = session.world.fields().texture::<Ground>().read::<[f32; 4]>(session.world.gpu()).unwrap();
    // The ground's fourth channel is its hardness.
    assert!(ground[CENTRE][3] > 0.999 && ground[0][3] == 0.0);
    session.world.advance(10.0).unwrap();
    let water = values(&session, Layer::Water);
    // Rain of 360 mm/h gives 1 mm in 10 s.
    assert!((water[CENTRE] - 1e-3).abs() < 1e-5 && water[0] == 0.0);

    (0..3).for_each(|_| session.undo().unwrap());
    assert!(session.draft.water.is_none() && near(&session)[0] > 10);
    session.redo().unwrap();
    assert!(session.problem.is_none() && session.world.settings().water().unwrap().rain.file.is_some());
}

#[test]
fn undo_and_redo_restore_every_bit_while_the_land_erodes_and_mass_is_conserved() {
    let mut session = session(&format!("{HILLS}\nwater = {{ rain = 900, edges = 'open' }}\n[erosion]"));
    let state = |session: &Session| {
        [Layer::Height, Layer::Water, Layer::WaterMax, Layer::Sediment].map(|layer| values(session, layer))
    };
    let start = state(&session);
    let mut befores = Vec::new();
    for tool in [Tool::Raise, Tool::Pour, Tool::Channel, Tool::Burn] {
        session.world.step(40).unwrap();
        befores.push(state(&session));
        stroke(&mut session, tool, &[[200.0, 300.0], [400.0, 350.0]]);
    }
    let end = state(&session);
    for before in befores.iter().rev() {
        session.undo().unwrap();
        assert!(state(&session) == *before && session.draft.fire.is_none());
    }
    (0..4).for_each(|_| session.redo().unwrap());
    assert!(state(&session) == end && session.draft.fire.is_some());

    session.undo().unwrap();
    let now = state(&session);
    let fluxes = session.world.fields().balance.totals(session.world.gpu()).unwrap();
    let sum = |layers: &[Vec<f32>; 4], index: usize| layers[index].iter().copied().map(f64::from).sum::<f64>();
    let net_inflow = fluxes.metres(Flux::WaterAdded) - fluxes.metres(Flux::WaterRemoved);
    // Layer 1 of a state is the water's depth.
    assert!((sum(&now, 1) - sum(&start, 1) - net_inflow).abs() < 1e-4 * fluxes.metres(Flux::WaterAdded));
}

/// Strokes overlap, cross tiles and the map's edge, and have steps of the simulation between some of them.
#[test]
fn any_sequence_of_strokes_steps_undos_and_redos_restores_every_bit() {
    let land = "terrain = { cells = [150, 110], cell_size = 10, height_range = [0, 60], feature_size = 200 }";
    let mut session = session(&format!("{land}\nwater = {{ level = 20, rain = 900 }}\n[erosion]\n[fire]"));
    let layers = [Layer::Height, Layer::Water, Layer::WaterMax, Layer::Sediment, Layer::Burn];
    let state = |session: &Session| layers.map(|layer| values(session, layer));
    let tools = [Tool::Raise, Tool::Pour, Tool::Channel, Tool::Burn, Tool::Smooth, Tool::Dam];
    session.brush.radius = 35.0;
    let (mut past, mut future) = (Vec::new(), Vec::new());
    for (index, action) in "sssuurr.suu.rsss.uuuurrsuu".chars().enumerate() {
        let now = state(&session);
        match action {
            's' => {
                let [x, y] = [(index * 377 % 1500) as f32, (index * 290 % 1100) as f32];
                stroke(&mut session, tools[index % 6], &[[x, y], [640.0, y], [600.0, 330.0]]);
                past.push(now);
                future.clear();
            }
            'u' => {
                session.undo().unwrap();
                assert!(state(&session) == past.pop().unwrap(), "the undo at {index}");
                future.push(now);
            }
            'r' => {
                session.redo().unwrap();
                assert!(state(&session) == future.pop().unwrap(), "the redo at {index}");
                past.push(now);
            }
            _ => (0..9).for_each(|_| session.step_once().unwrap()),
        }
    }
    let balance = session.world.mass_balance().unwrap();
    for terms in [balance.water, balance.ground] {
        assert!((terms.start + terms.added - terms.removed - terms.end).abs() < 1e-5 * terms.added, "{terms:?}");
    }
}

#[test]
fn the_history_keeps_to_its_budget_and_copies_only_what_changed() {
    let mut session = session("terrain.cells = [256, 256]");
    session.preferences.undo_mib = 1;
    (0..60).for_each(|index| stroke(&mut session, Tool::Raise, &[[1000.0, 40.0 * index as f32]]));
    // One whole copy of the land takes 3 MiB, so several fit in 1 MiB only if each holds just its own tiles.
    assert!(session.history.bytes() <= 1 << 20 && (3..60).contains(&session.history.counts()[0]));
}

#[test]
fn a_setting_is_undone_by_its_key_and_the_camera_stays() {
    let mut harness = interface("[water]");
    set(&mut harness, Role::Slider, "Rain", 360.0);
    harness.state_mut().draft.camera.heading = 77.0;
    let rain = |harness: &Harness<TestWindow>| harness.state().world.settings().water().unwrap().rain.scale;
    keys(&mut harness, Modifiers::COMMAND, Key::Z);
    assert_eq!((rain(&harness), harness.state().draft.camera.heading), (0.0, 77.0));
    keys(&mut harness, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(rain(&harness), 360.0);
}

#[test]
fn the_readout_and_the_section_show_the_land_under_the_pointer() {
    let mut harness = interface("water.depth = 2");
    click(&mut harness, "Section");
    hold(&mut harness, &[MIDDLE, MIDDLE + egui::vec2(90.0, 0.0)]);
    harness.run_steps(4);
    let views = &harness.state().views;
    let samples = [&views.viewport.readout.samples[..], &views.plots.profile.samples].concat();
    // The readout has one sample, and the section has 400.
    assert!(samples.len() == 401 && samples.iter().all(|here| (here.depth - 2.0).abs() < 1e-5));
    assert_eq!(harness.state().history.counts(), [0, 0]);
}
