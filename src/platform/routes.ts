import type { Route } from '../tenancy/route.ts';
import { webhookRoutes } from '../webhooks/routes.ts';
import { approvalRoutes } from './approvals/routes.ts';
import { billingRoutes } from './billing/routes.ts';
import { computeRoutes } from './compute/routes.ts';
import { environmentRoutes } from './environments/routes.ts';
import { harnessRoutes } from './harnesses/routes.ts';
import { integrationRoutes } from './integrations/routes.ts';
import type { Platform } from './platform.ts';
import { secretRoutes } from './secrets/routes.ts';
import { changeRoutes } from './sessions/files/change-routes.ts';
import { fileRoutes } from './sessions/files/routes.ts';
import { sessionRoutes } from './sessions/routes.ts';
import { terminalRoutes } from './sessions/terminal/routes.ts';
import { transcriptRoutes } from './sessions/transcript-routes.ts';
import { workRoutes } from './sessions/work-routes.ts';
import { automationRoutes } from './triggers/routes.ts';

export function platformRoutes(platform: Platform): Route[] {
  return [
    ...secretRoutes(platform.secrets),
    ...environmentRoutes(platform),
    ...harnessRoutes(platform.installer),
    ...integrationRoutes(platform),
    ...sessionRoutes(platform),
    ...workRoutes(platform),
    ...fileRoutes(platform),
    ...changeRoutes(platform),
    ...terminalRoutes(platform),
    ...transcriptRoutes(platform),
    ...computeRoutes(platform),
    ...automationRoutes(platform),
    ...webhookRoutes(platform),
    ...billingRoutes(platform),
    ...approvalRoutes(platform),
  ];
}
