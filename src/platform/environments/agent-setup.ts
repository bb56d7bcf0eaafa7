import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import type { Harness } from '../harnesses/harness.ts';
import type { Permissions } from '../harnesses/permissions.ts';
import { permitsTool } from '../harnesses/whole-tool-rules.ts';

/** The `[agent_setup]` table of environment.toml. */
export const agentSetupSchema = z.strictObject({
  hooks: z.boolean().optional().describe("Runs the project's hooks"),
  mcp_servers: z
    .boolean()
    .optional()
    .describe("Starts the project's stdio MCP servers, such as those of .mcp.json"),
  user_instructions: z
    .boolean()
    .optional()
    .describe("Takes the user's own CLAUDE.md or AGENTS.md, which the CLI sends"),
});

type AgentSetup = z.output<typeof agentSetupSchema>;

const IN_WORDS = {
  hooks: "the project's hooks",
  mcp_servers: "the project's MCP servers",
  user_instructions: "the user's own instructions",
};

/** What is on, in words. */
export function describeAgentSetup(setup: AgentSetup = {}): string[] {
  return agentSetupSchema.keyof().options.flatMap((key) => (setup[key] ? IN_WORDS[key] : []));
}

export function checkAgentSetup(harness: Harness, permissions: Permissions, setup: AgentSetup = {}): void {
  for (const key of agentSetupSchema.keyof().options.filter((each) => setup[each])) {
    if (!harness.takesAgentSetup) {
      throw invalidField(`agent_setup.${key}`, 'has no effect on an agent that command starts. Remove it.');
    }
    if (key !== 'user_instructions' && !permitsTool(permissions, 'Bash')) {
      throw invalidField(
        `agent_setup.${key}`,
        'would run any command that the folder names, although permissions do not allow "Bash" as a whole. Allow it, or remove this setting.',
      );
    }
  }
}
