import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';

export const agentToolsSchema = z
  .boolean()
  .default(true)
  .describe('With false, environments may have no tools, and no account can be connected');

export function requireAgentTools({ hasAgentTools }: { hasAgentTools: boolean }): void {
  if (hasAgentTools) return;
  throw new TollgateError('agent_tools_disabled', 'Agent tools (tools) are not currently enabled.', {
    param: 'tools',
  });
}
