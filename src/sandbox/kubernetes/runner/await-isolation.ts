import { setTimeout as sleep } from 'node:timers/promises';
import { reachable } from './probe.ts';
import type { Address } from './protocol.ts';

// The first container of a pod that has an environment's image. That image's own code could run before the runner
// and answer for it, so this one, in the operator's image, holds the pod back until its network is closed.

const PATIENCE_MS = 10_000;
const RETRY_MS = 100;

const [server, ...forbidden] = process.argv.slice(2).map((text): Address => JSON.parse(text));
const deadline = performance.now() + PATIENCE_MS;
// While nothing at all can be reached, the network may merely not be up yet.
while ((await reachable(server ? [server] : [])).length === 0 || (await reachable(forbidden)).length > 0) {
  if (performance.now() > deadline) {
    console.error('The pod cannot reach the server, or can reach more than its ports');
    process.exit(1);
  }
  await sleep(RETRY_MS);
}
