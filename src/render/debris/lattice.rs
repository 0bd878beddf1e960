//! The lattice of sites of each size class of debris.

use glam::Vec3;

use crate::debris::{DebrisKind, DebrisSettings, Shape, SizeClass};
use crate::gpu::shader_struct;
use crate::random::Random;
use crate::render::palette::type_colors;
use crate::surface::{Material, Rules};
use crate::world::World;

/// The two linear colours of stones on land that has no type of rock or scree.
const PLAIN_STONE: [Vec3; 2] = [Vec3::new(0.2, 0.19, 0.17), Vec3::new(0.11, 0.11, 0.1)];
/// Broken stone is this many times as bright as the weathered face that it fell from.
const FRESHNESS: f32 = 1.3;

shader_struct!("render/debris/scatter", DebrisLattice);

/// Each class's lattice, with no square of it chosen yet, from the largest pieces down.
pub(super) fn lattices(world: &World, rules: &Rules, settings: &DebrisSettings) -> Vec<DebrisLattice> {
    let mut lattices = Vec::new();
    for (index, (kind, shape)) in settings.kinds.iter().zip(world.debris_shapes()).enumerate() {
        let [color, tint] = color_range(world, rules, kind, shape);
        // The seed follows the name, so that removing one kind moves no other.
        let seed = kind.name.bytes().fold(world.settings().seed, |seed, byte| Random::child(seed, byte.into()));
        let lattice = |(class, SizeClass { sizes, spacing }): (usize, SizeClass)| DebrisLattice {
            color: color.into(),
            tint: tint.into(),
            spacing: spacing as f32,
            seed: Random::child(seed, class as u32),
            sizes: sizes.map(|size| size as f32),
            greatest: kind.size[1] as f32,
            kind: index as u32,
            variants: shape.variants.len() as u32,
            bed: kind.on as u32,
            moss: kind.moss as f32,
            rock_share: f32::from(shape.is_stone() && kind.color.is_none()),
            is_bedrock: shape.is_bedrock().into(),
            ..Default::default()
        };
        lattices.extend(kind.size_classes(shape.area).into_iter().enumerate().map(lattice));
    }
    lattices.sort_by(|a, b| b.sizes[1].total_cmp(&a.sizes[1]));
    lattices
}

/// The two ends of the range of the factor on a kind's own colours.
fn color_range(world: &World, rules: &Rules, kind: &DebrisKind, shape: &Shape) -> [Vec3; 2] {
    if kind.color.is_some() || !shape.is_stone() {
        return [kind.color.map_or(Vec3::ONE, |color| color.linear().into()); 2];
    }
    let types = rules.settings.ranked();
    let rank = [Material::Rock, Material::Scree]
        .into_iter()
        .find_map(|wanted| types.iter().position(|kind| kind.material == wanted));
    rank.map_or(PLAIN_STONE, |rank| type_colors(world, &rules.settings)[rank].map(|color| FRESHNESS * color))
}
