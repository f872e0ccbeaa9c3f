#!/bin/sh
# Prints a libFuzzer dictionary of the words that these C and .proto files know. The JSON and YAML libraries give
# the fuzzer no coverage to follow, so without one it would seldom spell a key.
set -eu

words() {
    for file; do
        case $file in
        *.proto) sed -nE 's/^ +[a-zA-Z0-9_. ]+ ([a-z_0-9]+) = [0-9]+.*/\1/p' "$file" | sed -E 's/_(.)/\u\1/g' ;;
        *) grep -oE '"[A-Za-z</][-A-Za-z0-9_/>]{0,40}"' "$file" | tr -d '"' ;;
        esac
    done
}

words "$@" | sort -u | sed 's/.*/"&"\n"\\"&\\":"\n"\\"&\\":1,"\n"\\"&\\":{},"\n"\\"&\\":[1,2,3],"/'
for value in null true -1 0.5 1e308 2147483648 4294967296 9223372036854775807 '{}' '[]' '\\u0000' '\\ud800'; do
    printf '"%s"\n' "$value"
done
