import { fromDebian } from '../program-cache.ts';

export default function systemdAnalyze() {
  return fromDebian('systemd', 'systemd-analyze');
}
