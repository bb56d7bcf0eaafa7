import { TollgateError } from '../../base/errors.ts';

export function requireAgentTools({ hasAgentTools }: { hasAgentTools: boolean }): void {
  if (hasAgentTools) return;
  throw new TollgateError('agent_tools_disabled', 'Agent tools (tools) are not currently enabled.', {
    param: 'tools',
  });
}
