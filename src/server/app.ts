import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import { z } from 'zod';
import { parseJson, parseToml } from '../base/documents.ts';
import { TollgateError } from '../base/errors.ts';
import { type Limits, wholeBody } from '../base/limits.ts';
import { explain } from '../base/log.ts';
import type { Parts } from '../base/parts.ts';
import { type RequestContext, requestContext } from '../base/request-context.ts';
import { validate } from '../base/validation.ts';
import { engineErrorResponse, isEnginePath } from '../engine/composio/errors.ts';
import { once } from '../engine/execution/once.ts';
import { dashboardCaller } from '../tenancy/browser/sign-in.ts';
import { requireValidKey, watchKey } from '../tenancy/key-watch.ts';
import { type Access, authenticate, type Caller, memberIdOf, requireKind } from '../tenancy/keys.ts';
import { RateLimit } from '../tenancy/rate-limit.ts';
import type { Route } from '../tenancy/route.ts';
import { guardBody, type Sender } from './request-body.ts';
import { stopOnRevocation } from './revocation.ts';

type AppParts = Parts<'db' | 'cipher' | 'clock' | 'limits' | 'log' | 'publicUrl'>;

type NodeEnv = { Bindings: HttpBindings };

/** It allows no credentials, so a browser sends no cookie with such a call. */
const anySite = cors({ exposeHeaders: ['www-authenticate', 'retry-after'], maxAge: 600 });

/** Serves the routes. Each request passes the same steps: key, rate, kind of key, guard, size, shape. */
export function createApp(routes: Route[], parts: AppParts): Hono<NodeEnv> {
  const { db, clock, limits, log } = parts;
  const rateLimit = new RateLimit(clock, limits.requests_per_minute);

  async function admit(route: Route, { req }: Context): Promise<Caller | undefined> {
    const { keys, path, isOwnToken, oauth } = route;
    const { headers } = req.raw;
    if (keys === 'none needed') return undefined;
    const presented =
      headers.get('x-api-key') ?? /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
    if (presented && isOwnToken?.(presented)) return undefined;
    // MCP is for programs, so a cookie does not authenticate a request to it.
    const signedIn = presented || path.endsWith('/mcp') ? undefined : await dashboardCaller(parts, headers);
    const caller =
      presented && oauth?.isToken(presented)
        ? await oauth.callerOf(presented, req.param())
        : (signedIn ?? (await authenticate(db, presented, clock.now())));
    // A member can make keys, so all of theirs count as one.
    rateLimit.count(memberIdOf(caller) ?? caller.keyId);
    requireKind(caller, keys);
    return caller;
  }

  function watch(access: Access | undefined, env: HttpBindings): Sender | undefined {
    if (!access) return undefined;
    const key = watchKey(parts, access);
    if (env.outgoing.destroyed) key[Symbol.dispose]();
    else env.outgoing.once('close', key[Symbol.dispose]);
    return { revoked: key.revoked, confirm: () => requireValidKey(parts, access) };
  }

  async function serve(route: Route, context: Context<NodeEnv>): Promise<Response> {
    const request = context.req.raw;
    const seen: Partial<RequestContext> = requestContext.getStore() ?? {};
    seen.route = route.path;
    const admitted = await admit(route, context).catch((error) => challenge(route, request, error));
    seen.caller = admitted;
    const caller = admitted && route.guard ? await route.guard(admitted, context.req.param()) : admitted;
    route.precondition?.();
    const maker = route.madeBy?.(context.req.param());
    if (maker) await requireValidKey(parts, maker);
    const sender = watch(caller ?? maker, context.env);
    if (!['GET', 'HEAD'].includes(request.method)) guardBody(request, context.env, limits, sender);
    // A key may revoke itself, and the reply to a DELETE gives nothing away.
    const revoked = route.watchesKey || route.method === 'DELETE' ? undefined : sender?.revoked;
    const stoppable = revoked && stopOnRevocation(request, context.env.outgoing, revoked);
    const query = route.query && validate(route.query, queryOf(context));
    const body =
      route.body instanceof z.ZodType
        ? validate(route.body, await readDocument(route, request, limits))
        : undefined;
    const handle = (): Promise<unknown> =>
      route.handle({ caller, params: context.req.param(), query, body, request });
    const key = route.idempotency === 'for a day' && request.headers.get('idempotency-key');
    function handleOnce({ workspaceId, personId, subjectId }: Caller, key: string): Promise<unknown> {
      const request = [subjectId, context.req.path, body];
      return once(parts, { workspaceId, personId, key, request, failsWhole: true }, handle);
    }
    const handling = key && caller ? handleOnce(caller, key) : handle();
    const result = await handling.catch((error) => Promise.reject(revoked?.reason ?? error));
    const reply =
      result instanceof Response ? result : Response.json(result, { status: route.status ?? 200 });
    // Hono answers HEAD by dropping the body of a GET, which would leave a stream's source waiting.
    if (request.method === 'HEAD' || revoked?.aborted) await reply.body?.cancel();
    revoked?.throwIfAborted();
    return stoppable?.(reply) ?? reply;
  }

  const app = new Hono<NodeEnv>();
  for (const path of new Set(routes.filter((route) => route.allowsOtherSites).map(patternOf))) {
    app.use(path, (context, next) => (context.req.header('origin') ? anySite(context, next) : next()));
  }
  for (const route of routes) app.on(route.method, patternOf(route), (context) => serve(route, context));
  app.notFound(({ req }) => {
    const what = req.path.startsWith('/api/')
      ? "Tollgate serves only part of Composio's API, and"
      : 'This server';
    const message = `${what} has no route ${req.method} ${req.path}. GET /openapi.json lists those that it has.`;
    return errorResponse(new TollgateError('not_found', message), req.path);
  });
  app.onError((error, { req }) => errorResponse(explain(error, log), req.path));
  return app;
}

function patternOf({ path }: Route): string {
  return path.replace(/\{(\w+)\}/g, ':$1');
}

/** Throws the error. A 401 of a route that takes access tokens also says where to get one. */
function challenge({ oauth }: Route, request: Request, error: unknown): never {
  if (!oauth || !(error instanceof TollgateError) || error.status !== 401) throw error;
  const headers = { 'www-authenticate': oauth.challenge(request) };
  const message = request.headers.has('authorization')
    ? error.message
    : 'This URL is for an MCP client. Paste it into one, and that sends you to sign in. A program can instead send "Authorization: Bearer KEY".';
  throw new TollgateError(error.code, message, { headers });
}

/** A name that is repeated gives the same as its values joined by commas. */
function queryOf({ req }: Context): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(req.queries()).map(([name, values]) => [name, values?.join(',')]));
}

async function readDocument(route: Route, request: Request, limits: Limits): Promise<unknown> {
  if (route.acceptsToml && /^application\/toml\b/i.test(request.headers.get('content-type') ?? '')) {
    return parseToml(await wholeBody(request, 'The file', limits, 'toml_bytes'));
  }
  const bytes = await wholeBody(request, 'The request', limits, 'request_bytes');
  return bytes.length === 0 ? {} : parseJson(bytes, limits, route.hasVariables);
}

function errorResponse(error: TollgateError, path: string): Response {
  Object.assign(requestContext.getStore() ?? {}, { error: error.code });
  if (isEnginePath(path)) return engineErrorResponse(error);
  return Response.json(error.toBody(), { status: error.status, headers: error.headers });
}
