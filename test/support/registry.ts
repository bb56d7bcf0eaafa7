import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { startHost } from './hosts.ts';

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
