#!/bin/sh
# Corrects English and Arabic, then exports the English preset, serves it and asks it over gRPC.
set -eu
folder=$(mktemp -d)
trap 'kill ${server:-} 2>/dev/null; wait; rm -r "$folder"' EXIT

echo "== Correcting"
keras-gec correct "$(dirname "$0")/letter.txt" --format diff

echo "== Exporting and serving"
keras-gec export en "$folder/gec"
mkfifo "$folder/log"
keras-gec serve "$folder/gec" --port 0 2>"$folder/log" &
server=$!
exec 3<"$folder/log"
# The server names its address once it is ready.
address=$(sed -n '/^serving gec on /{s///p;q;}; w /dev/stderr' <&3)

echo "== Asking $address over gRPC"
echo "He go to work on a old bicycle." | keras-gec correct --server "$address" --format diff
