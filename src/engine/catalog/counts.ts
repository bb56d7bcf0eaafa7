import { EVIDENCE_LEVELS, type Evidence, type Tool } from '../toolkit/tool.ts';
import type { Toolkit, ToolkitKind } from '../toolkit/toolkit.ts';

export interface ToolCounts {
  total: number;
  byKind: Record<ToolkitKind, number>;
  byEvidence: Record<Evidence, number>;
}

/** A hand-written toolkit may have compiled tools too. */
export function kindOf({ kind }: Toolkit, { isCompiled }: Tool): ToolkitKind {
  return kind === 'written' && isCompiled ? 'compiled' : kind;
}

export function countTools(toolkit: Toolkit): ToolCounts {
  const byKind = { written: 0, compiled: 0, imported: 0, vendor_mcp: 0 };
  const byEvidence = { tested: 0, checked: 0, compiled: 0 };
  const total = toolkit.toolCount ?? toolkit.tools.length;
  // The tools of the other kinds are all alike, so they need not be loaded.
  if (toolkit.kind !== 'written')
    return {
      total,
      byKind: { ...byKind, [toolkit.kind]: total },
      byEvidence: { ...byEvidence, compiled: total },
    };
  for (const tool of toolkit.tools) {
    byKind[kindOf(toolkit, tool)]++;
    byEvidence[tool.evidence ?? 'compiled']++;
  }
  return { total, byKind, byEvidence };
}

/** The level that every one of the tools reaches. */
export function lowestEvidence({ byEvidence }: ToolCounts): Evidence {
  return EVIDENCE_LEVELS.findLast((level) => byEvidence[level] > 0) ?? 'compiled';
}
