//! Shows a layout. The designer can drag the line between two tiles, and drag a tab onto any tile or to its edge.

use egui::{
    Button, CursorIcon, DragAndDrop, Frame, Id, LayerId, Margin, Order, Pos2, Rect, Role, Sense,
    StrokeKind, TextWrapMode, Ui, UiBuilder, WidgetInfo,
};

use super::{
    Pane,
    tile::{Direction, DockSide, LayoutChange, LayoutTile},
};
use crate::tools::workbench::{theme, widgets::named};

/// The width of the line between two tiles.
const GAP: f32 = 4.0;
/// A tile that has been squeezed to less than this, either way, stays empty.
const MIN_SHOWN_SIZE: f32 = 50.0;
/// A tab that is dropped within this share of a tile from its edge splits the tile.
const EDGE_SHARE: f32 = 0.25;

/// What is in the panes.
pub(crate) trait PaneContents {
    /// Shows a pane's own buttons, which follow the tabs in their row.
    fn show_tools(&mut self, ui: &mut Ui, pane: Pane);

    fn show(&mut self, ui: &mut Ui, pane: Pane);
}

/// Fills `ui` with the layout, and returns the changes that the designer has made to it.
pub(crate) fn show(
    ui: &mut Ui,
    layout: &LayoutTile,
    contents: &mut dyn PaneContents,
) -> Vec<LayoutChange> {
    let rect = ui.available_rect_before_wrap();
    ui.painter().rect_filled(rect, 0.0, theme::frame_color(ui.visuals()));
    let mut dock = Dock { contents, changes: Vec::new() };
    dock.show_tile(ui, layout, rect, &[]);
    dock.changes
}

struct Dock<'a> {
    contents: &'a mut dyn PaneContents,
    changes: Vec<LayoutChange>,
}

