//! Checks of all that a frame paints: no text is cut off or overprinted, and the colors suit the color-blind.

use egui::{Color32, Shape, Theme};

use super::*;
use crate::tools::workbench::theme;

impl Window {
    /// Returns every shape of the last frame, each with the area that it is clipped to.
    pub(super) fn shapes(&self) -> Vec<(Rect, Shape)> {
        let mut open: Vec<_> = self
            .ui
            .output()
            .shapes
            .iter()
            .rev()
            .map(|it| (it.clip_rect, it.shape.clone()))
            .collect();
        let mut shapes = Vec::new();
        while let Some((clip, shape)) = open.pop() {
            match shape {
                Shape::Vec(parts) => open.extend(parts.into_iter().rev().map(|part| (clip, part))),
                _ => shapes.push((clip, shape)),
            }
        }
        shapes
    }

    /// Returns what is wrong with the text of the last frame. Text may be scrolled out of view, up or down.
    fn faults_in_text(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut rows: Vec<(Rect, String)> = Vec::new();
        for (clip, shape) in self.shapes() {
            let Shape::Text(shape) = shape else { continue };
            let clip = clip.intersect(self.ui.ctx.content_rect());
            let galley = &shape.galley;
            if galley.elided {
                faults.push(format!("shortened: {}", galley.text()));
            }
            for row in galley.rows.iter().filter(|row| !row.text().trim().is_empty()) {
                let ink = row
                    .visuals
                    .mesh_bounds
                    .translate(shape.pos.to_vec2() + row.pos.to_vec2())
                    .shrink(1.0);
                if !clip.y_range().intersects(ink.y_range()) {
                    continue;
                }
                if ink.left() < clip.left() || ink.right() > clip.right() {
                    faults.push(format!("cut off: {}", row.text()));
                }
                let shown = ink.intersect(clip);
                let covered = rows.iter().filter(|(other, _)| other.intersect(shown).is_positive());
                faults.extend(
                    covered.map(|(_, other)| format!("overprinted: {other} and {}", row.text())),
                );
                rows.push((shown, row.text()));
            }
        }
        faults
    }
}

#[test]
fn no_text_is_cut_off_or_overprinted_in_any_layout_at_either_size_in_either_theme() {
    let mut window = Window::new();
    let mut faults = std::collections::BTreeSet::new();
    for scenario in ["hunt", "guard", "duelist", "portal", "pack"] {
        window.command(&format!("play {scenario}"));
        window.play_to(330);
        for (size, theme) in [
            ([1280.0, 720.0], Theme::Dark),
            ([1280.0, 720.0], Theme::Light),
            ([2560.0, 1440.0], Theme::Dark),
            ([2560.0, 1440.0], Theme::Light),
        ] {
            window.ui.set_size(size.into());
            window.ui.ctx.set_theme(theme);
            for (key, panes) in [
                (Key::Num4, &[Pane::Arena][..]),
                (Key::Num1, &[Pane::Arena]),
                (Key::Num3, &[Pane::States, Pane::Bodies]),
                (Key::Num2, &[Pane::Why, Pane::Plot, Pane::Sweep, Pane::Time, Pane::Console]),
            ] {
                window.key(Modifiers::NONE, key);
                for pane in panes {
                    window.show(*pane);
                    let place = format!("{scenario} at {size:?} in {:?}", window.state().preset());
                    faults.extend(
                        window
                            .faults_in_text()
                            .into_iter()
                            .map(|fault| format!("{place}: {fault}")),
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn that_check_finds_each_kind_of_fault() {
    let mut window = Window::with_files(&[
        ("scripts/sentry.lua", super::sentries::SENTRY),
        (
            "content/a.ron",
            r#"(enemies: [(name: "a_name_that_is_much_too_long_for_its_lane", script: "sentry")])"#,
        ),
    ]);
    window.ui.set_size([420.0, 500.0].into());
    window.ui.run_steps(3);
    let faults = window.faults_in_text().join("\n");
    assert!(
        ["shortened", "cut off", "overprinted"].iter().all(|kind| faults.contains(kind)),
        "{faults}"
    );
}

/// How protanopes, deuteranopes and tritanopes see linear RGB, from Machado, Oliveira and Fernandes (2009).
const COLOR_BLINDNESS: [[[f32; 3]; 3]; 3] = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];

/// Returns the least distance in CIELAB between two of the colors, under any color blindness.
fn least_difference(colors: &[Color32]) -> f32 {
    let mut least = f32::INFINITY;
    for matrix in COLOR_BLINDNESS {
        let lab = |color: &Color32| {
            let linear = glam::Vec3::from_slice(&egui::Rgba::from(*color).to_array());
            let seen = glam::Vec3::from(matrix.map(|row| linear.dot(row.into()).clamp(0.0, 1.0)));
            let to_xyz = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
            let [x, y, z] = to_xyz.map(|row| seen.dot(row.into()).cbrt());
            glam::vec3(116.0 * y, 500.0 * (x - y), 200.0 * (y - z))
        };
        for (index, one) in colors.iter().enumerate() {
            least = colors[..index]
                .iter()
                .map(|other| lab(one).distance(lab(other)))
                .fold(least, f32::min);
        }
    }
    least
}

#[test]
fn the_color_blind_can_tell_the_colors_of_states_and_lines_apart() {
    // A difference of about 2.3 can just be seen.
    assert!(least_difference(&theme::STATE_COLORS) > 10.0);
    assert!(least_difference(&theme::STATE_COLORS.map(theme::for_light_background)) > 7.0);
    assert!(
        least_difference(&[Color32::from_rgb(200, 90, 60), Color32::from_rgb(130, 145, 55)]) < 7.0
    );
}
