//! What the benchmarks need of the window. It is no part of the API.

use std::path::Path;

use egui::{Context, Event, Id, RawInput, Rect, vec2};

use super::Workbench;
use crate::tools::{
    scenario::Project,
    session::{Options, Session},
};

/// The window, paused, with no screen.
pub struct WindowRig(Context, Workbench);

#[allow(missing_docs)]
impl WindowRig {
    pub fn open(folder: &Path) -> Option<Self> {
        let (context, project) = (Context::default(), Project::at(folder));
        let session =
            Session::open(project.setup(project.default_scenario()), Options::default()).ok()?;
        let mut workbench = Workbench::new(&context, project, session);
        workbench.desk.step(Default::default());
        workbench.desk.clock.is_paused = true;
        Some(Self(context, workbench))
    }

    /// Lays out and tessellates one frame, with `typed` going to the editor. Gives the length of
    /// its text, and how many vertices there are to draw.
    pub fn frame(&mut self, typed: &str) -> (usize, usize) {
        let Self(context, workbench) = self;
        workbench
            .buffers
            .current()
            .filter(|_| !typed.is_empty())
            .inspect(|file| context.memory_mut(|memory| memory.request_focus(Id::unique(file))));
        let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(1440.0, 860.0)));
        let mut output = context.run_ui(
            RawInput {
                screen_rect,
                events: vec![Event::Text(typed.to_owned())],
                ..RawInput::default()
            },
            |ui| workbench.show(ui),
        );
        output.textures_delta.clear();
        let drawn = context.tessellate(output.shapes, 1.0);
        let vertices = drawn
            .iter()
            .map(|one| {
                if let egui::epaint::Primitive::Mesh(mesh) = &one.primitive {
                    mesh.vertices.len()
                } else {
                    0
                }
            })
            .sum();
        (workbench.buffers.current_mut().map_or(0, |(_, buffer, _)| buffer.text.len()), vertices)
    }
}
