#!/usr/bin/env bash
# Runs each peer and Tickscope alternately, and prints the medians and their ratio.
#
# usage: run.sh BUILD_DIR [WORK...]     (all of them by default; see `works` below)
# env:   TICKSCOPE_BENCH_DIR   where the inputs are made and kept, about 10 GB
#        TICKSCOPE_BENCH_RUNS  3 by default
# shellcheck disable=SC2317 # the works and the things that they time are called by name
set -euo pipefail
export LC_ALL=C

here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
shift
works=(kernel scheduler busy threads slices reopen frame billion window scrolling memory pair explain classes selection
    csv json scaling shapes merge watch recorder)
(($# == 0)) || works=("$@")
runs=${TICKSCOPE_BENCH_RUNS:-3}
cli=$build/src/cli/tickscope-cli
generate=$build/tests/bench/bench-generate
measure=$build/tests/bench/bench-measure
kshark=$build/tests/bench/bench-kshark

mkdir -p "${TICKSCOPE_BENCH_DIR:=$build/bench-inputs}"
cd "$TICKSCOPE_BENCH_DIR"
export XDG_CACHE_HOME=$PWD/cache TICKSCOPE_CACHE_MIB=0

# input FILE GENERATOR_ARGUMENT...
input() {
    local file=$1
    shift
    [[ -s $file ]] || { "$generate" "$@" >"$file.part" && mv "$file.part" "$file"; }
}

# Profiles are made anew, since they depend on the build.
profile() {
    [[ $1.tks -nt $generate ]] || { rm -f "$1.tks" && "$generate" profile "$(numfmt --from=si "$1")" "$1.tks"; }
}

guest_trace() {
    [[ -s $1.dat ]] || sh "$here/record-guest-trace.sh" . "$1" >&2
}

kernel_profile() {
    guest_trace big
    [[ big.tks -nt $cli ]] || "$cli" import big.dat -o big.tks --force >/dev/null 2>&1
}

# Prints the milliseconds that a command takes, and leaves its peak KiB in `peak`.
timed() {
    local start=${EPOCHREALTIME/./}

    /usr/bin/time -o peak -f %M "$@" >output 2>&1 || { cat output >&2 && return 1; }
    echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

peak_mib() { echo $(($(<peak) / 1024)); }
import() { rm -f out.tks && timed "$cli" import "$1" -o out.tks; }
kshark_load() { "$kshark" "$1" --load-only | sed -n 's/^load:.* wall \([0-9]*\) ms.*/\1/p'; }
median() { printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"; }

# compare TITLE TARGET 'PEER COMMAND' 'OUR COMMAND': each prints milliseconds. TARGET may be empty.
compare() {
    local peer=() ours=() run

    for ((run = 0; run < runs; run++)); do
        peer+=("$(eval "$3")")
        ours+=("$(eval "$4")")
    done
    awk -v title="$1" -v target="$2" -v peer="$(median "${peer[@]}")" -v ours="$(median "${ours[@]}")" 'BEGIN {
        printf "%-44s %10.1f %10.1f %8.2f %7s  %s\n", title, peer, ours, peer / ours, target,
            (target == "" ? "" : peer / ours >= target ? "met" : "MISSED") }'
}

import_facts() {
    local records

    records=$("$cli" info out.tks --json 2>/dev/null | sed -n 's/^  "records": \([0-9]*\),/\1/p')
    awk -v records="$records" -v size="$(stat -c %s out.tks)" -v peak="$(peak_mib)" 'BEGIN {
        printf "    %.1f M records, %.2f bytes each, peak %d MiB\n", records / 1e6, size / records, peak }'
}

work_kernel() {
    guest_trace big
    compare "Import a kernel trace / libkshark" 3 "kshark_load big.dat" "import big.dat"
    import_facts
}

work_scheduler() {
    guest_trace sched
    input repeated.dat repeat 1600 sched.dat
    compare "Import scheduler events / libkshark" 1.5 "kshark_load repeated.dat" "import repeated.dat"
    import_facts
}

# figures FILE OPTION...
figures() { timed "$cli" latency "$@"; }

work_busy() {
    local format

    for format in dat pftrace txt; do
        input busy.$format busy 3000000 $format 200
    done
    compare "Import busy.dat / libkshark" 1.5 "kshark_load busy.dat" "import busy.dat"
    import_facts
    compare "busy.dat to wake-ups / libkshark" 1 "kshark_load busy.dat" "figures busy.dat --pair wake-up"
    compare "busy.pftrace to wake-ups / the same" 1 "kshark_load busy.dat" \
        "figures busy.pftrace --pair wake-up"
    compare "busy.txt to wake-ups / the same" 0.4 "kshark_load busy.dat" "figures busy.txt --pair wake-up"
}

work_threads() {
    local threads

    for threads in 20 2000; do
        input busy$threads.dat busy 3000000 dat $threads
        compare "Import $threads busy threads / libkshark" 1.5 "kshark_load busy$threads.dat" \
            "import busy$threads.dat"
        import_facts
    done
}

work_slices() {
    local format

    input busy.dat busy 3000000 dat 200
    for format in json pftrace; do
        input slices.$format slices 3000000 $format
        compare "slices.$format to a span / busy.dat's load" 0.77 "kshark_load busy.dat" \
            "figures slices.$format --span frame"
    done
}

work_reopen() {
    kernel_profile
    compare "Reopen and draw / libkshark's load" 40 "kshark_load big.dat" "timed '$measure' reopen big.tks"
    compare "The same with its pairs" 60 "kshark_load big.dat" "timed '$measure' reopen-pairs big.tks"
}

# The last column is all lanes with collections, as wall/cpu.
kshark_frame() {
    "$kshark" big.dat | awk '$1 ~ /^[0-9]+$/ && $NF + 0 > worst { worst = $NF + 0 } END { print worst }'
}

work_frame() {
    kernel_profile
    compare "Worst frame / libkshark's look-ups" 80 kshark_frame "'$measure' frame big.tks"
}

work_billion() {
    profile 100M
    profile 1000M
    compare "Worst frame at 1,000 M / at 100 M" 0.5 "'$measure' frame 100M.tks" "'$measure' frame 1000M.tks"
}

# window FIGURE WORK FILE
window() {
    xvfb-run -a -s '-screen 0 1400x880x24 -noreset' "$build/tests/bench/bench-frames" -p "/$2" "$3" |
        sed -n "s/^# $1 //p"
}

work_window() {
    profile 1K
    profile 100M
    compare "Window's p99 frame at 100 M / at 1,000" 0.667 "window p99 zoom 1K.tks" \
        "window p99 zoom 100M.tks"
}

work_scrolling() {
    profile 1K
    profile 100M
    input lanes.csv lanes 1000000
    compare "Scrolling 100 M table rows / 1,000" "" "window p99 rows 1K.tks" "window p99 rows 100M.tks"
    compare "Scrolling 50,000 tracks / 33" "" "window p99 tracks 1K.tks" "window p99 tracks lanes.csv"
}

work_memory() {
    local empty size peak

    profile 1K
    empty=$(window peak empty 1K.tks)
    for size in 100M 1000M; do
        profile $size
        peak=$(window peak tour $size.tks)
        echo "Viewing $size records, with half as many intervals:" \
            "$((peak - empty)) MiB beyond the empty window's $empty (target 256)"
    done
}

# Over a twentieth of the records, so the time is scaled up.
lag_query() {
    echo $((20 * $(timed sqlite3 5M.db "
        SELECT count(*), max(length) FROM (
            SELECT event, lag(event) OVER w AS previous, cycles - lag(cycles) OVER w AS length
            FROM records WHERE event IN ('step_start', 'step_end')
            WINDOW w AS (PARTITION BY lane ORDER BY cycles))
        WHERE event = 'step_end' AND previous = 'step_start'")))
}

work_pair() {
    profile 100M
    input 5M.csv csv 5000000
    [[ -s 5M.db ]] || sqlite3 5M.db 'CREATE TABLE records (cycles INTEGER, event TEXT, lane TEXT)' \
        '.import --csv --skip 1 5M.csv records'
    compare "A pair over 100 M records / LAG() query" 30 lag_query "'$measure' pair 100M.tks"
}

work_explain() {
    profile 100M
    compare "Explain the worst / pairing" 1 "'$measure' pair 100M.tks" "'$measure' explain 100M.tks"
}

work_classes() {
    input busy.txt busy 3000000 txt 200
    [[ busy.tks -nt $cli ]] || "$cli" import busy.txt -o busy.tks --force >/dev/null 2>&1
    compare "Class the 100,000 slowest wake-ups / pairing" 0.2 "'$measure' wake-ups busy.tks" \
        "/usr/bin/time -o peak -f %M '$measure' classes busy.tks"
    echo "    peak $(peak_mib) MiB"
}

work_selection() {
    profile 100M
    compare "A selection of 50 M intervals / quickselect" 40 "'$measure' quickselect 100M.tks" \
        "/usr/bin/time -o peak -f %M '$measure' selection 100M.tks"
    echo "    peak $(peak_mib) MiB"
}

sqlite_import() { rm -f out.db && timed sqlite3 out.db ".import --csv $1 records" && rm out.db; }

work_csv() {
    input 20M.csv csv 20000000
    compare "Import a 20 M-row CSV / sqlite3 .import" 12 "sqlite_import 20M.csv" "import 20M.csv"
    import_facts
    input 60-events.csv csv 20000000 60
    compare "The same with 60 events" 15 "sqlite_import 60-events.csv" "import 60-events.csv"
}

work_json() {
    input 5M.json json 5000000
    compare "Import Chrome JSON / bare yajl parse" 0.7 "'$measure' yajl 5M.json" "import 5M.json"
    import_facts
}

work_scaling() {
    input 5M.csv csv 5000000
    input 50M.csv csv 50000000
    compare "Import 50 M rows / 12 times 5 M" 1 "echo \$((12 * \$(import 5M.csv)))" "import 50M.csv"
    import_facts
}

# Prints the milliseconds to import, measure and draw, and leaves the largest peak in `peak`.
use_shape() {
    timed sh -ec "rm -f out.tks; '$cli' import $1 -o out.tks
        '$cli' latency out.tks --start step_start --end step_end --match nested
        '$cli' plot out.tks --start step_start --end step_end --match nested --kind timeline -o out.png"
}

# n log n allows 4.4 times the time for 4 times the records.
work_shapes() {
    local shape

    for shape in shuffled lanes events instant spanning nested bursts unended; do
        input small.csv "$shape" 4000000
        input large.csv "$shape" 16000000
        compare "Shape '$shape', 16 M / 4.4 times 4 M" 1 "echo \$((44 * \$(use_shape small.csv) / 10))" \
            "use_shape large.csv"
        echo "    peak $(peak_mib) MiB"
        rm small.csv large.csv
    done
}

# board SIDE: 10 M records, of which one in fifty is an end of a message. Side 1 is 40 ppm fast.
board() {
    [[ -s board$1.csv ]] || awk -v side="$1" 'BEGIN {
        split(side ? "asked answer" : "ask answered", ends)
        print "time_ns,event,lane,seq"
        for (i = 0; i < 100000; i++) {
            time = i * 1e6 + (side ? 2e5 + rand() * 2e4 : 0)
            for (j = 0; j < 100; j++) {
                is_end = j == 0 || j == 99
                printf "%.0f,%s,main,%s\n", time * (1 + side * 4e-5) + side * 3e9,
                    is_end ? ends[1 + (j > 0)] : "step" j % 8, is_end ? i : ""
                time += (side ? 1000 : 5400) + rand() * 100
            }
        } }' >"board$1.csv"
}

# The same as `timed`, in CPU time.
cpu_timed() {
    /usr/bin/time -o usage -f '%U %S %M' "$@" >output 2>&1 || { cat output >&2 && return 1; }
    awk '{ print $3 >"peak"; printf "%.0f\n", ($1 + $2) * 1000 }' usage
}

cpu_import() { cpu_timed "$cli" import "$1" -o out.tks --force; }

# Ours includes the two imports.
work_merge() {
    board 0
    board 1
    printf '%s\n' '[source a]' 'file = board0.csv' '[source b]' 'file = board1.csv' \
        '[sync there]' 'from = ask' 'to = asked' 'key = seq' \
        '[sync back]' 'from = answer' 'to = answered' 'key = seq' >boards.ini
    compare "Import and merge / the imports alone (CPU)" 0.5 \
        "echo \$((\$(cpu_import board0.csv) + \$(cpu_import board1.csv)))" "cpu_import boards.ini"
    echo "    peak $(peak_mib) MiB (target 128)"
}

work_watch() {
    local watch=$build/tests/bench/bench-watch small large
    local -x XDG_DATA_HOME=$PWD/data

    input 20M.csv csv 20000000
    compare "Watch and measure 20 M rows / import them" 0.5 "import 20M.csv" \
        "'$watch' catch-up 20M.csv 20000000"
    { read -r small && read -r large; } <<<"$(/usr/bin/time -o peak -f %M "$watch" update 1000000 100000000)"
    compare "An update at 100 M records / at 1 M" 0.5 "echo $small" "echo $large"
    echo "    peak $(peak_mib) MiB (target 256); a row is measured $("$watch" delay) ms after it is written"
}

work_recorder() {
    "$build/tests/recorder/recorder-bench"
}

printf '%-44s %10s %10s %8s %7s\n' "Work / peer" "Peer (ms)" "Ours (ms)" Ratio Target
for work in "${works[@]}"; do
    "work_$work"
done
