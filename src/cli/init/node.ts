import { type Detector, managedVersion, type Needs, versionIn } from './needs.ts';
import type { ProjectFolder } from './project-folder.ts';

const LTS_VERSIONS: Record<string, string> = {
  fermium: '14',
  gallium: '16',
  hydrogen: '18',
  iron: '20',
  jod: '22',
  krypton: '24',
};

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
type Manager = keyof typeof LOCK_FILES;
const MANAGERS = Object.keys(LOCK_FILES) as Manager[];

/** From the format of a lock file to the last pnpm that writes it. */
const PNPM_VERSIONS: Record<string, string> = { 5: '7', 6: '8', 9: '10' };

export const node: Detector = (project, { home, variables }) => {
  if (!project.has('package.json')) return undefined;
  const [, named, version] =
    /^(\w+)@([\w.-]+)/.exec(project.json('package.json').at('packageManager').text ?? '') ?? [];
  const isLocked = (manager: Manager): boolean => LOCK_FILES[manager].some((file) => project.has(file));
  const manager = MANAGERS.find((each) => each === named) ?? MANAGERS.find(isLocked) ?? 'npm';
  const [npmrc, yarnrc] = [project.ini('.npmrc'), project.yaml('.yarnrc.yml')];
  const scoped = [
    ...npmrc.keys.filter((key) => key.endsWith(':registry')).map((key) => npmrc.at(key)),
    ...yarnrc.at('npmScopes').items.map((scope) => scope.at('npmRegistryServer')),
  ];
  const mirror =
    npmrc.at('registry').text ??
    yarnrc.at('npmRegistryServer').text ??
    /^"?registry"? +"?([^"\s]+)/m.exec(project.text('.yarnrc'))?.[1] ??
    variables.NPM_CONFIG_REGISTRY ??
    variables.npm_config_registry ??
    home.ini('.npmrc').at('registry').text;
  return {
    title: `Node with ${manager}`,
    toolchains: { node: nodeVersion(project) },
    setup: setupOf(project, manager, version, isLocked(manager)),
    registries: [manager === 'yarn' ? 'yarn' : 'npm', ...scoped.map(({ text }) => text)],
    mirrors: { npm: mirror },
  };
};

function nodeVersion(project: ProjectFolder): string | undefined {
  const manifest = project.json('package.json');
  const pins = [
    project.lines('.nvmrc')[0],
    project.lines('.node-version')[0],
    managedVersion(project, 'node', 'nodejs'),
    manifest.at('volta', 'node').text,
  ];
  const pinned = pins.map(
    (pin = '') => versionIn(pin) ?? LTS_VERSIONS[/^lts.(\w+)/.exec(pin.toLowerCase())?.[1] ?? ''],
  );
  return pinned.find((version) => typeof version === 'string') ?? manifest.at('engines', 'node').text;
}

function setupOf(
  project: ProjectFolder,
  manager: Manager,
  version: string | undefined,
  isLocked: boolean,
): Needs['setup'] {
  const install = (tool: string, frozen = '--frozen-lockfile'): string[] => [
    `npm install --global ${tool}`,
    `${manager} install${isLocked ? ` ${frozen}` : ''}`,
  ];
  switch (manager) {
    case 'npm':
      return [isLocked ? 'npm ci' : 'npm install --no-package-lock'];
    case 'bun':
      return install(`--allow-scripts=bun bun@${version ?? '1'}`);
    case 'pnpm': {
      const format = /^lockfileVersion: *['"]?(\d+)/m.exec(project.text('pnpm-lock.yaml'))?.[1] ?? '9';
      return install(`pnpm@${version ?? PNPM_VERSIONS[format] ?? 'latest'}`);
    }
    case 'yarn': {
      const isClassic = version
        ? version.startsWith('1.')
        : !project.text('yarn.lock').includes('__metadata:');
      return isClassic
        ? install(`yarn@${version ?? '1'}`)
        : install(`@yarnpkg/cli-dist@${version ?? '4'}`, '--immutable');
    }
  }
}
