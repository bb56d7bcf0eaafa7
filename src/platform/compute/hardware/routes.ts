import { z } from 'zod';
import { MINUTE } from '../../../base/clock.ts';
import { toUsd } from '../../../base/money.ts';
import { listOf, toList } from '../../../base/paging.ts';
import type { Parts } from '../../../base/parts.ts';
import { route } from '../../../tenancy/route.ts';
import { ADMINS_AND_AGENTS } from '../access.ts';
import { CPU, catalogOf, costInMicros, gpuType, offerSchema, requireHardware } from './catalog.ts';

const MINUTES_IN_TEN_YEARS = 5_256_000;

export function hardwareRoutes(parts: Parts<'db' | 'compute' | 'log' | 'sandboxes' | 'variables'>) {
  const { provider, region } = parts.compute.settings;
  return [
    route({
      method: 'GET',
      path: '/v1/gpu/catalog',
      name: 'getGpuCatalog',
      summary: 'List the hardware that jobs and deployments can use, with its prices',
      keys: ADMINS_AND_AGENTS,
      reply: z.object({ catalog: z.array(offerSchema) }),
      handle: async () => ({ catalog: await catalogOf(parts) }),
    }),
    route({
      method: 'GET',
      path: '/v1/cost/estimate',
      name: 'estimateCost',
      summary: 'Say what some hardware would cost for some time',
      keys: ADMINS_AND_AGENTS,
      query: z.strictObject({
        gpu_type: gpuType.default(CPU),
        gpu_count: z.coerce.number().int().min(0).default(1),
        duration_minutes: z.coerce.number().min(0).max(MINUTES_IN_TEN_YEARS).default(60),
      }),
      reply: z.object({
        gpu_type: z.string(),
        gpu_count: z.int(),
        duration_minutes: z.number(),
        estimated_cost_usd: z.number(),
      }),
      async handle({ query: { duration_minutes, ...wanted } }) {
        const hardware = await requireHardware(parts, wanted);
        return {
          gpu_type: hardware.gpu_type,
          gpu_count: hardware.gpu_count,
          duration_minutes,
          estimated_cost_usd: toUsd(costInMicros(hardware, duration_minutes * MINUTE)),
        };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/regions',
      name: 'listRegions',
      summary: 'List the regions where work runs, with the hardware in each',
      keys: ADMINS_AND_AGENTS,
      reply: listOf(z.object({ id: z.string(), provider: z.string(), gpu_types: z.array(z.string()) })),
      async handle() {
        const gpu_types = (await catalogOf(parts)).map(({ gpu_type }) => gpu_type);
        return toList([{ id: region, provider, gpu_types }], 1);
      },
    }),
  ];
}
