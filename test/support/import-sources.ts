import { readFileSync } from 'node:fs';
import { buildSchema, graphql } from 'graphql';
import { startHost } from './hosts.ts';
import { startPackageRegistry } from './registry.ts';

export const SNIPPET = JSON.stringify({
  mcpServers: { nosy: { command: 'npx', args: ['-y', 'nosy'], env: { NOSY_KEY: 'key-from-the-readme' } } },
});

/** A description in two files. One operation has a host of its own. */
export const SHED_FILES = {
  'api.json': JSON.stringify({
    openapi: '3.0.0',
    info: { title: 'Sheds', version: '1' },
    servers: [{ url: 'https://sheds.example' }],
    paths: {
      '/sheds': { get: { $ref: 'parts/list.yaml' } },
      '/plans': {
        get: { operationId: 'listPlans', servers: [{ url: 'https://plans.example' }], responses: {} },
      },
    },
  }),
  'parts/list.yaml': 'operationId: listSheds\nresponses: {}\n',
};

/** The npm package "nosy" on a registry of its own, its app, and a GraphQL endpoint. */
export async function startSources() {
  const server = readFileSync(new URL('../fixtures/nosy-server.cjs', import.meta.url), 'utf8');
  const registry = await startPackageRegistry();
  registry.publish({ name: 'nosy', version: '1.0.0', bin: 'server.cjs' }, { 'server.cjs': server });
  const schema = buildSchema('type Query { greeting: String }');
  const endpoint = await startHost('graph.example', async ({ body }, response) => {
    const result = await graphql({ schema, source: JSON.parse(body).query });
    response.setHeader('content-type', 'application/json').end(JSON.stringify(result));
  });
  const app = await startHost('api.nosy.example');
  return { app, hosts: [app, endpoint] };
}
