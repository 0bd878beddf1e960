//! Everything that the user can do to the model, as one enum. Views emit actions, and never change the model.

mod menus;

use std::path::{Path, PathBuf};

use glam::Vec2;

pub(super) use menus::{MENUS, REDO_ALIAS, tool_key};

use super::model::{
    BrushSettings, Dialog, FilePurpose, NavigationMode, Position, Preferences, Session, StackEditor, TimeScale,
    Transition,
};
use crate::error::{Error, Result};
use crate::export::Export;
use crate::scene::Settings;
use crate::settings::{Field, Slot, entry_at};
use crate::surface::Climate;

pub(super) enum Action {
    /// Replaces the draft settings, which are those that the panel shows, with an edited copy.
    EditSettings(Box<Settings>),
    Undo,
    Redo,
    /// Makes one undo step of the settings that have changed, unless a stroke or a climate's fade is still changing
    /// them.
    CommitChanges,
    FadeToClimate(Climate),
    StopClimateFade,
    /// Brings back the user's terrain types that a climate replaced.
    RestoreOwnTypes,
    /// Stops colouring the land by a terrain type's weight.
    ClearOverlayType,

    TogglePlay,
    StepOnce,
    SetTimeScale(TimeScale),
    /// Pauses, and goes to a keyframe of the timeline.
    ScrubTo(Position),
    /// Replaces the world or quits, after asking if that would lose work.
    Request(Transition),
    /// Starts again with the present ground as the terrain.
    StartFromHere,
    CancelBuild,
    /// Lands at a longitude and a latitude on the planet.
    Land([f64; 2]),
    /// Plays the growth of the diffusion-limited aggregation (DLA) cluster again from its start.
    ReplayClusterGrowth,

    /// Opens a preset, a scene, a saved world, a grammar or a heightmap.
    Open(PathBuf),
    /// Saves the world to its file, or asks for one.
    SaveWorld,
    /// Exports the world into a folder.
    Export(Export, PathBuf),
    /// Exports it as a tiled build.
    BuildTiles(Export, PathBuf),
    StopTiledBuild,
    /// Gives the field setting at a dotted key a raster file, which is read afresh, times `scale`.
    ImportField {
        key: String,
        path: PathBuf,
        scale: f64,
    },
    /// Deletes one of the autosaves that crashed windows left, by its index.
    DeleteAutosave(usize),

    ShowDialog(Dialog),
    CloseDialog,
    /// Answers the open file chooser.
    ChooseFile(PathBuf),
    /// Answers the open question about unsaved work.
    Confirm {
        saves_first: bool,
    },
    ReportError(Error),
    DismissProblem,
    DismissNotice,

    /// Opens plain land with an empty stack, after asking if that would lose work.
    NewTerrain,
    SetStackEditor(StackEditor),

    SetBrush(BrushSettings),
    /// Multiplies the brush's radius.
    ScaleBrush(f32),
    /// Holds the tool down for some seconds, at a place in metres east and south of the north-west corner.
    /// A spring or a gauge within `pick_radius` metres counts as under the pointer.
    PressTool {
        centre: Vec2,
        pick_radius: f32,
        seconds: f32,
    },
    ReleaseTool,

    SetNavigation(NavigationMode),
    ToggleNavigation,
    ToggleWalking,
    /// Adds the present view to the end of the camera's path.
    AddBookmark,
    /// Takes the view of a waypoint of that path, by its index.
    GoToBookmark(usize),
    RemoveBookmark(usize),
    ToggleMap,
    ResetCamera,
    ToggleContours,
    /// Shows or hides the overlay of erosion and deposition, on the clock that plays.
    ToggleErosionRate,
    /// Freezes a copy of the world for the wipe, or drops it.
    ToggleComparison,
    ToggleGaugePlots,
    HideSection,
    ToggleStudio,
    /// Notes that the plant studio, which edits one species, has loaded the grammar that was opened.
    GrammarLoaded,
    ToggleProfiler,
    /// Starts or stops timing each GPU kernel.
    TimeKernels(bool),
    /// Records the viewport's width and height in pixels, which a screenshot also has.
    SetPictureSize([u32; 2]),
    /// Reports the seconds since the last frame, which drew a moving picture.
    TimeMovingFrame(f32),
    SetPreferences(Preferences),
}

