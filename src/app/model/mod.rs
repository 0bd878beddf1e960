//! The window's model: the world, its settings, the document and the undo history.
//! It knows nothing of egui or winit, and imports neither the actions nor the views.

mod adaptive_quality;
mod autosave;
mod builder;
mod climate_fade;
mod dialog;
mod document;
mod history;
mod pacer;
mod preferences;
mod scene_file;
mod session;
mod step_name;
mod stroke;
mod tiled_build;
mod timeline;
mod tools;
mod workspace;

#[cfg(test)]
pub(super) use adaptive_quality::AdaptiveQuality;
pub(super) use dialog::{Dialog, FilePurpose};
pub(super) use document::Transition;
#[cfg(test)]
pub(super) use pacer::{Pacer, SLOW_FRAME};
pub(super) use preferences::Preferences;
#[cfg(test)]
pub(super) use session::shrink_for_software;
pub(super) use session::{Session, TimeScale};
pub(super) use timeline::Position;
pub(super) use tools::{BrushSettings, TOOLS, Tool};
pub(super) use workspace::{NavigationMode, StackEditor};
