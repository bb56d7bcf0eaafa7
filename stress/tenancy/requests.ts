import { CASES, NOT_IDS, PARAMETERS } from './cases.ts';

const SLOT = /<(?:new )?\w+>/g;
const LOOKS_LIKE_AN_ID = /_ids?$|^(account|model|connected_accounts|auth_configs?|secrets)$/;

export const slotsIn = (request) => [...new Set(JSON.stringify(request).match(SLOT))];

/** The requests for every route of the OpenAPI document, and the `gaps`: routes and fields that no case covers. */
export function requestsFor({ paths, components }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
  const gaps = [];
  const unused = new Set(Object.keys(CASES));

  const requests = operations.flatMap(({ method, path, operation }) => {
    const route = `${method} ${path}`;
    const key = route.replace(/ \/(v1|api\/[^/]+)\//, ' /');
    const cases = [CASES[key] ?? {}].flat();
    unused.delete(key);

    const { schema } = operation.requestBody?.content['application/json'] ?? {};
    const { properties = {} } = components.schemas[schema?.$ref?.split('/').at(-1)] ?? schema ?? {};
    const inQuery = (operation.parameters ?? [])
      .filter((each) => each.in === 'query')
      .map(({ name }) => name);
    for (const field of [...inQuery, ...Object.keys(properties)]) {
      const isTried = cases.some(({ query, body }) => slotsIn([query?.[field], body?.[field]]).length > 0);
      if (LOOKS_LIKE_AN_ID.test(field) && !NOT_IDS.includes(`${key} ${field}`) && !isTried)
        gaps.push(`${route}: ${field}`);
    }

    return cases.flatMap(({ params, ownerSends, ...rest }) => {
      const pathWith = (given) =>
        path.replace(/(?<=([^/]+))\/\{(\w+)\}/g, (whole, before, name) => {
          const usual = PARAMETERS[before + whole]?.replace('<', method === 'DELETE' ? '<new ' : '<');
          return `/${given[name] ?? usual ?? `{${name}}`}`;
        });
      const request = { ...rest, route, method, kinds: operation['x-key-kinds'] };
      Object.assign(request, {
        path: pathWith({ ...params }),
        ownersPath: pathWith({ ...params, ...ownerSends }),
      });
      if (!request.path.includes('{')) return request;
      gaps.push(`${route}: its path`);
      return [];
    });
  });
  return {
    routes: operations.length,
    requests,
    gaps: [...gaps, ...[...unused].map((key) => `${key}: no such route`)],
  };
}

/** The request's path and body, with `values` in their slots. */
export function filledIn({ path, query, body }, values) {
  const text = JSON.stringify({ path, query, body }).replace(
    /<(?:new )?\w+>|\$(?:name|app)/g,
    (slot) => values[slot],
  );
  const filled = JSON.parse(text);
  return { path: filled.path + (query ? `?${new URLSearchParams(filled.query)}` : ''), body: filled.body };
}
