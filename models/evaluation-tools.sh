#!/usr/bin/env bash
# Puts what `jeas-train evaluate` needs into one folder: LanguageTool (inside LTeX+), WordNet and KenLM.
# Needs Debian's apt, micromamba and pip.
set -euo pipefail
tools=$(realpath -m "${1:?name a folder for the tools}")

[ -d "$tools/libexec/ltex-ls" ] || micromamba create -q -y --always-copy -p "$tools" -c conda-forge ltex-ls nltk_data
chmod -R go-w "$tools/lib/nltk_data"  # NLTK refuses data that is linked, or that others may write.
if [ ! -x "$tools/bin/lmplz" ]; then
    apt-get update -qq
    apt-get install -qq -y cmake g++ make zlib1g-dev libboost-{program-options,system,thread,test}-dev >/dev/null
    build=$(mktemp -d)
    pip download -q --no-deps --no-binary kenlm -d "$build" kenlm==0.3.0
    tar -xf "$build"/kenlm-*.tar.gz -C "$build" --strip-components 1
    cmake -S "$build" -B "$build/out" -DCMAKE_BUILD_TYPE=MinSizeRel >/dev/null
    cmake --build "$build/out" --target lmplz query >/dev/null
    cp "$build"/out/bin/{lmplz,query} "$tools/bin"
    rm -r "$build"
fi
