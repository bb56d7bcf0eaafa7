import { claudeCode } from '../../src/platform/harnesses/claude-code.ts';
import { startHost } from './hosts.ts';

const { version, packages } = claudeCode.program;
const { name } = packages[process.arch];

/** An npm registry that serves `tarball` as the Claude Code package. Returns the variables that point npm at it. */
export async function startRegistry(tarball) {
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
