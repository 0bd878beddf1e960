//! Reading the state back as rasters.

use super::World;
use crate::error::{Result, bail};
use crate::fields::{Geology, Ground, Sculpted};
use crate::gpu::{Gpu, TextureDownload};
use crate::raster::Raster;
use crate::system::{LayerData, LayerSpec};
use crate::water::{DischargeRecord, GaugeRecord};

/// A quantity with a value at every cell, in metres unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The height of the ground. A planet's is an equirectangular map.
    Height,
    /// The depth of the water.
    Water,
    /// The greatest depth so far.
    WaterMax,
    /// Suspended sediment, as the thickness of ground that it would make.
    Sediment,
    /// The area that drained through each cell when it was carved, in m², weighted by `carve.rain`.
    Drainage,
    /// The rock that carving wore away.
    Wear,
    /// The scree and sediment that carving laid down.
    Deposit,
    /// The snow water equivalent.
    Snow,
    /// The water in the soil.
    Moisture,
    /// The fraction of the sky overhead that is clouded, from 0 to 1.
    CloudCover,
    /// The scar of a fire, from 1 when it is fresh to 0 when it has healed.
    Burn,
    /// The order in which each cell joined the `[dla]` cluster, or 0. It has the cluster's own cells.
    Dla,
    /// The water's depth-averaged velocity toward the east, in m/s.
    VelocityX,
    /// The water's depth-averaged velocity toward the north, in m/s.
    VelocityY,
    /// The magnitude of the water's depth-averaged velocity, in m/s.
    Speed,
}

impl Layer {
    /// Its name for [`World::layer_named`], which is also the stem of its file in the output of `landform run`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Height => "height",
            Self::Water => "water",
            Self::WaterMax => "water_max",
            Self::Sediment => "sediment",
            Self::Drainage => "drainage",
            Self::Wear => "wear",
            Self::Deposit => "deposit",
            Self::Snow => "snow",
            Self::Moisture => "moisture",
            Self::CloudCover => "cloud_cover",
            Self::Burn => "burn",
            Self::Dla => "dla",
            Self::VelocityX => "velocity_x",
            Self::VelocityY => "velocity_y",
            Self::Speed => "speed",
        }
    }
}

/// A layer on its way back from the GPU, as it was when [`World::request_layer`] was called.
/// The world can go on stepping meanwhile.
#[must_use]
pub struct Readback {
    gpu: Gpu,
    downloads: Vec<TextureDownload>,
    decode: Box<dyn FnOnce(Vec<Vec<f32>>) -> Raster + Send>,
}

impl Readback {
    /// Whether [`wait`](Self::wait) would return without waiting for the GPU. It never blocks.
    pub fn is_ready(&self) -> bool {
        self.downloads.iter().all(|download| download.is_ready(&self.gpu))
    }

    /// The raster, once the GPU has delivered it.
    pub fn wait(self) -> Result<Raster> {
        let values = self.downloads.iter().map(|download| download.wait(&self.gpu)).collect::<Result<_>>()?;
        Ok((self.decode)(values))
    }
}

impl World {
    /// Reads a layer back from the GPU, with the terrain's position and no data at its walls, which are a heightmap's
    /// unfilled cells. The `dla` layer and a planet's `height` have grids of their own.
    pub fn layer(&self, layer: Layer) -> Result<Raster> {
        self.layer_named(layer.name())
    }

    /// Like [`layer`](Self::layer), for one of [`layer_names`](Self::layer_names).
    pub fn layer_named(&self, name: &str) -> Result<Raster> {
        self.layer_data(name)?.read(&self.state)
    }

    /// The names of the layers that this world has now.
    pub fn layer_names(&self) -> Vec<&'static str> {
        self.layer_specs().iter().map(|layer| layer.name).collect()
    }

    /// Starts to read a layer back by its name, and returns at once. Only the `dla` layer and a planet's `height` are
    /// made before it returns.
    pub fn request_layer(&self, name: &str) -> Result<Readback> {
        let LayerData { textures, decode } = self.layer_data(name)?;
        let downloads = textures.iter().map(|texture| texture.download(self.gpu())).collect();
        Ok(Readback { gpu: self.gpu().clone(), downloads, decode })
    }

    /// The stage hydrograph of each of `water.gauges`, in the scene's order.
    pub fn gauges(&self) -> Result<Vec<GaugeRecord>> {
        Ok(self.gauge_system().download_table().wait(self.gpu())?.records())
    }

    /// The discharge hydrograph of all that leaves the map, and then of each of `water.sections` and `water.culverts`.
    pub fn discharges(&self) -> Result<Vec<DischargeRecord>> {
        Ok(self.flow_system().download_discharges().wait(self.gpu())?.records())
    }

    /// The names of the layers that a run and a GIS export write.
    pub(crate) fn output_layers(&self) -> Vec<&'static str> {
        self.layer_specs().iter().filter(|layer| layer.is_output).map(|layer| layer.name).collect()
    }

    /// The erosion and the deposition in metres. Each is that of carving, plus the ground's net fall or rise since
    /// then, leaving out what brushes did.
    pub(crate) fn wear_and_deposit(&self) -> Result<[Raster; 2]> {
        let mut changes: Vec<_> = self.fields().read::<Ground>()?.iter().map(|ground| ground.change).collect();
        changes.iter_mut().zip(self.fields().read::<Sculpted>()?).for_each(|(change, brushed)| *change -= brushed.rise);
        let geology = self.fields().read::<Geology>()?;
        let total = |by_carving: fn(&Geology) -> f32, sign: f32| {
            let carved = geology.iter().map(by_carving).chain(std::iter::repeat(0.0));
            let totals = changes.iter().zip(carved).map(|(change, carved)| carved + (sign * change).max(0.0));
            self.grid().raster(totals.collect())
        };
        Ok([total(|cell| cell.wear, -1.0), total(|cell| cell.deposit, 1.0)])
    }

    fn layer_data(&self, name: &str) -> Result<LayerData> {
        match self.layer_specs().into_iter().find(|layer| layer.name == name) {
            Some(layer) => (layer.prepare)(&self.state),
            None if [Layer::Drainage, Layer::Wear, Layer::Deposit].map(Layer::name).contains(&name) => {
                bail!("this world was not carved, so it has no layer `{name}`")
            }
            None => bail!("no system of this world makes the layer `{name}`; it has {}", self.layer_names().join(", ")),
        }
    }

    /// The layers of the ground and of carving, which belong to no system, and those of every system.
    fn layer_specs(&self) -> Vec<LayerSpec<'_>> {
        let mut layers = Vec::from_iter(self.planet().is_none().then(|| LayerSpec::of_field("height", Ground::height)));
        layers.extend(self.scheduler.systems().flat_map(|system| system.layers(&self.state)));
        if self.fields().has::<Geology>() {
            layers.extend([
                LayerSpec::of_field("drainage", |cell: &Geology| cell.drainage),
                LayerSpec::of_field("wear", |cell: &Geology| cell.wear),
                LayerSpec::of_field("deposit", |cell: &Geology| cell.deposit),
            ]);
        }
        layers
    }
}
