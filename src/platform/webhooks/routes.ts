import type { Route } from '../../tenancy/route.ts';
import type { Platform } from '../platform.ts';

export function webhookRoutes(_platform: Platform): Route[] {
  return [];
}
