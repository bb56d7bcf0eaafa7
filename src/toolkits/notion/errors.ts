import { isJsonObject } from '../../base/json.ts';

const ADVICE = new Map([
  [
    'object_not_found',
    'If it exists, a person must share it: on the page, open the ••• menu, then Connections.',
  ],
  [
    'restricted_resource',
    "Check the integration's capabilities at https://www.notion.so/profile/integrations.",
  ],
]);

export function describeError(body: unknown): string | undefined {
  if (!isJsonObject(body) || typeof body.message !== 'string') return undefined;
  return [body.message, ADVICE.get(String(body.code))].filter(Boolean).join(' ');
}
