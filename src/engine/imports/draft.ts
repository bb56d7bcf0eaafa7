import type { Json } from '../../base/database/row.ts';
import type { About, Report, ToolFacts } from '../openapi/compiled.ts';

/** What an importer makes, ready to be stored. */
export interface Draft {
  about: About;
  report: Report;
  tools: ToolFacts[];
  /** Already text, which is far quicker than objects to bring from another thread. */
  details: Json;
}
