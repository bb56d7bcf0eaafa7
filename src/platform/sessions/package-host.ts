import type { Parts } from '../../base/parts.ts';
import type { ServerUse } from '../../engine/mcp-servers/mcp-server.ts';
import type { PackageHost } from '../../engine/mcp-servers/packaged/host.ts';
import { logOfToolkit } from '../audit/routes.ts';
import { FIXED_VARIABLES, runtimeFiles, sandboxVariables } from '../environments/runtimes.ts';

/** `getParts` works once all parts are built. */
export function packageHost(getParts: () => Parts<'audit' | 'proxy' | 'sandboxes'>): PackageHost {
  return {
    fixedVariables: Object.keys(FIXED_VARIABLES),

    spawn(spec, gate, hosts) {
      const { proxy, sandboxes } = getParts();
      return sandboxes.spawn({
        ...spec,
        // It has no volume for a home.
        env: { ...sandboxVariables(spec.env, hosts), HOME: spec.cwd },
        etcFiles: { ...spec.etcFiles, ...runtimeFiles(proxy.caCertificate) },
        onEgress: proxy.connectionHandlerFor(gate),
      });
    },

    async requireRoom(use) {
      for (const log of logsOf(use)) await getParts().audit.requireRoom(log);
    },

    record(use, result) {
      for (const log of logsOf(use)) getParts().audit.record(log, result);
    },
  };
}

function logsOf({ workspaceId, toolkit, toolSession }: ServerUse): string[] {
  return [logOfToolkit(workspaceId, toolkit.slug), ...(toolSession?.ownerId ? [toolSession.ownerId] : [])];
}
