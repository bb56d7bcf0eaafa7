import { expect, test } from 'vitest';
import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import { mockApp } from '../../../test/support/rest-apps.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.perplexity.ai'], credential: BEARER });

test('an error inside a 200 is a failure', async () => {
  const perplexity = await mockApp(toolkit);
  perplexity.answer({ status: 'failed', error: { message: 'Overloaded' } });
  await expect(perplexity.run('execute_agent', { input: 'x' })).rejects.toThrow(/Overloaded/);
});

test("a model's name becomes a preset", async () => {
  const perplexity = await mockApp(toolkit);
  await perplexity.run('perplexity_ai_search', { userContent: 'Why?', model: 'sonar-pro' });
  expect(perplexity.sent().json()).toEqual({ preset: 'low', input: 'Why?' });
});

test("Perplexity's answer and sources are gathered from its steps", async () => {
  const perplexity = await mockApp(toolkit);
  const sources = [{ id: 1, url: 'https://example.com' }];
  perplexity.answer({
    output: [
      { type: 'search_results', results: sources },
      { type: 'message', content: [{ text: 'Yes' }, { text: ' [1]' }] },
    ],
  });
  expect(await perplexity.see('execute_agent', { input: 'Is it?' })).toEqual({
    output_text: 'Yes [1]',
    sources,
  });
});
