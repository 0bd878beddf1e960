//! Which parts of the window are shown, and how it is navigated. None of this is saved or undone.

use std::path::PathBuf;

use glam::Vec2;

/// What dragging in the picture does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app) enum NavigationMode {
    /// It swings the eye around its target.
    #[default]
    Orbit,
    /// It turns the view, and the eye stays where it is.
    Fly,
}

/// How the terrain stack is being edited.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::app) struct StackEditor {
    /// Whether its tab and its handles are shown.
    pub is_open: bool,
    /// The index of the entry that is edited. An undo may leave it past the end.
    pub selected: Option<usize>,
    /// Whether the next drag in the picture draws that entry's path.
    pub draws_path: bool,
    /// Whether a button is down, so that an edit gets only a coarse preview for now.
    pub is_held: bool,
}

#[derive(Default)]
pub(in crate::app) struct Workspace {
    pub stack: StackEditor,
    pub navigation: NavigationMode,
    pub shows_studio: bool,
    pub shows_profiler: bool,
    pub hides_gauges: bool,
    /// The ends of the cross-section, in metres east and south of the north-west corner.
    pub section: Option<[Vec2; 2]>,
    /// The point from which a river's long profile is plotted, in place of a cross-section.
    pub river: Option<Vec2>,
    /// A `.lsys` file that the user has opened and the plant studio has yet to load.
    pub grammar_to_open: Option<PathBuf>,
}
