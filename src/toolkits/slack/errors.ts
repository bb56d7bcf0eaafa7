import { isJsonObject } from '../../base/json.ts';
import { AppRefusal } from '../../engine/toolkit/app.ts';

const STATUSES: [number, RegExp][] = [
  [401, /^(not_authed|invalid_auth|token_revoked|token_expired|account_inactive)$/],
  [
    403,
    /^(missing_scope|not_allowed_token_type|no_permission|access_denied|restricted_action|not_in_channel)$/,
  ],
  [404, /_not_found$/],
  [429, /^rate_?limited$/],
  [503, /^(internal_error|fatal_error|service_unavailable|request_timeout)$/],
];

const ADVICE = new Map([
  ['not_in_channel', 'Join it with SLACK_JOIN_AN_EXISTING_CONVERSATION, or ask a member for an invitation.'],
  ['channel_not_found', 'A private channel is visible only to its members. SLACK_FIND_CHANNELS finds ids.'],
  ['message_not_found', 'Give the ts exactly as Slack gave it, with the channel that the message is in.'],
  ['not_allowed_token_type', 'This method needs a user token (xoxp-). Connect an account that has one.'],
  ['is_archived', 'Restore the channel with SLACK_UNARCHIVE_CHANNEL first.'],
  ['cant_update_message', 'An account can edit only its own messages.'],
  ['name_taken', 'A channel, perhaps an archived one, has that name.'],
]);

function codeIn(body: unknown): string | undefined {
  return isJsonObject(body) && body.ok === false ? String(body.error ?? 'unknown_error') : undefined;
}

/** Slack answers nearly every failure with HTTP 200 and `ok: false`. */
export function failureIn(body: unknown): number | undefined {
  const code = codeIn(body);
  return code === undefined ? undefined : (STATUSES.find(([, codes]) => codes.test(code))?.[0] ?? 400);
}

export function describeError(body: unknown): string | undefined {
  const code = codeIn(body);
  if (code === undefined || !isJsonObject(body)) return undefined;
  const { needed, errors, response_metadata } = body;
  const details =
    [isJsonObject(response_metadata) && response_metadata.messages, errors].find(Array.isArray) ?? [];
  return [
    `${code}.`,
    ...details.map((detail: unknown) => (typeof detail === 'string' ? detail : JSON.stringify(detail))),
    needed && `Add the scope ${needed} to the Slack app, install it again and reconnect the account.`,
    ADVICE.get(code),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether Slack refused with one of these error codes. */
export function isRefusal(error: unknown, ...codes: string[]): boolean {
  return error instanceof AppRefusal && codes.includes(codeIn(error.reply.body) ?? '');
}
