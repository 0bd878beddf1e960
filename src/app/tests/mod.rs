use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

mod ages;
mod brushes;
mod erosion;
mod files;
mod floods;
mod growth;
mod looks;
mod lost_work;
mod orbit;
mod pacing;
mod plants;
mod stack;
mod stalls;
mod weather;

use super::model::shrink_for_software;
use super::views::Tab;
use super::*;
use crate::render::ViewCamera;
use crate::{Gpu, Layer};

const LAND: &str = "terrain = { generator = 'flat', cells = [32, 32] }\ncamera = { pitch = 60, distance = 200 }";
/// The middle of the viewport, in screen points.
const MIDDLE: Pos2 = pos2(800.0, 606.0);

/// What the window keeps between frames. It dereferences to the model, which most tests look at.
struct TestWindow {
    session: Session,
    views: Views,
}

impl std::ops::Deref for TestWindow {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl std::ops::DerefMut for TestWindow {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

/// The whole interface as the window runs it, paused, on the scene `LAND` with the TOML in `tables` added.
fn interface(tables: &str) -> Harness<'static, TestWindow> {
    let scene = format!("{LAND}\n{tables}");
    window(Scene::from_toml(&scene).unwrap(), None)
}

fn window(scene: Scene, home: Option<&std::path::Path>) -> Harness<'static, TestWindow> {
    window_on(Gpu::for_tests(), scene, home)
}

/// A paused window on `gpu`, whose world has been built. `home` holds its preferences and autosaves.
fn window_on(gpu: Gpu, scene: Scene, home: Option<&std::path::Path>) -> Harness<'static, TestWindow> {
    let mut session = Session::new(&gpu, scene, home.map(Into::into)).unwrap();
    session.playing = false;
    finish_building(&mut session);
    let mut views = Views::default();
    views.settings.tab = Tab::World;
    let run_frame = move |ui: &mut egui::Ui, TestWindow { session, views }: &mut TestWindow| {
        frame::run(ui, session, views, &mut |_, _| egui::TextureId::User(0)).unwrap();
        session.finish_job(true);
        if session.draft.carve.is_none() {
            finish_building(session);
        }
        // Waiting for the GPU makes every readback arrive by the next frame. This way does not count as the window's.
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    };
    Harness::builder().with_size([1360.0, 1200.0]).build_ui_state(run_frame, TestWindow { session, views })
}

fn finish_building(session: &mut Session) {
    // A drag in the stack keeps its preview until the button is released.
    while session.building.as_ref().is_some_and(|building| !(building.is_previewed && session.workspace.stack.is_held))
    {
        std::thread::yield_now();
        session.update(0.1).unwrap();
    }
}

fn click(harness: &mut Harness<TestWindow>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

/// Sets the value of the widget with this role and label.
fn set(harness: &mut Harness<TestWindow>, role: Role, label: &str, value: f64) {
    harness.get_by_role_and_label(role, label).set_value_accesskit(value);
    harness.run_steps(2);
}

/// Presses or releases the primary button at `pos`.
fn press(harness: &Harness<TestWindow>, pos: Pos2, pressed: bool) {
    harness.event(egui::Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    });
}

/// Presses the primary button at the first place, drags through the others, and releases it.
fn hold(harness: &mut Harness<TestWindow>, places: &[Pos2]) {
    harness.hover_at(places[0]);
    harness.run_steps(3);
    press(harness, places[0], true);
    for place in places {
        harness.hover_at(*place);
        harness.run_steps(4);
    }
    press(harness, places[places.len() - 1], false);
    harness.run_steps(2);
}

fn keys(harness: &mut Harness<TestWindow>, modifiers: Modifiers, key: Key) {
    harness.key_press_modifiers(modifiers, key);
    harness.run_steps(3);
}

fn layer(harness: &Harness<TestWindow>, layer: Layer) -> Vec<f32> {
    harness.state().world.layer(layer).unwrap().values
}

/// The sum of a layer over all cells.
fn total(harness: &Harness<TestWindow>, layer: Layer) -> f32 {
    harness.state().world.layer(layer).unwrap().values().iter().sum()
}

#[test]
fn the_rain_slider_and_the_transport_buttons_drive_the_world() {
    let mut harness = interface("[water]");
    set(&mut harness, Role::Slider, "Rain", 360.0);
    click(&mut harness, "Step");
    assert_eq!(harness.state().world.steps(), 1);

    click(&mut harness, "Play");
    click(&mut harness, "Pause");
    let time = harness.state().world.time();
    let steps = harness.state().world.steps();
    // Rain of 360 mm/h is 1e-4 m/s, on each of 1,024 cells.
    assert!(steps > 1 && (f64::from(total(&harness, Layer::Water)) / (1e-4 * time * 1024.0) - 1.0).abs() < 1e-3);
    harness.run_steps(3);
    assert_eq!(harness.state().world.steps(), steps);

    click(&mut harness, "Reset");
    assert_eq!((harness.state().world.time(), total(&harness, Layer::Water)), (0.0, 0.0));
    assert_eq!(harness.state().world.settings().water().unwrap().rain.scale, 360.0);
}

