//! What the window's thread asks of the GPU. It must never wait or compile, and a dab must not cost more on a larger map.

use super::brushes::{session, stroke};
use super::*;
use crate::app::model::Tool;
use crate::gpu::Counters;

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
    let life = "clouds.cells = [16, 16]\necosystem = { years = 1, species = ['grass'], limit = 500 }";
    let scene = Scene::from_toml(&format!("{LAND}\n{life}\n{systems}")).unwrap();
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
    assert_eq!((counters.waits, counters.compiles), (0, 0));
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
