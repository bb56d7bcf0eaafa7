import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tarballName } from '../../src/engine/mcp-servers/packaged/npm/tarballs.ts';
import { tarballsFromNpm } from './program-cache.ts';

/** What an npm registry holds, and how it answers. It needs no test to be running, so benchmarks use it too. */
export function packageIndex() {
  const [packages, tarballs] = [new Map(), new Map()];

  /** It replaces a version that is there. */
  function add(manifest, tarball) {
    const { name, version } = manifest;
    const path = `/${name}/-/${version}.tgz`;
    tarballs.set(path, tarball);
    const integrity = `sha512-${hash('sha512', tarball, 'base64')}`;
    packages.set(name, { ...packages.get(name), [version]: { manifest, path, integrity } });
  }

  return {
    add,

    /** Adds a real package of `MCP_PACKAGES`, with all that it depends on. */
    mirror(spec) {
      const folder = tarballsFromNpm(spec);
      for (const manifest of JSON.parse(readFileSync(join(folder, 'manifests.json'), 'utf8')))
        add(manifest, readFileSync(join(folder, tarballName(manifest.name, manifest.version))));
    },

    respond({ url, headers }, response) {
      const name = decodeURIComponent(url.slice(1));
      if (!packages.has(name))
        return response.writeHead(tarballs.has(url) ? 200 : 404).end(tarballs.get(url));
      const versions = Object.entries(packages.get(name)).map(([version, { manifest, path, integrity }]) => [
        version,
        { ...manifest, dist: { tarball: `http://${headers.host}${path}`, integrity } },
      ]);
      const about = {
        name,
        'dist-tags': { latest: versions.at(-1)[0] },
        versions: Object.fromEntries(versions),
      };
      response.setHeader('content-type', 'application/json').end(JSON.stringify(about));
    },
  };
}
