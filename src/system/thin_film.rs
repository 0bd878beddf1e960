//! The flow of a thin, viscous layer down its own surface, which ice and lava share.
//!
//! ```text
//! ∂h/∂t = −∇·q,    q → −D·∇s
//! ```
//!
//! `h` is the thickness, `s` the surface, `q` the flux and `D` a diffusivity that each material defines. An explicit
//! step is stable only up to `dx²/8D`. Past that, each face's flux relaxes toward `−D·∇s` by as much as is stable, as in
//! the scheme of Du Fort and Frankel (1953). That keeps the volume and every steady state, and only delays fast changes.

use wgpu::TextureFormat::{Rg32Float, Rgba32Float};

use crate::gpu::{Bindings, Commands, Gpu, PingPong, shader_struct};

shader_struct!("system/thin_film", FilmGrid);

/// The textures of `shaders/system/thin_film.wgsl`.
#[derive(Clone)]
pub(crate) struct ThinFilm {
    pub layer: PingPong,
    pub flux: PingPong,
    /// A cell's width and height in metres.
    cell: [f64; 2],
}

impl ThinFilm {
    pub const BYTES_PER_CELL: u64 = 2 * (16 + 8);

    pub fn new(gpu: &Gpu, size: [u32; 2], cell: [f64; 2]) -> Self {
        let layer = PingPong::new(gpu, "film", size, Rgba32Float);
        Self { layer, flux: PingPong::new(gpu, "film_flux", size, Rg32Float), cell }
    }

    pub fn size(&self) -> [u32; 2] {
        self.layer.size()
    }

    /// Binds the present layer and flux, and the grid for passes of `dt`.
    pub fn bind(&self, bindings: Bindings, dt: f64) -> Bindings {
        let grid = FilmGrid {
            size: self.size().map(u32::cast_signed),
            cell: self.cell.map(|side| side as f32),
            dt: dt as f32,
            ..Default::default()
        };
        bindings.constants("film_grid", &grid).texture("film", &self.layer).texture("film_flux", &self.flux)
    }

    /// Binds both textures for a kernel that writes them afresh.
    pub fn bind_to_load(&mut self, bindings: Bindings) -> Bindings {
        self.bind(bindings, 0.0).advance("film", &mut self.layer).advance("film_flux", &mut self.flux)
    }

    /// Records `passes` steps of `dt`. The first of the `kernels` writes the flux, and the second the layer.
    pub fn record_flow(
        &mut self,
        commands: &mut Commands,
        kernels: [&'static str; 2],
        material: &Bindings,
        passes: u32,
        dt: f64,
    ) {
        for _ in 0..passes {
            let bindings = self.bind(material.clone(), dt).advance("film_flux", &mut self.flux);
            commands.run(kernels[0], self.size(), &bindings);
            let bindings = self.bind(material.clone(), dt).advance("film", &mut self.layer);
            commands.run(kernels[1], self.size(), &bindings);
        }
    }
}
