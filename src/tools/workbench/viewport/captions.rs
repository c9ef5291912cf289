//! The text in the viewport's corners, and the glow around its edge after a catch.

use egui::{Align2, FontId, Stroke, StrokeKind};
use glam::Vec2;

use super::scene::ArenaScene;
use crate::tools::workbench::state::{AppState, Overlay};
use lurcher::{View, inspector::palette};

/// How long the edge of the viewport glows after a catch, in seconds.
const GLOW_SECONDS: f64 = 0.25;

/// `pointer` is the point of the level under the mouse, if that is over the viewport.
pub(super) fn draw(scene: &ArenaScene, state: &AppState, pointer: Option<Vec2>) {
    let ArenaScene { painter, colors, .. } = *scene;
    let rect = scene.transform.rect;
    let text_color = colors.ink.lerp_to_gamma(colors.background, 0.25);
    let write = |text: &str, corner: Align2| {
        if text.is_empty() || !scene.shows(Overlay::Captions) || state.shows_tips() {
            return;
        }
        let font = FontId::proportional(13.0);
        let galley = painter.layout(text.to_owned(), font, text_color, rect.width() - 24.0);
        let area = corner.align_size_within_rect(galley.size(), rect.shrink(8.0));
        painter.rect_filled(area.expand(4.0), 3.0, colors.background.gamma_multiply(0.85));
        painter.galley(area.min, galley, text_color);
        scene.labels.reserve(area.expand(4.0));
    };

    write(state.source.caption(), Align2::LEFT_TOP);
    let is_typing = painter.ctx().egui_wants_keyboard_input();
    write(steering_hint(state, is_typing).trim_end(), Align2::LEFT_BOTTOM);

    let Some(sandbox) = state.physics() else {
        // A programmer knows a game's places by their coordinates.
        if let Some(Vec2 { x, y }) = pointer.map(|pointer| state.world().units().point(pointer)) {
            write(&format!("({x:.1}, {y:.1})"), Align2::RIGHT_BOTTOM);
        }
        return;
    };
    if let Some(caught_at) = sandbox.catches().last {
        let elapsed = sandbox.seconds() - caught_at;
        if elapsed < GLOW_SECONDS {
            let glow = palette::VERMILION.gamma_multiply((1.0 - elapsed / GLOW_SECONDS) as f32);
            painter.rect_stroke(rect, 0.0, Stroke::new(3.0, glow), StrokeKind::Inside);
        }
    }
}

/// Returns how to steer the player, or nothing if the keys would not steer it now.
fn steering_hint(state: &AppState, is_typing: bool) -> String {
    let Some(sandbox) = state.physics() else { return String::new() };
    let player = sandbox.entities().iter().find(|entity| entity.follows_keyboard());
    let Some(player) = player.filter(|_| !state.playback.timeline.is_past(sandbox)) else {
        return String::new();
    };
    if is_typing {
        return "Click here to steer again. ".to_owned();
    }

    let actor = &player.template.actor;
    let moves = [
        (actor.melee.is_some(), "U strikes. "),
        (actor.roll.is_some(), "K rolls. "),
        (actor.parry.is_some(), "I parries. "),
    ];
    let moves: String =
        moves.into_iter().filter_map(|(has_move, hint)| has_move.then_some(hint)).collect();
    let steering = if sandbox.runtime.level().view == View::Platformer {
        "A and D run, Space jumps, W and S climb, J or the right button fires. "
    } else if moves.is_empty() {
        "Roll with WASD or by dragging. Click an enemy to see its mind. "
    } else {
        "WASD steers, and J or the right button fires. "
    };
    format!("{steering}{moves}")
}
