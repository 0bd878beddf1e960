//! What follows the last round: crags, scree and valley floors, and the account of each cell.

use wgpu::TextureFormat::R32Float;

use super::law::CEILING;
use super::level::{Level, Round};
use super::rock::Given;
use crate::error::{Error, Result};
use crate::fields::Geology;
use crate::gpu::Texture;

impl Level {
    /// Returns the ground and its geology.
    pub fn finish(mut self) -> Result<(Vec<f32>, Vec<Geology>)> {
        if self.law.variation > 0.0 {
            self.advance("carve/crags", self.shared.clone())?;
        }
        let bedrock: Vec<f32> = self.ground.read(&self.gpu)?;
        if bedrock.iter().any(|height| *height > 0.9 * CEILING) {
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
            for kernel in ["carve/spread", "carve/apron", "carve/spread", "carve/apron", "carve/apron"] {
                self.advance(kernel, self.shared.clone().texture("unburied", &scratch))?;
            }
            // Spreading leaves shallow hollows.
            self.bury("carve/sills", false)?;
        } else {
            self.drain(&Round::ASIDE)?;
        }
        self.advance("carve/notch", self.shared.clone())?;
        self.run("carve/area", &self.bindings().texture("area", &scratch))?;

        let ground = self.ground.read(&self.gpu)?;
        let geology = self.account(&bedrock, &ground, &scratch.read(&self.gpu)?);
        Ok((ground, geology))
    }

    /// Lays sediment up to the surface that `kernel` describes.
    fn bury(&mut self, kernel: &'static str, lays_floors: bool) -> Result<()> {
        self.renew_guide()?;
        self.drain(&Round::ASIDE)?;
        self.link(kernel)?;
        self.advance("carve/bury", self.shared.clone().flag("LAYS_FLOORS", lays_floors))
    }

    /// Each cell's ground is its start, plus its uplift, less its wear, plus its deposit.
    fn account(&self, bedrock: &[f32], ground: &[f32], drainage: &[f32]) -> Vec<Geology> {
        let rises = |given: &Given| given.uplift > 0.0 && !(self.law.is_steady() && given.erodibility == 0.0);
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
