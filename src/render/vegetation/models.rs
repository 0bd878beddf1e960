//! Packs the specimens of every species for the GPU: their meshes, their impostors, and the atlas of bark and leaves. A
//! specimen is one of the five models that stand for all plants of a species: two young ones and three mature ones.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use wgpu::TextureFormat::Rgba8Unorm;

use super::impostors::{self, Impostor, occlusion_factor};
use crate::error::{Error, Result};
use crate::fields::Inputs;
use crate::gpu::{Bindings, Buffer, Gpu, Texture, shader_struct};
use crate::mesh::{Mesh, MeshTexture, Part, PlantTexture, Quad, Vertex};
use crate::plants::{Budget, SPECIMENS, SpeciesSettings, Specimens};
use crate::render::atlas::{self, MipLevels};
use crate::settings::Color;

/// The number of quads in one instance of a draw.
const CHUNK: usize = crate::render::quads::CHUNK as usize;
/// The most layers that every adapter allows in an array texture.
const MAX_IMPORTED_TEXTURES: usize = 256;
/// The mesh budget of a mature specimen. `BUDGET_FRACTIONS` scales it for the younger ones.
const BUDGET: Budget = Budget { limbs: 1950, cards: 2600, tolerance: 0.003 };
const BUDGET_FRACTIONS: [f32; SPECIMENS] = [0.3, 0.6, 1.0, 1.0, 1.0];
/// The number of ground-cover species (tussocks, flowers and turf), as in `shaders/render/vegetation/specimen.wgsl`.
const GRASS_SPECIES: usize = 3;
/// The petal colour of each specimen of the flowers in the grass, in sRGB.
const PETAL_COLORS: [[u8; 3]; SPECIMENS] =
    [[255, 255, 255], [255, 214, 40], [255, 255, 255], [150, 120, 235], [240, 110, 150]];

shader_struct!("render/vegetation/model", PlantModel);

/// A mesh vertex in 16 bytes, which `shaders/render/vegetation/mesh.wgsl` unpacks.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct PackedVertex {
    /// The position and the quad's level-of-detail rank, as signed normalised values.
    position_and_rank: [i16; 4],
    /// The normal, in octahedral encoding.
    normal: [i8; 2],
    /// The texture coordinates: u in 255ths, and v in 31sts so that bark can repeat.
    uv: [u8; 2],
    /// The square root of the linear colour.
    color: [u8; 3],
    /// The atlas layer in the low five bits, and the flags `IS_LEAF` and `IS_CARD` above them.
    flags: u8,
}

/// One specimen, ready to upload.
struct PackedModel {
    model: PlantModel,
    quads: Vec<[PackedVertex; 4]>,
    textures: Vec<MeshTexture>,
    /// For an imported mesh, the texture coordinates of each vertex, and the index of its texture in `textures`.
    imported_uvs: Vec<(Vec2, usize)>,
    impostor: Impostor,
}

/// The GPU buffers and textures of all plant models.
pub(super) struct Models {
    /// The specimens of the ecosystem's species.
    sources: Vec<Arc<Specimens>>,
    /// The packed specimens of the ground cover, and then those of `sources`.
    species: Vec<Arc<Vec<PackedModel>>>,
    table: Buffer,
    corners: Buffer,
    /// The atlas of bark and leaves, one layer for each texture in use.
    atlas: Texture,
    imported: ImportedTextures,
    impostor_colors: Texture,
    impostor_shapes: Texture,
}

/// The textures of imported meshes, which are larger than the atlas's and need finer coordinates than a vertex has.
struct ImportedTextures {
    is_used: bool,
    atlas: Texture,
    /// As `imported_uvs` in `shaders/render/vegetation/mesh.wgsl`.
    uvs: Buffer,
}

impl ImportedTextures {
    fn of(gpu: &Gpu, specimens: &[&PackedModel]) -> Result<Self> {
        let mut textures = Vec::new();
        let mut uvs = Vec::new();
        let mut first = 0;
        for packed in specimens {
            for (index, (uv, own)) in packed.imported_uvs.iter().enumerate() {
                let layer = textures.iter().position(|known| *known == packed.textures[*own]).unwrap_or(textures.len());
                textures.extend((layer == textures.len()).then(|| packed.textures[*own].clone()));
                uvs.resize(first + index, [0.0; 4]);
                uvs.push([uv.x, uv.y, layer as f32, 1.0]);
            }
            first += 4 * packed.quads.len();
        }
        let is_used = !uvs.is_empty();
        uvs.resize(if is_used { first } else { 0 }, [0.0; 4]);
        if textures.len() > MAX_IMPORTED_TEXTURES {
            let problem = format!("their meshes are over the limit of {MAX_IMPORTED_TEXTURES} textures together");
            return Err(Error::at_key("ecosystem.species", problem));
        }
        Ok(Self {
            is_used,
            atlas: atlas::upload(gpu, "imported_atlas", &textures),
            uvs: Buffer::array(gpu, "imported_uvs", &uvs),
        })
    }
}

