//! Reads a binary glTF 2.0 file as one model: its scene's triangles, with their base colours and textures.

use std::sync::Arc;

use glam::{Affine2, Mat3, Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Document, Primitive, Semantic};

use super::{MeshTexture, Model, ModelVertex, Picture};
use crate::error::{Error, Result, bail};
use crate::files::MIB;
use crate::raster::{Image, Transfer};

pub(crate) const MAX_GLB_BYTES: u64 = 256 * MIB;
const MAX_TRIANGLES: usize = 2_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// The most nodes that a scene may place. It also ends a loop among the nodes of a damaged file.
const MAX_NODES: usize = 100_000;
const MAX_TEXTURES: usize = 16;
/// Each texture is resampled to a square whose side is a power of two, and no more than this.
const MAX_TEXTURE_SIDE: u32 = 1024;

fn damaged(part: &str) -> Error {
    Error::new(format!("the .glb is cut short or damaged: {part} cannot be read"))
}

impl Model {
    pub fn from_glb(bytes: &[u8]) -> Result<Self> {
        let (document, buffer) = parse(bytes)?;
        let mut reader = Reader {
            document: &document,
            buffer: &buffer,
            model: Self::with_textures(Vec::new()),
            sources: Vec::new(),
        };
        let scene = document.default_scene().or(document.scenes().next());
        let mut pending: Vec<_> =
            scene.iter().flat_map(|scene| scene.nodes()).map(|node| (node, Mat4::IDENTITY)).collect();
        let mut visited = 0;
        while let Some((node, parent)) = pending.pop() {
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            node.mesh().iter().flat_map(|mesh| mesh.primitives()).try_for_each(|part| reader.add(&part, transform))?;
            pending.extend(node.children().map(|child| (child, transform)));
            visited += 1;
            if visited + pending.len() > MAX_NODES {
                bail!("its scene is over the limit of {MAX_NODES} nodes, or its nodes form a loop");
            }
        }
        let model = reader.model;
        if !model.area_normals().map(Vec3::length).sum::<f32>().is_normal() {
            bail!("its scene has no triangles with an area");
        }
        Ok(model)
    }
}

/// Returns the validated document and its binary chunk.
fn parse(bytes: &[u8]) -> Result<(Document, Vec<u8>)> {
    let Some([b'g', b'l', b'T', b'F', _, _, _, _, length @ ..]) = bytes.first_chunk::<12>() else {
        bail!("it is not a binary glTF file; export it as .glb");
    };
    if !(20..=bytes.len()).contains(&(u32::from_le_bytes(*length) as usize)) {
        return Err(damaged("its header"));
    }
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes)
        .map_err(|_| Error::new("its scene is empty, or its JSON is cut short or damaged"))?;
    let mut root = document.into_json();
    // A material's further properties are not drawn in any case.
    root.extensions_required.retain(|name| name != "KHR_texture_transform" && !name.starts_with("KHR_materials_"));
    if let Some(extension) = root.extensions_required.first() {
        bail!("it needs the extension `{extension}`; export it again without compression or extensions");
    }
    if root.buffers.iter().any(|buffer| buffer.uri.is_some()) {
        bail!("its data is in another file; export it as one .glb");
    }
    // The library's validation indexes the accessors before it checks those indices.
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err(damaged("a mesh"));
    }
    let document = Document::from_json(root).map_err(|cause| Error::new(format!("it is not valid glTF: {cause}")))?;
    Ok((document, blob.unwrap_or_default()))
}

struct Reader<'a> {
    document: &'a Document,
    buffer: &'a [u8],
    model: Model,
    /// What each of the model's textures was made from: an image, and the alpha under which it is cut out.
    sources: Vec<Option<(usize, f32)>>,
}

