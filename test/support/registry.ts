import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { onTestFinished, vi } from 'vitest';
import { tarballName } from '../../src/engine/mcp-servers/packaged/npm/tarballs.ts';
import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { startHost } from './hosts.ts';
import { tarballsFromNpm } from './program-cache.ts';

/** An npm registry that serves `tarball` as a harness's package. Returns the variables that point npm at it. */
export async function startRegistry(tarball, harness = 'claude-code') {
  const { name, version } = HARNESSES[harness].program.packages[process.arch];
  const registry = await startHost(undefined, ({ url }, response) => {
    if (url === '/package.tgz') return response.end(tarball);
    const dist = { tarball: `http://${registry.address}/package.tgz` };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        name,
        'dist-tags': { latest: version },
        versions: { [version]: { name, version, dist } },
      }),
    );
  });
  return { npm_config_registry: `http://${registry.address}/` };
}

/** `files` are texts by their paths, or `{ linkpath }` for a symbolic link. */
function tarballOf(files) {
  const blocks = Object.entries(files).flatMap(([name, file]) => {
    const body = Buffer.from(file.linkpath ? '' : file);
    const type = file.linkpath ? 'SymbolicLink' : 'File';
    const header = new Header({
      path: `package/${name}`,
      type,
      size: body.length,
      mode: 0o600,
      linkpath: file.linkpath,
    });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** An npm registry that this process's npm uses until the test ends. `publish` replaces a version that it has. */
export async function startPackageRegistry() {
  const [packages, tarballs] = [new Map(), new Map()];
  const registry = await startHost(undefined, ({ url }, response) => {
    const known = packages.get(decodeURIComponent(url.slice(1)));
    if (known) response.setHeader('content-type', 'application/json').end(JSON.stringify(known));
    else response.writeHead(tarballs.has(url) ? 200 : 404).end(tarballs.get(url));
  });
  vi.stubEnv('npm_config_registry', `http://${registry.address}/`);
  onTestFinished(() => vi.unstubAllEnvs());

  function serve(manifest, tarball) {
    const { name, version } = manifest;
    const path = `/${name}/-/${version}.tgz`;
    tarballs.set(path, tarball);
    const integrity = `sha512-${hash('sha512', tarballs.get(path), 'base64')}`;
    const dist = { tarball: `http://${registry.address}${path}`, integrity };
    const versions = { ...packages.get(name)?.versions, [version]: { ...manifest, dist } };
    packages.set(name, { name, 'dist-tags': { latest: version }, versions });
  }
  return {
    ...registry,
    publish: (manifest, files = {}) =>
      serve(manifest, tarballOf({ 'package.json': JSON.stringify(manifest), ...files })),

    /** Serves a real package of `MCP_PACKAGES`, with all that it depends on. */
    mirror(spec) {
      const folder = tarballsFromNpm(spec);
      for (const manifest of JSON.parse(readFileSync(join(folder, 'manifests.json'), 'utf8')))
        serve(manifest, readFileSync(join(folder, tarballName(manifest.name, manifest.version))));
    },
  };
}