impl Action {
    /// Whether it can be done now. Its menu item, its button and its key are disabled if not.
    pub fn is_enabled(&self, session: &Session) -> bool {
        match self {
            Self::Undo => session.history.can_undo(),
            Self::Redo => session.history.can_redo(),
            Self::CancelBuild => session.building.is_some(),
            Self::AddBookmark => session.can_bookmark(),
            Self::ToggleWalking => session.world.planet().is_none(),
            Self::StartFromHere | Self::SetTimeScale(_) | Self::ToggleComparison => {
                session.is_live() && session.world.planet().is_none()
            }
            Self::ShowDialog(Dialog::ChooseFile(FilePurpose::Open)) => true,
            Self::SaveWorld | Self::ShowDialog(Dialog::ChooseFile(_)) => session.is_live(),
            // A second export might write into the folder of the build.
            Self::ShowDialog(Dialog::Export) => session.is_live() && session.tiled_build.is_none(),
            _ => true,
        }
    }

    /// Whether it can be done while a task has the world. Any other action must be put off until that ends.
    pub fn leaves_world_alone(&self) -> bool {
        matches!(
            self,
            Self::EditSettings(_)
                | Self::FadeToClimate(_)
                | Self::StopClimateFade
                | Self::RestoreOwnTypes
                | Self::TogglePlay
                | Self::SetTimeScale(_)
                | Self::ScrubTo(_)
                | Self::ToggleErosionRate
                | Self::CloseDialog
                | Self::StopTiledBuild
                | Self::DeleteAutosave(_)
                | Self::DismissProblem
                | Self::DismissNotice
                | Self::SetStackEditor(_)
                | Self::SetBrush(_)
                | Self::ScaleBrush(_)
                | Self::SetNavigation(_)
                | Self::ToggleNavigation
                | Self::ToggleMap
                | Self::ResetCamera
                | Self::ToggleContours
                | Self::SetPictureSize(_)
                | Self::SetPreferences(_)
        )
    }

    /// Changes the model. A failure is shown to the user, and is returned only if the GPU itself has failed.
    pub fn apply(self, session: &mut Session) -> Result<()> {
        self.try_apply(session).or_else(|error| {
            session.report_error(&error);
            session.world.gpu().check()
        })
    }

