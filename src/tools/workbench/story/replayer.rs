//! Plays stretches of a run again on a thread of its own, and sends back the tracks of some bodies.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
};

use egui::Context;

use super::{
    observer::Observation,
    track::{PIECE_TICKS, Piece, Run, Track},
};
use crate::tools::{
    replay::{Replayable, Stretch},
    world::World,
};
use lurcher::BodyId;

/// A stretch to play, and the run that it is from.
pub(super) type WantedStretch = (Run, Arc<Stretch<dyn World>>);

/// Pieces of the same ticks, one for each body.
pub(super) struct ReplayedPieces {
    pub run: Run,
    pub pieces: Vec<(BodyId, Piece)>,
}

struct Job {
    bodies: Vec<BodyId>,
    stretches: Vec<WantedStretch>,
    results: Sender<ReplayedPieces>,
}

/// The thread ends when this is dropped.
pub(super) struct Replayer {
    jobs: Sender<Job>,
}

impl Replayer {
    /// Starts the thread, which has the window repainted whenever it has sent something.
    pub fn start(context: &Context) -> Self {
        let context = context.clone();
        let (jobs, waiting_jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            // The world is kept from job to job, so that its scripts are loaded only once.
            let mut world = None;
            for job in waiting_jobs {
                job.run(&mut world, &context);
                context.request_repaint();
            }
        });
        Self { jobs }
    }

    /// Has `stretches` played in order. The channel closes after the last, and dropping it cancels the rest.
    pub fn replay(
        &self,
        bodies: Vec<BodyId>,
        stretches: Vec<WantedStretch>,
    ) -> Receiver<ReplayedPieces> {
        let (results, receiver) = mpsc::channel();
        _ = self.jobs.send(Job { bodies, stretches, results });
        receiver
    }
}

impl Job {
    /// Returns `None` if the job was canceled.
    fn run(self, world: &mut Option<Box<dyn World>>, context: &Context) -> Option<()> {
        let mut tracks: BTreeMap<_, _> =
            self.bodies.iter().map(|id| (*id, Track::default())).collect();
        for (run, stretch) in &self.stretches {
            let world = match world {
                Some(world) => &mut **world,
                None => &mut **world.insert(stretch.keyframe.new_world().ok()?),
            };
            world.go_to_keyframe(&stretch.keyframe);

            for (input, play_id) in &stretch.plays {
                // A game that starts anew may bring another runtime, which watches no one.
                world.runtime_mut().watch(self.bodies.iter().copied());
                let observation = Observation::begin(world, self.bodies.iter().copied());
                world.play(input);
                if observation.tick >= stretch.first_wanted {
                    observation.finish(world, *play_id, &mut tracks);
                }
                world.runtime_mut().discard_diagnostics();

                if world.ticks().is_multiple_of(PIECE_TICKS) || world.ticks() == stretch.ticks().end
                {
                    self.results
                        .send(ReplayedPieces { run: *run, pieces: take_pieces(&mut tracks) })
                        .ok()?;
                    context.request_repaint();
                }
            }
        }
        Some(())
    }
}

fn take_pieces(tracks: &mut BTreeMap<BodyId, Track>) -> Vec<(BodyId, Piece)> {
    let mut pieces = Vec::new();
    for (id, track) in tracks {
        pieces.extend(track.take_all().into_iter().map(|piece| (*id, piece)));
    }
    pieces
}
