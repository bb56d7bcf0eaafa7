import type { Readable } from 'node:stream';
import { MINUTE } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Errand } from '../../../base/peers.ts';
import { responseBody } from '../../../base/response-body.ts';
import { refuseKnownValues } from '../../../credentials/known-values/refuse.ts';
import { EVENT_STREAM_HEADERS } from '../../../tenancy/event-stream.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import type { WorkloadRow } from '../rows.ts';
import type { LaunchParts } from '../workloads/launch.ts';
import { getWorkload, topicOf } from '../workloads/store.ts';
import { wakeDeployment } from './deployments.ts';

export type InferenceParts = LaunchParts & Parts<'peers'>;

const WAIT_MS = 2 * MINUTE;
/** A replica's answer while its engine is ending. No engine's reply is passed on with this status. */
const NO_ENGINE = 202;

const CHAT: Errand<{ id: string; body: string }> = { name: 'chat', what: 'the deployment' };

/** Passes the calls that any replica gets to the engines that this one runs. */
export function answerPeersChats({ peers, compute }: Parts<'peers' | 'compute'>): void {
  peers.register(CHAT, async ({ id, body }, signal) => {
    const reply = await compute.engines.get(id)?.chat(body, signal);
    if (!reply) return new Response('', { status: NO_ENGINE });
    return passOn(reply.statusCode, reply.headers['content-type'], reply);
  });
}

/** Passes a chat completion to a deployment's engine, and wakes the deployment if it is scaled to zero. */
export async function chat(
  parts: InferenceParts,
  caller: Caller,
  idOrName: string,
  fields: object,
  request: Request,
): Promise<Response> {
  const { db, clock, stop, notifier, peers } = parts;
  const get = (id: string): Promise<WorkloadRow> => getWorkload(db, caller.workspaceId, 'deployment', id);
  const { id, name } = await get(idOrName);
  await refuseKnownValues(parts, caller.workspaceId, fields, 'Take it out of the request.');
  const body = JSON.stringify({ ...fields, model: name });
  const deadline = clock.elapsed() + WAIT_MS;

  for await (const _ of notifier.watch(topicOf(id), request.signal)) {
    const deployment = await get(id);
    requireCallable(deployment);
    if (deployment.status === 'scaled_to_zero') {
      await wakeDeployment(parts, caller, deployment, ['scaled_to_zero']);
    } else if (deployment.status === 'serving' && deployment.instance_id) {
      const reply = await peers.ask(deployment.instance_id, CHAT, { id, body }, request.signal);
      if (reply.status !== NO_ENGINE) return reply;
      await reply.body?.cancel();
    }
    if (clock.elapsed() >= deadline || stop.stopping.aborted) break;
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

/** An engine runs a model that anyone may have made, so none of its headers reaches the caller. */
function passOn(status = 502, type: string | undefined, body: Readable): Response {
  return new Response(responseBody(body), {
    status: status === 200 || (status >= 400 && status < 600) ? status : 502,
    headers: {
      ...EVENT_STREAM_HEADERS,
      'content-type': type?.startsWith('text/event-stream') ? 'text/event-stream' : 'application/json',
    },
  });
}

function unavailable(message: string): TollgateError {
  return new TollgateError('deployment_unavailable', message, { headers: { 'retry-after': '5' } });
}
