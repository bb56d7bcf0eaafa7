// Builds web/ into web/dist, which the server serves.
import { writeFileSync } from 'node:fs';
import { build } from 'vite';
import { currentStamp, STAMP_PATH, WEB } from './stamp.js';

// Under a test runner it would be "test", which brings React's slow development build.
process.env.NODE_ENV = 'production';

const stamp = currentStamp();
await build({
  configFile: false,
  root: WEB,
  base: './',
  logLevel: 'warn',
  build: {
    // The content policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: 'licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
writeFileSync(STAMP_PATH, stamp);
