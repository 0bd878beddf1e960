//! Drawing structures, editing a storm and plotting hydrographs.

use super::*;

#[test]
fn a_drag_draws_a_structure_and_a_click_removes_it() {
    let mut harness = interface("water.depth = 0.5");
    let counts = |harness: &Harness<TestWindow>| {
        let structures = harness.state().world.flow_system().structures();
        [structures.sections.len(), structures.levees.len(), structures.culverts.len()]
    };
    for (index, tool) in ["Discharge", "Levee", "Culvert"].into_iter().enumerate() {
        click(&mut harness, tool);
        hold(&mut harness, &[MIDDLE - egui::vec2(0.0, 200.0), MIDDLE, MIDDLE + egui::vec2(0.0, 200.0)]);
        harness.run_steps(3);
        assert_eq!(counts(&harness), [0, 1, 2].map(|kind| usize::from(kind == index)), "{tool}");
        click(&mut harness, "Step");
        hold(&mut harness, &[MIDDLE]);
        harness.run_steps(3);
        assert_eq!(counts(&harness), [0; 3], "{tool}");
    }
}

#[test]
fn the_panel_stretches_a_storm() {
    let mut harness = interface("water.rain = [[0, 0], [600, 60], [1200, 0]]");
    harness.get_by_label("10.0 mm in all");
    set(&mut harness, Role::SpinButton, "Duration", 40.0);
    harness.run_steps(3);
    harness.get_by_label("20.0 mm in all");
    assert!(harness.state().world.get("water.rain").unwrap().unwrap().contains("2400"));
}
