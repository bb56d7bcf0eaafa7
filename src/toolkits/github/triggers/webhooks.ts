import { timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { checkKeepingDigits } from '../../../base/number-checks.ts';
import type { Delivery, Webhooks } from '../../../engine/toolkit/trigger.ts';
import type { Repository } from '../fields.ts';

export const webhooks: Webhooks = {
  directions:
    'In the settings of the repository or its organization, open Webhooks and add one. Enter the URL, choose ' +
    'application/json as the content type, make up a long secret, and select the events that you need: ' +
    'Issues, Issue comments, Pull requests and Pushes.',
  // GitHub's signature covers no timestamp. A replayed delivery is harmless, since its events have the same keys.
  isAuthentic({ headers, body }, sign) {
    const signature = /^sha256=([\da-f]{64})$/.exec(headers.get('x-hub-signature-256') ?? '')?.[1];
    return signature !== undefined && timingSafeEqual(Buffer.from(signature, 'hex'), sign(body));
  },
};

/** The payload of a delivery, if it is this kind of event in this repository. */
export function payloadOf<Payload>(
  { headers, payload }: Delivery,
  event: string,
  { owner, repo }: Repository,
  schema: z.ZodType<Payload>,
): Payload | undefined {
  const origin = z.object({ repository: z.object({ full_name: z.string() }) }).safeParse(payload).data;
  const isOurs = origin?.repository.full_name.toLowerCase() === `${owner}/${repo}`.toLowerCase();
  return isOurs && headers.get('x-github-event') === event
    ? checkKeepingDigits(schema, payload).data
    : undefined;
}
