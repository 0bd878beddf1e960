//! The specimens of every species, packed for the GPU: their meshes, their impostors and their sheets.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use wgpu::TextureFormat::Rgba8Unorm;

use super::impostors::{self, Impostor, Levels, cut_out, gloom};
use crate::error::{Error, Result};
use crate::fields::Inputs;
use crate::gpu::{Bindings, Buffer, Gpu, Texture, mirror};
use crate::mesh::{Mesh, Part, Quad, SHEET_SIDE, Sheet, Vertex};
use crate::plants::{Budget, SPECIMENS, SpeciesSettings, Specimens};
use crate::settings::Color;

/// As in `shaders/render/flora/shown.wgsl`.
const CHUNK: usize = crate::render::quads::CHUNK as usize;
const SHEET_LEVELS: usize = 7;
/// For a grown specimen. The younger ones have these shares of it.
const BUDGET: Budget = Budget { limbs: 2200, cards: 2600, tolerance: 0.003 };
const SHARES: [f32; SPECIMENS] = [0.3, 0.6, 1.0, 1.0, 1.0];
/// Tussocks, flowers and turf, as in `shaders/render/flora/specimen.wgsl`.
const LAWN_SPECIES: usize = 3;
/// The lawn has a specimen of flowers in each.
const PETALS: [[u8; 3]; SPECIMENS] =
    [[255, 255, 255], [255, 214, 40], [255, 255, 255], [150, 120, 235], [240, 110, 150]];

