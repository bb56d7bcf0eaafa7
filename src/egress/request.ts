import type { IncomingMessage } from 'node:http';
import { TollgateError } from '../base/errors.ts';
import { type Endpoint, parseAuthority, parseEndpoint } from '../base/hosts.ts';

/** The name is in lower case. */
export type Header = [name: string, value: string];

/** A request from a sandbox, as the policy sees it. What is checked is what is sent: nothing is normalised. */
export interface EgressRequest {
  endpoint: Endpoint;
  isTls: boolean;
  isWebSocket: boolean;
  hasBody: boolean;
  method: string;
  /** The path and the query. */
  target: string;
  path: string;
  /** Without the hop-by-hop headers, which concern only the connection to the proxy. */
  headers: Header[];
  /** A host that the request names and that is not `endpoint`. */
  otherHost: string | undefined;
}

/** What a CONNECT asked for, on a connection that the proxy reads. */
export interface OpenedConnection {
  endpoint: Endpoint;
  isTls: boolean;
  serverName?: string;
}

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;
const ABSOLUTE_URL = /^(https?):\/\/([^/?#]+)(.*)$/i;

export function isEndToEnd(name: string): boolean {
  return !HOP_BY_HOP.test(name);
}

function hasBody(headers: IncomingMessage['headers']): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}

export function asksForWebSocket({ method, headers }: IncomingMessage): boolean {
  if (method !== 'GET' || headers.upgrade?.toLowerCase() !== 'websocket') return false;
  return !hasBody(headers) && /(^|,)\s*upgrade\s*(,|$)/i.test(headers.connection ?? '');
}

export function readRequest(message: IncomingMessage, opened: OpenedConnection | undefined): EgressRequest {
  const [, scheme, urlHost, rest = message.url ?? ''] = ABSOLUTE_URL.exec(message.url ?? '') ?? [];
  const target = urlHost && !rest.startsWith('/') ? `/${rest}` : rest;
  const isTls = opened?.isTls ?? scheme?.toLowerCase() === 'https';
  const endpoint = opened?.endpoint ?? parseEndpoint(urlHost ?? '', isTls ? 443 : 80);
  if (!endpoint || !target.startsWith('/')) {
    throw new TollgateError(
      'invalid_request',
      'This is a proxy. Send CONNECT, or a request with a whole http:// URL.',
    );
  }

  const hosts = [urlHost, opened?.serverName];
  const headers: Header[] = [];
  const { rawHeaders } = message;
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const name = rawHeaders[at]?.toLowerCase() ?? '';
    const value = rawHeaders[at + 1] ?? '';
    if (name === 'host') hosts.push(value);
    else if (isEndToEnd(name)) headers.push([name, value]);
  }
  const query = target.indexOf('?');
  return {
    endpoint,
    isTls,
    isWebSocket: asksForWebSocket(message),
    hasBody: hasBody(message.headers),
    method: message.method ?? 'GET',
    target,
    path: query === -1 ? target : target.slice(0, query),
    headers,
    otherHost: hosts.find((name) => name !== undefined && !refersTo(name, endpoint)),
  };
}

export function refersTo(name: string, { host, port }: Endpoint): boolean {
  if (name === host || name === `${host}:${port}`) return true;
  const authority = parseAuthority(name);
  return authority?.host === host && (authority.port ?? port) === port;
}
