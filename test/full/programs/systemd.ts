import { fromDebian } from '../../support/programs.ts';

export default function systemdAnalyze() {
  return fromDebian('systemd', 'systemd-analyze');
}
