import type { Route } from '../../tenancy/route.ts';
import type { Platform } from '../platform.ts';

export function billingRoutes(_platform: Platform): Route[] {
  return [];
}
