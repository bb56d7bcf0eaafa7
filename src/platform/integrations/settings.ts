import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { webUrl } from '../../base/wire.ts';
import type { Secret } from '../../credentials/secret.ts';
import { keyIn, type SecretVariables } from '../../credentials/variables.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    composio: ComposioSettings;
    /** The operator's `agent_tools` switch. */
    hasAgentTools: boolean;
  }
}

/** The `[composio]` table of tollgate.toml. */
export const composioSchema = z
  .strictObject({
    backend: z
      .enum(['builtin', 'hosted'])
      .default('builtin')
      .describe("Tollgate's own, or hosted Composio with COMPOSIO_API_KEY"),
    // This is used with "builtin" too, for the sessions that began before a switch.
    base_url: webUrl
      .transform((url) => url.replace(/(\/api\/v3(\.1)?)?\/*$/, ''))
      .default('https://backend.composio.dev')
      .describe('The address of its API'),
  })
  .describe('Which engine gives sessions their tools');

export type ComposioSettings = z.output<typeof composioSchema>;

export const agentToolsSchema = z
  .boolean()
  .default(true)
  .describe('With false, environments may have no tools, and no account can be connected');

export function composioKeyOf(variables: SecretVariables): Secret | undefined {
  return keyIn(variables, 'COMPOSIO_API_KEY');
}

/** Stops the start on a setting that cannot work. */
export function checkComposioSettings({ backend }: ComposioSettings, variables: SecretVariables): void {
  if (backend === 'builtin' || composioKeyOf(variables)) return;
  throw new TollgateError(
    'cannot_start',
    'composio.backend is "hosted", so COMPOSIO_API_KEY must hold the API key of a Composio project, on one line. Set it, or use "builtin".',
  );
}

export function requireAgentTools({ hasAgentTools }: Parts<'hasAgentTools'>): void {
  if (hasAgentTools) return;
  throw new TollgateError('agent_tools_disabled', 'Agent tools (tools) are not currently enabled.', {
    param: 'tools',
  });
}
