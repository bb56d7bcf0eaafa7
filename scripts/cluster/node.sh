#!/bin/bash
# The first process of the cluster's namespaces: a control plane and one node. It ends when any of them does.
set -eu
state=$1
here=$(cd "${0%/*}" && pwd)
address=10.200.0.1
[ $$ = 1 ] || { echo 'Start the cluster with scripts/cluster/main.ts.' >&2 && exit 2; }

keep_to_own_files() {
  for folder in /var/lib /var/log /opt; do
    mkdir -p "$state$folder"
    mount --bind "$state$folder" $folder
  done
  for folder in /run /etc/cni /dev/shm; do [ ! -d $folder ] || mount -t tmpfs tmpfs $folder; done
  mkdir /run/cluster
  cd /run/cluster
}

keep_to_own_cgroups() {
  local hierarchies
  hierarchies=$(findmnt --raw --noheadings --types cgroup,cgroup2 --output TARGET,FSTYPE,FS-OPTIONS)
  umount --recursive --lazy /sys
  mount -t sysfs -o ro sysfs /sys
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while read -r target type options; do
    mkdir -p "$target"
    mount -t "$type" -o "$options" "$type" "$target"
  done <<<"$hierarchies"
}

keep_to_own_settings() {
  mount --bind /proc/sys /proc/sys
  # These belong to the network namespace.
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
  # The kubelet sets these for the whole machine unless they already read so.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1; do
    file=$(mktemp -p .)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
}

# No interface leads out of these namespaces.
make_network() {
  hostname node
  ip link set lo up
  ip link add node type bridge
  ip address add $address/32 dev node
  ip link set node up
  ip route add default dev node
  echo 1 >/proc/sys/net/ipv4/ip_forward
}

# One key serves every part of the control plane. Pods get service-account tokens, to which RBAC applies.
make_credentials() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 30 -keyout key.pem -out cert.pem \
    -subj /O=system:masters/CN=cluster -addext "subjectAltName=IP:$address,IP:10.96.0.1" 2>/dev/null
  openssl pkey -in key.pem -pubout -out public.pem
  openssl rand -hex 24 | tr -d '\n' >token
  echo "$(<token),admin,admin,system:masters" >tokens.csv
  cat >kubeconfig <<END
apiVersion: v1
kind: Config
current-context: test
contexts: [{ name: test, context: { cluster: test, user: admin } }]
clusters: [{ name: test, cluster: { server: "https://$address:6443", certificate-authority: $PWD/cert.pem } }]
users: [{ name: admin, user: { token: "$(<token)" } }]
END
}

start() {
  local name=$1
  "$@" >"/var/log/${name##*/}.log" 2>&1 &
  programs[$!]=${name##*/}
}

keep_to_own_files
keep_to_own_cgroups
keep_to_own_settings
mount --make-rshared /
make_network
make_credentials
cp -R "$here/config/." .
mkdir -p /opt/cni/bin
cp /usr/lib/cni/{loopback,ptp,host-local} cni/enforcer /opt/cni/bin

programs=()
start etcd --data-dir etcd --logger zap
start containerd --config containerd.toml
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address $address \
  --service-cluster-ip-range 10.96.0.0/16 --authorization-mode RBAC --token-auth-file tokens.csv \
  --tls-cert-file cert.pem --tls-private-key-file key.pem \
  --kubelet-client-certificate cert.pem --kubelet-client-key key.pem --kubelet-preferred-address-types InternalIP \
  --service-account-issuer https://kubernetes.default.svc \
  --service-account-key-file public.pem --service-account-signing-key-file key.pem
until curl --silent --fail --cacert cert.pem https://$address:6443/readyz >/dev/null; do
  kill -0 $!
  sleep 0.3
done

alone=(--kubeconfig kubeconfig --leader-elect=false --secure-port 0)
start kube-scheduler "${alone[@]}"
start kube-controller-manager "${alone[@]}" --root-ca-file cert.pem --service-account-private-key-file key.pem \
  --flex-volume-plugin-dir /var/lib/kubelet/volume-plugins
start kube-proxy --config kube-proxy.yaml
start node "$here/enforcer.ts"
start kubelet --config kubelet.yaml --kubeconfig kubeconfig --node-ip $address
touch "$state/started"

wait -n -p ended || true
echo "${programs[ended]} ended:" >&2
tail -n 20 "/var/log/${programs[ended]}.log" >&2
exit 1
