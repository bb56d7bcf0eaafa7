import { globSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'rolldown';

const SOURCE = join(import.meta.dirname, '../../src');
const TOOLKITS = join(SOURCE, 'toolkits');

/** With this much room, a server starts before it has to collect garbage. */
const FLAGS = ['--min-semi-space-size=64', '--max-semi-space-size=64'];

/** A bundler cannot follow this import, and toolkits that it left out would load second copies of the classes. */
const TOOLKIT_IMPORT = 'import(new URL(file, import.meta.url).href)';

function withToolkits(code) {
  if (!code.includes(TOOLKIT_IMPORT))
    throw new Error(`src/toolkits/index.ts no longer has ${TOOLKIT_IMPORT}`);
  const files = globSync('*/index.ts', { cwd: TOOLKITS });
  const imports = files.map((file, index) => `import * as toolkit${index} from './${file}';`);
  const entries = files.map((file, index) => `'${file}': toolkit${index}`);
  return imports.join('') + code.replace(TOOLKIT_IMPORT, `({ ${entries} })[file]`);
}

/** Each module still finds the files that lie beside its source. */
function atOwnPlace(code, filename) {
  const place = { filename, dirname: dirname(filename), url: pathToFileURL(filename).href };
  return code.replace(/import\.meta\.(filename|dirname|url)/g, (_, name) => JSON.stringify(place[name]));
}

function bundle(dir) {
  const handler = (code, id) => atOwnPlace(id === join(TOOLKITS, 'index.ts') ? withToolkits(code) : code, id);
  return build({
    input: join(SOURCE, 'cli/main.ts'),
    platform: 'node',
    logLevel: 'silent',
    // The other build of jsonc-parser hides its imports from a bundler.
    resolve: { mainFields: ['module', 'main'] },
    plugins: [{ name: 'own-place', transform: { filter: { code: 'import.meta.' }, handler } }],
    output: { dir, entryFileNames: 'main.mjs', chunkFileNames: '[name]-[hash].mjs' },
  });
}

/** Tests type hundreds of commands, and one that starts a server spends most of its time loading a thousand files. */
export default async function bundleCli(project) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-cli-'));
  await bundle(folder);
  project.provide('bundledCli', {
    flags: FLAGS,
    main: join(folder, 'main.mjs'),
    compileCache: join(folder, 'v8'),
  });
  project.onTestsRerun(() => bundle(folder));
  return () => rmSync(folder, { recursive: true, force: true });
}
