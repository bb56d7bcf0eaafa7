import type { Toolkit } from '../../engine/toolkit/toolkit.ts';
import { CUSTOMERS } from './customers.ts';
import { DEVELOPMENT } from './development.ts';
import { INFRASTRUCTURE } from './infrastructure.ts';
import { MEDIA } from './media.ts';
import { MONEY } from './money.ts';
import { RESEARCH } from './research.ts';
import { vendorToolkit } from './vendor-server.ts';
import { WORK } from './work.ts';

export const VENDOR_TOOLKITS: Toolkit[] = [
  WORK,
  CUSTOMERS,
  MONEY,
  DEVELOPMENT,
  INFRASTRUCTURE,
  MEDIA,
  RESEARCH,
]
  .flatMap((group) => Object.entries(group))
  .flatMap(([category, servers]) => servers.map((server) => vendorToolkit(server, category)));
