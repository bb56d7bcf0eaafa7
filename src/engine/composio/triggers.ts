import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { ADMINS, type Route, route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';
import { inboundRoutes } from '../triggers/inbound-routes.ts';
import { underEachPrefix } from './prefixes.ts';
import { instanceRoutes } from './trigger-instances.ts';
import { streamRoute } from './trigger-stream.ts';
import { typeRoutes } from './trigger-types.ts';
import { subscriptionRoutes } from './webhook-subscriptions.ts';

const noRealtime = route({
  method: 'GET',
  path: '/internal/sdk/realtime/credentials',
  name: 'getRealtimeCredentials',
  summary: "Always a 404, which tells the SDK's triggers.subscribe what to use instead",
  keys: ADMINS,
  reply: z.unknown(),
  async handle() {
    throw new TollgateError(
      'not_found',
      "triggers.subscribe needs Composio's own Pusher service, which Tollgate does not use. Use " +
        'triggers.setWebhookSubscription, the stream at GET /v1/trigger_events/stream, or: tollgate triggers listen --forward URL',
    );
  },
});

export function triggerRoutes(engine: Engine): Route[] {
  return [
    ...underEachPrefix([
      ...typeRoutes(engine),
      ...instanceRoutes(engine),
      ...subscriptionRoutes(engine),
      noRealtime,
    ]),
    streamRoute(engine),
    ...inboundRoutes(engine),
  ];
}
