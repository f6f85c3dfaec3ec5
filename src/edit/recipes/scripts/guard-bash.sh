#!/bin/sh
# PreToolUse: refuses Bash and PowerShell commands that lose work, data or infrastructure.
# Usage: guard-bash.sh [--ask] [--allow GLOB]... [--] [REGEX...]   (a REGEX is one more danger, and needs jq)
# It catches accidents. It is no sandbox: a command can always be spelt another way.

library=$(dirname "$0")/hook-lib.sh
[ -f "$library" ] || { echo "guard-bash: hook-lib.sh is missing, so this call is refused unchecked." >&2; exit 2; }
# shellcheck source-path=SCRIPTDIR source=hook-lib.sh
. "$library"
read_options "$@"

event=$(cat)
if ! reason=$(printf '%s\n' "$event" | inspect '
function check(    danger) {
  if (reason != "" || has("--help|--dry-?run(=client|=server|=true)?|-[Ww]hat[Ii]f")) return
  if (name == "git") danger = git_danger()
  else if (runs_download()) danger = "it runs a download unread"
  else if (destroys_data()) danger = "it destroys data in a database"
  else if (destroys_infrastructure()) danger = "it destroys infrastructure or what is stored there"
  else danger = file_danger()
  if (danger == "") danger = machine_danger()
  if (danger != "" && !is_allowed()) reason = danger
}

# Whether the command is one of these programs with this subcommand, perhaps after options.
function is(programs, words) {
  return index("|" programs "|", "|" name "|") && starts("[^ ]+( -[^ ]+( [^ -][^ ]*)?)* (" words ")")
}

function git_danger() {
  # Without the global options.
  sub(/^git( (-[Cc]|--git-dir|--work-tree|--namespace) [^ ]+| -[^ ]+)* /, "git ", line)
  # -n is a dry run.
  if (starts("git (push|clean|rm|prune)") && has("-[a-zA-Z]*n[a-zA-Z]*")) return ""
  if (starts("git push") && has("--force|--mirror|-[a-z]*f[a-z]*|[+][^ ]+"))
    return "a forced push overwrites what others have pushed; use --force-with-lease"
  if (starts("git push") && has("--delete|--prune|-[a-z]*d[a-z]*|:[^ ]+"))
    return "it deletes a branch or tag for everybody"
  if (starts("git clean") && has("--force|-[a-zA-Z]*f[a-zA-Z]*")) return "it deletes untracked files"
  if (starts("git reset") && has("--hard") ||
    starts("git (checkout|switch|worktree remove|submodule deinit)") && has("--force|--discard-changes|-[a-z]*f") ||
    starts("git checkout") && !has("-[bBt]|--(orphan|track|ours|theirs)") && checks_out_files() ||
    starts("git restore") && !has("--ours|--theirs") && (!has("--staged|-S") || has("--worktree|-W")) ||
    starts("git rm") && has("--force|-[a-z]*f[a-z]*") && !has("--cached"))
    return "it throws away uncommitted work"
  if (starts("git stash (drop|clear)")) return "it throws away stashed work"
  if (starts("git branch") && (has("-[a-z]*D[a-z]*") || has("--delete|-f?df?") && has("--force|-d?fd?")) ||
    starts("git update-ref") && has("-d"))
    return "it deletes a branch that may not be merged; use git branch -d"
  if (starts("git (reflog (expire|delete)|prune|filter-branch|filter-repo)") && !has("--analyze") ||
    starts("git gc") && has("--prune=(now|all)"))
    return "it rewrites history, or removes the way back to it"
  return ""
}

# There is a path after -- or after a commit, or a word that is more likely a path than a branch.
function checks_out_files() {
  return has("-- [^ ]+") || starts("git checkout( -[^ ]+)* [^ -][^ ]* [^ -][^ ]*") ||
    has("[.*]|\\./[^ ]*|[^ ]*/|[^ ]*\\.(json|ya?ml|toml|lock|md|txt|[jt]sx?|py|rs|go|rb|java|css|html)")
}

function runs_download() {
  return index(code, DOWNLOAD) || name ~ /^(python[0-9.]*|node|ruby|perl|php)$/ &&
    (index(input, DOWNLOAD) && (line == name " " || starts("[^ ]+ -")) || starts("[^ ]+( -[ce])? " DOWNLOAD))
}

function is_one_liner() { return line ~ /^(python[0-9.]*|node|ruby)( -[^ ]+)* (-c|-e|--eval) / }

function is_database_client() {
  return name ~ /^(psql|(pg|my|lite)cli|mysql|mariadb|sqlite3?|duckdb|(invoke-)?sqlcmd|mongo(sh)?)$/ ||
    name ~ /^(sqlplus|cqlsh|snowsql|usql|clickhouse(-client)?|bq)$/ ||
    is("wrangler|prisma|turso|supabase|heroku", "d1 execute|db (execute|shell|query)|pg:psql")
}

function has_destructive_statement(    text) {
  # Each argument is a statement of its own.
  text = tolower(line); gsub(/ (-[ceq]|--[a-z]+=)?/, ";", text); text = spaced(text) tolower(input) ";"
  # Strings and comments in a statement are data again.
  gsub(/\047[^\047]*\047|(--|\\)[^\n;]*|\/[*][^*]*[*]\//, " ", text); gsub(/[ \t\r\n]+/, " ", text)
  # A change to chosen rows is fine.
  gsub(/ where (1 ?= ?1|true) ?;/, ";", text); gsub(/(delete|update) [^;]* where /, "", text)
  return text ~ /; ?(drop (database|schema|table|keyspace|owned)|alter table [^;]* drop column)[ ;]/ ||
    text ~ /; ?(truncate|delete from|update [^ ;]+ set) / ||
    text ~ /\.(drop(database)?\(|(deletemany|remove)\( ?([{] ?[}])? ?\))/
}

function destroys_data() {
  if (is_database_client() && !has(":memory:")) return has_destructive_statement()
  if (is_one_liner())
    return tolower(spaced(line)) ~ /\.(execute|exec|query)\(["\047] *(drop (database|schema|table)|truncate) /
  if (name ~ /^(redis|valkey)-cli$/)
    return is(name, "FLUSH(ALL|DB)|[Ff]lush([Aa]ll|[Dd][Bb])") || tolower("\n" input " ") ~ /\n *flush(all|db)[ \n]/
  return name == "dropdb" || is("mysqladmin", "drop") || name ~ /^(pg_|mongo)restore$/ && has("--clean|--drop") ||
    is("supabase", "db reset") || is("alembic", "downgrade base") ||
    name == "prisma" && has("migrate reset|--force-reset|--accept-data-loss") ||
    name ~ /^(rails|rake|php|artisan|mix|sequelize(-cli)?|typeorm)$/ &&
    has("db:(drop|reset|purge|wipe)(:all)?|migrate:(fresh|reset|refresh)|ecto.(drop|reset)|schema:drop") ||
    line ~ /^((python[0-9.]* [^ ]*)?manage.py|django-admin) (flush|reset_db) /
}

function destroys_infrastructure() {
  return is("terraform|tofu|terragrunt", "((run-all|run --all) )?destroy|apply( [^ ]+)* --?destroy") ||
    is("terraform|tofu|terragrunt", "state rm|workspace delete") ||
    is("pulumi|cdk|cdktf|vagrant", "destroy|stack rm") || is("serverless|sls|sst|vercel", "remove|rm") ||
    is("kubectl|oc", "delete") && (!has("(po|pods?|jobs?)(/[^ ]+)?") || has("--all|-A")) ||
    is("helm", "uninstall|delete") ||
    is("aws", "s3 rb|s3 (rm|sync)( [^ ]+)* --(recursive|delete)|[^ ]+ (delete|terminate)-[^ ]+") ||
    name ~ /^(gcloud|az|doctl|eksctl|sam)$/ && has("delete") && !has("help") ||
    is("gsutil|gcloud", "(storage )?(rb|rm( [^ ]+)* -[rR])") ||
    is("heroku|fly|flyctl", "(apps[: ]|volumes? )?destroy|pg:reset") || is("gh", "(repo|release) delete") ||
    is("npm", "unpublish") ||
    is("docker|podman", "system prune|volume (rm|remove|prune)|(container )?rm( -[^ ]+)* [$][?]") ||
    is("rclone", "purge|delete") || is("firebase", "firestore:delete|database:remove") ||
    line ~ /^(docker|podman)[ -]compose / && has("down") && has("-v|--volumes")
}

# The root, a system folder, a home or a folder right in it, the project or a folder above, or its history.
function is_vital(path) {
  sub(/^([$][{]?(env:)?(home|userprofile)[}]?|%userprofile%|(.:)?\/(home|users)\/[^\/]+|\/root)/, "~", path)
  sub(/(^|\/)\.?[*](\.[*])?$/, "", path)
  return path ~ /^(\/?|\.|(\.\.\/?)+|(.*\/)?\.git|.:(\/(windows|users|program files))?|~(\/[^\/]+)?)$/ &&
    path !~ /^~\/(\.cache|\.npm|tmp)$/ ||
    path ~ /^\/(bin|boot|dev|etc(\/.*)?|home|lib|lib64|opt|sbin|srv|users|system|library|applications)$/ ||
    path ~ /^\/(usr(\/[^\/]+|\/local\/bin)?|var(\/(lib|log|www)|\/lib\/[^\/]+)?)$/
}

function file_danger(    i, quoted) {
  if (is_delete()) {
    for (i = 1; i <= path_count; i++) {
      if (is_recursive && is_vital(paths[i]) || paths[i] ~ /^(\/etc\/|~\/\.ssh\/id_)/)
        return "it deletes a root, system, home or working folder"
    }
  }
  if (is_one_liner() && match(line, /(rmtree|rmSync|rm_rf)\((os.path.expanduser\()?["\047][^"\047]+["\047][,)]/)) {
    split(substr(line, RSTART, RLENGTH), quoted, /["\047]/)
    if (is_vital(from_project(quoted[2]))) return "it deletes a root, system, home or working folder"
  }
  if (name == "find" && has("-delete|-exec(dir)? (sudo )?([^ ]*/)?rm") || input == FOUND && is_delete())
    return "it deletes whatever it finds; list the files first"
  if (name == "shred" || name == "rsync" && has("--delete[^ ]*") && !has("-[a-zA-Z]*n[a-zA-Z]*") ||
    is("crontab", "-r") || name == "mv" && line ~ / \/dev\/null $/)
    return "it deletes files for good"
  return ""
}

function machine_danger() {
  if (name ~ /^(mkfs(\..*)?|mke2fs|wipefs|blkdiscard|(lv|vg|pv)remove|format-volume|clear-disk|remove-partition)$/ ||
    is("format", "[a-zA-Z]:") ||
    is("diskutil", "(erase|zero|partition|secureErase)[^ ]*") || is("zfs|zpool", "destroy") ||
    name == "dd" && has("of=/dev/[^ ]+") && !has("of=/dev/(null|zero|stdout|stderr|shm/[^ ]+)") ||
    overwritten ~ /(^| )\/dev\/(sd|hd|vd|xvd|nvme|r?disk|mmcblk)/)
    return "it overwrites a disk"
  if (overwritten ~ /(^| )\/etc\/(passwd|shadow|sudoers|fstab|hosts) / ||
    overwritten ~ /(~|HOME[}]?)\/\.(bashrc|zshrc|(bash_|z)?profile|gitconfig) /)
    return "it overwrites the settings of the system or the user; >> adds to a file"
  if (name == "chmod" && has("0?777|(a|ugo)[+=]rwx")) return "it lets everybody write to the files"
  if (name ~ /^ch(mod|own|grp)$/ && has("-[a-z]*R[a-z]*|--recursive") && has("/[*]?|/(etc|usr|var|bin)/?"))
    return "it changes who may use the files of the system"
  if (name ~ /^(shutdown|reboot|halt|poweroff|(stop|restart)-computer)$/ || is("systemctl", "reboot|halt|poweroff") ||
    line ~ /^kill [^ ]+ -1 $/)
    return "it stops the machine or all of your programs"
  if (name == ":" && command ~ /: *\(\) *[{] *: *[|] *: *& *[}]/) return "it is a fork bomb"
  return ""
}

END {
  check_commands()
  print reason
}
'); then
  echo "guard-bash: awk is missing or could not read the event, so this command is refused unchecked." >&2
  exit 2
fi

if [ -z "$reason" ] && [ -n "$patterns" ]; then
  # With -j there is no line end, which a jq for Windows would write as CRLF.
  if ! reason=$(printf '%s\n' "$event" | jq -j --arg patterns "$patterns" '
    (.tool_input.command // "") as $command
    | first($patterns | split("\n")[] | select(. != "") | . as $pattern | select($command | test($pattern)))
    | "it fits the pattern " + .'); then
    echo "guard-bash: jq is not installed or could not read a pattern, so this command is refused unchecked." >&2
    exit 2
  fi
fi

[ -n "$reason" ] || exit 0
[ -z "$ask" ] || decide ask "Careful: $reason."
printf 'Blocked: %s. Ask the user if this is really needed.\n' "$reason" >&2
exit 2
