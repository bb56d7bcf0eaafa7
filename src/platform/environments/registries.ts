import { z } from 'zod';
import { didYouMean, isTypoOf } from '../../base/nearest.ts';
import { registryRoots } from '../../egress/registries.ts';
import { isRegistryName, REGISTRY_NAMES } from '../../egress/registry-hosts.ts';

const URL_HELP = 'with no user, password or query, since the agent can read it.';

/** The characters are limited, so that the URL stays text in a variable or a settings file. */
function isRegistryUrl(text: string): boolean {
  return /^https?:\/\/[\w.:[\]-]+(\/[\w.~%+@:=/-]*)?$/.test(text) && URL.canParse(text);
}

function explainRegistry({ input }: { input: unknown }): string {
  const text = String(input);
  const alike = REGISTRY_NAMES.filter((name) => isTypoOf(text, name));
  return /[./]/.test(text)
    ? `must be a registry's name, or a URL such as "https://packages.example.com/npm", ${URL_HELP}`
    : `must be a URL or one of: ${REGISTRY_NAMES.join(', ')}.${didYouMean(text, alike)}`;
}

export const registriesSchema = z
  .array(
    z
      .string()
      .max(1000)
      .refine((text) => isRegistryName(text) || isRegistryUrl(text), { error: explainRegistry }),
  )
  .max(100)
  .describe(`For downloads only. Each is the URL of your own, or one of: ${REGISTRY_NAMES.join(', ')}`);

const mirror = z
  .string()
  .max(1000)
  .refine(isRegistryUrl, `must be a URL such as "https://packages.example.com/npm", ${URL_HELP}`)
  .optional();

export const mirrorsSchema = z
  .strictObject({
    npm: mirror.describe('For npm, pnpm, Yarn and Bun'),
    pypi: mirror.describe('For pip, uv and Pipenv. It usually ends in /simple'),
    maven: mirror.describe('For Maven, in place of Maven Central'),
    go: mirror.describe("Go's module proxy"),
  })
  .describe(
    'Your own registries, which package managers use in place of the public ones. For downloads only',
  );

export type Mirrors = z.output<typeof mirrorsSchema>;

interface Network {
  registries?: string[] | undefined;
  mirrors?: Mirrors | undefined;
}

/** Every URL below which a session may download. */
export function downloadRoots({ registries = [], mirrors = {} }: Network): URL[] {
  const all = [...registries, ...Object.values(mirrors).flatMap((url) => url ?? [])];
  return [...new Map(all.flatMap(registryRoots).map((root) => [root.href, root])).values()];
}
