//! `lurcher` with no subcommand: opens the workbench.

use super::{
    output::{CommandError, Verdict, print_stdout},
    replay::ReplayArgs,
    run::RunArgs,
    scenario_args::ScenarioArgs,
};
#[cfg(feature = "workbench")]
use crate::tools::workbench::{self, FirstView, WindowExit};

/// Opens the workbench. If no window can open, falls back to `lurcher run`, or to `lurcher replay` for a recording.
pub(super) fn open_or_run(args: ScenarioArgs) -> Result<Verdict, CommandError> {
    #[cfg(feature = "workbench")]
    let reason = match open_workbench(&args)? {
        WindowExit::Closed => return Ok(Verdict::Passed),
        WindowExit::NoDisplay(reason) => reason,
    };
    #[cfg(not(feature = "workbench"))]
    let reason = "this build has no workbench";

    print_stdout(&format!(
        "There is no display to open a window on ({reason}).\nRunning without one."
    ));
    match args.recording() {
        Some(path) => ReplayArgs::new(path.into(), args.scripts.clone()).execute(),
        None => RunArgs::new(args).execute(),
    }
}

/// Opens the window on what the arguments name: a recording, an LDtk or Tiled file to import, or a scenario.
#[cfg(feature = "workbench")]
fn open_workbench(args: &ScenarioArgs) -> Result<WindowExit, CommandError> {
    if let Some(recording) = args.recording() {
        return Ok(workbench::open_recording(recording, args.scripts.as_deref())?);
    }
    if let Some(file) = args.scenario.as_deref()
        && lurcher::project::import::is_importable(file)
        && file.is_file()
    {
        let defaults = ScenarioArgs::default();
        return Ok(workbench::open(
            defaults.paths()?,
            window_options(&defaults),
            FirstView::Import(file),
        )?);
    }
    let has_asked_for_play =
        args.scenario.is_some() || args.scripts.is_some() || !args.settings.is_empty();
    let first_view =
        if has_asked_for_play { FirstView::Scenario } else { FirstView::GalleryIfNoProject };
    Ok(workbench::open(args.paths()?, window_options(args), first_view)?)
}

/// Returns the options for the window, which has a thread for each core unless `--threads` is given.
#[cfg(feature = "workbench")]
fn window_options(args: &ScenarioArgs) -> crate::tools::session::SessionOptions {
    const ONE_PER_CORE: usize = 0;
    let mut options = args.options();
    options.threads.get_or_insert(ONE_PER_CORE);
    options
}
