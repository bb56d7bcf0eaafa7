import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { onTestFinished, vi } from 'vitest';
import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { startHost } from './hosts.ts';
import { packageIndex } from './package-index.ts';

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
export function tarballOf(files) {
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
  const { add, mirror, respond } = packageIndex();
  const registry = await startHost(undefined, respond);
  vi.stubEnv('npm_config_registry', `http://${registry.address}/`);
  onTestFinished(() => vi.unstubAllEnvs());
  const publish = (manifest, files = {}) =>
    add(manifest, tarballOf({ 'package.json': JSON.stringify(manifest), ...files }));
  return { ...registry, publish, mirror };
}
