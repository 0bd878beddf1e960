//! Importing and simplifying models.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::*;
use crate::random::Random;
use crate::raster::cells;

/// A dome of radius 1 in `2 · side²` triangles, with a texture that has holes.
fn dome(side: u32) -> Model {
    let vertex = |node: [u32; 2]| {
        let uv = glam::UVec2::from(node).as_vec2() / side as f32;
        let position = Vec3::new(2.0 * uv.x - 1.0, 0.7, 2.0 * uv.y - 1.0).normalize();
        ModelVertex { position, normal: position, uv, color: Vec3::new(0.5, 0.25, 1.0), texture: 0 }
    };
    let quad = |[x, y]: [u32; 2]| {
        [[0, side + 1, 1], [1, side + 1, side + 2]].map(|corners| corners.map(|offset| y * (side + 1) + x + offset))
    };
    let picture =
        Picture { size: [2, 2], texels: vec![Vec4::ONE, Vec4::ZERO, Vec4::ONE, Vec4::new(0.5, 0.5, 0.5, 1.0)] };
    Model {
        vertices: cells([side + 1; 2]).map(vertex).collect(),
        triangles: cells([side; 2]).flat_map(quad).collect(),
        textures: vec![MeshTexture::Imported(picture.into())],
    }
}

fn glb_of(model: &Model) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    write_glb(&folder.path().join("a.glb"), "a", &model.mesh()).unwrap();
    std::fs::read(folder.path().join("a.glb")).unwrap()
}

/// A `.glb` with its JSON changed.
fn edited(glb: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file = ::gltf::Glb::from_slice(glb).unwrap();
    let mut root = serde_json::from_slice(&file.json).unwrap();
    edit(&mut root);
    file.json = serde_json::to_vec(&root).unwrap().into();
    file.to_vec().unwrap()
}

#[test]
fn a_glb_comes_back_with_its_transforms_colours_and_holes() {
    let original = dome(4);
    let nested = edited(&glb_of(&original), |root| {
        root["nodes"][0]["scale"] = json!([-2, 2, 2]);
        root["nodes"].as_array_mut().unwrap().push(json!({ "children": [0], "translation": [10, 0, 0] }));
        root["scenes"][0]["nodes"] = json!([1]);
        root["extensionsRequired"] = json!(["KHR_texture_transform"]);
        root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({ "KHR_texture_transform": { "scale": [8, 2], "offset": [1, 0] } });
    });
    let model = Model::from_glb(&nested).unwrap();
    assert_eq!(model.triangles.len(), 32);
    assert_eq!(model.vertices.iter().fold(Vec2::ZERO, |most, vertex| most.max(vertex.uv)), Vec2::new(9.0, 2.0));
    for vertex in &model.vertices {
        assert!((vertex.position - Vec3::new(10.0, 0.0, 0.0)).abs_diff_eq(2.0 * vertex.normal, 1e-5));
        assert!(vertex.color.abs_diff_eq(Vec3::new(0.5, 0.25, 1.0), 1e-6));
    }
    assert!(model.area_normals().all(|normal| normal.y > 0.0), "a mirrored node keeps its triangles facing out");
    let texel = |u, v| model.textures[0].picture().at(Vec2::new(u, v));
    assert_eq!((texel(0.25, 0.25), texel(0.75, 0.25)), (Vec4::ONE, Vec4::ZERO));
    assert!((texel(0.75, 0.75).x - 0.5).abs() < 0.04);
}

#[test]
fn a_glb_that_cannot_be_read_says_why() {
    let glb = glb_of(&dome(2));
    let refusal = |bytes: &[u8]| Model::from_glb(bytes).err().unwrap().to_string();
    assert!(refusal(b"{ \"asset\": { \"version\": \"2.0\" } }").contains("export it as .glb"));
    assert!((12..glb.len()).all(|length| refusal(&glb[..length]).contains("cut short")));
    for (pointer, value, cause) in [
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), "loop"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/images/0", json!({ "uri": "bark.png" }), "another file"),
        ("/accessors/0/count", json!(1_000_000_000), "positions"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "a mesh"),
    ] {
        let message = refusal(&edited(&glb, |root| *root.pointer_mut(pointer).unwrap() = value));
        assert!(message.contains(cause), "{pointer}: {message}");
    }
    let compressed = edited(&glb, |root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    assert!(refusal(&compressed).contains("KHR_draco_mesh_compression"));
}

#[test]
fn no_wrong_number_in_a_glb_panics_or_gives_a_broken_model() {
    fn numbers(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
            Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
            number @ Value::Number(_) => vec![number],
            _ => Vec::new(),
        }
    }
    let glb = glb_of(&dome(2));
    let mut random = Random::new(1);
    let mut pick = |count: usize| (random.fraction() * count as f64) as usize;
    for _ in 0..1500 {
        let wrong = [0, 1, 2, 3, 5, 6, 7, 64, 5120, 5121, 5123, 5125, 5126, u64::from(u32::MAX), u64::MAX];
        let bytes = edited(&glb, |root| {
            let mut all = numbers(root);
            let index = pick(all.len());
            *all[index] = json!(wrong[pick(wrong.len())]);
        });
        if let Ok(model) = Model::from_glb(&bytes) {
            assert!(model.simplified(3).mesh().positions().all(Vec3::is_finite));
        }
    }
}

#[test]
fn a_simplified_model_meets_its_budget_and_keeps_its_shape() {
    let whole = dome(60);
    let area = |model: &Model| model.area_normals().map(Vec3::length).sum::<f32>();
    for most in [1500, 160] {
        let model = whole.simplified(most);
        assert!((most / 2..=most).contains(&model.triangles.len()), "{}", model.triangles.len());
        assert!(model.vertices.iter().all(|vertex| (vertex.position.length() - 1.0).abs() < 0.02));
        assert!(area(&model) > 0.75 * area(&whole));
    }
}
