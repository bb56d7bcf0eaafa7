import type { z } from 'zod';
import type { Caller } from '../../tenancy/keys.ts';
import type { Route } from '../../tenancy/route.ts';
import {
  type DependentParts,
  type FindDependents,
  ofAccount,
  ofAuthConfig,
  ofEnvironment,
  ofImport,
  ofSecret,
} from './dependents.ts';
import { type Dependents, dependentsSchema } from './wire.ts';

/** By the route that deletes the thing. */
const THINGS = {
  'DELETE /v1/environments/{id}': ['Environment', ofEnvironment],
  'DELETE /v1/secrets/{id}': ['Secret', ofSecret],
  'DELETE /v1/toolkits/{slug}': ['Toolkit', ofImport],
  'DELETE /v1/integrations/composio/{account_id}': ['Account', ofAccount],
  'DELETE /api/v3.1/auth_configs/{id}': ['AuthConfig', ofAuthConfig],
} satisfies Record<string, [noun: string, find: FindDependents]>;

/** What `withDependents` makes of a route. */
export type WithDependents<Each> =
  Each extends Route<infer Line extends keyof typeof THINGS, infer Query, infer Body, infer Reply>
    ? Route<Line, Query, Body, Reply & Dependents> | Route<Asking<Line>, undefined, undefined, Dependents>
    : Each;

type Asking<Line> = Line extends `DELETE ${infer Path}` ? `GET ${Path}/dependents` : never;

/**
 * Makes each route that deletes what others may use name them in its reply, and adds a route beside it that only asks.
 * Nothing is refused for being in use: a leaked credential must go at once.
 */
export function withDependents(parts: DependentParts, routes: Route[]): Route[] {
  return routes.flatMap((route): Route[] => {
    const thing = THINGS[`${route.method} ${route.path}` as keyof typeof THINGS];
    if (!thing) return [route];
    const [noun, find] = thing;
    const ask = async ({ caller, params }: Parameters<Route['handle']>[0]): Promise<Dependents> => {
      const [id] = Object.values(params as Record<string, string>);
      return { dependents: await find(parts, (caller as Caller).workspaceId, id as string) };
    };
    const deleting: Route = {
      ...route,
      reply: (route.reply as z.ZodObject).extend(dependentsSchema.shape),
      async handle(call) {
        const dependents = await ask(call);
        return { ...((await route.handle(call)) as object), ...dependents };
      },
    };
    const asking: Route = {
      ...route,
      method: 'GET',
      path: `${route.path}/dependents`,
      name: `get${noun}Dependents`,
      summary: 'Name what would stop working if it were deleted',
      reply: dependentsSchema,
      handle: ask,
    };
    return [deleting, asking];
  });
}
