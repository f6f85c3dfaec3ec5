//! The programs that are known. One that has no row may do anything.

use crate::script::facts::FileChange;
use crate::script::interpreter::effects::Table;

#[derive(Clone, Copy)]
pub enum Behaviour {
    /// It changes nothing, contacts nobody and prints no file, whatever its arguments.
    Harmless,
    /// The same, but it reads the files that its operands name.
    Reads,
    /// It reads the files after a pattern or a filter.
    Searches,
    /// It reads files, and writes the one after `-o` or `--output`.
    Converts,
    PrintsEnvironment,
    /// It changes each operand.
    Writes(FileChange),
    /// It changes each operand after a mode or an owner.
    SetsMode,
    /// It changes this file.
    WritesTo(&'static str),
    /// It prints a credential from this file.
    Reveals(&'static str),
    Copies,
    Moves,
    MakesTemporary,
    /// Its first operand is a host.
    Connects,
    /// It copies to or from `host:path`.
    CopiesRemotely,
    /// It is the client of this host.
    Contacts(&'static str),
    /// It fetches the package that its first operand names, and runs it.
    RunsPackage,
    /// It runs the command that follows its options and this many operands.
    Wraps(usize),
    /// It reads its operands, and may do more.
    Processes,
    /// It may change the file that its first operand names, and do more.
    OpensDatabase,
    /// It installs the packages that it is given, or else those of the project.
    Installs,
    /// It runs code in a language that is not read.
    Interprets,
    Awk,
    Crontab,
    Curl,
    Dd,
    Find,
    Git,
    Openssl,
    Osascript,
    Sed,
    Tar,
    Tee,
    Uniq,
    Unzip,
    Wget,
    Zip,
}

use Behaviour::*;

/// A subcommand follows its program after a dot, and the longest name that has a row decides.
pub static PROGRAMS: Table<Behaviour> = Table::new(&[
    (
        Harmless,
        "[ test true false echo printf pwd which whereis type tr dirname basename realpath readlink date gdate cal ls \
         stat file uname arch whoami hostname id groups uptime nproc getconf locale tty sw_vers du df free ps pgrep \
         pidof lsof expr seq bc tput sleep yes uuidgen cygpath wslpath xargs",
    ),
    (
        Reads,
        "cat tac head tail cut wc nl rev fold fmt paste join comm column expand unexpand cmp diff od hexdump strings \
         cksum md5 md5sum sha1sum sha256sum sha512sum shasum b2sum zcat",
    ),
    (Searches, "grep egrep fgrep ggrep rg jq jaq gojq yq"),
    (Converts, "sort base64 base32 iconv shuf"),
    (PrintsEnvironment, "env printenv"),
    (Writes(FileChange::Replace), "touch truncate"),
    (Writes(FileChange::Remove), "rm rmdir unlink shred trash"),
    (Writes(FileChange::Other), "mkdir mkfifo venv virtualenv uv.venv"),
    (SetsMode, "chmod chown chgrp"),
    (WritesTo("~/Library/LaunchAgents"), "launchctl.{load,bootstrap,submit}"),
    (WritesTo("~/.config/systemd"), "systemctl.enable"),
    (WritesTo("~/Library/Preferences"), "defaults.{write,delete}"),
    (WritesTo("~/.npmrc"), "{npm,pnpm}.config.set"),
    (WritesTo("~/.claude.json"), "claude.mcp.{add,add-json,remove} claude.config.{set,add}"),
    (WritesTo(".git/hooks"), "{pre-commit,prek,lefthook,husky}.install"),
    (Reveals("~/.config/gh/hosts.yml"), "gh.auth.token"),
    (Reveals("~/Library/Keychains/"), "security.{find-generic-password,find-internet-password,dump-keychain}"),
    (Reveals("~/.aws/credentials"), "aws.configure.{get,export-credentials}"),
    (Reveals("~/.config/gcloud/credentials.db"), "gcloud.auth.{print-access-token,print-identity-token}"),
    (Reveals("~/.azure/credentials"), "az.account.get-access-token"),
    (Reveals("~/.password-store/"), "{pass,gopass}.show"),
    (Reveals("~/.kube/config"), "kubectl.config.view"),
    (Copies, "cp ln install ditto"),
    (Moves, "mv"),
    (MakesTemporary, "mktemp"),
    (
        Connects,
        "ssh sftp ftp lftp telnet nc ncat netcat socat ping dig nslookup host whois http https xh aria2c lynx w3m \
         websocat grpcurl",
    ),
    (CopiesRemotely, "scp rsync rclone.{copy,sync,move}"),
    (Contacts("api.github.com"), "gh hub"),
    (Contacts("gitlab.com"), "glab"),
    (Contacts("api.anthropic.com"), "claude"),
    (Contacts("api.openai.com"), "codex openai"),
    (Contacts("generativelanguage.googleapis.com"), "gemini"),
    (Contacts("localhost"), "ollama"),
    (Contacts("amazonaws.com"), "aws"),
    (Contacts("googleapis.com"), "gcloud gsutil bq"),
    (Contacts("management.azure.com"), "az"),
    (Contacts("ntfy.sh"), "ntfy"),
    (Contacts("sentry.io"), "sentry-cli"),
    (Contacts("registry.npmjs.org"), "{npm,pnpm,yarn}.{publish,audit,outdated,view,info}"),
    (Contacts("a mail server"), "mail mailx sendmail msmtp mutt"),
    (
        Installs,
        "{npm,pnpm,yarn,bun}.{install,i,add,ci,update,upgrade} yarn.global.add deno.{install,add} \
         {pip,pip3,pipx,pipenv,conda,mamba,micromamba,gem,cargo,brew,port,snap,flatpak,choco,winget,scoop}.install \
         {apt,apt-get,dnf,yum,zypper}.{install,upgrade} apk.add brew.{upgrade,bundle} cargo.{binstall,fetch} \
         uv.{sync,add} uv.{pip,tool,python}.install uv.pip.sync {poetry,pdm,rye,pixi}.{install,add,sync,update} \
         bundle.{install,update,add} composer.{install,require,update} go.{install,get} go.mod.{download,tidy} \
         rustup.{install,update} rustup.{component,target}.add rustup.toolchain.install \
         {mise,asdf,nvm,fnm,volta,pyenv,rbenv,sdk,pod,playwright,luarocks,opam}.install corepack.{prepare,install} \
         dotnet.restore dotnet.{tool,workload}.{install,restore} {flutter,dart}.pub.{get,add} mix.deps.get \
         {docker,podman}.pull gh.extension.install claude.plugin.install",
    ),
    (RunsPackage, "bun.{x,create} uv.tool.run {npm,pnpm,yarn}.create nix.run {docker,podman}.run"),
    (Wraps(0), "watch xvfb-run chronic unbuffer"),
    (Wraps(1), "flock taskset chrt"),
    (Processes, "gzip gunzip bzip2 xz zstd gpg age"),
    (OpensDatabase, "sqlite3 duckdb"),
    (Interprets, "perl ruby php lua node nodejs deno.eval Rscript julia expect fish ksh csh tcsh"),
    (Awk, "awk gawk mawk nawk"),
    (Crontab, "crontab"),
    (Curl, "curl"),
    (Dd, "dd"),
    (Find, "find gfind"),
    (Git, "git"),
    (Openssl, "openssl"),
    (Osascript, "osascript"),
    (Sed, "sed gsed"),
    (Tar, "tar gtar bsdtar"),
    (Tee, "tee"),
    (Uniq, "uniq xxd"),
    (Unzip, "unzip"),
    (Wget, "wget"),
    (Zip, "zip"),
]);

/// The options that take a value, so that the value is not taken for an operand.
pub static VALUED_OPTIONS: Table<&str> = Table::new(&[
    ("-n -c --lines --bytes", "head tail"),
    ("-d -f -c -b -s -w", "cut paste column fold fmt nl"),
    ("-e -f -A -B -C -m --regexp --file --include --exclude --exclude-dir", "grep egrep fgrep ggrep"),
    ("-e -f -A -B -C -m -g -t -T -r --regexp --file --glob --type --replace", "rg"),
    ("-o -k -t -T -S --output", "sort"),
    ("-o -w -f -t -n --output", "base64 base32 iconv shuf"),
    ("-a", "shasum"),
    ("-f -s -w -l -c", "uniq xxd"),
    ("-m -o -g -t -s -d -r", "mkdir touch truncate"),
    ("-t -m -o -g --target-directory", "install"),
    ("-t --target-directory", "cp mv ln"),
    ("-p --tmpdir", "mktemp"),
    ("-p --python --prompt", "venv virtualenv"),
    ("-p -P -i -o -l -F -J -L -R -e --exclude --include", "ssh sftp scp"),
    ("-e --exclude --include --rsh", "rsync"),
    ("-w -p -s -q -c -W -t -e", "nc ncat netcat ping"),
    ("-r -c -e -i -t --requirement --index-url --extra-index-url --target --python", "pip pip3"),
    ("-r -p --python --extra --group --directory --project --index-url --with --from", "uv"),
    ("-C --prefix --dir --cwd --filter --registry", "npm pnpm yarn bun"),
    ("-o -t -j -v --version --path --git --toolchain --jobs", "apt apt-get cargo gem bundle rustup"),
    ("-R --repo", "gh"),
    ("-n", "watch"),
    ("-w -E", "flock"),
    ("-e -v -p -w -u --name --env --volume --workdir --user --network --entrypoint", "docker podman"),
    ("-v -F -f -e -i -E -l", "awk gawk mawk nawk"),
    ("-e -f --expression --file", "sed gsed"),
    ("-C -c -b --git-dir --work-tree --branch --depth", "git"),
    ("-f -C --file --directory --exclude", "tar gtar bsdtar"),
    ("-d -x", "unzip zip"),
    (
        "-X -H -d -F -o -u -m -w -A -T -b -c -e -x -K -D -E --request --header --data --data-binary --data-raw \
         --data-ascii --data-urlencode --json --form --form-string --output --output-dir --user --max-time --url \
         --connect-timeout --retry --retry-delay --retry-max-time --write-out --user-agent --upload-file --cookie \
         --cookie-jar --referer --proxy --proto --config --dump-header --cacert --cert --key --resolve --max-redirs \
         --oauth2-bearer --unix-socket --limit-rate --max-filesize --noproxy --trace --stderr",
        "curl",
    ),
    (
        "-O -o -P -T -t -U -i --output-document --output-file --directory-prefix --timeout --tries --header \
         --post-data --post-file --body-data --body-file --method --user-agent",
        "wget",
    ),
]);

/// With one of these options a program does more than its row says.
pub static UNSAFE_OPTIONS: Table<&str> = Table::new(&[
    ("--pre --hostname-bin", "rg"),
    ("-i -s --inplace --in-place --split-exp", "yq"),
    ("--compress-program", "sort"),
    ("-s --set", "date gdate"),
    ("-C --compile", "file"),
    ("-c -O --output --ext-diff --exec-path --open-files-in-pager --config-env", "git"),
    ("-I -F --to-command --use-compress-program --checkpoint-action --remove-files", "tar gtar bsdtar"),
    ("-T -m --unzip-command", "zip"),
    ("-K -D -c --config --dump-header --cookie-jar --trace --stderr", "curl"),
    ("-i -o -e --input-file --output-file --execute", "wget"),
]);
