//! Writes and updates the text of a level file that links to a map.

use lurcher::{
    Level, View,
    project::{
        Patch,
        import::{ImportRole, LevelSource},
    },
};

/// About how many characters of names go on one line of a list.
const LINE_WIDTH: usize = 90;

/// Returns the text of a level that has nothing but its link to a map.
pub(super) fn new_level(view: View, source: &LevelSource) -> String {
    format!(
        "// Walls, nodes and the like that you add here join those of the source.\n\
         (\n    version: {},\n    view: {view:?},\n    source: {},\n)\n",
        Level::VERSION,
        source_text(source)
    )
}

/// Returns `text`, which is that of the level `earlier`, with this view and source.
///
/// Its comments, layout and line endings stay. The result is `None` if the text cannot be patched.
pub(super) fn updated_level(
    text: &str,
    earlier: &Level,
    view: View,
    source: &LevelSource,
) -> Option<String> {
    let set = |path: &str, value: String| Patch::Rewrite(path.to_owned(), value);
    let mut patches =
        vec![set("version", Level::VERSION.to_string()), set("view", format!("{view:?}"))];
    match &earlier.source {
        Some(old) if earlier.version >= 2 => {
            let changed =
                fields(source).into_iter().zip(fields(old)).filter(|(new, old)| new != old);
            for ((field, value), _) in changed {
                patches.push(set(&format!("source/{field}"), value.unwrap_or("None".to_owned())));
            }
        }
        _ => patches.push(set("source", source_text(source))),
    }

    let with_unix_lines = text.replace("\r\n", "\n");
    let patched = patches.iter().try_fold(with_unix_lines, |text, patch| patch.apply(&text))?;
    Some(if text.contains("\r\n") { patched.replace('\n', "\r\n") } else { patched })
}

/// Returns a whole `source` as RON, with comments that explain it to the designer.
fn source_text(source: &LevelSource) -> String {
    let mut text = "(\n".to_owned();
    for (field, value) in fields(source) {
        let Some(value) = value else { continue };
        if field == ImportRole::ALL[0].field() {
            text += "        // To give a name another role, move it to that list.\n";
        }
        let comment = match field {
            "grid" => " // Pixels to a tile.",
            "tile" => " // Meters to a tile.",
            "floor" => " // With any, all else is solid.",
            _ => "",
        };
        text += &format!("        {field}: {value},{comment}\n");
    }
    text + "    )"
}

/// Returns each field of a source, with its value as RON if it has one.
fn fields(source: &LevelSource) -> Vec<(&'static str, Option<String>)> {
    let quoted = |text: &Option<String>| text.as_ref().map(|text| format!("{text:?}"));
    let mut fields = vec![
        ("file", Some(format!("{:?}", source.file))),
        ("level", quoted(&source.level)),
        ("iid", quoted(&source.iid)),
        ("project", quoted(&source.project)),
        ("grid", source.grid.map(|grid| grid.to_string())),
        ("tile", source.tile.map(|tile| tile.to_string())),
    ];
    fields.extend(ImportRole::ALL.map(|role| (role.field(), Some(list_text(source.names(role))))));
    fields
}

/// Returns names as a RON list. They are sorted, so that two lists of the same names have the same text.
fn list_text(names: &[String]) -> String {
    let mut names = names.to_vec();
    names.sort_by_key(|name| name.to_lowercase());
    let mut lines = Vec::<String>::new();
    for name in names.iter().map(|name| format!("{name:?}")) {
        match lines.last_mut().filter(|line| line.len() + name.len() < LINE_WIDTH) {
            Some(line) => *line = format!("{line}, {name}"),
            None => lines.push(name),
        }
    }
    match &lines[..] {
        [] | [_] => format!("[{}]", lines.concat()),
        _ => format!("[\n            {},\n        ]", lines.join(",\n            ")),
    }
}
