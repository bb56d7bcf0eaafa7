import { invalidField } from '../../../base/errors.ts';
import type { HarnessSettings } from '../harness.ts';
import type { ToolNaming } from '../launchers/acp-transcript.ts';
import type { Permissions } from '../permissions.ts';
import { checkRules, permitsTool } from '../whole-tool-rules.ts';
import { checkStartSeconds } from './options.ts';

/** From each name that rules use to the agent's own tools that it covers. */
export type OwnTools = Record<string, string[]>;

/** Checks what Gemini CLI and opencode have in common. `endpoint` is the variable that can name another model API. */
export function checkReadyAgent(
  owner: string,
  tools: OwnTools,
  settings: HarnessSettings,
  endpoint?: string,
): void {
  if (settings.command) {
    throw invalidField('command', `has no effect on ${owner}. Remove it, or set harness = "acp".`);
  }
  const url = endpoint && settings.env?.[endpoint];
  if (url !== undefined && !/^https?:$/.test(URL.parse(String(url))?.protocol ?? '')) {
    throw invalidField(`env.${endpoint}`, 'must be a URL such as "https://models.example.com".');
  }
  const doneWith = new Map([['Write', 'Edit']]);
  checkRules({ owner, names: Object.keys(tools), doneWith }, settings.permissions ?? {});
  checkStartSeconds(settings);
}

/** By the agent's own names. */
export function deniedTools(tools: OwnTools, permissions: Permissions = {}): string[] {
  return Object.entries(tools).flatMap(([name, own]) => (permitsTool(permissions, name) ? [] : own));
}

export function namingOf(tools: OwnTools, mcpPrefix: string): ToolNaming {
  const pairs = Object.entries(tools).flatMap(([name, own]) => own.map((tool) => [tool, name]));
  return { own: Object.fromEntries(pairs), mcpPrefix };
}
