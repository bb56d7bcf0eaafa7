import { z } from 'zod';
import { VERSION } from '../base/version.ts';
import { engineRoutes } from '../engine/routes.ts';
import type { Platform } from '../platform/platform.ts';
import { platformRoutes } from '../platform/routes.ts';
import { publicRoute, type Route } from '../tenancy/route.ts';
import { tenancyRoutes } from '../tenancy/routes.ts';
import { openApiDocument } from './openapi.ts';

/** Every route of the server. Nothing is served that is not in this list. */
export function allRoutes(platform: Platform, publicUrl: string | undefined): Route[] {
  let document: object | undefined;
  const routes: Route[] = [
    publicRoute({
      method: 'GET',
      path: '/healthz',
      name: 'getHealth',
      summary: 'Answers once the server serves',
      reply: z.object({ status: z.string(), version: z.string(), instance_id: z.string() }),
      handle: async () => ({ status: 'ok', version: VERSION, instance_id: platform.instance.id }),
    }),
    publicRoute({
      method: 'GET',
      path: '/openapi.json',
      name: 'getOpenApi',
      summary: 'This document',
      reply: z.unknown(),
      handle: async () => (document ??= openApiDocument(routes, publicUrl ?? '/')),
    }),
    ...tenancyRoutes(platform),
    ...platformRoutes(platform),
    ...engineRoutes(platform.engine),
  ];
  return routes;
}
