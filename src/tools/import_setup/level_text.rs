//! The text of a level file that links to a map.

use lurcher::{
    Level, View,
    project::{
        Patch,
        import::{LevelSource, Role},
    },
};

/// Characters of names on one line of a list.
const LINE_WIDTH: usize = 90;

pub(super) fn new(view: View, source: &LevelSource) -> String {
    format!(
        "// Walls, nodes and the like that you add here join those of the source.\n\
         (\n    version: {},\n    view: {view:?},\n    source: {},\n)\n",
        Level::VERSION,
        whole_source(source)
    )
}

/// `text`, which holds `earlier`, with this view and source. Its comments and its layout stay.
pub(super) fn updated(
    text: &str,
    earlier: &Level,
    view: View,
    source: &LevelSource,
) -> Option<String> {
    let set = |path: &str, value: String| Patch::Rewrite(path.to_owned(), value);
    let mut patches =
        vec![set("version", Level::VERSION.to_string()), set("view", format!("{view:?}"))];
    match earlier.source.as_ref().filter(|_| earlier.version >= 2) {
        Some(old) => {
            let changed =
                fields(source).into_iter().zip(fields(old)).filter(|(new, old)| new != old);
            for ((field, value), _) in changed {
                patches.push(set(&format!("source/{field}"), value.unwrap_or("None".to_owned())));
            }
        }
        None => patches.push(set("source", whole_source(source))),
    }
    let plain = text.replace("\r\n", "\n");
    let patched = patches.iter().try_fold(plain, |text, patch| patch.apply(&text))?;
    Some(if text.contains("\r\n") { patched.replace('\n', "\r\n") } else { patched })
}

fn whole_source(source: &LevelSource) -> String {
    let line = |(field, value): (&str, Option<String>)| {
        let comment = match field {
            "grid" => " // Pixels to a tile.",
            "tile" => " // Meters to a tile.",
            "floor" => " // With any, all else is solid.",
            _ => "",
        };
        let heading = match field == Role::ALL[0].field() {
            true => "        // To give a name another role, move it to that list.\n",
            false => "",
        };
        Some(format!("{heading}        {field}: {},{comment}\n", value?))
    };
    format!("(\n{}    )", fields(source).into_iter().filter_map(line).collect::<String>())
}

/// Each field, with its value as RON if it has one.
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
    fields.extend(Role::ALL.map(|role| (role.field(), Some(list(source.names(role))))));
    fields
}

/// In order, so that two lists of the same names have the same text.
fn list(names: &[String]) -> String {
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
