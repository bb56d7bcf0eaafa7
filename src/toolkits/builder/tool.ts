import { z } from 'zod';
import { validateArguments } from '../../base/validation.ts';
import type { App } from '../../engine/toolkit/app.ts';
import { withoutLargeFile } from '../../engine/toolkit/file.ts';
import { jsonSchemaOf, lazily } from '../../engine/toolkit/schema.ts';
import type { CallContext, Tag, Tool, ToolData } from '../../engine/toolkit/tool.ts';
import { argumentRenamer } from './argument-names.ts';
import type { Arguments, Conventions, Definition, Effect, Input, RequestLine, Sender } from './definition.ts';
import { graphqlSender } from './graphql.ts';
import { only, schemaOf } from './outline.ts';
import { restSender } from './rest.ts';

const TAGS_BY_EFFECT: Record<Effect, Tag[]> = {
  read: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  create: ['createHint', 'openWorldHint'],
  update: ['updateHint', 'idempotentHint', 'openWorldHint'],
  delete: ['destructiveHint', 'idempotentHint', 'openWorldHint'],
  any: ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'],
};

type DefineTool = <
  Of extends Input = Record<never, never>,
  Args extends object = Arguments<Of>,
  const Line extends RequestLine = never,
>(
  definition: Definition<Of, Args, Line>,
) => Tool;

type AnyDefinition = Definition<Input, ToolData, RequestLine>;

/** Gives the `defineTool` of an app whose API has conventions of its own. */
export function toolDefiner(conventions: Conventions): DefineTool {
  return (definition) => build(definition as AnyDefinition, conventions);
}

/** Makes a hand-written tool. */
export const defineTool: DefineTool = toolDefiner({});

function build(definition: AnyDefinition, conventions: Conventions): Tool {
  const { slug, aliases, description, keywords, examples, isImportant, output, reach } = definition;
  const sender = senderOf(definition, conventions);
  const tags = definition.tags ?? TAGS_BY_EFFECT[definition.effect ?? sender.effect];
  const outlined = typeof output === 'function' ? undefined : only(output);
  if (definition.holdsSecrets && !outlined) throw new Error(`${slug} holds secrets, so it needs an outline`);
  const input = lazily(() => {
    const given = definition.input?.() ?? {};
    const schema = given instanceof z.ZodObject ? given : z.strictObject(given);
    return sender.refine?.(schema) ?? schema;
  });
  const asListed = lazily(() => argumentRenamer(input(), definition, conventions));

  async function resolve(checked: ToolData, app: App): Promise<ToolData> {
    const args = (await definition.resolve?.(checked, app)) ?? checked;
    return sender.resolve?.(args, app) ?? args;
  }

  return {
    slug,
    aliases,
    description,
    keywords,
    isImportant,
    declaresReach: reach !== undefined,
    tags,
    examples: examples?.split('; '),
    scopes: definition.scopes ?? conventions.scopes?.(tags) ?? [],
    inputSchema: lazily(() => jsonSchemaOf(input())),
    outputSchema: lazily(() => jsonSchemaOf(typeof output === 'function' ? output() : schemaOf(output))),
    forAgent: definition.forAgent ?? (outlined && ((data) => withoutLargeFile(outlined(data)))),
    prepare(given) {
      const args = validateArguments(input(), asListed()(given));
      // A name is looked up once, so the call goes to the same place that its reach was checked for.
      let resolved: Promise<ToolData> | undefined;
      const argsFor = (app: App): Promise<ToolData> => (resolved ??= resolve(args, app));
      async function run(app: App, context?: CallContext): Promise<ToolData> {
        const data = await sender.send(await argsFor(app), app, context);
        return definition.holdsSecrets && outlined ? outlined(data) : data;
      }
      return Object.assign(run, { reach: reach && (async (app: App) => reach(await argsFor(app), app)) });
    },
  };
}

function senderOf(definition: AnyDefinition, conventions: Conventions): Sender {
  if ('request' in definition) return restSender(definition, conventions);
  if ('graphql' in definition) return graphqlSender(definition, conventions);
  if ('run' in definition) return { effect: 'any', send: (args, app) => definition.run(args, app) };
  return {
    effect: 'any',
    send(args, _app, context) {
      if (!context) throw new Error(`${definition.slug} can run only through executeTools`);
      return definition.runOnServer(args, context);
    },
  };
}
