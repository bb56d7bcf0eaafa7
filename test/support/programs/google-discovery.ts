import { globSync } from 'node:fs';
import { join } from 'node:path';
import { fromCondaForge } from '../program-cache.ts';

/** The folder of Google's discovery documents, which its Python client ships. Python itself is not needed. */
export default function googleDiscovery() {
  const programs = fromCondaForge('google-api-python-client=2.193.0', '--no-deps');
  return globSync(join(programs, '../**/discovery_cache/documents'))[0];
}
