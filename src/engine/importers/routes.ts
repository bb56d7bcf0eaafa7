import type { Route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';

export function importRoutes(_engine: Engine): Route[] {
  return [];
}
