import { z } from 'zod';
import { listOf, toList } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import { MEMBERS, OPERATORS, route } from '../../tenancy/route.ts';
import { HARNESS_NAMES, HARNESSES, type HarnessName } from './index.ts';

const harnessSchema = z
  .object({
    object: z.literal('harness'),
    name: z.string(),
    version: z.string().nullable(),
    installed: z.boolean(),
  })
  .meta({ id: 'Harness' });

export type HarnessInfo = z.infer<typeof harnessSchema>;

const namedHarness = z.object({ harness: z.enum(HARNESS_NAMES) });

export function harnessRoutes({ installer }: Parts<'installer'>) {
  const present = (name: HarnessName): HarnessInfo => ({
    object: 'harness',
    name,
    version: HARNESSES[name].program?.version ?? null,
    installed: installer.isInstalled(name),
  });
  return [
    route({
      method: 'GET',
      path: '/v1/harnesses',
      name: 'listHarnesses',
      summary: 'List the harnesses, and whether each is installed',
      keys: MEMBERS,
      reply: listOf(harnessSchema),
      handle: async () => toList(HARNESS_NAMES.map(present), HARNESS_NAMES.length),
    }),
    route({
      method: 'POST',
      path: '/v1/harnesses/{harness}/install',
      name: 'installHarness',
      summary: "Fetch a harness's tested version from npm",
      keys: OPERATORS,
      reply: harnessSchema,
      async handle({ params }) {
        const { harness } = validate(namedHarness, params);
        await installer.install(harness);
        return present(harness);
      },
    }),
  ];
}
