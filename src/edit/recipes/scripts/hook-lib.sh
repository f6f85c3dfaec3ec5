# shellcheck shell=sh disable=SC2016,SC2034
# Shared by the hooks beside it: their options, and reading the event and the commands in it.
# It uses awk, because Git Bash and older Macs have no jq. In an awk program, \047 is a single quote.

# Sets ask, secrets, and allow and patterns with one on each line.
read_options() {
  ask='' secrets='' allow=''
  while [ $# -gt 0 ]; do
    case $1 in
      --ask) ask=yes ;;
      --secrets) secrets=yes ;;
      --allow) shift; allow=$(printf '%s\n%s' "$allow" "$1") ;;
      --) shift; break ;;
      *) break ;;
    esac
    shift
  done
  patterns=$(printf '%s\n' "$@")
}

# Usage: decide deny|ask REASON
decide() {
  printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "%s", "permissionDecisionReason": "%s"}}\n' \
    "$1" "$(printf '%s' "$2" | tr '\001-\037' ' ' | sed 's/["\\]/\\&/g')"
  exit 0
}

# Runs an awk program on the event, with the functions below. The program must define check().
inspect() {
  LC_ALL=C ALLOW=$allow PATTERNS=$patterns GUARD_READS=$secrets awk "$awk_library$1"
}

awk_library='
# ---- The event

{ event = event $0 }