#[test]
fn a_paused_window_with_a_still_camera_gives_the_gpu_no_work() {
    let gpu = Gpu::for_one_test();
    let scene = Scene::from_toml(&format!("{LAND}\nwater.rain = 50\n[erosion]")).unwrap();
    let mut harness = window_on(gpu.clone(), scene, None);
    click(&mut harness, "Play");
    click(&mut harness, "Pause");
    for tool in ["Look", "Raise"] {
        click(&mut harness, tool);
        harness.hover_at(MIDDLE);
        // This fails if the interface goes on asking for frames.
        harness.run_steps(4);
        harness.run();
        let before = gpu.submissions();
        harness.run_steps(10);
        assert_eq!(gpu.submissions(), before, "{tool}");
    }
}

#[test]
fn a_paused_picture_is_drawn_again_until_it_converges_and_then_rests() {
    let gpu = Gpu::for_one_test();
    let scene = Scene::from_toml(&format!("picture.quality = 'medium'\n{LAND}")).unwrap();
    let mut harness = window_on(gpu.clone(), scene, None);
    harness.run_steps(30);
    harness.state_mut().draft.camera.heading += 10.0;
    let is_drawn = |_| {
        let before = gpu.submissions();
        harness.step();
        gpu.submissions() > before
    };
    let drawn: Vec<_> = (0..40).map(is_drawn).collect();
    assert!(drawn[1..4] == [true; 3] && drawn[30..] == [false; 10], "{drawn:?}");
    // This fails if the interface goes on asking for frames.
    harness.run();
}

#[test]
fn a_starting_value_waits_for_a_reset() {
    let mut harness = interface("[water]");
    set(&mut harness, Role::Slider, "Depth *", 2.0);
    assert!(harness.state().needs_reset && total(&harness, Layer::Water) == 0.0);
    click(&mut harness, "Reset to apply starting values");
    assert!(!harness.state().needs_reset && total(&harness, Layer::Water) == 2048.0);
}

#[test]
fn opening_every_section_changes_no_setting_and_shows_a_tooltip() {
    let mut harness = interface("water.rain = 9000\n[surface]");
    let before = harness.state().draft.clone();
    let looks = ["Sky and surface", "Camera", "Picture", "Sky (off)", "Surface", "rock"];
    for section in looks.into_iter().chain([
        "Plants",
        "Vegetation (off)",
        "Land and water",
        "Erosion (off)",
        "Edges",
        "Carve * (off)",
        "Terrain *",
    ]) {
        click(&mut harness, section);
    }
    assert_eq!(harness.state().draft, before);
    harness.get_by_role_and_label(Role::Slider, "Warp").hover();
    harness.run_steps(6);
    assert!(harness.query_by_label_contains("How far the shape is bent").is_some());
}

#[test]
fn an_absent_system_can_be_switched_on_and_a_bad_setting_is_shown() {
    let mut harness = interface("[water]");
    click(&mut harness, "Edges");
    harness.get_by_role_and_label(Role::ComboBox, "North").click();
    harness.run_steps(3);
    click(&mut harness, "wrap");
    assert!(harness.query_by_label_contains("the south one must too").is_some());

    let mut harness = interface("[water]");
    click(&mut harness, "Water");
    click(&mut harness, "Erosion (off)");
    harness.get_by_role_and_label(Role::CheckBox, "Enabled").click();
    harness.run_steps(2);
    assert!(harness.state().world.settings().erosion().is_some());
}

#[test]
fn brushes_raise_lower_and_pour_under_the_pointer() {
    for (tool, layer, sign) in
        [("Raise", Layer::Height, 1.0), ("Lower", Layer::Height, -1.0), ("Pour", Layer::Water, 1.0)]
    {
        let mut harness = interface("[water]");
        click(&mut harness, tool);
        harness.hover_at(MIDDLE);
        harness.run_steps(3);
        press(&harness, MIDDLE, true);
        harness.run_steps(3);
        let raster = harness.state().world.layer(layer).unwrap();
        assert!(sign * raster.at(16, 16) > 0.0 && raster.at(10, 16) == 0.0 && raster.at(16, 22) == 0.0, "{tool}");
    }
}

