use super::*;

/// The middle of the viewport in orbit, where there is no panel of brushes, in screen points.
const GLOBE: Pos2 = pos2(885.0, 606.0);

#[test]
fn a_drag_turns_the_planet_a_click_lands_on_it_and_a_button_leaves_again() {
    let mut harness =
        interface("water.level = 0\npicture.surround = 'horizon'\n[planet]\nview = { longitude = 30, latitude = 0 }");
    hold(&mut harness, &[GLOBE, GLOBE + egui::vec2(100.0, 50.0)]);
    let [longitude, latitude] = harness.state().world.planet().unwrap().settings.view.place();
    assert!(longitude < 20.0 && latitude > 5.0, "the ground follows the pointer: {longitude}, {latitude}");

    click(&mut harness, "Colours by height");
    harness.get_all_by_label("Remove").next().unwrap().click();
    harness.run_steps(3);
    assert_eq!(harness.state().world.planet().unwrap().settings.ramp.len(), 9);

    harness.hover_at(GLOBE);
    [true, false].into_iter().for_each(|is_down| press(&harness, GLOBE, is_down));
    harness.run_steps(5);
    let world = &harness.state().world;
    let site = world.settings().planet().unwrap().site.unwrap();
    assert!((site[0] - longitude).abs() < 3.0 && (site[1] - latitude).abs() < 3.0, "{site:?}");
    assert!(world.planet().is_none() && world.grid().size == [32; 2] && world.settings().water().is_some());
    let camera = &world.settings().camera;
    assert!(camera.pitch < camera.field_of_view / 2.0, "the horizon is in view");
    click(&mut harness, "Back to orbit");
    assert!(harness.state().world.planet().is_some());
}