impl Reader<'_> {
    /// Adds a primitive's triangles. Points and lines are left out.
    fn add(&mut self, primitive: &Primitive, transform: Mat4) -> Result<()> {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        let material = primitive.material();
        let surface = material.pbr_metallic_roughness();
        let uv_set = surface.base_color_texture().map_or(0, |info| info.tex_coord());
        // glTF turns texture coordinates the other way, as their v points down.
        let to_uv =
            surface.base_color_texture().and_then(|info| info.texture_transform()).map_or(Affine2::IDENTITY, |own| {
                Affine2::from_scale_angle_translation(own.scale().into(), -own.rotation(), own.offset().into())
            });
        self.check_accessors(primitive, uv_set)?;
        let texture = self.texture_of(&material)?;
        let reader = primitive.reader(|_| Some(self.buffer));
        let positions = reader.read_positions().ok_or_else(|| damaged("a mesh's positions"))?;
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut uvs = reader.read_tex_coords(uv_set).into_iter().flat_map(|uvs| uvs.into_f32());
        let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());
        let to_normal = Mat3::from_mat4(transform).inverse().transpose();
        let vertex = |position| ModelVertex {
            position: transform.transform_point3(Vec3::from(position)),
            normal: (to_normal * Vec3::from(normals.next().unwrap_or_default())).normalize_or_zero(),
            uv: to_uv.transform_point2(Vec2::from(uvs.next().unwrap_or_default())),
            color: (Vec3::from_slice(&surface.base_color_factor()) * Vec3::from(colors.next().unwrap_or([1.0; 3])))
                .max(Vec3::ZERO)
                .min(Vec3::ONE),
            texture,
        };
        let vertices = positions.map(vertex).collect::<Vec<_>>();
        let indices: Vec<u32> =
            reader.read_indices().map_or((0..vertices.len() as u32).collect(), |all| all.into_u32().collect());
        let is_finite =
            |vertex: &ModelVertex| vertex.position.abs().cmplt(Vec3::splat(1e9)).all() && vertex.uv.is_finite();
        if indices.iter().any(|index| *index as usize >= vertices.len()) || !vertices.iter().all(is_finite) {
            return Err(damaged("a mesh's vertices"));
        }
        let mut triangles = triangles_of(primitive.mode(), &indices);
        if transform.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.append(Model { vertices, triangles, textures: Vec::new() })
    }

    /// Appends a part to the model, and gives a normal to each vertex that has none.
    fn append(&mut self, mut part: Model) -> Result<()> {
        let first = self.model.vertices.len();
        if self.model.triangles.len() + part.triangles.len() > MAX_TRIANGLES
            || first + part.vertices.len() > MAX_VERTICES
        {
            bail!("it is over the limit of {MAX_TRIANGLES} triangles; decimate it first");
        }
        let mut sums = vec![Vec3::ZERO; part.vertices.len()];
        for (triangle, normal) in part.triangles.iter().zip(part.area_normals()) {
            triangle.iter().for_each(|corner| sums[*corner as usize] += normal);
        }
        for (vertex, sum) in part.vertices.iter_mut().zip(sums) {
            vertex.normal = vertex.normal.normalize_or(sum.normalize_or(Vec3::Y));
        }
        self.model.vertices.extend(part.vertices);
        self.model.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|corner| corner + first as u32)));
        Ok(())
    }

    /// Refuses any accessor that is read whose type or extent is wrong, since the library's readers assume both.
    fn check_accessors(&self, primitive: &Primitive, uv_set: u32) -> Result<()> {
        use DataType::{F32, U8, U16, U32};
        let expected: [(_, _, &[_], &[_]); 5] = [
            ("positions", primitive.get(&Semantic::Positions), &[F32], &[Dimensions::Vec3]),
            ("normals", primitive.get(&Semantic::Normals), &[F32], &[Dimensions::Vec3]),
            ("texture coordinates", primitive.get(&Semantic::TexCoords(uv_set)), &[F32, U8, U16], &[Dimensions::Vec2]),
            ("colours", primitive.get(&Semantic::Colors(0)), &[F32, U8, U16], &[Dimensions::Vec3, Dimensions::Vec4]),
            ("indices", primitive.indices(), &[U8, U16, U32], &[Dimensions::Scalar]),
        ];
        for (name, accessor, types, shapes) in expected {
            let Some(accessor) = accessor else { continue };
            if accessor.sparse().is_some() {
                bail!("a mesh's {name} are sparse; export it again without sparse accessors");
            }
            let fits = |view: gltf::buffer::View| {
                let stride = view.stride().unwrap_or(accessor.size());
                let last = accessor.count().checked_sub(1)?.checked_mul(stride)?.checked_add(accessor.offset())?;
                Some(stride >= accessor.size() && last.checked_add(accessor.size())? <= self.bytes_of(&view)?.len())
            };
            let is_typed = types.contains(&accessor.data_type()) && shapes.contains(&accessor.dimensions());
            if !is_typed || accessor.view().and_then(fits) != Some(true) {
                return Err(damaged(&format!("a mesh's {name}")));
            }
        }
        Ok(())
    }

    fn bytes_of(&self, view: &gltf::buffer::View) -> Option<&[u8]> {
        self.buffer.get(view.offset()..)?.get(..view.length())
    }

    /// The index among the model's textures of a material's base colour, which is decoded at its first use.
    fn texture_of(&mut self, material: &gltf::Material) -> Result<u32> {
        let cutoff =
            if material.alpha_mode() == AlphaMode::Opaque { 0.0 } else { material.alpha_cutoff().unwrap_or(0.5) };
        let info = material.pbr_metallic_roughness().base_color_texture();
        let source = info.map(|info| (info.texture().source().index(), cutoff));
        if let Some(index) = self.sources.iter().position(|known| *known == source) {
            return Ok(index as u32);
        }
        if self.sources.len() == MAX_TEXTURES {
            bail!("it is over the limit of {MAX_TEXTURES} colour textures; bake them into fewer");
        }
        let texture = source.map_or(Ok(MeshTexture::white()), |(image, cutoff)| self.decode(image, cutoff))?;
        self.sources.push(source);
        self.model.textures.push(texture);
        Ok(self.sources.len() as u32 - 1)
    }

    fn decode(&self, image: usize, cutoff: f32) -> Result<MeshTexture> {
        let view = self.document.as_json().images[image].buffer_view;
        let Some(view) = view.and_then(|view| self.document.views().nth(view.value())) else {
            bail!("its image {image} is in another file; export it with its images packed");
        };
        let bytes = self.bytes_of(&view).ok_or_else(|| damaged("an image"))?;
        let decoded = Image::decode(bytes).map_err(|cause| Error::new(format!("in its image {image}, {cause}")))?;
        let side = decoded.size[0].max(decoded.size[1]).next_power_of_two().min(MAX_TEXTURE_SIDE);
        let texel = |pixel| {
            let color = Transfer::Srgb.decode(pixel);
            color.map(f32::sqrt).with_w(1.0) * f32::from(color.w >= cutoff)
        };
        let texels = decoded.resized([side; 2], Transfer::Srgb).pixels.into_iter().map(texel).collect();
        Ok(MeshTexture::Imported(Arc::new(Picture { size: [side; 2], texels })))
    }
}

fn triangles_of(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.array_windows();
    match mode {
        Mode::TriangleStrip => {
            runs.enumerate().map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => runs.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
