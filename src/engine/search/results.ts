import { sizeOf } from '../../base/fit.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { adviceOn } from './offers.ts';
import type { Findings } from './tool-search.ts';

export const PRIMARY_TOOLS = 2;
const SHORT_DESCRIPTION = 120;

/** What was found for one query. A skill's other tools come last. */
export interface QueryResult extends Findings {
  useCase: string;
  plan?: SkillPlan | undefined;
}

/** One item of Composio's `results`. */
export function composioResultOf(result: QueryResult, position: number, isPersonal: boolean): ToolData {
  const { useCase, tools, offers, missing, plan } = result;
  const slugs = tools.map(({ tool }) => tool.slug);
  return {
    index: position + 1,
    use_case: useCase,
    primary_tool_slugs: slugs.slice(0, PRIMARY_TOOLS),
    related_tool_slugs: slugs.slice(PRIMARY_TOOLS),
    toolkits: toolkitsOf([result]).map(({ slug }) => slug),
    ...(offers.length > 0 && {
      execution_guidance: offers.map((offer) => adviceOn(offer, isPersonal)).join(' '),
    }),
    ...(plan && {
      recommended_plan_steps: plan.steps,
      known_pitfalls: plan.pitfalls,
      difficulty: plan.difficulty,
    }),
    ...(tools.length + offers.length === 0 &&
      !plan && { error: 'No tool in this session matches. Try other words.' }),
    ...(missing.length > 0 && { error: missing.join(' ') }),
  };
}

export function toolkitsOf(results: QueryResult[]): Toolkit[] {
  return [
    ...new Set(results.flatMap(({ tools, offers }) => [...offers, ...tools.map(({ toolkit }) => toolkit)])),
  ];
}

/** For each tool, the start of its description and where to get its schema. */
export function schemaRefsOf(results: QueryResult[]): Record<string, ToolData> {
  return Object.fromEntries(
    results
      .flatMap(({ tools }) => tools)
      .map(({ toolkit, tool }) => [
        tool.slug,
        {
          tool_slug: tool.slug,
          toolkit: toolkit.slug,
          description: shorten(tool.description),
          hasFullSchema: false,
          schemaRef: { tool: 'COMPOSIO_GET_TOOL_SCHEMAS', args: { tool_slugs: [tool.slug] } },
        },
      ]),
  );
}

/** The primary tools' schemas that fit in `budget` characters. Each query's best comes before any second best. */
export function fullSchemasOf(results: QueryResult[], budget: number): Record<string, ToolData> {
  const schemas: Record<string, ToolData> = {};
  let left = budget;
  for (let place = 0; place < PRIMARY_TOOLS; place++) {
    for (const { toolkit, tool } of results.flatMap(({ tools }) => tools[place] ?? [])) {
      const schema = {
        tool_slug: tool.slug,
        toolkit: toolkit.slug,
        description: tool.description,
        hasFullSchema: true,
        input_schema: tool.inputSchema(),
      };
      const size = sizeOf(schema);
      if (schemas[tool.slug] || size > left) continue;
      schemas[tool.slug] = schema;
      left -= size;
    }
  }
  return schemas;
}

function shorten(description: string): string {
  const [sentence = ''] = description.split(/(?<=[a-z)]\.)\s+(?=[A-Z])|\n/, 1);
  return sentence.length > SHORT_DESCRIPTION
    ? `${sentence.slice(0, SHORT_DESCRIPTION).toWellFormed()}…`
    : sentence;
}

/** The part of a skill that an agent gets with a search result. */
export interface SkillPlan {
  steps: string[];
  pitfalls: string[];
  difficulty: string;
}
