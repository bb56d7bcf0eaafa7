import { tenancyRoutes } from '../../tenancy/routes.ts';
import type { Platform } from '../platform.ts';
import { artifactRoutes } from './artifacts/routes.ts';
import { deploymentRoutes } from './deployments/routes.ts';
import { hardwareRoutes } from './hardware/routes.ts';
import { jobRoutes } from './jobs/routes.ts';
import { mcpRoutes } from './mcp/routes.ts';

export function computeRoutes(platform: Platform) {
  const routes = [
    ...hardwareRoutes(platform),
    ...artifactRoutes(platform),
    ...jobRoutes(platform),
    ...deploymentRoutes(platform),
  ];
  // Of tenancy's routes, only /v1/me has a tool.
  return [...routes, ...mcpRoutes(platform, [...tenancyRoutes(platform), ...routes])];
}