impl Models {
    /// Whether these models were packed from exactly these specimens.
    pub fn are_packed_from(&self, sources: &[Arc<Specimens>]) -> bool {
        self.sources.iter().map(Arc::as_ptr).eq(sources.iter().map(Arc::as_ptr))
    }

    /// Packs and uploads the specimens, each species on its own thread. Species that `last` has packed are reused.
    pub fn new(gpu: &Gpu, sources: &[Arc<Specimens>], last: Option<&Self>) -> Result<Self> {
        let known = |source: &Arc<Specimens>| {
            let last = last?;
            last.sources
                .iter()
                .position(|old| Arc::ptr_eq(old, source))
                .map(|index| Arc::clone(&last.species[GRASS_SPECIES + index]))
        };
        let species = std::thread::scope(|scope| {
            let pack = |source| scope.spawn(move || known(source).map_or_else(|| pack_all(source, |_, _| ()), Ok));
            let threads: Vec<_> = sources.iter().map(pack).collect();
            let ground_cover =
                last.map_or_else(|| pack_ground_cover(gpu), |last| Ok(last.species[..GRASS_SPECIES].to_vec()))?;
            let packed = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ground_cover.into_iter().map(Ok).chain(packed).collect::<Result<Vec<_>>>()
        })?;

        let specimens: Vec<_> = species.iter().flat_map(|specimens| specimens.iter()).collect();
        let textures: Vec<_> = (PlantTexture::all().map(MeshTexture::Plant))
            .filter(|texture| specimens.iter().any(|packed| packed.textures.contains(texture)))
            .collect();
        // The atlas holds only the textures in use, so each vertex's texture number is mapped to its layer there.
        let layers: Vec<_> = PlantTexture::all()
            .map(|texture| textures.iter().position(|used| *used == MeshTexture::Plant(texture)).unwrap_or(0) as u8)
            .collect();
        let mut table = Vec::new();
        let mut corners = Vec::new();
        for packed in &specimens {
            table.push(PlantModel { first: corners.len() as u32 / 4, ..packed.model });
            let with_layer = |corner: &PackedVertex| PackedVertex {
                flags: corner.flags & !LAYER_MASK | layers[usize::from(corner.flags & LAYER_MASK)],
                ..*corner
            };
            corners.extend(packed.quads.as_flattened().iter().map(with_layer));
        }
        if size_of_val(&corners[..]) > gpu.max_buffer_bytes() {
            return Err(Error::at_key(
                "ecosystem.species",
                "their meshes are too large for this GPU together; draw leaves with `~`",
            ));
        }
        let atlas = atlas::upload(gpu, "atlas", &textures);
        let imported = ImportedTextures::of(gpu, &specimens)?;
        let impostor_colors = upload(
            gpu,
            "impostor_colors",
            impostors::SIZE,
            specimens.iter().map(|packed| &packed.impostor.colors).collect(),
        );
        let impostor_shapes = upload(
            gpu,
            "impostor_shapes",
            impostors::SIZE.map(|side| side / 2),
            specimens.iter().map(|packed| &packed.impostor.shapes).collect(),
        );
        let table = Buffer::structs(gpu, "models", &table);
        let corners = Buffer::array(gpu, "vertices", &corners);
        Ok(Self {
            sources: sources.to_vec(),
            species,
            table,
            corners,
            atlas,
            imported,
            impostor_colors,
            impostor_shapes,
        })
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        (bindings.buffer("models", &self.table).buffer("vertices", &self.corners).texture("atlas", &self.atlas))
            .flag("HAS_IMPORTED_MESHES", self.imported.is_used)
            .texture("imported_atlas", &self.imported.atlas)
            .buffer("imported_uvs", &self.imported.uvs)
            .texture("impostor_colors", &self.impostor_colors)
            .texture("impostor_shapes", &self.impostor_shapes)
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.table.bytes()
            + self.corners.bytes()
            + [&self.atlas, &self.impostor_colors, &self.impostor_shapes].into_iter().map(Texture::bytes).sum::<u64>()
    }
}

/// Uploads an array texture with one mip chain for each layer.
fn upload(gpu: &Gpu, label: &str, size: [u32; 2], layers: Vec<&MipLevels>) -> Texture {
    Texture::from_mip_chains(gpu, label, size, Rgba8Unorm, &layers.into_iter().cloned().collect::<Vec<_>>())
}

/// Grows and packs the grass and the flowers that are scattered around the eye.
fn pack_ground_cover(gpu: &Gpu) -> Result<Vec<Arc<Vec<PackedModel>>>> {
    let grow = |species: Option<SpeciesSettings>| {
        let (mut assets, mut warnings) = Default::default();
        let inputs = &mut Inputs::new(&mut assets, &mut warnings, false);
        species.unwrap_or_default().specimens(gpu, inputs)
    };
    let daisies = grow(SpeciesSettings::from_library("daisy"))?;
    let turf = SpeciesSettings {
        grammar: Some(include_str!("../../../assets/species/turf.lsys").into()),
        ..Default::default()
    };
    let dye = |index: usize, quad: &mut Quad| {
        if quad.texture == MeshTexture::Plant(PlantTexture::Blossom) {
            quad.color = Color(PETAL_COLORS[index]).linear().into();
        }
    };
    // The order is tussocks, flowers and turf. The flowers leave out the youngest specimen, and each has its own
    // colour.
    Ok(vec![
        pack_all(&grow(SpeciesSettings::from_library("grass"))?, |_, _| ())?,
        pack_all(&std::array::from_fn(|index| daisies[1 + index % 4].clone()), dye)?,
        pack_all(&grow(Some(turf))?, |_, _| ())?,
    ])
}

