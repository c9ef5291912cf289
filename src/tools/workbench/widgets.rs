//! Small pieces of UI that several panels use.

use egui::{
    Color32, Galley, Id, PopupCloseBehavior, Rect, Response, Role, Sense, Ui, WidgetInfo,
    containers::menu::{MenuButton, MenuConfig},
};

/// Shows a dot in a body's color.
pub(super) fn color_dot(ui: &mut Ui, color: Color32) {
    let (rect, _) =
        ui.allocate_exact_size([10.0, ui.spacing().interact_size.y].into(), Sense::hover());
    ui.painter().circle(rect.center(), 4.5, color, (1.0, ui.visuals().weak_text_color()));
}

/// Shows a menu that stays open while its check boxes are clicked.
pub(super) fn checklist_menu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let scrolled = |ui: &mut Ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, contents);
    MenuButton::new(title).config(config).ui(ui, scrolled).0
}

/// Gives a button that shows only a symbol a name, for screen readers and as its hint.
pub(super) fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(Role::Button, response.enabled(), name));
    response.on_hover_text(name)
}

/// Moves each row that continues a line of code to the right, by `indent` more than the line's own indentation, or as far
/// as there is room. The code's shape then still shows.
pub(super) fn indent_wrapped_rows(galley: &mut Galley, indent: f32) {
    let width = galley.job.wrap.max_width;
    for rows in galley.rows.split_inclusive_mut(|row| row.ends_with_newline) {
        let [first, continuations @ ..] = rows else { continue };
        for row in continuations {
            let own_indent = first
                .glyphs
                .iter()
                .find(|glyph| !glyph.chr.is_whitespace())
                .map_or(0.0, |glyph| glyph.pos.x);
            row.pos.x += (own_indent + indent).min(width - row.size.x).max(0.0).floor();
            galley.rect = galley.rect.union(row.rect());
            galley.mesh_bounds = galley.mesh_bounds.union(row.rect());
        }
    }
}

/// Tells a screen reader what has been painted in some places. With none listening, it costs nothing.
pub(super) struct Describer<'a> {
    ui: &'a Ui,
    /// The id of the widget that was painted on, if a screen reader listens.
    canvas: Option<Id>,
    count: usize,
}

impl<'a> Describer<'a> {
    pub fn new(ui: &'a Ui, canvas: &Response) -> Self {
        let canvas = ui.ctx().accesskit_node_builder(canvas.id, |_| canvas.id);
        Self { ui, canvas, count: 0 }
    }

    pub fn describe(&mut self, rect: Rect, text: impl FnOnce() -> String) {
        if let Some(canvas) = self.canvas {
            self.count += 1;
            let text = text();
            let response =
                self.ui.interact(rect, canvas.with(("described", self.count)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &text));
        }
    }
}
