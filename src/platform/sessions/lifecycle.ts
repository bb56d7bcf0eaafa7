import { randomUUID } from 'node:crypto';
import type { Insertable } from 'kysely';
import type { OwnedRow } from '../../base/database/row.ts';
import { codeOf } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { explain } from '../../base/log.ts';
import { toMicros } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { requireNotRemoved } from '../../tenancy/people/people.ts';
import { type CheckEnvironmentParts, checkEnvironment } from '../environments/check-environment.ts';
import type { Recipe } from '../environments/environments.ts';
import { MCP_CONFIG } from '../harnesses/harness.ts';
import { backendOf, currentBackend } from '../integrations/backends.ts';
import { withTwinsDenied } from '../integrations/built-in/denied-twins.ts';
import type { ToolAccess } from '../integrations/tool-backend.ts';
import { usesPersonalAccounts } from '../integrations/tool-settings.ts';
import { requireCredit } from '../ledger/ledger.ts';
import { type Allowance, defaultLimits, limitsAfter, type SessionLimits } from './cost/allowance.ts';
import { noteBudget } from './cost/budget.ts';
import { authorFor, type GitAuthor } from './git/identity.ts';
import { withImagePinned } from './image.ts';
import { acquireLease, releaseLease, untilStopped } from './leases.ts';
import { NO_PLACEHOLDERS, newPlaceholders } from './placeholders.ts';
import type { SessionRow } from './rows.ts';
import { volumesOf } from './sandbox.ts';
import { mintSessionKey } from './session-key.ts';
import { close } from './status.ts';
import { type Change, selectSession } from './store.ts';

export type LifecycleParts = CheckEnvironmentParts &
  Parts<'images' | 'notifier' | 'pricing' | 'sandboxes' | 'sessions' | 'toolchains'>;

/**
 * Everything that can be checked is checked before anything is made. The session is stored in one transaction
 * with what `alongside` writes. Returns its id once it is idle.
 */
export async function createSession(
  parts: LifecycleParts,
  caller: Caller,
  recipe: Recipe,
  { git_author, ...allowance }: Allowance & { git_author?: GitAuthor | undefined },
  alongside?: (change: Change) => Promise<void>,
): Promise<string> {
  const { sessions, sandboxes, pricing } = parts;
  const { config } = recipe;
  const limits = limitsAfter(caller, defaultLimits(pricing.tool_call_cap), allowance);
  await requireCredit(parts, caller.workspaceId);
  await checkEnvironment(parts, caller.workspaceId, config, { isSaved: recipe.id !== null });
  await sandboxes.check();
  await parts.toolchains.require(config.toolchains);

  const shapes = await parts.secrets.placeholderShapes(caller.workspaceId, config.secrets);
  const bindings = await parts.secrets.bindings(caller.workspaceId);
  const placeholders = JSON.stringify(newPlaceholders(config, shapes, bindings));
  const pinned = await withImagePinned(parts, caller.workspaceId, config);
  const enforced = { ...recipe, config: await withTwinsDenied(parts, caller.workspaceId, pinned) };
  const session = newSession(parts, caller, enforced, placeholders, limits);
  const author = git_author ?? (await authorFor(parts.db, caller.personId));
  if (author) session.git_author = JSON.stringify(author);
  // The tool session comes first, so that a backend which is down leaves nothing here.
  const tools = config.tools?.composio;
  if (tools) Object.assign(session, await currentBackend(parts).open(caller, session, tools));
  const lease = await sessions
    .create(session, async (change) => {
      await requireNotRemoved(change.trx, caller.personId);
      if (config.tools?.veri) await mintSessionKey(change, parts.vault);
      await alongside?.(change);
      change.rollbacks.push((later) => close(later, 'database_unavailable'));
      return acquireLease(change, 'start');
    })
    .catch(async (error) => {
      await backendOf(parts, session).close(session);
      throw error;
    });

  try {
    const { home, workspace } = volumesOf(session.id);
    await sandboxes.createVolume(home, { '.mcp.json': MCP_CONFIG.path });
    await sandboxes.createVolume(workspace);
    await sessions.change(session.id, async (change) => {
      await releaseLease(change, lease.id);
      if (change.session.status === 'starting') change.setStatus('idle');
      noteBudget(change);
    });
    return session.id;
  } catch (thrown) {
    const error = explain(thrown, parts.log);
    // A chore then deletes whatever was made for it.
    await sessions.settle(session.id, async (change) => {
      await releaseLease(change, lease.id);
      await close(change, error.code);
    });
    throw error;
  }
}

