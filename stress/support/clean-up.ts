import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const steps = [];
let ending = null;

/** Undoes all that the scenario set up, and exits. A scenario that throws or is interrupted ends here too. */
export function end() {
  ending ??= (async () => {
    for (const step of steps.toReversed()) await Promise.try(step).catch(console.error);
    process.exit();
  })();
  return ending;
}

for (const event of ['SIGINT', 'SIGTERM', 'uncaughtException']) {
  process.on(event, (cause) => {
    if (!ending) console.error(cause);
    process.exitCode = 1;
    void end();
  });
}

/** `step` runs before those that were asked for earlier. */
export function atEnd(step) {
  steps.push(step);
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-stress-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
