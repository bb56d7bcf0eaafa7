import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { SECOND } from '../base/clock.ts';
import type { Parts } from '../base/parts.ts';
import { type RequestContext, requestContext } from '../base/request-context.ts';

/** An id must hold no API key, since it is logged: the proxy would turn a placeholder in this header into a key. */
const WELL_FORMED_ID = /^(?!.*tg_)[\w.:/+=-]{1,128}$/;
/** Machines ask these every few seconds. */
const QUIET_ROUTES = new Set(['/healthz', '/readyz', '/metrics']);
/** As nginx writes it. */
const CLIENT_LEFT = 499;

/** Gives each request an id, and logs and counts it when it ends: by its route's template, as a path or query may hold a token. */
export function observed(
  handle: RequestListener,
  { log, metrics }: Parts<'log' | 'metrics'>,
): RequestListener {
  return (request, response) => {
    const startedAt = performance.now();
    const given = String(request.headers['x-request-id'] ?? '');
    const context: RequestContext = { id: WELL_FORMED_ID.test(given) ? given : randomUUID() };
    response.setHeader('x-request-id', context.id);
    response.on('close', () => {
      const ms = performance.now() - startedAt;
      const { method } = request;
      const { id, route = 'unmatched', caller, error } = context;
      const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
      metrics.requests.inc({ method, route, status });
      metrics.requestSeconds.observe({ method, route }, ms / SECOND);
      const facts = {
        request_id: id,
        method,
        route,
        status,
        error,
        ms: Math.round(ms),
        workspace: caller?.workspaceId,
        key: caller?.keyId,
      };
      log[status === 200 && QUIET_ROUTES.has(route) ? 'debug' : 'info'](facts, 'request');
    });
    requestContext.run(context, handle, request, response);
  };
}
