//! Saving the settings as a TOML scene, and following the edits that other programs make to that file and those it
//! names.

use std::path::Path;

use super::Session;
use crate::app::model::scene_file::stamp;
use crate::error::Result;
use crate::fields::Sculpted;
use crate::files;
use crate::scene::Scene;
use crate::settings::file_names;
use crate::world::World;

impl Session {
    /// Writes the draft settings into the scene's own text, which keeps its comments, and saves that at `path`.
    pub fn save_scene(&mut self, path: &Path) -> Result<()> {
        self.reload_changed_files();
        let scene = Scene { settings: self.draft.clone(), ..self.world.scene().clone() };
        let scene_file = &mut self.document.scene_file;
        scene_file.text = scene.save_toml(path, &scene_file.text)?;
        scene_file.path = std::path::absolute(path).ok();
        scene_file.stamp = stamp(path);
        self.commit_changes(None);
        self.document.has_edits = false;
        self.preferences.remember(path);
        let lacks = if self.has_sculpting() { ". A scene holds no sculpting: save the world to keep that" } else { "" };
        self.notice = Some(format!("Saved {}{lacks}", path.display()));
        Ok(())
    }

    /// Whether brushes have changed the land, now or before the world was saved. A scene file cannot hold that.
    pub fn has_sculpting(&self) -> bool {
        self.document.has_strokes || self.world.fields().has::<Sculpted>()
    }

    /// Takes in changes to the scene file and the files that it names, and rebuilds the world if its start has changed
    /// and it has no unsaved strokes. A file of the look is read into the running world. Returns whether anything had changed.
    pub fn reload_changed_files(&mut self) -> bool {
        if !self.is_live() || self.is_busy() || self.stroke.is_some() {
            return false;
        }
        let start = self.draft.start();
        let has_new_text = self.reload_scene_text();
        let look_files = self.draft.look_files();
        let (new_looks, others): (Vec<_>, Vec<_>) =
            self.changed_files().into_iter().partition(|name| look_files.contains(name));
        let has_new_file = !others.is_empty();
        self.world.assets_mut().contents.retain(|name, _| !others.contains(name));
        let has_new_look = !new_looks.is_empty();
        if has_new_look {
            self.reload_looks(new_looks).unwrap_or_else(|error| self.report_error(&error));
        }
        self.has_stale_files |= has_new_file;
        self.needs_reset |= has_new_file;
        if (has_new_file || self.draft.start() != start) && !self.document.has_strokes {
            self.finish_tasks();
            self.rebuild();
        }
        has_new_text || has_new_file || has_new_look
    }

    /// Merges any edit of the scene file into the draft, as one undo step. Returns whether the window must be redrawn.
    fn reload_scene_text(&mut self) -> bool {
        let scene_file = &mut self.document.scene_file;
        let Some((path, now)) = scene_file.path.clone().and_then(|path| stamp(&path).map(|now| (path, now))) else {
            return false;
        };
        if scene_file.stamp.replace(now) == Some(now) {
            return false;
        }
        let scene = Scene { settings: self.draft.clone(), ..self.world.scene().clone() };
        let text = files::read(&path, files::MAX_TEXT_BYTES).map(|bytes| files::text(&bytes));
        match text.and_then(|text| Ok((scene.merged(&path, &scene_file.text, &text)?, text))) {
            // An editor may empty the file before it writes it.
            Ok((_, text)) if text.is_empty() || text == scene_file.text => return self.problem.take().is_some(),
            Ok((settings, text)) => {
                scene_file.text = text;
                self.commit_changes(None);
                // The edit came from the file itself, so it is not unsaved work.
                let had_edits = self.document.has_edits;
                self.draft = settings;
                self.problem = None;
                self.commit_changes(None);
                self.document.has_edits = had_edits;
            }
            Err(error) => self.report_error(&error),
        }
        true
    }

    /// The files that have changed on the disk since the last call. A world that has no scene file follows only the
    /// files of its look, and none that came inside a saved world.
    fn changed_files(&mut self) -> Vec<String> {
        let scene_file = &mut self.document.scene_file;
        let assets = &self.world.scene().assets;
        let mut names = if scene_file.path.is_some() { file_names(&mut self.draft) } else { self.draft.look_files() };
        names.retain(|name| scene_file.path.is_some() || !assets.stored.contains(name));
        names.sort();
        names.dedup();
        let now: Vec<_> = names.into_iter().map(|name| (name.clone(), stamp(&assets.folder.join(name)))).collect();
        let then = std::mem::replace(&mut scene_file.stamps, now);
        let changed = scene_file
            .stamps
            .iter()
            .filter(|(name, now)| now.is_some() && then.iter().any(|(known, then)| known == name && then != now));
        changed.map(|(name, _)| name.clone()).collect()
    }

    /// Reads these files into the running world. One that is refused is reported, and keeps its last good contents.
    fn reload_looks(&mut self, names: Vec<String>) -> Result<()> {
        let work = move |world: &mut World| names.iter().map(|name| world.reload_look_file(name)).collect::<Vec<_>>();
        self.run_task(work, |session, reloaded| {
            session.problem = None;
            // A draft that was refused for one of these files is tried again.
            session.applied = session.world.settings().clone();
            session.apply_draft()?;
            reloaded.into_iter().collect()
        })
    }
}
