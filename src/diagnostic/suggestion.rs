//! Help for common slips: misspelled names, and backslashes in paths.

/// The help for quoted text with a backslash that was meant as part of a path.
pub(crate) const BACKSLASH_HELP: &str = "in quotes, a single backslash starts an escape: write a path with `/`, or double each backslash";

/// Returns help on backslashes if `path` contains a control character, and otherwise `None`.
///
/// Such a character usually means that a Windows path was written in quotes, where an escape such
/// as `\r` took the place of a backslash and a folder's first letter.
pub fn backslash_help(path: &str) -> Option<String> {
    path.contains(char::is_control).then(|| BACKSLASH_HELP.to_owned())
}

/// Returns help for a `name` that is not among `choices`.
///
/// The help asks "did you mean ...?" if `name` looks like a misspelling of a choice. Otherwise it
/// lists the choices, or is `None` if there are none or more than 12.
pub fn did_you_mean<S: AsRef<str>>(
    name: &str,
    choices: impl IntoIterator<Item = S>,
) -> Option<String> {
    const MAX_LISTED: usize = 12;

    let choices: Vec<S> = choices.into_iter().collect();
    if let Some(nearest) = nearest_name(name, &choices) {
        return Some(ask_if_meant(name, nearest));
    }
    if choices.is_empty() || choices.len() > MAX_LISTED {
        return None;
    }
    Some(format!("choose from {}", quoted_list(&choices)))
}

/// Returns help for a `name` that is not among `choices`. Unlike [`did_you_mean`], it lists the
/// choices even when one of them is near, and cuts a long list short.
#[cfg(feature = "import")]
pub(crate) fn suggest_and_list(name: &str, choices: &[String]) -> Option<String> {
    const MAX_LISTED: usize = 60;

    if choices.is_empty() {
        return None;
    }
    let question = match nearest_name(name, choices) {
        Some(nearest) => ask_if_meant(name, nearest) + " Or ",
        None => String::new(),
    };
    let listed = quoted_list(&choices[..choices.len().min(MAX_LISTED)]);
    let more = if choices.len() > MAX_LISTED { ", and more" } else { "" };
    Some(format!("{question}choose from {listed}{more}"))
}

/// Returns the choice that `name` looks like a misspelling of, if there is one. About a third of
/// the letters may be wrong, and letter case is ignored.
pub(crate) fn nearest_name<'a>(name: &str, choices: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let name = comparable(name);
    let (distance, nearest) = choices
        .iter()
        .map(AsRef::as_ref)
        .map(|choice| (strsim::osa_distance(&name, &comparable(choice)), choice))
        .min()?;
    (distance <= name.chars().count().div_ceil(3)).then_some(nearest)
}

fn ask_if_meant(name: &str, nearest: &str) -> String {
    let differs_only_in_case = comparable(nearest) == comparable(name);
    let case = if differs_only_in_case { ", in that letter case" } else { "" };
    format!("did you mean `{nearest}`{case}?")
}

fn quoted_list(names: &[impl AsRef<str>]) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    quoted.join(", ")
}

/// Returns the start of `name` in lowercase. Cutting a long name bounds the cost of comparing it.
fn comparable(name: &str) -> String {
    const MAX_COMPARED_CHARS: usize = 64;
    name.chars().take(MAX_COMPARED_CHARS).collect::<String>().to_lowercase()
}

/// Returns a suggestion only if one of `names` is close to `name`. Unlike [`did_you_mean`], it never
/// falls back to listing the names.
pub fn close_match<T: AsRef<str>>(
    name: &str,
    names: impl IntoIterator<Item = T>,
) -> Option<String> {
    did_you_mean(name, names).filter(|help| help.ends_with('?'))
}
