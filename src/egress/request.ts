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
  method: string;
  /** The path and the query. */
  target: string;
  path: string;
  /** Without those that concern only the hop to the proxy. */
  headers: Header[];
  /** A host that the request names and that is not `endpoint`. */
  otherHost: string | undefined;
}

/** What a CONNECT opened. */
export interface Tunnel {
  endpoint: Endpoint;
  isTls: boolean;
  serverName?: string;
}

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;
const ABSOLUTE_URL = /^(https?):\/\/([^/?#]+)(.*)$/i;

export function isEndToEnd([name]: Header): boolean {
  return !HOP_BY_HOP.test(name);
}

export function headerList(headers: NodeJS.Dict<string | string[]>): Header[] {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): Header => [name, value]),
  );
}

export function readRequest(message: IncomingMessage, tunnel: Tunnel | undefined): EgressRequest {
  const [, scheme, urlHost, rest = message.url ?? ''] = ABSOLUTE_URL.exec(message.url ?? '') ?? [];
  const target = urlHost && !rest.startsWith('/') ? `/${rest}` : rest;
  const isTls = tunnel?.isTls ?? scheme?.toLowerCase() === 'https';
  const endpoint = tunnel?.endpoint ?? parseEndpoint(urlHost ?? '', isTls ? 443 : 80);
  if (!endpoint || !target.startsWith('/')) {
    throw new TollgateError(
      'invalid_request',
      'This is a proxy. Send CONNECT, or a request with a whole http:// URL.',
    );
  }

  const names = [urlHost, tunnel?.serverName, ...(message.headersDistinct.host ?? [])];
  return {
    endpoint,
    isTls,
    isWebSocket: false,
    method: message.method ?? 'GET',
    target,
    path: target.split('?', 1)[0] ?? target,
    headers: headerList(message.headersDistinct).filter(
      (header) => header[0] !== 'host' && isEndToEnd(header),
    ),
    otherHost: names.find((name) => name !== undefined && !refersTo(name, endpoint)),
  };
}

function refersTo(name: string, { host, port }: Endpoint): boolean {
  const authority = parseAuthority(name);
  return authority?.host === host && (authority.port ?? port) === port;
}
