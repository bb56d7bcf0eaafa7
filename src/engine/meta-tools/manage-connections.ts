import { z } from 'zod';
import { MINUTE } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { displayName } from '../../base/wire.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { notActiveError } from '../accounts/connect-advice.ts';
import { type DisconnectParts, disconnect } from '../accounts/disconnect.ts';
import { issueLink, type Link, type LinkTerms, linksOf } from '../accounts/links/links.ts';
import type { NewLinkParts } from '../accounts/links/new-link.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { slugArgument } from '../catalog/catalog.ts';
import { envelope } from '../execution/envelope.ts';
import { accountsIn, defaultAccount, isCalled, noDefaultError } from '../tool-sessions/choose-account.ts';
import { newLinkIn } from '../tool-sessions/connect-link.ts';
import { allowedToolkit, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { accountFacts, accountInBrief } from './connection-status.ts';
import { defineMetaTool } from './meta-tool.ts';

type ManageConnectionsParts = DisconnectParts & NewLinkParts;

/** A link with less than this left is not worth handing out again. */
const MIN_TIME_LEFT_MS = 2 * MINUTE;
/** So that an agent in a loop cannot fill the list of accounts. */
const MAX_WAITING = 10;

const requestSchema = z.object({
  name: slugArgument,
  action: z.enum(['add', 'list', 'rename', 'remove']).optional(),
  alias: displayName.nullish(),
  account_id: z.string().max(256).nullish(),
});

type Request = z.output<typeof requestSchema>;
type Connection = ToolData & { status: 'active' | 'initiated' | 'failed' };

export const manageConnections = defineMetaTool({
  slug: 'COMPOSIO_MANAGE_CONNECTIONS',
  description:
    'Check whether apps have a connected account. For one that has none, you get a Connect Link to give to the user.',
  annotations: { openWorldHint: true, destructiveHint: true },
  input: z.object({
    toolkits: z
      .array(z.union([slugArgument, requestSchema]))
      .min(1)
      .max(20)
      .describe(
        'Toolkit slugs, such as "github". To add a second account or list them, give {name, action}.',
      ),
    reinitiate_all: z.boolean().nullish().describe('Make a new link even where an account works'),
  }),

  async run(parts, session, { toolkits, reinitiate_all }) {
    const results = new Map<string, Connection>();
    for (const each of toolkits) {
      const request = typeof each === 'string' ? { name: each } : each;
      const connection = await manage(parts, session, request, reinitiate_all === true).catch(
        (error): Connection => ({ status: 'failed', error_message: explain(error, parts.log).message }),
      );
      const toolkit = request.name.toLowerCase();
      results.set(toolkit, { toolkit, has_active_connection: connection.status === 'active', ...connection });
    }
    const {
      active = [],
      initiated = [],
      failed = [],
    } = Object.groupBy(results.values(), ({ status }) => status);
    return envelope({
      message: `${active.length} of ${results.size} toolkits are connected.`,
      results: Object.fromEntries(results),
      summary: {
        total_toolkits: results.size,
        active_connections: active.length,
        initiated_connections: initiated.length,
        failed_connections: failed.length,
      },
    });
  },
});

async function manage(
  parts: ManageConnectionsParts,
  session: ToolSession,
  request: Request,
  reinitiate: boolean,
): Promise<Connection> {
  const toolkit = allowedToolkit(session, request.name);
  if (needsNoAccount(toolkit)) return { status: 'active', instruction: 'It needs no account.' };
  const load = async (): Promise<AccountRow[]> =>
    accountsIn(session, toolkit, await parts.accounts.all(session));
  const isChange = request.action === 'rename' || request.action === 'remove';
  const warning = isChange ? await change(parts, session, await load(), request) : undefined;

  const accounts = await load();
  const active = accounts.filter(({ status }) => status === 'ACTIVE');
  const theDefault = defaultAccount(session, toolkit, accounts);
  const listed = accounts.map((each) => accountInBrief(each, theDefault));
  if (request.action && request.action !== 'add')
    return { status: active.length > 0 ? 'active' : 'failed', accounts: listed, ...(warning && { warning }) };

  const subject = request.account_id && !request.action ? accountNamed(accounts, request) : theDefault;
  const works = subject?.status === 'ACTIVE';
  if (!request.action) {
    if (works && !reinitiate) return { status: 'active', ...accountFacts(subject) };
    if (subject?.status === 'INACTIVE') throw notActiveError(toolkit, subject);
    if (!subject && active.length > 0 && !reinitiate)
      return { status: 'active', accounts: listed, instruction: noDefaultError(toolkit, active).message };
  }
  const renewed = !request.action && subject?.connected_at ? subject : undefined;
  const link = await linkFor(parts, session, toolkit, accounts, { renewed, alias: request.alias });
  return {
    status: 'initiated',
    has_active_connection: works,
    ...accountFacts(link.account),
    redirect_url: link.url,
    was_reinitiated: link.account.connected_at !== null,
    instruction:
      'Give the user this link, and wait for them. It lasts ten minutes. Never ask them to paste a token to you.',
  };
}

/** An expired account is connected again, not replaced, so that its alias and its pins go on working. */
async function linkFor(
  parts: NewLinkParts,
  session: ToolSession,
  toolkit: Toolkit,
  accounts: AccountRow[],
  { renewed, alias }: Pick<Request, 'alias'> & { renewed: AccountRow | undefined },
): Promise<Link> {
  const terms: LinkTerms = {
    asker: session.ownerId
      ? `The agent of session ${session.ownerId}`
      : `An agent (for ${session.isPersonal ? 'you' : `the user "${session.userId}"`})`,
    agentId: session.id,
    needsSignIn: isWorkspaceUser(session),
    callbackUrl: session.options.manage_connections.callback_url,
  };
  const isPinned = session.pins[toolkit.slug] !== undefined;
  const waiting = await linksOf(parts, accounts);
  const earlier = waiting.find(
    ({ agentId, account, expiresAt }) =>
      agentId === session.id &&
      expiresAt > parts.clock.now() + MIN_TIME_LEFT_MS &&
      (renewed
        ? account.id === renewed.id
        : account.connected_at === null && account.alias === (alias ?? null)),
  );
  if (earlier) return earlier;
  if (renewed) return issueLink(parts, renewed, terms);
  if (alias && waiting.some(({ agentId, account }) => account.alias === alias && agentId !== session.id)) {
    throw new TollgateError(
      'alias_taken',
      `Someone else is connecting an account as "${alias}". Choose another alias.`,
    );
  }
  if (isPinned || waiting.filter(({ agentId }) => agentId === session.id).length >= MAX_WAITING) {
    const why = isPinned
      ? 'is pinned to an account, and could not use another'
      : `has ${MAX_WAITING} links waiting already`;
    throw new TollgateError('permission_denied', `For ${toolkit.name} this session ${why}.`);
  }
  return newLinkIn(parts, session, toolkit, { ...terms, alias: alias ?? undefined });
}

/** Returns a warning if a removed account's credential still works at the app. */
async function change(
  parts: ManageConnectionsParts,
  session: ToolSession,
  accounts: AccountRow[],
  request: Request,
): Promise<string | undefined> {
  const { action, alias } = request;
  if (
    isWorkspaceUser(session) ||
    session.isPersonal ||
    (action === 'remove' && !session.options.manage_connections.enable_connection_removal)
  ) {
    throw new TollgateError('permission_denied', `This session may not ${action} accounts. Ask the user to.`);
  }
  const account = accountNamed(accounts, request);
  if (action === 'remove') return (await disconnect(parts, account)).problem;
  await parts.accounts.rename(account, alias ?? null);
}

function accountNamed(accounts: AccountRow[], { account_id }: Request): AccountRow {
  const account = accounts.find((each) => isCalled(each, account_id ?? ''));
  if (!account)
    throw new TollgateError('invalid_arguments', 'account_id must be one that the action "list" gives.');
  return account;
}

/** The workspace's own accounts are shared by all of its agents, so no single agent may change them. */
function isWorkspaceUser({ userId, workspaceId }: ToolSession): boolean {
  return userId === workspaceId;
}
