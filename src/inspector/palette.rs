//! Colors that stay apart for people who do not tell red from green, after Okabe and Ito.

use egui::Color32;

pub const ORANGE: Color32 = Color32::from_rgb(230, 159, 0);
pub const SKY: Color32 = Color32::from_rgb(86, 180, 233);
pub const GREEN: Color32 = Color32::from_rgb(0, 178, 130);
pub const YELLOW: Color32 = Color32::from_rgb(240, 228, 66);
pub const BLUE: Color32 = Color32::from_rgb(70, 130, 220);
pub const VERMILION: Color32 = Color32::from_rgb(232, 100, 40);
pub const PINK: Color32 = Color32::from_rgb(214, 131, 177);
