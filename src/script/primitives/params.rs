//! The functions that declare params while a file loads.

use super::{
    arguments::{ChoiceDefault, ChoiceHelp, ChoiceOptions},
    declare::primitives,
    results::ParamIndex,
};
use crate::{
    api::{Param, ParamKind, ParamValue},
    script::context::{Fault, LoadContext, MAX_PARAMS, too_many_params, truncate},
};

primitives!(
    /// Declares a param whose value is one of the strings in `options`.
    #[declare(Global, LenientFunction)]
    #[example = "local mood = choice(\"calm\", { \"calm\", \"angry\" }, \"How it starts\")"]
    fn choice(
        context: &mut LoadContext,
        default: ChoiceDefault,
        options: ChoiceOptions,
        help: ChoiceHelp,
    ) -> Result<ParamIndex, Fault> {
        let default = default.0.as_str().into();
        add_param(context, "choice", ParamKind::Choice(options.0), default, help.0)
    }

    /// Declares a param whose value is a number from `min` to `max`.
    #[declare(Global, Function)]
    #[example = "local force = slider(14, 0, 200, \"Newtons\")"]
    fn slider(
        context: &mut LoadContext,
        default: f64,
        min: f64,
        max: f64,
        help: Option<String>,
    ) -> Result<ParamIndex, Fault> {
        add_param(context, "slider", ParamKind::Slider(min..=max), default.into(), help)
    }

    /// Declares a param whose value is true or false.
    #[declare(Global, Function)]
    #[example = "local fair = toggle(true, \"Warns before it strikes\")"]
    fn toggle(
        context: &mut LoadContext,
        default: bool,
        help: Option<String>,
    ) -> Result<ParamIndex, Fault> {
        add_param(context, "toggle", ParamKind::Toggle, default.into(), help)
    }
);

/// Adds a param with no name yet. It gets the name that it has in the behavior's `params`.
fn add_param(
    context: &mut LoadContext,
    function: &str,
    kind: ParamKind,
    default: ParamValue,
    help: Option<String>,
) -> Result<ParamIndex, Fault> {
    let param = Param::new("default", kind, default, truncate(help.unwrap_or_default()));
    if let Some(reason) = param.validation_error(&param.default) {
        let fault = Fault::new(format!("`{function}`: {reason}")).help("the default comes first");
        return Err(fault.suggest(param.suggestion(&param.default)));
    }

    let Some(params) = &mut context.params else { return Err(Fault::inside_a_state(function)) };
    if params.len() >= MAX_PARAMS {
        return Err(too_many_params());
    }
    params.push(param);
    Ok(ParamIndex(params.len() as u32 - 1))
}
