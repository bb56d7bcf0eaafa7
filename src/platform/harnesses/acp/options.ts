import { z } from 'zod';
import { invalidField } from '../../../base/errors.ts';
import type { HarnessSettings, McpServers } from '../harness.ts';
import type { AcpOptions } from '../launchers/acp-client.ts';
import { limitsMcpServer, parseMcpRule } from '../permissions.ts';
import { permitsTool } from '../whole-tool-rules.ts';

const startSeconds = z.coerce.number().positive().max(3600).default(120);

export function checkStartSeconds({ env }: HarnessSettings): void {
  if (startSeconds.safeParse(env?.ACP_START_SECONDS).success) return;
  throw invalidField('env.ACP_START_SECONDS', 'must be a number of seconds, up to 3600.');
}

/** What the launcher of every ACP agent takes. */
export function acpOptions(
  { env, agent_setup: setup = {}, permissions = {} }: HarnessSettings,
  conversationId: string,
  mcpServers: McpServers,
): AcpOptions {
  const { allow, deny = [] } = permissions;
  const servers = [...(allow ?? []), ...deny].flatMap((rule) => parseMcpRule(rule)?.server ?? []);
  const named = Object.fromEntries(servers.map((name) => [name, !limitsMcpServer(permissions, name)]));
  return {
    conversationId,
    setup,
    hasShell: permitsTool(permissions, 'Bash'),
    allowsWholeServer: { named, other: !allow },
    mcpServers,
    startSeconds: startSeconds.parse(env?.ACP_START_SECONDS),
  };
}
