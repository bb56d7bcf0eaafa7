import { z } from 'zod';
import { SECOND } from '../../base/clock.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { ACCOUNTS_TOPIC, type Link, linksOf } from '../accounts/links/links.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { slugArgument } from '../catalog/catalog.ts';
import { envelope } from '../execution/envelope.ts';
import { accountsIn, defaultAccount } from '../tool-sessions/choose-account.ts';
import { allowedToolkit, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { accountFacts } from './connection-status.ts';
import { defineMetaTool } from './meta-tool.ts';

/** Under the minute after which most clients give up on a call. */
const WAIT_MS = 50 * SECOND;

type State = ToolData & { toolkit: string; status: 'ACTIVE' | 'INITIATED' | 'FAILED' | 'NOT_FOUND' };

export const waitForConnections = defineMetaTool({
  slug: 'COMPOSIO_WAIT_FOR_CONNECTIONS',
  description:
    'Wait for the user to finish the Connect Links that you gave them. It returns within a minute; call it again while a status is INITIATED.',
  annotations: { readOnlyHint: true, idempotentHint: true },
  input: z.object({
    toolkits: z.array(slugArgument).min(1).max(20),
    mode: z
      .enum(['any', 'all'])
      .default('any')
      .describe('Return when one of them is connected, or when all are'),
  }),

  async run(parts, session, { toolkits, mode }) {
    const wanted = toolkits.map((slug) => allowedToolkit(session, slug));
    let states: State[] = [];
    for await (const _ of parts.notifier.watch(ACCOUNTS_TOPIC, AbortSignal.timeout(WAIT_MS))) {
      // Links are read first, so a link that is used between the two reads shows as waiting, and never as failed.
      const links = await linksOf(parts, await parts.accounts.all(session));
      const accounts = await parts.accounts.all(session);
      const ownLinks = links.filter(({ agentId }) => agentId === session.id);
      states = wanted.map((toolkit) => stateOf(session, toolkit, accounts, ownLinks));
      const statuses = states.map(({ status }) => status);
      if (!statuses.includes('INITIATED') || (mode === 'any' && statuses.includes('ACTIVE'))) break;
    }
    const { length: connected } = states.filter(({ status }) => status === 'ACTIVE');
    const results = states.map((state) => ({ ...state, has_active_connection: state.status === 'ACTIVE' }));
    return envelope({
      message: `${connected} of ${states.length} toolkits are connected.`,
      results: Object.fromEntries(results.map((result) => [result.toolkit, result])),
    });
  },
});

function stateOf(session: ToolSession, toolkit: Toolkit, all: AccountRow[], ownLinks: Link[]): State {
  const accounts = accountsIn(session, toolkit, all);
  const withStatus = (wanted: string): AccountRow | undefined =>
    accounts.find(({ status }) => status === wanted);
  const awaited = accounts.find(({ id }) => ownLinks.some(({ account }) => account.id === id));
  const theDefault = defaultAccount(session, toolkit, accounts);
  // While the default account is not active, calls fail whatever other accounts there are.
  const lapsed = theDefault?.status === 'ACTIVE' ? undefined : theDefault;
  const account = awaited ?? lapsed ?? withStatus('ACTIVE') ?? withStatus('INITIATED') ?? accounts[0];
  if (!account) return { toolkit: toolkit.slug, status: needsNoAccount(toolkit) ? 'ACTIVE' : 'NOT_FOUND' };
  const facts = { toolkit: toolkit.slug, ...accountFacts(account) };
  if (awaited || account.status === 'INITIATED') return { ...facts, status: 'INITIATED' };
  if (account.status === 'ACTIVE') return { ...facts, status: 'ACTIVE' };
  return { ...facts, status: 'FAILED', error_message: account.status_reason ?? `It is ${account.status}.` };
}
