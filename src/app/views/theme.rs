//! The look of the interface: slate panels that leave the picture the brightest thing, and one warm accent.

use egui::{Color32, Context, CornerRadius, Stroke, Theme};

/// The colour of what is selected, in the panels and over the picture.
pub(super) const ACCENT: Color32 = Color32::from_rgb(240, 170, 80);

pub(in crate::app) fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let slate = |level: u8| Color32::from_rgb(level, level + 3, level + 8);
        let visuals = &mut style.visuals;
        visuals.panel_fill = slate(26);
        visuals.window_fill = slate(31);
        visuals.extreme_bg_color = slate(15);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(122, 80, 32);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 186));
        visuals.error_fg_color = Color32::from_rgb(255, 135, 120);
        visuals.hyperlink_color = ACCENT;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = slate(178);
        widgets.noninteractive.bg_stroke.color = slate(48);
        widgets.inactive.fg_stroke.color = slate(205);
        for (widget, level) in [
            (&mut widgets.inactive, 48),
            (&mut widgets.hovered, 64),
            (&mut widgets.active, 78),
            (&mut widgets.open, 48),
        ] {
            widget.bg_fill = slate(level);
            widget.weak_bg_fill = slate(level);
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}
