import { join } from 'node:path';
import { fromNpm } from '../program-cache.ts';

export default function mcpConformance() {
  return join(fromNpm('@modelcontextprotocol/conformance@0.2.0-alpha.12'), '.bin/conformance');
}
