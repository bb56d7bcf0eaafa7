import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import type { AccountRow } from '../../base/database/tables.ts';
import { didYouMean } from '../../base/nearest.ts';
import { howToConnect, usableAccounts } from '../accounts/choose.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { allowsToolkit } from '../tool-sessions/filters.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { defineMetaTool, envelope, slugArgument } from './meta-tool.ts';

interface Connection {
  toolkit: string;
  status: 'active' | 'failed';
  has_active_connection: boolean;
  [detail: string]: unknown;
}

export const manageConnections = defineMetaTool({
  slug: 'COMPOSIO_MANAGE_CONNECTIONS',
  description:
    'Check whether apps have a connected account. For one that has none, you get the step that the user must take.',
  annotations: { openWorldHint: true },
  input: z.object({
    toolkits: z.array(slugArgument).min(1).max(100).describe('Toolkit slugs, such as "github"'),
  }),

  async run(engine, session, { toolkits }) {
    const accounts = await engine.accounts.active(session);
    const connections = [...new Set(toolkits.map((slug) => slug.toLowerCase()))].map((slug) =>
      connectionOf(engine.catalog, session, accounts, slug),
    );
    const active = connections.filter(({ status }) => status === 'active').length;
    return envelope({
      message: `${active} of ${connections.length} toolkits are connected.`,
      results: Object.fromEntries(connections.map((connection) => [connection.toolkit, connection])),
      summary: {
        total_toolkits: connections.length,
        active_connections: active,
        initiated_connections: 0,
        failed_connections: connections.length - active,
      },
    });
  },
});

function connectionOf(
  catalog: Catalog,
  session: ToolSession,
  accounts: AccountRow[],
  slug: string,
): Connection {
  const failed = { toolkit: slug, status: 'failed', has_active_connection: false } as const;
  const toolkit = catalog.findToolkit(slug);
  if (!toolkit || !allowsToolkit(session.filters, slug)) {
    const allowed = catalog.toolkits
      .map((each) => each.slug)
      .filter((each) => allowsToolkit(session.filters, each));
    return { ...failed, error_message: `This session has no toolkit "${slug}".${didYouMean(slug, allowed)}` };
  }
  const [account] = usableAccounts(accounts, toolkit, session.pins[slug]);
  if (!account) {
    const instruction =
      'Tell the user that command, and wait for them. Never ask them to paste a token to you.';
    return { ...failed, error_message: howToConnect(toolkit), instruction };
  }
  return {
    toolkit: slug,
    status: 'active',
    has_active_connection: true,
    connected_account_id: account.id,
    created_at: isoTime(account.created_at),
    current_user_info: account.user_info && JSON.parse(account.user_info),
  };
}
