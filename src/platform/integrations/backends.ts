import type { Platform } from '../platform.ts';
import { builtInBackend } from './built-in/backend.ts';
import { hostedBackend } from './hosted/backend.ts';
import type { ToolAccess, ToolBackend } from './tool-backend.ts';

/** For accounts, environments and new sessions. */
export function currentBackend(platform: Platform): ToolBackend {
  return platform.composio.backend === 'hosted' ? hostedBackend(platform) : builtInBackend(platform);
}

/** A session stays with the backend that it began with, whatever the operator has chosen since. */
export function backendOf(platform: Platform, session: ToolAccess): ToolBackend {
  return session.hosted_mcp_url ? hostedBackend(platform) : builtInBackend(platform);
}
