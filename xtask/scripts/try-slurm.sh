#!/bin/bash
# Starts a private one-node Slurm on 127.0.0.1, runs a sweep on it in three shards, and compares the summary with
# that of a local run. Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
#
# Usage: xtask/scripts/try-slurm.sh [EXPERIMENT]
# XTASK may name a binary that is already built, and PORT the first of two free ports.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
experiment=${1:-$here/small.toml}
port=${PORT:-16817}
# Slurm's daemons bind to the address of the host's name.
if ! getent ahostsv4 "$(hostname)" | head -n 1 | grep -q '^127\.0\.0\.1 '; then
    echo "$(hostname) must resolve to 127.0.0.1, or Slurm would listen elsewhere" >&2
    exit 2
fi
if [ -z "${XTASK:-}" ]; then
    cargo build --release --package xtask --manifest-path "$here/../Cargo.toml"
    XTASK=${CARGO_TARGET_DIR:-$here/../../target}/release/xtask
fi

work=$(mktemp -d)
daemons=()
stop() {
    local status=$?
    if [ "$status" -ne 0 ]; then
        scancel --me 2>/dev/null || true
        tail -n 15 "$work"/*.log "$work"/slurm/*.log >&2 || true
    fi
    for daemon in "${daemons[@]}"; do
        kill "$daemon" 2>/dev/null || true
        wait "$daemon" || true
    done
    rm -rf "$work"
}
export SLURM_CONF=$work/slurm.conf
trap stop EXIT

start() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

await() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.5
    done
    echo "gave up waiting for: $*" >&2
    return 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

chmod 755 "$work"
mkdir "$work/state" "$work/spool"
cat >"$SLURM_CONF" <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
CONF

mungekey --create --keyfile="$work/munge.key"
start munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
await test -S "$work/munge.socket"
start slurmctld -D
start slurmd -D -N node
await node_is_idle

"$XTASK" sweep "$experiment" --out "$work/slurm" --slurm 3
await queue_is_empty
"$XTASK" sweep "$experiment" --out "$work/local" >/dev/null
without_times() { sed 's/,[^,]*$//' "$work/$1/summary.csv"; }
test -s "$work/slurm/summary.csv"
diff <(without_times slurm) <(without_times local)
echo "three Slurm shards and a local run give the same summary of $(wc -l <"$work/slurm/trials.jsonl") trials"
