//! The terrain's shadows on itself, by a line sweep. Each shadow map is sheared so that its columns run along the
//! light.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use wgpu::TextureFormat::Rgba16Float;

use super::patches::HORIZON;
use super::quality::Lags;
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, shader_struct};
use crate::system::Revision;

/// Half the angle over which a shadow's edge fades, in radians. It is three times the sun's radius, as in slight haze.
const PENUMBRA: f32 = 0.014;

shader_struct!("render/shadow_sweep", ShadowSweep);
shader_struct!("render/lighting", ShadowTransforms);

/// Everything that the shadows depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadowInputs {
    /// The direction toward the sun or the moon.
    pub light: Vec3,
    /// Whether the land continues beyond the map.
    pub has_horizon: bool,
    pub is_submerged: bool,
    pub revision: Revision,
}

/// The shadow maps that cover the map, and the land out to the horizon.
struct ShadowMaps {
    textures: [Texture; 2],
    /// For each column of each texture, the state in which one slice of a sweep leaves it for the next.
    fronts: [Buffer; 2],
    /// `None` until a sweep has begun.
    inputs: Option<ShadowInputs>,
}

/// The terrain's shadows. A moving picture sweeps a spare pair of maps over several frames, and then swaps the pairs.
pub(super) struct TerrainShadows {
    shown: ShadowMaps,
    /// It is allocated for the first moving picture.
    spare: Option<ShadowMaps>,
    /// The rows of the spare near map that have been swept. It is 0 between sweeps.
    swept_rows: u32,
    /// The number of pictures drawn since the fields changed.
    stale: u32,
    /// The texels of the near map along the light.
    side: u32,
    /// The map's extent in metres.
    extent: Vec2,
}

impl ShadowMaps {
    fn new(gpu: &Gpu, side: u32) -> Self {
        // The shear makes a shadow map from one to two times as wide as the land that it covers, so it has one and a
        // half times the texels across.
        let textures = [side, side / 2].map(|side| Texture::new(gpu, "shadows", [3 * side / 2, side], Rgba16Float));
        let front =
            |texture: &Texture| Buffer::zeroed(gpu, "fronts", texture.size()[0] as usize * size_of::<[f32; 4]>());
        Self { fronts: textures.each_ref().map(front), textures, inputs: None }
    }
}

impl TerrainShadows {
    /// Creates the shadow maps. `side` is the number of texels along the light.
    pub fn new(gpu: &Gpu, side: u32, extent: Vec2) -> Self {
        Self { shown: ShadowMaps::new(gpu, side), spare: None, swept_rows: 0, stale: 0, side, extent }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let light = self.shown.inputs.map_or(Vec3::Y, |inputs| inputs.light);
        let [near, far] = self.layouts(light).map(|layout| layout.inverse().to_cols_array_2d());
        (bindings.constants("shadow_transforms", &ShadowTransforms { near, far }))
            .texture("near_shadows", &self.shown.textures[0])
            .texture("far_shadows", &self.shown.textures[1])
    }

    /// Brings the shadows toward `wanted`. A sweep starts at once for a new light or a brush stroke, and
    /// `lags.lighting` pictures late for any other change of the fields.
    pub fn update(&mut self, commands: &mut Commands, globals: &Bindings, wanted: ShadowInputs, lags: Lags) {
        let is_comparable =
            |shown: &ShadowInputs| (shown.has_horizon, shown.is_submerged) == (wanted.has_horizon, wanted.is_submerged);
        let Some(shown) = self.shown.inputs.filter(|shown| is_comparable(shown) && lags.shadow_slices > 1) else {
            self.swept_rows = 0;
            if self.shown.inputs.replace(wanted) != Some(wanted) {
                self.sweep(commands, globals, &self.shown, 0..self.side);
            }
            return;
        };
        self.stale += u32::from(shown != wanted);
        let is_urgent = shown.light != wanted.light || shown.revision.sculpted != wanted.revision.sculpted;
        if self.swept_rows == 0 && !is_urgent && self.stale <= lags.lighting {
            return;
        }
        let mut spare = self.spare.take().unwrap_or_else(|| ShadowMaps::new(commands.gpu(), self.side));
        if self.swept_rows == 0 {
            spare.inputs = Some(wanted);
            self.stale = 0;
        }
        let rows = self.swept_rows..(self.swept_rows + self.side.div_ceil(lags.shadow_slices)).min(self.side);
        self.swept_rows = rows.end % self.side;
        self.sweep(commands, globals, &spare, rows);
        if self.swept_rows == 0 {
            std::mem::swap(&mut self.shown, &mut spare);
        }
        self.spare = Some(spare);
    }

    /// Sweeps some `rows` of the near shadow map, and the same part of the far one if there is land beyond the map.
    fn sweep(&self, commands: &mut Commands, globals: &Bindings, maps: &ShadowMaps, rows: std::ops::Range<u32>) {
        let Some(ShadowInputs { light, has_horizon, .. }) = maps.inputs else { return };
        let elevation = light.y.atan2(light.xz().length());
        // These are the slopes of the rays from the light's lower and upper limb. The clamp keeps them short of
        // vertical.
        let limbs = [-PENUMBRA, PENUMBRA].map(|edge| (elevation.clamp(0.0, 1.5) + edge).tan());
        for (index, layout) in self.layouts(light).into_iter().enumerate().take(1 + usize::from(has_horizon)) {
            let [across, along, origin] = layout.to_cols_array_2d();
            let texture = &maps.textures[index];
            let rows = [rows.start, rows.end].map(|row| row * texture.size()[1] / self.side);
            let sweep = (globals.clone().constants("sweep", &ShadowSweep { origin, across, along, limbs, rows }))
                .buffer("fronts", &maps.fronts[index]);
            commands.run("render/shadow_sweep", [texture.size()[0], 1], &sweep.texture("shadows", texture));
        }
    }

    /// Returns the transform from each shadow map's texture coordinates to metres.
    fn layouts(&self, light: Vec3) -> [Affine2; 2] {
        [0.0, HORIZON * self.extent.max_element()].map(|margin| {
            let size = self.extent + 2.0 * margin;
            // In coordinates from 0 to 1 over the land, the light runs mostly along one axis, and drifts along the
            // other.
            let away = (-light.xz() / size).try_normalize().unwrap_or(Vec2::X);
            let along = away / away.abs().max_element();
            let sideways = if away.x.abs() > away.y.abs() { Vec2::Y } else { Vec2::X };
            let across = sideways * (1.0 + along.dot(sideways).abs());
            Affine2::from_cols(across * size, along * size, (0.5 - 0.5 * (across + along)) * size - margin)
        })
    }
}
