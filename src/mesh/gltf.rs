//! Writes binary glTF 2.0: vertex-coloured solids, textured surfaces, water, and meshes that may be instanced.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use glam::{Quat, Vec2, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::material::{AlphaMode, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::texture::{Info, Sampler, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, Material, Node, Root};

use super::{Mesh, MeshTexture, Quad, Solid, bounds};
use crate::error::Result;
use crate::files;
use crate::raster::Codes;
use crate::settings::Choice;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const SPECULAR: &str = "KHR_materials_specular";

/// A primitive's vertex attributes.
type Attributes = BTreeMap<Checked<Semantic>, Index<Accessor>>;

/// A `.glb` file that is being built. Each of its meshes has one node.
#[derive(Default)]
pub(crate) struct Gltf {
    root: Root,
    /// The file's one binary buffer.
    bytes: Vec<u8>,
    /// The material that has been added for each texture of a mesh.
    materials: Vec<(MeshTexture, Index<Material>)>,
}

/// One placement of an instanced mesh.
pub(crate) struct Instance {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

/// Writes one mesh as a `.glb`, atomically. `mesh` must not be empty.
pub(crate) fn write_glb(path: &Path, name: &str, mesh: &Mesh) -> Result<()> {
    let mut file = Gltf::default();
    file.add_mesh(name, mesh, &[])?;
    file.write(path)
}

impl Solid {
    /// Writes the solid with its vertex colours as a `.glb`, atomically. It must not be empty.
    pub fn write_glb(&self, path: &Path, name: &str) -> Result<()> {
        let mut file = Gltf::default();
        let colors = file.attribute(self.colors.iter().map(|color| color.clamp(Vec3::ZERO, Vec3::ONE).to_array()));
        file.add_solid(name, self, [(Valid(Semantic::Colors(0)), colors)].into(), dielectric(name, 0.8, None));
        file.write(path)
    }
}

/// A material that is not metallic, with this roughness and perhaps a colour texture.
fn dielectric(name: &str, roughness: f32, base_color_texture: Option<Info>) -> Material {
    let pbr_metallic_roughness = PbrMetallicRoughness {
        metallic_factor: StrengthFactor(0.0),
        roughness_factor: StrengthFactor(roughness),
        base_color_texture,
        ..Default::default()
    };
    Material { name: Some(name.into()), pbr_metallic_roughness, ..Default::default() }
}

impl Gltf {
    /// Adds a mesh, with a primitive for each of its textures. With no `instances` it stands once, at the origin.
    pub fn add_mesh(&mut self, name: &str, mesh: &Mesh, instances: &[Instance]) -> Result<()> {
        let mut primitives = Vec::new();
        for texture in mesh.textures() {
            let material = self.mesh_material(&texture)?;
            primitives.push(
                self.quads(&mesh.quads.iter().filter(|quad| quad.texture == texture).collect::<Vec<_>>(), material),
            );
        }
        let node = self.add_node(name, primitives).value();
        if !instances.is_empty() {
            let each = || instances.iter();
            let attributes = serde_json::json!({ "attributes": {
                "TRANSLATION": self.vectors(each().map(|instance| instance.position.to_array()), None),
                "ROTATION": self.vectors(each().map(|instance| instance.rotation.to_array()), None),
                "SCALE": self.vectors(each().map(|instance| [instance.scale; 3]), None),
            }});
            self.root.nodes[node].extensions.get_or_insert_default().others.insert(INSTANCING.into(), attributes);
            self.use_extension(INSTANCING);
        }
        Ok(())
    }

    /// Adds a surface that has a PNG for its colour. `uvs` are each vertex's place on that, from its top left.
    pub fn add_textured(&mut self, name: &str, surface: &Solid, uvs: impl Iterator<Item = Vec2>, png: &[u8]) {
        let uvs = self.attribute(uvs.map(|uv| uv.to_array()));
        let clamp = Valid(WrappingMode::ClampToEdge);
        let sampler = self.root.push(Sampler { wrap_s: clamp, wrap_t: clamp, ..Default::default() });
        let material = dielectric(name, 1.0, Some(self.texture(png, Some(sampler))));
        let material = self.matte(material);
        self.add_solid(name, surface, [(Valid(Semantic::TexCoords(0)), uvs)].into(), material);
    }

