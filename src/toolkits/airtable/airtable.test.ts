import { BEARER, testEveryTool } from '../../../test/support/app-suite.ts';
import toolkit from './index.ts';

testEveryTool(toolkit, { hosts: ['api.airtable.com'], credential: BEARER });