#[test]
fn a_walker_keeps_to_the_ground_and_returns_to_a_bookmark() {
    let eye = |harness: &Harness<TestWindow>| {
        ViewCamera::of(&harness.state().world, &harness.state().draft.camera, 1.0).eye()
    };
    let mut harness = interface("");
    click(&mut harness, "Walk");
    harness.key_press(Key::K);
    harness.run_steps(2);
    let start = eye(&harness);
    harness.key_down(Key::W);
    harness.run_steps(6);
    harness.key_up(Key::W);
    harness.step();
    let walked = eye(&harness);
    assert!((0.3..10.0).contains(&walked.distance(start)), "{walked} {start}");
    let world = &harness.state().world;
    let height = walked.y - world.terrain().height_near(walked.x, walked.z);
    assert!((height - 1.7f32.min(world.grid().cell[0] as f32)).abs() < 1e-3, "{height}");

    for label in ["Orbit", "Home", "Views", "View 1"] {
        click(&mut harness, label);
    }
    assert!(eye(&harness).distance(start) < 1e-2 && harness.state().document.is_unsaved());
}

#[test]
fn orbiting_keeps_the_target_and_flying_keeps_the_eye() {
    let camera =
        |harness: &Harness<TestWindow>| ViewCamera::of(&harness.state().world, &harness.state().draft.camera, 1.0);
    let drag = |harness: &mut Harness<TestWindow>| {
        let before = camera(harness);
        let end = MIDDLE + egui::vec2(80.0, 0.0);
        harness.hover_at(MIDDLE);
        press(harness, MIDDLE, true);
        harness.hover_at(end);
        press(harness, end, false);
        harness.run_steps(2);
        assert!(camera(harness).heading > before.heading + 0.1);
        (camera(harness).target.distance(before.target), camera(harness).eye().distance(before.eye()))
    };
    let mut harness = interface("");
    let (target_moved, eye_moved) = drag(&mut harness);
    assert!(target_moved < 0.01 && eye_moved > 10.0);
    click(&mut harness, "Fly");
    let (target_moved, eye_moved) = drag(&mut harness);
    assert!(target_moved > 10.0 && eye_moved < 0.01);

    let before = camera(&harness);
    harness.key_down(Key::W);
    harness.step();
    assert!((camera(&harness).eye() - before.eye()).normalize().dot(before.forward()) > 0.999);
}

#[test]
fn carving_shows_its_progress_and_cancelling_keeps_the_last_world() {
    let mut harness = interface("[water]");
    let first = harness.state().world.revision().world;
    let draft = &mut harness.state_mut().draft;
    draft.carve = Some(Default::default());
    draft.terrain.cells = Some([2000, 2000]);
    click(&mut harness, "Reset");
    while harness.state().world.revision().world == first {
        harness.step();
    }
    harness.step();
    assert!(
        harness.state().world.grid().size[0] < 2000 && harness.query_by_label_contains("Shaping the land").is_some()
    );
    click(&mut harness, "Cancel");
    assert!(
        harness.state().is_live() && harness.state().needs_reset && harness.state().world.revision().world == first
    );

    harness.state_mut().draft.terrain.cells = Some([40, 40]);
    click(&mut harness, "Reset");
    finish_building(harness.state_mut());
    assert!(!harness.state().needs_reset && total(&harness, Layer::Wear) > 0.0);
}

#[test]
fn only_a_presets_own_grid_is_made_smaller_for_the_software_adapter() {
    let mut scene = Scene::open("alpine").unwrap();
    assert!(
        shrink_for_software(&mut scene).unwrap().contains("512 × 512")
            && scene.settings.terrain.cells == Some([512, 512])
    );
    scene.set("terrain.cells=[1024,1024]").unwrap();
    assert!(shrink_for_software(&mut scene).is_none() && scene.settings.terrain.cells == Some([1024, 1024]));
}

#[test]
fn the_basics_and_the_search_reach_settings_and_a_button_brings_back_the_default() {
    let mut harness = interface("");
    let before = harness.state().draft.clone();
    click(&mut harness, "Basics");
    assert_eq!(harness.state().draft, before);
    click(&mut harness, "Rain and rivers");
    set(&mut harness, Role::Slider, "Rain", 40.0);
    assert_eq!(harness.state().world.settings().water().unwrap().rain.scale, 40.0);

    harness.state_mut().views.settings.search = "Erosion BANK_cut".into();
    harness.run_steps(2);
    set(&mut harness, Role::Slider, "Bank cutting", 0.1);
    assert_eq!(harness.state().world.settings().erosion().unwrap().bank_cutting, 0.1);
    click(&mut harness, "↺");
    assert_eq!(harness.state().draft.erosion, Some(Default::default()));
}

#[test]
fn the_help_and_the_profiler_open_by_their_keys() {
    let mut harness = interface("[water]");
    keys(&mut harness, Modifiers::NONE, Key::F1);
    assert!(harness.query_by_label("Larger brush").is_some());
    keys(&mut harness, Modifiers::NONE, Key::Escape);
    keys(&mut harness, Modifiers::NONE, Key::F3);
    click(&mut harness, "Time each kernel");
    click(&mut harness, "Step");
    assert!(harness.query_by_label_contains("water/step").is_some());
}
