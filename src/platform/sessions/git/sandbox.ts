import { type SandboxSpec, WORKSPACE_DIR } from '../../../sandbox/driver.ts';
import { runtimeFiles, sandboxVariables } from '../../environments/runtimes.ts';
import { BASELINE_DIR } from '../files/scripts/prelude.ts';
import { type Asker, gateFor } from '../gate.ts';
import type { SessionRow } from '../rows.ts';
import { namedHosts, type SessionSandboxParts, volumesOf } from '../sandbox.ts';
import { gitAddition } from './settings.ts';

/** After PRELUDE, this gives a script `online`: the server's own git, with the session's placeholders. */
export const ONLINE = `
online() { env -u GIT_CONFIG_NOSYSTEM GIT_ALLOW_PROTOCOL=https:http GIT_TERMINAL_PROMPT=0 "$@"; }
`;

/**
 * For a script that reaches the session's repositories through its gate. It has no image, and none of the agent's home.
 * Only the clone may write to the baseline: later, git-lfs would follow an agent's links there, and tidy up.
 */
export async function gitSandbox(
  parts: SessionSandboxParts,
  session: SessionRow,
  { writesBaseline = false, asker }: { writesBaseline?: boolean; asker?: Asker } = {},
): Promise<Omit<SandboxSpec, 'command'>> {
  const { workspace, baseline } = volumesOf(session.id);
  const { etcFiles } = await gitAddition(parts, session);
  const variables = sandboxVariables(
    { PATH: '/usr/bin:/bin', LC_ALL: 'C' },
    await namedHosts(parts, session),
  );
  return {
    cwd: WORKSPACE_DIR,
    env: { ...variables, HOME: '/tmp' },
    volumes: { [WORKSPACE_DIR]: workspace, ...(writesBaseline && { [BASELINE_DIR]: baseline }) },
    readOnlyVolumes: writesBaseline ? {} : { [BASELINE_DIR]: baseline },
    etcFiles: { ...etcFiles, ...runtimeFiles(parts.proxy.caCertificate) },
    onEgress: parts.proxy.connectionHandlerFor(gateFor(parts, session, asker)),
  };
}
