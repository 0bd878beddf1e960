//! What every system on the geological clock must do.

use super::systems::{assert_same, contents};
use super::*;
use crate::fields::Ground;

/// Land with a sea, and each geological table with keys that give it work there.
const LAND: &str = "
    terrain = { cells = [46, 41], width = 1840, height_range = [-20, 60], feature_size = 700 }
    water = { rain = 2, level = 0, edges = 'open' }
    picture.quality = 'draft'";
const TABLES: [&str; 5] = [
    "glaciers = { equilibrium_line = 10, thickness = 20, resolution = 12 }",
    "dunes = { winds = [{ from = 250 }] }",
    "meanders = { rivers = [{ path = [[5, 400], [1830, 1200]] }] }",
    "coast = { waves_from = 100 }",
    "volcanism = { vents = [{ at = [500, 400] }] }",
];

fn take_steps(world: &mut World, steps: u32) {
    world.evolve(f64::from(steps) * world.geological_step_years()).unwrap();
}

#[test]
fn each_resumes_from_a_file_as_if_it_had_never_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.landform");
    for table in TABLES {
        let mut unbroken = world(&format!("{LAND}\n{table}"));
        for steps in [0, 6] {
            take_steps(&mut unbroken, steps);
            unbroken.save(&path).unwrap();
            let mut resumed = World::new(&Gpu::for_tests(), &Scene::open(&path).unwrap()).unwrap();
            for world in [&mut unbroken, &mut resumed] {
                world.step(20).unwrap();
                take_steps(world, 4);
                world.step(20).unwrap();
            }
            assert_same(table, &contents(&resumed), &contents(&unbroken));
            assert_conserved(&resumed, table);
        }
    }
}

#[test]
fn a_keyframe_and_an_undo_each_bring_back_the_land_and_it_goes_on() {
    for table in TABLES {
        let mut world = world(&format!("{LAND}\n{table}"));
        let heights = |world: &World| world.fields().read::<Ground>().unwrap();
        take_steps(&mut world, 5);
        let (before, keyframe) = (heights(&world), world.keyframe().unwrap().unwrap());
        let mut snapshot = Snapshot::default();
        snapshot.extend(&world, Region::whole(world.grid())).unwrap();
        let restores: [&dyn Fn(&mut World); 2] =
            [&|world| world.restore_keyframe(&keyframe).unwrap(), &|world| world.restore(&snapshot).unwrap()];
        for restore in restores {
            take_steps(&mut world, 10);
            assert!(heights(&world) != before, "{table}");
            restore(&mut world);
            assert!(heights(&world) == before, "{table}");
        }
        take_steps(&mut world, 2);
        assert_conserved(&world, table);
    }
}

/// Steps each table with each of its sliders at both `ends`, and counts those.
fn try_ends(ends: fn(&Spec) -> [f64; 2]) -> usize {
    let sliders_of = |scene: &mut Scene, name: &str, visit: &mut dyn FnMut(&Spec, Setter)| {
        each_slider(crate::settings::table_at(&mut scene.settings, name).unwrap(), visit)
    };
    let mut tried = 0;
    for table in TABLES {
        let (name, _) = table.split_once(' ').unwrap();
        let mut base = Scene::from_toml(&format!("{LAND}\n{table}")).unwrap();
        // These are absent by default, and so have no slider.
        for key in ["glaciers.time_step=50", "meanders.width=150"].into_iter().filter(|key| key.starts_with(name)) {
            base.set(key).unwrap();
        }
        let mut specs = Vec::new();
        sliders_of(&mut base, name, &mut |spec, _| specs.push(*spec));
        for (chosen, value) in specs.iter().enumerate().flat_map(|(index, spec)| ends(spec).map(|end| (index, end))) {
            let mut scene = base.clone();
            let mut indices = 0..;
            sliders_of(&mut scene, name, &mut |_, set| {
                if indices.next() == Some(chosen) {
                    set(value);
                }
            });
            let mut world = World::new(&Gpu::for_tests(), &scene).unwrap();
            take_steps(&mut world, 3);
            world.step(4).unwrap();
            assert_conserved(&world, &format!("{name}.{} = {value}", specs[chosen].name));
            tried += 1;
        }
    }
    tried
}

#[test]
fn every_slider_at_either_end_leaves_the_fields_finite() {
    assert!(try_ends(|spec| spec.slider.unwrap()) > 70);
}

#[test]
#[ignore = "a long check"]
fn every_setting_at_either_limit_leaves_the_fields_finite() {
    assert!(try_ends(|spec| spec.limits) > 70);
}

#[test]
fn each_steps_on_the_smallest_grids() {
    for (table, cells) in TABLES.iter().flat_map(|table| ["[2, 2]", "[3, 40]", "[37, 2]"].map(|cells| (table, cells))) {
        let table = table.replace("[500, 400]", "[1, 1]").replace("400], [1830, 1200", "1], [1830, 9");
        let mut world = world(&format!("{}\n{table}", LAND.replace("[46, 41]", cells)));
        take_steps(&mut world, 3);
        assert_conserved(&world, &format!("{table} on {cells}"));
    }
}

#[test]
fn one_that_is_off_runs_no_kernel_and_takes_no_memory() {
    let cost = |tables: &str| {
        let mut world = world(&format!("{LAND}\nevolution = {{}}\n{tables}"));
        let counters = crate::gpu::Counters::during(|| {
            take_steps(&mut world, 2);
            world.step(16).unwrap();
        });
        (counters.threads, super::super::memory::bytes_per_cell(world.settings()))
    };
    let off = TABLES.map(|table| format!("{}.enabled = false", table.split_once(' ').unwrap().0));
    assert_eq!(cost(&off.join("\n")), cost(""));
}
