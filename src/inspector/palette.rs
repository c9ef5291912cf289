//! Colors that people with red-green color blindness can tell apart, adapted from the palette of
//! Okabe and Ito. The inspector draws with these, and a game's own debug view can match it.

use egui::Color32;

/// A golden orange.
pub const ORANGE: Color32 = Color32::from_rgb(230, 159, 0);
/// A light blue, which diagrams use for routes and velocities.
pub const SKY: Color32 = Color32::from_rgb(86, 180, 233);
/// A bluish green, which diagrams use for places.
pub const GREEN: Color32 = Color32::from_rgb(0, 178, 130);
/// A bright yellow, which diagrams use for aim and sight.
pub const YELLOW: Color32 = Color32::from_rgb(240, 228, 66);
/// A medium blue.
pub const BLUE: Color32 = Color32::from_rgb(70, 130, 220);
/// A reddish orange, which diagrams use for radius params and noticed bodies.
pub const VERMILION: Color32 = Color32::from_rgb(232, 100, 40);
/// A reddish purple, which diagrams use for the last known position of a target.
pub const PINK: Color32 = Color32::from_rgb(214, 131, 177);
