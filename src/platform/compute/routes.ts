import type { Parts } from '../../base/parts.ts';
import { tenancyRoutes } from '../../tenancy/routes.ts';
import { artifactRoutes } from './artifacts/routes.ts';
import type { InferenceParts } from './deployments/inference.ts';
import { deploymentRoutes } from './deployments/routes.ts';
import { hardwareRoutes } from './hardware/routes.ts';
import { jobRoutes } from './jobs/routes.ts';
import { mcpRoutes } from './mcp/routes.ts';

type ComputeRouteParts = InferenceParts & Parts<'publicUrl'>;

export function computeRoutes(parts: ComputeRouteParts) {
  const routes = [
    ...hardwareRoutes(parts),
    ...artifactRoutes(parts),
    ...jobRoutes(parts),
    ...deploymentRoutes(parts),
  ];
  // Of tenancy's routes, only /v1/me has a tool.
  return [...routes, ...mcpRoutes(parts, [...tenancyRoutes(parts), ...routes])];
}
