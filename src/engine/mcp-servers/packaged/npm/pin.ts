// npm only chooses versions and downloads tarballs. It never installs, since a package's own lock file could then make
// it write outside the folder or ask any address.
import { readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { invalidField } from '../../../../base/errors.ts';
import { jsonIn, readJson } from '../../../../base/json.ts';
import { downloadTarballs, integrityOf, runNpm } from '../../../../base/npm.ts';
import type { LockedPackage, PinnedPackage } from '../../../toolkit/mcp-server.ts';
import { NAME_PATTERN, type WantedPackage } from './names.ts';
import { cannotFetch, type Staging } from './staging.ts';
import { manifestIn, tarballName } from './tarballs.ts';

const MAX_PACKAGES = 2000;
const NAMED_IN_NOTE = 10;
const REGISTRY_ONLY = ['git', 'remote', 'file', 'directory'].map((kind) => `--allow-${kind}`);

const texts = z.record(z.string(), z.string()).catch({});
const words = z.union([z.array(z.string()), z.string().transform((word) => [word])]).optional();

const manifestSchema = z.object({
  bin: z.union([z.string(), texts]),
  scripts: texts,
  dependencies: texts,
  optionalDependencies: texts,
  peerDependencies: texts,
  peerDependenciesMeta: z.record(z.string(), z.object({ optional: z.boolean().optional() })).catch({}),
  bundleDependencies: z.union([z.boolean(), z.array(z.string())]).optional(),
  bundledDependencies: z.union([z.boolean(), z.array(z.string())]).optional(),
});

type Manifest = z.output<typeof manifestSchema>;

const lockedSchema = z.object({
  path: z.string().regex(new RegExp(`^node_modules/${NAME_PATTERN}(/node_modules/${NAME_PATTERN})*$`)),
  name: z.string().regex(new RegExp(`^${NAME_PATTERN}$`)),
  version: z.string().regex(/^\d+\.\d+\.\d+([-+][\w.+-]*)?$/),
  integrity: z.string().regex(/^sha(1|256|384|512)-[\w+/=]+$/),
  cpu: words,
  os: words,
  libc: words,
  optional: z.boolean().optional(),
  hasInstallScript: z.boolean().optional(),
});

export interface Pinning {
  pinned: PinnedPackage;
  notes: string[];
}

/** Chooses the package's version and those of its dependencies, as they are now. */
export async function pinPackage(staging: Staging, wanted: WantedPackage): Promise<Pinning> {
  const { name, range } = wanted;
  const [file = ''] = await downloadTarballs([`${name}@${range}`], staging.folder, staging.signal);
  const version = file.slice(tarballName(name, '').length - '.tgz'.length, -'.tgz'.length);
  const what = `${name}@${version}`;
  const tarball = join(staging.folder, tarballName(name, version));
  const { data: manifest } = manifestSchema.safeParse(jsonIn(await manifestIn(tarball, what)));
  if (!manifest) throw cannotFetch(what, 'It has no package.json that can be read.');
  const bin = binOf(manifest, wanted);

  const own = { path: `node_modules/${name}`, name, version, integrity: await integrityOf(tarball) };
  const others = (await lockDependencies(staging, manifest, what)).filter(({ path }) => path !== own.path);
  const tree = others.map(({ path, name, version, integrity, cpu, optional }): LockedPackage => {
    return { path, name, version, integrity, ...(optional && cpu && { cpu }) };
  });
  const hasScript = ['preinstall', 'install', 'postinstall'].some((script) => manifest.scripts[script]);
  const scripted = [...(hasScript ? [own] : []), ...others.filter((each) => each.hasInstallScript)];
  const named = scripted.slice(0, NAMED_IN_NOTE).map((each) => each.name);
  return {
    pinned: { name, version, bin, tree: [own, ...tree] },
    notes: named.length > 0 ? [`Install scripts are never run. These have one: ${named.join(', ')}.`] : [],
  };
}

/** Whether a list such as ["linux"] or ["!win32"] allows `value`, as npm reads it. */
export function suits(list: string[] | undefined, value: string): boolean {
  const wanted = list?.filter((each) => !each.startsWith('!')) ?? [];
  return !list?.includes(`!${value}`) && (wanted.length === 0 || wanted.includes(value));
}

/** The program that npx would run, unless the admin named another. */
function binOf(manifest: Manifest, { name, bin: chosen }: WantedPackage): string {
  const usual = posix.basename(name);
  const bins = new Map(
    Object.entries(typeof manifest.bin === 'string' ? { [usual]: manifest.bin } : manifest.bin),
  );
  if (bins.size === 0)
    throw invalidField(
      'mcp_package',
      `names ${name}, which has no program to run ("bin" in its package.json).`,
    );
  const [only, another] = new Set(bins.values());
  const file = chosen === undefined && !another ? only : bins.get(chosen ?? usual);
  if (file) return posix.join('/', file).slice(1);
  throw invalidField(
    'bin',
    `must be one of the programs of ${name}: ${[...bins.keys()].join(', ').slice(0, 500)}.`,
  );
}

async function lockDependencies(
  { folder, signal }: Staging,
  manifest: Manifest,
  what: string,
): Promise<z.output<typeof lockedSchema>[]> {
  const project = projectOf(manifest);
  if (Object.values(project).every((each) => Object.keys(each).length === 0)) return [];
  await writeFile(join(folder, 'package.json'), JSON.stringify(project));
  const lockOnly = [
    '--package-lock-only',
    '--package-lock',
    '--lockfile-version=3',
    '--no-audit',
    '--no-fund',
  ];
  // npx would only warn of a conflict between peers, which here is the project's own and so takes --force.
  const options = [
    ...lockOnly,
    '--install-strategy=hoisted',
    '--force',
    ...REGISTRY_ONLY.map((each) => `${each}=none`),
  ];
  await runNpm(['install', ...options], folder, signal);
  const { '': _project, ...packages } = readJson(
    await readFile(join(folder, 'package-lock.json'), 'utf8'),
  ).packages;
  const entries = Object.entries<object>(packages);
  if (entries.length > MAX_PACKAGES)
    throw cannotFetch(what, `It depends on more than ${MAX_PACKAGES} packages.`);
  return entries
    .map(([path, entry]) => {
      const { data } = lockedSchema.safeParse({ name: path.split('node_modules/').at(-1), ...entry, path });
      if (data) return data;
      throw cannotFetch(
        what,
        `The registry gives no version and hash for ${path.slice(0, 200)}, so it cannot be pinned.`,
      );
    })
    .filter(({ optional, os, libc }) => !optional || (suits(os, 'linux') && suits(libc, 'glibc')));
}

/** A project that depends on what the package does, except for what its own tarball holds. */
function projectOf(manifest: Manifest): Record<string, Record<string, string>> {
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const isBundled = (name: string): boolean =>
    Array.isArray(bundled) ? bundled.includes(name) : bundled === true && name in manifest.dependencies;
  const without = (
    ranges: Record<string, string>,
    isLeftOut: (name: string) => unknown,
  ): Record<string, string> =>
    Object.fromEntries(Object.entries(ranges).filter(([name]) => !isLeftOut(name)));
  const peers = without(manifest.peerDependencies, (name) => manifest.peerDependenciesMeta[name]?.optional);
  return {
    dependencies: without({ ...peers, ...manifest.dependencies }, isBundled),
    optionalDependencies: without(manifest.optionalDependencies, isBundled),
  };
}
