import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { TollgateError } from '../../base/errors.ts';

/** Programs that a sandbox takes from the host's /usr, with their Debian packages. */
const HELPERS = { '/usr/bin/socat': 'socat', '/usr/bin/setpriv': 'util-linux' };

/** The path of bubblewrap, once everything that it needs is known to be installed. */
export function findBubblewrap(): string {
  if (process.platform !== 'linux') {
    throw unavailable(`they need Linux, and this is ${process.platform}.`, 'Run the server on Linux.');
  }
  const bwrap = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, 'bwrap'))
    .find((path) => existsSync(path));
  const missing = Object.entries(HELPERS).flatMap(([path, name]) => (existsSync(path) ? [] : name));
  if (bwrap && missing.length === 0) return bwrap;
  if (!bwrap) missing.unshift('bubblewrap');
  throw unavailable(
    `the server lacks ${missing.join(' and ')}.`,
    `On Debian or Ubuntu, run: sudo apt-get install ${missing.join(' ')}`,
  );
}

/** Explains a trial sandbox that did not start, from what bubblewrap printed. */
export function isolationFailure(stderr: string): TollgateError {
  const said = stderr.trim().split('\n')[0] ?? '';
  const fix = said.includes('Unknown option')
    ? 'Install bubblewrap 0.8 or newer.'
    : 'Allow unprivileged user namespaces. On Ubuntu 24.04, load the AppArmor profile bwrap-userns-restrict; ' +
      'elsewhere, check the sysctl user.max_user_namespaces, and in a container its seccomp profile.';
  return unavailable(`bubblewrap could not isolate a process (${said}).`, fix);
}

export function unavailable(cause: string, fix: string): TollgateError {
  return new TollgateError('sandbox_unavailable', `Sandboxes cannot start: ${cause} ${fix}`);
}