mirror! {
    /// `shaders/render/flora/model.wgsl` explains these.
    struct Model {
        color: [f32; 3],
        first: u32,
        outline: [f32; 2],
        leafy: f32,
        opacity: f32,
        chunks: [u32; 16],
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Corner {
    /// The position and the quad's rank, from -1 to 1.
    place: [i16; 4],
    /// On an octahedron whose lower half is folded up.
    normal: [i8; 2],
    /// In 255ths and in 31sts.
    uv: [u8; 2],
    /// The root of it.
    color: [u8; 3],
    /// The sheet, and the bits that `shaders/render/flora/mesh.wgsl` names.
    flags: u8,
}

/// One specimen, ready to upload.
struct Packed {
    model: Model,
    quads: Vec<[Corner; 4]>,
    sheets: Vec<Sheet>,
    impostor: Impostor,
}

pub(super) struct Models {
    /// What the species after the lawn's were packed from.
    sources: Vec<Arc<Specimens>>,
    species: Vec<Arc<Vec<Packed>>>,
    table: Buffer,
    corners: Buffer,
    /// The sheets, and the impostors' colours and shapes.
    textures: [Texture; 3],
}

impl Models {
    pub fn are_of(&self, sources: &[Arc<Specimens>]) -> bool {
        self.sources.iter().map(Arc::as_ptr).eq(sources.iter().map(Arc::as_ptr))
    }

    /// What `last` has already packed is kept.
    pub fn new(gpu: &Gpu, sources: &[Arc<Specimens>], last: Option<&Self>) -> Result<Self> {
        let known = |source: &Arc<Specimens>| {
            let last = last?;
            last.sources
                .iter()
                .position(|old| Arc::ptr_eq(old, source))
                .map(|place| Arc::clone(&last.species[LAWN_SPECIES + place]))
        };
        let species = std::thread::scope(|scope| {
            let pack = |source| scope.spawn(move || known(source).map_or_else(|| pack_all(source, |_, _| ()), Ok));
            let threads: Vec<_> = sources.iter().map(pack).collect();
            let lawn = last.map_or_else(|| lawn(gpu), |last| Ok(last.species[..LAWN_SPECIES].to_vec()))?;
            let packed = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            lawn.into_iter().map(Ok).chain(packed).collect::<Result<Vec<_>>>()
        })?;

        let specimens: Vec<_> = species.iter().flat_map(|specimens| specimens.iter()).collect();
        let sheets: Vec<_> =
            Sheet::all().filter(|sheet| specimens.iter().any(|packed| packed.sheets.contains(sheet))).collect();
        let layers: Vec<_> =
            Sheet::all().map(|sheet| sheets.iter().position(|used| *used == sheet).unwrap_or(0) as u8).collect();
        let (mut table, mut corners) = (Vec::new(), Vec::new());
        for packed in &specimens {
            table.push(Model { first: corners.len() as u32 / 4, ..packed.model });
            let relaid = |corner: &Corner| Corner {
                flags: corner.flags & !31 | layers[usize::from(corner.flags & 31)],
                ..*corner
            };
            corners.extend(packed.quads.as_flattened().iter().map(relaid));
        }
        if size_of_val(&corners[..]) > gpu.max_buffer_bytes() {
            return Err(Error::at_key(
                "ecosystem.species",
                "their meshes are too large for this GPU together; draw leaves with `~`",
            ));
        }
        let sheets: Vec<_> = sheets.iter().map(|sheet| cut_out(sheet.picture().clone(), SHEET_LEVELS)).collect();
        let textures = [
            upload(gpu, "sheets", [SHEET_SIDE; 2], sheets.iter().collect()),
            upload(
                gpu,
                "impostor_colors",
                impostors::SIZE,
                specimens.iter().map(|packed| &packed.impostor.colors).collect(),
            ),
            upload(
                gpu,
                "impostor_shapes",
                impostors::SIZE.map(|side| side / 2),
                specimens.iter().map(|packed| &packed.impostor.shapes).collect(),
            ),
        ];
        let (table, corners) = (Buffer::structs(gpu, "models", &table), Buffer::array(gpu, "corners", &corners));
        Ok(Self { sources: sources.to_vec(), species, table, corners, textures })
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let [sheets, colors, shapes] = &self.textures;
        (bindings.buffer("models", &self.table).buffer("corners", &self.corners).texture("sheets", sheets))
            .texture("impostor_colors", colors)
            .texture("impostor_shapes", shapes)
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.table.bytes() + self.corners.bytes() + self.textures.iter().map(Texture::bytes).sum::<u64>()
    }
}

fn upload(gpu: &Gpu, label: &str, size: [u32; 2], layers: Vec<&Levels>) -> Texture {
    let texture = Texture::with_levels(gpu, label, size, Rgba8Unorm, layers[0].len() as u32, Some(layers.len() as u32));
    for (levels, layer) in layers.iter().zip(0..) {
        levels.iter().zip(0..).for_each(|(texels, level)| texture.write_part(gpu, layer, level, texels));
    }
    texture
}

/// The grass and the flowers that grow around the eye.
fn lawn(gpu: &Gpu) -> Result<Vec<Arc<Vec<Packed>>>> {
    let grow = |species: Option<SpeciesSettings>| {
        let inputs = &mut Inputs { assets: &mut Default::default(), warnings: &mut Vec::new(), georeferenced: false };
        species.unwrap_or_default().specimens(gpu, inputs)
    };
    let daisies = grow(SpeciesSettings::from_library("daisy"))?;
    let turf = SpeciesSettings {
        grammar: Some(include_str!("../../../assets/species/turf.lsys").into()),
        ..Default::default()
    };
    let dye = |index: usize, quad: &mut Quad| {
        if quad.sheet == Sheet::Blossom {
            quad.color = Color(PETALS[index]).linear().into();
        }
    };
    Ok(vec![
        pack_all(&grow(SpeciesSettings::from_library("grass"))?, |_, _| ())?,
        pack_all(&std::array::from_fn(|index| daisies[1 + index % 4].clone()), dye)?,
        pack_all(&grow(Some(turf))?, |_, _| ())?,
    ])
}

/// `touch` is given each quad, with the index of its specimen.
fn pack_all(specimens: &Specimens, touch: impl Fn(usize, &mut Quad)) -> Result<Arc<Vec<Packed>>> {
    let pack = |index: usize| {
        let [limbs, cards] = [BUDGET.limbs, BUDGET.cards].map(|most| (most as f32 * SHARES[index]) as usize);
        let mut mesh = specimens[index].mesh(Budget { limbs, cards, ..BUDGET })?;
        mesh.quads.iter_mut().for_each(|quad| touch(index, quad));
        Ok(Packed::of(mesh))
    };
    (0..SPECIMENS).map(pack).collect::<Result<_>>().map(Arc::new)
}

impl Packed {
    fn of(mut mesh: Mesh) -> Self {
        let widest = mesh.positions().map(|position| position.abs().max_element()).fold(1e-6, f32::max);
        mesh.quads.iter_mut().flat_map(|quad| &mut quad.corners).for_each(|corner| corner.position /= widest);
        let outline = mesh
            .positions()
            .map(|position| vec2(position.xz().length(), position.y))
            .fold(Vec2::splat(1e-3), Vec2::max);
        let impostor = Impostor::of(&mesh, outline);
        let count_to = |rank: f32| mesh.quads.partition_point(|quad| quad.rank <= rank);
        let model = Model {
            color: impostor.mean_color.into(),
            first: 0,
            outline: outline.into(),
            leafy: mesh.quads.iter().rfind(|quad| quad.part == Part::Card).map_or(1.0, |quad| quad.rank.max(1e-6)),
            opacity: impostor.opacity,
            chunks: std::array::from_fn(|index| count_to((index + 1) as f32 / 16.0).div_ceil(CHUNK) as u32),
        };
        let mut quads: Vec<_> =
            mesh.quads.iter().map(|quad| quad.corners.map(|vertex| Corner::of(quad, vertex))).collect();
        quads.resize(quads.len().next_multiple_of(CHUNK), bytemuck::Zeroable::zeroed());
        Self { model, quads, sheets: mesh.sheets().collect(), impostor }
    }
}

impl Corner {
    fn of(quad: &Quad, vertex: Vertex) -> Self {
        let normal = vertex.normal / vertex.normal.abs().element_sum();
        let folded = if normal.y < 0.0 { (1.0 - normal.zx().abs()) * normal.xz().signum() } else { normal.xz() };
        let root = (quad.color * gloom(vertex.open)).min(Vec3::ONE).map(f32::sqrt);
        let kind = match quad.part {
            Part::Limb => 0,
            Part::Polygon => 0x40,
            Part::Card => 0xc0,
        };
        Self {
            place: (vertex.position.extend(quad.rank) * 32767.0).round().as_i16vec4().into(),
            normal: (folded * 127.0).round().as_i8vec2().into(),
            uv: (vertex.uv * vec2(255.0, 31.0)).round().as_u8vec2().into(),
            color: (root * 255.0).round().as_u8vec3().into(),
            flags: quad.sheet as u8 | kind,
        }
    }
}
