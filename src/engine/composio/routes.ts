import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { ADMINS, type Route, route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';
import { accountRoutes } from './accounts.ts';
import { authConfigRoutes } from './auth-configs.ts';
import { sessionToolRoutes } from './session-tools.ts';
import { sessionRoutes } from './sessions.ts';
import { toolkitRoutes } from './toolkits.ts';
import { toolRoutes } from './tools.ts';
import { instanceRoutes } from './trigger-instances.ts';
import { streamRoute } from './trigger-stream.ts';
import { typeRoutes } from './trigger-types.ts';
import { subscriptionRoutes } from './webhook-subscriptions.ts';
import { workbenchRoutes } from './workbench-files.ts';

const API_VERSIONS = ['v3.1', 'v3'];

/** Our own clients call only the newest version. */
type Prefixed<Each> =
  Each extends Route<`${infer Method} ${infer Path}`, infer Query, infer Body, infer Reply>
    ? Route<`${Method} /api/v3.1${Path}`, Query, Body, Reply>
    : never;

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

export function composioRoutes(engine: Engine) {
  const routes = underEachPrefix([
    ...sessionRoutes(engine),
    ...sessionToolRoutes(engine),
    ...toolRoutes(engine),
    ...toolkitRoutes(engine),
    ...authConfigRoutes(engine),
    ...accountRoutes(engine),
    ...workbenchRoutes(engine),
    ...typeRoutes(engine),
    ...instanceRoutes(engine),
    ...subscriptionRoutes(engine),
    noRealtime,
  ]);
  return [...routes, streamRoute(engine)];
}

/** Composio's routes are declared without their prefix, and served under each. */
function underEachPrefix<Each extends Route>(routes: Each[]): Prefixed<Each>[] {
  return API_VERSIONS.flatMap((version) =>
    routes.map(
      (each): Route => ({
        ...each,
        path: `/api/${version}${each.path}`,
        name: each.name + version.replace('.', '').toUpperCase(),
      }),
    ),
  ) as Prefixed<Each>[];
}
