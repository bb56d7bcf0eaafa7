import type { Source } from '../../engine/toolkit/toolkit.ts';

/** Where an address was published, and when. */
export function repository(name: string, date: string): Source {
  return { name: `github.com/${name}`, date };
}

export const AWESOME = repository('jaw9c/awesome-remote-mcp-servers', '2026-06-23');
export const CLOUDFLARE = repository('cloudflare/mcp-server-cloudflare', '2026-07-30');
export const CONNECTORS = {
  name: "Anthropic's connector directory, as copied in github.com/UsefulSoftwareCo/integrations",
  date: '2026-04-30',
};
export const CURSOR = repository('cursor/plugins', '2026-08-07');
export const DOCKER = repository('docker/mcp-registry', '2026-07-08');
export const MCPTEST = repository('integry/mcptest', '2026-08-18');
export const NANGO = repository('NangoHQ/nango', '2026-08-21');
export const PLUGINS = repository('anthropics/claude-plugins-official', '2026-08-21');
/** Its survey of how servers sign people in. */
export const SWEEP = repository('integry/mcptest', '2026-10-25');
export const WORK_PLUGINS = repository('anthropics/knowledge-work-plugins', '2026-08-20');
export const ZOOM = repository('zoom/skills', '2026-07-11');
