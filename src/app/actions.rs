//! The commands of the window. One table gives the menus, the keys and the help.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::brush::{Brush, Tool};
use super::dialogs::{Dialog, ExportForm, Purpose};
use super::document::Intent;
use super::navigation::Mode;
use super::session::Session;

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub(super) struct Action {
    pub name: &'static str,
    pub keys: Option<KeyboardShortcut>,
    pub run: fn(&mut Session),
    pub is_possible: fn(&Session) -> bool,
}

const fn action(name: &'static str, run: fn(&mut Session)) -> Action {
    Action { name, keys: None, run, is_possible: |_| true }
}

impl Action {
    const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { keys: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    const fn when(self, is_possible: fn(&Session) -> bool) -> Self {
        Self { is_possible, ..self }
    }
}

pub(super) const MENUS: [(&str, &[Action]); 5] = [
    (
        "File",
        &[
            action("Start page", |session| session.dialog = Some(Dialog::Start(Vec::new()))).keys(CTRL, Key::N),
            action("Open or import…", |session| session.choose(Purpose::Open)).keys(CTRL, Key::O),
            action("Save world", |session| session.save(None)).keys(CTRL, Key::S).when(Session::is_live),
            action("Save world as…", |session| session.choose(Purpose::SaveWorld(None)))
                .keys(CTRL_SHIFT, Key::S)
                .when(Session::is_live),
            action("Save scene as TOML…", |session| session.choose(Purpose::SaveScene)).when(Session::is_live),
            action("Save a screenshot…", |session| session.choose(Purpose::SavePicture))
                .keys(PLAIN, Key::F12)
                .when(Session::is_live),
            action("Export for an engine…", ExportForm::open).keys(CTRL, Key::E).when(Session::is_live),
            action("Quit", |session| session.request(Intent::Quit)).keys(CTRL, Key::Q),
        ],
    ),
    (
        "Edit",
        &[
            action("Undo", Session::undo).keys(CTRL, Key::Z).when(|session| session.history.counts()[0] > 0),
            action("Redo", Session::redo).keys(CTRL_SHIFT, Key::Z).when(|session| session.history.counts()[1] > 0),
            action("Smaller brush", |session| resize_brush(session, 0.8)).keys(PLAIN, Key::OpenBracket),
            action("Larger brush", |session| resize_brush(session, 1.25)).keys(PLAIN, Key::CloseBracket),
            action("Preferences…", |session| session.dialog = Some(Dialog::Preferences)),
        ],
    ),
    (
        "World",
        &[
            action("Play or pause", |session| session.playing ^= true).keys(PLAIN, Key::Space),
            action("Take one step", Session::step_once).keys(PLAIN, Key::Period),
            action("Build again from the settings", |session| session.request(Intent::Rebuild)),
            action("Make this ground the start", |session| {
                session.start_from_here(None).unwrap_or_else(|error| session.complain(&error))
            })
            .when(|session| session.is_live() && session.world.planet.is_none()),
            action("Cancel building", Session::cancel)
                .keys(PLAIN, Key::Escape)
                .when(|session| session.building.is_some()),
            action("Plant studio", |session| session.studio.is_open ^= true).keys(PLAIN, Key::P),
        ],
    ),
    (
        "Camera and plots",
        &[
            action("Orbit or fly", |session| {
                session.mode = if session.mode == Mode::Fly { Mode::Orbit } else { Mode::Fly }
            })
            .keys(PLAIN, Key::F),
            action("Map of the whole land", Session::toggle_map).keys(PLAIN, Key::M),
            action("Back to the scene's view", Session::reset_camera).keys(PLAIN, Key::Home),
            action("Contour lines", |session| session.draft.picture.contours ^= true).keys(PLAIN, Key::C),
            action("Gauge plots", |session| session.instruments.hides_gauges ^= true).keys(PLAIN, Key::G),
            action("Frame profiler", |session| session.meter.is_open ^= true).keys(PLAIN, Key::F3),
        ],
    ),
    ("Help", &[action("Keys and mouse", |session| session.dialog = Some(Dialog::Help)).keys(PLAIN, Key::F1)]),
];

fn resize_brush(session: &mut Session, factor: f32) {
    let [least, most] = Brush::radii(&session.world.fields.grid);
    session.brush.radius = (factor * session.brush.radius).clamp(least, most);
}

pub(super) fn spell(ui: &Ui, keys: &KeyboardShortcut) -> String {
    if keys.modifiers.is_none() { keys.logical_key.symbol_or_name().into() } else { ui.format_shortcut(keys) }
}

pub(super) fn menus(ui: &mut Ui, session: &mut Session) {
    for (title, actions) in MENUS {
        ui.menu_button(title, |ui| {
            for action in actions {
                let keys = action.keys.map(|keys| spell(ui, &keys)).unwrap_or_default();
                if ui
                    .add_enabled((action.is_possible)(session), egui::Button::new(action.name).shortcut_text(keys))
                    .clicked()
                {
                    (action.run)(session);
                }
            }
        });
    }
}

pub(super) fn take_keys(ui: &mut Ui, session: &mut Session) {
    let (is_typing, is_asking) =
        (ui.egui_wants_keyboard_input(), session.dialog.as_ref().is_some_and(Dialog::is_question));
    let mut actions: Vec<_> =
        MENUS.iter().flat_map(|(_, actions)| *actions).filter_map(|action| Some((action.keys?, action))).collect();
    actions.extend([(KeyboardShortcut::new(CTRL, Key::Y), &MENUS[1].1[1])]);
    // egui lets a shortcut match with Shift held too, so those that need it go first.
    actions.sort_by_key(|(keys, _)| !keys.modifiers.shift);
    for (keys, action) in actions {
        let is_function_key = [Key::F1, Key::F3, Key::F12].contains(&keys.logical_key);
        let is_for_text =
            (keys.modifiers.is_none() && !is_function_key) || [Key::Z, Key::Y].contains(&keys.logical_key);
        let is_free = !is_asking && !(is_for_text && (is_typing || session.dialog.is_some()));
        if is_free && (action.is_possible)(session) {
            (0..ui.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key)))
                .for_each(|_| (action.run)(session));
        }
    }
    let pressed = |key| !is_typing && session.dialog.is_none() && ui.input_mut(|input| input.consume_key(PLAIN, key));
    if let Some((tool, ..)) = Tool::listings().find(|(_, key, _)| key.is_some_and(pressed)) {
        session.brush.tool = *tool;
    }
}
