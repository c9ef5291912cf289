//! A listening game, seen from the other end of a real connection on the loopback address.
//!
//! `mirroring` checks what arrives, `editing` what can be sent, and `guards` that nothing else gets in or does harm.

mod editing;
mod guards;
mod mirroring;

use lurcher::{
    Body, Config, Frame, Runtime, Scripts,
    live::{EditReply, GameConnection, LiveEdit, LiveRequest, LiveTick, LiveUpdate},
    record::RecordedGame,
};
use tempfile::TempDir;

use crate::support::wait_for;

/// It counts its ticks in `ticks`, and pushes with the force of its param.
const COUNTER: &str = "
local counter = behavior { params = { force = slider(1, 0, 50) }, memory = { ticks = 0, note = 0 } }
function counter.states.count(me, p, mem) mem.ticks += 1 me:push(vec(p.force, 0)) end
return counter";

/// A listening game with the counters 1 and 2.
struct CountingGame {
    ai: Runtime,
    frame: Frame,
    folder: TempDir,
}

impl CountingGame {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.listen_in(&folder.path().join("games"), "counting").unwrap();
        ai.load(&Scripts::new().with("counter", COUNTER)).unwrap();
        let mut game = Self { ai, frame: Frame::new(0.125), folder };
        game.add_counter(1);
        game.add_counter(2);
        game
    }

    fn add_counter(&mut self, id: u64) {
        self.ai.attach(id, "counter").unwrap();
        self.frame.bodies.push(Body::new(id, (0.0, 0.0)));
    }

    fn tick(&mut self, count: usize) {
        for _ in 0..count {
            self.ai.tick(&self.frame).unwrap();
        }
    }

    fn force_of(&self, id: u64) -> f32 {
        self.ai.decisions().intent(id).unwrap().force.x
    }

    fn slot(&self, id: u64, name: &str) -> f64 {
        self.ai.inspect(id).unwrap().memory_slot(name).unwrap().as_number().unwrap()
    }
}

/// The other end: a connection, and a mirror that is built from the public API alone.
struct Viewer {
    connection: GameConnection,
    mirror: Runtime,
    /// The ticks that stand.
    ticks: Vec<LiveTick>,
}

impl Viewer {
    fn attach(game: &Runtime) -> Self {
        let connection = GameConnection::open(game.listing().unwrap()).unwrap();
        let limits = connection.info.provenance.limits().clone();
        Self {
            connection,
            mirror: Runtime::new(Config::default().limits(limits)).unwrap(),
            ticks: Vec::new(),
        }
    }

    /// Reads one update. A tick is played and kept, and anything else is returned.
    fn read(&mut self) -> Option<LiveUpdate> {
        let live = match self.connection.updates.read().unwrap() {
            LiveUpdate::Tick(live) => *live,
            other => return Some(other),
        };
        let standing = self.ticks.partition_point(|earlier| earlier.number < live.number);
        let first_to_play = if standing < self.ticks.len() { 0 } else { standing };
        self.ticks.truncate(standing);
        self.ticks.push(live);
        for live in &self.ticks[first_to_play..] {
            if let Some((_, checkpoint)) = &live.checkpoint {
                self.mirror.rewind(checkpoint).unwrap();
            }
            for command in &live.tick.commands {
                _ = self.mirror.apply_command(command);
            }
            self.mirror
                .tick_with(&live.tick.frame, &mut RecordedGame::new(&live.tick.answers))
                .unwrap();
        }
        None
    }

    /// Reads until the tick with this number has come.
    fn read_to(&mut self, number: u64) {
        while self.ticks.last().is_none_or(|last| last.number < number) {
            self.read();
        }
    }

    fn send(&mut self, request: LiveRequest) {
        self.connection.requests.send(&request).unwrap();
    }

    /// Has `game` make an edit without ticking, and returns its reply.
    fn edit(&mut self, game: &mut Runtime, edit: LiveEdit) -> EditReply {
        // Requests are taken in order, so the pause shows that the edit has arrived.
        self.send(LiveRequest::Edit(9, edit));
        self.send(LiveRequest::Pause);
        wait_for(|| game.should_pause().then_some(()));
        self.send(LiveRequest::Resume);
        wait_for(|| (!game.should_pause()).then_some(()));
        loop {
            if let Some(LiveUpdate::Reply(reply)) = self.read() {
                assert_eq!(reply.edit, 9);
                return reply;
            }
        }
    }
}
