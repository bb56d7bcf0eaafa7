import type { Route } from '../../tenancy/route.ts';
import type { Platform } from '../platform.ts';

export function computeRoutes(_platform: Platform): Route[] {
  return [];
}
