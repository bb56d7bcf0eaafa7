// The full suite's global set-up. As a command, `--debian` installs only Debian's packages.
import { execFile } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import installDebian from './programs/debian.ts';

const PROGRAMS = globSync(join(import.meta.dirname, 'programs/*.ts'));
const INSTALL = 'await (await import(process.argv[1])).default()';

/** An install blocks its process and mostly waits for downloads, so each gets a process of its own. */
async function install(files) {
  await Promise.all(
    files.map((file) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '--eval', INSTALL, file], {
        maxBuffer: Infinity,
      }),
    ),
  );
}

/** Installs each program before the tests, which then talk only to servers that they start. */
export default function installAll() {
  return install(PROGRAMS);
}

if (import.meta.main) await (process.argv.includes('--debian') ? installDebian() : installAll());
