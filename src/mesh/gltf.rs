//! Binary glTF 2.0: one mesh, with a primitive, a material and a picture for each sheet, or one solid.

use std::io::Write;
use std::path::Path;

use glam::Vec3;
use serde_json::{Value, json};

use super::{Mesh, Quad, Sheet, Solid, bounds};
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
        contents.write(out, name, primitives, json!({ "materials": materials, "textures": textures, "images": images }))
    })
}

impl Solid {
    /// It must not be empty.
    pub fn write_glb(&self, path: &Path, name: &str) -> Result<()> {
        let mut contents = Contents::default();
        let attributes = json!({
            "POSITION": contents.positions(self.positions.iter().copied()),
            "NORMAL": contents.attribute(self.normals().iter().map(Vec3::to_array)),
            "COLOR_0": contents.attribute(self.colors.iter().map(|color| color.clamp(Vec3::ZERO, Vec3::ONE).to_array())),
        });
        let indices = contents.indices(self.triangles.as_flattened());
        let primitives = vec![json!({ "attributes": attributes, "indices": indices, "material": 0 })];
        let material = json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.8 } });
        files::write_atomically(path, |out| contents.write(out, name, primitives, json!({ "materials": [material] })))
    }
}

impl Contents {
    /// `document` has the materials, and gets all else.
    fn write(
        self,
        out: &mut impl Write,
        name: &str,
        primitives: Vec<Value>,
        mut document: Value,
    ) -> files::WriteResult {
        document["asset"] = json!({ "version": "2.0", "generator": "Landform" });
        document["scene"] = 0.into();
        document["scenes"] = json!([{ "nodes": [0] }]);
        document["nodes"] = json!([{ "name": name, "mesh": 0 }]);
        document["meshes"] = json!([{ "name": name, "primitives": primitives }]);
        document["accessors"] = self.accessors.into();
        document["bufferViews"] = self.views.into();
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes);
        out.write_all(&[*b"glTF", 2u32.to_le_bytes(), length(28 + text.len() + self.bytes.len())?].concat())?;
        for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &self.bytes)] {
            out.write_all(&[length(chunk.len())?, *kind].concat())?;
            out.write_all(chunk)?;
        }
        Ok(())
    }

    fn primitive(&mut self, quads: &[&Quad]) -> Value {
        let corners = || quads.iter().flat_map(|quad| &quad.corners);
        let attributes = json!({
            "POSITION": self.positions(corners().map(|corner| corner.position)),
            "NORMAL": self.attribute(corners().map(|corner| corner.normal.normalize_or(Vec3::Y).to_array())),
            "TEXCOORD_0": self.attribute(corners().map(|corner| corner.uv.to_array())),
            "COLOR_0": self.attribute(quads.iter().flat_map(|quad| [quad.color.min(Vec3::ONE).to_array(); 4])),
        });
        let triangles = |(quad, first): (&&Quad, u32)| {
            let count = if quad.corners[2].position == quad.corners[3].position { 1 } else { 2 };
            Quad::TRIANGLES.into_iter().take(count).flatten().map(move |corner| 4 * first + corner as u32)
        };
        let indices: Vec<u32> = quads.iter().zip(0..).flat_map(triangles).collect();
        json!({ "attributes": attributes, "indices": self.indices(&indices) })
    }

    fn positions(&mut self, positions: impl Iterator<Item = Vec3> + Clone) -> usize {
        let accessor = self.attribute(positions.clone().map(|position| position.to_array()));
        let [low, high] = bounds(positions).map(|end| json!(end.to_array()));
        (self.accessors[accessor]["min"], self.accessors[accessor]["max"]) = (low, high);
        accessor
    }

    fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(bytemuck::cast_slice(indices), Some(INDICES));
        self.accessors.push(
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
        );
        self.accessors.len() - 1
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
