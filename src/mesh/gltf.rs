//! Binary glTF 2.0: one mesh, with a primitive, a material and a picture for each sheet.

use std::io::Write;
use std::path::Path;

use glam::Vec3;
use serde_json::{Value, json};

use super::{Mesh, Quad, Sheet, bounds};
use crate::error::Result;
use crate::files;
use crate::settings::Choice;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

/// `mesh` must not be empty.
pub(crate) fn write_glb(path: &Path, name: &str, mesh: &Mesh) -> Result<()> {
    files::write_atomically(path, |out| {
        let mut contents = Contents::default();
        let (mut primitives, mut materials, mut textures, mut images) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, sheet) in mesh.sheets().enumerate() {
            let mut primitive =
                contents.primitive(&mesh.quads.iter().filter(|quad| quad.sheet == sheet).collect::<Vec<_>>());
            primitive["material"] = index.into();
            primitives.push(primitive);
            images.push(json!({ "bufferView": contents.view(&png(sheet)?, None), "mimeType": "image/png" }));
            textures.push(json!({ "source": index }));
            let is_solid = sheet.picture().texels.iter().all(|texel| texel.w == 1.0);
            materials.push(json!({
                "name": sheet.names()[sheet.chosen()],
                "pbrMetallicRoughness": { "baseColorTexture": { "index": index }, "metallicFactor": 0, "roughnessFactor": 0.8 },
                "alphaMode": if is_solid { "OPAQUE" } else { "MASK" },
                "doubleSided": true,
            }));
        }
        let mut text = serde_json::to_vec(&json!({
            "asset": { "version": "2.0", "generator": "Landform" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": name, "mesh": 0 }],
            "meshes": [{ "name": name, "primitives": primitives }],
            "materials": materials,
            "textures": textures,
            "images": images,
            "accessors": contents.accessors,
            "bufferViews": contents.views,
            "buffers": [{ "byteLength": contents.bytes.len() }],
        }))?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes);
        out.write_all(&[*b"glTF", 2u32.to_le_bytes(), length(28 + text.len() + contents.bytes.len())?].concat())?;
        for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &contents.bytes)] {
            out.write_all(&[length(chunk.len())?, *kind].concat())?;
            out.write_all(chunk)?;
        }
        Ok(())
    })
}

impl Contents {
    fn primitive(&mut self, quads: &[&Quad]) -> Value {
        let corners = || quads.iter().flat_map(|quad| &quad.corners);
        let position = self.attribute(corners().map(|corner| corner.position.to_array()));
        let [low, high] = bounds(corners().map(|corner| corner.position)).map(|end| json!(end.to_array()));
        (self.accessors[position]["min"], self.accessors[position]["max"]) = (low, high);
        let attributes = json!({
            "POSITION": position,
            "NORMAL": self.attribute(corners().map(|corner| corner.normal.normalize_or(Vec3::Y).to_array())),
            "TEXCOORD_0": self.attribute(corners().map(|corner| corner.uv.to_array())),
            "COLOR_0": self.attribute(quads.iter().flat_map(|quad| [quad.color.min(Vec3::ONE).to_array(); 4])),
        });
        let triangles = |(quad, first): (&&Quad, u32)| {
            let count = if quad.corners[2].position == quad.corners[3].position { 1 } else { 2 };
            Quad::TRIANGLES.into_iter().take(count).flatten().map(move |corner| 4 * first + corner as u32)
        };
        let indices: Vec<u32> = quads.iter().zip(0..).flat_map(triangles).collect();
        let view = self.view(bytemuck::cast_slice(&indices), Some(INDICES));
        self.accessors.push(
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
        );
        json!({ "attributes": attributes, "indices": self.accessors.len() - 1 })
    }

    fn attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        let numbers: Vec<f32> = values.flatten().collect();
        let view = self.view(bytemuck::cast_slice(&numbers), Some(VERTICES));
        self.accessors.push(json!({ "bufferView": view, "componentType": FLOAT, "count": numbers.len() / N, "type": format!("VEC{N}") }));
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }
}

/// PNG keeps colour and coverage apart. Clear texels take a leaf's grey, so that filtering leaves no dark fringe.
fn png(sheet: Sheet) -> Result<Vec<u8>, png::EncodingError> {
    let mut picture = sheet.picture().clone();
    for texel in &mut picture.texels {
        *texel = if texel.w > 0.0 { texel.truncate() / texel.w } else { Vec3::splat(0.8) }.extend(texel.w);
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size[0], picture.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.bytes().as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
