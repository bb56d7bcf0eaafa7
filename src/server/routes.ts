import { z } from 'zod';
import { limitsSchema } from '../base/limits.ts';
import { engineRoutes } from '../engine/routes.ts';
import { usageRoutes } from '../platform/billing/usage/routes.ts';
import { withDependents } from '../platform/dependents/routes.ts';
import { previewRoutes } from '../platform/environments/preview/routes.ts';
import type { Platform } from '../platform/platform.ts';
import { platformRoutes } from '../platform/routes.ts';
import { signInRoutes } from '../tenancy/browser/routes.ts';
import { MEMBERS, publicRoute, type Route, route } from '../tenancy/route.ts';
import { tenancyRoutes } from '../tenancy/routes.ts';
import { dashboardRoutes } from './dashboard.ts';
import { metricsRoute } from './metrics/route.ts';
import { openApiDocument } from './openapi.ts';
import { peerRoute } from './peer-route.ts';
import { probeRoutes } from './probes.ts';

/** Every route of the server. Nothing is served that is not in this list. */
export function allRoutes(platform: Platform, publicUrl: string | undefined): Route[] {
  let document: object | undefined;
  const routes: Route[] = [
    ...probeRoutes(platform),
    metricsRoute(platform),
    publicRoute({
      method: 'GET',
      path: '/openapi.json',
      name: 'getOpenApi',
      summary: 'This document',
      reply: z.unknown(),
      handle: async () => (document ??= openApiDocument(routes, publicUrl ?? '/')),
    }),
    route({
      method: 'GET',
      path: '/v1/limits',
      name: 'getLimits',
      summary: "Show the server's limits",
      keys: MEMBERS,
      reply: limitsSchema,
      handle: async () => platform.limits,
    }),
    peerRoute(platform.peers),
    ...tenancyRoutes(platform),
    ...signInRoutes(platform),
    ...withDependents(platform, platformRoutes(platform)),
    ...previewRoutes(platform),
    ...usageRoutes(platform),
    ...withDependents(platform, engineRoutes(platform)),
    ...dashboardRoutes(platform),
  ];
  return routes;
}