    /// Adds a glossy surface of water, with each vertex's own colour and opacity.
    pub fn add_water(&mut self, name: &str, surface: &Solid, opacities: &[f32]) {
        let material = Material { alpha_mode: Valid(AlphaMode::Blend), ..dielectric(name, 0.12, None) };
        let colors =
            self.attribute(surface.colors.iter().zip(opacities).map(|(color, alpha)| color.extend(*alpha).to_array()));
        self.add_solid(name, surface, [(Valid(Semantic::Colors(0)), colors)].into(), material);
    }

    /// Weakens a material's specular reflection, which would otherwise lay a grey sheen over soil and foliage.
    fn matte(&mut self, mut material: Material) -> Material {
        let specular = serde_json::json!({ "specularFactor": 0.15 });
        material.extensions.get_or_insert_default().others.insert(SPECULAR.into(), specular);
        self.use_extension(SPECULAR);
        material
    }

    fn use_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
    }

    /// Writes the file atomically, with one scene that holds every node.
    pub fn write(self, path: &Path) -> Result<()> {
        let Self { mut root, bytes, .. } = self;
        root.asset.generator = Some("Landform".into());
        let nodes = (0..root.nodes.len() as u32).map(Index::new).collect();
        root.scene =
            Some(root.push(gltf_json::Scene { nodes, name: None, extensions: None, extras: Default::default() }));
        let byte_length = bytes.len().into();
        root.push(gltf_json::Buffer {
            byte_length,
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });

        files::write_atomically(path, |out| {
            let mut text = root.to_vec()?;
            text.resize(text.len().next_multiple_of(4), b' ');
            let length =
                |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).or(Err("a .glb holds at most 4 GiB"));
            // The header has 12 bytes, and each of the two chunks has 8 more.
            out.write_all(&[*b"glTF", 2u32.to_le_bytes(), length(28 + text.len() + bytes.len())?].concat())?;
            for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &bytes)] {
                out.write_all(&[length(chunk.len())?, *kind].concat())?;
                out.write_all(chunk)?;
            }
            Ok(())
        })
    }

    /// Adds a node with a solid's positions, normals and triangles, beside any other `attributes`.
    fn add_solid(&mut self, name: &str, solid: &Solid, mut attributes: Attributes, material: Material) {
        attributes.insert(Valid(Semantic::Positions), self.positions(solid.positions.iter().copied()));
        attributes.insert(Valid(Semantic::Normals), self.attribute(solid.normals().iter().map(Vec3::to_array)));
        let material = self.root.push(material);
        let primitive = self.triangles(attributes, solid.triangles.as_flattened(), material);
        self.add_node(name, vec![primitive]);
    }

    /// Adds a mesh of these primitives, and a node that shows it.
    fn add_node(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<Node> {
        let name = Some(name.to_owned());
        let mesh = gltf_json::Mesh {
            name: name.clone(),
            primitives,
            weights: None,
            extensions: None,
            extras: Default::default(),
        };
        let mesh = Some(self.root.push(mesh));
        self.root.push(Node { name, mesh, ..Default::default() })
    }

    /// The double-sided material for a mesh's texture, which is added at its first use.
    fn mesh_material(&mut self, texture: &MeshTexture) -> Result<Index<Material>> {
        if let Some((_, material)) = self.materials.iter().find(|(known, _)| known == texture) {
            return Ok(*material);
        }
        let name = if let MeshTexture::Plant(own) = texture { own.names()[own.chosen()] } else { "surface" };
        let material = Material {
            alpha_mode: Valid(if texture.is_opaque() { AlphaMode::Opaque } else { AlphaMode::Mask }),
            double_sided: true,
            ..dielectric(name, 0.8, Some(self.texture(&png(texture)?, None)))
        };
        let material = self.matte(material);
        Ok(self.materials.push_mut((texture.clone(), self.root.push(material))).1)
    }

    /// Embeds a PNG, and returns a material's reference to it.
    fn texture(&mut self, png: &[u8], sampler: Option<Index<Sampler>>) -> Info {
        let image = gltf_json::Image {
            buffer_view: Some(self.view(png, None)),
            mime_type: Some(gltf_json::image::MimeType("image/png".into())),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        };
        let source = self.root.push(image);
        let texture = gltf_json::Texture { source, sampler, name: None, extensions: None, extras: Default::default() };
        Info { index: self.root.push(texture), tex_coord: 0, extensions: None, extras: Default::default() }
    }

    /// A primitive of textured, coloured quads. A quad whose last two corners coincide is one triangle.
    fn quads(&mut self, quads: &[&Quad], material: Index<Material>) -> Primitive {
        let corners = || quads.iter().flat_map(|quad| &quad.corners);
        let attributes = [
            (Semantic::Positions, self.positions(corners().map(|corner| corner.position))),
            (Semantic::Normals, self.attribute(corners().map(|corner| corner.normal.normalize_or(Vec3::Y).to_array()))),
            (Semantic::TexCoords(0), self.attribute(corners().map(|corner| corner.uv.to_array()))),
            (
                Semantic::Colors(0),
                self.attribute(quads.iter().flat_map(|quad| [quad.color.min(Vec3::ONE).to_array(); 4])),
            ),
        ];
        let triangles = |(quad, first): (&&Quad, u32)| {
            let count = if quad.corners[2].position == quad.corners[3].position { 1 } else { 2 };
            Quad::TRIANGLES.into_iter().take(count).flatten().map(move |corner| 4 * first + corner as u32)
        };
        let indices: Vec<u32> = quads.iter().zip(0..).flat_map(triangles).collect();
        self.triangles(attributes.map(|(semantic, accessor)| (Valid(semantic), accessor)).into(), &indices, material)
    }

    /// A primitive with three of `indices` for each triangle.
    fn triangles(&mut self, attributes: Attributes, indices: &[u32], material: Index<Material>) -> Primitive {
        let view = self.view(bytemuck::cast_slice(indices), Some(Target::ElementArrayBuffer));
        Primitive {
            attributes,
            indices: Some(self.accessor(view, indices.len(), ComponentType::U32, Type::Scalar)),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    /// A vertex attribute of positions, with the bounding box that glTF requires of one.
    fn positions(&mut self, positions: impl Iterator<Item = Vec3> + Clone) -> Index<Accessor> {
        let index = self.attribute(positions.clone().map(|position| position.to_array()));
        let accessor = &mut self.root.accessors[index.value()];
        [accessor.min, accessor.max] = bounds(positions).map(|corner| Some(serde_json::json!(corner.to_array())));
        index
    }

    /// A vertex attribute of 2, 3 or 4 floats for each vertex.
    fn attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> Index<Accessor> {
        self.vectors(values, Some(Target::ArrayBuffer))
    }

    /// Appends vectors of 2, 3 or 4 floats to the buffer, and returns their accessor.
    fn vectors<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let numbers: Vec<f32> = values.flatten().collect();
        let view = self.view(bytemuck::cast_slice(&numbers), target);
        self.accessor(view, numbers.len() / N, ComponentType::F32, [Type::Vec2, Type::Vec3, Type::Vec4][N - 2])
    }

    /// An accessor of `count` elements that fill a view.
    fn accessor(
        &mut self,
        view: Index<View>,
        count: usize,
        component: ComponentType,
        element: Type,
    ) -> Index<Accessor> {
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(element),
            normalized: false,
            min: None,
            max: None,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    /// Appends bytes to the buffer, padded to a multiple of four, and returns their view.
    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_offset: Some(self.bytes.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(view)
    }
}

/// A mesh's texture as a PNG, whose alpha is not premultiplied. Transparent texels are grey, so that filtering leaves no
/// dark fringe.
fn png(texture: &MeshTexture) -> Result<Vec<u8>> {
    let mut picture = texture.picture().clone();
    for texel in &mut picture.texels {
        *texel = if texel.w > 0.0 { texel.truncate() / texel.w } else { Vec3::splat(0.8) }.extend(texel.w);
    }
    Codes::Rgba(&picture.bytes()).png(picture.size)
}
