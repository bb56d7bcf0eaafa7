import type { JsonObject } from '../../base/json.ts';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CLIENT_KEY = 'io.modelcontextprotocol/clientInfo';

/** What MCP over HTTP says in headers, and over stdio only in its messages. */
export class HttpHeaders {
  /** Before the protocol's version of 2026, these two are said only once, in `initialize`. */
  #version: unknown;
  #client: unknown;

  of([{ method, params } = {}]: JsonObject[]): Record<string, string> {
    const { _meta: meta = {}, name, uri, clientInfo } = Object(params);
    if (method === 'initialize') [this.#version, this.#client] = [undefined, clientInfo];
    const ownVersion = Object(meta)[VERSION_KEY];
    const client = Object(Object(meta)[CLIENT_KEY] ?? this.#client);
    const said = {
      'mcp-protocol-version': ownVersion ?? this.#version,
      ...(ownVersion && { 'mcp-method': method, 'mcp-name': name ?? uri }),
    };
    const clientName = client.title ?? client.name;
    return {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...Object.fromEntries(
        Object.entries(said).flatMap(([header, value]) =>
          typeof value === 'string' ? [[header, encoded(value)]] : [],
        ),
      ),
      ...(typeof clientName === 'string' && {
        'tollgate-client': encodeURIComponent(clientName.slice(0, 100).toWellFormed()),
      }),
    };
  }

  noteAnswer({ result }: JsonObject): void {
    this.#version ??= Object(result).protocolVersion;
  }
}

/** MCP's own form for a value that a header cannot hold. */
function encoded(value: string): string {
  return /^[!-~]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
