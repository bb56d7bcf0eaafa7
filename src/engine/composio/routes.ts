import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import type { Route } from '../../tenancy/route.ts';
import type { MetaToolParts } from '../meta-tools/meta-tool.ts';
import { accountRoutes } from './accounts.ts';
import { authConfigRoutes } from './auth-configs.ts';
import { logRoute } from './logs.ts';
import { sessionToolRoutes } from './session-tools.ts';
import { sessionRoutes } from './sessions.ts';
import { toolkitRoutes } from './toolkits.ts';
import { toolRoutes } from './tools.ts';
import { instanceRoutes } from './trigger-instances.ts';
import { streamRoute } from './trigger-stream.ts';
import { typeRoutes } from './trigger-types.ts';
import { subscriptionRoutes } from './webhook-subscriptions.ts';
import { adminRoute } from './wire.ts';
import { workbenchRoutes } from './workbench-files.ts';

type ComposioRouteParts = MetaToolParts & Parts<'firstToolsOf' | 'vault'>;

const API_VERSIONS = ['v3.1', 'v3'];

/** Our own clients call only the newest version. */
type Prefixed<Each> =
  Each extends Route<`${infer Method} ${infer Path}`, infer Query, infer Body, infer Reply>
    ? Route<`${Method} /api/v3.1${Path}`, Query, Body, Reply>
    : never;

const noRealtime = adminRoute({
  method: 'GET',
  path: '/internal/sdk/realtime/credentials',
  name: 'getRealtimeCredentials',
  summary: "Always a 404, which tells the SDK's triggers.subscribe what to use instead",
  reply: z.unknown(),
  async handle() {
    throw new TollgateError(
      'not_found',
      "triggers.subscribe needs Composio's own Pusher service, which Tollgate does not use. Use " +
        'triggers.setWebhookSubscription, the stream at GET /v1/trigger_events/stream, or: tollgate triggers listen --forward URL',
    );
  },
});

export function composioRoutes(parts: ComposioRouteParts) {
  const routes = underEachPrefix([
    ...sessionRoutes(parts),
    ...sessionToolRoutes(parts),
    ...toolRoutes(parts),
    ...toolkitRoutes(parts),
    ...authConfigRoutes(parts),
    ...accountRoutes(parts),
    ...workbenchRoutes(parts),
    ...typeRoutes(parts),
    ...instanceRoutes(parts),
    ...subscriptionRoutes(parts),
    logRoute(parts),
    noRealtime,
  ]);
  return [...routes, streamRoute(parts)];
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
