import type { ToolkitListing } from '../engine/composio/catalog-wire.ts';
import { ApiError } from './api-error.ts';

/**
 * Connects a vendor's MCP server with no credential, if the directory says that it is open to all. Undefined if it is
 * not, or if it has come to want a sign-in since.
 */
export async function connectIfOpen<Connected>(
  { auth_schemes }: ToolkitListing,
  connect: (request: { auth_scheme: string; credentials: Record<string, string> }) => Promise<Connected>,
): Promise<Connected | undefined> {
  if (auth_schemes[0] !== 'NO_AUTH') return undefined;
  return connect({ auth_scheme: 'NO_AUTH', credentials: {} }).catch((error) => {
    if (error instanceof ApiError && error.code === 'token_rejected') return undefined;
    throw error;
  });
}
