//! The actions that have a name, and perhaps a key. This one table gives the menus, the shortcuts and the help.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::Action::{self, Request, ShowDialog};
use crate::app::model::Dialog::{self, ChooseFile};
use crate::app::model::{FilePurpose, Tool, Transition};

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub(in crate::app) struct MenuItem {
    pub name: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    pub action: fn() -> Action,
}

const fn item(name: &'static str, action: fn() -> Action) -> MenuItem {
    MenuItem { name, shortcut: None, action }
}

impl MenuItem {
    /// Gives the item a keyboard shortcut.
    const fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }
}

/// Each menu's title and its items.
pub(in crate::app) const MENUS: [(&str, &[MenuItem]); 5] = [
    (
        "File",
        &[
            item("Start page", || ShowDialog(Dialog::Start)).key(CTRL, Key::N),
            item("New terrain", || Action::NewTerrain).key(CTRL_SHIFT, Key::N),
            item("Open or import…", || ShowDialog(ChooseFile(FilePurpose::Open))).key(CTRL, Key::O),
            item("Save world", || Action::SaveWorld).key(CTRL, Key::S),
            item("Save world as…", || ShowDialog(ChooseFile(FilePurpose::SaveWorld(None)))).key(CTRL_SHIFT, Key::S),
            item("Save scene as TOML…", || ShowDialog(ChooseFile(FilePurpose::SaveScene))),
            item("Save a screenshot…", || ShowDialog(ChooseFile(FilePurpose::SavePicture))).key(PLAIN, Key::F12),
            item("Export for an engine…", || ShowDialog(Dialog::Export)).key(CTRL, Key::E),
            item("Quit", || Request(Transition::Quit)).key(CTRL, Key::Q),
        ],
    ),
    (
        "Edit",
        &[
            item("Undo", || Action::Undo).key(CTRL, Key::Z),
            item("Redo", || Action::Redo).key(CTRL_SHIFT, Key::Z),
            item("Smaller brush", || Action::ScaleBrush(0.8)).key(PLAIN, Key::OpenBracket),
            item("Larger brush", || Action::ScaleBrush(1.25)).key(PLAIN, Key::CloseBracket),
            item("Preferences…", || ShowDialog(Dialog::Preferences)),
        ],
    ),
    (
        "World",
        &[
            item("Play or pause", || Action::TogglePlay).key(PLAIN, Key::Space),
            item("Take one step", || Action::StepOnce).key(PLAIN, Key::Period),
            item("Build again from the settings", || Request(Transition::Rebuild)),
            item("Make this ground the start", || Action::StartFromHere),
            item("Cancel building", || Action::CancelBuild).key(PLAIN, Key::Escape),
            item("Plant studio", || Action::ToggleStudio).key(PLAIN, Key::P),
        ],
    ),
    (
        "Camera and plots",
        &[
            item("Orbit or fly", || Action::ToggleNavigation).key(PLAIN, Key::F),
            item("Walk on the ground", || Action::ToggleWalking).key(PLAIN, Key::V),
            item("Bookmark this view", || Action::AddBookmark).key(PLAIN, Key::K),
            item("Map of the whole land", || Action::ToggleMap).key(PLAIN, Key::M),
            item("Back to the scene's view", || Action::ResetCamera).key(PLAIN, Key::Home),
            item("Contour lines", || Action::ToggleContours).key(PLAIN, Key::C),
            item("Erosion and deposition", || Action::ToggleErosionRate).key(PLAIN, Key::R),
            item("Compare before and after", || Action::ToggleComparison).key(PLAIN, Key::B),
            item("Gauge plots", || Action::ToggleGaugePlots).key(PLAIN, Key::G),
            item("Frame profiler", || Action::ToggleProfiler).key(PLAIN, Key::F3),
        ],
    ),
    ("Help", &[item("Keys and mouse", || ShowDialog(Dialog::Help)).key(PLAIN, Key::F1)]),
];

/// A second shortcut for Redo, which is in no menu.
pub(in crate::app) const REDO_ALIAS: MenuItem = item("Redo", || Action::Redo).key(CTRL, Key::Y);

/// The key that selects a tool, if it has one.
pub(in crate::app) fn tool_key(tool: Tool) -> Option<Key> {
    Some(match tool {
        Tool::Look => Key::Num1,
        Tool::Raise => Key::Num2,
        Tool::Lower => Key::Num3,
        Tool::Smooth => Key::Num4,
        Tool::Flatten => Key::Num5,
        Tool::Roughen => Key::Num6,
        Tool::Pour => Key::Num7,
        Tool::Drain => Key::Num8,
        Tool::Paint => Key::Num9,
        Tool::Section => Key::Num0,
        _ => return None,
    })
}
