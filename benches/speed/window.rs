//! Times one frame of the workbench's window, leaving out the game's ticks and the graphics card.

use std::path::Path;

use egui::{Context, Event, Id, Key, RawInput, Rect, Vec2, epaint::Primitive, vec2};

use crate::{
    Outcome, interleave, median, time,
    tools::{
        scenario::Project,
        session::{Session, SessionOptions},
        workbench::{AppCommand, Workbench},
    },
};

/// The window, paused, with no screen.
struct BenchWindow {
    context: Context,
    workbench: Workbench,
    size: Vec2,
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
        let mut window = Self { context, workbench, size: vec2(1440.0, 860.0) };
        // The camera shows the whole level, so that every enemy is drawn.
        window.press(Key::F);
        Some(window)
    }

    fn press(&mut self, key: Key) {
        let modifiers = Default::default();
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.run(vec![event(true), event(false)]);
    }

    /// Lays out and tessellates one frame, with `typed` going to the code editor. Returns the
    /// length of the editor's text, and how many vertices there are to draw.
    fn frame(&mut self, typed: &str) -> (usize, usize) {
        if !typed.is_empty()
            && let Some(file) = self.workbench.buffers.current()
        {
            self.context.memory_mut(|memory| memory.request_focus(Id::unique(file)));
        }
        let vertices = self.run(vec![Event::Text(typed.to_owned())]);
        let length =
            self.workbench.buffers.current_mut().map_or(0, |(_, buffer)| buffer.text.len());
        (length, vertices)
    }

    /// Lays out and tessellates one frame, and returns how many vertices there are to draw.
    fn run(&mut self, events: Vec<Event>) -> usize {
        let Self { context, workbench, size } = self;
        let screen_rect = Some(Rect::from_min_size(Default::default(), *size));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let mut output = context.run_ui(input, |ui| workbench.show(ui));
        output.textures_delta.clear();

        let mut vertices = 0;
        for clipped in context.tessellate(output.shapes, 1.0) {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                vertices += mesh.vertices.len();
            }
        }
        vertices
    }

    /// Returns the median milliseconds of 60 frames.
    fn milliseconds(&mut self, typed: &str) -> Outcome<f64> {
        let frames = (0..60).map(|_| time(|| Ok(self.frame(typed)))).collect::<Outcome<_>>()?;
        Ok(median(frames) * 1e3)
    }
}

/// Writes a project with one script and one scenario, in a level that is 140 m across.
fn write_project(folder: &Path, script: &str, enemies: &str) -> Outcome {
    let scenario = format!(r#"(level: "levels/a.ron", enemies: [{enemies}])"#);
    let level = "(walls: [(min: (-70, -70), max: (70, -69)), (min: (-70, 69), max: (70, 70))])";
    let files = [
        ("scripts/enemy.lua", script),
        ("content/a.ron", &scenario),
        ("content/levels/a.ron", level),
    ];
    Project::write(folder, &files.map(|(path, text)| (path.into(), text.as_bytes())))?;
    Ok(())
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
    write_project(folder.path(), &script, &format!(r#"(script: "enemy", count: {count})"#))?;

    let mut window = BenchWindow::open(folder.path()).ok_or("it did not open")?;
    let milliseconds = window.milliseconds(typed)?;

    // The time counts only if the typing arrived and the hunters were drawn.
    let (length, vertices) = window.frame(typed);
    assert!(
        length >= script.len() + 50 * typed.len() && vertices > 4 * count,
        "{length} {vertices}"
    );
    Ok(milliseconds)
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

/// Changes state about once a second. The enemies that have lanes also act, and make noises that their neighbors hear.
const SENTRY: &str = "local sentry = behavior { start = 'watch', params = { shout = slider(0, 0, 9) }, memory = { calls = 0 } }
function sentry.on.noise(me, p, mem) mem.calls += 1 end
function sentry.states.watch(me, p)
  if math.random() > 0.97 or p.shout == 0 then
    if p.shout > 0 then me:make_noise(p.shout) else me:sleep(0.5 + math.random()) end
    return 'alarm'
  end
end
function sentry.states.alarm(me, p)
  if p.shout == 0 or me:act('wind_up') ~= 'running' then return 'watch' end
end
return sentry";

/// Prints the time of a frame with 10,000 enemies, ten minutes of history and 20 lanes, beside that of `frames`.
pub fn lanes() -> Outcome {
    const LANES: usize = 20;
    const TICKS: u64 = 10 * 60 * 60;

    let folder = tempfile::tempdir()?;
    let enemies = format!(
        r#"(name: "lane", script: "enemy", at: (0, 62), count: {LANES}, radius: 0.25, params: {{"shout": 3}}),
           (script: "enemy", at: (0, -8), count: {}, radius: 0.25)"#,
        10_000 - LANES
    );
    write_project(folder.path(), SENTRY, &enemies)?;
    let mut window = BenchWindow::open(folder.path()).ok_or("it did not open")?;

    // The layout Debug has room for all the lanes at this height, and also shows Why and a plot.
    window.size.y = 2160.0;
    window.press(Key::Num3);
    let ids: Vec<_> =
        window.workbench.state.world().bodies().take(LANES).map(|view| view.body.id).collect();
    ids.iter().for_each(|id| window.workbench.apply(&window.context, AppCommand::Select(*id)));
    window.frame("");
    while window.workbench.state.world().ticks() < TICKS {
        window.workbench.state.step(Default::default());
    }
    while window.frame("").1 == 0 || window.workbench.state.tracker.is_working() {}

    let state = &window.workbench.state;
    assert_eq!((state.history().ticks(), state.timeline_view.lanes.len()), (0..TICKS, LANES));
    let mut figures = Vec::new();
    for width in [1440.0, 3840.0] {
        window.size.x = width;
        let (with_lanes, plain) =
            interleave(|| window.milliseconds(""), || milliseconds(10_000, 0, ""))?;
        let ratio = with_lanes / plain;
        figures.push(format!("{width} wide, {with_lanes:.2} ms to {plain:.2}: {ratio:.2} times"));
    }
    println!("ten minutes and {LANES} lanes, to no history: {}", figures.join("; "));
    Ok(())
}
