import { invalidField } from '../../../base/errors.ts';
import type { Harness } from '../harness.ts';
import { launcherOf } from '../launcher.ts';
import type { AnyAgentOptions } from '../launchers/acp.ts';
import { parseMcpRule } from '../permissions.ts';
import { acpOptions, checkStartSeconds } from './options.ts';
import { AcpReader } from './reader.ts';

/** Any program that speaks the Agent Client Protocol. */
export const anyAcpAgent: Harness = {
  check(settings) {
    const { command, max_turns, permissions } = settings;
    if (!command) {
      throw invalidField(
        'command',
        'is missing. With harness = "acp", add one such as: command = ["qwen", "--acp"]',
      );
    }
    if (max_turns !== undefined) {
      throw invalidField(
        'max_turns',
        "cannot be set through the Agent Client Protocol. Remove it, and use run_timeout_minutes or the agent's own option.",
      );
    }
    for (const list of ['allow', 'deny'] as const) {
      const rule = permissions?.[list]?.find((text) => !parseMcpRule(text));
      if (!rule) continue;
      throw invalidField(
        `permissions.${list}`,
        `has "${rule}", but an ACP agent need not ask before it uses its own tools, so only mcp__ rules would hold. Remove it, or use the harness "gemini" or "opencode".`,
      );
    }
    checkStartSeconds(settings);
  },

  launch(settings, conversationId, mcpServers) {
    const { command = [], model } = settings;
    const options: AnyAgentOptions = { ...acpOptions(settings, conversationId, mcpServers), command, model };
    return { ...launcherOf('acp', options), env: {} };
  },

  createReader: () => new AcpReader('The agent'),
};
