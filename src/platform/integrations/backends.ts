import { type BuiltInParts, builtInBackend } from './built-in/backend.ts';
import { hostedBackend } from './hosted/backend.ts';
import type { HostedSessionParts } from './hosted/sessions.ts';
import type { ToolAccess, ToolBackend } from './tool-backend.ts';

export type BackendParts = BuiltInParts & HostedSessionParts;

/** For accounts, environments and new sessions. */
export function currentBackend(parts: BackendParts): ToolBackend {
  return parts.composio.backend === 'hosted' ? hostedBackend(parts) : builtInBackend(parts);
}

/** A session stays with the backend that it began with, whatever the operator has chosen since. */
export function backendOf(parts: BackendParts, session: ToolAccess): ToolBackend {
  return session.hosted_mcp_url ? hostedBackend(parts) : builtInBackend(parts);
}
