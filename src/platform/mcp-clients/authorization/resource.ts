// A resource is OAuth's word for what a token opens: here, one environment's MCP URL.
import { unescape as percentDecode } from 'node:querystring';
import { isLoopbackName } from '../../../base/hosts.ts';

/** A resource's metadata is at its own path, after this. */
export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';

/**
 * The server's address as a client wrote it. Clients compare it with the resource letter by letter, and on a laptop
 * people type "localhost" and "127.0.0.1" alike. Any other name gives the public URL.
 */
export function addressAsTyped(publicUrl: string, typed: string): string {
  const url = new URL(publicUrl);
  const { hostname = '', port } = URL.parse(typed) ?? {};
  if (!isLoopbackName(url.hostname) || !isLoopbackName(hostname) || port !== url.port) return publicUrl;
  url.hostname = hostname;
  return url.href.replace(/\/$/, '');
}

/** The environment that a `resource` parameter names. Undefined unless it is an MCP URL of this server. */
export function environmentNameIn(publicUrl: string, resource: string): string | undefined {
  const url = URL.parse(resource);
  if (!url) return undefined;
  const [, address, name] = /^(.+)\/environments\/([^/]+)\/mcp\/?$/.exec(url.origin + url.pathname) ?? [];
  const own = new URL(addressAsTyped(publicUrl, resource)).href.replace(/\/$/, '');
  return name && address === own ? percentDecode(name) : undefined;
}
