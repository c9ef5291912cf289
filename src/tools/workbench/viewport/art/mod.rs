//! An imported map's own tile art, drawn dimly behind the level.
//!
//! `compose.rs` paints all the tiles into one picture. [`Backdrop`] runs that on another thread and
//! draws the result, and [`LevelArt`] has it painted again each time that the map is saved.

mod compose;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    sync::mpsc::{self, Receiver},
    thread,
};

use egui::{Color32, Context, Painter, Rect, TextureFilter, TextureHandle, TextureOptions, pos2};
use glam::{Vec2, vec2};

use super::camera::ViewTransform;
use compose::{Picture, compose};
use lurcher::{
    Diagnostic, Level, Limits, Severity,
    project::{
        Document, LinkedFiles, Location, import,
        import::{Art, LevelSource, RawLevel, ReadOptions},
    },
};

/// The most pixels to a side of the picture. A graphics card may allow fewer.
const MAX_SIDE: usize = 4096;
/// The color that the art is multiplied by, so that overlays stand out from it.
const DIMMED: Color32 = Color32::from_gray(135);
/// The most images that one level's notes name.
const MAX_NOTES: usize = 3;

/// A map's art, and where it lies.
pub(crate) struct MapArt {
    art: Art,
    /// The map's least and greatest corners, in its own pixels with y down.
    bounds: (Vec2, Vec2),
    /// The pixel of the map that is the level's origin.
    lower_left: Vec2,
}

impl MapArt {
    /// Moves the art out of a map that was read with it.
    pub fn take_from(raw: &mut RawLevel) -> Option<Self> {
        Some(Self { art: raw.art.take()?, bounds: raw.bounds(), lower_left: raw.lower_left })
    }
}

/// Two opposite corners of a picture, in pixels from the level's origin with y up.
type PictureCorners = [Vec2; 2];

/// A map's art as one texture.
#[derive(Default)]
pub(crate) struct Backdrop {
    /// The channel on which the picture that is being painted will arrive.
    pending: Option<Receiver<(Picture, PictureCorners)>>,
    shown: Option<(TextureHandle, PictureCorners)>,
    /// Why some or all of the art is missing.
    pub notes: Vec<String>,
}

impl Backdrop {
    /// Starts a thread that calls `read` and paints the result. The old picture stays until it is
    /// done.
    pub fn paint(
        &mut self,
        context: &Context,
        read: impl FnOnce() -> Option<MapArt> + Send + 'static,
    ) {
        let (sender, receiver) = mpsc::channel();
        let max_side = context.input(|input| input.max_texture_side).min(MAX_SIDE);
        let context = context.clone();
        let work = move || {
            let Some(MapArt { art, bounds, lower_left }) = read() else { return };
            let corners =
                [bounds.0, bounds.1].map(|corner| (corner - lower_left) * vec2(1.0, -1.0));
            _ = sender.send((compose(&art, bounds, max_side), corners));
            context.request_repaint();
        };

        // If the thread cannot start there is no art, and all else works.
        let spawned = thread::Builder::new().name("lurcher art".into()).spawn(work);
        self.pending = spawned.is_ok().then_some(receiver);
    }

    /// Uploads a picture that has been finished, and returns whether there was one.
    pub fn poll(&mut self, context: &Context) -> bool {
        let Some((picture, corners)) =
            self.pending.as_ref().and_then(|pending| pending.try_recv().ok())
        else {
            return false;
        };

        let options = TextureOptions {
            magnification: TextureFilter::Nearest,
            mipmap_mode: Some(TextureFilter::Linear),
            ..TextureOptions::LINEAR
        };
        self.shown =
            picture.image.map(|image| (context.load_texture("art", image, options), corners));

        self.notes = picture.notes;
        if self.notes.len() > MAX_NOTES {
            let more = self.notes.split_off(MAX_NOTES).len();
            self.notes.push(format!("and {more} more images"));
        }
        true
    }

    pub fn has_picture(&self) -> bool {
        self.shown.is_some()
    }

    /// Draws the picture, if there is one. `meters_per_pixel` is the size of one of the map's
    /// pixels.
    pub fn draw(&self, painter: &Painter, transform: ViewTransform, meters_per_pixel: f32) {
        if let Some((texture, [first, second])) = &self.shown {
            let area =
                transform.to_screen_rect(*first * meters_per_pixel, *second * meters_per_pixel);
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(texture.id(), area, whole, DIMMED);
        }
    }
}

/// All that a level's art depends on, but for the images.
#[derive(PartialEq)]
struct ArtSource {
    level_file: Location,
    /// The name of the level that is taken from the map's file.
    level_name: Option<String>,
    /// LDtk's unique id for that level.
    level_iid: Option<String>,
    /// The map's files, each with a hash.
    files: BTreeMap<Location, Option<u64>>,
}

/// The art of the level in play.
#[derive(Default)]
pub(crate) struct LevelArt {
    pub backdrop: Backdrop,
    /// The size in the level of one of the map's pixels.
    pub meters_per_pixel: f32,
    painted_from: Option<ArtSource>,
}

impl LevelArt {
    /// Paints the art again if the level's map has changed. Returns notes for the console on art
    /// that is missing, when they differ from the last ones.
    pub fn update(
        &mut self,
        context: &Context,
        level: Option<&Document<Level>>,
    ) -> Vec<Diagnostic> {
        match level {
            // The last good level plays on, and so its art stays.
            Some(level) if level.parsed.is_err() && self.is_painted_from(&level.location) => {}
            Some(level) => match &level.linked.source {
                Some(source) => self.repaint_if_changed(context, level, source),
                None => *self = Self::default(),
            },
            None => *self = Self::default(),
        }

        let old_notes = self.backdrop.notes.clone();
        if !self.backdrop.poll(context) || self.backdrop.notes == old_notes {
            return Vec::new();
        }
        let note = |reason: &String| Diagnostic::new(Severity::Note, "art not drawn", reason);
        self.backdrop.notes.iter().map(note).collect()
    }

    fn is_painted_from(&self, level_file: &Location) -> bool {
        self.painted_from.as_ref().is_some_and(|source| source.level_file == *level_file)
    }

    fn repaint_if_changed(
        &mut self,
        context: &Context,
        level: &Document<Level>,
        source: &LevelSource,
    ) {
        // Another level's picture is dropped at once, and does not wait for the new one.
        if !self.is_painted_from(&level.location) {
            *self = Self::default();
        }
        self.meters_per_pixel = source.tile.unwrap_or(1.0) / source.grid.unwrap_or(1.0);

        let current = Some(ArtSource {
            level_file: level.location.clone(),
            level_name: source.level.clone(),
            level_iid: source.iid.clone(),
            files: level.linked.files.clone(),
        });
        if current == self.painted_from {
            return;
        }
        self.painted_from = current;

        let source = source.clone();
        let folder = level.location.parent();
        self.backdrop.paint(context, move || read_art(&source, &folder));
    }
}

/// Reads the art of a map. `folder` is the one that the path in `source` starts from.
fn read_art(source: &LevelSource, folder: &Location) -> Option<MapArt> {
    let options = ReadOptions { with_art: true, find_tiled_project: false };
    let mut linked = LinkedFiles::default();
    let mut raw = import::read(source, folder, &Limits::default(), &mut linked, options).ok()?;
    MapArt::take_from(&mut raw)
}
