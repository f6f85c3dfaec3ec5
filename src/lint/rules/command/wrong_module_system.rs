use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{Kind, ParseOptions, Parser};
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use crate::json::Document;
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::script::{File, Language, Launch, Runner};
use crate::text::{Span, with_stack};

pub static RULE: Rule = Rule {
    name: "wrong-module-system",
    severity: Severity::Error,
    summary: "`require` in an ES module, or `import` in a CommonJS file",
    explanation: "The nearest package.json decides how Node.js reads a .js file. With `\"type\": \"module\"` it is an \
        ES module, which has no `require`, `module` or `__dirname`. With `\"type\": \"commonjs\"`, an `import` or \
        `export` statement is a syntax error. Either way the hook exits 1, and a guard is skipped. Name the file .cjs \
        or .mjs, which holds in every project.",
    evidence: "Recorded with Claude Code, and seen in public bug reports.",
    bad: &[
        hook!("SessionStart", "", r#""command": "node \"$CLAUDE_PROJECT_DIR\"/notes.js""#),
        ("notes.js", CODE),
        PACKAGE,
    ],
    good: &[
        hook!("SessionStart", "", r#""command": "node \"$CLAUDE_PROJECT_DIR\"/notes.cjs""#),
        ("notes.cjs", CODE),
        PACKAGE,
    ],
    check,
};

const CODE: &str = "console.log(require(\"os\").hostname());\n";
const PACKAGE: (&str, &str) = ("package.json", "{\"type\": \"module\"}\n");

/// What only a CommonJS file is given.
const COMMON_JS_NAMES: [&str; 5] = ["require", "module", "exports", "__dirname", "__filename"];
/// A larger file is a bundle, whose bundler has seen to this.
const MAX_BYTES: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    CommonJs,
    EsModule,
}

struct Mistake {
    span: Span,
    problem: String,
    help: &'static str,
    severity: Severity,
}

fn check(context: &Context, findings: &mut Findings) {
    let mut mistakes = FxHashMap::<PathBuf, Option<Mistake>>::default();
    for run in context.runs() {
        let scripts = run.facts.launches.iter().filter(|launch| is_run_by_node(launch, run));
        let mut files: Vec<_> = scripts.filter_map(|launch| launch.file.as_ref()).collect();
        if !files.is_empty() {
            files.extend(&run.facts.modules);
        }
        for file in files {
            let Some(mistake) = mistakes.entry(file.path.clone()).or_insert_with(|| find_mistake(file, context)) else {
                continue;
            };
            let message = format!("{}: Node.js throws here, so {}", mistake.problem, run.consequence_of(1));
            run.report_at(findings, Place::in_script(file, mistake.span.clone()), message)
                .severity(mistake.severity)
                .help(mistake.help);
        }
    }
}

/// Bun, Deno and loaders such as tsx have rules of their own.
fn is_run_by_node(launch: &Launch, run: &Run) -> bool {
    let is_node = match &launch.runner {
        Runner::Interpreter(name) => name.starts_with("node"),
        Runner::Direct => launch.language == Language::JavaScript,
        Runner::Sourced => false,
    };
    let has_loader = |text: &str| ["--import", "--loader", "--require", " -r "].iter().any(|it| text.contains(it));
    is_node && !run.strings().any(|(_, text)| has_loader(text))
}

fn find_mistake(file: &File, context: &Context) -> Option<Mistake> {
    let code = file.code().filter(|code| code.len() <= MAX_BYTES)?;
    let extension = file.path.extension().and_then(|it| it.to_str()).unwrap_or_default();
    let (system, reason) = match extension {
        "mjs" | "mts" => (Some(System::EsModule), format!("a .{extension} file is")),
        "cjs" | "cts" => (Some(System::CommonJs), format!("a .{extension} file is")),
        "js" | "ts" | "" => match declared_system(&file.path, context) {
            Some((system, package)) => {
                (Some(system), format!("{} makes this", context.config.environment.display(&package)))
            }
            None => (None, "its `import` or `export` makes this".into()),
        },
        _ => return None,
    };
    let may_be_module = || code.contains("import") || code.contains("export ");
    let may_be_common_js = || COMMON_JS_NAMES.iter().any(|name| code.contains(name));
    let is_suspect = match system {
        Some(System::EsModule) => may_be_common_js(),
        Some(System::CommonJs) => may_be_module(),
        None => may_be_module() && may_be_common_js(),
    };
    if !is_suspect {
        return None;
    }
    let usage = with_stack(code, code.len(), || Usage::of(code, extension.ends_with("ts")))??;
    if system == Some(System::CommonJs) {
        let problem = format!("{reason} CommonJS, which has no `import` or `export`");
        let (span, help) = (usage.module_statement?, "name the file .mjs, or use `require`");
        return Some(Mistake { span, problem, help, severity: Severity::Error });
    }
    let (span, is_nested) = usage.common_js_name.filter(|_| system.is_some() || usage.module_statement.is_some())?;
    let help = match usage.module_statement {
        Some(_) => "use `import` and `export` throughout, and `import.meta.dirname` for `__dirname`",
        None => "name the file .cjs, here and in the hook",
    };
    let problem = format!("{reason} an ES module, which has no `{}`", &code[span.clone()]);
    Some(Mistake { span, problem, help, severity: if is_nested { Severity::Warning } else { Severity::Error } })
}

/// The `type` of the nearest package.json, with that file.
fn declared_system(script: &Path, context: &Context) -> Option<(System, PathBuf)> {
    let script = context.fs.real_path(script).ok()?;
    let mut packages = script.ancestors().skip(1).map(|folder| folder.join("package.json"));
    let package = packages.find(|package| context.fs.is_file(package))?;
    match Document::json(context.fs.read(&package).ok()?).get("type")?.as_str()? {
        "module" => Some((System::EsModule, package)),
        "commonjs" => Some((System::CommonJs, package)),
        _ => None,
    }
}

/// The first sign of each system in a file.
struct Usage {
    module_statement: Option<Span>,
    /// With whether it stands in braces, and so may not be reached.
    common_js_name: Option<(Span, bool)>,
}

impl Usage {
    fn of(code: &str, is_typescript: bool) -> Option<Self> {
        let allocator = Allocator::default();
        let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
        let parser = Parser::new(&allocator, code, SourceType::mjs().with_typescript(is_typescript));
        let parsed = parser.with_options(options).with_config(TokensParserConfig).parse();
        if parsed.panicked {
            return None;
        }
        let module_statement = parsed.program.body.iter().find(|statement| statement.is_module_declaration());
        let module_statement =
            module_statement.map(oxc_span::GetSpan::span).map(|it| it.start as usize..it.end as usize);

        let spans: Vec<Span> = parsed.tokens.iter().map(|it| it.start() as usize..it.end() as usize).collect();
        let text = |index: usize| spans.get(index).map_or("", |span| &code[span.clone()]);
        let (mut uses, mut own_names, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        for (index, token) in parsed.tokens.iter().enumerate() {
            match token.kind() {
                Kind::LCurly => depth += 1,
                Kind::RCurly => depth = depth.saturating_sub(1),
                _ => {}
            }
            let (before, name, after) = (text(index.wrapping_sub(1)), text(index), text(index + 1));
            if !COMMON_JS_NAMES.contains(&name) {
                continue;
            }
            let is_used = match name {
                "require" => matches!(after, "(" | "."),
                "module" => after == "." && text(index + 2) == "exports",
                "exports" => after == ".",
                _ => after != ":",
            };
            // As in `const require = createRequire(...)` and `typeof require`.
            let is_provided = after == "="
                || matches!(before, "const" | "let" | "var" | "function" | "typeof" | "import" | "as")
                || matches!(before, "{" | ",") && matches!(after, "}" | ",") && !is_in_call(index, text);
            if is_provided {
                own_names.push(name);
            } else if is_used && !matches!(before, "." | "?.") {
                uses.push((spans[index].clone(), depth > 0));
            }
        }
        uses.retain(|(span, _)| !own_names.contains(&&code[span.clone()]));
        Some(Self { module_statement, common_js_name: uses.into_iter().min_by_key(|(_, is_nested)| *is_nested) })
    }
}

/// Whether the bracket that is open at this token is a round one.
fn is_in_call<'a>(index: usize, text: impl Fn(usize) -> &'a str) -> bool {
    (0..index).rev().map(text).find(|token| matches!(*token, "(" | "{")) == Some("(")
}
