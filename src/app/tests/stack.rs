//! The stack's panel and handles, on an artist's brief.

use super::*;
use crate::app::actions::Action;
use crate::stack::StackEntry;

type Window = Harness<'static, TestWindow>;

/// A new terrain on few cells, seen as a map.
fn new_terrain() -> Window {
    let mut scene = Scene::new_terrain().unwrap();
    for change in ["terrain.cells=[64,64]", "vegetation.enabled=false", "sky.enabled=false", "camera={map=true}"] {
        scene.set(change).unwrap();
    }
    let mut harness = window(scene, None);
    click(&mut harness, "Stack");
    harness
}

fn add(harness: &mut Window, menu: &str, kind: &str) {
    click(harness, menu);
    // The toolbox has a River too.
    harness.get_all_by_label(kind).find(|node| node.rect().left() < MIDDLE.x).unwrap().click();
    harness.run_steps(3);
}

fn entry(harness: &Window, name: &str) -> StackEntry {
    harness.state().draft.stack.iter().find(|entry| entry.name() == name).unwrap().clone()
}

/// The screen position of a map point. The selected shape's handles give the map's scale.
fn screen(harness: &mut Window, name: &str) -> impl Fn([f64; 2]) -> Pos2 + use<> {
    let [centre, rim] = ["Drag to move", "Drag to resize"].map(|label| harness.get_by_label(label).rect().center());
    let mut shape = entry(harness, name);
    let (at, scale) = (shape.centre().unwrap(), f64::from(rim.x - centre.x) / shape.number("radius").unwrap());
    move |[x, y]| centre + egui::vec2((scale * (x - at[0])) as f32, (scale * (at[1] - y)) as f32)
}

