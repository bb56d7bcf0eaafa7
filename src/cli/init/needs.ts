import type { Mirrors } from '../../platform/environments/registries.ts';
import type { ProjectFolder } from './project-folder.ts';

/** What one language's part of a project needs. URLs and versions are still as the project's files have them. */
export interface Needs {
  /** For the user, such as "Node with pnpm". */
  title: string;
  /** From a toolchain's name to its version, if the project asks for one. */
  toolchains: Record<string, string | undefined>;
  setup: string[];
  /** Names and URLs. */
  registries: (string | undefined)[];
  mirrors?: Mirrors;
  env?: Record<string, string>;
}

/** The settings that the user's own package managers go by, where a team's mirror is often named. */
export interface UserSettings {
  home: ProjectFolder;
  variables: NodeJS.ProcessEnv;
}

/** Undefined if the project does not use that language. */
export type Detector = (project: ProjectFolder, user: UserSettings) => Needs | undefined;

/** The version in "v20.1.0", "temurin-17.0.9+9" or "cpython@3.11". Words such as "system" have none. */
export function versionIn(text: string | undefined): string | undefined {
  return /(?:^v?|[-@])(\d+(?:\.\d+){0,2})/i.exec(text ?? '')?.[1];
}

/** What asdf's or mise's file says of a tool that has one of these names. */
export function managedVersion(project: ProjectFolder, ...names: string[]): string | undefined {
  const fromMise = ['mise.toml', '.mise.toml'].flatMap((file) =>
    names.map((name) => project.toml(file).at('tools', name)),
  );
  const fromAsdf = project.lines('.tool-versions').map((line) => line.split(/\s+/));
  return [
    ...fromMise.map((tool) => tool.text ?? tool.at('0').text ?? tool.at('version').text),
    ...fromAsdf.map(([name = '', version]) => (names.includes(name) ? version : undefined)),
  ].find(Boolean);
}
