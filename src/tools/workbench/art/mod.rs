//! A map's own tile art, drawn dimly behind the level. It is painted on another thread, once for each save.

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

use super::camera::Lens;
use compose::{Picture, compose};
use lurcher::{
    Diagnostic, Level, Limits, Severity,
    project::{
        Document, LinkedFiles, Location, import,
        import::{Art, RawLevel, ReadOptions},
    },
};

/// Pixels to the side of the picture, if the graphics card takes so many.
const MAX_SIDE: usize = 4096;
/// What the art is multiplied by, so that overlays stand out from it.
const DIMMED: Color32 = Color32::from_gray(135);
/// Images that one level's notes name.
const MAX_NOTES: usize = 3;

/// A map's art, and where it lies.
pub(super) struct MapArt {
    art: Art,
    bounds: (Vec2, Vec2),
    lower_left: Vec2,
}

impl MapArt {
    pub fn take_from(raw: &mut RawLevel) -> Option<Self> {
        Some(Self { art: raw.art.take()?, bounds: raw.bounds(), lower_left: raw.lower_left })
    }
}

/// Two corners, in pixels from the level's origin with y up.
type Corners = [Vec2; 2];

#[derive(Default)]
pub(super) struct Backdrop {
    coming: Option<Receiver<(Picture, Corners)>>,
    shown: Option<(TextureHandle, Corners)>,
    /// Why some or all of the art is missing.
    pub notes: Vec<String>,
}

impl Backdrop {
    /// Starts to paint what `read` gives. The picture before it stays until then.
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
        // With no thread there is no art, and all else works.
        self.coming =
            thread::Builder::new().name("lurcher art".into()).spawn(work).ok().map(|_| receiver);
    }

    /// Takes in a picture that has been finished, and says whether there was one.
    pub fn poll(&mut self, context: &Context) -> bool {
        let Some((picture, corners)) =
            self.coming.as_ref().and_then(|coming| coming.try_recv().ok())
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

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn draw(&self, painter: &Painter, lens: Lens, meters_per_pixel: f32) {
        if let Some((texture, [first, second])) = &self.shown {
            let area = lens.area(*first * meters_per_pixel, *second * meters_per_pixel);
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(texture.id(), area, whole, DIMMED);
        }
    }
}

/// All that a level's art depends on, but for the images.
#[derive(PartialEq)]
struct ArtSource {
    level_file: Location,
    /// Which level of the map's file it takes.
    name_and_iid: [Option<String>; 2],
    /// The map's files, each with a hash.
    files: BTreeMap<Location, Option<u64>>,
}

/// The art of the level in play.
#[derive(Default)]
pub(super) struct LevelArt {
    pub backdrop: Backdrop,
    pub meters_per_pixel: f32,
    painted_from: Option<ArtSource>,
}

impl LevelArt {
    /// Paints anew when the level's map has changed. Gives notes on the art, when they differ from the last.
    pub fn follow(
        &mut self,
        context: &Context,
        level: Option<&Document<Level>>,
    ) -> Vec<Diagnostic> {
        let is_same_file = |level: &Document<Level>| {
            self.painted_from.as_ref().is_some_and(|from| from.level_file == level.location)
        };
        match level.map(|level| (level, &level.linked.source)) {
            // The last good level plays on, and so its art stays.
            Some((level, _)) if level.parsed.is_err() && is_same_file(level) => {}
            Some((level, Some(source))) => {
                if !is_same_file(level) {
                    *self = Self::default();
                }
                self.meters_per_pixel = source.tile.unwrap_or(1.0) / source.grid.unwrap_or(1.0);
                let from = Some(ArtSource {
                    level_file: level.location.clone(),
                    name_and_iid: [source.level.clone(), source.iid.clone()],
                    files: level.linked.files.clone(),
                });
                if from != self.painted_from {
                    let (source, folder) = (source.clone(), level.location.parent());
                    self.painted_from = from;
                    self.backdrop.paint(context, move || {
                        let options = ReadOptions { with_art: true, seeks_project: false };
                        let (limits, mut linked) = (Limits::default(), LinkedFiles::default());
                        MapArt::take_from(
                            &mut import::read(&source, &folder, &limits, &mut linked, options)
                                .ok()?,
                        )
                    });
                }
            }
            _ => *self = Self::default(),
        }
        let before = self.backdrop.notes.clone();
        if !self.backdrop.poll(context) || self.backdrop.notes == before {
            return Vec::new();
        }
        let note = |why: &String| Diagnostic::new(Severity::Note, "art not drawn", why);
        self.backdrop.notes.iter().map(note).collect()
    }
}
