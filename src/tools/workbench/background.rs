//! Runs slow work on another thread, so that the window keeps drawing.

use std::sync::mpsc::{self, Receiver};

use egui::Context;

/// Starts `work` on a new thread, and returns the channel on which its result will arrive.
///
/// The window is repainted when the result is sent, so a panel need only poll the channel.
pub(super) fn spawn<T: Send + 'static>(
    context: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<T> {
    let context = context.clone();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if sender.send(work()).is_ok() {
            context.request_repaint();
        }
    });
    receiver
}
