//! A scene's text, and the files on the disk that the window follows.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::session::Session;
use crate::error::Result;
use crate::files;
use crate::scene::Scene;
use crate::settings::file_names;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Link {
    pub path: Option<PathBuf>,
    /// The scene as last read or written.
    text: String,
    stamp: Stamp,
    /// For each file that the settings name.
    stamps: Vec<(String, Stamp)>,
}

impl Link {
    pub fn of(scene: &Scene) -> Self {
        let path = std::path::absolute(&scene.name).ok().filter(|path| files::extension(path) == "toml");
        // With no stamp, the first look catches what changed while the world was built.
        Self { path, text: scene.text.clone(), ..Self::default() }
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl Session {
    pub fn save_scene(&mut self, path: &Path) -> Result<()> {
        self.follow_files();
        let scene = Scene { settings: self.draft.clone(), ..self.world.scene.clone() };
        let link = &mut self.document.link;
        link.text = scene.save_toml(path, &link.text)?;
        (link.path, link.stamp) = (std::path::absolute(path).ok(), stamp(path));
        self.note_changes(None);
        self.document.has_edits = false;
        self.preferences.remember(path);
        let lacks =
            if self.document.has_strokes { ". A scene holds no sculpting: save the world to keep that" } else { "" };
        self.notice = Some(format!("Saved {}{lacks}", path.display()));
        Ok(())
    }

    /// Takes in what other programs have saved. Returns whether there was any.
    pub fn follow_files(&mut self) -> bool {
        if !self.is_live() || self.stroke.is_some() {
            return false;
        }
        let start = self.draft.start();
        let (has_new_text, has_new_file) = (self.follow_text(), self.follow_named_files());
        self.has_stale_files |= has_new_file;
        self.needs_reset |= has_new_file;
        if (has_new_file || self.draft.start() != start) && !self.document.has_strokes {
            self.rebuild();
        }
        has_new_text || has_new_file
    }

    fn follow_text(&mut self) -> bool {
        let link = &mut self.document.link;
        let Some((path, now)) = link.path.clone().and_then(|path| stamp(&path).map(|now| (path, now))) else {
            return false;
        };
        if link.stamp.replace(now) == Some(now) {
            return false;
        }
        let scene = Scene { settings: self.draft.clone(), ..self.world.scene.clone() };
        let text = files::read(&path, files::MAX_TEXT_BYTES).map(|bytes| files::text(&bytes));
        match text.and_then(|text| Ok((scene.merged(&path, &link.text, &text)?, text))) {
            // An editor may empty the file before it writes it.
            Ok((_, text)) if text.is_empty() || text == link.text => return self.problem.take().is_some(),
            Ok((settings, text)) => {
                link.text = text;
                self.note_changes(None);
                let had_edits = self.document.has_edits;
                (self.draft, self.problem) = (settings, None);
                self.note_changes(None);
                self.document.has_edits = had_edits;
            }
            Err(error) => self.complain(&error),
        }
        true
    }

    fn follow_named_files(&mut self) -> bool {
        let (link, assets) = (&mut self.document.link, &mut self.world.scene.assets);
        let names = file_names(&mut self.draft).into_iter().filter(|_| link.path.is_some());
        let now: Vec<_> = names.map(|name| (name.clone(), stamp(&assets.folder.join(name)))).collect();
        let mut has_changed = false;
        for (name, now) in now.iter().filter(|(_, now)| now.is_some()) {
            if link.stamps.iter().any(|(known, then)| known == name && then != now) {
                assets.contents.remove(name);
                has_changed = true;
            }
        }
        link.stamps = now;
        has_changed
    }
}
