import type { Parts } from '../../base/parts.ts';
import type { ServerUse } from '../../engine/mcp-servers/mcp-server.ts';
import type { PackageHost } from '../../engine/mcp-servers/packaged/host.ts';
import type { WorkbenchHost } from '../../engine/workbench/host.ts';
import { logOfToolkit } from '../audit/routes.ts';
import { FIXED_VARIABLES, runtimeFiles, sandboxVariables } from '../environments/runtimes.ts';

/** `getParts` works once all parts are built. */
export function packageHost(
  workbenches: WorkbenchHost,
  getParts: () => Parts<'audit' | 'proxy' | 'sandboxes'>,
): PackageHost {
  return {
    fixedVariables: Object.keys(FIXED_VARIABLES),

    spawn(spec, gate, hosts) {
      const { proxy, sandboxes } = getParts();
      return sandboxes.spawn({
        ...spec,
        // It has no volume for a home.
        env: { ...sandboxVariables(spec.env, hosts), HOME: spec.cwd },
        etcFiles: { ...spec.etcFiles, ...runtimeFiles(proxy.caCertificate) },
        namedHosts: hosts,
        onEgress: proxy.connectionHandlerFor(gate),
      });
    },

    spawnForSession(spec, { workspaceId, toolSession }, onAttempt) {
      const owners = { workspaceId, ownerId: toolSession?.ownerId ?? null };
      const whole = { ...spec, env: { ...spec.env, HOME: spec.cwd } };
      return new Promise((resolve, reject) => {
        const exited: Promise<number> = workbenches.withSandbox(
          owners,
          'browser',
          whole,
          (process) => {
            // To its user, the sandbox has ended only once the session's lease on it is released.
            resolve({ ...process, exited });
            return process.exited;
          },
          onAttempt,
        );
        exited.catch(reject);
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
