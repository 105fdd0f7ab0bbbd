#!/usr/bin/env bash
# Usage: make-man-page.sh PROGRAM TEMPLATE
# Prints the template with @VERSION@, @OPTIONS@ and @COMMANDS@ filled in from the program's help.
set -euo pipefail
export LC_ALL=C.UTF-8
unset LANGUAGE

program=$1
template=$2

# Lists each command with its own options, and then once each group that commands share.
# shellcheck disable=SC2016
to_roff='
function escape(text) {
    gsub(/\\/, "\\e", text); gsub(/-/, "\\-", text); gsub(/\047/, "\\(aq", text)
    return text
}
function end_command() {
    if (groups) printf ".PP\nIt also takes these options: %s.\n", groups
    groups = ""
}
/^Usage: ./ {
    end_command()
    sub(/^Usage: [^ ]+ /, ""); sub(/ \[.*/, ""); print ".SS " $0
    getline; getline; print escape($0) "."
}
/^[A-Z][a-z]+ options:$/ {
    groups = groups (groups ? ", " : "") tolower($1)
    if (!seen[$0]++) shared = shared ".SH " toupper($1) " OPTIONS\n"
    title = $0
}
/^Options:$/ { title = "" }
/^  -/ {
    # Two spaces come before the description, unless the option fills its column.
    sub(/^  /, "")
    if (match($0, /  +/)) width = RSTART - 1
    else width = match($0, /^(-., )?[^ ]+ [^ ]+/) ? RLENGTH : 0
    usage = substr($0, 1, width); text = substr($0, width + 1); sub(/^ +/, "", text)
    entry = ".TP\n\\fB" escape(usage) "\\fR\n" escape(text) ".\n"
    if (!title) printf "%s", entry
    else if (seen[title] == 1) shared = shared entry
}
END { end_command(); printf "%s", shared }'

help_of_commands() {
    local command

    "$program" --help | awk '/^  [a-z]/ { print $1 }' | while read -r command; do
        "$program" "$command" --help
    done
}

version=$("$program" --version)
while IFS= read -r line; do
    case $line in
    @OPTIONS@) "$program" --help | awk "$to_roff" ;;
    @COMMANDS@) help_of_commands | awk "$to_roff" ;;
    *) printf '%s\n' "${line/@VERSION@/$version}" ;;
    esac
done <"$template"
