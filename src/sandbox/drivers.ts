import { BubblewrapDriver } from './bubblewrap/driver.ts';
import type { SandboxDriver } from './driver.ts';
import { type DriverOptions, KubernetesDriver } from './kubernetes/driver.ts';
import type { SandboxSettings } from './settings.ts';

type Options = Omit<DriverOptions, 'settings'> & { settings: SandboxSettings };

export function createDriver({ settings, ...rest }: Options): SandboxDriver {
  return settings.driver === 'kubernetes'
    ? new KubernetesDriver({ ...rest, settings: settings.kubernetes })
    : new BubblewrapDriver(rest.dataDir, rest.instanceId, rest.limits, {
        etc: settings.etc,
        seccomp: { isOn: settings.seccomp, allowed: settings.seccomp_allow },
      });
}
