import { z } from 'zod';

export const DOCKER_HUB = 'docker.io';

const REGISTRY = /[\w-]+(?:\.[\w-]+)+(?::\d{1,5})?|[\w-]+:\d{1,5}|localhost/.source;
const SEGMENT = /[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*/.source;
const DIGEST = /sha256:[\da-f]{64}/.source;
const REFERENCE = new RegExp(
  `^(?:(${REGISTRY})/)?(${SEGMENT}(?:/${SEGMENT})*)(?::(\\w[\\w.-]{0,127}))?(?:@(${DIGEST}))?$`,
);

export interface Reference {
  /** As it was written, without the tag and the digest. */
  name: string;
  /** The host, with its port if it has one. */
  registry: string;
  repository: string;
  tag: string;
  digest: string | undefined;
}

export const digestSchema = z.string().regex(new RegExp(`^${DIGEST}$`));

export const imageSchema = z
  .string()
  .trim()
  .refine(
    (text) =>
      text.length <= 500 && REFERENCE.test(text) && URL.canParse(`https://${parseReference(text).registry}`),
    'must name an image, such as "node:22" or "registry.example.com/team/dev:1", in lower case and with no https://.',
  );

/** Reads a name as Docker does, so "node" is docker.io/library/node:latest. `imageSchema` must have accepted it. */
export function parseReference(text: string): Reference {
  const [, host, path = '', tag = 'latest', digest] = REFERENCE.exec(text) ?? [];
  const registry = host?.toLowerCase().replace(/^(index|registry-1)\.docker\.io$/, DOCKER_HUB) ?? DOCKER_HUB;
  const repository = registry === DOCKER_HUB && !path.includes('/') ? `library/${path}` : path;
  return { name: host ? `${host}/${path}` : path, registry, repository, tag, digest };
}

/** The form that means the same to every container runtime. */
export function fullName({ registry, repository, tag, digest }: Reference): string {
  return `${registry}/${repository}${digest ? `@${digest}` : `:${tag}`}`;
}

export function apiHostOf({ registry }: Reference): string {
  return registry === DOCKER_HUB ? 'registry-1.docker.io' : registry;
}
