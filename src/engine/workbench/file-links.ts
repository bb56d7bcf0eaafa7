import { HOUR, isoTime } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { Secret } from '../../base/secret.ts';
import type { Services } from '../../base/services.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';

export const LINK_PATH = '/workbench/files';
const LIFETIME_MS = HOUR;

type Method = 'GET' | 'PUT';

interface Grant {
  workspaceId: string;
  id: string;
  path: string;
  expiresAt: number;
}

/** An address that lets whoever has it download, or upload, this one file for a while. Nothing is stored. */
export function fileLink(
  { vault, clock, publicUrl }: Services,
  { workspaceId, id }: ToolSession,
  method: Method,
  path: string,
): { url: string; expires_at: string } {
  const grant: Grant = { workspaceId, id, path, expiresAt: clock.now() + LIFETIME_MS };
  const token = vault.seal(new Secret(JSON.stringify(grant)), `file_links/${method}`);
  return { url: `${publicUrl}${LINK_PATH}/${token}`, expires_at: isoTime(grant.expiresAt) };
}

export function openFileLink({ vault, clock }: Services, method: Method, token: string): Grant {
  const refusal = new TollgateError(
    'not_found',
    `This address has expired, is incomplete, or is not for ${method}. Ask for a new one.`,
  );
  let grant: Grant;
  try {
    grant = JSON.parse(vault.open(token, `file_links/${method}`).reveal());
  } catch {
    throw refusal;
  }
  if (grant.expiresAt <= clock.now()) throw refusal;
  return grant;
}
