import { existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLog } from '../../src/base/log.ts';
import { parseConfig } from '../../src/server/config.ts';
import { startServer } from '../../src/server/server.ts';
import type { OpenApi } from './api.ts';
import { breaksBetween } from './compare.ts';
import { currentSources, SNAPSHOT, surfaceOf } from './sources.ts';
import { format, parse } from './surface.ts';

// Records what this version has added to the snapshot, unless it breaks what is there.
const [snapshot = SNAPSHOT] = process.argv.slice(2);
const surface = surfaceOf(currentSources(await servedDocument()));
const breaks = existsSync(snapshot) ? breaksBetween(parse(readFileSync(snapshot, 'utf8')), surface) : [];
if (breaks.length > 0) {
  console.error(`Not recorded, because these changes would break programs:\n${breaks.join('\n')}`);
  process.exit(1);
}
writeFileSync(snapshot, format(surface));
console.log(`Recorded in ${snapshot}`);

async function servedDocument(): Promise<OpenApi> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'tollgate-'));
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    dataDir: folder.path,
    config: parseConfig({}),
    variables: {},
    log: createLog('warn'),
  });
  try {
    return (await (await fetch(`${server.url}/openapi.json`)).json()) as OpenApi;
  } finally {
    await server.close();
  }
}