/// Meshes and packs a species' specimens. `edit` may change each quad, and is given the index of its specimen.
fn pack_all(specimens: &Specimens, edit: impl Fn(usize, &mut Quad)) -> Result<Arc<Vec<PackedModel>>> {
    let pack = |index: usize| {
        let [limbs, cards] = [BUDGET.limbs, BUDGET.cards].map(|most| (most as f32 * BUDGET_FRACTIONS[index]) as usize);
        let mut mesh = specimens[index].mesh(Budget { limbs, cards, ..BUDGET })?;
        mesh.quads.iter_mut().for_each(|quad| edit(index, quad));
        Ok(PackedModel::of(mesh))
    };
    (0..SPECIMENS).map(pack).collect::<Result<_>>().map(Arc::new)
}

/// The bits of a vertex's flags: its atlas layer, and the two of `shaders/render/vegetation/mesh.wgsl`.
const LAYER_MASK: u8 = 0x1f;
const IS_LEAF: u8 = 0x40;
const IS_CARD: u8 = 0x80;
/// The levels of detail that a model's table of chunks has.
const LOD_STEPS: f32 = 16.0;

impl PackedModel {
    /// Scales a mesh so that its coordinates are within ±1, bakes its impostor, and pads its quads to whole chunks.
    ///
    /// The quads must be sorted by rank: the level of detail, from 0 to 1, at which each appears. Any level then draws
    /// the first few chunks, and the model's `chunks` table says how many.
    fn of(mut mesh: Mesh) -> Self {
        let widest = mesh.positions().map(|position| position.abs().max_element()).fold(1e-6, f32::max);
        mesh.quads.iter_mut().flat_map(|quad| &mut quad.corners).for_each(|corner| corner.position /= widest);
        let bounds = mesh
            .positions()
            .map(|position| vec2(position.xz().length(), position.y))
            .fold(Vec2::splat(1e-3), Vec2::max);
        let impostor = Impostor::of(&mesh, bounds);
        let count_to = |rank: f32| mesh.quads.partition_point(|quad| quad.rank <= rank);
        let model = PlantModel {
            color: impostor.mean_color.into(),
            first: 0,
            bounds: bounds.into(),
            last_card_rank: mesh
                .quads
                .iter()
                .rfind(|quad| quad.part == Part::Card)
                .map_or(1.0, |quad| quad.rank.max(1e-6)),
            opacity: impostor.opacity,
            chunks: std::array::from_fn(|index| count_to((index + 1) as f32 / LOD_STEPS).div_ceil(CHUNK) as u32),
        };
        let mut quads: Vec<_> =
            mesh.quads.iter().map(|quad| quad.corners.map(|vertex| PackedVertex::of(quad, vertex))).collect();
        quads.resize(quads.len().next_multiple_of(CHUNK), bytemuck::Zeroable::zeroed());
        let textures = mesh.textures();
        let imported = mesh.quads.iter().filter(|quad| matches!(quad.texture, MeshTexture::Imported(_)));
        let uvs = |quad: &Quad| {
            let texture = textures.iter().position(|texture| *texture == quad.texture).unwrap_or(0);
            quad.corners.map(|corner| (corner.uv, texture))
        };
        Self { model, quads, imported_uvs: imported.flat_map(uvs).collect(), textures, impostor }
    }
}

impl PackedVertex {
    /// Packs a corner of a quad. Its ambient occlusion is baked into its colour.
    fn of(quad: &Quad, vertex: Vertex) -> Self {
        let normal = vertex.normal / vertex.normal.abs().element_sum();
        let folded = if normal.y < 0.0 { (1.0 - normal.zx().abs()) * normal.xz().signum() } else { normal.xz() };
        let sqrt_color = (quad.color * occlusion_factor(vertex.sky_visibility)).min(Vec3::ONE).map(f32::sqrt);
        let kind = match quad.part {
            Part::Limb => 0,
            Part::Polygon => IS_LEAF,
            Part::Card => IS_LEAF | IS_CARD,
        };
        Self {
            position_and_rank: (vertex.position.extend(quad.rank) * 32767.0).round().as_i16vec4().into(),
            normal: (folded * 127.0).round().as_i8vec2().into(),
            uv: (vertex.uv * vec2(255.0, 31.0)).round().as_u8vec2().into(),
            color: (sqrt_color * 255.0).round().as_u8vec3().into(),
            flags: kind | if let MeshTexture::Plant(texture) = quad.texture { texture as u8 } else { 0 },
        }
    }
}
