import { z } from 'zod';
import { limitsSchema } from '../base/limits.ts';
import type { AllParts } from '../base/parts.ts';
import { PEER_PATH } from '../base/peers.ts';
import { accountCheckRoutes } from '../engine/account-checks/routes.ts';
import { clientDocumentRoutes } from '../engine/accounts/auth/client-document.ts';
import { registrationRoutes } from '../engine/accounts/auth/registration.ts';
import { linkRoutes } from '../engine/accounts/links/routes.ts';
import { callRoutes } from '../engine/calls/routes.ts';
import { composioRoutes } from '../engine/composio/routes.ts';
import { importRoutes } from '../engine/imports/routes.ts';
import { mcpRoutes } from '../engine/mcp/routes.ts';
import { serverReviewRoutes } from '../engine/mcp-servers/lists/routes.ts';
import { skillRoutes } from '../engine/skills/routes.ts';
import { inboundRoutes } from '../engine/triggers/inbound-routes.ts';
import { fileLinkRoutes } from '../engine/workbench/file-links.ts';
import { approvalLinkRoutes } from '../platform/approvals/link.ts';
import { approvalRoutes } from '../platform/approvals/routes.ts';
import { auditRoutes } from '../platform/audit/routes.ts';
import { billingRoutes } from '../platform/billing/routes.ts';
import { computeRoutes } from '../platform/compute/routes.ts';
import { type WithDependents, withDependents } from '../platform/dependents/routes.ts';
import { environmentRoutes } from '../platform/environments/routes.ts';
import { harnessRoutes } from '../platform/harnesses/routes.ts';
import { META_TOOL_SLUGS } from '../platform/integrations/checks.ts';
import { integrationRoutes } from '../platform/integrations/routes.ts';
import { authorizationRoutes } from '../platform/mcp-clients/authorization/routes.ts';
import { connectedClientRoutes } from '../platform/mcp-clients/connected/routes.ts';
import { endpointRoutes } from '../platform/mcp-clients/endpoint/routes.ts';
import { invitationRoutes } from '../platform/people/invitation-routes.ts';
import { removalRoutes } from '../platform/people/routes.ts';
import { secretRoutes } from '../platform/secrets/routes.ts';
import { withSessionGuard } from '../platform/sessions/access/guard.ts';
import { sessionRoutes } from '../platform/sessions/routes.ts';
import { triggerRoutes } from '../platform/triggers/routes.ts';
import { signInRoutes } from '../tenancy/browser/routes.ts';
import { historyRoutes } from '../tenancy/history/routes.ts';
import { loginRoutes } from '../tenancy/logins/routes.ts';
import { peopleRoutes } from '../tenancy/people/routes.ts';
import { providerRoutes } from '../tenancy/provider/routes.ts';
import { MEMBERS, publicRoute, type Route, route } from '../tenancy/route.ts';
import { tenancyRoutes } from '../tenancy/routes.ts';
import { webhookRoutes } from '../webhooks/routes.ts';
import { dashboardRoutes } from './dashboard.ts';
import { metricsRoute } from './metrics/route.ts';
import { type OpenApiDocument, openApiDocument } from './openapi.ts';
import { probeRoutes } from './probes.ts';

/** Where two routes match a request, the earlier one gets it. */
const SUBJECTS = [
  probeRoutes,
  tenancyRoutes,
  peopleRoutes,
  removalRoutes,
  invitationRoutes,
  historyRoutes,
  providerRoutes,
  signInRoutes,
  loginRoutes,
  secretRoutes,
  environmentRoutes,
  harnessRoutes,
  integrationRoutes,
  sessionRoutes,
  computeRoutes,
  triggerRoutes,
  webhookRoutes,
  billingRoutes,
  approvalRoutes,
  callRoutes,
  approvalLinkRoutes,
  composioRoutes,
  mcpRoutes,
  endpointRoutes,
  authorizationRoutes,
  connectedClientRoutes,
  linkRoutes,
  (parts: AllParts) => skillRoutes(parts, META_TOOL_SLUGS),
  fileLinkRoutes,
  inboundRoutes,
  importRoutes,
  serverReviewRoutes,
  auditRoutes,
  clientDocumentRoutes,
  accountCheckRoutes,
  registrationRoutes,
  dashboardRoutes,
] as const;

type AnyRoute = WithDependents<ReturnType<typeof serverRoutes | (typeof SUBJECTS)[number]>[number]>;

/** Each route's query, body and reply, by its request line. The client's types all come from this. */
export type Api = { [Types in NonNullable<AnyRoute['types']> as Types['line']]: Types };

/** Every route of the server. Nothing is served that is not in this list. */
export function allRoutes(parts: AllParts, publicUrl: string | undefined): Route[] {
  let document: OpenApiDocument | undefined;
  const declared = withDependents(parts, [
    ...serverRoutes(parts, () => (document ??= openApiDocument(routes, publicUrl ?? '/'))),
    ...SUBJECTS.flatMap((routesOf): Route[] => routesOf(parts)),
  ]);
  const routes: Route[] = withSessionGuard(parts, declared);
  return routes;
}

function serverRoutes(parts: AllParts, document: () => OpenApiDocument) {
  return [
    metricsRoute(parts),
    publicRoute({
      method: 'GET',
      path: '/openapi.json',
      name: 'getOpenApi',
      summary: 'This document',
      reply: z.unknown() as z.ZodType<OpenApiDocument>,
      handle: async () => document(),
    }),
    route({
      method: 'GET',
      path: '/v1/limits',
      name: 'getLimits',
      summary: "Show the server's limits",
      keys: MEMBERS,
      reply: limitsSchema,
      handle: async () => parts.limits,
    }),
    publicRoute({
      method: 'POST',
      path: PEER_PATH,
      name: 'passToReplica',
      summary:
        'For replicas alone, which pass work to the one that holds a process. It refuses everyone else',
      reply: { mediaType: 'application/octet-stream', description: 'What came of the work' },
      handle: ({ params, request }) => parts.peers.serve(params.errand, request),
    }),
  ];
}
