#!/usr/bin/env bash
# Runs the installed Maven if it is 3.8.7 or newer, and otherwise one from the Apache archive.
set -euo pipefail

oldest=3.8.7
version=3.9.16
archive=${KEYDESK_MAVEN_ARCHIVE:-https://archive.apache.org/dist/maven/maven-3}
home=${XDG_CACHE_HOME:-$HOME/.cache}/keydesk/apache-maven-$version

installed=$(mvn --batch-mode --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9][0-9.]*\).*/\1/p') || true
if [[ -n $installed && $(printf '%s\n' "$oldest" "$installed" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1) == "$oldest" ]]; then
  exec mvn "$@"
fi

if [[ ! -x $home/bin/mvn ]]; then
  url=$archive/$version/binaries/apache-maven-$version-bin.tar.gz
  echo "Maven $oldest or newer is not installed: downloading $url" >&2
  mkdir -p "$(dirname "$home")"
  scratch=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  curl -fsSL -o "$scratch/maven.tar.gz" "$url"
  expected=$(curl -fsSL "$url.sha512" | cut -c1-128)
  actual=$({ sha512sum "$scratch/maven.tar.gz" 2>/dev/null || shasum -a 512 "$scratch/maven.tar.gz"; } | cut -c1-128)
  if [[ $actual != "$expected" ]]; then
    echo "The download does not match its published SHA-512, so it was not used." >&2
    exit 1
  fi
  tar -xzf "$scratch/maven.tar.gz" -C "$scratch"
  mv "$scratch/apache-maven-$version" "$home"
  rm -rf "$scratch"
fi
exec "$home/bin/mvn" "$@"
