//! Waits for something that another thread or process does.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

/// Polls `ready` until it returns a value, and fails the test if that takes 20 seconds.
pub fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(20), "it never happened");
        sleep(Duration::from_millis(10));
    }
}
