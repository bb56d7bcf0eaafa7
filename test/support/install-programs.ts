import { execFile } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const INSTALL = 'await (await import(process.argv[1])).default()';

/**
 * Installs each program of `programs/` before the tests, which then talk only to servers that they start. An install
 * blocks its process and mostly waits for downloads, so each gets a process of its own.
 */
export default async function install() {
  await Promise.all(
    globSync(join(import.meta.dirname, 'programs/*.ts')).map((file) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '--eval', INSTALL, file], {
        maxBuffer: Infinity,
      }),
    ),
  );
}
