//! A small project whose whole story can be worked out by hand, for the tests of the timeline, the plot and Why.
//!
//! Three sentries stand still. A state's clock reads n/60 s in its tick n. So `first` finds that it has waited long enough
//! in tick 31, and shouts. In tick 32 it enters `phase1`, and `near`, 6 m away, hears it and enters `look`. `far` is 30 m
//! away, and the shout carries 10 m. In tick 48, `always` sends `first` on to `rest`.

use super::*;

pub(super) const SENTRY: &str = r#"local sentry = behavior {
  start = "watch",
  params = { shout = slider(10, 0, 40), delay = slider(99, 0, 99) },
  memory = { alarms = 0, log = {} },
}
local LINGER = 0.26

function sentry.always(me)
  if me.state == "phase1" and me.state_time > LINGER then return "rest" end
end

function sentry.on.noise(me)
  return "look"
end

function sentry.states.watch(me, p, mem)
  local waited = me.state_time
  me:watch("waited", waited)
  if waited > p.delay then
    mem.alarms += 1
    table.insert(mem.log, "shouted")
    if #mem.log > 0 then me:make_noise(p.shout) end
    return "phase" .. mem.alarms
  end
end

function sentry.states.phase1() end
function sentry.states.look(me) me:act("wind_up") end
function sentry.states.rest() end
return sentry
"#;

const SCENARIO: &str = r#"(
    enemies: [
        (name: "first", script: "sentry", at: (0, 0), params: {"delay": 0.51}),
        (name: "near", script: "sentry", at: (6, 0)),
        (name: "far", script: "sentry", at: (30, 0)),
        (name: "extra", script: "sentry", at: (0, -60), count: 6),
    ],
)"#;

impl Window {
    /// Opens the window on a project that has only these files.
    pub(super) fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let files: Vec<_> =
            files.iter().map(|(path, text)| (path.into(), text.as_bytes())).collect();
        Self::on(Project::write(folder.path(), &files).unwrap(), folder)
    }

    /// Opens the layout Debug on the sentries, and plays 150 ticks.
    pub(super) fn sentries() -> Self {
        let mut window =
            Self::with_files(&[("scripts/sentry.lua", SENTRY), ("content/post.ron", SCENARIO)]);
        window.ui.set_size([1600.0, 1400.0].into());
        window.click("Debug layout");
        window.play_to(150);
        window
    }

    /// Plays until so many ticks have been played, and pauses there.
    pub(super) fn play_to(&mut self, ticks: u64) {
        let state = &mut self.ui.state_mut().state;
        state.playback.clock.is_paused = true;
        while state.world().ticks() < ticks {
            state.step(Default::default());
        }
        self.ui.run_steps(3);
    }

    /// Waits until the timeline has replayed all that it must, and every lane is whole.
    pub(super) fn settle_lanes(&mut self) {
        self.settle();
        self.wait_until(|window| !window.state().tracker.is_working());
        self.ui.run_steps(2);
    }

    /// Goes back to tick 10, and there makes `first` wait for so many seconds.
    pub(super) fn change_delay_in_the_past(&mut self, seconds: f64) {
        self.scrub(10.0);
        self.set(Role::Slider, "delay", seconds);
        self.settle_lanes();
    }

    pub(super) fn selected_name(&self) -> &str {
        self.state().selected_body().unwrap().title
    }
}
