use super::*;
use crate::water::{ErosionRule, StartingPoint};

#[test]
fn a_starting_point_and_the_strength_slider_act_on_the_running_world() {
    let mut harness = interface("[water]\n[erosion]");
    harness.state_mut().views.settings.tab = Tab::Basics;
    harness.run_steps(2);
    let world = harness.state().world.revision().world;
    click(&mut harness, "Ravines");
    set(&mut harness, Role::Slider, "Strength", 3.0);
    let running = harness.state().world.settings().erosion().unwrap();
    assert!(running.rule == ErosionRule::StreamPower && running.strength == 3.0);
    assert_eq!(StartingPoint::ALL.map(|start| start.applied_to(running) == *running), [false, true, false, false]);
    assert_eq!(harness.state().world.revision().world, world);
}
