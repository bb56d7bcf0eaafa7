import { z } from 'zod';
import { deletedSchema } from '../../../base/wire.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { ADMINS, type Media, route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import type { WorkloadRow, WorkloadStatus } from '../rows.ts';
import { readRoutes } from '../workloads/routes.ts';
import { getWorkload } from '../workloads/store.ts';
import { type Deployment, deploymentSchema, presentDeployment } from '../workloads/wire.ts';
import {
  createDeployment,
  deleteDeployment,
  newDeploymentSchema,
  stopDeployment,
  wakeDeployment,
} from './deployments.ts';
import { answerPeersChats, chat, type InferenceParts } from './inference.ts';

/** The engine checks the rest. */
const chatSchema = z.looseObject({
  messages: z
    .array(z.looseObject({ role: z.string() }))
    .min(1)
    .describe('As in OpenAI\'s API: [{"role": "user", "content": "..."}]'),
  max_tokens: z.int().nullish(),
  temperature: z.number().nullish(),
  stream: z.boolean().nullish(),
});

const chatReply: Media<{ choices?: { message?: { content?: string } }[] }> = {
  mediaType: 'application/json',
  description: "The engine's reply, as in OpenAI's API. With stream: true, it is an event stream",
};

export function deploymentRoutes(parts: InferenceParts) {
  const { db, instance, compute } = parts;
  const kind = 'deployment';
  const present = (row: WorkloadRow): Deployment => presentDeployment(row, instance);
  const get = ({ workspaceId }: Caller, id: string): Promise<WorkloadRow> =>
    getWorkload(db, workspaceId, kind, id);
  answerPeersChats(parts);

  return [
    route({
      method: 'POST',
      path: '/v1/deployments',
      name: 'createDeployment',
      idempotency: 'for a day',
      summary: 'Serve a model behind an OpenAI-style chat API',
      keys: ADMINS_AND_AGENTS,
      body: newDeploymentSchema.extend({ engine: z.enum(Object.keys(compute.settings.engines)) }),
      status: 201,
      reply: deploymentSchema,
      handle: async ({ caller, body }) => present(await createDeployment(parts, caller, body)),
    }),
    ...readRoutes(parts, kind, 'Deployment', deploymentSchema, presentDeployment, ADMINS),
    route({
      method: 'POST',
      path: '/v1/deployments/{id}/stop',
      name: 'stopDeployment',
      summary: 'Stop a deployment. It then costs nothing, and refuses calls until it is woken',
      keys: ADMINS_AND_AGENTS,
      reply: deploymentSchema,
      handle: async ({ caller, params }) =>
        present(await stopDeployment(parts, await get(caller, params.id))),
    }),
    route({
      method: 'POST',
      path: '/v1/deployments/{id}/wake',
      name: 'wakeDeployment',
      summary: 'Start a deployment that is scaled to zero, stopped or failed',
      keys: ADMINS_AND_AGENTS,
      reply: deploymentSchema,
      async handle({ caller, params }) {
        const from: WorkloadStatus[] = ['scaled_to_zero', 'stopped', 'failed'];
        return present(await wakeDeployment(parts, caller, await get(caller, params.id), from));
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/deployments/{id}',
      name: 'deleteDeployment',
      summary: 'Stop and delete a deployment. Its model stays',
      keys: ADMINS_AND_AGENTS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const deployment = await get(caller, params.id);
        await deleteDeployment(parts, deployment);
        return { id: deployment.id, deleted: true };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/deployments/{id}/chat/completions',
      name: 'createChatCompletion',
      summary:
        'Ask a deployment for a chat completion. One that is scaled to zero is woken, and the call waits',
      keys: ADMINS_AND_AGENTS,
      body: chatSchema,
      reply: chatReply,
      handle: ({ caller, params, body, request }) => chat(parts, caller, params.id, body, request),
    }),
  ];
}
