import type { Route } from '../../tenancy/route.ts';
import type { Engine } from '../engine.ts';

export function workbenchRoutes(_engine: Engine): Route[] {
  return [];
}
