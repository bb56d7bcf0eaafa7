import type { Route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';

export function triggerRoutes(_engine: Engine): Route[] {
  return [];
}