export function updateAllowance(
  { sessions }: Parts<'sessions'>,
  caller: Caller,
  id: string,
  allowance: Allowance,
): Promise<void> {
  return sessions.change(id, (change) => {
    change.update(limitsAfter(caller, change.session, allowance));
    if (allowance.budget_usd === undefined) return;
    change.update({ budget_reached_at: null });
    noteBudget(change);
  });
}

export async function endSession(parts: LifecycleParts, id: string): Promise<void> {
  const markEnded = (): Promise<void> => parts.sessions.change(id, (change) => close(change));
  await markEnded().catch(async (error) => {
    if (codeOf(error) !== 'disk_full') throw error;
    // The session's files may be what leaves the database no room to record the end.
    await deleteFiles(parts, id);
    await markEnded();
  });
  await untilStopped(parts, id);
  await cleanUp(parts, id);
}

/** Deletes all that a session which is over still holds, but for its transcript and its usage. Safe to repeat. */
export async function cleanUp(parts: LifecycleParts, id: string): Promise<void> {
  const { db, sessions } = parts;
  const session = await selectSession(db, id).executeTakeFirstOrThrow();
  if (session.cleaned_at !== null) return;
  // The files go first, so that neither a full disk nor a backend that is down keeps the space from being freed.
  await deleteFiles(parts, id);
  await backendOf(parts, session).close(session);
  await db.deleteFrom('receipts').where('session_id', '=', id).execute();
  await sessions.change(id, (change) =>
    change.update({
      placeholders: NO_PLACEHOLDERS,
      user_instructions: null,
      sealed_tool_key: null,
      sealed_session_key: null,
      setup_result_id: null,
      cleaned_at: change.now,
    }),
  );
}

async function deleteFiles({ sandboxes }: Parts<'sandboxes'>, id: string): Promise<void> {
  await Promise.all(Object.values(volumesOf(id)).map((volume) => sandboxes.deleteVolume(volume)));
}

function newSession(
  { pricing, clock }: Parts<'pricing' | 'clock'>,
  { workspaceId, personId }: Caller,
  recipe: Recipe,
  placeholders: string,
  limits: SessionLimits,
): Insertable<SessionRow> & OwnedRow & ToolAccess {
  return {
    id: newId('ses'),
    workspace_id: workspaceId,
    person_id: personId,
    acting_person_id: personId,
    sandbox_people: '',
    has_personal_accounts: usesPersonalAccounts(recipe.config) ? 1 : 0,
    environment_id: recipe.id,
    environment_version: recipe.version,
    environment: JSON.stringify(recipe.config),
    status: 'starting',
    conversation_id: randomUUID(),
    placeholders,
    tool_session_id: null,
    hosted_mcp_url: null,
    sealed_tool_key: null,
    tool_calls: 0,
    tool_calls_taken_back: 0,
    ...limits,
    tool_call_micros_per_1k: toMicros(pricing.tool_call_usd_per_1k),
    sandbox_micros_per_hour: toMicros(pricing.sandbox_usd_per_hour),
    sandbox_ms: 0,
    busy_offset_ms: 0,
    input_tokens: 0,
    output_tokens: 0,
    cache_read_tokens: 0,
    cache_write_tokens: 0,
    last_seq: 0,
    created_at: clock.now(),
    updated_at: clock.now(),
    was_shared_to_work: 0,
    is_held_by_admin: 0,
    has_baseline: 1,
    has_begun_setup: 0,
    is_cloned: 0,
  };
}
