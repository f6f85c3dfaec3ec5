//! The systems that a hook has to work on.

use crate::lint::{Context, Severity};
use crate::platform::Platform;
use crate::settings::Hook;
use crate::text::join_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience<'a> {
    /// A personal hook runs nowhere else.
    ThisMachine(Platform),
    /// A shared hook, with `platforms` from hookctl.toml.
    Team(&'a [Platform]),
    /// A shared hook of a team that has not said.
    Anyone,
}

/// The part of an audience for which something fails.
pub struct Affected {
    /// As in "macOS and Windows".
    pub systems: String,
    pub severity: Severity,
}

impl<'a> Audience<'a> {
    pub fn of(hook: &Hook, context: &'a Context) -> Self {
        let environment = &context.config.environment;
        // The user's own skills and installed plugins are not the project's to share.
        if !hook.file.source.is_shared() || hook.file.path.starts_with(&environment.config_dir) {
            Self::ThisMachine(environment.platform)
        } else if context.platforms.is_empty() {
            Self::Anyone
        } else {
            Self::Team(&context.platforms)
        }
    }

    pub fn includes(self, platform: Platform) -> bool {
        match self {
            Self::ThisMachine(own) => own == platform,
            Self::Team(platforms) => platforms.contains(&platform),
            Self::Anyone => true,
        }
    }

    pub fn is_this_machine(self) -> bool {
        matches!(self, Self::ThisMachine(_))
    }

    pub fn is_windows_alone(self) -> bool {
        !self.includes(Platform::Linux) && !self.includes(Platform::Macos)
    }

    /// `None` if nobody uses one of the systems on which it fails.
    pub fn affected_by(self, fails_on: &[Platform]) -> Option<Affected> {
        let names: Vec<&str> = fails_on.iter().filter(|it| self.includes(**it)).map(|it| name_of(*it)).collect();
        let severity = if self == Self::Anyone { Severity::Info } else { Severity::Warning };
        (!names.is_empty()).then(|| Affected { systems: join_words(&names, "and"), severity })
    }
}

fn name_of(platform: Platform) -> &'static str {
    match platform {
        Platform::Macos => "macOS",
        Platform::Linux => "Linux",
        Platform::Windows => "Windows",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Platform::{Linux, Macos, Windows};

    #[test]
    fn only_a_system_that_is_known_to_be_used_gets_a_warning() {
        let judge = |audience: Audience| audience.affected_by(&[Macos, Windows]).map(|it| (it.systems, it.severity));
        assert_eq!(judge(Audience::Anyone), Some(("macOS and Windows".into(), Severity::Info)));
        assert_eq!(judge(Audience::Team(&[Linux, Windows])), Some(("Windows".into(), Severity::Warning)));
        assert_eq!(judge(Audience::ThisMachine(Macos)), Some(("macOS".into(), Severity::Warning)));
        assert_eq!(judge(Audience::ThisMachine(Linux)), None);
    }
}
