# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this read its variables.
# What the packages and their checks share. Source it from the root of the checkout.

cargo_home=${CARGO_HOME:-$HOME/.cargo}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
windows_triple=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Writes standard input to a file, making its folder.
put() {
    install -D -m 644 /dev/stdin "$1"
}

# Runs Cargo with TARGET as its target folder. Panic messages and C's assertions name source files, and must not tell
# where those lay.
cargo_without_paths() {
    local target=$1
    shift
    local renames=("$cargo_home=cargo" "$target=target" "$(rustc --print sysroot)/lib/rustlib/src=rust")
    local flags=("${renames[@]/#/--remap-path-prefix=}")
    local c_flags
    c_flags=$(printf -- '-ffile-prefix-map=%q ' "${renames[@]}")
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\037' && echo "${flags[*]}") CARGO_TARGET_DIR=$target \
        CC_SHELL_ESCAPED_FLAGS=1 CFLAGS="${CFLAGS:-} $c_flags" CXXFLAGS="${CXXFLAGS:-} $c_flags" cargo "$@"
}

# Copies the files that standard input lists into a folder, each with its path.
put_each() {
    local file
    while read -r file; do put "$1/$file" <"$file"; done
}

put_manual() {
    find README.md docs -type f | put_each "$1"
}

# The program contains its crates and their fonts, whose licences ask that their notices go with it.
# Prints those, given Cargo's flags for the packages and the target.
third_party_notices() {
    local -A first
    local name release licence file sum
    cargo tree --locked "$@" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        sed 's/ (\*)$//' | grep -v -e '^limber' -e '^$' | LC_ALL=C sort -u | while read -r name release licence; do
        printf '\n======== %s %s: %s\n' "$name" "$release" "$licence"
        while read -r file; do
            sum=$(sha256sum <"$file")
            if [ -n "${first[$sum]:-}" ]; then
                printf '\n%s is the same as %s.\n' "${file##*/}" "${first[$sum]}"
            else
                first[$sum]="${file##*/} of $name"
                printf '\n-------- %s\n%s\n' "${file##*/}" "$(<"$file")"
            fi
        done < <(find "$cargo_home"/registry/src/*/"$name-${release#v}" -maxdepth 3 -type f \
            \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -path '*/fonts/*.txt' \) | LC_ALL=C sort)
    done
}
