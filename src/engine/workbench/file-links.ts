import { HOUR, isoTime } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { Access } from '../../tenancy/keys.ts';

export const LINK_PATH = '/tool_files';
const LIFETIME_MS = HOUR;

export interface MountedFile {
  workspaceId: string;
  toolSessionId: string;
  path: string;
}

/** What an address may be for, by its method. */
interface Targets {
  GET: MountedFile;
  PUT: MountedFile | { uploadId: string };
}

/** An address that lets whoever has it download, or upload, this one file for a while, or until `maker` ends. Nothing is stored. */
export function fileLink<Method extends keyof Targets>(
  { transitCipher, clock, publicUrl }: Parts<'transitCipher' | 'clock' | 'publicUrl'>,
  method: Method,
  target: Targets[Method],
  maker: Access | undefined,
): { url: string; expires_at: string } {
  const expiresAt = clock.now() + LIFETIME_MS;
  const token = transitCipher.seal(
    JSON.stringify({ target, expiresAt, maker: maker && { keyId: maker.keyId, signInId: maker.signInId } }),
    `file_links/${method}`,
  );
  return { url: `${publicUrl}${LINK_PATH}/${token}`, expires_at: isoTime(expiresAt) };
}

export function openFileLink<Method extends keyof Targets>(
  { transitCipher, clock }: Parts<'transitCipher' | 'clock'>,
  method: Method,
  token: string,
): { target: Targets[Method]; maker: Access | undefined } {
  try {
    const { expiresAt, ...link } = readJson(transitCipher.open(token, `file_links/${method}`));
    if (expiresAt > clock.now()) return link;
  } catch {
    // A token that does not open is refused as an old one is.
  }
  throw new TollgateError(
    'not_found',
    `This address has expired, is incomplete, or is not for ${method}. Ask for a new one.`,
  );
}
