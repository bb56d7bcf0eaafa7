import { timingSafeEqual } from 'node:crypto';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import { isJsonObject } from '../../../base/json.ts';
import type { ToolData } from '../../../engine/toolkit/tool.ts';
import type { Delivery, Webhooks } from '../../../engine/toolkit/trigger.ts';
import { call } from '../api.ts';

const MAX_AGE_MS = 5 * MINUTE;

export const webhooks: Webhooks = {
  directions:
    'At https://api.slack.com/apps, open the app. The secret is the Signing Secret under Basic Information. ' +
    'Under Event Subscriptions, enter the URL as the Request URL and subscribe to the events that you need: ' +
    'message.channels, message.groups, message.im, message.mpim, reaction_added and channel_created.',
  isAuthentic({ headers, body }, sign, now) {
    const sentAt = headers.get('x-slack-request-timestamp');
    const signature = /^v0=([\da-f]{64})$/.exec(headers.get('x-slack-signature') ?? '')?.[1];
    const isFresh = Math.abs(now - Number(sentAt) * SECOND) <= MAX_AGE_MS;
    if (!signature || !isFresh) return false;
    return timingSafeEqual(Buffer.from(signature, 'hex'), sign(`v0:${sentAt}:`, body));
  },
  answerChallenge: (payload) =>
    isJsonObject(payload) && payload.type === 'url_verification'
      ? { challenge: payload.challenge }
      : undefined,
  // A delivery names only one of the accounts that can see the event. The others find it at their next poll.
  installations: {
    ofAccount: async (app) => installationOf(await call(app, 'auth.test')),
    ofDelivery: (payload) =>
      isJsonObject(payload) && Array.isArray(payload.authorizations)
        ? payload.authorizations.filter(isJsonObject).map(installationOf)
        : [],
  },
};

function installationOf({ team_id, user_id }: ToolData): string {
  return `${team_id}/${user_id}`;
}

/** The event in a delivery, with its workspace, if it is of this type. */
export function eventIn({ payload }: Delivery, type: string): ToolData | undefined {
  if (!isJsonObject(payload) || payload.type !== 'event_callback') return undefined;
  const { event, team_id } = payload;
  return isJsonObject(event) && event.type === type ? { ...event, team_id } : undefined;
}
