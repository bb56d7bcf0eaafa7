import { join } from 'node:path';
import { APT_LOCK, installedOnce } from '../program-cache.ts';

/** Unpacked from Debian's package, since installing that would start a Prometheus. */
export default function promtool() {
  const script = `{ apt-get download -qq prometheus || { apt-get update -qq && apt-get download -qq prometheus; }; } &&
    dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x ./usr/bin/promtool && rm prometheus_*.deb`;
  return join(installedOnce('promtool', ['flock', APT_LOCK, 'sh', '-c', script]), 'usr/bin/promtool');
}
