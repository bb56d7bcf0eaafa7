import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { z } from 'zod';
import { codeOf, TollgateError } from '../base/errors.ts';
import { type Endpoint, endpointOf, formatEndpoint } from '../base/hosts.ts';
import { CONNECT_TIMEOUT_MS, type Network, secure } from '../base/outbound/dial.ts';
import { Secret } from './secret.ts';

interface UpstreamProxy {
  endpoint: Endpoint;
  isTls: boolean;
  /** Empty without a user. */
  authorization: string;
}

export const upstreamProxySchema = z
  .string()
  .trim()
  .refine(
    (text) => /^https?:\/\/[^/?#]+\/?$/i.test(text) && URL.canParse(text),
    'must be a URL such as "http://proxy.corp.example:3128", with any user and password percent-encoded.',
  )
  .transform((text) => {
    const url = new URL(text);
    const login = url.username && percentDecode(`${url.username}:${url.password}`);
    const authorization = login && `Basic ${Buffer.from(login).toString('base64')}`;
    const proxy = { endpoint: endpointOf(url), isTls: url.protocol === 'https:', authorization };
    return {
      password: new Secret(login.slice(login.indexOf(':') + 1)),
      dial: (network: Network, addresses: LookupAddress[], port: number) =>
        dialThrough(proxy, network, addresses, port),
    };
  });

/**
 * Has the operator's proxy connect to one of `addresses`. The proxy never gets the host's name, which it could
 * resolve to an address that was not checked.
 */
async function dialThrough(
  proxy: UpstreamProxy,
  network: Network,
  addresses: LookupAddress[],
  port: number,
): Promise<Socket> {
  let problem = 'no address';
  // IPv4 first: every proxy reaches it.
  for (const { address, family } of addresses.toSorted((a, b) => a.family - b.family)) {
    const target = formatEndpoint({ host: family === 6 ? `[${address}]` : address, port });
    try {
      const [{ statusCode }, socket] = await askToConnect(proxy, network, target);
      if (statusCode === 200) return socket;
      socket.destroy();
      problem = `it answered ${statusCode}`;
      if (statusCode === 407) break;
    } catch (error) {
      problem = codeOf(error) ?? 'no answer';
      break;
    }
  }
  throw new TollgateError(
    'upstream_unreachable',
    `The operator's proxy made no connection (${problem}). Check outbound.proxy in tollgate.toml, and that it allows CONNECT to an IP address on port ${port}.`,
  );
}

async function askToConnect(
  { endpoint, isTls, authorization }: UpstreamProxy,
  network: Network,
  target: string,
): Promise<[IncomingMessage, Socket]> {
  const plain = await network.dial(await network.resolve(endpoint.host), endpoint.port);
  const socket = isTls ? await secure(plain, endpoint.host) : plain;
  const asking = request({
    method: 'CONNECT',
    path: target,
    headers: { host: target, ...(authorization && { 'proxy-authorization': authorization }) },
    createConnection: () => socket,
  });
  try {
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
    const [reply, , head] = await once(asking.end(), 'connect', { signal });
    socket.unshift(head);
    return [reply, socket];
  } catch (error) {
    asking.on('error', () => {}).destroy();
    throw error;
  }
}