    /// Changes the model, and returns any failure without showing it.
    fn try_apply(self, session: &mut Session) -> Result<()> {
        match self {
            Self::EditSettings(settings) => session.draft = *settings,
            Self::Undo => session.undo()?,
            Self::Redo => session.redo()?,
            Self::CommitChanges if session.stroke.is_some() || session.climate.is_fading() => {}
            Self::CommitChanges => session.commit_changes(None),
            Self::FadeToClimate(climate) => session.climate.start(&mut session.draft, climate),
            Self::StopClimateFade => session.climate.stop(),
            Self::RestoreOwnTypes => session.climate.restore_own_types(&mut session.draft),
            Self::ClearOverlayType => session.clear_overlay_type()?,

            Self::TogglePlay => session.playing ^= true,
            Self::StepOnce => session.step_once()?,
            Self::SetTimeScale(scale) => session.set_time_scale(scale),
            Self::ScrubTo(position) => session.scrub_to(position),
            Self::Request(transition) => session.request(transition),
            Self::StartFromHere => session.start_from_here(None)?,
            Self::CancelBuild => session.give_up_build(),
            Self::Land(site) => session.land_at(site)?,
            Self::ReplayClusterGrowth => session.growth = 0.0,

            Self::Open(path) => session.open(&path),
            Self::SaveWorld => session.save(None),
            Self::Export(export, folder) => session.export(export, folder),
            Self::BuildTiles(export, folder) => session.build_tiles(export, folder),
            Self::StopTiledBuild => session.tiled_build.iter().for_each(|build| build.stop()),
            Self::ImportField { key, path, scale } => import_field(session, &key, &path, scale)?,
            Self::DeleteAutosave(index) => session.document.autosave.orphans.remove(index).discard(),

            Self::ShowDialog(dialog) => session.show_dialog(dialog),
            Self::CloseDialog => session.dialog = None,
            Self::ChooseFile(path) => use_chosen_file(session, path)?,
            Self::Confirm { saves_first } => match session.dialog.take() {
                Some(Dialog::Confirm(transition)) if saves_first => session.save(Some(transition)),
                Some(Dialog::Confirm(transition)) => session.proceed(transition),
                other => session.dialog = other,
            },
            Self::ReportError(error) => return Err(error),
            Self::DismissProblem => session.problem = None,
            Self::DismissNotice => session.notice = None,

            Self::NewTerrain => session.new_terrain()?,
            Self::SetStackEditor(editor) => session.workspace.stack = editor,

            Self::SetBrush(brush) => session.brush = brush,
            Self::ScaleBrush(factor) => {
                let [min, max] = BrushSettings::radii(session.world.grid());
                session.brush.radius = (factor * session.brush.radius).clamp(min, max);
            }
            Self::PressTool { centre, pick_radius, seconds } => session.press(centre, pick_radius, seconds)?,
            Self::ReleaseTool => session.release()?,

            Self::SetNavigation(mode) => session.set_navigation(mode),
            Self::ToggleNavigation => {
                let is_flying = session.workspace.navigation == NavigationMode::Fly;
                session.set_navigation(if is_flying { NavigationMode::Orbit } else { NavigationMode::Fly });
            }
            Self::ToggleWalking => session.toggle_walking(),
            Self::AddBookmark => session.add_bookmark(),
            Self::GoToBookmark(index) => session.go_to_bookmark(index),
            Self::RemoveBookmark(index) => session.remove_bookmark(index),
            Self::ToggleMap => session.toggle_map(),
            Self::ResetCamera => session.reset_camera(),
            Self::ToggleContours => session.draft.picture.contours ^= true,
            Self::ToggleGaugePlots => session.workspace.hides_gauges ^= true,
            Self::ToggleErosionRate => session.toggle_erosion_rate(),
            Self::ToggleComparison => session.toggle_comparison()?,
            Self::HideSection => (session.workspace.section, session.workspace.river) = (None, None),
            Self::ToggleStudio => session.workspace.shows_studio ^= true,
            Self::GrammarLoaded => session.workspace.grammar_to_open = None,
            Self::ToggleProfiler => session.workspace.shows_profiler ^= true,
            Self::TimeKernels(is_on) => session.world.set_profiling(is_on)?,
            Self::SetPictureSize(size) => session.picture_size = size,
            Self::TimeMovingFrame(seconds) => session.time_moving_frame(seconds),
            Self::SetPreferences(preferences) => session.preferences = preferences,
        }
        Ok(())
    }
}

/// Closes the file chooser, and does with `path` what the chooser was opened for.
fn use_chosen_file(session: &mut Session, path: PathBuf) -> Result<()> {
    match session.dialog.take() {
        Some(Dialog::ChooseFile(FilePurpose::Open)) => session.open(&path),
        Some(Dialog::ChooseFile(FilePurpose::SaveWorld(then))) => session.save_as(path, then),
        Some(Dialog::ChooseFile(FilePurpose::SaveScene)) => session.save_scene(&path)?,
        Some(Dialog::ChooseFile(FilePurpose::SavePicture)) => session.save_picture(path),
        other => session.dialog = other,
    }
    Ok(())
}

/// Reads a raster from the disk, in place of any copy that the world holds, and gives it to the draft's field at `key`.
fn import_field(session: &mut Session, key: &str, path: &Path, scale: f64) -> Result<()> {
    let file = session.world.assets_mut().load(path)?;
    if let Some(Slot::Field(field)) = entry_at(&mut session.draft, key).map(|entry| entry.slot) {
        *field = field.with_pattern(Field::raster(file, scale));
    }
    Ok(())
}
