#!/bin/sh
# Runs in a container at each `docker compose up`, and makes the secrets that do not exist yet. The database's
# password has a volume of its own, which only PostgreSQL and the containers that use it mount.
set -eu
umask 077

tickstone secrets init >/dev/null

cd /var/lib/tickstone-database
if [ ! -s password ]; then
    od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >password.new
    sync password.new
    mv password.new password
fi
echo "postgresql://tickstone:$(cat password)@postgres/tickstone" >url.new
mv url.new url
