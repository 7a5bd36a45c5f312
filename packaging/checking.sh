# shellcheck shell=bash
# What the checks under Wine and under Wayland share. Sourcing it goes to the root of the checkout.

limber=${LIMBER:-limber}
[[ $limber != */* ]] || limber=$(realpath -m "$limber")
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
. packaging/common.sh

started=()
work=$(mktemp -d)

needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || fail "$program was not found. Install it, or put it in PATH."
    done
}

passed() {
    echo "ok: $*"
}

# Starts a program in the background, for `stop` to end.
start() {
    "$@" &
    started+=($!)
}

# Ends the program that was started last.
stop() {
    kill "${started[-1]}" 2>/dev/null || true
    wait "${started[-1]}" 2>/dev/null || true
    unset 'started[-1]'
}

stop_all() {
    while ((${#started[@]})); do stop; done
}

finish() {
    stop_all
    rm -rf "$work"
}
trap finish EXIT

# Usage: await WHAT COMMAND...
# Repeats a command until it succeeds, for at most two minutes.
await() {
    local what=$1 deadline=$((SECONDS + 120))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for $what."
        sleep 0.5
    done
}

# Starts an X server without a screen, and sets DISPLAY to it. XVFB_DISPLAY can choose the number, as in `:21`.
start_xvfb() {
    start Xvfb ${XVFB_DISPLAY:+"$XVFB_DISPLAY"} -screen 0 1600x1000x24 -noreset -displayfd 3 3>"$work/display"
    await "Xvfb to start" test -s "$work/display"
    DISPLAY=:$(<"$work/display")
    export DISPLAY
}

# Whether a screenshot shows the editor drawn. Its shaded character has thousands of colours, and a blank window few.
is_drawn() {
    (($(identify -format %k "$1") > 2000))
}
