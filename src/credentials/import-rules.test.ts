import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cruise } from 'dependency-cruiser';
import { expect, onTestFinished, test } from 'vitest';
import config from '../../.dependency-cruiser.js';

const FILES = {
  'credentials/reveal.ts': '',
  'credentials/encryption.ts': '',
  'credentials/app-request.ts': '',
  'credentials/send-with-key.ts': '',
  'credentials/secret.ts': "import { reveal } from './reveal.ts';",
  'egress/swap.ts': "import { reveal } from '../credentials/reveal.ts';",
  'egress/forward.ts': "import { swap } from './swap.ts';",
  'engine/holds.ts': "import { Secret } from '../credentials/secret.ts';",
  'engine/aliases.ts': "import { reveal as show } from '../credentials/reveal.ts';",
  'engine/passes-on.ts': "export * from '../credentials/reveal.ts';",
  'engine/loads-late.ts': "await import('../credentials/reveal.ts');",
  'engine/is-handed-the-key.ts': "import type { MasterKey } from '../credentials/encryption.ts';",
  'engine/builds-headers.ts': "import { buildRequest } from '../credentials/app-request.ts';",
  'engine/sends.ts': "import { sendWithKey } from '../credentials/send-with-key.ts';",
  'platform/swaps.ts': "import { swap } from '../egress/swap.ts';",
};

test('the import rules refuse each way to read a credential, and let the listed files through', async () => {
  const baseDir = mkdtempSync(join(tmpdir(), 'tollgate-rules-'));
  onTestFinished(() => rmSync(baseDir, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(baseDir, 'src', name)), { recursive: true });
    writeFileSync(join(baseDir, 'src', name), text);
  }
  const { output } = await cruise(['src'], { ...config.options, baseDir, validate: true, ruleSet: config });
  expect(
    output.summary.violations.map(({ from, rule }) => `${from}: ${rule.severity} ${rule.name}`).sort(),
  ).toEqual([
    'src/engine/aliases.ts: error only-listed-files-import-reveal',
    'src/engine/builds-headers.ts: error private-to-credentials',
    'src/engine/is-handed-the-key.ts: error only-listed-files-import-encryption',
    'src/engine/loads-late.ts: error only-listed-files-import-reveal',
    'src/engine/passes-on.ts: error only-listed-files-import-reveal',
    'src/engine/sends.ts: error only-listed-files-import-send-with-key',
    'src/platform/swaps.ts: error placeholders-become-real-only-in-forward',
  ]);
});
