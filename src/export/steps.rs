//! The values for each engine's import dialog, and the steps to follow in words.

use serde_json::{Value, json};

use super::land::ExportData;
use super::manifest::CODES;
use super::{Engine, Layout};

/// The centimetres that all the codes span in Unreal, for each unit of its Z scale.
const UNREAL_CM_PER_Z_SCALE: f64 = 512.0;
/// The greatest width and height that Unity's inspector accepts, in metres.
const UNITY_LIMITS: [f64; 2] = [100_000.0, 10_000.0];

type Instructions = (Value, Vec<String>);

/// The manifest's `import` and `steps`. `tile` is the first tile's entry in the manifest.
pub(super) fn instructions(layout: &Layout, land: &ExportData, tile: &Value) -> Instructions {
    let full_height = land.code_step() * CODES;
    let (import, mut steps) = match layout.engine {
        Engine::Unreal => unreal(layout, full_height, tile),
        Engine::Unity => unity(layout, full_height, tile),
        Engine::Godot => godot(layout, tile),
        Engine::Blender => blender(layout, tile),
        Engine::Gis => return (json!({}), vec!["Each GeoTIFF holds its own position, so it opens as it is.".into()]),
    };
    if layout.tiles != [1; 2] {
        let key = if layout.engine == Engine::Godot { "import_position" } else { "position" };
        steps.push(format!("Each tile's `{key}` is under `tiles` in manifest.json. Row y0 is the north one."));
    }
    (import, steps)
}

fn unreal(layout: &Layout, full_height: f64, tile: &Value) -> Instructions {
    let [columns, rows] = layout.size;
    let [across, _] = layout.spacing.map(|metres| 100.0 * metres);
    let scale = json!([across, across, full_height * 100.0 / UNREAL_CM_PER_Z_SCALE]);
    let location = &tile["position"];
    let mut steps = vec![
        format!("In Landscape mode, choose Import from File, and {} ({columns} × {rows}).", text(&tile["height_file"])),
        format!("Set Scale to {}, and Location to {}. That is the landscape's centre.", xyz(&scale), xyz(location)),
        "Give each layer of the landscape's material its layer_*.png, or use color.png as its base colour.".into(),
    ];
    if layout.is_padded() {
        let [columns, rows] = layout.land_samples();
        steps.push(format!(
            "The land is the north-west {columns} × {rows} samples, and the rest fills whole components. To hide it, import holes.png as the visibility layer."
        ));
    }
    if layout.tiles != [1; 2] {
        steps.push("If Unreal offers a tiled import, decline it: that assumes tiles with no shared border. Import each as its own landscape.".into());
    }
    (json!({ "x_scale": scale[0], "y_scale": scale[1], "z_scale": scale[2], "location": location }), steps)
}

fn unity(layout: &Layout, full_height: f64, tile: &Value) -> Instructions {
    let [resolution, _] = layout.size;
    let [across, down] = layout.tile_metres();
    let size = json!([across, full_height, down]);
    let position = &tile["position"];
    let mut steps = vec![
        format!(
            "In a terrain's settings, choose Import Raw, and {}: 16 bits, resolution {resolution}, byte order Windows, not flipped.",
            text(&tile["height_file"])
        ),
        format!("Set Terrain Size to {}, and the terrain's position to {}.", xyz(&size), xyz(position)),
        "Import the splat maps and normal.png with sRGB off.".into(),
        format!(
            "Install the Terrain Tools package. In its Terrain Toolbox, under Terrain Utilities, add a terrain layer for each of `layers` in manifest.json, in order, and apply the splat maps ({0} × {0}).",
            resolution - 1
        ),
    ];
    let [widest, highest] = UNITY_LIMITS;
    if across.max(down) > widest {
        steps.push(format!("Unity's inspector stops at {widest} m wide, so cut this land up with --tiles."));
    }
    if full_height > highest {
        steps.push(format!("Unity's inspector stops at {highest} m high, so set TerrainData.size from a script."));
    }
    let import = json!({
        "depth": 16, "resolution": resolution, "byte_order": "Windows", "flip_vertically": false,
        "terrain_size": size, "position": position, "splat_resolution": resolution - 1,
    });
    (import, steps)
}

fn godot(layout: &Layout, tile: &Value) -> Instructions {
    let scale = layout.world_scale();
    let spacing = layout.vertex_spacing();
    let position = &tile["import_position"];
    let [height, control, color] = ["height_file", "control_file", "color_file"].map(|key| text(&tile[key]));
    let mut steps = vec![
        format!("In Terrain3D's importer, leave Vertex Spacing at 1, with a Region Size of {}.", layout.region()),
        format!(
            "Choose {height}, {control} and {color}. Set Import Position to {}, {}, Import Scale to {} and Height Offset to 0, and run the import.",
            position[0], position[2], scale as f32
        ),
        format!("Then set Vertex Spacing to {}.", spacing as f32),
        "The control map's texture ids count `layers` in manifest.json from 0. The colour map tints those textures."
            .into(),
    ];
    if scale != 1.0 {
        steps.push(format!(
            "Terrain3D cannot space its vertices {} m apart, so the land and its plants are at {} times their real size.",
            layout.spacing[0] as f32, scale as f32
        ));
    }
    let import = json!({
        "import_scale": if scale == 1.0 { json!(1) } else { json!(scale) }, "height_offset": 0, "vertex_spacing": spacing,
        "import_position": position, "region_size": layout.region(),
    });
    (import, steps)
}

fn blender(layout: &Layout, tile: &Value) -> Instructions {
    let [across, down] = layout.tile_metres();
    let (file, metres) = (text(&tile["height_file"]), format!("{} × {} m", across as f32, down as f32));
    let plane = format!("a plane of {metres} by {file}, with strength 1 and midlevel 0.");
    let import = "Choose File, Import, glTF 2.0, and landscape.glb. Raise the view's Clip End to see it all.";
    let steps = match layout.is_build {
        true => vec![format!("Displace {plane}")],
        false => vec![import.into(), format!("Or displace {plane}")],
    };
    (json!({ "plane_size": [across, down], "strength": 1, "midlevel": 0 }), steps)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Three numbers as a dialog labels them.
fn xyz(numbers: &Value) -> String {
    let numbers = numbers.as_array().into_iter().flatten().filter_map(Value::as_f64);
    ["X", "Y", "Z"]
        .iter()
        .zip(numbers)
        .map(|(axis, number)| format!("{axis} {}", number as f32))
        .collect::<Vec<_>>()
        .join(", ")
}