fn drag_handle(harness: &mut Window, label: &str, to: Pos2) {
    let from = harness.get_all_by_label_contains(label).last().unwrap().rect().center();
    hold(harness, &[from, from.lerp(to, 0.5), to]);
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn footprint(harness: &Window, name: &str) -> Vec<f32> {
    harness.state().world.layer_named(&format!("mask_{name}")).unwrap().values
}

#[test]
#[ignore = "builds a whole level in the window"]
fn a_brief_and_its_changes_take_the_window_alone_and_every_step_is_undone_and_redone() {
    let mut harness = new_terrain();
    add(&mut harness, "+ Shape", "Mountain");
    let on_screen = screen(&mut harness, "mountain");
    drag_handle(&mut harness, "Drag to move", on_screen([2400.0, 3000.0]));
    let centre = entry(&harness, "mountain").centre().unwrap();
    assert!(distance(centre, [2400.0, 3000.0]) < 10.0, "{centre:?}");
    let draw = |harness: &mut Window, kind: &str, points: &[[f64; 2]]| {
        add(harness, "+ Path", kind);
        hold(harness, &points.iter().copied().map(&on_screen).collect::<Vec<_>>());
        let path = entry(harness, &kind.to_lowercase()).path().unwrap();
        assert!(
            path.len() == points.len() && path.iter().zip(points).all(|(a, b)| distance(*a, *b) < 10.0),
            "{path:?}"
        );
    };
    draw(&mut harness, "Valley", &[[1000.0, 3700.0], [900.0, 2800.0], [1200.0, 2000.0]]);
    set(&mut harness, Role::Slider, "Shape", 1.0);
    add(&mut harness, "+ Shape", "Basin");
    drag_handle(&mut harness, "Drag to move", on_screen([1300.0, 1600.0]));
    drag_handle(&mut harness, "Drag to resize", on_screen([1650.0, 1600.0]));
    assert!((entry(&harness, "basin").number("radius").unwrap() - 350.0).abs() < 15.0);
    draw(&mut harness, "River", &[[1000.0, 3600.0], [850.0, 2900.0], [1150.0, 2300.0], [1300.0, 1650.0]]);
    draw(&mut harness, "Cliff", &[[2200.0, 750.0], [3000.0, 600.0], [3800.0, 750.0]]);
    draw(&mut harness, "Road", &[[2500.0, 1500.0], [3100.0, 2200.0], [3800.0, 2500.0]]);
    click(&mut harness, "Pin heights");
    click(&mut harness, "Colour");
    let protect = |harness: &mut Window| {
        harness.get_by_role_and_label(Role::CheckBox, "Protect").click();
        harness.run_steps(3);
    };
    protect(&mut harness);
    add(&mut harness, "+ Path", "Pad");
    drag_handle(&mut harness, "Drag to move", on_screen([2250.0, 1400.0]));
    click(&mut harness, "Pin heights");
    protect(&mut harness);
    add(&mut harness, "+ Erosion", "Carve");
    add(&mut harness, "+ Erosion", "Detail");
    let built = layer(&harness, Layer::Height);
    let stack = harness.state().draft.stack.clone();
    assert!(stack.len() == 9 && harness.state().world.settings().stack == stack && harness.state().problem.is_none());

    let steps_before = harness.state().history.counts()[0];
    harness.get_by_label("Edit mountain").click();
    harness.run_steps(3);
    drag_handle(&mut harness, "Drag to move", on_screen([2600.0, 2550.0]));
    click(&mut harness, "Select carve");
    set(&mut harness, Role::Slider, "Strength", 0.5);
    let reruns = harness.state().stack_cache.evaluations();
    click(&mut harness, "Select detail");
    click(&mut harness, "Reseed");
    assert_eq!(harness.state().stack_cache.evaluations(), reruns + 1);
    let changed = layer(&harness, Layer::Height);
    let kept: Vec<_> =
        footprint(&harness, "road").iter().zip(footprint(&harness, "pad")).map(|(road, pad)| road + pad).collect();
    assert!(changed != built && kept.iter().sum::<f32>() > 10.0);
    assert!((0..kept.len()).all(|cell| kept[cell] == 0.0 || (changed[cell] - built[cell]).abs() < 0.1));
    let names: Vec<_> = harness.state().history.names().skip(steps_before + 1).collect();
    assert_eq!(names, ["Move mountain", "Set strength of carve", "Reseed detail"]);

    click(&mut harness, "History");
    click(&mut harness, "Add detail");
    assert!(layer(&harness, Layer::Height) == built && harness.state().draft.stack == stack);
    (0..3).for_each(|_| click(&mut harness, "Redo"));
    assert!(layer(&harness, Layer::Height) == changed);

    click(&mut harness, "Build at…");
    click(&mut harness, "256 × 256");
    assert_eq!((harness.state().world.size(), harness.state().world.grid().extent()), ([256; 2], [4000.0; 2]));
}

#[test]
fn a_drag_gets_a_coarse_preview_and_its_release_the_whole_world() {
    let mut session =
        Session::new(&Gpu::for_tests(), Scene::from_toml("terrain.cells = [300, 300]").unwrap(), None).unwrap();
    session.playing = false;
    finish_building(&mut session);
    session.workspace.stack.is_held = true;
    session.draft.stack.push(StackEntry::new(1));
    while session.world.settings().stack.is_empty() {
        session.update(0.1).unwrap();
    }
    assert!(session.world.size()[0] < 300 && !session.is_live());
    session.workspace.stack.is_held = false;
    finish_building(&mut session);
    assert!(session.world.size() == [300; 2] && session.is_live() && !session.needs_reset);
}

#[test]
fn the_list_reorders_switches_duplicates_and_renames_and_a_mistake_keeps_the_last_land() {
    let mut harness = new_terrain();
    let bare = layer(&harness, Layer::Height);
    add(&mut harness, "+ Shape", "Plateau");
    click(&mut harness, "Duplicate");
    click(&mut harness, "Colour");
    click(&mut harness, "Apply plateau2 earlier");
    let names = |harness: &Window| harness.state().world.settings().footprint_names()[3..].join(" ");
    assert_eq!(names(&harness), "plateau2 plateau");
    click(&mut harness, "plateau is on");
    click(&mut harness, "plateau2 is on");
    assert!(layer(&harness, Layer::Height) == bare);
    click(&mut harness, "Undo");
    let raised = layer(&harness, Layer::Height);
    assert!(raised != bare);

    harness.get_by_role_and_label(Role::TextInput, "Name").focus();
    keys(&mut harness, Modifiers::COMMAND, Key::A);
    harness.get_by_role_and_label(Role::TextInput, "Name").type_text("high table");
    keys(&mut harness, Modifiers::NONE, Key::Enter);
    assert_eq!(names(&harness), "high_table plateau");
    assert_eq!(harness.state().world.settings().footprints_in_rules(), ["protected", "high_table"]);
    click(&mut harness, "Remove");
    assert_eq!(names(&harness), "high_table plateau");
    harness.state_mut().draft.stack.remove(0);
    harness.run_steps(3);
    assert!(harness.state().problem.as_ref().unwrap().contains("unknown input `high_table`"));
    assert!(layer(&harness, Layer::Height) == raised && harness.state().is_live());
    click(&mut harness, "Undo");
    assert!(harness.state().problem.is_none());

    click(&mut harness, "Basics");
    click(&mut harness, "Carve valleys into this land");
    assert_eq!(names(&harness), "high_table plateau carve");
    assert!(harness.state().draft.terrain.file.is_none());
}

#[test]
fn points_are_moved_added_and_removed_and_brushes_record_into_a_sculpt_entry() {
    let mut harness = new_terrain();
    add(&mut harness, "+ Path", "Road");
    click(&mut harness, "Redraw");
    click(&mut harness, "Pin heights");
    let before = entry(&harness, "road").path().unwrap();
    let second = harness.get_by_label_contains("Point 2").rect().center();
    drag_handle(&mut harness, "Point 2", second - egui::vec2(0.0, 60.0));
    harness.get_all_by_label("Click to add a point").next().unwrap().click();
    harness.run_steps(3);
    harness.get_by_label_contains("Point 4").click_secondary();
    harness.run_steps(3);
    let (path, heights) = (entry(&harness, "road").path().unwrap(), entry(&harness, "road").heights().unwrap());
    assert!(
        path.len() == 3 && heights.len() == 3 && path[0] == before[0] && path[2][1] > before[1][1] + 100.0,
        "{path:?}"
    );

    let bare = total(&harness, Layer::Height);
    add(&mut harness, "+ Other", "Sculpt");
    hold(&mut harness, &[MIDDLE, MIDDLE + egui::vec2(70.0, 0.0)]);
    hold(&mut harness, &[MIDDLE + egui::vec2(0.0, 90.0)]);
    assert_eq!(
        entry(&harness, "sculpt").strokes().unwrap().iter().map(|stroke| stroke.path.len()).collect::<Vec<_>>(),
        [2, 1]
    );
    assert!(total(&harness, Layer::Height) > bare + 100.0 && !harness.state().document.has_strokes);
    (0..2).for_each(|_| click(&mut harness, "Undo"));
    assert_eq!(total(&harness, Layer::Height), bare);
}

#[test]
fn an_edit_of_the_stack_never_discards_live_strokes_unasked() {
    let mut harness = new_terrain();
    click(&mut harness, "Raise");
    hold(&mut harness, &[MIDDLE]);
    let sculpted = layer(&harness, Layer::Height);
    // Saving, and a history that has run out, leave only the world itself to tell of the stroke.
    harness.state_mut().document.mark_saved();
    harness.state_mut().history.forget_strokes();
    add(&mut harness, "+ Path", "River");
    click(&mut harness, "Step");
    assert!(layer(&harness, Layer::Height) == sculpted && harness.state().needs_reset);
    assert!(harness.state().world.mass_balance().unwrap().water.added < 0.01);
}

#[test]
fn an_entry_cannot_move_above_one_that_its_mask_reads() {
    let entries = "stack = [{ kind = 'crater', name = 'pit' }, { kind = 'warp', mask = { expression = 'pit' } }]";
    let mut harness = interface(entries);
    click(&mut harness, "Stack");
    click(&mut harness, "Apply warp earlier");
    assert!(harness.state().draft.stack[0].name() == "pit" && harness.state().problem.is_some());
}

#[test]
fn flatten_takes_a_typed_height_and_leaves_the_sea_level_and_each_brush_keeps_its_radius() {
    let mut harness = interface("water.level = 5");
    click(&mut harness, "Flatten");
    set(&mut harness, Role::Slider, "Radius", 60.0);
    click(&mut harness, "Raise");
    set(&mut harness, Role::Slider, "Radius", 20.0);
    click(&mut harness, "Flatten");
    assert_eq!(harness.state().brush.radius, 60.0);
    harness.state_mut().brush.level = Some(8.0);
    hold(&mut harness, &[MIDDLE; 4]);
    let (heights, depths) = (layer(&harness, Layer::Height), layer(&harness, Layer::Water));
    assert!(heights.iter().any(|height| (height - 8.0).abs() < 0.01) && heights.iter().all(|height| *height < 8.001));
    assert!(heights.iter().zip(depths).all(|(height, depth)| (depth - (5.0 - height).max(0.0)).abs() < 1e-3));
}

#[test]
fn a_new_terrain_opens_on_the_stack() {
    let mut session = Session::new(&Gpu::for_tests(), Scene::from_toml(LAND).unwrap(), None).unwrap();
    Action::NewTerrain.apply(&mut session).unwrap();
    assert!(session.workspace.stack.is_open && session.building.is_some() && session.draft.sea_level() == Some(0.0));
}
