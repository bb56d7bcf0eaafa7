import { isJsonObject, type JsonObject } from '../../base/json.ts';
import type { Reach } from '../toolkit/reach.ts';

const REPOSITORY_KEY =
  /^(repo|repository|repo_?name|full_?name|name_?with_?owner|repository_?name_?with_?owner)$/i;
const CHANNEL_KEY = /^channel(s|_?ids?|_?name)?$/i;
const RECIPIENT_KEY =
  /^(to|b?cc|(to_|b?cc_|extra_)?(recipient_?)?(emails?|recipients?)|attendees|email_?address)$/i;
const ADDRESS = /[^\s<>,;:"'()@]{1,64}@[\w.-]{1,255}/g;
/** As GitHub, Gitea, Bitbucket and GitLab name a repository in a path. */
const REPOSITORY_IN_PATH =
  /(?:^|\/)(?:repos|repositories)\/([\w.-]+\/[\w.-]+)|(?:^|\/)projects\/([\w.-]+(?:%2F[\w.-]+)+)/i;
/** Arguments may be wrapped, as in `{body: {variables: {owner, name}}}`. */
const MAX_DEPTH = 4;

/**
 * The repositories, channels and addresses that a write's arguments name, for when its tool cannot say where it goes
 * without asking the app. It goes by the usual names of arguments, so it serves to find calls, never to allow one.
 */
export function targetsNamedIn(args: unknown, toolkit: string | null): Reach {
  const objects = objectsIn(args, MAX_DEPTH);
  const textsAt = (key: RegExp): string[] =>
    objects.flatMap((object) =>
      Object.keys(object).flatMap((name) => (key.test(name) ? texts(object[name]) : [])),
    );
  const named = {
    repositories: [
      ...objects.flatMap((object) => ownerAndName(object)),
      ...textsAt(REPOSITORY_KEY).filter((name) => name.includes('/')),
      ...textsAt(/^endpoint$/).flatMap(repositoryInPath),
      ...(toolkit?.startsWith('gitlab') ? objects.slice(0, 1).flatMap(gitlabProject) : []),
    ],
    channels: textsAt(CHANNEL_KEY),
    emails: textsAt(RECIPIENT_KEY).flatMap((text) => text.match(ADDRESS) ?? []),
  };
  const isEmpty = Object.values(named).every(({ length }) => length === 0);
  return isEmpty ? { unknown: 'Its arguments name no repository, channel or address.' } : named;
}

function objectsIn(value: unknown, depth: number): JsonObject[] {
  if (depth === 0) return [];
  if (Array.isArray(value)) return value.flatMap((item) => objectsIn(item, depth - 1));
  return isJsonObject(value) ? [value, ...objectsIn(Object.values(value), depth)] : [];
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string' && each !== '') as string[];
}

function ownerAndName({ owner, workspace, org, repo, repo_slug, repository, name }: JsonObject): string[] {
  const [first] = texts([owner, workspace, org]);
  const [second] = texts([repo, repo_slug, repository, owner && name]);
  return first && second && !second.includes('/') ? [`${first}/${second}`] : [];
}

function repositoryInPath(path: string): string[] {
  const [, plain, encoded] = REPOSITORY_IN_PATH.exec(path) ?? [];
  return texts(plain ?? encoded?.replace(/%2F/gi, '/'));
}

/** A project's number says nothing to someone who asks by its path, so only a path counts. */
function gitlabProject({ id, project_id, project }: JsonObject): string[] {
  return texts([id, project_id, project])
    .map((name) => name.replace(/%2F/gi, '/'))
    .filter((name) => name.includes('/'));
}
