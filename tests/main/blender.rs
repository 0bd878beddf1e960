//! An export, opened and rendered by Blender itself.

use serde_json::Value;

use crate::support::*;

#[test]
#[ignore = "scripts/long-checks installs Blender's Python module and runs it"]
fn blender_opens_the_ground_the_water_and_every_plant_in_one_import() {
    let folder = Folder::new();
    folder.succeed("export island --for blender --out . --set terrain.cells=[300,200] --plants 3000 --debris 2000");
    let python = std::env::var_os("BLENDER_PYTHON").expect("BLENDER_PYTHON names a Python that has bpy");
    let mut command = std::process::Command::new(python);
    let output = command.arg("tests/blender/open_export.py").arg(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let found: Value = serde_json::from_slice(&folder.read("blender.json")).unwrap();
    println!("Blender {}", found["version"]);
    assert!(found["has_ground"] == true && found["has_water"] == true && found["plants"] == 3000, "{found}");
    assert_eq!(found["debris"], 2000);
    assert_under("the farthest instance from the ground, in metres", found["greatest_gap"].as_f64().unwrap(), 0.01);
    // From above there is both green land and blue sea.
    let ((width, height), pixels) = folder.pictures("above.png").remove(0);
    let fraction = |test: fn(&[u8]) -> bool| {
        pixels.chunks(3).filter(|pixel| test(pixel)).count() as f64 / f64::from(width * height)
    };
    assert!(
        fraction(|pixel| pixel[1] > pixel[2].saturating_add(10)) > 0.1
            && fraction(|pixel| pixel[2] > pixel[0].saturating_add(10)) > 0.2
    );
}
