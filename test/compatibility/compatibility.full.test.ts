import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const OLDER = '# An older version\n\nerror codes\n  gives not_found: HTTP 404\n';
const SCRIPT = join(CHECKOUT, 'scripts/compatibility/update.ts');

function snapshotOf(text) {
  const path = join(scratchFolder({ 'snapshot.txt': text }), 'snapshot.txt');
  return {
    update: () => promisify(execFile)(process.execPath, [SCRIPT, path]),
    read: () => readFileSync(path, 'utf8'),
  };
}

test("the snapshot's command records additions", async () => {
  const snapshot = snapshotOf(OLDER);
  await snapshot.update();
  expect(snapshot.read()).toContain('\n  gives name_taken: HTTP 409\n');
});

test("the snapshot's command refuses to record a break", async () => {
  const text = `${OLDER}\nGET /v1/retired\n  takes key: operator\n`;
  const snapshot = snapshotOf(text);
  await expect(snapshot.update()).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('GET /v1/retired is gone'),
  });
  expect(snapshot.read()).toBe(text);
});
