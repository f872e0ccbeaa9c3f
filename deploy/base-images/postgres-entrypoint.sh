#!/usr/bin/env bash
# Creates the cluster on the first start, from POSTGRES_USER, POSTGRES_DB and POSTGRES_PASSWORD_FILE.
set -euo pipefail

as_postgres=(setpriv --reuid postgres --regid postgres --init-groups)
install -d -o postgres -g postgres -m 700 "$PGDATA"
if [ ! -s "$PGDATA/PG_VERSION" ]; then
    password=$(mktemp)
    install -o postgres -m 600 "$POSTGRES_PASSWORD_FILE" "$password"
    "${as_postgres[@]}" initdb --username "$POSTGRES_USER" --pwfile "$password" --auth-local trust \
        --auth-host scram-sha-256
    rm "$password"
    echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
    echo "listen_addresses = '*'" >>"$PGDATA/postgresql.conf"
    echo "CREATE DATABASE \"$POSTGRES_DB\"" | "${as_postgres[@]}" postgres --single postgres
fi
exec "${as_postgres[@]}" "$@"
