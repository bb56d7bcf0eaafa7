import { open, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { randomHex } from '../base/ids.ts';

/** The file appears whole, readable by its owner alone, and is on disk when this returns. */
export async function savePrivately(
  path: string,
  line: string,
  publish: (from: string, to: string) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${randomHex(8)}`;
  try {
    await writeFile(draft, `${line}\n`, { mode: 0o600, flush: true });
    await publish(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
