import { OpenApiGeneratorV31, type RouteConfig, type ZodContentObject } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { VERSION } from '../base/version.ts';
import { engineErrorSchema, isEnginePath } from '../engine/composio/errors.ts';
import type { Media, Route } from '../tenancy/route.ts';

const errorSchema = z
  .object({
    error: z.object({
      type: z.string(),
      code: z.string(),
      message: z.string(),
      param: z.string().nullable(),
    }),
  })
  .meta({ id: 'Error' });

const idempotencyHeader = z.object({
  'Idempotency-Key': z
    .string()
    .optional()
    .describe('A repeat with the same key does nothing, and gets the first reply'),
});

const SECURITY_SCHEMES = {
  bearer: { type: 'http', scheme: 'bearer' },
  apiKey: { type: 'apiKey', in: 'header', name: 'x-api-key' },
} as const;

/** The part of the document that the dashboard reads. */
export interface OpenApiDocument {
  info: { version: string };
  paths: Record<string, Record<string, { operationId: string; 'x-key-kinds': string[] }>>;
}

export function openApiDocument(routes: Route[], serverUrl: string): OpenApiDocument {
  const document = new OpenApiGeneratorV31(
    routes.map((route) => ({ type: 'route', route: describe(route) })),
  ).generateDocument({
    openapi: '3.1.0',
    info: { title: 'Tollgate', version: VERSION, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: serverUrl }],
  });
  document.components = { ...document.components, securitySchemes: SECURITY_SCHEMES };
  return document as object as OpenApiDocument;
}

function describe(route: Route): RouteConfig {
  const { method, path, keys, query, body, reply } = route;
  const params = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => [name, z.string()]);
  const isOpen = keys === 'none needed';
  return {
    method: method.toLowerCase() as RouteConfig['method'],
    path,
    operationId: route.name,
    summary: route.summary,
    security: isOpen ? [] : Object.keys(SECURITY_SCHEMES).map((scheme) => ({ [scheme]: [] })),
    'x-key-kinds': isOpen ? [] : keys,
    request: {
      params: z.object(Object.fromEntries(params)),
      query,
      headers: route.idempotency && idempotencyHeader,
      body: body && { required: true, content: contentOf(body, route.acceptsToml) },
    },
    responses: {
      [route.status ?? 200]: {
        description: reply instanceof z.ZodType ? 'Success' : reply.description,
        content: contentOf(reply),
      },
      default: {
        description: 'An error',
        content: contentOf(isEnginePath(path) ? engineErrorSchema : errorSchema),
      },
    },
  };
}

function contentOf(body: z.ZodType | Media<unknown>, acceptsToml = false): ZodContentObject {
  if (!(body instanceof z.ZodType)) {
    return { [body.mediaType]: { schema: { description: body.description } } };
  }
  return {
    'application/json': { schema: body },
    ...(acceptsToml && { 'application/toml': { schema: body } }),
  };
}
