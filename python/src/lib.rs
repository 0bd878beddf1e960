//! The native module of the Python package. It only converts types and releases the GIL: the package's Python files
//! hold its public interface.

mod error;
mod export;
mod progress;
mod raster;
mod scene;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::export::{prepare_build, write_build};
    #[pymodule_export]
    use crate::raster::Raster;
    #[pymodule_export]
    use crate::scene::Scene;
    #[pymodule_export]
    use crate::world::{Gpu, World};
}
