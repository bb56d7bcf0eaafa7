import { addAbortListener } from 'node:events';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { messageOf } from '../../base/errors.ts';
import { isVolumeOfResult } from '../../platform/sessions/preparation/setup/results.ts';
import { readHead } from '../../sandbox/capture.ts';
import type { SandboxDriver } from '../../sandbox/driver.ts';

const BUFFER = { highWaterMark: 2 ** 20 };
const MAX_STDERR_BYTES = 1000;

/** tar can pack a path that is longer than Linux allows, but not unpack it, which would spoil the whole backup. */
const TOO_LONG = `${'?'.repeat(4000)}*`;

/**
 * Writes /volume to standard output. A sandbox has no privilege, so a file that an agent made unreadable is read
 * by adding the missing permission, which is removed however the script ends. tar exits with 1 when a file
 * changes as it is read.
 */
export const PACK = `
take_back() {
  xargs -0r chmod -f u-r </tmp/lent-r
  tac -s '' /tmp/lent-x | xargs -0r chmod -f u-x
}
lend() {
  find "$@" -ignore_readdir_race \\
    -path '${TOO_LONG}' -prune -fprintf /dev/stderr '%.80p...: left out, as its path is too long\\n' -o \\
    '(' -type d,f ! -perm -u=r -print0 -exec chmod u+r {} ';' , \\
      -type d ! -perm -u=x -exec sh -c 'printf "%s\\0" "$0" >>/tmp/lent-x; chmod u+x "$0"' {} ';' ')' >>/tmp/lent-r
}
touch /tmp/lent-r /tmp/lent-x
trap take_back EXIT
trap 'exit 2' TERM
lend /volume -maxdepth 0 && cd /volume || exit
lend .
[ -s /tmp/lent-r -o -s /tmp/lent-x ] && echo 'what its owner cannot read is saved as readable' >&2
tar --create --format=posix --sparse --numeric-owner --anchored --exclude='${TOO_LONG}' \\
  --ignore-failed-read --warning=no-file-ignored . || [ $? = 1 ]`;

export const UNPACK = 'tar --extract --same-permissions --warning=no-timestamp -C /volume && cat >/dev/null';

/** Marks a folder that a setup put in place of the image's. Without it, the image's files would come back. */
const KEEP_OPAQUE_FOLDERS = { TAR_OPTIONS: '--xattrs --xattrs-include=user.overlay.opaque' };

export interface VolumeJob {
  input: Writable;
  output: Readable;
  /** Never rejects, and a failure does not make either stream fail. `problem` may be only a warning. */
  outcome: Promise<{ isOk: boolean; problem: string }>;
  stop(): Promise<unknown>;
}

/** Runs a script in a sandbox that has only this volume, at /volume. The streams work before the sandbox starts. */
export function startVolumeJob(sandboxes: SandboxDriver, id: string, script: string): VolumeJob {
  const [input, output] = [new PassThrough(BUFFER), new PassThrough(BUFFER)];
  const stopping = new AbortController();

  async function run(): VolumeJob['outcome'] {
    const sandbox = await sandboxes.spawn({
      command: ['/bin/sh', '-c', script],
      cwd: '/',
      env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', ...(isVolumeOfResult(id) && KEEP_OPAQUE_FOLDERS) },
      volumes: { '/volume': id },
      limits: { memoryBytes: 2 ** 30, processes: 64 },
    });
    input.pipe(sandbox.stdin).on('error', () => {});
    sandbox.stdout.pipe(output, { end: false });
    addAbortListener(stopping.signal, () => {
      sandbox.stop();
      sandbox.stdout.unpipe().resume();
    });
    const [exitCode, { text }] = await Promise.all([
      sandbox.exited,
      readHead(sandbox.stderr, MAX_STDERR_BYTES),
      finished(sandbox.stdout, { writable: false }),
    ]);
    return { isOk: exitCode === 0 && !stopping.signal.aborted, problem: text.trim() };
  }

  const outcome = run()
    .catch((error) => ({ isOk: false, problem: messageOf(error) }))
    .finally(() => {
      input.unpipe().resume();
      output.end();
    });
  return {
    input,
    output,
    outcome,
    stop() {
      stopping.abort();
      return outcome;
    },
  };
}
