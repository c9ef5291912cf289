//! Writes the RON text of the item that a tool places.

use glam::Vec2;

use super::{
    LevelEditor, LevelTool,
    items::{format_number, format_point},
};
use crate::tools::workbench::{commands::EditedFile, state::AppState};

/// An item to add to the end of a list.
pub(super) struct NewItem {
    pub file: EditedFile,
    /// The name of the list, such as `walls`.
    pub list: &'static str,
    pub text: String,
}

/// Returns the item that the editor's tool makes of a drag from `start` to `end`, in meters. For a
/// click the two are equal. Returns `None` for a tool that places nothing.
pub(super) fn from_drag(
    state: &AppState,
    editor: &LevelEditor,
    start: Vec2,
    end: Vec2,
) -> Option<NewItem> {
    let min = start.min(end);
    // A side that was not dragged out is one meter long.
    let size = (end - start).abs().map(|side| if side > 0.0 { side } else { 1.0 });
    let rectangle = format!("(min: {}, max: {})", format_point(min), format_point(min + size));

    let (list, text) = match editor.tool {
        LevelTool::Move | LevelTool::Route => return None,
        LevelTool::Wall => ("walls", rectangle),
        LevelTool::Hazard => ("hazards", rectangle),
        LevelTool::Platform => {
            let at = format_point(start.with_x(min.x));
            ("platforms", format!("(at: {at}, width: {})", format_number(size.x)))
        }
        LevelTool::Ladder => {
            let at = format_point(start.with_y(min.y));
            ("ladders", format!("(at: {at}, height: {})", format_number(size.y)))
        }
        LevelTool::Portal => {
            let exit = if start == end { end + Vec2::X * 3.0 } else { end };
            ("portals", format!("(from: {}, to: {})", format_point(start), format_point(exit)))
        }
        LevelTool::Node => ("nodes", node_text(state, end)),
        LevelTool::Spawn => ("spawns", format!("({})", placement(start, end))),
        LevelTool::Path => ("paths", path_text(state, start, end)),
        LevelTool::Enemy => {
            let script = editor.script.as_deref().unwrap_or_default();
            let text = format!("(script: {script:?}, {})", placement(start, end));
            return Some(NewItem { file: EditedFile::Scenario, list: "enemies", text });
        }
    };
    Some(NewItem { file: EditedFile::Level, list, text })
}

/// Returns the fields that put a body at `start`. After a drag, the body faces toward `end`.
fn placement(start: Vec2, end: Vec2) -> String {
    let facing =
        (end - start).try_normalize().map(|facing| format!(", facing: {}", format_point(facing)));
    format!("at: {}{}", format_point(start), facing.unwrap_or_default())
}

/// Returns a path with a name that is free. A click gives it one point, and a drag two.
fn path_text(state: &AppState, start: Vec2, end: Vec2) -> String {
    let paths = &state.runtime().level().paths;
    let name = (1..)
        .map(|number| format!("path{number}"))
        .find(|name| paths.iter().all(|path| *path.name != **name))
        .unwrap_or_default();
    let mut points = vec![format_point(start), format_point(end)];
    points.dedup();
    format!("(name: {name:?}, points: [{}])", points.join(", "))
}

/// Returns a node with a name that is free. In a platformer it stands on the floor below `clicked`.
fn node_text(state: &AppState, clicked: Vec2) -> String {
    let terrain = state.runtime().terrain();
    let name = (1..)
        .map(|number| format!("node{number}"))
        .find(|name| terrain.find_node(name).is_none())
        .unwrap_or_default();

    let is_platformer = state.selection.graph.is_some();
    let at = if is_platformer {
        terrain.floor_below(Vec2::splat(0.01), clicked + Vec2::Y * 0.3, 1e3).unwrap_or(clicked)
    } else {
        clicked
    };
    format!("(name: {name:?}, at: {})", format_point(at))
}
