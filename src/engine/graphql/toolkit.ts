import type { ToolFacts } from '../openapi/compiled.ts';
import type { StoredToolkit } from '../openapi/toolkit.ts';
import { lazily } from '../toolkit/schema.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Details, Operation } from './compiled.ts';
import { FAILURES } from './failures.ts';
import { identify } from './identify.ts';
import { callOf } from './run/call.ts';
import { resultOf } from './run/result.ts';

type StoredSchema = Omit<StoredToolkit, 'readDetails'> & { readDetails(): Details };

/** The toolkit of an imported GraphQL schema. */
export function graphqlToolkit({ about, kind, toolCount, readTools, readDetails }: StoredSchema): Toolkit {
  const tools = lazily(() => readTools().map((facts) => toolOf(about.name, facts, readDetails)));
  return {
    ...about,
    ...FAILURES,
    kind,
    toolCount,
    identify: (app) => identify(app, about.name, readDetails()),
    get tools() {
      return tools();
    },
  };
}

function toolOf(appName: string, facts: ToolFacts, readDetails: () => Details): Tool {
  const operation = (): Operation => readDetails().operations[facts.slug] as Operation;
  const call = lazily(() => callOf(readDetails().types, operation()));
  return {
    ...facts,
    isCompiled: true,
    inputSchema: () => call().inputSchema(),
    outputSchema: () => call().outputSchema(),
    prepare(args) {
      const request = call().request(args);
      return async (app) => resultOf(appName, operation(), (await app(request)).body);
    },
  };
}
