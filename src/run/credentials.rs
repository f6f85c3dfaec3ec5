//! Tells the redactor of the credentials that hooks are given, since a hook may print one with no name beside it.

use super::http;
use crate::redact::learn;
use crate::settings::Config;

/// Those in the settings' `env`, in plugins' options and in the headers of http hooks.
pub fn learn_credentials(config: &Config) {
    let switches = config.switches();
    let plugins = config.files.iter().filter_map(|file| file.owner.as_ref()).filter(|owner| owner.is_plugin);
    for (name, value) in plugins.flat_map(|plugin| switches.plugin_options(&plugin.name)).chain(switches.env()) {
        learn(&name, &value);
    }
    for header in config.hooks.iter().flat_map(|hook| http::headers(hook, config)) {
        learn(&header.name, &header.value);
        for (variable, value) in &header.variables {
            // Either name can be the one that shows it to be a credential.
            learn(variable, value);
            learn(&header.name, value);
        }
    }
}
