import type { Dependent } from '../platform/dependents/wire.ts';

/** What the CLI and the dashboard call each kind of thing that uses another. */
export const DEPENDENT_HEADINGS: Record<Dependent['object'], string> = {
  trigger: 'Triggers',
  environment: 'Environments',
  session: 'Live sessions',
  trigger_instance: 'Trigger instances',
  account: 'Accounts that share its sign-in, and are revoked with it',
  mcp_client: 'Connected MCP clients',
  inbound_webhook: 'Inbound webhooks',
};
