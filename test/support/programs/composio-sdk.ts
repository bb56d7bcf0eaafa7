import { join } from 'node:path';
import { installedOnce } from '../program-cache.ts';

// The SDK asks for a release candidate of its HTTP client that not every registry mirror has.
const MANIFEST = {
  dependencies: { '@composio/core': '0.21.0', zod: '4.6.7' },
  overrides: { '@composio/client': '2.0.0-rc.6' },
};

export default function composioSdk() {
  const script =
    'echo "$0" > package.json && npm install --ignore-scripts --no-audit --no-fund --loglevel=error';
  return join(
    installedOnce('composio-core-0.21.0', ['sh', '-c', script, JSON.stringify(MANIFEST)]),
    'node_modules',
  );
}
