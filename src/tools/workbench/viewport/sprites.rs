//! The optional picture of each behavior: a PNG file with the script's name, beside the script.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use egui::{
    Color32, ColorImage, Context, Mesh, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions,
    emath::Rot2, pos2,
};
use image::{ImageReader, ImageResult};

use super::camera::to_screen_axes;
use crate::tools::{workbench::source::Source, world::BodyView};
use lurcher::{
    Diagnostic, MindView, Severity, View,
    project::{Location, spelling::resolve_path},
};

/// The most pixels to a side of a picture.
const MAX_SIDE: u32 = 2048;
/// How often the files are looked at, while the window is drawing.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct BehaviorSprite {
    texture: TextureHandle,
}

/// A picture's file, as it was when it was read.
#[derive(PartialEq)]
struct FileVersion {
    path: PathBuf,
    modified: Option<SystemTime>,
    length: u64,
}

#[derive(Default)]
pub(crate) struct Sprites {
    /// The file of each behavior that has one, with its picture if it could be read.
    by_behavior: BTreeMap<String, (FileVersion, Option<BehaviorSprite>)>,
    checked_at: Option<Instant>,
}

impl Sprites {
    pub fn is_empty(&self) -> bool {
        self.by_behavior.is_empty()
    }

    pub fn of(&self, mind: MindView) -> Option<&BehaviorSprite> {
        self.by_behavior.get(mind.behavior())?.1.as_ref()
    }

    /// Reads the pictures that are new or have changed. Returns a note for each that cannot be read.
    pub fn update(&mut self, context: &Context, source: &dyn Source) -> Vec<Diagnostic> {
        if self.checked_at.is_some_and(|checked_at| checked_at.elapsed() < CHECK_INTERVAL) {
            return Vec::new();
        }
        self.checked_at = Some(Instant::now());

        let mut known = std::mem::take(&mut self.by_behavior);
        let mut notes = Vec::new();
        for behavior in source.world().runtime().behaviors() {
            let Some(version) = find_file(source, behavior) else { continue };
            let sprite = match known.remove(behavior) {
                Some((old_version, sprite)) if old_version == version => sprite,
                _ => read(context, &version.path)
                    .inspect_err(|error| {
                        let file = Location::disk(&version.path).label();
                        let message = format!("this sprite is not drawn, since it is no image of up to {MAX_SIDE} pixels to a side: {error}");
                        notes.push(Diagnostic::new(Severity::Note, &file, message));
                    })
                    .ok(),
            };
            self.by_behavior.insert(behavior.to_owned(), (version, sprite));
        }
        notes
    }
}

fn find_file(source: &dyn Source, behavior: &str) -> Option<FileVersion> {
    let script = source.script_location(&format!("{behavior}.lua"));
    let path = resolve_path(script.on_disk()?.with_extension("png"));
    let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
    Some(FileVersion { path, modified: metadata.modified().ok(), length: metadata.len() })
}

fn read(context: &Context, path: &Path) -> ImageResult<BehaviorSprite> {
    let mut limits = image::Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.limits(limits);

    let pixels = reader.decode()?.into_rgba8();
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    let options = TextureOptions {
        magnification: TextureFilter::Nearest,
        mipmap_mode: Some(TextureFilter::Linear),
        ..TextureOptions::LINEAR
    };
    Ok(BehaviorSprite {
        texture: context.load_texture(
            "sprite",
            ColorImage::from_rgba_unmultiplied(size, &pixels),
            options,
        ),
    })
}

impl BehaviorSprite {
    pub(super) fn empty_mesh(&self) -> Mesh {
        Mesh::with_texture(self.texture.id())
    }

    /// Adds the picture of a body that fills `rect`. The picture keeps its proportions, is as tall as the body, and faces
    /// right. From above it turns with the body, and from the side it is mirrored.
    pub(super) fn add_to(
        &self,
        mesh: &mut Mesh,
        body: BodyView,
        view: View,
        rect: Rect,
        tint: Color32,
    ) {
        let size = egui::vec2(self.texture.aspect_ratio(), 1.0) * rect.height();
        let facing = to_screen_axes(body.body.facing);
        let is_from_above = view == View::TopDown;
        let turn = if is_from_above { Rot2::from_angle(facing.angle()) } else { Rot2::IDENTITY };
        let mirror = if !is_from_above && facing.x < 0.0 { -1.0 } else { 1.0 };

        let first = mesh.vertices.len() as u32;
        for uv in [Pos2::ZERO, pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)] {
            let offset = (uv - pos2(0.5, 0.5)) * size * egui::vec2(mirror, 1.0);
            mesh.vertices.push(egui::epaint::Vertex {
                pos: rect.center() + turn * offset,
                uv,
                color: tint,
            });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}
