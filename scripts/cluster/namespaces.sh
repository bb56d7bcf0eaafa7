#!/bin/bash
# Runs node.sh in namespaces and cgroups of its own until it ends or this is signalled. Then removes every trace.
set -eu
state=$1

if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
  groups=("/sys/fs/cgroup/tollgate-cluster-$$")
else
  groups=()
  while IFS=: read -r _ controllers path; do
    hierarchy=/sys/fs/cgroup/${controllers#name=}
    [ -n "$controllers" ] || hierarchy+=unified
    [ ! -d "$hierarchy" ] || groups+=("$hierarchy${path%/}/tollgate-cluster-$$")
  done </proc/self/cgroup
fi

clean_up() {
  set +e
  trap '' INT TERM HUP
  # The kernel ends every process of a pid namespace with its first.
  [ -z "${node:-}" ] || { kill -KILL "$node"; wait "$node"; } 2>/dev/null
  for _ in {1..300}; do
    find "${groups[@]}" -depth -type d -delete 2>/dev/null
    ls -d "${groups[@]}" 2>/dev/null | grep -q . || break
    sleep 0.1
  done
  rm -rf --one-file-system "$state"
}
trap clean_up EXIT
trap exit INT TERM HUP

echo $$ >"$state/keeper.pid"
for group in "${groups[@]}"; do
  mkdir "$group"
  echo "$group" >>"$state/cgroups"
  if [[ $group == */cpuset/* ]]; then
    for file in cpuset.cpus cpuset.mems; do cat "$group/../$file" >"$group/$file"; done
  fi
  # A group competes for processors as one process does, and this one holds eight programs and the pods.
  [ ! -e "$group/cpu.shares" ] || echo 8192 >"$group/cpu.shares"
done

(
  for group in "${groups[@]}"; do echo 0 >"$group/cgroup.procs"; done
  exec setpriv --pdeathsig KILL \
    unshare --net --mount --pid --cgroup --uts --ipc --kill-child --mount-proc "${0%/*}/node.sh" "$state"
) &
node=$!
echo $node >"$state/unshare.pid"
wait $node
