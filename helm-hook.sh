#!/bin/sh
# Helm runs this after "plugin install" and "plugin update", to put bin/kubectl-eksfix in place.
set -eu

event=$1
cd "$HELM_PLUGIN_DIR"
version=$(sed -n 's/^version: *//p' plugin.yaml | tr -d '\r')
releases=${EKSFIX_RELEASE_URL:-https://github.com/eksfix/eksfix/releases/download}/v$version
# Helm runs "git clean" before the update hook, which empties bin/.
spare=.git/kubectl-eksfix
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

say() { echo "eksfix: $*"; }

# Helm keeps a plugin whose hook failed, which would leave a command that cannot run.
fail() {
	say "$*" >&2
	if [ "$event" = install ] && [ "$(dirname "$HELM_PLUGIN_DIR")" = "${HELM_PLUGINS:-}" ]; then
		cd /
		# A directory install is a link, and only the link goes.
		rm -rf "$HELM_PLUGIN_DIR"
	elif [ -f "$spare" ]; then
		mkdir -p bin
		ln -f "$spare" bin/kubectl-eksfix 2>/dev/null || cp "$spare" bin/kubectl-eksfix
		say "kept the binary from before the update" >&2
	fi
	exit 1
}

place() {
	mkdir -p bin
	cp "$1" bin/.kubectl-eksfix.new
	chmod 755 bin/.kubectl-eksfix.new
	mv -f bin/.kubectl-eksfix.new bin/kubectl-eksfix
	if [ -d .git ] && [ ! -L "$HELM_PLUGIN_DIR" ]; then
		ln -f bin/kubectl-eksfix "$spare" 2>/dev/null || cp bin/kubectl-eksfix "$spare"
	fi
}

is_this_version() { "$1" version 2>/dev/null | grep -qF "eksfix v$version "; }

fetch() {
	if command -v curl >/dev/null; then
		curl -fsL --connect-timeout 10 --max-time 600 -o "$scratch/$1" "$releases/$1"
	else
		wget -q -T 10 -t 1 -O "$scratch/$1" "$releases/$1" 2>/dev/null
	fi
}

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d ' ' -f 1
}

if [ -f kubectl-eksfix ]; then
	place kubectl-eksfix
	is_this_version bin/kubectl-eksfix || fail "the bundled binary does not run here. Install the archive for $(uname -sm)."
	say "using the bundled binary, v$version"
	exit 0
fi
if [ "$event" = install ] && is_this_version bin/kubectl-eksfix; then
	say "using the binary already built in bin/, v$version"
	exit 0
fi

os=$(uname -s | tr '[:upper:]' '[:lower:]')
arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
archive=eksfix_v${version}_${os}_$arch.tar.gz
if fetch checksums.txt && grep -q "  $archive\$" "$scratch/checksums.txt"; then
	fetch "$archive" || fail "the download of $releases/$archive broke off. Try again."
	grep -qx "$(sha256 "$scratch/$archive")  $archive" "$scratch/checksums.txt" ||
		fail "$archive does not match its checksum, so it was not installed. Try again, or install from a checkout."
	tar -xzf "$scratch/$archive" -C "$scratch" kubectl-eksfix || fail "$archive holds no binary."
	place "$scratch/kubectl-eksfix"
	say "downloaded v$version and verified its checksum"
	exit 0
fi

command -v go >/dev/null || fail "no release was found at $releases, and Go is not installed to build one. Install Go, or set EKSFIX_RELEASE_URL to a mirror."
say "no release was found at $releases; building with Go, which can take a few minutes"
CGO_ENABLED=0 go build -ldflags='-s -w' -o "$scratch/kubectl-eksfix" ./cmd/kubectl-eksfix || fail "the build failed; see above."
place "$scratch/kubectl-eksfix"
say "built v$version"
