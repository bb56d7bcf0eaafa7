import type { Route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';

export function skillRoutes(_engine: Engine): Route[] {
  return [];
}
