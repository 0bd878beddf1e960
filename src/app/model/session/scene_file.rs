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
    /// and it has no unsaved strokes. Returns whether anything had changed.
    pub fn reload_changed_files(&mut self) -> bool {
        if !self.is_live() || self.is_busy() || self.stroke.is_some() {
            return false;
        }
        let start = self.draft.start();
        let has_new_text = self.reload_scene_text();
        let has_new_file = self.forget_changed_files();
        self.has_stale_files |= has_new_file;
        self.needs_reset |= has_new_file;
        if (has_new_file || self.draft.start() != start) && !self.document.has_strokes {
            self.rebuild();
        }
        has_new_text || has_new_file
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

    /// Drops the world's copy of each named file that has changed on the disk. Returns whether there was any.
    fn forget_changed_files(&mut self) -> bool {
        let scene_file = &mut self.document.scene_file;
        let assets = self.world.assets_mut();
        let names = file_names(&mut self.draft).into_iter().filter(|_| scene_file.path.is_some());
        let now: Vec<_> = names.map(|name| (name.clone(), stamp(&assets.folder.join(name)))).collect();
        let mut has_changed = false;
        for (name, now) in now.iter().filter(|(_, now)| now.is_some()) {
            if scene_file.stamps.iter().any(|(known, then)| known == name && then != now) {
                assets.contents.remove(name);
                has_changed = true;
            }
        }
        scene_file.stamps = now;
        has_changed
    }
}
