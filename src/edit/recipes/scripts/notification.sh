#!/bin/sh
# Notification: tells you on the desktop that Claude needs you, on whichever system this is. WSL counts as Windows.

case $(uname -sr) in
  Darwin*)
    osascript -e 'display notification "Claude Code needs your attention" with title "Claude Code"'
    ;;
  MINGW* | MSYS* | CYGWIN* | *[Mm]icrosoft*)
    powershell.exe -NoProfile -Command "Add-Type -AssemblyName System.Windows.Forms; [void][System.Windows.Forms.MessageBox]::Show('Claude Code needs your attention', 'Claude Code')"
    ;;
  *)
    notify-send 'Claude Code' 'Claude Code needs your attention'
    ;;
esac
