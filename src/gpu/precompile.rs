//! Compiles shaders before they are needed, and keeps the driver's pipelines from one run to the next.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::program::{Purpose, Variant};
use super::shaders::{self, EMBEDDED, Resolved};
use super::{Bindings, Gpu, PassKind};
use crate::error::Result;
use crate::files;

/// Each flag doubles a kernel's variants, so one with more is left to be compiled for the flags that it gets.
const MAX_FLAGS: usize = 3;

impl Gpu {
    /// Compiles every variant of the kernels in these folders of `shaders/`, but for those with many flags.
    pub(crate) fn precompile(&self, folders: &[&str]) -> Result<()> {
        for shader in folders.iter().filter_map(|folder| EMBEDDED.get_dir(folder)).flat_map(shaders_in) {
            let source = Resolved::new(shader, &shaders::source)?;
            let names = source.flags();
            if !source.text.contains("@compute") || names.len() > MAX_FLAGS {
                continue;
            }
            for combination in 0..1u32 << names.len() {
                let flags =
                    (0..).zip(&names).map(|(bit, name)| (name.clone().into(), combination >> bit & 1 == 1)).collect();
                let variant = Variant { shader, flags, generated: None, purpose: Purpose::Kernel };
                self.shared.programs.get(self, variant, &shaders::source)?;
            }
        }
        Ok(())
    }

    /// Compiles the variant of a shader that these bindings select. They need not hold its resources.
    pub(crate) fn precompile_draw(&self, shader: &'static str, kind: PassKind, bindings: &Bindings) -> Result<()> {
        let purpose = Purpose::Draw(kind);
        let variant = Variant { shader, flags: bindings.flags.clone(), generated: bindings.generated.clone(), purpose };
        self.shared.programs.get(self, variant, &shaders::source).map(drop)
    }

    /// The number of pipelines that have been compiled on this device.
    pub(crate) fn pipelines_compiled(&self) -> u64 {
        self.shared.programs.compiled.load(Ordering::Relaxed)
    }

    /// Gives the device the pipelines that an earlier run saved, if its backend has a pipeline cache.
    pub(super) fn load_pipeline_cache(&self) {
        let Some(file) = self.pipeline_cache_file() else { return };
        let data = std::fs::read(file).ok();
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: data.as_deref(), fallback: true };
        // SAFETY: the data must have come from `PipelineCache::get_data`. Only `save_pipeline_cache` writes that file,
        // in the user's own cache folder, and atomically. wgpu discards data from another adapter or driver.
        self.shared.pipeline_cache.get_or_init(|| unsafe { self.device.create_pipeline_cache(&descriptor) });
    }

    /// Saves the pipelines that have been compiled so far. If that fails, the next run only compiles them again.
    pub(crate) fn save_pipeline_cache(&self) {
        let data = self.shared.pipeline_cache.get().and_then(wgpu::PipelineCache::get_data);
        if let Some((file, data)) = self.pipeline_cache_file().zip(data) {
            files::write_atomically(&file, |out| Ok(out.write_all(&data)?)).ok();
        }
    }

    fn pipeline_cache_file(&self) -> Option<PathBuf> {
        let key = wgpu::util::pipeline_cache_key(&self.adapter.get_info())?;
        self.device.features().contains(wgpu::Features::PIPELINE_CACHE).then(|| files::cache_file(&key))?
    }
}

/// The name of every shader in a folder and in those inside it.
fn shaders_in(folder: &'static include_dir::Dir) -> Vec<&'static str> {
    let own = folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".wgsl"));
    own.chain(folder.dirs().flat_map(shaders_in)).collect()
}
