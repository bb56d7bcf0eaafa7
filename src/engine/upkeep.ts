import { resumeRefreshes } from './accounts/interrupted-refreshes.ts';
import { expireLinks } from './accounts/links/links.ts';
import { expireApprovals } from './approvals/approvals.ts';
import type { Engine } from './engine.ts';
import { forgetOldCalls } from './execution/once.ts';
import { forgetOldUploads } from './execution/uploads.ts';
import { forgetOldResults } from './results/results.ts';
import { forgetLateCells } from './workbench/late-cells.ts';

/** What must happen in the engine though nobody asks. Any instance may do it, and several at once. */
export async function engineUpkeep(engine: Engine): Promise<void> {
  await resumeRefreshes(engine);
  await expireLinks(engine);
  await expireApprovals(engine);
  await forgetOldResults(engine);
  await forgetOldCalls(engine);
  await forgetLateCells(engine);
  await forgetOldUploads(engine);
}
