#!/usr/bin/env bash
# Checks the files that make Tickscope a desktop application.
set -uo pipefail

desktop_file=$1 metainfo=$2 mime_package=$3 data=$4 app=$5 cli=$6 app_page=$7 cli_page=$8
mime_type=application/x-tickscope-profile
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/tap.sh"

desktop_file_is_valid() {
    desktop-file-validate "$desktop_file" && grep "^MimeType=.*$mime_type;" "$desktop_file"
}

# The one finding that is allowed is the lack of a home page.
metadata_is_valid() {
    local findings

    findings=$(appstreamcli validate --no-net --no-color "$metainfo") && return
    echo "$findings"
    [[ $(grep '^[EW]:' <<<"$findings" | awk '{ print $NF }') == url-homepage-missing ]]
}

schema_is_valid() {
    glib-compile-schemas --strict --dry-run "$data"
}

has_mime_type() {
    XDG_DATA_HOME=$work gio info -a standard::content-type "$1" | grep "content-type: $2$"
}

profiles_are_known_by_name_and_by_content() {
    local recording=$data/examples/psa-calls/psa-calls.bin

    install -D -t "$work/mime/packages" "$mime_package" &&
        update-mime-database "$work/mime" &&
        "$cli" import "$recording" -o "$work/profile.tks" &&
        cp "$work/profile.tks" "$work/profile" &&
        "$cli" export "$recording" --as sqlite -o "$work/database" &&
        has_mime_type "$work/profile.tks" "$mime_type" &&
        has_mime_type "$work/profile" "$mime_type" &&
        ! has_mime_type "$work/database" "$mime_type"
}

# Prints the lines of help on standard input that the man page $1 lacks, and fails if there are any.
page_has_help() {
    local page line status=0

    page=$(sed 's/\\f[BR]//g; s/\\(aq/\x27/g; s/\\-/-/g; s/\\e/\\/g' "$1" | tr '\n' ' ')
    while read -r line; do
        [[ $page == *"$line"* ]] || { echo "Missing: $line" && status=1; }
    done < <(grep '^  -' | tr -s ' ' | sort -u)
    return "$status"
}

man_pages_have_every_command_and_option() {
    local command commands

    commands=$("$cli" --help | awk '/^  [a-z]/ { print $1 }')
    [[ $commands == *latency* ]] || return
    for command in $commands; do
        grep "^\.SS $command " "$cli_page" || return
        "$cli" "$command" --help | page_has_help "$cli_page" || return
    done
    "$app" --help | page_has_help "$app_page"
}

check desktop-file-validate desktop_file_is_valid
check appstreamcli metadata_is_valid
check glib-compile-schemas schema_is_valid
check update-mime-database profiles_are_known_by_name_and_by_content
check sed man_pages_have_every_command_and_option
