#!/usr/bin/env bash
# Usage: slurm.sh QUEENS SBATCH_SCRIPT N, as root in private namespaces and an empty directory.
# Starts a one-node Slurm, counts N in four shards with one of them killed, and prints the total.
set -euo pipefail
PATH=$(dirname "$1"):$PATH
script=$2
n=$3
exec 3>&1 1>&2

chmod 755 .
hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # name resolution skips 127.0.0.1 when it is the only address
mkdir state spool
export SLURM_CONF=$PWD/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=queens
SlurmctldHost=localhost(127.0.0.1)
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$PWD/munge.sock
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
CONF
mungekey --create --keyfile "$PWD/munge.key"
munged --socket "$PWD/munge.sock" --key-file "$PWD/munge.key" --pid-file "$PWD/munge.pid" \
  --seed-file "$PWD/munge.seed" --log-file "$PWD/munge.log"
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N localhost >slurmd.log 2>&1 &
until [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; do sleep 0.2; done

sbatch --wait --array=1-4 --cpus-per-task=1 "$script" "$n" 4 &
sbatch_pid=$!
# Task 2 is killed as soon as its journal has a piece.
until [[ $(grep -c '' "queens-$n/2-of-4.journal" 2>/dev/null) -ge 2 ]]; do sleep 0.01; done
pkill -KILL --full "queens count $n --shard 2/4"
wait "$sbatch_pid" || true

if queens merge "queens-$n"/*.journal 2>merge.log; then
  echo "merge printed a total although shard 2 is incomplete"
  exit 1
fi
grep 'run shard 2 of 4 again' merge.log
sbatch --wait --array=2 --cpus-per-task=1 "$script" "$n" 4
grep 'pieces done' slurm-*_2.out
queens merge "queens-$n"/*.journal >&3
