import { z } from 'zod';

const name = z.string().min(1);
const count = z.int().positive();
const seconds = z.number().positive().max(86_400);
const labels = z.record(z.string(), z.string()).default({});

const tolerationSchema = z.strictObject({
  key: name.optional().describe("The taint's key"),
  operator: z.enum(['Equal', 'Exists']).optional().describe('Whether its value must match too'),
  value: z.string().optional().describe("The taint's value"),
  effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional().describe("The taint's effect"),
});

const gpuPoolSchema = z.strictObject({
  type: name.max(100).describe('Its name in the hardware catalog'),
  count: count.max(100_000).describe('How many all replicas together may use'),
  per_node: count.default(1).describe('How many one node has, which is the most that one workload can get'),
  node_selector: labels.describe('The labels of the nodes that have them'),
});

/** `[sandbox.kubernetes]` in tollgate.toml. */
export const kubernetesSchema = z.strictObject({
  claim: name.default('tollgate-data').describe('The volume claim whose root is the data folder'),
  image: name.optional().describe("The sandboxes' image. Default: the server's own"),
  workload_image: name.optional().describe('In place of image, for training jobs and deployments'),
  ports: z
    .array(count.max(65_535))
    .min(1)
    .default([7431, 7432])
    .describe('Where pods reach the server, which listens on the first that is free'),
  runtime_class: name.optional().describe('The RuntimeClass of every pod, such as gvisor'),
  node_selector: labels.describe('The labels of the nodes that may run sandboxes'),
  tolerations: z.array(tolerationSchema).default([]).describe('The taints that sandboxes tolerate'),
  cpu_request: z.number().min(0.001).default(0.1).describe('The cores that are reserved for each pod'),
  memory_request_bytes: count.default(256 * 2 ** 20).describe('The memory that is reserved for each pod'),
  start_seconds: seconds.default(120).describe('How long a pod may take to be scheduled, pulled and started'),
  workload_start_seconds: seconds.default(900).describe('The same, for training jobs and deployments'),
  gpus: z
    .array(gpuPoolSchema)
    .refine(
      (pools) => new Set(['cpu', ...pools.map(({ type }) => type.toLowerCase())]).size > pools.length,
      'must each have a type of their own, other than "cpu".',
    )
    .default([])
    .describe('The GPUs that training jobs and deployments may ask for'),
});

export type KubernetesSettings = z.output<typeof kubernetesSchema>;
type GpuPool = z.output<typeof gpuPoolSchema>;

/** Each GPU's pool. A sandbox names its GPUs by their places in this list. */
export function poolOfEachGpu({ gpus }: KubernetesSettings): GpuPool[] {
  return gpus.flatMap((pool) => Array.from({ length: pool.count }, () => pool));
}
