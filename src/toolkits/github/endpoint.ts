import type { z } from 'zod';
import type { AppRequest } from '../../engine/toolkit/app.ts';
import { path } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool } from '../../engine/toolkit/tool.ts';
import type { Result } from './results.ts';

/** `{name}` takes an argument as one segment, and `{+name}` keeps its slashes: only where no other endpoint lies below. */
type Route = `${AppRequest['method']} /${string}`;
type Arguments = Record<string, unknown>;

interface Endpoint<Input extends z.ZodObject> extends Pick<Tool, 'slug' | 'description' | 'tags'> {
  keywords: string;
  /** `repo` if omitted. */
  scopes?: string[];
  route: Route;
  input(): Input;
  /** Turns the tool's arguments into GitHub's, where they differ. */
  translate?(args: z.output<Input>): Arguments;
  result: Result;
}

/** A tool that is one request. */
export function endpoint<Input extends z.ZodObject>(definition: Endpoint<Input>): Tool {
  const { route, translate, result, scopes = ['repo'], ...facts } = definition;
  return defineTool({
    ...facts,
    scopes,
    output: result.schema,
    run: async (args, app) => result.from(await app(requestTo(route, translate?.(args) ?? args))),
    forAgent: result.forAgent,
  });
}

/** The arguments that the route does not name go in the query of a GET, and in the body of anything else. */
export function requestTo(route: Route, args: Arguments): AppRequest {
  const [method, template] = route.split(' ') as [AppRequest['method'], string];
  const rest = { ...args };
  const filled = template.replace(/\{(\+?)(\w+)\}/g, (_place, keepsSlashes: string, name: string) => {
    const value = String(rest[name]);
    delete rest[name];
    return path`${keepsSlashes ? value.split('/') : value}`;
  });
  if (method === 'GET') return { method, path: filled, query: rest as AppRequest['query'] };
  return {
    method,
    path: filled,
    body: method === 'DELETE' && Object.keys(rest).length === 0 ? undefined : rest,
  };
}