END { if (event !~ /^[^{]*[{].*[}][ \t\r]*$/) exit 1 }

# The text in the first JSON member of this name.
function field(key,    text, parts, count, i) {
  text = event
  gsub(/\\\\/, "\001", text); gsub(/\\"/, "\002", text)
  if (!match(text, "\"" key "\"[ \t]*:[ \t]*\"[^\"]*")) return ""
  text = substr(text, RSTART, RLENGTH); sub(/.*"/, "", text)
  gsub(/\\n/, "\n", text); gsub(/\\t/, "\t", text); gsub(/\\r/, "\r", text); gsub(/\\\//, "/", text)
  count = split(text, parts, /\\u/); text = parts[1]
  for (i = 2; i <= count; i++) text = text character(tolower(parts[i])) substr(parts[i], 5)
  gsub(/\002/, "\"", text); gsub(/\001/, "\\", text)
  return text
}

# The UTF-8 for four hexadecimal digits.
function character(digits,    code, i) {
  for (i = 1; i <= 4; i++) code = code * 16 + index("123456789abcdef", substr(digits, i, 1))
  if (code < 128) return code < 32 ? " " : sprintf("%c", code)
  if (code < 2048) return sprintf("%c%c", 192 + int(code / 64), 128 + code % 64)
  return sprintf("%c%c%c", 224 + int(code / 4096), 128 + int(code / 64) % 64, 128 + code % 64)
}

# ---- Command lines. Quoted text stays one word, unless it is given to a shell.

# Calls check() for each command that the command line of the event runs, with these set:
#   name     the program, without its folder and the wrappers before it
#   line     name and arguments, each followed by a space. A space inside a word is SPACE
#   input    the text on its stdin, which is FOUND for the result of a search through folders
#   sources  the files after <. Those after > are in "overwritten", and those after >> in "appended"
#   code     the text that it runs as shell code. What came from the network is DOWNLOAD
function check_commands(    at) {
  SPACE = "\037"; DOWNLOAD = "\005"; FOUND = "\006"
  command = field("command")
  parse(command, field("tool_name") == "PowerShell", "")
  for (at = 1; at <= total; at++) {
    if (!(at in commands)) continue
    if (total > 20000) exit 1  # Too much to check.
    powershell = is_powershell[at]
    load(commands[at]); unwrap(); code = code_given(); check()
    output[at] = printed()
    if (match(line, / -(exec|execdir|ok) /) && name == "find") store(substr(line, RSTART + RLENGTH))
    # The commands in the code join the end of the list. The first inherits stdin, unless that was the code.
    if (code == "") continue
    parse(code, name ~ /^(pwsh|powershell|cmd|iex|invoke-expression)$/, code == input ? "" : "\021" joined(input) " ")
  }
}

# Whether the line has an argument like this, starts like this, and what follows such a start.
function has(word) { return line ~ (" (" word ") ") }
function starts(words) { return match(line, "^(" words ") ") }
function after(words,    text) {
  text = starts(words) ? substr(line, RLENGTH + 1) : ""; sub(/ $/, "", text)
  return spaced(text)
}

function joined(text) { gsub(/ /, SPACE, text); return text }
function spaced(text) { gsub(SPACE, " ", text); return text }

# Takes keywords, assignments and wrappers off the line. A wrapper that joins its words to code becomes eval.
function unwrap(    before) {
  do {
    before = line
    sub(/^(([A-Za-z_][A-Za-z0-9_]*=[^ ]*|!|if|then|elif|else|do|while|until|[$][^ ]+ =) )+/, "", line)
    name = first = substr(line, 1, index(line, " ") - 1)
    sub(/.*[\/\\]/, "", name); name = tolower(name); sub(/(\.exe|\.cmd|@[a-z0-9.]+)$/, "", name)
    line = name substr(line, length(first) + 1)
    if (starts("command -[vV]")) return
    sub(/^(sudo|doas)( -[ugChp] [^ ]+| --user [^ ]+| -[^ ]*)* /, "", line) ||
      sub(/^(env|xargs|exec|wsl)( -[uCILPdan] [^ ]+| -[^ ]*)* /, "", line) ||
      sub(/^(g?timeout|nice|ionice|stdbuf)( -s [^ ]+| [-0-9][^ ]*)* /, "", line) ||
      sub(/^(command|builtin|time|nohup|setsid|caffeinate|busybox|npx|bunx|uvx|cross-env|dotenv)( -[^ ]*)* /, "", line) ||
      sub(/^(bundle exec|(uv|poetry|pipenv) run|npm exec|(pnpm|yarn)( exec| dlx)?)( -[^ ]*)* /, "", line) ||
      sub(/^(docker|podman)([ -]compose( -f [^ ]+)*)? exec( -[euw] [^ ]+| -[^ ]*)* [^ ]+ /, "", line) ||
      sub(/^(kubectl ([^ ]+ )*exec|aws-vault exec|(op|doppler) run) ([^ ]+ )*-- /, "", line) ||
      sub(/^(ssh( -[bcEFiJlLopR] [^ ]+| -[^ ]*)* [^ ]+|watch( [-0-9][^ ]*)*|git submodule foreach( -[^ ]*)*) /, "eval ", line) ||
      sub(/^su ([^ ]+ )*-c /, "sh -c ", line)
  } while (line != before)
}

# What the command prints, as far as that is plain.
function printed(    text) {
  if (name ~ /^(curl|wget|iwr|irm|invoke-(webrequest|restmethod))$/ || index(name input, DOWNLOAD)) return DOWNLOAD
  if (name == "find" || name ~ /^(get-childitem|gci|ls|dir)$/ && has("-[Rr]ecurse") || input == FOUND) return FOUND
  if (name ~ /^(cat|tee)$/) return input
  if (name == "pwd") return "$PWD"
  if (name !~ /^(echo|printf|write-output)$/) return powershell && line == name " " ? first : "$?"
  text = after("[^ ]*( -[neE]+| %s[^ ]*)*"); gsub(/\\n/, "\n", text)
  return text
}

function code_given(    text) {
  if (name ~ /^(eval|iex|invoke-expression)$/) text = after("[^ ]*")
  else if (name ~ /^(pwsh|powershell|cmd)$/) text = after("([^ ]+ )+(-[cC](ommand)?|//?[cCkK])")
  else if (name !~ /^((ba|z|da|k|a|fi)?sh|source|\.)$/ || has("-n")) return ""
  else if (!has("-s") && starts("[^ ]*( [-+][a-z]*o [^ ]+| -[^ ]*)*")) {
    text = substr(line, RLENGTH + 1); text = spaced(substr(text, 1, index(text, " ") - 1))
  }
  return text == "" ? input : text
}

# In a stored command, \020 N \020 is the output of command N. A word after \021 is stdin, after \022 a file to read,
# after \023 one to overwrite and after \024 one to append to.
function store(words) { commands[++total] = words; is_powershell[total] = powershell; return "\020" total "\020" }

function load(words,    list, count, i, parts, n, j, word) {
  line = input = sources = overwritten = appended = ""
  count = split(words, list, /[ ]+/)
  for (i = 1; i <= count; i++) {
    n = split(list[i], parts, /\020/); word = ""
    for (j = 1; j <= n; j++) word = word (j % 2 ? parts[j] : joined(output[parts[j]]))
    if (sub(/^\021/, "", word)) input = spaced(word)
    else if (sub(/^\022/, "", word)) sources = sources word " "
    else if (sub(/^\023/, "", word)) overwritten = overwritten word " "
    else if (sub(/^\024/, "", word)) appended = appended word " "
    else if (word != "") line = line word " "
  }
}

function parse(text, in_powershell, piped) {
  powershell = in_powershell
  if (powershell) { gsub(/\\/, "/", text); gsub(/`/, "\\", text); gsub(/\.Download[Ss]tring/, DOWNLOAD, text) }
  rest = text; read_commands("", piped)
}

function take(count,    text) { text = substr(rest, 1, count); rest = substr(rest, count + 1); return text }

# Reads up to "closer", and returns the output of the last command.
function read_commands(closer, piped,    words, token, last, is_new_word) {
  while (rest != "") {
    # Plain text, single quotes, an escape, $( or ${...}, << and its word, a redirection, a pipe, or any character.
    match(rest, /^([-A-Za-z0-9_.\/=]+|\047[^\047]*\047|[$]\047([^\047\\]|\\.)*\047|\\\r?.|[$<@]\(|[$][{][^}]*[}]|<<-?[ \t]*[^ \t\r\n;&|<>()]+|[0-9&]?(<<<|<|>[>|&]?)[ \t]*|[|][|&]?|.)/)
    token = take(RLENGTH); is_new_word = words == "" || substr(words, length(words)) == " "
    if (token == closer) break
    if (token ~ /^[ \t\r]$/ || powershell && token == ",") { if (!is_new_word) words = words " " }
    else if (token ~ /^[\n;&|)]/ && token !~ />/ || token ~ /^[{}]$/ && (powershell ||
      is_new_word && rest ~ /^[ \t\n]/)) {
      if (words != "") { last = store(piped words); piped = words = "" }
      if (token ~ /^[|]&?$/) piped = "\021" last " "
      if (token == "\n") read_documents()
    }
    else if (token == "#" && is_new_word) take(index(rest "\n", "\n") - 1)
    else if (token == "(" && words == "") last = read_commands(")")
    else if (token ~ /^[$<@]?\($/ || token == "`") words = words read_commands(token == "`" ? "`" : ")")
    else if (token == "\"") words = words read_quoted("\"")
    else if (token ~ /^[$]?\047./) { sub(/^[$]?\047/, "", token); words = words joined(substr(token, 1, length(token) - 1)) }
    else if (token ~ /^\\/) { if (token !~ /\n/) words = words joined(substr(token, 2)) }
    else if (token ~ /^<<[^<]/) { delimiter[++total] = token; words = words " \021\020" total "\020 " }
    else if (token ~ /^[0-9&]?[<>]/)
      words = words (token ~ /<<</ ? " \021" : token ~ /</ ? " \022" : token ~ />>/ ? " \024" : " \023")
    else words = words joined(token)
  }
  return words == "" ? last : store(piped words)
}

# In double quotes and here-documents, only substitutions are code.
function read_quoted(closer,    text, token) {
  while (rest != "") {
    match(rest, /^([^"\\$`]+|\\["\\$`\n]|[$]\(|.)/); token = take(RLENGTH)
    if (token == closer) break
    if (token == "$(" || token == "`") text = text read_commands(token == "`" ? "`" : ")")
    else text = text joined(token ~ /^\\./ ? substr(token, 2) : token)
  }
  return text
}

# The here-documents of the line that has just ended.
function read_documents(    at, word, is_quoted, remainder) {
  while (documents_read < total) {
    at = ++documents_read
    if (!(at in delimiter)) continue
    word = delimiter[at]; sub(/^<<-?[ \t]*/, "", word)
    is_quoted = gsub(/["\047\\]/, "", word); gsub(/[^A-Za-z0-9_]/, ".", word)
    if (!match("\n" rest "\n", "\n\t*" word "\r?\n")) continue
    remainder = substr(rest, RSTART + RLENGTH - 1); output[at] = rest = take(RSTART - 1)
    if (!is_quoted && rest ~ /[$]\(|`/) read_quoted("")
    rest = remainder
  }
}

# ---- Paths and globs

# In lower case, with forward slashes, and without ".", ".." and a slash at the end. /c/x is c:/x.
function normal(path,    parts, count, i, result) {
  path = tolower(path); gsub(/\\/, "/", path)
  count = split(path, parts, "/")
  for (i = 1; i <= count; i++) {
    if (parts[i] == ".." && result != "" && result !~ /\/\.\.$/) sub(/\/[^\/]*$/, "", result)
    else if (parts[i] != "" && parts[i] != ".") result = result "/" parts[i]
  }
  if (path !~ /^\//) return result == "" ? "." : substr(result, 2)
  return result ~ /^\/[a-z](\/|$)/ ? substr(result, 2, 1) ":" substr(result, 3) : result == "" ? "/" : result
}

# The same, but from the project if it is inside.
function from_project(path,    project) {
  path = tolower(path); sub(/^[$][{]?(pwd|claude_project_dir)[}]?/, ".", path)
  path = normal(path); project = normal(ENVIRON["CLAUDE_PROJECT_DIR"])
  return index(path "/", project "/") == 1 ? normal("." substr(path, length(project) + 1)) : path
}

# "star" is the regular expression for *.
function glob_regex(glob, star) {
  gsub(/[.$+(){}|]/, "[&]", glob); gsub(/[?^\\]/, ".", glob); gsub(/\[!/, "[^", glob); gsub(/[*]+/, star, glob)
  if (glob ~ /\[[^]]*$/) gsub(/\[/, "[[]", glob)
  return glob
}

# The first glob, of one on each line, that fits a file or a folder above it: at any depth, or only from the start.
function fitting_glob(path, globs, is_anchored,    list, count, i, glob, start) {
  count = split(globs, list, "\n"); start = is_anchored ? "^/" : "/"; path = "/" path "/"
  for (i = 1; i <= count; i++) {
    glob = normal(list[i])
    if (!is_anchored) sub(/^\/?([*][*]\/)?/, "", glob)
    if (list[i] != "" && (path ~ (start glob_regex(glob, ".*") "/") || glob ~ /\[/ && index(path, "/" glob "/")))
      return list[i]
  }
  return ""
}

# ---- Deletes, and what --allow lets through

# Whether the command is rm, Remove-Item or an alias. Sets is_recursive, is_forced, and paths[1] to paths[path_count].
function is_delete(    words, count, i, word, is_cmdlet, only_paths) {
  is_cmdlet = name == "remove-item" || powershell && name ~ /^(rm|ri|del|erase|rd|rmdir)$/
  if (name !~ /^(rm|rimraf)$/ && !is_cmdlet || tolower(line) ~ / -whatif /) return 0
  is_recursive = is_forced = (name == "rimraf"); path_count = 0
  count = split(tolower(line), words, /[ ]/)
  for (i = 2; i < count; i++) {
    word = words[i]
    if (word == "--") only_paths = 1
    else if (is_cmdlet && word ~ /^(\/+[sqf])+$/) { is_recursive += word ~ /s/; is_forced += word ~ /[qf]/ }
    else if (only_paths || word !~ /^-/) paths[++path_count] = from_project(spaced(word))
    else if (is_cmdlet && word !~ /^-[rfv]+$/) {
      sub(/:[$]true$/, "", word); is_recursive += index("-recurse", word) == 1; is_forced += index("-force", word) == 1
      if (word ~ /^-(erroraction|ea|exclude|include|filter)$/) i++
    }
    else { is_recursive += word ~ /^(-[a-z]*r|--r)/; is_forced += word ~ /^(-[a-z]*f|--f)/ }
  }
  return 1
}

# A glob fits a whole command, where * stays in one word unless it is the last. Or it fits the paths of a delete.
function is_allowed(    globs, count, i, glob, regex, folders) {
  count = split(ENVIRON["ALLOW"], globs, "\n")
  for (i = 1; i <= count; i++) {
    glob = globs[i]
    if (glob == "") continue
    if (glob == command) return 1
    if (sub(/^rm( -[^ ]*)* /, "", glob)) gsub(/ +/, "\n", glob)
    else {
      regex = glob; regex = sub(/ [*]$/, "", regex) ? glob_regex(regex, "[^ ]*") " " : glob_regex(regex, "[^ ]*") " $"
      if (line ~ ("^" regex)) return 1
    }
    folders = folders glob "\n"
  }
  if (!is_delete() || !path_count) return 0
  for (i = 1; i <= path_count; i++) {
    # Outside the project, a glob has to fit from the start.
    if (fitting_glob(paths[i], folders, paths[i] ~ /^([\/~$]|\.\.|.:)/) == "") return 0
  }
  return 1
}
'
