//! What is known of the modules of Node.js, Bun and Deno. A function that has no row may do anything.

use super::super::Library;
use super::super::behaviour::Behaviour::{self, *};
use super::super::behaviour::client;
use crate::script::facts::FileChange;
use crate::script::interpreter::effects::Table;

pub static LIBRARY: Library =
    Library { modules: &MODULES, environments: &["process.env", "Bun.env", "Deno.env"], functions: &FUNCTIONS };

/// A package with a scope is known by that scope.
static MODULES: Table<()> = Table::new(&[
    (
        (),
        "assert buffer bun bun:sqlite child_process crypto dgram dns events fs http http2 https module net os path perf_hooks \
         process querystring readline sqlite stream string_decoder timers tls url util vm zlib",
    ),
    (
        (),
        "@anthropic-ai @aws-sdk @elevenlabs @octokit @sentry @slack axios better-sqlite3 dotenv glob got groq-sdk \
         js-yaml ky langfuse mem0ai minimatch node-fetch nodemailer ollama openai posthog-node sqlite3 undici uuid ws \
         yaml",
    ),
]);

static FUNCTIONS: Table<Behaviour> = Table::new(&[
    (
        Harmless,
        "{Array,BigInt,Buffer,Date,Intl,JSON,Math,Number,Object,Promise,String,Symbol,URL,console,performance}.* \
         Array BigInt Date Map Number Object RegExp Set String Symbol WeakMap WeakSet URL URLSearchParams Response Proxy Headers Blob \
         FormData Text{De,En}coder AbortController AbortSignal.* {Uint8,Int32}Array {,Shared}ArrayBuffer Atomics.wait \
         {,Type,Range,Syntax}Error Error.captureStackTrace parse{Int,Float} is{NaN,Finite} {en,de}codeURI{,Component} \
         btoa structuredClone queueMicrotask {set,clear}{Timeout,Interval} clearImmediate reject",
    ),
    (
        Harmless,
        "{assert,buffer,crypto,events,glob,js-yaml,minimatch,os,path,perf_hooks,querystring,readline,stream}.* \
         {string_decoder,timers,url,util,uuid,yaml,zlib}.* assert events glob minimatch \
         process.{stdout,stderr,platform,version,versions,argv,env,hrtime}.* Deno.env.* \
         process.{hrtime,uptime,memoryUsage,getuid,umask,emitWarning,removeListener,removeAllListeners} \
         fs.{access,exists,stat,lstat,fstat,readdir,opendir,realpath,readlink,glob,close,fsync,write,read}{,Sync} \
         {Bun,bun}.{sleep,sleepSync,which,hash,Glob} Deno.{stat,readDir}{,Sync} http{,s}.Agent require.resolve module.createRequire",
    ),
    (Reads, "Deno.read{,Text}File{,Sync}"),
    (Loads(".env"), "dotenv.config process.loadEnvFile"),
    (Writes(FileChange::Replace), "fs.writeFile{,Sync} {Bun,bun}.write Deno.write{,Text}File{,Sync}"),
    (Writes(FileChange::Remove), "fs.{unlink,rm,rmdir}{,Sync} Deno.remove{,Sync}"),
    (Writes(FileChange::Append), "fs.appendFile{,Sync}"),
    (
        Writes(FileChange::Other),
        "fs.{mkdir,chmod,chown,truncate,ftruncate,utimes}{,Sync} fs.createWriteStream Deno.{mkdir,open,chmod}{,Sync} \
         {sqlite3,bun:sqlite}.Database sqlite.DatabaseSync better-sqlite3 bun:sqlite",
    ),
    (Copies, "fs.{copyFile,cp,symlink,link}{,Sync} Deno.copyFile{,Sync}"),
    (Moves, "{fs,Deno}.rename{,Sync}"),
    (MakesTemporary, "fs.mkdtemp{,Sync} Deno.makeTemp{File,Dir}{,Sync}"),
    (
        Requests,
        "fetch {globalThis,global,window,undici}.fetch node-fetch undici.request {axios,got,ky} \
         {axios,got,ky}.{get,post,put,patch,delete,head,request} dns.{lookup,resolve,resolve4,resolveTxt} \
         navigator.sendBeacon",
    ),
    (
        Connects,
        "http{,s}.{get,request} {net,tls,http2,Bun,Deno}.connect net.{createConnection,Socket} dgram.createSocket \
         WebSocket ws ws.WebSocket XMLHttpRequest EventSource axios.create nodemailer.createTransport",
    ),
    (client("api.anthropic.com", "ANTHROPIC_API_KEY"), "@anthropic-ai{,.*}"),
    (client("api.openai.com", "OPENAI_API_KEY"), "openai{,.*}"),
    (client("api.elevenlabs.io", "ELEVENLABS_API_KEY"), "@elevenlabs.*"),
    (client("api.groq.com", "GROQ_API_KEY"), "groq-sdk{,.*}"),
    (client("cloud.langfuse.com", "LANGFUSE_SECRET_KEY"), "langfuse{,.*}"),
    (Client { host: "api.mem0.ai", key: None }, "mem0ai{,.*}"),
    (Client { host: "localhost", key: None }, "ollama{,.*}"),
    (Client { host: "amazonaws.com", key: None }, "@aws-sdk.*"),
    (Client { host: "api.github.com", key: None }, "@octokit.*"),
    (Client { host: "slack.com", key: None }, "@slack.*"),
    (Client { host: "sentry.io", key: None }, "@sentry.*"),
    (Client { host: "posthog.com", key: None }, "posthog-node.*"),
    (Decodes, "atob String.fromCharCode zlib.{gunzip,inflate,unzip,brotliDecompress}Sync"),
    (Evaluates, "Function vm.{Script,compileFunction} vm.runIn{,This,New}Context"),
    (Starts, "process.kill Deno.{kill,run}"),
]);
