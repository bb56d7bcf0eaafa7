import type { OwnedRow } from '../../base/database/row.ts';
import type { List, PageQuery } from '../../base/paging.ts';
import type { Secret } from '../../credentials/secret.ts';
import type { Revocation } from '../../engine/accounts/revoke.ts';
import type { Caller } from '../../tenancy/keys.ts';
import type { ToolSettings } from './tool-settings.ts';
import type { Account, ConnectRequest, ToolkitInfo } from './wire.ts';

/** What a session stores about its tool session. */
export interface ToolAccess {
  tool_session_id: string | null;
  sealed_tool_key: string | null;
  /** Set if its tool session is at hosted Composio. */
  hosted_mcp_url: string | null;
}

/** The columns of a session that a backend reads. */
type Owner = OwnedRow & ToolAccess;

/** Throws if a permission rule names a tool of `composio` and could never apply. */
export type RuleCheck = (rule: string, param: string) => void;

/** Whatever serves `tools.composio`: Tollgate's own engine, or hosted Composio. */
export interface ToolBackend {
  /** Throws for a setting that it could not honour. It makes nothing. Saved settings passed this check once. */
  check(workspaceId: string, settings: ToolSettings, isSaved: boolean): Promise<RuleCheck>;
  /** Makes a session's tool session. If it throws, it leaves none behind. */
  open(caller: Caller, session: Owner, settings: ToolSettings): Promise<ToolAccess>;
  /** What the session's placeholder stands for. Throws if the session can no longer be served. */
  keyOf(session: Owner): Secret;
  /** Deletes the tool session, now or as soon as it can. Safe to repeat. */
  close(session: Owner): Promise<void>;
  accountsOf(caller: Caller): CallerAccounts;
}

/** The accounts that one caller may manage. The id of any other is not found. */
export interface CallerAccounts {
  describe(toolkit: string): Promise<ToolkitInfo>;
  /** An account that waits for its Connect Link. */
  link(toolkit: string, request: ConnectRequest): Promise<Account & { redirect_url: string }>;
  /** An account that is active at once, with the request's credential. */
  add(toolkit: string, request: ConnectRequest): Promise<Account>;
  list(query: PageQuery & { everyone?: boolean | undefined }): Promise<List<Account>>;
  makeDefault(accountId: string): Promise<Account>;
  disconnect(accountId: string): Promise<Revocation & { id: string }>;
}

/** The name under which the harness sees the tool engine. */
export const COMPOSIO_SERVER = 'composio';
export const COMPOSIO_PLACE = 'tools.composio.';
