import { timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { MINUTE } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import type { Webhooks } from '../../engine/toolkit/trigger.ts';

/** The same limit as in Linear's own SDK. */
const MAX_AGE_MS = MINUTE;

export const webhooks: Webhooks = {
  directions:
    'As an admin, open https://linear.app/settings/api and add a webhook. Enter the URL and select Issues and ' +
    "Comments. The secret is the signing secret on the webhook's page.",
  isAuthentic({ headers, body }, sign, now) {
    const signature = headers.get('linear-signature') ?? '';
    if (!/^[\da-f]{64}$/.test(signature) || !timingSafeEqual(Buffer.from(signature, 'hex'), sign(body)))
      return false;
    return Math.abs(now - sentAt(body)) <= MAX_AGE_MS;
  },
};

/** Reads the time from the body, since the headers are not signed. NaN if the body has none. */
function sentAt(body: Buffer): number {
  try {
    return z.object({ webhookTimestamp: z.number() }).parse(readJson(body.toString())).webhookTimestamp;
  } catch {
    return Number.NaN;
  }
}
