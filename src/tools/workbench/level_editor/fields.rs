//! The fields of the level editor's selected item.

use egui::{DragValue, Grid, ScrollArea, TextEdit, Ui};
use glam::Vec2;

use super::items::{LevelItem, format_number, format_point};
use crate::tools::scenario::Scenario;
use lurcher::{Level, Node, PatrolPath, project::Patch};

/// Is called with the name of each field that the designer changes, and its new RON text.
type SetField<'a> = &'a mut dyn FnMut(&str, String);

/// Shows an item's fields, and returns a patch for each one that was changed.
pub(super) fn show(
    ui: &mut Ui,
    level: &Level,
    scenario: &Scenario,
    item: &LevelItem,
) -> Vec<Patch> {
    let (list, index) = match item.path.split_once('/') {
        Some((list, index)) => (list, index.parse().unwrap_or(0)),
        None => (&*item.path, 0),
    };
    ui.strong(format!("Number {} of the {list}", index + 1));
    // An item's path counts only the items in the level's text, which follow those of an imported map.
    let index = index + level.imported_counts.get(list).copied().unwrap_or(0);

    let mut patches = Vec::new();
    let set: SetField = &mut |field, value| patches.push(item.set(field, value));
    let mut removed_point = None;
    ScrollArea::vertical().max_height(ui.available_height() - 40.0).show(ui, |ui| {
        Grid::new("thing").num_columns(2).show(ui, |ui| {
            for (field, point) in &item.points {
                if show_point(ui, field, *point, list == "paths" && item.points.len() > 1, set) {
                    removed_point = Some(Patch::Remove(format!("{}/{field}", item.path)));
                }
            }
            match list {
                "nodes" if index < level.nodes.len() => show_node(ui, &level.nodes[index], set),
                "paths" if index < level.paths.len() => show_path(ui, &level.paths[index], set),
                "spawns" if index < level.spawns.len() => {
                    show_facing(ui, level.spawns[index].facing, set);
                    show_tags(ui, &level.spawns[index].tags, set);
                }
                _ => {
                    if let Some(entry) =
                        scenario.entries().into_iter().find(|entry| entry.path == item.path)
                    {
                        show_facing(ui, entry.actor.facing, set);
                    }
                }
            }
        });
    });
    patches.extend(removed_point);
    patches
}

/// Shows the row of one position. Returns whether the designer has asked to remove that position.
fn show_point(
    ui: &mut Ui,
    field: &str,
    mut point: Vec2,
    is_removable: bool,
    set: SetField,
) -> bool {
    let label = ui.label(field);
    let row = ui.horizontal(|ui| {
        let mut is_changed = false;
        for coordinate in [&mut point.x, &mut point.y] {
            let value = DragValue::new(coordinate).speed(0.1).range(-1e6..=1e6);
            is_changed |= ui.add(value).labelled_by(label.id).changed();
        }
        if is_changed {
            set(field, format_point(point));
        }
        is_removable && ui.small_button("Remove").clicked()
    });
    ui.end_row();
    row.inner
}

fn show_name(ui: &mut Ui, name: &str, set: SetField) {
    let label = ui.label("name");
    let mut name = name.to_owned();
    let field = ui.add(TextEdit::singleline(&mut name).desired_width(120.0));
    if field.labelled_by(label.id).changed() && !name.trim().is_empty() {
        set("name", format!("{name:?}"));
    }
    ui.end_row();
}

/// Shows the tags with commas between them. While the designer types, egui keeps the text as it is typed.
fn show_tags(ui: &mut Ui, tags: &[String], set: SetField) {
    let label = ui.label("tags");
    let key = label.id.with("typed");
    let mut text = ui.data(|data| data.get_temp(key)).unwrap_or(tags.join(", "));
    let field = ui.add(TextEdit::singleline(&mut text).desired_width(120.0)).labelled_by(label.id);
    if field.changed() {
        let tags: Vec<_> = text.split(',').map(str::trim).filter(|tag| !tag.is_empty()).collect();
        set("tags", format!("{tags:?}"));
    }
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(key, text));
    } else {
        ui.data_mut(|data| data.remove::<String>(key));
    }
    ui.end_row();
}

/// Shows a facing as degrees counterclockwise from the right.
fn show_facing(ui: &mut Ui, facing: Option<Vec2>, set: SetField) {
    let label = ui.label("facing");
    ui.horizontal(|ui| {
        if let Some(facing) = facing {
            let mut degrees = facing.to_angle().to_degrees().round();
            if ui.add(DragValue::new(&mut degrees).suffix("°")).labelled_by(label.id).changed() {
                set("facing", format_point(Vec2::from_angle(degrees.to_radians())));
            }
        }
        if ui.checkbox(&mut facing.is_some(), "set").changed() {
            set("facing", if facing.is_some() { "None" } else { "(1, 0)" }.to_owned());
        }
    });
    ui.end_row();
}

fn show_path(ui: &mut Ui, path: &PatrolPath, set: SetField) {
    show_name(ui, &path.name, set);
    let label = ui.label("loops");
    let mut loops = path.loops;
    if ui.checkbox(&mut loops, "").labelled_by(label.id).changed() {
        set("loops", loops.to_string());
    }
    ui.end_row();
}

fn show_node(ui: &mut Ui, node: &Node, set: SetField) {
    show_name(ui, &node.name, set);
    show_tags(ui, &node.tags, set);

    for (field, value) in [
        ("radius", Some(node.radius)),
        ("desirability", Some(node.desirability)),
        ("jump", Some(node.jump)),
        ("left_speed", node.left_speed),
        ("right_speed", node.right_speed),
    ] {
        let label = ui.label(field);
        ui.horizontal(|ui| {
            if let Some(mut value) = value {
                let least = if field == "desirability" { -1e6 } else { 0.0 };
                let number = DragValue::new(&mut value).speed(0.1).range(least..=1e6);
                if ui.add(number).labelled_by(label.id).changed() {
                    set(field, format_number(value));
                }
            }
            let is_optional = field.ends_with("speed");
            if is_optional && ui.checkbox(&mut value.is_some(), "set").changed() {
                set(field, if value.is_some() { "None" } else { "6" }.to_owned());
            }
        });
        ui.end_row();
    }
}
