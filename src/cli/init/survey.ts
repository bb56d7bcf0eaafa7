import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ProjectSettings } from '../../client/environment-template.ts';
import { isRegistryName } from '../../egress/registry-hosts.ts';
import { areValidSettings } from '../../server/environment-advice.ts';
import { tryGit } from '../folder/git.ts';
import { cloneUrl, registryEntry } from './addresses.ts';
import { gradle, maven } from './java.ts';
import type { Needs, UserSettings } from './needs.ts';
import { node } from './node.ts';
import { go, ruby, rust } from './other-languages.ts';
import { ProjectFolder } from './project-folder.ts';
import { conda, python } from './python.ts';

const DETECTORS = [node, python, conda, maven, gradle, go, rust, ruby];

/** Folders that have packages of their own, and are not the project. */
const SIDE_FOLDER = /^(docs?|examples?|samples?|vendor|node_modules)$/;
const LANGUAGE_FEATURE = /\/(node|python|java|go|rust|ruby|conda|anaconda)(:|@|$)/;

export interface Survey {
  settings: ProjectSettings;
  /** Such as "Node with pnpm". */
  found: string[];
  /** What was found and could not be written, each as a sentence. */
  leftOut: string[];
}

/** Works out what a project needs from its files. It runs none of them. */
export async function surveyProject(path: string, variables: NodeJS.ProcessEnv): Promise<Survey> {
  const user = { home: new ProjectFolder(variables.HOME ?? path), variables };
  const atTop = needsOf(path, user);
  const all = atTop.length > 0 ? atTop : needsOfSubfolders(path, user);
  const leftOut = new Set<string>();

  function entryOf(address: string | undefined): string[] {
    if (!address) return [];
    const entry = registryEntry(address);
    const host = URL.parse(address)?.hostname;
    if (!entry && host !== '') {
      leftOut.add(
        `The address of a registry${host ? ` at ${host}` : ''} was left out, since it may hold a token or a variable. Add it to network.registries without that.`,
      );
    }
    return entry ? [entry] : [];
  }

  const mirrors = all
    .flatMap((needs) => Object.entries(needs.mirrors ?? {}))
    .flatMap(([name, address]) => entryOf(address).map((entry) => [name, entry] as const));
  // A project can name a public registry as its own, which needs no mirror.
  const named = mirrors.map(([, entry]) => entry).filter(isRegistryName);
  const image = devcontainerImage(new ProjectFolder(path));
  return {
    settings: {
      image,
      toolchains: image ? [] : toolchainsOf(all),
      setup: all.flatMap(({ setup }) => setup),
      env: Object.assign({}, ...all.map(({ env }) => env)),
      registries: [...new Set([...all.flatMap(({ registries }) => registries.flatMap(entryOf)), ...named])],
      mirrors: Object.fromEntries(mirrors.filter(([, entry]) => !isRegistryName(entry))),
      repository: await repositoryOf(path),
    },
    found: all.map(({ title }) => title),
    leftOut: [...leftOut],
  };
}

function needsOf(path: string, user: UserSettings): Needs[] {
  return DETECTORS.flatMap((detect) => detect(new ProjectFolder(path), user) ?? []);
}

/** For a project that is made of folders such as frontend and backend. */
function needsOfSubfolders(path: string, user: UserSettings): Needs[] {
  if (!existsSync(join(path, '.git'))) return [];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && /^\w[\w.-]*$/.test(entry.name) && !SIDE_FOLDER.test(entry.name))
    .flatMap(({ name }) =>
      needsOf(join(path, name), user).map((needs) => ({
        ...needs,
        title: `${needs.title} in ${name}/`,
        setup: needs.setup.map((command) => `cd ${name} && ${command}`),
      })),
    );
}

/** One version of each: the first that is asked for. */
function toolchainsOf(all: Needs[]): string[] {
  const byName = Map.groupBy(
    all.flatMap(({ toolchains }) => Object.entries(toolchains)),
    ([name]) => name,
  );
  return Array.from(byName, ([name, entries]) => {
    const versioned = entries.flatMap(([, version]) => (version ? `${name}@${version}` : []));
    return versioned.find((wanted) => areValidSettings({ toolchains: [wanted] })) ?? name;
  });
}

/** Undefined if the dev container adds a language to its image, since the image alone would then lack it. */
function devcontainerImage(project: ProjectFolder): string | undefined {
  const file = ['.devcontainer/devcontainer.json', '.devcontainer.json'].find((name) => project.has(name));
  const settings = file && project.json(file);
  if (!settings || settings.at('features').keys.some((name) => LANGUAGE_FEATURE.test(name))) return undefined;
  const image = settings.at('image').text;
  return areValidSettings({ image }) ? image : undefined;
}

/** Only at the top of a repository, since setup's commands run at the top of what is cloned. */
async function repositoryOf(path: string): Promise<string | undefined> {
  if (!existsSync(join(path, '.git'))) return undefined;
  const remotes = (await tryGit(path, 'remote'))?.split('\n') ?? [];
  const name = remotes.includes('origin') ? 'origin' : remotes[0];
  const remote = name && (await tryGit(path, 'config', '--get', `remote.${name}.url`));
  const url = remote && cloneUrl(remote);
  return areValidSettings({ repositories: [{ url }] }) ? url : undefined;
}
