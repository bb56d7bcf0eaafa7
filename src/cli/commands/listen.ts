import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import { ApiError } from '../../client/api-error.ts';
import type { AppEvent, Tollgate } from '../../client/index.ts';
import { reveal } from '../../credentials/reveal.ts';
import { Secret } from '../../credentials/secret.ts';
import { newSigningSecret, signedHeaders } from '../../credentials/webhook-signature.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { note, plain, print } from '../terminal.ts';
import { clipped, type OutputOptions } from './output.ts';

const DATA_WIDTH = 200;
const FORWARD_TIMEOUT_MS = 15 * SECOND;

export function listen(
  name: string | undefined,
  options: OutputOptions & { forward?: string },
): Promise<void> {
  const forward = options.forward === undefined ? undefined : forwarderTo(options.forward);
  return interruptibly((signal) =>
    withClient(options, async (client) => {
      for await (const event of follow(client, await instanceNamed(client, name), signal)) {
        const { timestamp, metadata, data } = event;
        const summary = `${timestamp}  ${metadata.trigger_slug}  ${clipped(JSON.stringify(data), DATA_WIDTH)}`;
        print(options.json ? JSON.stringify(event) : plain(summary));
        await forward?.(event, signal);
      }
    }),
  );
}

async function instanceNamed(client: Tollgate, name: string | undefined): Promise<string | undefined> {
  if (name === undefined || name.startsWith('ti_')) return name;
  const { instance_id } = await client.triggers.get(name);
  if (instance_id) return instance_id;
  throw new CliError(
    `${name} has a schedule, and so no events to listen to. See its runs with: tollgate triggers show ${name}`,
  );
}

/** Resumes from the last event when the connection is cut, as by a restart. */
async function* follow(
  client: Tollgate,
  instanceId: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<AppEvent> {
  let after: string | undefined;
  while (!signal.aborted) {
    let wasOpen = false;
    try {
      for await (const { position, event } of client.triggers.events({
        instance_id: instanceId,
        after,
        signal,
      })) {
        [after, wasOpen] = [position, true];
        if (event) yield event;
        else note('Listening. Stop with Ctrl-C.');
      }
    } catch (error) {
      const isRefusal = error instanceof ApiError && (error.status ?? 500) < 500;
      if (!signal.aborted && (isRefusal || after === undefined)) throw error;
    }
    if (signal.aborted) return;
    if (wasOpen) note('The connection to Tollgate was cut. Trying again.');
    await sleep(SECOND);
  }
}

/** Events are posted from this machine, so the server need not be able to reach the URL. Each is tried once. */
function forwarderTo(url: string): (event: AppEvent, signal: AbortSignal) => Promise<void> {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new CliError('--forward is not a URL. Give one such as http://localhost:3000/webhook.');
  }
  const given = process.env.COMPOSIO_WEBHOOK_SECRET;
  const secret = given ? new Secret(given) : newSigningSecret('V3');
  if (!given) note(`Signing with ${reveal(secret)}. To use your own secret, set COMPOSIO_WEBHOOK_SECRET.`);

  return async (event, interrupted) => {
    const body = JSON.stringify(event);
    const headers = signedHeaders('V3', [secret], { id: event.id, body }, Date.now());
    const signal = AbortSignal.any([interrupted, AbortSignal.timeout(FORWARD_TIMEOUT_MS)]);
    try {
      const reply = await request(url, { method: 'POST', headers, body, signal });
      await reply.body.dump();
      note(`  Forwarded: ${reply.statusCode}`);
    } catch (error) {
      note(
        `  Not forwarded (${signal.aborted ? 'no answer' : codeOf(error)}). Check that the receiver is running.`,
      );
    }
  };
}
