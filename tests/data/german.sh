#!/usr/bin/env bash
# The command line speaks German, and what it writes for other programs stays the same.
set -uo pipefail

cli=$1 catalogue=$2 examples=$3
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/tap.sh"
unset LANGUAGE

firmware=$examples/psa-calls/psa-calls.bin
# It has a row to skip and a start without an end, so its results come with notes.
table=$work/table.csv
printf '%s\n' time,event 0.5,start 1.0,end what,end 2.0,start 4.5,end 5.0,start >"$table"
pair=(--start start --end end)

in_german() {
    LOCPATH=$work LC_ALL=de_DE.UTF-8 "$cli" "$@"
}

is_the_same() {
    "$cli" "$@" >"$work/english"
    [[ -s $work/english ]] && diff "$work/english" <(in_german "$@")
}

catalogue_is_valid() {
    msgfmt --check -o /dev/null "$catalogue"
}

help_tables_and_errors_are_german() {
    in_german --help | grep '^Aufruf:' &&
        in_german latency "$table" "${pair[@]}" | grep 'Anzahl' &&
        grep 'Es gibt keinen Befehl „what“' <(in_german what 2>&1)
}

# In German, "1,000" would mean one.
thousands_have_no_comma() {
    in_german latency "$examples/motor-loop/motor-loop.bin" | grep $'1\xe2\x80\xaf000 '
}

json_is_the_same() {
    local command

    for command in info records latency explain; do
        is_the_same "$command" "$firmware" --json || return
    done
    is_the_same info "$table" --json &&
        is_the_same latency "$table" "${pair[@]}" --json &&
        is_the_same check "$table" "${pair[@]}" --budget 'max <= 1s' --json &&
        is_the_same compare "$firmware" "$firmware" --json
}

exports_are_the_same() {
    local form

    for form in csv chrome-json; do
        "$cli" export "$firmware" --as "$form" -o "$work/english.$form" &&
            in_german export "$firmware" --as "$form" -o "$work/german.$form" &&
            cmp "$work/english.$form" "$work/german.$form" || return
    done
}

check msgfmt catalogue_is_valid
if localedef -i de_DE -f UTF-8 "$work/de_DE.UTF-8"; then
    check grep help_tables_and_errors_are_german
    check grep thousands_have_no_comma
    check diff json_is_the_same
    check cmp exports_are_the_same
else
    echo "ok $((++count)) german # SKIP localedef cannot make de_DE"
fi
