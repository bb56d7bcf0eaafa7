import { TollgateError } from '../../base/errors.ts';
import { endpointOf } from '../../base/hosts.ts';
import type { Visit } from '../../credentials/app-messages.ts';
import type { AuditLog } from './audit-log.ts';

/** Puts a page that a session's tool went to in that session's egress log. */
export function recordVisit(audit: AuditLog, sessionId: string, { method, url, status, error }: Visit): void {
  const isAboutToBeSent = status === undefined && !error;
  // One call can hold more addresses than may wait to be written, and would so hide the last of them.
  if (isAboutToBeSent && audit.isBehind) {
    throw new TollgateError(
      'rate_limited',
      'This call was not sent: too many addresses wait to be logged. Repeat it with fewer.',
    );
  }
  const result = { endpoint: endpointOf(url), method, path: url.pathname, secrets: [], status };
  audit.record(sessionId, { ...result, ...(error && { error }) });
}
