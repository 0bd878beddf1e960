//! What follows the last round: gorges, crags, scree and valley floors, and the account of each cell.

use wgpu::TextureFormat::R32Float;

use super::law::CEILING;
use super::level::{Level, Round};
use super::rock::Given;
use crate::error::{Error, Result};
use crate::fields::Geology;
use crate::gpu::{PingPong, Texture};

impl Level {
    /// Returns the ground and its geology.
    pub fn finish(mut self) -> Result<(Vec<f32>, Vec<Geology>)> {
        if self.law.incision > 0.0 {
            self.incise()?;
        }
        if self.law.variation > 0.0 {
            self.advance("carve/round_off", self.shared.clone())?;
            self.advance("carve/crags", self.shared.clone())?;
        }
        let mut bedrock: Vec<f32> = self.ground.read(&self.gpu)?;
        if self.has_embankments() {
            self.shore_up(&mut bedrock);
            self.ground.write(&self.gpu, &bedrock)?;
        }
        if bedrock.iter().zip(&self.rock.cells).any(|(height, given)| *height > (0.9 * CEILING).max(given.start + 1e3))
        {
            let cause = "the land rises over 90 km; give it fewer years, less uplift, or more erodibility and rain";
            return Err(Error::at_key("carve", cause));
        }
        if self.law.scree > 0.0 {
            self.advance("carve/scree", self.shared.clone())?;
        }
        let scratch = Texture::new(&self.gpu, "scratch", self.rock.size, R32Float);
        if self.law.deposits > 0.0 {
            scratch.write(&self.gpu, &self.ground.read::<f32>(&self.gpu)?)?;
            self.bury("carve/floors", true)?;
            let covered = self.shared.clone().texture("unburied", &scratch);
            for kernel in ["carve/spread", "carve/apron", "carve/spread", "carve/swells", "carve/apron", "carve/apron"]
            {
                self.advance(kernel, covered.clone())?;
            }
            self.reroute()?;
            self.advance("carve/channels", covered)?;
            // All that leaves shallow hollows.
            self.bury("carve/sills", false)?;
        } else {
            self.reroute()?;
        }
        self.advance("carve/notch", self.shared.clone())?;
        self.run("carve/area", &self.bindings().texture("area", &scratch))?;

        let mut ground: Vec<f32> = self.ground.read(&self.gpu)?;
        if self.has_embankments() {
            self.cut_back(&mut ground, &bedrock);
        }
        // Crags and worn edges may have dipped under the lowest base level.
        let lowest = self.rock.cells.iter().map(|given| given.start).fold(f32::MAX, f32::min);
        ground.iter_mut().for_each(|height| *height = height.max(lowest));
        let geology = self.account(&bedrock, &ground, &scratch.read(&self.gpu)?);
        Ok((ground, geology))
    }

    /// Cuts a gorge along each river.
    fn incise(&mut self) -> Result<()> {
        self.reroute()?;
        self.link("carve/sills")?;
        let mut cuts = PingPong::new(&self.gpu, "cuts", self.rock.size, R32Float);
        self.run("carve/gorges", &self.bindings().advance("cuts", &mut cuts))?;
        // The deepest gorge with the gentlest walls is some ten times as wide, on each side.
        let widest = (10.0 * f64::from(self.law.incision) / self.rock.cell[0]).min(f64::from(self.rock.longest_side()));
        let strides =
            std::iter::successors(Some((widest as u32 / 2).max(1)), |stride| (*stride > 1).then(|| stride.div_ceil(2)));
        for index in strides.chain([1, 0]) {
            let bindings = self.shared.clone().constants("round", &Round { index, blend: 0.0 });
            self.advance("carve/walls", bindings.advance("cuts", &mut cuts))?;
        }
        Ok(())
    }

    fn reroute(&self) -> Result<()> {
        self.renew_guide()?;
        self.drain(&Round::ASIDE)
    }

    /// Lays sediment up to the surface that `kernel` describes.
    fn bury(&mut self, kernel: &'static str, lays_floors: bool) -> Result<()> {
        self.reroute()?;
        self.link(kernel)?;
        self.advance("carve/bury", self.shared.clone().flag("LAYS_FLOORS", lays_floors))
    }

    /// Each cell's ground is its start, plus its uplift, less its wear, plus its deposit.
    fn account(&self, bedrock: &[f32], ground: &[f32], drainage: &[f32]) -> Vec<Geology> {
        let rises = |given: &Given| given.uplift > 0.0 && !(self.law.is_steady() && given.is_protected());
        // Steady land has no age, so it takes the least that could have raised it.
        let age = |(given, height): (&Given, &f32)| rises(given).then(|| (height - given.start) / given.uplift);
        let years = match self.law.is_steady() {
            true => self.rock.cells.iter().zip(bedrock).filter_map(age).fold(0.0, f32::max).min(1e12),
            false => self.law.years,
        };
        let entry = |(index, given): (usize, &Given)| {
            let unworn = given.start + if rises(given) { given.uplift * years } else { 0.0 };
            let rock = bedrock[index].min(ground[index]).min(unworn);
            Geology { drainage: drainage[index], wear: unworn - rock, deposit: ground[index] - rock, wear_share: 0.0 }
        };
        let mut geology: Vec<_> = self.rock.cells.iter().enumerate().map(entry).collect();

        let worn = geology.iter().zip(&self.rock.cells).filter(|(_, given)| !given.is_outlet());
        let (least, most) =
            worn.fold((f32::MAX, 0f32), |(low, high), (cell, _)| (low.min(cell.wear), high.max(cell.wear)));
        if most > least {
            geology
                .iter_mut()
                .for_each(|cell| cell.wear_share = ((cell.wear - least) / (most - least)).clamp(0.0, 1.0));
        }
        geology
    }
}
