//! Turns the `--set` and the `--scripts` of `lurcher attach` into edits of a running game.

use std::collections::BTreeSet;

use crate::tools::{attach::ScriptFiles, sandbox::CommandLineSetting, world::World};
use lurcher::{
    Diagnostic, Runtime,
    diagnostic::did_you_mean,
    live::{LiveEdit, ParamTarget},
    project::Location,
};

/// Returns the names of the files in the scripts `folder`, and the edit that sends them. They are loaded into `mirror`
/// first, so that a script with a mistake in it changes nothing in the game.
pub(super) fn edit_for_scripts(
    folder: &Location,
    mirror: &mut Runtime,
) -> Result<(Vec<String>, LiveEdit), Vec<Diagnostic>> {
    let files = ScriptFiles::read(folder, mirror.limits());
    if !files.problems.is_empty() {
        return Err(files.problems);
    }
    let running = mirror.scripts().cloned().unwrap_or_default();
    let replaces_any = files.texts.keys().any(|path| running.text(path).is_some());
    let Some(edit) = files.to_edit().filter(|_| replaces_any) else {
        let example = running.paths().next().unwrap_or("enemy.lua");
        let problem =
            Diagnostic::error(&folder.label(), "this folder has none of the game's scripts");
        return Err(vec![problem.with_help(format!("name the folder that `{example}` is in"))]);
    };

    let mut failures = mirror.reload(&files.laid_over(&running)).failures;
    if failures.is_empty() {
        return Ok((files.names(), edit));
    }
    // The runtime names a file by the game's own folder.
    for failure in &mut failures {
        if let Some(path) = files.texts.keys().find(|path| running.label(path) == failure.file) {
            failure.file = folder.join(path).label();
        }
    }
    Err(failures)
}

/// Returns the edits that carry out `setting` in the game that `world` mirrors. They are checked first, so that a
/// command line with a mistake in it changes nothing.
pub(super) fn edits_for(
    setting: &CommandLineSetting,
    world: &dyn World,
) -> Result<Vec<LiveEdit>, Diagnostic> {
    let CommandLineSetting { key, value } = setting;
    let error =
        |message: String, help| Diagnostic::error(&format!("--set {key}"), message).with_help(help);
    let (who, name) =
        key.rsplit_once('.').map_or((None, key.as_str()), |(who, name)| (Some(who), name));

    let runtime = world.runtime();
    let targets = targets_named(who, world);
    if let Some(who) = who.filter(|_| targets.is_empty()) {
        let enemies = world.bodies().filter(|view| runtime.inspect(view.body.id).is_some());
        let names = enemies.map(|view| view.name().into_owned());
        let help = did_you_mean(who, names.chain(runtime.behaviors().map(str::to_owned)));
        return Err(error(format!("the game has no enemy and no behavior named `{who}`"), help));
    }

    let mut edits = Vec::new();
    let mut other_params = BTreeSet::new();
    for (target, behavior) in targets {
        let params = runtime.params(behavior).unwrap_or_default();
        match params.iter().find(|param| *param.name == *name) {
            Some(param) => match param.validation_error(value) {
                Some(message) => {
                    return Err(error(
                        format!("for {behavior}, {message}"),
                        param.suggestion(value),
                    ));
                }
                None => {
                    edits.push(LiveEdit::Param(target, param.name.clone(), Some(value.clone())))
                }
            },
            None => other_params.extend(params.iter().map(|param| &param.name)),
        }
    }
    if edits.is_empty() {
        let rule = "only params can be set, since bodies and attacks belong to the game";
        let help = match did_you_mean(name, other_params) {
            Some(suggestion) => format!("{suggestion} ({rule})"),
            None => rule.to_owned(),
        };
        return Err(error(
            format!("`{name}` is not a parameter of {}", who.unwrap_or("any behavior")),
            Some(help),
        ));
    }
    Ok(edits)
}

/// Returns what `who` stands for, each with its behavior: the enemies of that name or id, or else the behavior of that
/// name. `wolf` also stands for `wolf.1` and `wolf.2`, and `None` for every behavior.
fn targets_named<'a>(who: Option<&str>, world: &'a dyn World) -> Vec<(ParamTarget, &'a str)> {
    let runtime = world.runtime();
    let enemies_where = |is_named: &dyn Fn(&str) -> bool| -> Vec<_> {
        let named = world.bodies().filter(|view| is_named(&view.name())).map(|view| view.body.id);
        named
            .filter_map(|id| Some((ParamTarget::Enemy(id), runtime.inspect(id)?.behavior())))
            .collect()
    };
    let behaviors = runtime.behaviors().filter(|behavior| who.is_none_or(|who| who == *behavior));
    let behaviors: Vec<_> =
        behaviors.map(|behavior| (ParamTarget::Behavior(behavior.to_owned()), behavior)).collect();
    let Some(who) = who else { return behaviors };

    let exact = enemies_where(&|name| name == who || name.strip_prefix('#') == Some(who));
    let numbered =
        enemies_where(&|name| name.rsplit_once('.').is_some_and(|(actor, _)| actor == who));
    [exact, behaviors, numbered].into_iter().find(|targets| !targets.is_empty()).unwrap_or_default()
}
