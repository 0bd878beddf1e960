//! What ice, wind, waves, meanders and lava all do: act in the stack, start ahead, and reach the surface rules.

use landform::Layer;

use crate::support::*;

const LAND: &str = "
    terrain = { cells = [40, 32], width = 1600, height_range = [-30, 90], feature_size = 900 }
    water.level = 0";

/// Each table, with keys and years that change this land.
const TABLES: [(&str, &str, f64); 5] = [
    ("glaciers", "equilibrium_line = 10, erodibility = 0.01, resolution = 16", 300.0),
    ("dunes", "sand = 5", 1000.0),
    ("meanders", "", 100.0),
    ("coast", "", 500.0),
    ("volcanism", "", 50.0),
];

#[test]
fn an_evolve_entry_and_a_head_start_each_give_the_land_of_a_run() {
    let before = layer(&Folder::new().world(LAND), Layer::Height);
    for (table, keys, years) in TABLES {
        let mut run = Folder::new().world(&format!("{LAND}\n{table} = {{ {keys} }}"));
        run.evolve(years).unwrap();
        let expected = layer(&run, Layer::Height);
        let change =
            |heights: &[f64]| heights.iter().zip(&before).map(|(after, before)| (after - before).abs()).sum::<f64>();
        assert!(change(&expected) > 10.0, "[{table}] changed nothing");

        let ahead = Folder::new().world(&format!("head_start = {years}\n{LAND}\n{table} = {{ {keys} }}"));
        assert!(layer(&ahead, Layer::Height) == expected && ahead.years() == years, "[{table}]");
        assert_eq!(ahead.mass_balance().unwrap().ground.added, 0.0);

        // An entry has a seed of its own, so its land is only alike.
        let entry = format!("stack = [{{ kind = 'evolve', rivers = false, years = {years}, {table} = {{ {keys} }} }}]");
        let built = Folder::new().world(&format!("{LAND}\n{entry}"));
        assert_eq!(built.layer_names().contains(&"sand"), run.layer_names().contains(&"sand"), "[{table}]");
        assert!(table != "dunes" || sum(&named_layer(&built, "sand")) > 0.99 * 5.0 * 40.0 * 32.0);
        let ratio = change(&layer(&built, Layer::Height)) / change(&expected);
        assert!((0.5..2.0).contains(&ratio), "[{table}] changes {ratio} times as much in the stack");
    }
}

#[test]
fn a_run_writes_each_systems_layers_and_they_all_run_together() {
    let folder = Folder::new();
    let tables: String = TABLES.iter().map(|(table, keys, _)| format!("{table} = {{ {keys} }}\n")).collect();
    let report = folder.run(&format!("{LAND}\nevolution = {{}}\n{tables}"), "--years 100 --time 5");
    for name in ["ice", "ice_speed", "sand", "wave_exposure", "floodplain_age", "volcanic_rock"] {
        let least = if name == "floodplain_age" { -1.0 } else { 0.0 };
        assert!(folder.values(&format!("out/{name}.tif")).iter().copied().greatest() > least, "{name}");
    }
    folder.succeed("export out/world.landform --for godot --out game");
    for name in ["ice", "sand", "wave_exposure", "volcanic_rock"] {
        assert!(folder.values(&format!("game/{name}.png")).iter().copied().greatest() > 0.0, "{name}");
    }
    for quantity in ["water", "ground"] {
        let [start, added, removed, end] = balance_terms(&report, quantity);
        assert_under(quantity, (start + added - removed - end).abs() / (added + removed), 1e-4);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    for (keys, expected) in [
        ("volcanism.vents = [{ at = [-5, 0] }]", "volcanism.vents.0.at"),
        ("meanders.rivers = [{ path = [[5, 5]] }]", "two or more points"),
        ("dunes.winds = [{ flux = -1 }]", "flux"),
        (
            "stack = [{ kind = 'evolve', years = 1, volcanism.vents = [{ at = [-5, 0] }] }]",
            "stack.0.volcanism.vents.0.at",
        ),
    ] {
        folder.write("scene.toml", format!("{LAND}\n{keys}")).refuse("run scene.toml --out out --years 0", &[expected]);
    }
    folder.raster("sand.tif", [4, 4], |x, _| x).write("scene.toml", format!("{LAND}\ndunes.sand = 'sand.tif'"));
    folder.refuse("run scene.toml --out . --years 0", &["would replace the input"]);
    assert!(warns(
        &folder.world("terrain = { cells = [8, 8], height_range = [5, 9] }\ncoast = {}"),
        "no ground is below the sea"
    ));
}
