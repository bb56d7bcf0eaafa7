import { expect, onTestFinished, test } from 'vitest';
import { apiFor } from '../../stress/support/api.ts';
import { tryAsColleagues } from '../../stress/tenancy/colleagues.ts';
import { tryEveryRoute } from '../../stress/tenancy/intrude.ts';
import { setStage } from '../../stress/tenancy/stage.ts';
import { startTollgate } from '../support/server.ts';

// A new route fails this until stress/tenancy/cases.ts says how to call it.
test("no route shows or changes another workspace's things, or another person's", {
  timeout: 180_000,
}, async () => {
  const stage = await setStage();
  onTestFinished(stage.app.close);
  const { url, key } = await startTollgate({
    config: stage.config,
    variables: { APP_SECRET: 'the-secret-of-the-app' },
  });
  // /api/v3 has the handlers of /api/v3.1.
  const isWanted = (path) => !path.startsWith('/api/v3/');
  const { routes, tries, ...findings } = await tryEveryRoute(apiFor(url, key), stage, isWanted);
  expect(findings).toEqual({ gaps: [], leaks: [], changes: [], unreached: [] });
  expect(tries).toBeGreaterThan(routes);

  const { tries: triesWithin, ...within } = await tryAsColleagues(apiFor(url, key), stage, isWanted);
  expect(within).toEqual({ leaks: [], changes: [], oversteps: [], unreached: [] });
  expect(triesWithin).toBeGreaterThan(routes);
});
