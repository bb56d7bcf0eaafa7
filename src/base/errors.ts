/** Every error code, with the HTTP status that carries it. Programs match on these, so none is renamed. */
export const STATUS_BY_CODE = {
  invalid_request: 400,
  invalid_json: 400,
  invalid_toml: 400,
  invalid_archive: 400,
  invalid_arguments: 400,
  nesting_too_deep: 400,
  unsupported_setting: 400,
  unknown_toolkit: 400,
  unknown_tool: 400,
  missing_secret: 400,
  no_connected_account: 400,
  account_not_chosen: 400,
  token_rejected: 400,
  oauth_app_missing: 400,
  cannot_revoke: 400,
  idempotency_key_reused: 400,
  agent_tools_disabled: 400,
  reserved_mcp_server_name: 400,
  invalid_description: 400,
  invalid_skill: 400,
  invalid_dataset: 400,
  hardware_unavailable: 400,
  invalid_api_key: 401,
  credentials_required: 401,
  invalid_signature: 401,
  session_budget_exhausted: 402,
  insufficient_credits: 402,
  permission_denied: 403,
  person_removed: 403,
  session_key_scope: 403,
  tool_not_allowed: 403,
  tool_call_cap: 403,
  daily_tool_call_cap: 403,
  approval_pending: 403,
  approval_denied: 403,
  placeholder_out_of_scope: 403,
  host_not_allowed: 403,
  registry_download_only: 403,
  private_address: 403,
  host_mismatch: 403,
  ambiguous_path: 403,
  aws_minting_refused: 403,
  aws_request_unsignable: 403,
  mcp_tool_denied: 403,
  mcp_request_unreadable: 403,
  upgrade_not_allowed: 403,
  push_refused: 403,
  not_found: 404,
  request_timeout: 408,
  alias_taken: 409,
  name_taken: 409,
  in_use: 409,
  wrong_status: 409,
  account_not_connected: 409,
  config_version_conflict: 409,
  version_conflict: 409,
  call_in_progress: 409,
  toolkit_slug_taken: 409,
  last_operator_key: 409,
  last_admin_key: 409,
  run_in_progress: 409,
  session_paused: 409,
  sign_in_replaced: 409,
  session_not_active: 409,
  tool_session_owned: 409,
  harness_not_installed: 409,
  no_baseline: 409,
  changes_too_large: 409,
  setup_failed: 409,
  clone_failed: 409,
  pull_request_failed: 409,
  toolchain_missing: 409,
  request_too_large: 413,
  rate_limited: 429,
  too_many_connections: 429,
  too_many_sandboxes: 429,
  internal_error: 500,
  cannot_start: 500,
  files_unreadable: 500,
  app_error: 502,
  upstream_unreachable: 502,
  composio_unavailable: 502,
  harness_install_failed: 502,
  package_unavailable: 502,
  image_unavailable: 502,
  sandbox_unavailable: 503,
  deployment_unavailable: 503,
  database_unavailable: 503,
  replica_unreachable: 503,
  disk_full: 507,
  out_of_disk: 507,
  server_draining: 503,
} as const;

const TYPE_BY_STATUS: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  409: 'conflict_error',
  429: 'rate_limit_error',
};

export type ErrorCode = keyof typeof STATUS_BY_CODE;

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(STATUS_BY_CODE, code);
}

export interface ErrorBody {
  error: { type: string; code: string; message: string; param: string | null; current_version?: number };
}

interface ErrorOptions {
  /** The field at fault, as a dotted path. */
  param?: string | undefined;
  /** For the log only; never sent to a caller. */
  cause?: unknown;
  headers?: Record<string, string>;
  /** Of a `version_conflict`: the version that the message describes. */
  currentVersion?: number;
}

/** The one error type. Its message is shown to people and agents: it gives the cause and the fix, and no secret. */
export class TollgateError extends Error {
  override readonly name = 'TollgateError';
  readonly code: ErrorCode;
  readonly param: string | null;
  readonly headers: Record<string, string>;
  readonly #currentVersion: number | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    { param, cause, headers = {}, currentVersion }: ErrorOptions = {},
  ) {
    super(message, { cause });
    this.code = code;
    this.param = param ?? null;
    this.headers = headers;
    this.#currentVersion = currentVersion;
  }

  get status(): number {
    return STATUS_BY_CODE[this.code];
  }

  toBody(): ErrorBody {
    const type = TYPE_BY_STATUS[this.status] ?? (this.status < 500 ? 'invalid_request_error' : 'api_error');
    const conflict = this.#currentVersion !== undefined && { current_version: this.#currentVersion };
    return { error: { type, code: this.code, message: this.message, param: this.param, ...conflict } };
  }
}

/** Append it to any advice to change an environment. */
export const TAKES_NEW_SESSION =
  'A session keeps the environment that it began with, so a change there takes a new session.';

/** `problem` follows the field's name, as in "must be at most 50". */
export function invalidField(param: string, problem: string): TollgateError {
  return new TollgateError('invalid_request', `${param} ${problem}`, { param });
}

export function notFound(what: string, id: string): TollgateError {
  return new TollgateError('not_found', `There is no ${what} ${JSON.stringify(id)} in this workspace.`);
}

/** The `code` of a system or library error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && error.code !== undefined
    ? String(error.code)
    : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
