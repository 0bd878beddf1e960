//! How much work goes into a picture.

use crate::scene::Quality;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Effort {
    pub samples: u32,
    /// The finest textures, and the land's reflection in water.
    pub is_detailed: bool,
    /// The least width of a quad of the mesh.
    pub quad_pixels: f32,
    /// These three are texels or points on a side.
    pub pattern_side: u32,
    pub shadow_side: u32,
    pub grass_lattice: u32,
    /// Plants are drawn as if they were this many times as large in the picture.
    pub plant_detail: f32,
    /// The maps of their shadows.
    pub cascades: usize,
    /// The pixels on a side for each ray through the clouds, and how many times as long its steps are.
    pub cloud_pixels: u32,
    pub cloud_haste: f32,
    /// Sites on a side of the map.
    pub particle_lattice: u32,
    /// The pictures by which the terrain types, and the shadows, may trail the moving water.
    pub lags: [u32; 2],
}

impl Effort {
    const HIGH: Self = Self {
        samples: 4,
        is_detailed: true,
        quad_pixels: 7.0,
        pattern_side: 512,
        shadow_side: 2048,
        plant_detail: 1.0,
        cascades: 3,
        cloud_pixels: 1,
        cloud_haste: 1.0,
        particle_lattice: 384,
        grass_lattice: 512,
        lags: [0, 15],
    };

    /// For the window.
    pub fn live(quality: Quality, is_software: bool) -> Self {
        let medium = Self {
            quad_pixels: 9.0,
            shadow_side: 1024,
            plant_detail: 0.7,
            cloud_pixels: 2,
            cloud_haste: 1.5,
            particle_lattice: 256,
            grass_lattice: 256,
            lags: [1, 30],
            ..Self::HIGH
        };
        match quality {
            Quality::Auto if is_software => Self::live(Quality::Draft, true),
            Quality::Auto | Quality::High => Self { cloud_pixels: 2, ..Self::HIGH },
            Quality::Medium => medium,
            Quality::Draft => Self {
                samples: 1,
                is_detailed: false,
                quad_pixels: 14.0,
                pattern_side: 256,
                shadow_side: 512,
                plant_detail: 0.35,
                cascades: 1,
                cloud_pixels: 3,
                cloud_haste: 2.5,
                particle_lattice: 128,
                grass_lattice: 128,
                lags: [2, 30],
            },
        }
    }

    /// For a picture that is saved, which can wait, and in which nothing may trail.
    pub fn still(quality: Quality) -> Self {
        let is_high = matches!(quality, Quality::Auto | Quality::High);
        Self { lags: [0; 2], ..if is_high { Self::HIGH } else { Self::live(quality, false) } }
    }
}
