import { Readable } from 'node:stream';
import { type Dispatcher, request as send } from 'undici';
import { MINUTE } from '../../../base/clock.ts';
import type { WorkloadRow } from '../../../base/database/tables.ts';
import { TollgateError } from '../../../base/errors.ts';
import { unreachable } from '../../../base/outbound/outbound.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import type { Platform } from '../../platform.ts';
import { keyHeadersOf } from '../access.ts';
import { getWorkload, topicOf } from '../workloads/store.ts';
import { wakeDeployment } from './deployments.ts';

const WAIT_MS = 2 * MINUTE;
const RELAYED = 'x-tollgate-relayed';

interface Call {
  caller: Caller;
  idOrName: string;
  body: object;
  request: Request;
}

/** Passes a chat completion to a deployment's engine, waking the deployment if it is parked. */
export async function chat(
  platform: Platform,
  call: Call,
  peers: Map<string, Dispatcher>,
): Promise<Response> {
  const { db, clock, compute, instance, notifier } = platform;
  const { caller, request } = call;
  const scope = { workspace_id: caller.workspaceId, kind: 'deployment' } as const;
  const { id, name } = await getWorkload(db, scope, call.idOrName);
  const body = JSON.stringify({ ...call.body, model: name });
  const deadline = clock.now() + WAIT_MS;

  for await (const _ of notifier.watch(topicOf(id), request.signal)) {
    const deployment = await getWorkload(db, scope, id);
    requireCallable(deployment);
    if (deployment.status === 'scaled_to_zero') {
      await wakeDeployment(platform, caller, deployment, ['scaled_to_zero']);
    } else if (deployment.status === 'serving') {
      const reply = await compute.engines.get(id)?.chat(body, request.signal);
      if (reply) return passOn(reply.statusCode, reply.headers['content-type'], reply);
      if (deployment.instance_id !== instance.id) return relay(platform, deployment, body, request, peers);
    }
    if (clock.now() >= deadline || compute.isStopping) break;
  }
  throw unavailable('The deployment is still waiting for hardware, or starting. Call again in a moment.');
}

function requireCallable({ status, failure_message }: WorkloadRow): void {
  if (status === 'stopped')
    throw new TollgateError('wrong_status', 'The deployment is stopped. Wake it first.');
  if (status === 'failed') {
    throw new TollgateError(
      'wrong_status',
      `The deployment has failed. Wake it to try again. ${failure_message}`,
    );
  }
  if (status === 'unhealthy')
    throw unavailable('The deployment is failing its health check. Call again in a moment.');
}

/** Only the server that holds a sandbox can reach into it. That server checks the caller's key again. */
async function relay(
  { outbound }: Platform,
  { id, instance_url: origin }: WorkloadRow,
  body: string,
  request: Request,
  peers: Map<string, Dispatcher>,
): Promise<Response> {
  const url = URL.parse(`/v1/deployments/${id}/chat/completions`, origin ?? '');
  if (!url || request.headers.has(RELAYED)) {
    throw unavailable(
      'Another server holds the deployment, and this one cannot reach it. The operator sets TOLLGATE_PEER_URL on each server to its own address.',
    );
  }
  const dispatcher = peers.get(url.origin) ?? outbound.trusting(url);
  peers.set(url.origin, dispatcher);
  const reply = await send(url, {
    dispatcher,
    body,
    signal: request.signal,
    headersTimeout: 0,
    bodyTimeout: 0,
    method: 'POST',
    headers: { ...keyHeadersOf(request), [RELAYED]: 'true' },
  }).catch((error) => {
    throw unreachable('the server that holds the deployment', error);
  });
  return passOn(reply.statusCode, String(reply.headers['content-type']), reply.body);
}

/** An engine runs a model that anyone may have made, so none of its headers reaches the caller. */
function passOn(status = 502, type: string | undefined, body: Readable): Response {
  return new Response(Readable.toWeb(body), {
    status: status === 200 || (status >= 400 && status < 600) ? status : 502,
    headers: {
      'content-type': type?.startsWith('text/event-stream') ? 'text/event-stream' : 'application/json',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    },
  });
}

function unavailable(message: string): TollgateError {
  return new TollgateError('deployment_unavailable', message, { headers: { 'retry-after': '5' } });
}
