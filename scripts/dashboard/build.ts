// Builds web/ into web/dist, which the server serves.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, type Plugin } from 'vite';
import { currentStamp, SHARED_FILES, STAMP_PATH, WEB } from './stamp.js';

// Under a test runner it would be "test", which brings React's slow development build.
process.env.NODE_ENV = 'production';

/** A change to a bundled file that the stamp leaves out would not rebuild the dashboard. */
const requireStamped: Plugin = {
  name: 'require-stamped',
  moduleParsed({ id }) {
    const file = relative(join(WEB, '../src'), id);
    if (id.startsWith(join(WEB, '../src/')) && !SHARED_FILES.includes(file)) {
      throw new Error(`The dashboard imports src/${file}. Add it to scripts/dashboard/stamp.js.`);
    }
  },
};

const stamp = currentStamp();
await build({
  configFile: false,
  root: WEB,
  base: './',
  logLevel: 'warn',
  plugins: [requireStamped],
  build: {
    // The content policy allows a data: address only for a picture.
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: 'licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
writeFileSync(STAMP_PATH, stamp);
