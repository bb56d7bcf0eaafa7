import { resolve } from 'node:path';
import { z } from 'zod';
import { jsonIn } from '../../base/json.ts';
import { IMAGE_ARCHITECTURE } from '../../sandbox/driver.ts';
import { cannotPull } from './errors.ts';
import { digestSchema } from './reference.ts';
import type { Descriptor, Registry } from './registry.ts';

const PLATFORM = `linux/${IMAGE_ARCHITECTURE}`;
const LAYER_TYPE =
  /^application\/vnd\.(oci\.image\.layer\.v1|docker\.image\.rootfs\.diff)\.tar([+.](gzip|zstd))?$/;
/** Linux takes 128 KB for one variable. */
const VARIABLE = /^([^=\0]+)=([^\0]{0,32000})$/;

const descriptor = z.object({
  mediaType: z.string().default(''),
  digest: digestSchema,
  size: z.int().min(0),
});
const platformName = z.string().regex(/^[\w.-]{0,20}$/);
const platform = z.object({ os: platformName, architecture: platformName });

const indexSchema = z.object({ manifests: z.array(descriptor.extend({ platform: platform.optional() })) });
const manifestSchema = z.object({ config: descriptor, layers: z.array(descriptor).max(500) });
const configSchema = platform.extend({
  config: z
    .object({
      Env: z.array(z.string()).max(1000).nullish(),
      Volumes: z.record(z.string(), z.unknown()).nullish(),
    })
    .nullish(),
});

/** What an image is made of, for this machine's processor. */
export interface Manifest {
  env: Record<string, string>;
  volumes: string[];
  /** Lowest first. */
  layers: Descriptor[];
}

export async function readManifest(registry: Registry, digest: string): Promise<Manifest> {
  const notAnImage = (): Error =>
    cannotPull(
      registry.image,
      'It is not a container image in the format of OCI or Docker 1.10 and later. Build it again.',
    );
  async function read<Schema extends z.ZodType>(
    schema: Schema,
    ...place: Parameters<Registry['document']>
  ): Promise<z.output<Schema>> {
    const { data, success } = schema.safeParse(jsonIn(String(await registry.document(...place))));
    if (!success) throw notAnImage();
    return data;
  }
  function forThisMachine<Choice extends { platform?: z.output<typeof platform> | undefined }>(
    choices: Choice[],
  ): Choice {
    const names = choices.map(({ platform }) =>
      platform ? `${platform.os}/${platform.architecture}` : PLATFORM,
    );
    const choice = choices[names.indexOf(PLATFORM)];
    if (choice) return choice;
    const others = [...new Set(names)].filter((name) => name !== 'unknown/unknown').slice(0, 10);
    throw cannotPull(
      registry.image,
      `It is for ${others.join(', ') || 'no machine'}. Build it for ${PLATFORM}.`,
    );
  }

  const top = await read(z.union([manifestSchema, indexSchema]), 'manifests', digest);
  const { config, layers } =
    'layers' in top ? top : await read(manifestSchema, 'manifests', forThisMachine(top.manifests).digest);
  if (!layers.every(({ mediaType }) => LAYER_TYPE.test(mediaType))) throw notAnImage();
  const settings = await read(configSchema, 'blobs', config.digest);
  forThisMachine([{ platform: settings }]);
  const pairs = (settings.config?.Env ?? []).map((line) => VARIABLE.exec(line)?.slice(1));
  return {
    env: Object.fromEntries(pairs.filter((pair) => pair !== undefined)),
    volumes: Object.keys(settings.config?.Volumes ?? {}).map((path) => resolve('/', path)),
    layers: layers.map(({ digest, size }) => ({ digest, size })),
  };
}
