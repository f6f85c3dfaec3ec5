//! Hooks in PowerShell.
