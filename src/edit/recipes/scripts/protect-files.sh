#!/bin/sh
# PreToolUse: refuses changes to protected files, and with --secrets also reading secrets.
# Usage: protect-files.sh [--ask] [--secrets] [--allow GLOB]... [--] [GLOB...]   (in place of the defaults below)
# A glob is for a file or folder at any depth. Case does not matter.

library=$(dirname "$0")/hook-lib.sh
[ -f "$library" ] || { echo "protect-files: hook-lib.sh is missing, so this call is refused unchecked." >&2; exit 2; }
# shellcheck source-path=SCRIPTDIR source=hook-lib.sh
. "$library"
read_options "$@"

if ! reason=$(inspect '
BEGIN {
  SECRETS = ".env .env.* *.env *.pem *.key *.p12 *.pfx id_rsa id_dsa id_ecdsa id_ed25519 .ssh/ .aws/credentials .kube/config " \
    ".netrc .pgpass .pypirc .git-credentials credentials.json secrets.json secrets.yaml secrets.yml secrets.toml"
  GENERATED = ".git/ *.lock *.lockb package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum"
  gsub(/ /, "\n", SECRETS); gsub(/ /, "\n", GENERATED)
}

function secret_glob(path) {
  return path ~ /(^|[\/._-])(example|sample|template|tmpl|dist|defaults)(\.[^\/]*)?$|\.(pub|md|d\.ts)$/ ? "" : fitting_glob(path, SECRETS)
}

function protected_glob(path,    glob) {
  if (ENVIRON["PATTERNS"] != "") return fitting_glob(path, ENVIRON["PATTERNS"])
  glob = fitting_glob(path, GENERATED)
  return glob == "" ? secret_glob(path) : glob
}

# "use" is change, read or delete. Files that can be generated again may be deleted.
function check_file(path, use,    glob) {
  if (path == "" || reason != "" || use == "read" && ENVIRON["GUARD_READS"] == "") return
  path = from_project(path)
  glob = use == "change" || use == "delete" && ENVIRON["PATTERNS"] != "" ? protected_glob(path) : secret_glob(path)
  if (glob != "" && fitting_glob(path, ENVIRON["ALLOW"]) == "")
    reason = path " is protected (" glob "), so it is for the user to " use " it"
}

function check_files(words, use,    list, count, i) {
  count = split(words, list, /[ ]/)
  for (i = 1; i <= count; i++) {
    if (use == "read") sub(/[*]$/, "", list[i])
    if (list[i] !~ /^-/) check_file(spaced(list[i]), use)
  }
}

# The plain ways in which a command writes or shows a file.
function check(    files) {
  files = substr(line, length(name) + 2)
  gsub(/--exclude(-dir)? [^ ]+|-(g|-glob) ![^ ]+|-[Vv]alue [^ ]+/, "", files)
  # The first operand of these is a pattern or a program.
  if (name ~ /^([ef]?grep|rg|sed|awk|jq|yq|perl)$/) sub(/^(-[ABCm] [0-9]+ |-[^ ]* | )*[^ ]+/, "", files)
  check_files(overwritten appended, "change"); check_files(sources, "read")
  if (name ~ /^(tee|truncate|(set|add|clear)-content|out-file)$/ ||
    name ~ /^(sed|perl)$/ && has("-[a-zA-Z]*i[^ ]*|--in-place[^ ]*")) check_files(files, "change")
  else if (name ~ /^(rm|unlink|remove-item|ri|del)$/ || name == "mv" && !starts("mv [^ ]*(example|sample|template)"))
    check_files(files, "delete")
  # Settings are commonly set up by copying a template, or the .env of another checkout.
  else if (name ~ /^(cp|copy-item)$/ && files !~ /env[^ ]* [^ ]/ && match(files, /[^ ]+ $/))
    check_files(substr(files, RSTART), "change")
  else if (name ~ /^(cat|tac|nl|bat|less|more|head|tail|cut|sort|diff|strings|xxd|od|base64|[ef]?grep|rg|sed|awk|jq|yq|get-content|gc|type)$/) check_files(files, "read")
}

END {
  use = field("tool_name") ~ /^(Read|Grep)$/ && ENVIRON["GUARD_READS"] != "" ? "read" : "change"
  check_file(field("(file_|notebook_)?path"), use)
  if (use == "read") check_files(joined(field("glob")), use)
  check_commands()
  print reason
}
'); then
  echo "protect-files: awk is missing or could not read the event, so this call is refused unchecked." >&2
  exit 2
fi

[ -n "$reason" ] || exit 0
[ -z "$ask" ] || decide ask "Careful: $reason."
printf 'Blocked: %s.\n' "$reason" >&2
exit 2
