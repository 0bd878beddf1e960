//! Making a build's overview, and telling whether one that a folder holds is still right.

use super::plant_settings;
use crate::error::Result;
use crate::export::land::ExportData;
use crate::export::{Engine, Export, Layout, maps, paths};
use crate::fields::{Grid, Inputs, Overview};
use crate::gpu::Gpu;
use crate::scene::{Scene, Settings};
use crate::stack::{chained, fingerprint};
use crate::world::World;

/// The most cells along a side of the overview, which bounds a build's memory.
const OVERVIEW_SIDE: u32 = 2048;

/// A hash of all that a build's files depend on. It reads the scene's files into it.
pub(super) fn key(scene: &mut Scene, export: &Export, spans: [f64; 2]) -> u64 {
    let mut warnings = Vec::new();
    // Looking around in the window must not make a stopped build start over.
    let mut settings = Settings { camera: Default::default(), ..scene.settings.clone() };
    let settings = fingerprint(&mut settings, &mut Inputs::new(&mut scene.assets, &mut warnings, false));
    let state = scene.saved.iter().flat_map(|saved| &saved.values);
    let state: Vec<&[u8]> = state.map(|values| bytemuck::cast_slice(values)).collect();
    let arguments = format!("{} {:?} {spans:?}", env!("CARGO_PKG_VERSION"), Export { tile: None, ..*export });
    chained(settings, (state, arguments))
}

/// Makes the scene's own world, and records what the tiles need of it.
pub(super) fn record_overview(
    gpu: &Gpu,
    scene: &Scene,
    export: &Export,
    (layout, grid): (&Layout, &Grid),
    spans: (f64, f64),
) -> Result<Overview> {
    let overview = Overview::recording();
    let max_side = OVERVIEW_SIDE.min(grid.size[0].max(grid.size[1]));
    let mut world = World::as_overview(gpu, scene, max_side, spans, &overview)?;
    if let Some(settings) = plant_settings(scene, export) {
        world.keep_plants(&settings, export.most_plants, &overview)?;
    }
    let land = ExportData::of(&world, layout, &overview)?;
    match layout.engine {
        Engine::Gis => land.layer_names.iter().try_for_each(|name| land.layer(&world, name).map(drop))?,
        _ => drop(maps::mask_ranges(&land)?),
    }
    overview.keep_value("paths", &paths::gather(&world, &land))?;
    let mut warnings = world.warnings().to_vec();
    for warning in warnings.iter_mut().filter(|warning| warning.starts_with("ecosystem.limit")) {
        *warning += "; in a build, --plants sets that limit";
    }
    if scene.settings.debris().is_some() && export.most_debris != Some(0) {
        warnings.push("`[debris]`: a build places none; a plain export does".into());
    }
    overview.keep_value("warnings", &warnings).map(|()| overview)
}