impl Dock<'_> {
    /// `path` has the halves that lead to the tile from the root.
    fn show_tile(&mut self, ui: &mut Ui, tile: &LayoutTile, rect: Rect, path: &[usize]) {
        match tile {
            LayoutTile::Tabs { panes, active } => self.show_tabs(ui, panes, *active, rect),
            LayoutTile::Split { direction, share, halves } => {
                let axis = direction.axis();
                let room = rect.size()[axis];
                let [first_min, second_min] = halves.each_ref().map(|half| half.min_size()[axis]);
                // In too small a window, both halves fall short in the same proportion.
                let squeeze = (room / (first_min + second_min)).min(1.0);
                let first_size =
                    (share * room).min(room - second_min * squeeze).max(first_min * squeeze);

                let [mut first, mut divider, mut second] = [rect; 3];
                first.max[axis] = (rect.min[axis] + first_size - GAP / 2.0).round();
                divider.min[axis] = first.max[axis];
                divider.max[axis] = first.max[axis] + GAP;
                second.min[axis] = divider.max[axis];

                self.show_tile(ui, &halves[0], first, &[path, &[0]].concat());
                self.show_tile(ui, &halves[1], second, &[path, &[1]].concat());
                if let Some(pointer) = show_divider(ui, divider, *direction, path) {
                    let share = (pointer - rect.min)[axis] / room;
                    self.changes.push(LayoutChange::Resize { path: path.to_vec(), share });
                }
            }
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui, panes: &[Pane], active: Pane, rect: Rect) {
        if rect.size().min_elem() < MIN_SHOWN_SIZE {
            return;
        }
        // A pane keeps its id wherever it is, and so keeps its place in what it scrolls.
        let mut tile_ui =
            ui.new_child(UiBuilder::new().scope_id(Id::unique(active)).max_rect(rect));
        tile_ui.set_clip_rect(rect);
        tile_ui.painter().rect_filled(rect, 3.0, ui.visuals().panel_fill);
        let header = Frame::NONE.inner_margin(Margin::symmetric(4, 3)).show(&mut tile_ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for &pane in panes {
                    self.show_tab(ui, pane, pane == active);
                }
                ui.add_space(6.0);
                self.contents.show_tools(ui, active);
            });
        });

        let below_header = rect.with_min_y(header.response.rect.bottom().min(rect.bottom()));
        tile_ui.painter().hline(
            rect.x_range(),
            below_header.top(),
            (1.0, theme::frame_color(ui.visuals())),
        );
        let margin = if active == Pane::Arena { 0.0 } else { 5.0 };
        if below_header.height() < 20.0 {
            return;
        }
        let mut body_ui = tile_ui
            .new_child(UiBuilder::new().id_salt("body").max_rect(below_header.shrink(margin)));
        body_ui.set_clip_rect(below_header);
        self.contents.show(&mut body_ui, active);

        self.offer_drop(ui, panes, rect, below_header);
    }

    fn show_tab(&mut self, ui: &mut Ui, pane: Pane, is_active: bool) {
        let text = egui::RichText::new(pane.title());
        let text = if is_active { text.strong() } else { text.weak() };
        let button = Button::new(text)
            .frame(false)
            .wrap_mode(TextWrapMode::Extend)
            .sense(Sense::CLICK | Sense::DRAG);
        let tab = ui.add(button.min_size([0.0, ui.spacing().interact_size.y].into()));
        tab.widget_info(|| {
            WidgetInfo::selected(Role::Tab, true, is_active, format!("{} tab", pane.title()))
        });
        tab.dnd_set_drag_payload(pane);
        if tab.clicked() {
            self.changes.push(LayoutChange::Reveal(pane));
        }

        if is_active {
            let underline = (2.0, ui.visuals().selection.stroke.color);
            ui.painter().hline(tab.rect.x_range(), tab.rect.bottom() + 1.0, underline);
            let close =
                |ui: &mut Ui| ui.add(Button::new(egui::RichText::new("×").weak()).frame(false));
            if pane.can_be_closed()
                && named(close(ui), &format!("Close {}", pane.title())).clicked()
            {
                self.changes.push(LayoutChange::Close(pane));
            }
        }
        ui.add_space(4.0);
    }

    /// While a tab is dragged over the tile, shows where the pane would go, and puts it there on release.
    fn offer_drop(&mut self, ui: &Ui, panes: &[Pane], rect: Rect, body: Rect) {
        let Some(pane) = DragAndDrop::payload::<Pane>(ui.ctx()).map(|pane| *pane) else { return };
        let Some(&beside) = panes.iter().find(|other| **other != pane) else { return };
        let Some(pointer) =
            ui.input(|input| input.pointer.interact_pos()).filter(|at| rect.contains(*at))
        else {
            return;
        };

        let side = if body.contains(pointer) { side_at(body, pointer) } else { DockSide::Tab };
        let preview = match side {
            DockSide::Tab => rect,
            DockSide::Left => rect.with_max_x(rect.center().x),
            DockSide::Right => rect.with_min_x(rect.center().x),
            DockSide::Above => rect.with_max_y(rect.center().y),
            DockSide::Below => rect.with_min_y(rect.center().y),
        };
        let selection = ui.visuals().selection;
        let painter =
            ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("dock preview")));
        painter.rect(
            preview,
            3.0,
            selection.bg_fill.gamma_multiply(0.45),
            selection.stroke,
            StrokeKind::Inside,
        );

        if ui.input(|input| input.pointer.any_released()) {
            self.changes.push(LayoutChange::Move { pane, beside, side });
        }
    }
}

/// Shows the line between two tiles, and returns the pointer's position while it is dragged.
fn show_divider(ui: &Ui, rect: Rect, direction: Direction, path: &[usize]) -> Option<Pos2> {
    let cursor = match direction {
        Direction::Across => CursorIcon::ResizeHorizontal,
        Direction::Down => CursorIcon::ResizeVertical,
    };
    let response = ui
        .interact(rect, Id::unique(("divider", path)), Sense::DRAG)
        .on_hover_and_drag_cursor(cursor);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, format!("Divider {path:?}")));
    if response.hovered() || response.dragged() {
        ui.painter().rect_filled(rect, 0.0, ui.visuals().selection.bg_fill);
    }
    response.interact_pointer_pos().filter(|_| response.dragged())
}

/// Returns the edge of `rect` that the pointer is near, if it is near any.
fn side_at(rect: Rect, pointer: Pos2) -> DockSide {
    let across = (pointer - rect.min) / rect.size();
    let distances = [
        (EDGE_SHARE, DockSide::Tab),
        (across.x, DockSide::Left),
        (1.0 - across.x, DockSide::Right),
        (across.y, DockSide::Above),
        (1.0 - across.y, DockSide::Below),
    ];
    distances.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DockSide::Tab, |(_, side)| side)
}
