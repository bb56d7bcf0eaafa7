import { z } from 'zod';
import { parseToml } from '../../../base/documents.ts';
import { TollgateError } from '../../../base/errors.ts';
import { wholeBody } from '../../../base/limits.ts';
import type { Parts } from '../../../base/parts.ts';
import { validate } from '../../../base/validation.ts';
import { ADMINS, route } from '../../../tenancy/route.ts';
import { type CheckEnvironmentParts, checkEnvironment } from '../check-environment.ts';
import { type EnvironmentConfig, environmentConfigSchema } from '../config.ts';
import { lineOf } from './line.ts';
import { reachOf } from './reach.ts';
import { type Preview, previewSchema } from './wire.ts';

export type PreviewRouteParts = CheckEnvironmentParts & Parts<'workbenches'>;

export function previewRoutes(parts: PreviewRouteParts) {
  return [
    route({
      method: 'POST',
      path: '/v1/environments/preview',
      name: 'previewEnvironment',
      summary: 'Check an environment as saving it would, and show what it grants. Nothing is saved',
      keys: ADMINS,
      query: z.object({
        grants: z.stringbool().default(true).describe('False only reads and checks the file'),
      }),
      body: { mediaType: 'application/toml', description: 'An environment.toml' },
      reply: previewSchema,
      async handle({ caller, query, request }) {
        const body = await wholeBody(request, 'The file', parts.limits, 'toml_bytes');
        const { problem, config } = await read(parts, caller.workspaceId, body);
        const grants = config && query.grants ? await reachOf(parts, caller.workspaceId, config) : null;
        return { object: 'environment_preview' as const, problem, config, grants };
      },
    }),
  ];
}

async function read(
  parts: PreviewRouteParts,
  workspaceId: string,
  file: Buffer,
): Promise<Pick<Preview, 'problem' | 'config'>> {
  let config: EnvironmentConfig | null = null;
  let problem: Preview['problem'] = null;
  try {
    config = validate(environmentConfigSchema, parseToml(file));
    await checkEnvironment(parts, workspaceId, config);
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const { code, message, param } = error;
    problem = { code, message, param, line: lineOf(file.toString(), param, message) };
    // A missing secret is no fault of the file, so what it would grant is still known.
    if (code !== 'missing_secret') config = null;
  }
  return { problem, config };
}
