import { driverSuite } from '../support/driver-suite.ts';
import { driverWith } from './driver-setup.ts';

driverSuite(driverWith());
