//! Times one frame of the workbench's window, leaving out the game's ticks and the graphics card.

use std::{fs, path::Path};

use egui::{Context, Event, Id, RawInput, Rect, epaint::Primitive, vec2};

use crate::{
    Outcome, interleave, median, time,
    tools::{
        scenario::Project,
        session::{Session, SessionOptions},
        workbench::Workbench,
    },
};

/// The window, paused, with no screen.
struct BenchWindow {
    context: Context,
    workbench: Workbench,
}

impl BenchWindow {
    fn open(folder: &Path) -> Option<Self> {
        let context = Context::default();
        let project = Project::at(folder);
        let session =
            Session::open(project.paths_for(project.default_scenario()), SessionOptions::default())
                .ok()?;
        let mut workbench = Workbench::new(&context, project, session);
        workbench.state.step(Default::default());
        workbench.state.playback.clock.is_paused = true;
        Some(Self { context, workbench })
    }

    /// Lays out and tessellates one frame, with `typed` going to the code editor. Returns the
    /// length of the editor's text, and how many vertices there are to draw.
    fn frame(&mut self, typed: &str) -> (usize, usize) {
        let Self { context, workbench } = self;
        if !typed.is_empty()
            && let Some(file) = workbench.buffers.current()
        {
            context.memory_mut(|memory| memory.request_focus(Id::unique(file)));
        }
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Default::default(), vec2(1440.0, 860.0))),
            events: vec![Event::Text(typed.to_owned())],
            ..RawInput::default()
        };
        let mut output = context.run_ui(input, |ui| workbench.show(ui));
        output.textures_delta.clear();

        let mut vertices = 0;
        for clipped in context.tessellate(output.shapes, 1.0) {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                vertices += mesh.vertices.len();
            }
        }
        let length = workbench.buffers.current_mut().map_or(0, |(_, buffer)| buffer.text.len());
        (length, vertices)
    }
}

/// Returns the median milliseconds of a frame, with `count` hunters in view and `lines` more lines
/// in their script. `typed` goes to the code editor in every frame.
fn milliseconds(count: usize, lines: usize, typed: &str) -> Outcome<f64> {
    let folder = tempfile::tempdir()?;
    let helper = |at: usize| {
        format!(
            "helpers[{at}] = function(me: Me) return me:distance_to(vec({at}, 2)) < 3 end -- \"near\"\n"
        )
    };
    let script = format!(
        "local helpers = {{}}\n{}{}-- ",
        (0..lines).map(helper).collect::<String>(),
        include_str!("../../scripts/hunter.lua")
    );
    let scenario =
        format!(r#"(level: "levels/a.ron", enemies: [(script: "hunter", count: {count})])"#);
    let level = "(walls: [(min: (-70, -70), max: (70, -69)), (min: (-70, 69), max: (70, 70))])";
    for (path, text) in [
        ("scripts/hunter.lua", &*script),
        ("content/a.ron", &scenario),
        ("content/levels/a.ron", level),
    ] {
        fs::create_dir_all(folder.path().join(path).parent().ok_or("no folder")?)?;
        fs::write(folder.path().join(path), text)?;
    }

    let mut window = BenchWindow::open(folder.path()).ok_or("it did not open")?;
    let frames = (0..60).map(|_| time(|| Ok(window.frame(typed)))).collect::<Outcome<_>>()?;

    // The time counts only if the typing arrived and the hunters were drawn.
    let (length, vertices) = window.frame(typed);
    assert!(
        length >= script.len() + 50 * typed.len() && vertices > 6 * count,
        "{length} {vertices}"
    );
    Ok(median(frames) * 1e3)
}

/// Prints the time of a frame with a crowd in view, and while typing in a long script.
pub fn frames() -> Outcome {
    let (crowd, few) = interleave(|| milliseconds(10_000, 0, ""), || milliseconds(3, 0, ""))?;
    let (long, short) = interleave(|| milliseconds(3, 2000, "x"), || milliseconds(3, 0, "x"))?;
    println!(
        "{crowd:.2} ms with 10,000 enemies, {few:.2} with 3; typing {long:.2} ms in 2,000 lines, {short:.2} in 35"
    );
    Ok(())
}
