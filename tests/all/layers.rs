//! Each module uses only those before it, and the crates that are its own.

const ORDER: [&str; 13] = [
    "model",
    "steer",
    "space",
    "nav",
    "script",
    "runtime",
    "replay",
    "project",
    "inspector",
    "sandbox",
    "lab",
    "workbench",
    "cli",
];
const OWNERS: [(&str, &str); 7] = [
    ("mlua", "script"),
    ("notify", "project"),
    ("ron", "project"),
    ("rapier2d", "sandbox"),
    ("full_moon", "lab"),
    ("eframe", "workbench"),
    ("clap", "cli"),
];

#[test]
fn no_module_reaches_down_the_list() {
    for (rank, module) in ORDER.iter().enumerate() {
        for file in walkdir::WalkDir::new(format!("src/{module}"))
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
        {
            if file.extension().is_none_or(|end| end != "rs")
                || file.to_string_lossy().contains("tests")
            {
                continue;
            }
            let text = std::fs::read_to_string(&file).unwrap();
            let lines = text
                .lines()
                .take_while(|line| *line != "mod tests {")
                .filter(|line| !line.trim().starts_with("//"));
            let code = lines.collect::<String>().replace("::", "@ ");
            let words: Vec<_> =
                code.split(|c: char| !c.is_alphanumeric() && !"_@".contains(c)).collect();
            let is_local = |name: &str| {
                ["rs", ""].iter().any(|end| file.with_file_name(name).with_extension(end).exists())
            };
            let others = OWNERS.iter().filter(|(_, owner)| owner != module).map(|(name, _)| name);
            for name in ORDER[rank + 1..].iter().chain(others).filter(|name| !is_local(name)) {
                assert!(!words.contains(&&*format!("{name}@")), "{file:?} uses {name}");
            }
            assert!(rank >= 5 || !words.contains(&"Runtime"), "{file:?} uses the runtime");
        }
    }
}
