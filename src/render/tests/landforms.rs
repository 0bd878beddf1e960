//! Ice and lava in the picture.

use super::*;

#[test]
fn ice_is_drawn_pale_and_at_its_own_surface() {
    let bare = world(&format!("{PLAIN}\n{MAP}\nsurface = {{}}"));
    let iced =
        world(&format!("{PLAIN}\n{MAP}\nsurface = {{}}\nglaciers = {{ thickness = 40, equilibrium_line = -500 }}"));
    assert!(Picture::of(&iced, 16).brightness(8, 8) > Picture::of(&bare, 16).brightness(8, 8) + 150);
    let mut renderer = Renderer::new(iced.gpu());
    renderer.render(&iced, 16, 16).unwrap();
    let ray = ViewCamera::of(&iced, &iced.settings().camera, 1.0).ray(Vec2::ZERO);
    let hit = renderer.pick(&iced, ray).unwrap().unwrap().wait::<[f32; 4]>(iced.gpu()).unwrap()[0];
    assert!((hit[1] - 40.0).abs() < 0.1, "{hit:?}");
}

#[test]
fn lava_glows_while_it_is_molten_and_is_dark_once_it_has_set() {
    let vent = "volcanism = { vents = [{ at = [320, 320], until = 2 }], tephra = 0, cooling_time = 10 }";
    let mut world = world(&format!("{PLAIN}\n{MAP}\nsurface = {{}}\n{vent}"));
    let grass = Picture::of(&world, 32).brightness(16, 16);
    world.evolve(1.0).unwrap();
    let [red, green, _] = Picture::of(&world, 32).at(16, 16);
    assert!(red > 180 && red > green + 60, "{red}, {green}");
    world.evolve(30.0).unwrap();
    assert!(Picture::of(&world, 32).brightness(16, 16) < grass - 40);
}
