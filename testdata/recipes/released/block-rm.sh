#!/bin/sh
# PreToolUse: denies deletes that are both recursive and forced, in Bash and PowerShell.

if ! command -v jq >/dev/null 2>&1; then
  echo "block-rm: jq is not installed, so this command is refused unchecked. Install jq." >&2
  exit 2
fi

# In the program, \u0027 is a single quote.
if ! found=$(jq -r '
  def unquoted: gsub("[\"\u0027\\\\]"; "");
  def name: unquoted | sub(".*/"; "") | ascii_downcase;

  # A command line as a list of commands, each a list of words.
  def commands:
    [scan("(?:[^\\s;&|()`\"\u0027\\\\]|\\\\.|\"(?:[^\"\\\\]|\\\\.)*\"|\u0027[^\u0027]*\u0027)+|[;&|()`\\n]")]
    | reduce .[] as $word ([[]]; if $word | test("^[;&|()`\\n]$") then . + [[]] else .[-1] += [$word] end)
    | .[] | map(select(test("^(\\w+=|[!{]$|(if|then|elif|else|do|while|until)$)") | not)) | select(length > 0);

  def flags: map(unquoted) | .[:index("--") // length][];
  def posix: any(flags; test("^-[a-zA-Z]*[rR]|^--r")) and any(flags; test("^-[a-zA-Z]*f|^--f"));
  def powershell: any(flags; test("^-r(e|ec|ecu|ecur|ecurs|ecurse)?(:\\$true)?$"; "i"))
    and any(flags; test("^-f(o|or|orc|orce)?(:\\$true)?$"; "i"));

  def deletes($is_powershell):
    any(commands;
      (.[0] | name) as $first
      | ($first | test("^(sudo|doas|env|xargs|find|timeout|time|nice|nohup|command|exec|busybox)$")) as $wraps
      | ($first | test("^(eval|(ba|z|da)?sh|pwsh|powershell(\\.exe)?)$")) as $runs_text
      | any(.[(if $wraps or $runs_text then range(length) else 0 end):];
          if $is_powershell or (.[0] | name) == "remove-item"
          then (.[0] | name | test("^(remove-item|ri|rm|del|erase|rd|rmdir)$")) and (powershell or any(flags; test("^-(rf|fr)$")))
          else (.[0] | name) == "rm" and posix end)
        or any(.[1:][] | select(test("^[\"\u0027]") and ($runs_text or test("^\".*(\\$\\(|`)")));
          .[1:-1] | deletes($is_powershell)));

  (.tool_name == "PowerShell") as $is_powershell
  | .tool_input.command // ""
  | if $is_powershell then gsub("\\\\"; "/") | gsub("`\\r?\\n"; " ") | gsub("[{}]"; ";") else gsub("\\\\\\n"; " ") end
  | deletes($is_powershell)'); then
  echo "block-rm: the event could not be read, so this command is refused unchecked." >&2
  exit 2
fi

if [ "$found" = true ]; then
  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Recursive forced deletes are blocked here. Delete the files by name, or ask the user."}}'
fi
exit 0
